//! Finds what a server has saved beside its own code. A launch from another copy of the code would start without it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Installer, LOOKUP_TIME, Order, Tool};
use crate::model::ProcessPlan;
use crate::model::files::children;

/// What these hold is made again, or is not missed.
const DISPOSABLE_FOLDERS: &[&str] = &["node_modules", "__pycache__", ".cache", "logs", "log", "tmp"];
const DISPOSABLE_EXTENSIONS: &[&str] = &["log", "pyc", "pid", "lock"];

impl Order {
    /// A file that was written into the runner's copy of the package after that was installed.
    pub async fn data_in_cache(&self, launch: &ProcessPlan) -> Option<PathBuf> {
        let (question, copies) = match self.installer {
            Installer::Npm => (&["config", "get", "cache"][..], "_npx"),
            Installer::Uv => (&["cache", "dir", "--color=never"][..], "archive-v0"),
        };
        let question = question.iter().map(|word| (*word).to_owned());
        let cache = Tool::new(&self.installer_path, launch).run(question, "", LOOKUP_TIME).await;
        let cache = cache.inspect_err(|_| tracing::warn!("the package runner does not name its cache")).ok()?;
        children(&Path::new(cache.trim()).join(copies)).find_map(|copy| self.data_in(&copy))
    }

    /// The same, in the folder that Trilight installed the package into.
    pub fn data_in_installation(&self, folder: &Path) -> Option<PathBuf> {
        match self.installer {
            Installer::Npm => self.data_in(folder),
            Installer::Uv => children(&folder.join("tools")).find_map(|environment| self.data_in(&environment)),
        }
    }

    /// `copy` holds `node_modules`, or is a virtual environment.
    fn data_in(&self, copy: &Path) -> Option<PathBuf> {
        let (folders, written_last) = match self.installer {
            Installer::Npm => {
                let modules = copy.join("node_modules");
                (BTreeSet::from([modules.join(&self.package)]), modules.join(".package-lock.json"))
            }
            Installer::Uv => python_package(copy, &self.package)?,
        };
        let installed_at = fs::metadata(written_last).ok()?.modified().ok()?;
        folders.iter().find_map(|folder| written_after(folder, installed_at))
    }
}

/// The folders of a package in a virtual environment, and the list of its files.
fn python_package(environment: &Path, package: &str) -> Option<(BTreeSet<PathBuf>, PathBuf)> {
    let start = package.to_lowercase().replace(['-', '.'], "_") + "-";
    let is_its_own = |info: &PathBuf| {
        let name = info.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name.starts_with(&start) && name.ends_with(".dist-info")
    };
    let libraries = children(&environment.join("lib")).chain([environment.join("Lib")]);
    let info = libraries.flat_map(|library| children(&library.join("site-packages"))).find(is_its_own)?;
    let (record, packages) = (info.join("RECORD"), info.parent()?);
    let listed = fs::read_to_string(&record).ok()?;
    let tops = listed.lines().filter_map(|line| Some(line.split(',').next()?.split_once('/')?.0));
    let folders = tops.filter(|top| *top != ".." && !top.ends_with(".dist-info")).map(|top| packages.join(top));
    Some((folders.collect(), record))
}

fn written_after(folder: &Path, time: SystemTime) -> Option<PathBuf> {
    children(folder).find_map(|path| {
        let metadata = path.symlink_metadata().ok()?;
        if metadata.is_dir() {
            let is_disposable = DISPOSABLE_FOLDERS.iter().any(|name| path.ends_with(name));
            return if is_disposable { None } else { written_after(&path, time) };
        }
        let is_disposable = path.extension().is_some_and(|it| DISPOSABLE_EXTENSIONS.iter().any(|known| it == *known));
        (!is_disposable && metadata.len() > 0 && metadata.modified().ok()? > time).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_written_after_the_installation_is_data_and_a_log_or_compiled_code_is_not() {
        let python = "tools/my-notes/lib/python3.12/site-packages";
        for (installer, package, written_last) in [
            (Installer::Npm, "node_modules/my-notes".to_owned(), "node_modules/.package-lock.json".to_owned()),
            (Installer::Uv, format!("{python}/notes"), format!("{python}/my_notes-1.0.dist-info/RECORD")),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let write = |path: String, second: u64| {
                let file = folder.path().join(path);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(&file, "notes/main.py,sha256=a,1\n../../../bin/notes,,\n").unwrap();
                let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000 + second);
                fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
                file
            };
            let order = Order {
                installer,
                installer_path: PathBuf::new(),
                package: "my-notes".to_owned(),
                extras: String::new(),
                program: None,
                options: Vec::new(),
            };
            write(format!("{package}/main.py"), 0);
            write(written_last, 1);
            write(format!("{package}/__pycache__/main.pyc"), 2);
            write(format!("{package}/server.log"), 2);
            assert_eq!(order.data_in_installation(folder.path()), None);
            let data = write(format!("{package}/data/notes.db"), 2);
            assert_eq!(order.data_in_installation(folder.path()), Some(data));
        }
    }
}
