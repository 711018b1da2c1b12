//! YAML, as a JSON value with the line of each key, within a budget that stops alias bombs.

use std::{fmt, thread};

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, Options, Spanned};

use super::{Document, Fault, Flaw, MOST_LEVELS, Outline};

const MOST_REPLAYED_EVENTS: usize = 50_000;
/// The deserialiser recurses, and in a debug build the deepest file allowed overflows an ordinary stack.
const STACK_BYTES: usize = 64 << 20;

pub(super) fn parse(text: &str) -> Document {
    let outcome = thread::scope(|scope| {
        let reader = thread::Builder::new().stack_size(STACK_BYTES);
        reader
            .spawn_scoped(scope, || with_wide_spaces(text).unwrap_or_else(|| super::salvage(text, parse_strictly)))
            .ok()?
            .join()
            .ok()
    });
    outcome.unwrap_or_else(|| Document::failed(Fault::whole_file(Flaw::Unreadable)))
}

/// The document as it was meant, where a no-break or full-width space stands for a plain one. To YAML it is a letter,
/// so the file may well parse, into other keys than it seems to have.
fn with_wide_spaces(text: &str) -> Option<Document> {
    let first = text.find(is_wide_space)?;
    let meant = parse_strictly(&text.replace(is_wide_space, " ")).ok()?;
    if parse_strictly(text).is_ok_and(|written| has_same_shape(&written.value, &meant.value)) {
        return None;
    }
    let is_syntax = |at: &usize| text[..*at].ends_with([':', '-', ',', '[', ' ', '\n']);
    let at = text.match_indices(is_wide_space).map(|(at, _)| at).find(is_syntax).unwrap_or(first);
    Some(Document { faults: vec![Fault::at(Flaw::WideSpace, text, at)], ..meant })
}

fn is_wide_space(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// Inside a text or a name, a wide space may well be meant.
fn has_same_shape(written: &Value, meant: &Value) -> bool {
    match (written, meant) {
        (Value::Object(written), Value::Object(meant)) => {
            let is_kept = |(key, value): (&String, &Value)| {
                meant.get(&key.replace(is_wide_space, " ")).is_some_and(|other| has_same_shape(value, other))
            };
            written.len() == meant.len() && written.iter().all(is_kept)
        }
        (Value::Array(written), Value::Array(meant)) => {
            written.len() == meant.len() && written.iter().zip(meant).all(|(one, other)| has_same_shape(one, other))
        }
        (Value::String(_), Value::String(_)) => true,
        _ => written == meant,
    }
}

fn parse_strictly(text: &str) -> Result<Document, Fault> {
    let value: Value = serde_saphyr::from_str_with_options(text, options()).map_err(|error| fault(&error))?;
    let outline = serde_saphyr::from_str_with_options(text, options()).unwrap_or_default();
    Ok(Document { value, outline, ..Document::default() })
}

fn options() -> Options {
    let mut options = Options::default();
    // Both clients read YAML 1.2, where `yes` and `on` are text.
    options.strict_booleans = true;
    options.alias_limits.max_total_replayed_events = MOST_REPLAYED_EVENTS;
    if let Some(budget) = &mut options.budget {
        budget.max_depth = MOST_LEVELS;
    }
    options
}

fn fault(error: &Error) -> Fault {
    let mut fault = Fault::whole_file(match (error.budget_breach(), error.original_error()) {
        (Some(BudgetBreach::Depth { .. }), _) => Flaw::TooDeep,
        (Some(_), _) | (_, Error::AliasReplayLimitExceeded { .. } | Error::AliasReplayStackDepthExceeded { .. }) => {
            Flaw::TooManyAliases
        }
        (_, Error::ExternalMessage { msg, .. }) if msg.contains("recursion limit") => Flaw::TooDeep,
        _ => Flaw::Parser,
    });
    // The parser's own words are left out, since they can quote a value.
    if let Some(location) = error.location() {
        (fault.line, fault.column) = (location.line() as u32, location.column() as u32);
    }
    fault
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Outliner)
    }
}

struct Outliner;

macro_rules! leaves {
    ($($method:ident($($kind:ty)?)),+) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Outline, E> {
            Ok(Outline::default())
        })+
    };
}

impl<'de> Visitor<'de> for Outliner {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML")
    }

    leaves!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit(),
        visit_none()
    );

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Outline, A::Error> {
        let mut outline = Outline::default();
        while let Some((key, child)) = map.next_entry::<Spanned<String>, Outline>()? {
            outline.children.insert(key.value, Outline { line: key.referenced.line() as u32, ..child });
        }
        Ok(outline)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Outline, A::Error> {
        let mut outline = Outline::default();
        while let Some(child) = items.next_element::<Outline>()? {
            let line = child.children.values().map(|member| member.line).min().unwrap_or_default();
            outline.children.insert(outline.children.len().to_string(), Outline { line, ..child });
        }
        Ok(outline)
    }
}
