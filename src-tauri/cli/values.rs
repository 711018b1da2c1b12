//! Reads the values of flags. What is wrong with one is a Fluent message, which `usage` words.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::Value;
use trilight_engine::app::repair::Kind;
use trilight_engine::model::{ClientId, Cost};

/// The id of the message that says what was expected.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Expected(pub &'static str);

pub fn seconds(text: &str) -> Result<Duration, Expected> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let number = text.parse::<f64>().ok().filter(|number| (0.001..=YEAR).contains(number));
    number.map(Duration::from_secs_f64).ok_or(Expected("expected-seconds"))
}

pub fn count(text: &str) -> Result<u32, Expected> {
    text.parse().map_err(|_| Expected("expected-count"))
}

pub fn positive(text: &str) -> Result<u32, Expected> {
    text.parse().ok().filter(|number| *number > 0).ok_or(Expected("expected-positive"))
}

pub fn address(text: &str) -> Result<std::net::SocketAddr, Expected> {
    text.parse().map_err(|_| Expected("expected-address"))
}

pub fn json_object(text: &str) -> Result<Value, Expected> {
    let object = serde_json::from_str(text).map(Value::Object).map_err(|_| Expected("expected-object"))?;
    if has_oversized_integer(text) { Err(Expected("expected-small-integers")) } else { Ok(object) }
}

/// Such an integer would be read as a float, and sent as another number. `json` is valid.
fn has_oversized_integer(json: &str) -> bool {
    let without_escapes = json.replace(r"\\", "").replace(r#"\""#, "");
    let outside_strings = without_escapes.split('"').step_by(2);
    let mut words = outside_strings.flat_map(|part| part.split(|c: char| c.is_whitespace() || "{}[]:,".contains(c)));
    let is_integer = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_digit() || c == '-');
    words.any(|word| is_integer(word) && word.parse::<i64>().is_err() && word.parse::<u64>().is_err())
}

pub fn client_limit(text: &str) -> Result<(ClientId, Duration), Expected> {
    let parts = text.split_once('=').and_then(|(client, limit)| Some((client.parse().ok()?, limit)));
    let (client, limit) = parts.ok_or(Expected("expected-limit"))?;
    Ok((client, seconds(limit)?))
}

pub fn client() -> impl TypedValueParser<Value = ClientId> {
    PossibleValuesParser::new(ClientId::ALL.iter().map(<&str>::from)).try_map(|id| id.parse::<ClientId>())
}

pub fn cost() -> impl TypedValueParser<Value = Cost> {
    PossibleValuesParser::new(["remote", "browser"]).try_map(|cost| cost.parse::<Cost>())
}

/// What the user can say yes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Calls(Cost),
    Transcripts,
}

impl Permission {
    pub fn cost(&self) -> Option<Cost> {
        match self {
            Self::Calls(cost) => Some(*cost),
            Self::Transcripts => None,
        }
    }
}

pub fn permission() -> impl TypedValueParser<Value = Permission> {
    PossibleValuesParser::new(["remote", "browser", "transcripts"]).try_map(|kind| match kind.as_str() {
        "transcripts" => Ok(Permission::Transcripts),
        cost => cost.parse::<Cost>().map(Permission::Calls),
    })
}

pub fn repair_kind() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::NAMES).try_map(|kind| kind.parse::<Kind>())
}
