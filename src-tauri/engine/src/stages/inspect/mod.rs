//! Looks at the machine on behalf of `diagnose`, which may not.

mod entry;
mod gemini;
mod program;
pub mod registry;
mod sources;
mod spawns;

use std::path::PathBuf;

pub(crate) use self::program::program_files;
use crate::model::cause::{EnvMissing, InnerProgramMissing, WindowsShim};
use crate::model::machine::Machine;
use crate::model::names::file_name;
use crate::model::{CallChoice, Case, Cause, Code, Facts, ProcessPlan, SpawnStyle, State, Whereabouts};
use crate::stages::clients::logs;
use crate::stages::launch::lookup::find_program;
use crate::stages::shim::{RealProgram, stand_in};
use crate::stages::{launch, process};

/// More missing programs than this are a server's optional helpers, not its one dependency.
const MOST_SUSPECTS: usize = 3;

/// Looks only for what this case calls for, so a healthy server costs next to nothing. Blocks.
/// `state` and `cause` are what the evidence alone suggests.
pub(crate) fn gather(machine: &Machine, case: &Case<'_>, state: State, cause: Option<Cause>) -> Facts {
    let mut facts = Facts::default();
    if !case.registration.ad_hoc {
        facts.last_connection = logs::last_connection(machine, case.registration);
    }
    let hosts = &case.traits.host_processes;
    let is_unreachable = |code| matches!(code, Code::ConnectionRefused | Code::BackendUnreachable);
    if !hosts.is_empty() && cause.as_ref().is_some_and(|cause| is_unreachable(cause.code())) {
        facts.host_is_closed = !process::application_is_running(hosts);
    }
    let Some(process) = case.plan.process() else { return facts };
    if let Some(cause) = &cause {
        facts.follow_up(machine, process, cause);
    }
    if matches!(case.evidence.listing, Some(Ok(_))) {
        facts.missing_needs =
            facts.missing(machine, process, case.traits.needs.iter().map(|name| (name.clone(), SpawnStyle::Resolving)));
        let is_unnamed = cause.is_some_and(|cause| {
            matches!(
                cause,
                Cause::InnerProgramMissing(InnerProgramMissing::Unnamed) | Cause::WindowsShim(WindowsShim::Unnamed)
            )
        });
        // A recipe knows better than a search of the source what its server needs.
        let lacks_proof = matches!(state, State::Unproven | State::Skipped) || state.works() && guessed_unseen(case);
        if is_unnamed || (lacks_proof && case.traits.recipe.is_none()) {
            facts.find_suspects(machine, process);
        }
        facts.missing_data_folder = case.traits.data_folder.clone().filter(|folder| !folder.is_dir());
        let is_gone = |folder: &&PathBuf| matches!(folder.try_exists(), Ok(false));
        facts.missing_served_folders = case.traits.served_folders.iter().filter(is_gone).cloned().collect();
        facts.gemini = gemini::settings(machine, case, process);
    }
    facts
}

/// The call was a remote guess, and the server was not seen to try anything for it.
fn guessed_unseen(case: &Case<'_>) -> bool {
    let is_guess = matches!(&case.evidence.choice, Some(CallChoice::Make(plan)) if plan.is_remote_guess());
    let tried_nothing = case.evidence.calls.iter().all(|call| call.attempts.is_empty());
    is_guess && tried_nothing && !case.evidence.observation.has_unseen_channel
}

impl Facts {
    fn follow_up(&mut self, machine: &Machine, process: &ProcessPlan, cause: &Cause) {
        match (cause, cause.program()) {
            (Cause::InnerProgramMissing(_) | Cause::CommandNotFound(_), Some(program)) => {
                self.programs.insert(program.to_owned(), whereabouts(machine, process, program, SpawnStyle::Direct));
            }
            (Cause::PortInUse | Cause::ResourceLocked, _) => self.copy_is_running = process::copy_is_running(process),
            (Cause::EnvMissing(EnvMissing::Plain { variable: name }), _) => {
                self.variable_is_withheld =
                    process.env.get(name).is_none() && machine.env.get(name).is_some_and(|v| !v.is_empty());
            }
            _ => {}
        }
    }

    fn find_suspects(&mut self, machine: &Machine, process: &ProcessPlan) {
        let Some(source) = sources::read(machine, process) else { return };
        let brought_along = |name: &String| {
            let finds = |folder: &PathBuf| process.find(&folder.join(name).to_string_lossy()).is_some();
            source.program_folders.iter().any(finds)
        };
        let spawned =
            spawns::programs(&source.files, &process.env).into_iter().filter(|(name, _)| !brought_along(name));
        self.suspects = self.missing(machine, process, spawned);
        self.suspects.truncate(MOST_SUSPECTS);
    }

    fn missing(
        &mut self,
        machine: &Machine,
        process: &ProcessPlan,
        programs: impl Iterator<Item = (String, SpawnStyle)>,
    ) -> Vec<String> {
        let mut missing = Vec::new();
        for (name, style) in programs {
            let whereabouts = whereabouts(machine, process, &name, style);
            if whereabouts.lookup.is_err() {
                self.programs.insert(name.clone(), whereabouts);
                missing.push(name);
            }
        }
        missing
    }
}

fn whereabouts(machine: &Machine, process: &ProcessPlan, program: &str, style: SpawnStyle) -> Whereabouts {
    let lookup = process.look_up(program, style).and_then(|file| match file.parent() {
        // A stand-in outlives the program that it starts.
        Some(folder) if stand_in::is_its_folder(folder) => {
            RealProgram::find(program, &process.env, &process.cwd).map(|_| file)
        }
        _ => Ok(file),
    });
    if lookup.is_ok() {
        return Whereabouts { lookup, elsewhere: None, on_own_path: false };
    }
    let name = file_name(program);
    let own = find_program(name, &machine.env, &machine.home, SpawnStyle::Resolving).ok();
    let on_own_path = own.is_some() && name == program;
    Whereabouts {
        lookup,
        elsewhere: launch::installed_elsewhere(machine, name).into_iter().next().or(own),
        on_own_path,
    }
}
