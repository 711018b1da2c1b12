//! Gemini CLI. Many servers wrap it, so what keeps it from running is offered to the diagnosis too.

mod environment;
mod extensions;
mod files;
mod moved;
mod records;
mod trust;

pub(super) use self::records::unwrap_error;
use crate::model::{LimitCovers, Origin, Tolerance, Transport};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
pub(super) use files::Family;
pub use moved::stale_settings;
pub use trust::distrusts;

pub(super) static CLIENT: Client = Client {
    usual_file: files::user_file,
    traces: |machine| vec![files::folder(machine)],
    remembers: files::remembered,
    entries: |survey| files::GEMINI.entries(survey),
    file: files::settings_file,
    records_approval: true,
    own: DIALECT,
    launch: LAUNCH,
    records: records::RECORDS,
    ..Client::USUAL
};

pub(super) const DIALECT: Dialect = Dialect {
    accepts: Accepts { comments: Stance::Accepted, ..Accepts::STRICT },
    shape: Shape {
        urls: &[("httpUrl", Transport::Http), ("url", Transport::Http)],
        ignored: &["disabled", "enabled", "envFile"],
        allow_list: Some(AllowList::WithArguments("includeTools")),
        deny_list: Some("excludeTools"),
        scalar_args: Stance::Accepted,
        scalar_env: Stance::Refused,
        ..Shape::USUAL
    },
    expansion: Expansion {
        env_is_expanded_twice: true,
        default_covers_empty: true,
        ..Expansion::of(&[Form::Braced, Form::Bare])
    },
    ..Dialect::USUAL
};

pub(super) const LAUNCH: Launch = Launch {
    habitat: Habitat::Terminal,
    inherits: Inherits::Only(environment::is_passed_on),
    prepare: |env, _| env.set("GEMINI_CLI", "1", Origin::Client),
    configure: |name, value, _| environment::may_be_set(name).then_some(value),
    folder: UsualFolder::Current,
    falls_back_to_sse: |registration| ["type", "httpUrl"].iter().all(|key| registration.entry.get(key).is_none()),
    limit_ms: Some(600_000),
    limit_is_assumed: false,
    limit_settings: &[LimitSetting::in_entry("timeout", Unit::Milliseconds)],
    opening: Launch::VERIFIED_OPENING,
    limit_covers: LimitCovers::EachRequest,
    declares: &[Capability::Roots],
    tolerance: |_| Tolerance { needs_declaration: true, reads_one_page: true, ..Tolerance::TYPESCRIPT_SDK },
    assumptions: &[],
    longer_path: LongerPath::After("${PATH}"),
    ..Launch::USUAL
};
