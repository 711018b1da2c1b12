//! Which entry a record is about. A record names a server, but neither its scope nor its launch.

use std::path::Path;

use super::Records;
use crate::model::{Callee, Os, Registration, Standing, Trust};
use crate::stages::clients::rules::Reach;
use crate::stages::clients::rules_of;

/// An entry that a record could be about.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub registration: &'a Registration,
    /// As it last listed them. Empty if it never has.
    pub tools: &'a [String],
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Owner {
    /// The candidate at this place, and its own name for the tool.
    Entry(usize, String),
    /// It may be an entry that is not known yet, or whose tools are not.
    Unknown,
    /// It fits two entries, and so proves neither.
    Ambiguous,
}

/// The tool's name as it is recorded, if the record bears the name of this entry.
pub(crate) fn recorded_tool<'a>(records: &Records, callee: &'a Callee, entry: &Registration) -> Option<&'a str> {
    let spelled = (records.spelling.server)(&entry.identity);
    match callee {
        Callee::Apart { server, tool } => (*server == spelled).then_some(tool),
        Callee::Joined(name) => name.strip_prefix(&spelled),
    }
}

/// `folder` is where the client was started, and the candidates are all of that client.
pub(crate) fn owner(
    records: &Records,
    callee: &Callee,
    folder: Option<&Path>,
    candidates: &[Candidate<'_>],
    os: Os,
) -> Owner {
    let mut fitting = Vec::new();
    for (place, Candidate { registration, tools }) in candidates.iter().enumerate() {
        let Some(recorded) = recorded_tool(records, callee, registration) else { continue };
        let listed = tools.iter().find(|listed| (records.spelling.is_tool)(recorded, listed));
        let must_be_listed = matches!(callee, Callee::Joined(_)) && (records.spelling.is_doubtful)(recorded);
        if (listed.is_some() || !must_be_listed) && folder.is_none_or(|folder| reaches(registration, folder, os)) {
            fitting.push((*registration, Owner::Entry(place, listed.map_or(recorded, String::as_str).to_owned())));
        }
    }
    fitting.sort_by_key(|(registration, _)| std::cmp::Reverse(precedence(registration)));
    let Some(((first, owner), others)) = fitting.split_first() else { return Owner::Unknown };
    let is_rival = |other: &Registration| {
        // A client may or may not have loaded a project's entry that it has no approval for.
        let surely_wins = folder.is_some() && first.trust != Trust::Unapproved;
        let is_outranked = other.identity.name == first.identity.name && precedence(other) < precedence(first);
        !(is_outranked && surely_wins)
    };
    if others.iter().any(|(other, _)| is_rival(other)) { Owner::Ambiguous } else { owner.clone() }
}

/// Of the entries with one name, the client uses the highest.
fn precedence(registration: &Registration) -> (bool, usize) {
    let depth = registration.identity.project.as_ref().map_or(0, |project| project.components().count());
    (registration.standing == Standing::Active, depth)
}

/// Whether a client that was started in `folder` reads this entry.
fn reaches(registration: &Registration, folder: &Path, os: Os) -> bool {
    let Some(project) = &registration.identity.project else { return true };
    let [project, folder] = [project, folder].map(|path| os.fold_name(&path.to_string_lossy()).to_string());
    match rules_of(registration.identity.client).reach {
        Reach::Folder => Path::new(&folder) == Path::new(&project),
        Reach::Repository | Reach::FileSystem => Path::new(&folder).starts_with(project),
    }
}
