//! Mends for a file that its client refuses or misreads.

use std::path::Path;

use serde_json::{Value, json};

use super::param;
use crate::app::repair::edit::{Edit, Pointer, child, value_at};
use crate::app::repair::step::{Kind, Step};
use crate::engine::{Status, SurveyedFile};
use crate::model::{Code, Finding, Registration};

pub(in crate::app::repair) fn kind_for(finding: &Finding) -> Option<Kind> {
    match (finding.code, finding.variant.as_deref()) {
        (Code::ConfigBom, None) | (Code::ConfigSyntax, Some("utf16")) => Some(Kind::PlainUtf8),
        (Code::ConfigSyntax, Some("trailing-comma")) => Some(Kind::TrailingComma),
        (Code::ConfigWrongRootKey, None | Some("missing")) => Some(Kind::RootKey),
        (Code::ConfigEntryInvalid, Some("missing-type")) => Some(Kind::AddType),
        (Code::StaleSetting, None | Some("inner")) => Some(Kind::MoveSetting),
        _ => None,
    }
}

/// Whether a fault of this file is among the server's findings.
pub(in crate::app::repair) fn concerns(file: &SurveyedFile, status: &Status) -> bool {
    let registration = &status.server.registration;
    let is_own = file.client == registration.identity.client
        && registration.source.as_ref().is_some_and(|source| source.path == file.path);
    let names_it = |finding: &Finding| {
        finding.code == Code::StaleSetting && param(finding, "file").map(Path::new) == Some(&file.path)
    };
    status.findings.iter().any(|finding| kind_for(finding).is_some() && is_own || names_it(finding))
}

/// `data` is the file's content, and `registrations` are those that the client finds in it.
pub(in crate::app::repair) fn step(finding: &Finding, data: &Value, registrations: &[&Registration]) -> Option<Step> {
    let kind = kind_for(finding).filter(|_| finding.variant.as_deref() != Some("inner"))?;
    let dotted = |name| Some(param(finding, name)?.split('.').map(str::to_owned).collect::<Pointer>());
    let step = match kind {
        Kind::PlainUtf8 => Step::new(kind, vec![Edit::PlainUtf8]),
        Kind::TrailingComma => Step::new(kind, vec![Edit::DropTrailingCommas]),
        Kind::RootKey => {
            let edits = into_root(data, dotted("found").unwrap_or_default(), dotted("expected")?, registrations)?;
            Step::new(kind, edits).with("expected", param(finding, "expected")?)
        }
        Kind::AddType => {
            let (name, transport) = (param(finding, "name")?, param(finding, "type")?);
            let untyped =
                registrations.iter().find(|each| each.identity.name == name && each.entry.get("type").is_none())?;
            let edit = Edit::Set(child(&untyped.source.as_ref()?.pointer, "type"), json!(transport));
            Step::new(kind, vec![edit]).with("name", name).with("type", transport)
        }
        _ => {
            let (old, new) = (param(finding, "old")?, dotted("new")?);
            let mut edits = vec![Edit::Move(vec![old.to_owned()], new.clone())];
            // The one setting whose value changed its form as well.
            edits.extend(
                data.get(old)?.get("contextPercentageThreshold").map(|number| Edit::Set(new.clone(), number.clone())),
            );
            Step::new(kind, edits).with("old", old).with("new", new.join(".")).cautioned()
        }
    };
    Some(step.because(finding))
}

/// The key is renamed if that is all it takes. Otherwise its servers move one by one.
fn into_root(data: &Value, found: Pointer, expected: Pointer, registrations: &[&Registration]) -> Option<Vec<Edit>> {
    let sources = registrations.iter().filter_map(|registration| registration.source.as_ref());
    let names: Vec<_> =
        sources.filter_map(|source| source.pointer.split_last()).filter(|(_, parent)| *parent == found).collect();
    let holds_only_them = value_at(data, &found)?.as_object()?.len() == names.len();
    if holds_only_them && !found.is_empty() && value_at(data, &expected).is_none() {
        return Some(vec![Edit::Move(found, expected)]);
    }
    let moves = names.into_iter().map(|(name, _)| Edit::Move(child(&found, name), child(&expected, name)));
    Some(moves.collect::<Vec<_>>()).filter(|edits| !edits.is_empty())
}
