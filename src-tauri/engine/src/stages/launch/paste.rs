//! A command that a person can paste to repeat a launch. Whatever a config holds stays one quoted word in it.

use crate::model::names::is_variable_name;
use crate::model::redact::{Redactor, is_secret_name};
use crate::model::{Basis, LaunchPlan, Origin, Os, ProcessPlan, Variable};
use crate::stages::clients::rules::Inherits;
use crate::stages::clients::rules_of;

pub(super) fn command(plan: &LaunchPlan, process: &ProcessPlan, redactor: &Redactor) -> String {
    let is_filtered = matches!(rules_of(plan.client).launch.inherits, Inherits::Only(_));
    // The terminal that it is pasted into has the inherited values already, except for another session's PATH.
    let is_spelled_out = |variable: &&Variable| {
        variable.origin != Origin::Inherited || (plan.basis != Basis::Own && variable.name.eq_ignore_ascii_case("PATH"))
    };
    let nameable = process.env.iter().filter(|variable| redactor.text(&variable.name).as_str() == variable.name);
    let (spelled, inherited): (Vec<_>, Vec<_>) = nameable.partition(is_spelled_out);
    let shown = |variable: &Variable| {
        let is_secret = (is_secret_name(&variable.name) && !variable.value.is_empty())
            || redactor.text(&variable.value).as_str() != variable.value;
        (!is_secret).then(|| variable.value.clone())
    };
    let line = Line {
        folder: redactor.text(&process.cwd.to_string_lossy()).as_str().to_owned(),
        kept: is_filtered.then(|| inherited.iter().map(|variable| variable.name.as_str()).collect()),
        set: spelled.iter().map(|variable| (variable.name.as_str(), shown(variable))).collect(),
        words: [&process.command]
            .into_iter()
            .chain(&process.args)
            .map(|w| redactor.text(w).as_str().to_owned())
            .collect(),
    };
    if process.env.os() == Os::Windows { line.for_powershell() } else { line.for_posix() }
}

struct Line<'a> {
    folder: String,
    /// The only variables that are inherited, where the client does not pass on all.
    kept: Option<Vec<&'a str>>,
    /// `None` is a secret, for which the user's own variable of that name stands.
    set: Vec<(&'a str, Option<String>)>,
    words: Vec<String>,
}

impl Line<'_> {
    fn for_posix(&self) -> String {
        let quote = |word: &str| quoted(Os::Linux, word);
        let assign = |name: &str, value: Option<&str>| match value {
            None if is_variable_name(name) => format!("{name}=\"${name}\""),
            value => format!("{}={}", quote(name), quote(value.unwrap_or_default())),
        };
        let mut parts = vec![format!("(cd {} && env", quote(&self.folder))];
        if let Some(kept) = &self.kept {
            parts.push("-i".to_owned());
            parts.extend(kept.iter().filter(|name| is_variable_name(name)).map(|name| assign(name, None)));
        }
        let set = self.set.iter().filter(|(name, _)| !name.starts_with('-'));
        parts.extend(set.map(|(name, value)| assign(name, value.as_deref())));
        parts.extend(self.words.iter().map(|word| quote(word)));
        parts.join(" ") + ")"
    }

    /// Runs in a PowerShell of its own, so that the user's keeps its variables.
    fn for_powershell(&self) -> String {
        let quote = in_powershell_quotes;
        let mut steps = vec![format!("Set-Location -LiteralPath {}", quote(&self.folder))];
        if let Some(kept) = &self.kept {
            // Without PATHEXT, PowerShell finds no program by its bare name.
            let names = kept.iter().chain(self.set.iter().map(|(name, _)| name)).chain(&["PATHEXT"]);
            let names: Vec<_> = names.map(|name| quote(name)).collect();
            steps.push(format!("Get-ChildItem env: | Where-Object Name -NotIn @({}) | Remove-Item", names.join(",")));
        }
        for (name, value) in self.set.iter().filter(|(name, _)| is_variable_name(name)) {
            steps.push(format!("$env:{name} = {}", value.as_deref().map_or_else(|| format!("$env:{name}"), quote)));
        }
        steps.push(format!("& {}", self.words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")));
        format!("powershell -NoProfile {{ {} }}", steps.join("; "))
    }
}

/// `word` as one argument for a POSIX shell, or for PowerShell on Windows.
pub(crate) fn quoted(os: Os, word: &str) -> String {
    let is_plain = || !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"-_.:\/".contains(c));
    match os {
        Os::Windows if is_plain() => word.to_owned(),
        Os::Windows => in_powershell_quotes(word),
        _ => shlex::try_quote(word).map_or_else(|_| "''".to_owned(), String::from),
    }
}

fn in_powershell_quotes(word: &str) -> String {
    // PowerShell takes curly quotes for quotes too.
    let doubled = word.chars().flat_map(|c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 }));
    format!("'{}'", doubled.collect::<String>())
}
