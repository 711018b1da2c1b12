//! Faults that only Windows has. Each looks like a missing program or a crash, and the usual advice would be wrong.

use super::{Case, Outcome, output};
use crate::model::cause::{CommandNotFound, EnvMissing, InnerProgramMissing, WindowsShim};
use crate::model::names::program_stem;
use crate::model::{Breakdown, Cause, Code, Exit, Facts, Os, ProcessPlan, RawFinding, State, Unstartable};

/// The exit code of the Store's placeholder. In some languages it prints nothing but `Python`.
const PLACEHOLDER_EXIT: i32 = 9009;
/// They are `.cmd` files themselves, so a wrapper that falls back on one fails again.
const RUNNERS: [&str; 5] = ["npx", "npm", "pnpm", "pnpx", "yarn"];

/// What programs print when a variable of Windows's own is missing, in lower case. Without `SystemRoot`, neither
/// sockets nor random numbers can be loaded.
const SYSTEM_VARIABLES: [(&str, &[&str]); 3] = [
    (
        "SystemRoot",
        &[
            "systemroot",
            "error 10106",
            "(10106)",
            "service provider could not be loaded",
            "eai_fail",
            "ncrypto::csprng",
            "failed to get random numbers",
            "8009001d",
        ],
    ),
    (
        "LOCALAPPDATA",
        &["{localappdata}", "%localappdata%", "'localappdata'", "localappdata is not", "localappdata environment"],
    ),
    ("APPDATA", &["{appdata}", "%appdata%", "'appdata'", "appdata is not", "appdata environment", "undefined\\npm"]),
];

/// Puts the Windows cause of a layer's failure first, if there is one.
pub(super) fn refine(case: &Case<'_>, facts: &Facts, outcome: &mut Outcome) {
    let Some(process) = case.plan.process().filter(|process| process.env.os() == Os::Windows) else { return };
    let is_failure = |first: &&RawFinding| outcome.state == State::Fail || first.code() == Code::CallError;
    let Some(first) = outcome.findings.first().filter(is_failure) else { return };
    let printed =
        output::clean(&format!("{}\n{}", first.evidence.as_deref().unwrap_or_default(), super::printed(case)));

    if let Some(cause) = store_placeholder(case, facts, first, &printed).or_else(|| split_path(process, first)) {
        outcome.findings.remove(0);
        *outcome = std::mem::take(outcome).at_best(State::Fail, cause);
    } else if let Some(cause) = stripped_variable(process, &printed) {
        *outcome = std::mem::take(outcome).at_best(State::Fail, cause);
    }
}

/// Two kinds of shim are not cured by wrapping the program that was named.
pub(super) fn choose_remedy(finding: &mut RawFinding) {
    let (Cause::WindowsShim(shim), Some(program)) = (&finding.cause, finding.cause.program()) else { return };
    let program = program.to_owned();
    if let Some(script) = finding.cause.found().filter(|found| found.to_lowercase().ends_with(".ps1")) {
        finding.cause = WindowsShim::Powershell { program, found: script.to_owned() }.into();
    } else if !matches!(shim, WindowsShim::Command { .. } | WindowsShim::Unquoted { .. })
        && RUNNERS.contains(&&*program_stem(&program))
    {
        finding.cause = WindowsShim::Runner { program }.into();
    }
}

/// Reached by cmd.exe or by the server. As the command itself, it is never started.
fn store_placeholder(case: &Case<'_>, facts: &Facts, first: &RawFinding, printed: &str) -> Option<RawFinding> {
    let lookup = first.cause.program().and_then(|program| facts.programs.get(program)).map(|found| &found.lookup);
    let exit = matches!(case.evidence.handshake, Err(Breakdown::Exited(Exit { code: Some(PLACEHOLDER_EXIT), .. })));
    let is_placeholder = matches!(lookup, Some(Err(Unstartable::StorePlaceholder(_))))
        || (exit && printed.lines().any(|line| line.trim() == "Python"))
        || printed.contains("run without arguments to install from the Microsoft Store");
    let program = "python".to_owned();
    let cause: Cause = match (case.evidence.handshake.is_ok(), first.cause.found().map(str::to_owned)) {
        (false, None) => CommandNotFound::StorePython { program }.into(),
        (false, Some(found)) => CommandNotFound::StorePythonFirst { program, found }.into(),
        (true, None) => InnerProgramMissing::StorePython { program }.into(),
        (true, Some(found)) => InnerProgramMissing::StorePythonFirst { program, found }.into(),
    };
    is_placeholder.then(|| RawFinding { evidence: first.evidence.clone(), ..RawFinding::error(cause) })
}

/// The error quotes the part before a space of some path that the launch holds.
fn split_path(process: &ProcessPlan, first: &RawFinding) -> Option<RawFinding> {
    let evidence = first.evidence.as_deref()?;
    let said = output::clean(evidence).to_lowercase().replace(r"\\", r"\").replace('"', "'");
    let folders = process.env.search_path().into_iter().map(|folder| folder.display().to_string());
    [process.command.clone()].into_iter().chain(process.args.clone()).chain(folders).find_map(|path| {
        let (head, _) = path.split_once(' ').filter(|(head, _)| head.get(1..3) == Some(":\\"))?;
        let finding = RawFinding::error(CommandNotFound::Split { head: head.into() }).evidence(evidence);
        said.contains(&format!("'{}'", head.to_lowercase())).then_some(finding)
    })
}

fn stripped_variable(process: &ProcessPlan, printed: &str) -> Option<RawFinding> {
    let is_missing = |name: &str| process.env.get(name).is_none_or(str::is_empty);
    SYSTEM_VARIABLES.iter().filter(|(name, _)| is_missing(name)).find_map(|(name, signs)| {
        let line = printed.lines().find(|line| output::mentions(&line.to_lowercase(), signs))?;
        let finding = RawFinding::error(EnvMissing::Windows { variable: name.to_string() });
        Some(finding.evidence(output::excerpt(line, 0)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::i18n::Language;
    use crate::model::{Environment, SpawnStyle};

    fn launch(args: &[&str], env: &[(&str, &str)]) -> ProcessPlan {
        ProcessPlan {
            command: "cmd".into(),
            args: args.iter().map(|arg| (*arg).into()).collect(),
            env: Environment::inherited(Os::Windows, env.iter().copied()),
            cwd: "C:\\".into(),
            style: SpawnStyle::Direct,
        }
    }

    #[test]
    fn a_path_splits_at_any_space_and_in_any_language() {
        let process = launch(&["/c", r"C:\Users\山田 太郎\a.js"], &[("Path", r"C:\Program Files\nodejs")]);
        let head = |line: &str| {
            split_path(&process, &RawFinding::error(crate::model::cause::NoTools::Plain).evidence(line))
                .map(|f| f.spelled().params["head"].clone())
        };
        assert_eq!(head(r"Error: Cannot find module 'C:\Users\山田'").unwrap(), r"C:\Users\山田");
        assert_eq!(head(r#"Der Befehl "C:\Program" ist entweder falsch geschrieben"#).unwrap(), r"C:\Program");
        assert_eq!(head(r"python: can't open file 'C:\\Program': [Errno 2]").unwrap(), r"C:\Program");
        assert_eq!(head(r"Error: Cannot find module 'C:\Users\山田 太郎\a.js'"), None);
    }

    #[test]
    fn a_variable_is_blamed_only_when_it_is_really_missing() {
        for (name, line) in [
            (
                "SystemRoot",
                "OSError: [WinError 10106] 要求されたサービス プロバイダーを読み込みまたは初期化できませんでした。",
            ),
            ("APPDATA", r"npm ERR! path C:\Apps\Client\${APPDATA}"),
            ("LOCALAPPDATA", "KeyError: 'LOCALAPPDATA'"),
        ] {
            assert_eq!(stripped_variable(&launch(&[], &[]), line).unwrap().spelled().params["variable"], name);
            assert_eq!(stripped_variable(&launch(&[], &[(&name.to_lowercase(), "C:")]), line), None);
        }
        assert_eq!(stripped_variable(&launch(&[], &[]), r"cannot read C:\Users\a\AppData\x"), None);
    }

    #[test]
    fn a_shim_gets_the_remedy_that_fits_it() {
        let remedy = |program: &str, found: &str| {
            let mut finding = RawFinding::error(WindowsShim::Plain { program: program.into(), found: found.into() });
            choose_remedy(&mut finding);
            Language::English.wording(&finding.spelled()).remedy.unwrap()
        };
        let usual = remedy("gemini", "gemini.cmd");
        assert!(
            ["trilight fix", "maintained", "trilight wrap -- gemini", "shell"].iter().all(|part| usual.contains(part))
        );
        assert!(remedy("npx", "npx.cmd").contains("trilight wrap -- PROGRAM"));
        assert!(remedy("deploy", "deploy.ps1").contains("-File"));
    }
}
