//! Factory's Droid.

use crate::model::{Limit, LimitSource, Tolerance};
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;
use crate::stages::clients::survey::{Entry, Layer, Survey};

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_home(FILE),
    traces: |machine| vec![machine.in_home(".factory")],
    entries,
    reach: Reach::FileSystem,
    own: Dialect {
        shape: Shape {
            switches: &[Switch("disabled", true)],
            allow_list: Some(AllowList::UnlessEmpty("enabledTools")),
            deny_list: Some("disabledTools"),
            ..Shape::USUAL
        },
        expansion: Expansion::of(&[Form::Braced]),
        ..Dialect::USUAL
    },
    launch: Launch {
        habitat: Habitat::Terminal,
        folder: UsualFolder::Current,
        limit_ms: Some(30_000),
        limit_is_assumed: false,
        limit_settings: &[LimitSetting::in_entry("connectTimeout", Unit::Milliseconds)],
        // Only the limit for a local server is known.
        special_limit: |registration| {
            let assumed = Limit { ms: Launch::USUAL.limit_ms, source: LimitSource::Assumed };
            registration.definition.url.is_some().then_some(assumed)
        },
        tolerance: |_| Tolerance::TYPESCRIPT_SDK,
        longer_path: LongerPath::After("${PATH}"),
        assumptions: &["assumed-folder"],
        ..Launch::USUAL
    },
    ..Client::USUAL
};

const FILE: &str = ".factory/mcp.json";

/// Unlike in other clients, the user's entry beats a project's.
fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let mut entries = survey.in_projects(FILE);
    entries.extend(survey.entries(&survey.machine.in_home(FILE), &Layer::user()));
    entries
}
