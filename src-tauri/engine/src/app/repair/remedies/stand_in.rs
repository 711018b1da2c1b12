//! The mend for a server that cannot start a program because Windows has it only as a `.cmd`.

use super::entry::Entry;
use super::paths::{LongerPathEdit, lengthen_path};
use crate::app::repair::step::{Kind, Phrase, Step};
use crate::model::cause::{InnerProgramSuspect, WindowsShim};
use crate::model::names::{is_plain_name, program_stem};
use crate::model::{Cause, SpawnStyle, Unstartable};
use crate::stages::shim::RealProgram;
use crate::stages::shim::stand_in::StandIn;

pub(super) fn add(entry: &Entry<'_>, cause: &Cause) -> Option<Step> {
    let (Cause::WindowsShim(WindowsShim::Plain { program, .. } | WindowsShim::Runner { program })
    | Cause::InnerProgramSuspect(InnerProgramSuspect::Shim { program, .. })) = cause
    else {
        return None;
    };
    // A server's output gave the name, and it is about to become a file's.
    let name = program_stem(program);
    if !is_plain_name(program) || !name.eq_ignore_ascii_case(program) || name.starts_with('.') {
        return None;
    }
    let process = entry.process()?;
    let Err(Unstartable::OnlyShim(_)) = process.look_up(&name, SpawnStyle::Direct) else { return None };
    let real = RealProgram::find(&name, &process.env, &process.cwd).ok()?;

    let stand_in = StandIn::of(entry.machine, &name);
    let LongerPathEdit { edit, is_frozen } = lengthen_path(entry, stand_in.folder.to_str()?)?;
    let mut step =
        Step::new(Kind::StandIn, vec![edit]).with("program", &name).with("folder", stand_in.folder.display());
    let cautions = [("caution-frozen-path", is_frozen), ("caution-through-cmd", real.reaches_cmd())];
    for (id, _) in cautions.into_iter().filter(|(_, applies)| *applies) {
        step.cautions.push(Phrase::new(id).with("program", &name));
    }
    Some(Step { stand_in: Some(stand_in), ..step })
}
