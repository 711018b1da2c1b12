//! What a copy of Trilight does as a stand-in: it starts the program whose name it bears, and keeps out of the way.

use std::env;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::System::Environment::GetCommandLineW;

use crate::model::i18n::Language;
use crate::model::machine::{Frontend, Machine};
use crate::model::{Environment, Unstartable};
use crate::stages::process;
use crate::stages::shim::{RealProgram, stand_in};

/// What cmd.exe sets for a command that it does not find.
const NOT_FOUND: i32 = 9009;
const REFUSED: i32 = 1;

/// Call it before reading any argument. It goes by the program's own path, since the caller chooses `argv[0]`, and never
/// returns in a stand-in.
pub fn become_stand_in_if_placed_as_one() {
    let own = env::current_exe().ok().filter(|own| own.parent().is_some_and(stand_in::is_its_folder));
    if let Some(name) = own.as_ref().and_then(|own| own.file_stem()) {
        std::process::exit(run(&name.to_string_lossy()));
    }
}

fn run(program: &str) -> i32 {
    let mut inherited = Environment::current();
    // The server's own list may lack `.CMD`.
    inherited.remove("PATHEXT");
    let real = match RealProgram::find(program, &inherited, &env::current_dir().unwrap_or_default()) {
        Ok(real) => real,
        Err(reason) => {
            let missing =
                if let Unstartable::BadInterpreter { interpreter, .. } = &reason { interpreter } else { program };
            // In a shell's words, which servers and Trilight's own probe know.
            eprintln!("{missing}: command not found");
            return NOT_FOUND;
        }
    };
    let mut command = Command::new(&real.file);
    command.args(&real.args).envs(real.env.iter().cloned());
    if real.reaches_cmd() {
        let args: Vec<_> = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
        if let Some(index) = real.first_unsafe(&args) {
            let language =
                Machine::current(Frontend::Terminal).map(|machine| Language::of(&machine)).unwrap_or_default();
            eprintln!("{}", language.format("stand-in-refused", &[("program", &program), ("position", &(index + 1))]));
            return REFUSED;
        }
        command.args(args);
    } else {
        command.raw_arg(OsString::from_wide(tail(own_command_line())));
    }
    process::run_in_own_place(command, real.reaches_cmd()).unwrap_or_else(|error| {
        eprintln!("{program}: {error}");
        REFUSED
    })
}

fn own_command_line() -> &'static [u16] {
    // SAFETY: Windows keeps the line, which ends in a zero, for as long as the process lives.
    unsafe {
        let start = GetCommandLineW();
        let length = (0..usize::MAX).take_while(|at| *start.add(*at) != 0).count();
        std::slice::from_raw_parts(start, length)
    }
}

/// All that follows the program's name, which ends at a blank outside quotes. A backslash escapes nothing there.
fn tail(line: &[u16]) -> &[u16] {
    let mut is_quoted = false;
    let end = line.iter().position(|&unit| {
        is_quoted ^= unit == u16::from(b'"');
        !is_quoted && [b' ', b'\t'].map(u16::from).contains(&unit)
    });
    end.map_or(&[], |end| &line[end + 1..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tail_begins_after_the_programs_name() {
        let tail = |line: &str| String::from_utf16_lossy(super::tail(&line.encode_utf16().collect::<Vec<_>>()));
        assert_eq!(tail(r#""C:\my tools\"gemini "a \"b\"" c&d"#), r#""a \"b\"" c&d"#);
        assert_eq!(tail("gemini\t表"), "表");
        assert_eq!(tail("gemini"), "");
    }
}
