//! The readable form of a deep check: each hop with its light, then what it means.

use trilight_engine::app::deep_check::DeepCheck;
use trilight_engine::model::State;
use trilight_engine::model::i18n::Language;

use super::{BOLD, Cell, DIM, Table, light, one_line};

pub fn deep_check(name: &str, check: &DeepCheck, language: Language) -> String {
    let mut hops = Table::indented(2);
    for hop in check.hops.iter().filter(|_| check.state != State::Skipped) {
        hops.row([light(hop.state, language), Cell::plain(&hop.title)]);
    }
    let evidence = check.evidence.iter().map(|line| format!("    {DIM}│{DIM:#} {}\n", one_line(line.as_str())));
    let remedy = check.remedy.iter().map(|remedy| format!("    → {remedy}\n"));
    let (title, rest) = (language.text("deep-title"), evidence.chain(remedy).collect::<String>());
    format!("\n{BOLD}{}{BOLD:#} · {title}\n{hops}  {}\n{rest}", one_line(name), check.message)
}
