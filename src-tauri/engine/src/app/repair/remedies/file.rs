//! Mends for a file that its client refuses or misreads.

use std::path::Path;

use serde_json::{Value, json};

use crate::app::repair::edit::{Edit, Pointer, child, value_at};
use crate::app::repair::step::{Kind, Step};
use crate::engine::{Server, SurveyedFile};
use crate::model::cause::{ConfigBom, ConfigEntryInvalid, ConfigSyntax, ConfigWrongRootKey, StaleSetting};
use crate::model::{Cause, RawFinding, Registration};

pub(in crate::app::repair) fn kind_for(cause: &Cause) -> Option<Kind> {
    match cause {
        Cause::ConfigBom(ConfigBom::Plain) | Cause::ConfigSyntax(ConfigSyntax::Utf16) => Some(Kind::PlainUtf8),
        Cause::ConfigSyntax(ConfigSyntax::TrailingComma) => Some(Kind::TrailingComma),
        Cause::ConfigWrongRootKey(ConfigWrongRootKey::Plain { .. } | ConfigWrongRootKey::Missing { .. }) => {
            Some(Kind::RootKey)
        }
        Cause::ConfigEntryInvalid(ConfigEntryInvalid::MissingType { .. }) => Some(Kind::AddType),
        Cause::StaleSetting(StaleSetting::Plain { .. } | StaleSetting::Inner { .. }) => Some(Kind::MoveSetting),
        _ => None,
    }
}

/// Whether a fault of this file is among the server's `findings`.
pub(in crate::app::repair) fn concerns(file: &SurveyedFile, server: &Server, findings: &[RawFinding]) -> bool {
    let registration = &server.registration;
    let is_own = file.client == registration.identity.client
        && registration.source.as_ref().is_some_and(|source| source.path == file.path);
    findings.iter().any(|finding| match &finding.cause {
        Cause::StaleSetting(StaleSetting::Inner { file: named, .. }) if Path::new(named) == file.path => true,
        cause => is_own && kind_for(cause).is_some(),
    })
}

/// `data` is the file's content, and `registrations` are those that the client finds in it.
pub(in crate::app::repair) fn step(
    finding: &RawFinding,
    data: &Value,
    registrations: &[&Registration],
) -> Option<Step> {
    let kind = kind_for(&finding.cause)?;
    let dotted = |keys: &str| keys.split('.').map(str::to_owned).collect::<Pointer>();
    let move_servers = |found: Pointer, expected: &str| {
        let edits = into_root(data, found, vec![expected.to_owned()], registrations)?;
        Some(Step::new(kind, edits).with("expected", expected))
    };
    let step = match &finding.cause {
        _ if kind == Kind::PlainUtf8 => Step::new(kind, vec![Edit::PlainUtf8]),
        _ if kind == Kind::TrailingComma => Step::new(kind, vec![Edit::DropTrailingCommas]),
        Cause::ConfigWrongRootKey(ConfigWrongRootKey::Plain { expected, found }) => {
            // One key may hold a dot, as Amp's does.
            move_servers(if data.get(found).is_some() { vec![found.clone()] } else { dotted(found) }, expected)?
        }
        Cause::ConfigWrongRootKey(ConfigWrongRootKey::Missing { expected }) => move_servers(Pointer::new(), expected)?,
        Cause::ConfigEntryInvalid(ConfigEntryInvalid::MissingType { r#type: transport }) => {
            let name = finding.place.entry.as_ref()?;
            let untyped =
                registrations.iter().find(|each| each.identity.name == *name && each.entry.get("type").is_none())?;
            let edit = Edit::Set(child(&untyped.source.as_ref()?.pointer, "type"), json!(transport));
            Step::new(kind, vec![edit]).with("name", name).with("type", transport)
        }
        Cause::StaleSetting(StaleSetting::Plain { old, new }) => {
            let mut edits = vec![Edit::Move(vec![old.clone()], dotted(new))];
            // The one setting whose value changed its form as well.
            let threshold = data.get(old)?.get("contextPercentageThreshold");
            edits.extend(threshold.map(|number| Edit::Set(dotted(new), number.clone())));
            Step::new(kind, edits).with("old", old).with("new", new).cautioned()
        }
        _ => return None,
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
