//! What is known of published servers, and the choice of the layer 3 call.

mod book;
mod clue;
mod format;
mod guess;
mod launch;
mod placeholder;
mod recognise;
mod setting;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::path::PathBuf;

use serde_json::Value;

use self::clue::Clue;
use self::format::{Call, Recipe};
use self::guess::Guess;
use self::launch::Launch;
use self::recognise::Sign;
use self::setting::Subject;
use crate::model::machine::Machine;
use crate::model::{
    CallChoice, CallOrigin, CallPlan, CallStep, ClientId, ConfigFile, Cost, Handshake, LaunchPlan, Proof, RawFinding,
    Traits,
};

/// The built-in recipes and the user's own.
pub struct Recipes {
    own_file: PathBuf,
    own: Vec<Recipe>,
    faults: Vec<RawFinding>,
}

/// What a server said of itself.
#[derive(Clone, Copy)]
pub struct Introduction<'a> {
    pub handshake: &'a Handshake,
    pub tools: &'a [Value],
}

/// The costs that are permitted besides `Free`.
#[derive(Debug, Clone, Default)]
pub struct Allowed {
    pub for_recipes: Vec<Cost>,
    pub for_guesses: Vec<Cost>,
}

impl<'a> Introduction<'a> {
    pub fn tool(&self, name: &str) -> Option<&'a Value> {
        self.tools.iter().find(|tool| tool["name"] == name)
    }

    fn names(self) -> impl Iterator<Item = &'a str> {
        self.tools.iter().filter_map(|tool| tool["name"].as_str()).chain(self.handshake.server_name.as_deref())
    }
}

pub(crate) fn users_file(machine: &Machine) -> std::path::PathBuf {
    machine.data_dir.join("recipes.toml")
}

impl Recipes {
    pub fn load(machine: &Machine) -> Self {
        let own_file = users_file(machine);
        let (own, faults) = book::read_own(&own_file);
        Self { own_file, own, faults }
    }

    /// The user's file of recipes, if it has faults.
    pub fn faulty_file(&self) -> Option<ConfigFile> {
        let file = || ConfigFile {
            path: self.own_file.clone(),
            client: ClientId::default(),
            scope: None,
            findings: self.faults.clone(),
        };
        (!self.faults.is_empty()).then(file)
    }

    /// Known from the launch alone, or more surely once the server has introduced itself.
    pub fn traits(&self, plan: &LaunchPlan, introduction: Option<Introduction<'_>>) -> Traits {
        let subject = Subject { line: Launch::of(plan), introduction };
        let matches = self.matches(&subject);
        let recipes = || matches.iter().map(|(recipe, _)| *recipe);
        let server = server_among(&matches);
        // Only the server itself, run with the registration's own PATH, surely needs its programs there.
        let needs = server
            .filter(|(_, sign)| *sign >= Sign::Label || *sign == Sign::ServerName && subject.line.interpreted)
            .iter()
            .flat_map(|(recipe, _)| &recipe.needs)
            .filter(|need| subject.applies(&need.when, &need.unless) && !subject.line.may_supply(&need.program))
            .map(|need| need.program.clone())
            .collect();
        Traits {
            recipe: server.map(|(recipe, _)| recipe.name.clone()),
            intrusive_launch: recipes().any(|recipe| recipe.intrusive && !subject.any_holds(&recipe.intrusive_unless)),
            proxy: recipes().any(|recipe| recipe.proxy),
            exclusive: recipes().any(|recipe| recipe.exclusive && !subject.any_holds(&recipe.exclusive_unless)),
            evicts_copy: recipes().any(|recipe| recipe.evicts),
            needs,
            data_folder: server.and_then(|(recipe, _)| subject.line.folder_of(recipe.saves_to.as_ref()?)),
            unset_data_setting: server
                .and_then(|(recipe, _)| recipe.saves_to.clone())
                .filter(|setting| subject.line.folder_of(setting).is_none()),
            served_folders: server
                .filter(|(recipe, _)| recipe.serves_folders)
                .map(|_| subject.line.full_paths())
                .unwrap_or_default(),
            host_processes: server.map(|(recipe, _)| recipe.hosts.clone()).unwrap_or_default(),
        }
    }

    /// The recipe's tool and its cost, as far as the launch alone shows them.
    pub fn foreseen_call(&self, plan: &LaunchPlan) -> Option<(String, Cost)> {
        let subject = Subject { line: Launch::of(plan), introduction: None };
        let (recipe, _) = server_among(&self.matches(&subject))?;
        let calls: Vec<_> = possible_calls(recipe, &subject).map(|(call, _)| call).collect();
        let call = calls.iter().find(|call| call.cost == Cost::Free).or(calls.first())?;
        Some((call.tool.clone(), call.cost))
    }

    /// A recipe's call, else the best guess, as far as its cost is allowed.
    pub fn choose(&self, plan: &LaunchPlan, introduction: Introduction<'_>, allowed: &Allowed) -> CallChoice {
        let is_among = |cost, costs: &[Cost]| cost == Cost::Free || costs.contains(&cost);
        let known = self.known_calls(plan, introduction);
        // Where the real proof is known, a guess would only be a green that proves less.
        if let Some(best) = known.first() {
            return match known.iter().find(|call| is_among(call.cost, &allowed.for_recipes)) {
                Some(call) => CallChoice::Make(call.clone()),
                None => CallChoice::NeedsPermission { tool: best.steps[0].tool.clone(), cost: best.cost },
            };
        }
        let guesses = guess::guesses(plan, introduction.tools);
        let (permitted, withheld): (Vec<_>, Vec<_>) =
            guesses.iter().partition(|guess| is_among(guess.cost, &allowed.for_guesses));
        let surest = permitted.iter().find(|guess| guess.proof != Proof::Reach);
        match (surest, withheld.iter().find(|guess| guess.is_worth_suggesting())) {
            (Some(guess), _) => CallChoice::Make(guess.plan()),
            (None, Some(guess)) => CallChoice::NeedsPermission { tool: guess.tool.to_owned(), cost: guess.cost },
            (None, None) => permitted.first().map_or(CallChoice::NoSafeCall, |guess| CallChoice::Make(guess.plan())),
        }
    }

    /// The calls worth a yes, whatever they cost, the best first. Each has one step.
    pub fn suggest(&self, plan: &LaunchPlan, introduction: Introduction<'_>) -> Vec<CallPlan> {
        if let Some(best) = self.known_calls(plan, introduction).into_iter().next() {
            return vec![best];
        }
        let guesses = guess::guesses(plan, introduction.tools);
        guesses.iter().filter(|guess| guess.is_worth_suggesting()).map(Guess::plan).collect()
    }

    /// The permitted guesses that are worth a try once the best one has said nothing of the server.
    pub fn follow_ups(plan: &LaunchPlan, introduction: Introduction<'_>, allowed: &Allowed) -> Vec<CallPlan> {
        let guesses = guess::guesses(plan, introduction.tools);
        guesses.iter().filter(|guess| allowed.for_guesses.contains(&guess.cost)).filter_map(Guess::follow_up).collect()
    }

    /// The guess that calls this tool, if the tool is still safe to guess.
    pub fn guess_of(plan: &LaunchPlan, introduction: Introduction<'_>, tool: &str) -> Option<CallPlan> {
        guess::guesses(plan, introduction.tools).iter().find(|guess| guess.tool == tool).map(Guess::plan)
    }

    /// What a call of this tool uses: as its recipe says, else as the tool describes itself.
    pub fn cost_of(&self, plan: &LaunchPlan, introduction: Introduction<'_>, tool: &str) -> Cost {
        let subject = Subject { line: Launch::of(plan), introduction: Some(introduction) };
        let recipe = server_among(&self.matches(&subject)).map(|(recipe, _)| recipe);
        let stated = recipe.iter().flat_map(|recipe| &recipe.calls).filter(|call| call.tool == tool);
        let described = || introduction.tool(tool).map(|tool| guess::cost_of(tool, introduction.tools));
        stated.map(|call| call.cost).max().or_else(described).unwrap_or(Cost::Remote)
    }

    /// The recipe's calls that this version of the server accepts, the one that proves most first.
    fn known_calls(&self, plan: &LaunchPlan, introduction: Introduction<'_>) -> Vec<CallPlan> {
        let subject = Subject { line: Launch::of(plan), introduction: Some(introduction) };
        let Some((recipe, _)) = server_among(&self.matches(&subject)) else { return Vec::new() };
        possible_calls(recipe, &subject)
            .filter(|(call, arguments)| introduction.tool(&call.tool).is_some_and(|tool| accepts(tool, arguments)))
            .map(|(call, arguments)| call_plan(recipe, call, arguments))
            .collect()
    }

    /// The user's own first, then the surest. One of the user's replaces the built-in recipe of its name.
    fn matches(&self, subject: &Subject<'_>) -> Vec<(&Recipe, Sign)> {
        let (line, introduction) = (&subject.line, subject.introduction);
        let signed = |recipe| Some((recipe, Recipe::sign(recipe, line, introduction)?));
        let clues = line.stages.iter().flat_map(|stage| &stage.clues).map(Clue::text);
        let mut built_in: Vec<_> = book::built_in(clues.chain(introduction.into_iter().flat_map(Introduction::names)))
            .filter(|recipe| self.own.iter().all(|own| own.name != recipe.name))
            .filter_map(signed)
            .collect();
        built_in.sort_by_key(|(_, sign)| Reverse(*sign));
        self.own.iter().filter_map(signed).chain(built_in).collect()
    }
}

/// A launcher such as `op run` has a recipe too, but the server behind it is the one to call.
fn server_among<'a>(matches: &[(&'a Recipe, Sign)]) -> Option<(&'a Recipe, Sign)> {
    matches.iter().find(|(recipe, _)| !recipe.calls.is_empty()).or(matches.first()).copied()
}

/// The calls that suit this launch, with their arguments. One that runs a model is never among them.
fn possible_calls<'a>(recipe: &'a Recipe, subject: &Subject<'_>) -> impl Iterator<Item = (&'a Call, Value)> {
    let suits = |call: &&Call| call.cost != Cost::Model && subject.applies(&call.when, &call.unless);
    let filled =
        |call: &'a Call| Some((call, placeholder::fill(&Value::Object(call.arguments.clone()), &subject.line)?));
    recipe.calls.iter().filter(suits).filter_map(filled)
}

/// Another version of the server may demand an argument that the recipe does not give.
fn accepts(tool: &Value, arguments: &Value) -> bool {
    let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
    guess::is_callable(tool) && required.filter_map(Value::as_str).all(|name| arguments.get(name).is_some())
}

fn call_plan(recipe: &Recipe, call: &Call, arguments: Value) -> CallPlan {
    let step = CallStep { tool: call.tool.clone(), arguments, expect: call.expect.clone() };
    CallPlan {
        depth: call.depth,
        cost: call.cost,
        healthy_errors: call.healthy_errors.clone(),
        hollow_answers: call.hollow_answers.clone(),
        may_be_empty: call.may_be_empty,
        ..CallPlan::new(vec![step], CallOrigin::Recipe(recipe.name.clone()))
    }
}
