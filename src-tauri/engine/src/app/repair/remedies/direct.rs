//! Replaces a launch through `npx` or `uvx` with one of an installed copy, and updates that copy later.

use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::paths::lasting;
use crate::app::repair::edit::Edit;
use crate::app::repair::install::{Installation, Installer, Order};
use crate::app::repair::step::{Kind, Phrase, Step, Wanted};
use crate::engine::Server;
use crate::model::ProcessPlan;
use crate::model::machine::Machine;
use crate::stages::command::package::PackageLaunch;
use crate::stages::command::{CommandLine, Distance, Kind as StepKind, Runner};

/// A runner's options that name the package, or that only say how to fetch it this once.
#[rustfmt::skip]
const SPENT: &[&str] = &[
    "-y", "--yes", "-q", "--quiet", "-s", "--silent", "--loglevel", "--package", "--from", "--prefer-online",
    "--prefer-offline", "--isolated", "--refresh", "-n", "--no-cache", "--no-progress",
];
/// Those that mean the same to the installer. Any other may shape the server's run, which a direct launch would lose.
#[rustfmt::skip]
const PASSED_ON: &[&str] = &[
    "--registry", "--userconfig", "--ignore-scripts", "-w", "--with", "--python", "--index", "--default-index", "-i",
    "--index-url", "--extra-index-url", "-f", "--find-links", "--no-index", "--index-strategy", "--prerelease",
    "--exclude-newer", "--native-tls", "--system-certs", "--allow-insecure-host",
];

pub(super) fn launch(entry: &Entry<'_>) -> Option<Step> {
    let process = entry.process()?;
    let launch = PackageLaunch::of(process).filter(|launch| launch.from_registry)?;
    let line = CommandLine::of(process);
    let runner = line.unwrapped().first().filter(|step| matches!(step.kind, StepKind::Runner(_)))?;
    // `cmd /c` only served to start the runner. A shell's line or `env` may do more.
    let is_bare = runner.args == process.args;
    let is_behind_cmd = line.distance == Distance::SameEnvironment && process.args.ends_with(&runner.words());
    if !is_bare && !is_behind_cmd {
        return None;
    }
    let installer = match launch.runner {
        Runner::Npx => Installer::Npm,
        Runner::Uvx => Installer::Uv,
        _ => return None,
    };
    let mut options = launch.options.clone();
    if options.extract_if(.., |(name, _)| launch.runner.ecosystem().names_package(name)).count() > 1 {
        return None;
    }
    options.retain(|(name, _)| !SPENT.contains(&name.as_str()));
    let applies =
        |name: &str| name == "-p" || PASSED_ON.contains(&name) && !(installer == Installer::Npm && name == "-w");
    if !options.iter().all(|(name, _)| applies(name)) {
        return None;
    }

    let spec = launch.option(&["--from"]).or(runner.operands().first().map(String::as_str))?;
    let extras =
        spec.find('[').zip(spec.find(']')).and_then(|(open, close)| spec.get(open..=close)).unwrap_or_default();
    let sibling =
        |name| process.find_beside(&runner.program, name).map(|file| lasting(&file, entry.machine).unwrap_or(file));
    let runtime = match installer {
        Installer::Npm => Some(node_command(process, sibling("node")?, entry.machine)?),
        Installer::Uv => None,
    };
    let order = Order {
        installer,
        installer_path: sibling(&installer.to_string())?,
        package: launch.package.clone(),
        extras: extras.to_owned(),
        program: launch.program,
        options,
    };
    let args = entry.written.args.get(entry.written.args.len().checked_sub(launch.args.len())?..)?.to_vec();
    let step = Step::new(Kind::DirectLaunch, Vec::new()).with("package", launch.package).with("runner", launch.runner);
    Some(Step { package: Some(Wanted { order, version: launch.version, replaces: None, runtime, args }), ..step })
}

pub(in crate::app::repair) fn update(machine: &Machine, server: &Server) -> Option<Step> {
    let written = &server.registration.definition;
    let command = written.command.as_ref()?;
    let ((order, folder), runtime, args) = match Order::behind(Path::new(command), machine) {
        Some(installed) => (installed, None, &written.args[..]),
        None => {
            let (script, args) = written.args.split_first()?;
            (Order::behind(Path::new(script), machine)?, Some(command.clone()), args)
        }
    };
    let step = Step::new(Kind::Update, Vec::new()).with("package", &order.package);
    Some(Step {
        package: Some(Wanted { order, version: None, replaces: Some(folder), runtime, args: args.to_vec() }),
        ..step
    })
}

/// Why the server must stay with the copy of its code that it has, if it must.
pub(in crate::app::repair) async fn data_left_behind(server: &Server, wanted: &Wanted) -> Option<Phrase> {
    if let Some(setting) = &server.traits.unset_data_setting {
        return Some(Phrase::new("obstacle-data-setting").with("setting", setting));
    }
    // A copy of its data may be left beside the code, but the server has been pointed at another.
    if server.traits.data_folder.is_some() {
        return None;
    }
    let file = match &wanted.replaces {
        Some(folder) => wanted.order.data_in_installation(folder),
        None => wanted.order.data_in_cache(server.plan.process()?).await,
    };
    Some(Phrase::new("obstacle-data-file").with("file", file?.display()))
}

pub(in crate::app::repair) fn edits(
    machine: &Machine,
    server: &Server,
    wanted: &Wanted,
    installation: &Installation,
) -> Option<Vec<Edit>> {
    let entry_point = installation.entry_point.to_str()?.to_owned();
    let words: Vec<_> = wanted.runtime.iter().chain([&entry_point]).chain(&wanted.args).cloned().collect();
    Some(Entry::of(server, machine)?.set_launch(&words[0], &words[1..]))
}

/// Plain `node` survives an upgrade of Node.js, so it is preferred where the client finds the right one.
fn node_command(process: &ProcessPlan, node: PathBuf, machine: &Machine) -> Option<String> {
    let on_path = process.look_up("node", process.style).ok();
    if on_path.is_some_and(|found| dunce::canonicalize(found).ok() == dunce::canonicalize(&node).ok()) {
        return Some("node".to_owned());
    }
    lasting(&node, machine)?.into_os_string().into_string().ok()
}
