//! How long a client waits for a server to start.

use crate::model::{Limit, LimitSource};
use crate::stages::clients::rules::{Launch, Place, Start};

pub(super) fn of(rules: &Launch, start: &Start<'_>) -> Limit {
    let set = rules.limit_settings.iter().find_map(|setting| {
        let amount = match setting.place {
            Place::Entry => start.registration.entry[setting.key].as_f64(),
            Place::Variable(_) => leading_number(start.client_env.get(setting.key)?),
        };
        Some(Limit { ms: Some(setting.unit.to_ms(amount?)?), source: LimitSource::Setting(setting.key.to_owned()) })
    });
    let (least, most) = rules.limit_range_ms;
    match set.or_else(|| start.registration.context.limit.clone()).or_else(|| (rules.special_limit)(start.registration))
    {
        Some(limit) => Limit { ms: limit.ms.map(|ms| ms.clamp(least, most)), ..limit },
        None if rules.limit_is_assumed => Limit { ms: rules.limit_ms, source: LimitSource::Assumed },
        None => Limit { ms: rules.limit_ms, source: LimitSource::ClientDefault },
    }
}

pub(super) fn assumption(limit: &Limit) -> Option<&'static str> {
    (limit.source == LimitSource::Assumed).then_some("assumed-limit")
}

/// As JavaScript's `parseInt` reads it.
fn leading_number(text: &str) -> Option<f64> {
    text.trim().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
