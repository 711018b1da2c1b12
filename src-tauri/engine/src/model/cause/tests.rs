//! Holds every cause to its sentences. The causes are listed by their schema, so none can be left out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::*;
use crate::model::i18n::Language;
use crate::model::redact::Redactor;
use crate::model::{ClientId, Finding, Place, RawFinding};

/// The fields of each value that `schema` allows: its tags, and a sample for every other field.
fn samples(schema: &Value) -> Vec<BTreeMap<String, String>> {
    let sample = |field: &Value| field["const"].as_str().or(field["enum"][0].as_str()).unwrap_or("2").to_owned();
    let fields = schema["properties"].as_object().into_iter().flatten();
    let own: BTreeMap<_, _> = fields.map(|(name, field)| (name.clone(), sample(field))).collect();
    let Some(alternatives) = schema["oneOf"].as_array() else { return vec![own] };
    alternatives.iter().flat_map(samples).map(|inner| own.clone().into_iter().chain(inner).collect()).collect()
}

fn every_cause() -> Vec<Cause> {
    let settings = schemars::generate::SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let schema = settings.into_generator().into_root_schema_for::<Cause>().to_value();
    let read = |fields| serde_json::from_value(json!(fields)).unwrap_or_else(|error| panic!("{fields:?}: {error}"));
    samples(&schema).iter().map(read).collect()
}

fn message_id(cause: &Cause) -> String {
    match cause.spelling() {
        (Some(variant), _) => format!("{}--{variant}", cause.code()),
        (None, _) => cause.code().to_string(),
    }
}

/// Whether it is made while a config file is read, and so is told where.
fn has_a_place(cause: &Cause) -> bool {
    let id = message_id(cause);
    id.starts_with("config-")
        || id.starts_with("limit-exceeded--file-")
        || id.starts_with("limit-exceeded--entr")
        || id == "unset-variable--voids-file"
        || matches!(
            cause,
            Cause::StaleSetting(StaleSetting::Plain { .. }) | Cause::Shadowed(_) | Cause::Disabled { .. }
        )
}

#[test]
fn every_cause_has_its_sentence_in_both_languages_and_every_parameter_of_it() {
    let causes = every_cause();
    assert_eq!(BTreeSet::from_iter(causes.iter().map(Cause::code)).len(), Code::ALL.len());
    let mut faults = Vec::new();
    for cause in causes {
        let id = message_id(&cause);
        let mut finding = RawFinding::error(cause).client(ClientId::Cursor);
        if has_a_place(&finding.cause) {
            finding.place = Place { file: Some("a".into()), line: Some(1), column: Some(1), entry: Some("b".into()) };
        }
        for language in [Language::English, Language::Japanese] {
            let wording = format!("{:?}", language.wording(&finding.spelled()));
            if !language.has(&id) || wording.contains("{$") {
                faults.push(format!("{id} in {language}: {wording}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_cause_is_read_back_from_its_stored_form() {
    for cause in every_cause() {
        let stored = Redactor::default().finding(&RawFinding::error(cause.clone()));
        assert_eq!(stored.restored().map(|raw| raw.cause), Some(cause));
    }
}

#[test]
fn a_finding_keeps_the_spelling_that_earlier_releases_stored() {
    let stored = json!({
        "code": "inner-program-missing", "variant": "elsewhere", "severity": "error", "layer": null,
        "params": { "client": "Cursor", "found": "/opt/a", "program": "a" }, "evidence": null,
    });
    let cause = InnerProgramMissing::Elsewhere { program: "a".into(), found: "/opt/a".into() };
    let raw = RawFinding::error(cause).client(ClientId::Cursor);
    assert_eq!(json!(Redactor::default().finding(&raw)), stored);
    assert_eq!(serde_json::from_value::<Finding>(stored).unwrap().cause(), Some(raw.cause));
}

#[test]
fn a_variant_that_is_no_longer_known_still_opens_with_its_codes_sentence() {
    let stored = json!({ "code": "call-timeout", "variant": "gone", "severity": "note", "params": { "tool": "t" } });
    let finding: Finding = serde_json::from_value(stored).unwrap();
    assert_eq!(finding.cause(), None);
    assert!(Language::English.wording(&finding).message.starts_with("`t` did not answer"));
}

#[test]
fn a_cause_with_a_masked_field_is_never_restored() {
    let raw = RawFinding::error(CommandNotFound::Plain { program: "https://me:hunter2hunter2@example.test".into() });
    assert_eq!(Redactor::default().finding(&raw).restored(), None);
}
