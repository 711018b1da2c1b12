//! The calls that can be guessed for a server with no recipe, the most telling first.
//!
//! Hints alone are not enough: published servers mark as read-only a tool that starts a model run, and one that
//! returns the whole environment. So the name and the description must raise no doubt either.

mod description;
mod name;
mod rank;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::{Value, json};

use self::description::Description;
use self::name::Name;
use self::rank::{Kind, Rank};
use crate::model::{CallOrigin, CallPlan, CallStep, Cost, Effect, LaunchPlan, Proof};

/// An optional argument with one of these names shows that the tool does more than read.
const SWITCHES: &[&str] = &["action", "operation", "command", "confirm", "force", "dry_run", "dryRun"];

#[derive(Debug)]
pub(super) struct Guess<'a> {
    pub tool: &'a str,
    pub cost: Cost,
    pub proof: Proof,
    rank: Rank,
    is_marked_open_world: bool,
}

impl Guess<'_> {
    /// A ping, a help text or the server's own version is a last resort, and is not worth the user's yes.
    pub fn is_worth_suggesting(&self) -> bool {
        self.rank.kind != Kind::Greeting
    }

    /// The first guess may have failed because the service is down, so the next must not pass by a local answer.
    pub fn follow_up(&self) -> Option<CallPlan> {
        let proof = match self.rank.kind {
            _ if self.proof == Proof::Reach => return None,
            Kind::WhoAmI | Kind::List => Proof::ReachIfObserved,
            Kind::Health | Kind::Status | Kind::Other => Proof::Reach,
            Kind::Version | Kind::Demanding | Kind::OwnData | Kind::Greeting => return None,
        };
        Some(CallPlan { proof, ..self.plan() })
    }

    pub fn plan(&self) -> CallPlan {
        let step = CallStep { tool: self.tool.to_owned(), arguments: json!({}), expect: None };
        CallPlan { cost: self.cost, proof: self.proof, ..CallPlan::new(vec![step], CallOrigin::Guess) }
    }
}

/// Every tool that is safe to call with no arguments. Among equals, the first listed comes first.
pub(super) fn guesses<'a>(plan: &LaunchPlan, tools: &'a [Value]) -> Vec<Guess<'a>> {
    let mut times_listed: HashMap<&str, usize> = HashMap::new();
    for name in tools.iter().filter_map(|tool| tool["name"].as_str()) {
        *times_listed.entry(name).or_default() += 1;
    }
    let mut guesses: Vec<_> = tools.iter().filter_map(consider).filter(|guess| times_listed[guess.tool] == 1).collect();
    if !guesses.is_empty() && drives_a_browser(tools) {
        guesses.iter_mut().for_each(|guess| guess.cost = Cost::Browser);
    }
    if plan.remote().is_some() {
        // Nothing behind an address can be observed, so a greeting could never prove anything.
        guesses.retain(Guess::is_worth_suggesting);
    } else {
        let surroundings = Surroundings {
            names_a_web_service: names_a_web_service(plan),
            has_open_world_guess: guesses
                .iter()
                .any(|guess| guess.is_marked_open_world && guess.rank.kind > Kind::Demanding),
        };
        guesses.iter_mut().for_each(|guess| guess.proof = surroundings.proof_for(guess));
    }
    guesses.sort_by_key(|guess| (guess.proof == Proof::Reach, Reverse(guess.rank)));
    guesses
}

/// What a call of this tool uses, whoever chose it.
pub(super) fn cost_of(tool: &Value, tools: &[Value]) -> Cost {
    let name = Name::new(tool["name"].as_str().unwrap_or_default());
    if name.suggests_a_model() || Description::of(tool).suggests_a_model() {
        Cost::Model
    } else if drives_a_browser(tools) {
        Cost::Browser
    } else {
        cost_by_hints(tool)
    }
}

fn cost_by_hints(tool: &Value) -> Cost {
    let is_local = Effect::of(tool) == Effect::ReadOnly && tool["annotations"]["openWorldHint"] == false;
    if is_local { Cost::Free } else { Cost::Remote }
}

fn consider(tool: &Value) -> Option<Guess<'_>> {
    if !is_callable(tool) || !needs_no_arguments(&tool["inputSchema"]) {
        return None;
    }
    let text = tool["name"].as_str()?;
    let (name, description) = (Name::new(text), Description::of(tool));
    let only_reads = match Effect::of(tool) {
        Effect::ReadOnly => true,
        Effect::Unmarked => name.only_reads(&description) && !has_a_switch(tool),
        Effect::Writes | Effect::Destructive => false,
    };
    let is_safe = only_reads && !name.raises_doubt() && !description.raises_doubt();
    is_safe.then(|| Guess {
        tool: text,
        cost: cost_by_hints(tool),
        proof: Proof::Answer,
        rank: Rank::of(&name, &description, tool),
        is_marked_open_world: tool["annotations"]["openWorldHint"] == true,
    })
}

/// The signs that a local server stands in front of something else.
struct Surroundings {
    names_a_web_service: bool,
    has_open_world_guess: bool,
}

impl Surroundings {
    fn proof_for(&self, guess: &Guess<'_>) -> Proof {
        let is_free = guess.cost == Cost::Free;
        match guess.rank.kind {
            Kind::Greeting => Proof::Reach,
            Kind::OwnData if !is_free || self.names_a_web_service => Proof::Reach,
            // The server itself says that this tool stays inside, and that another goes out.
            _ if is_free && self.has_open_world_guess => Proof::Reach,
            _ if !is_free && self.names_a_web_service => Proof::ReachIfObserved,
            _ => Proof::Answer,
        }
    }
}

fn names_a_web_service(plan: &LaunchPlan) -> bool {
    let Some(process) = plan.process() else { return false };
    let is_for_the_runner = |name: &str| {
        let name = name.to_ascii_lowercase();
        ["proxy", "registry", "index"].iter().any(|word| name.contains(word))
    };
    let is_address = |text: &str| text.starts_with("http://") || text.starts_with("https://");
    let mut variables = process.env.iter().filter(|it| it.origin.is_configured() && !is_for_the_runner(&it.name));
    let is_address_argument = |(place, argument): (usize, &String)| {
        let previous = place.checked_sub(1).map_or("", |before| process.args[before].as_str());
        let (flag, value) =
            argument.split_once('=').filter(|_| argument.starts_with('-')).unwrap_or((previous, argument));
        is_address(value) && !is_for_the_runner(flag)
    };
    variables.any(|variable| is_address(&variable.value)) || process.args.iter().enumerate().any(is_address_argument)
}

/// Such a server starts its browser for any call, even one that only lists the tabs.
fn drives_a_browser(tools: &[Value]) -> bool {
    let names = || tools.iter().filter_map(|tool| tool["name"].as_str()).map(str::to_ascii_lowercase);
    let has_tool_for = |words: &[&str]| names().any(|name| words.iter().any(|word| name.contains(word)));
    has_tool_for(&["navigate", "goto", "open_url", "browser"]) && has_tool_for(&["screenshot", "_click", "-click"])
}

/// Whether a client would accept the tool, and could call it without a task.
pub(super) fn is_callable(tool: &Value) -> bool {
    let is_object_schema = |schema: &Value| {
        schema["type"] == "object"
            && schema.get("properties").is_none_or(Value::is_object)
            && schema.get("required").is_none_or(Value::is_array)
    };
    is_object_schema(&tool["inputSchema"])
        && tool.get("outputSchema").is_none_or(|schema| schema.is_null() || schema.is_object())
        && tool["execution"]["taskSupport"] != "required"
}

fn needs_no_arguments(schema: &Value) -> bool {
    let may_hide_demands = ["anyOf", "oneOf", "allOf", "$ref", "if", "not"].iter().any(|key| schema.get(key).is_some());
    schema["required"].as_array().is_none_or(Vec::is_empty)
        && schema["minProperties"].as_u64().unwrap_or(0) == 0
        && !may_hide_demands
}

fn has_a_switch(tool: &Value) -> bool {
    SWITCHES.iter().any(|name| tool["inputSchema"]["properties"].get(name).is_some())
}
