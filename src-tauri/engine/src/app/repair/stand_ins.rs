//! Keeps track of which servers need each stand-in, and removes one that none does.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Repairer;
use crate::engine::{Server, Survey};
use crate::model::Query;
use crate::model::redact::printable;
use crate::stages::shim::stand_in::{self, StandIn};

/// In a stand-in's folder. A later survey may not reach the file of a server that was named with `--config`.
const USERS: &str = "users.json";
/// For the uninstaller, which reads UTF-16.
const LIST: &str = "servers.txt";

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct User {
    title: String,
    file: PathBuf,
}

/// Call it after a stand-in was tried, written into an entry or taken out of one. Blocks.
pub(super) fn take_stock(repairer: &Repairer) {
    let surveys = [repairer.wide_query(), Query::default()].map(|query| repairer.engine.survey(&query));
    let mut lines = String::new();
    for stand_in in StandIn::all(&repairer.engine.machine) {
        let users = users(&stand_in, &surveys);
        lines.extend(users.iter().map(|user| format!("{}: {}\r\n", user.title, stand_in.program())));
        if let Err(fault) = keep_or_remove(&stand_in, &users) {
            tracing::warn!(%fault, program = stand_in.program(), "a stand-in's folder was not updated");
        }
    }
    let list: Vec<u8> = lines.encode_utf16().flat_map(u16::to_le_bytes).collect();
    if let Err(fault) = fs::write(stand_in::root(&repairer.engine.machine).join(LIST), list) {
        tracing::warn!(%fault, "the stand-ins' servers were not listed");
    }
}

fn keep_or_remove(stand_in: &StandIn, users: &BTreeSet<User>) -> io::Result<()> {
    if users.is_empty() {
        stand_in.remove()
    } else {
        fs::write(stand_in.folder.join(USERS), serde_json::to_vec(users)?)
    }
}

fn users(stand_in: &StandIn, surveys: &[Survey]) -> BTreeSet<User> {
    let servers = || surveys.iter().flat_map(|survey| &survey.servers);
    let file_of = |server: &Server| Some(server.registration.source.as_ref()?.path.clone());
    let seen = servers().filter(|server| names(server, &stand_in.folder)).filter_map(|server| {
        let title = printable(&format!("{} ({})", server.name(), server.plan.client.title()));
        Some(User { title, file: file_of(server)? })
    });
    let recorded = fs::read(stand_in.folder.join(USERS)).unwrap_or_default();
    let recorded: Vec<User> = serde_json::from_slice(&recorded).unwrap_or_default();
    let is_out_of_sight =
        |user: &User| user.file.exists() && servers().all(|s| file_of(s).as_ref() != Some(&user.file));
    seen.chain(recorded.into_iter().filter(is_out_of_sight)).collect()
}

fn names(server: &Server, folder: &Path) -> bool {
    let folder = folder.to_string_lossy();
    let values = server.registration.definition.env.values().flatten();
    values.flat_map(|value| value.split(';')).any(|each| each.trim_end_matches('\\').eq_ignore_ascii_case(&folder))
}
