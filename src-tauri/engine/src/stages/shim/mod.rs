//! On Windows, finds the real program behind a `.cmd` file, so that it can be started with no cmd.exe to read its
//! arguments as commands.

mod npm;
pub(crate) mod stand_in;
mod volta;

use std::path::{Path, PathBuf};

use crate::model::names::program_name;
use crate::model::{Environment, Origin, SpawnStyle, Unstartable};
use crate::stages::launch::lookup::{find_program, is_batch_file};

/// No quoting protects these once a batch file has expanded its arguments again.
const SPECIAL_TO_CMD: [char; 8] = ['"', '%', '!', '^', '&', '|', '<', '>'];

/// What to start in a program's place.
#[derive(Debug, PartialEq)]
pub(crate) struct RealProgram {
    pub file: PathBuf,
    /// They come before the caller's.
    pub args: Vec<String>,
    /// What the shim would have set.
    pub env: Vec<(String, String)>,
}

impl RealProgram {
    pub fn find(program: &str, env: &Environment, cwd: &Path) -> Result<Self, Unstartable> {
        let search = search_environment(env);
        let file = find_program(program, &search, cwd, SpawnStyle::Resolving)?;
        if !is_batch_file(&file) {
            return Ok(Self::itself(file));
        }
        match (volta::read(&file, &search, cwd), npm::read(&file)) {
            (Some(real), _) => Ok(real),
            (None, Some(target)) => target.resolve(&file, &search, cwd),
            (None, None) => Ok(Self::itself(file)),
        }
    }

    fn itself(file: PathBuf) -> Self {
        Self { file, args: Vec::new(), env: Vec::new() }
    }

    /// Whether cmd.exe will read the arguments after all.
    pub fn reaches_cmd(&self) -> bool {
        is_batch_file(&self.file)
            || program_name(&self.file.to_string_lossy()) == "cmd"
            || volta::is_launcher(&self.file)
    }

    /// The index of the first argument that would not arrive as text.
    pub fn first_unsafe(&self, args: &[String]) -> Option<usize> {
        let is_special = |argument: &String| argument.contains(SPECIAL_TO_CMD) || argument.contains(char::is_control);
        args.iter().position(is_special).filter(|_| self.reaches_cmd())
    }
}

/// Windows would look in the working folder first, where a repository can put a file of any name. A stand-in would find
/// itself.
fn search_environment(env: &Environment) -> Environment {
    let is_searched = |folder: &PathBuf| folder != Path::new(".") && !stand_in::is_its_folder(folder);
    let folders = env.search_path().into_iter().filter(is_searched);
    let folders: Vec<_> = folders.map(|folder| folder.display().to_string()).collect();
    let mut search = env.clone();
    search.set("PATH", folders.join(";"), Origin::Probe);
    search.set("NoDefaultCurrentDirectoryInExePath", "1", Origin::Probe);
    search
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::model::Os;

    fn find(files: &[(&str, &str)], path: &str, program: &str) -> (tempfile::TempDir, RealProgram) {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            fs::write(root.path().join(name), text).unwrap();
        }
        let real = RealProgram::find(program, &Environment::inherited(Os::Windows, [("Path", path)]), root.path());
        (root, real.unwrap())
    }

    const NPM_SHIM: &str = "@node \"%~dp0\\cli.js\" %*";
    const VOLTA_SHIM: &str = "@echo off\nvolta run %~n0 %*\n";
    const VOLTA: [(&str, &str); 4] =
        [("app/volta.exe", ""), ("app/volta-shim.exe", ""), ("app/node.exe", ""), ("app/npx.exe", "")];

    #[test]
    fn voltas_launchers_are_cmd_in_disguise() {
        let files = [&VOLTA[..], &[("npm/tool.cmd", NPM_SHIM), ("home/bin/gone.cmd", VOLTA_SHIM)]].concat();
        for program in ["node", "npx", "volta", "tool", "gone"] {
            let (_root, real) = find(&files, "app;npm;home/bin", program);
            assert_eq!(real.first_unsafe(&["plain text".into(), "a&b".into()]), Some(1), "{program}");
        }
    }

    #[test]
    fn a_tool_that_volta_installed_is_started_on_its_own_node() {
        let installed = [
            ("home/bin/tool.cmd", VOLTA_SHIM),
            ("home/tools/user/bins/tool.json", r#"{"package":"@acme/tool","platform":{"node":"22.1.0"}}"#),
            ("home/tools/image/packages/@acme/tool/tool.cmd", NPM_SHIM),
            ("home/tools/image/node/22.1.0/node.exe", ""),
        ];
        let (root, real) = find(&[&VOLTA[..], &installed].concat(), "app;home/bin", "tool");
        assert_eq!(real.file, root.path().join("home/tools/image/node/22.1.0/node.exe"));
        assert_eq!(Path::new(&real.args[0]), root.path().join("home/tools/image/packages/@acme/tool/cli.js"));
        assert_eq!(real.first_unsafe(&["say \"a&b\"".into()]), None);
    }
}
