//! Runs a program in this process's place: with its handles, its folder and its console.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::System::Console::{GetConsoleCP, SetConsoleCtrlHandler};
use windows_sys::Win32::System::JobObjects::JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
use windows_sys::Win32::System::Threading::CREATE_SUSPENDED;

use super::HIDDEN;
use super::job::Job;

/// Gives its exit code. It ends if this process is killed. What it starts, such as a browser for signing in, lives on,
/// unless `holds_descendants`: behind cmd.exe the real program is one of those.
pub(crate) fn run_in_own_place(mut command: Command, holds_descendants: bool) -> io::Result<i32> {
    let job = Job::with_limits(if holds_descendants { 0 } else { JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK })?;
    // SAFETY: the handler does nothing, and lives for ever. The second call takes no argument.
    let has_console = unsafe {
        SetConsoleCtrlHandler(Some(leave_to_child), 1);
        GetConsoleCP() != 0
    };
    let mut child = command.creation_flags(CREATE_SUSPENDED | if has_console { 0 } else { *HIDDEN }).spawn()?;
    if let Err(error) = job.adopt(child.as_raw_handle(), child.id()) {
        child.kill()?;
        return Err(error);
    }
    Ok(child.wait()?.code().unwrap_or(1))
}

/// The child gets Ctrl+C from the console too, and decides.
unsafe extern "system" fn leave_to_child(_event: u32) -> i32 {
    1
}
