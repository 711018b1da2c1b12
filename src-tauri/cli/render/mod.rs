//! Text for a terminal. Colour is dropped for a pipe and for `NO_COLOR`.

mod approval;
mod deep;
mod details;
mod junit;
pub mod repair;
mod report;
mod table;
mod width;

use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use trilight_engine::model::State;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::redact::printable;

pub use self::approval::approval;
pub use self::deep::deep_check;
pub use self::junit::Junit;
pub use self::report::{Listing, finding};
pub use self::table::{Cell, Table};
pub use self::width::{columns, wrapped, wrapped_to};
use crate::failure::Failure;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match try_print(text) {
        Err(fault) if fault.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Output(fault)),
        _ => Ok(()),
    }
}

pub fn try_print(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

pub fn print_json(document: &impl Serialize) -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(document).map_err(|fault| Failure::Output(fault.into()))?;
    print(&json_line(&json))
}

/// PowerShell decodes a pipe in the console's code page, such as cp932, where only ASCII comes through whole.
pub fn json_line(json: &str) -> String {
    if !cfg!(windows) || io::stdout().is_terminal() {
        return format!("{json}\n");
    }
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).chain(["\n".to_owned()]).collect()
}

pub fn warn(message: &str) {
    tell(&format!("trilight: {}", printable(message)));
}

/// A line on stderr. If that is full or closed there is nowhere left to say so, and the exit status stands.
pub fn tell(line: &str) {
    if let Err(error) = writeln!(anstream::stderr(), "{line}") {
        tracing::info!(%error, "cannot write to stderr");
    }
}

/// Text from a config or a server, made safe to stand in a row.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

pub fn light(state: State, language: Language) -> Cell {
    let (mark, style) = match state {
        State::Pass => ('✓', AnsiColor::Green.on_default()),
        State::Warn => ('!', AnsiColor::Yellow.on_default()),
        State::Fail => ('✗', AnsiColor::Red.on_default().bold()),
        State::Unproven => ('?', Style::new()),
        State::Skipped => ('-', DIM),
    };
    Cell::styled(&format!("{mark} {}", language.text(&format!("state-{state}"))), style)
}
