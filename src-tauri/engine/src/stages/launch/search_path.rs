//! Commands that their client will probably not find, for a reason that shows before any launch.

use super::lookup::{find_program, interpreter_on_path};
use crate::model::cause::CommandNotFound;
use crate::model::machine::Machine;
use crate::model::{Cause, Environment, Layer, Origin, ProcessPlan, RawFinding, SpawnStyle, Unstartable};
use crate::stages::ambient;

/// A whole command line in `command` is taken apart for a client that does so, and is a finding for any other.
pub(super) fn split_command_line(process: &mut ProcessPlan, client_splits: bool) -> Option<RawFinding> {
    let find = |command: &str| process.look_up(command, process.style);
    let is_missing = |command: &str| find(command) == Err(Unstartable::NotFound);
    if !process.command.trim().contains(' ') || process.style == SpawnStyle::Shell || !is_missing(&process.command) {
        return None;
    }
    // Backslashes in a command are those of a Windows path far more often than they are escapes.
    let mut words = shlex::split(&process.command.replace('\\', "\\\\")).filter(|words| words.len() > 1)?;
    let program = words.remove(0);
    // Otherwise it is the path of a missing program, with a space in it.
    let is_line = !program.contains(['/', '\\'])
        || find(&program).is_ok()
        || words.iter().any(|word| word.starts_with(['-', '/']) && word.len() > 1);
    if !is_line {
        return None;
    }
    if !client_splits {
        return Some(RawFinding::error(Cause::CommandLineInCommand { program }));
    }
    process.command = program;
    process.args.splice(..0, words);
    None
}

/// Where a modelled PATH lacks the command and the terminal's has it, launches with both, so that the other layers
/// are still proven. The model may be wrong, so this is a warning until the client's log confirms it.
pub(super) fn borrow_terminals_path(machine: &Machine, process: &mut ProcessPlan) -> Option<RawFinding> {
    let find = |command: &str, env: &Environment| find_program(command, env, &process.cwd, process.style);
    if process.env.iter().any(|variable| variable.name.eq_ignore_ascii_case("PATH") && variable.origin == Origin::Entry)
    {
        return None;
    }
    let needed = match find(&process.command, &process.env) {
        Ok(program) => interpreter_on_path(&program).filter(|name| find(name, &process.env).is_err())?,
        Err(Unstartable::BadInterpreter { script, .. }) => interpreter_on_path(&script)?,
        Err(Unstartable::NotFound) => process.command.clone(),
        Err(_) => return None,
    };
    let terminal = ambient::terminal_environment(machine);
    let found = find(&needed, &terminal).ok()?;
    let both = [process.env.get("PATH"), terminal.get("PATH")].map(Option::unwrap_or_default);
    process.env.set("PATH", both.join(&machine.os.path_separator().to_string()), Origin::Probe);
    let cause = CommandNotFound::OffPath { command: needed, found: found.display().to_string() };
    Some(RawFinding::warning(cause).layer(Layer::Launch))
}
