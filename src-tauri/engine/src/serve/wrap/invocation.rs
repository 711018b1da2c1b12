//! Turns the wrapped program and a call's arguments into a launch in which every argument stays text.

use super::Wrapped;
use crate::model::names::program_name;
use crate::model::{Origin, Os, ProcessPlan, SpawnStyle, Unstartable};
use crate::stages::shim::RealProgram;

/// Their own version says nothing of the script or package that they are given.
const STARTERS: [&str; 11] = ["node", "bun", "python", "py", "ruby", "perl", "sh", "bash", "npx", "bunx", "uvx"];

#[derive(Debug, PartialEq)]
pub(super) enum Refusal {
    Unstartable(Unstartable),
    /// Counted from 1, among the call's own arguments.
    UnsafeForCmd {
        position: usize,
    },
}

impl From<Unstartable> for Refusal {
    fn from(reason: Unstartable) -> Self {
        Self::Unstartable(reason)
    }
}

/// `fixed` are from whoever configured the server, `given` from whoever calls it.
pub(super) fn plan(wrapped: &Wrapped, fixed: Vec<String>, given: Vec<String>) -> Result<ProcessPlan, Refusal> {
    let mut plan = ProcessPlan {
        command: wrapped.program.clone(),
        args: fixed,
        env: wrapped.env.clone(),
        cwd: wrapped.cwd.clone(),
        style: SpawnStyle::Resolving,
    };
    if wrapped.env.os() == Os::Windows {
        let real = RealProgram::find(&wrapped.program, &plan.env, &plan.cwd)?;
        if let Some(index) = real.first_unsafe(&given) {
            return Err(Refusal::UnsafeForCmd { position: index + 1 });
        }
        plan.command = real.file.display().to_string();
        plan.args.splice(0..0, real.args);
        for (name, value) in real.env {
            plan.env.set(name, value, Origin::Entry);
        }
    }
    plan.args.extend(given);
    Ok(plan)
}

/// The fixed arguments are left out, since they may set the program to work; all but an interpreter's script.
pub(super) fn version_args(wrapped: &Wrapped) -> Vec<String> {
    if !wrapped.version_args.is_empty() {
        return wrapped.version_args.clone();
    }
    let is_switch = |word: &&String| ["-y", "--yes", "-q", "-m", "-u", "-S", "--no-warnings"].contains(&word.as_str());
    let script = wrapped.args.iter().take_while(is_switch).count();
    let names_a_script = STARTERS.contains(&program_name(&wrapped.program).as_str())
        && wrapped.args.get(script).is_some_and(|word| !word.starts_with('-') && word != "run");
    let kept = if names_a_script { &wrapped.args[..=script] } else { &[] };
    [kept, &["--version".to_owned()]].concat()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;
    use std::time::Duration;

    use super::*;
    use crate::model::Environment;

    fn on_windows(root: &Path, line: &str) -> Wrapped {
        let mut words = line.split(' ').map(str::to_owned);
        Wrapped {
            program: words.next().unwrap(),
            args: words.collect(),
            version_args: vec![],
            env: Environment::inherited(Os::Windows, [("Path", "bin")]),
            cwd: root.into(),
            time_limit: Duration::ZERO,
            output_limit: 0,
        }
    }

    fn disk(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("bin")).unwrap();
        for (name, text) in files {
            fs::write(root.path().join(name), text).unwrap();
        }
        root
    }

    #[test]
    fn a_batch_file_gets_only_arguments_that_cmd_leaves_alone() {
        let root = disk(&[("bin/tool.cmd", "@echo %*"), ("bin/cmd.exe", "")]);
        for program in ["tool", "cmd"] {
            let call =
                |argument: &str| plan(&on_windows(root.path(), program), vec![], vec!["first".into(), argument.into()]);
            assert!(call(r"C:\Program Files (x86)\設定").is_ok());
            for argument in ["a&b", "\"", "%PATH%", "!x!", "a\nb", "a|b", ">x", "^"] {
                assert_eq!(call(argument), Err(Refusal::UnsafeForCmd { position: 2 }), "{argument}");
            }
        }
    }

    #[test]
    fn behind_a_shim_any_argument_is_text() {
        let root = disk(&[("bin/tool.cmd", "@node \"%~dp0\\cli.js\" %*"), ("bin/node.exe", "")]);
        let plan = plan(&on_windows(root.path(), "tool"), vec!["fixed".into()], vec!["a&b".into()]).unwrap();
        assert_eq!(Path::new(&plan.command), root.path().join("bin/node.exe"));
        assert_eq!(Path::new(&plan.args[0]), root.path().join("bin/cli.js"));
        assert_eq!(plan.args[1..], ["fixed", "a&b"]);
    }

    #[test]
    fn the_working_folder_is_not_searched() {
        let root = disk(&[("tool.cmd", "")]);
        assert_eq!(plan(&on_windows(root.path(), "tool"), vec![], vec![]), Err(Unstartable::NotFound.into()));
    }

    #[test]
    fn the_version_is_asked_of_the_real_program_without_setting_it_to_work() {
        for (line, wanted) in [
            ("gemini --yolo -p", "--version"),
            ("git push", "--version"),
            ("npx -y some-cli deploy", "-y some-cli --version"),
            ("/usr/bin/python3 -m tool sync", "-m tool --version"),
            ("node -e work()", "--version"),
        ] {
            assert_eq!(version_args(&on_windows(Path::new(""), line)).join(" "), wanted);
        }
    }
}
