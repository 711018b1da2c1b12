//! What a client does on Windows between reading a command and starting it.

use super::lookup::{interpreter_name, is_batch_file};
use crate::model::{ProcessPlan, SpawnStyle, Unstartable};
use crate::stages::clients::rules::WindowsStart;

pub(super) fn adapt(process: &mut ProcessPlan, start: WindowsStart) {
    match (start, process.program()) {
        (WindowsStart::CrossSpawn | WindowsStart::BareCmd, Err(Unstartable::NotExecutable(script))) => {
            if let Some(interpreter) = interpreter_name(&script) {
                process.command = interpreter;
                process.args.insert(0, script.display().to_string());
            }
        }
        (WindowsStart::BareCmd, Ok(file)) if is_batch_file(&file) => process.style = SpawnStyle::BareCmd,
        // The shell gets each word quoted, which comes to the same as no shell.
        _ if process.style == SpawnStyle::Shell && process.find(&process.command).is_some() => {
            process.style = SpawnStyle::Resolving;
        }
        _ => {}
    }
}
