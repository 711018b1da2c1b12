//! Handshake time against the client's limit: one SVG for the window, the CLI and the bundle.

mod calls;
mod draw;
mod series;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::series::Series;
use crate::engine::{Engine, Server};
use crate::model::i18n::Language;
use crate::model::{Identity, Layers, Limit, LimitSource, State};
use crate::stages::history::StoreError;

const USUAL_WIDTH: u32 = 720;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Span {
    Hour,
    SixHours,
    Day,
    Week,
    Month,
    /// From the first probe that is kept.
    All,
}

impl Span {
    fn length(self) -> Option<TimeDelta> {
        let hours = match self {
            Self::Hour => 1,
            Self::SixHours => 6,
            Self::Day => 24,
            Self::Week => 7 * 24,
            Self::Month => 30 * 24,
            Self::All => return None,
        };
        Some(TimeDelta::hours(hours))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Chart {
    /// Holds no text from a server or a config.
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// What was drawn, from left to right. Where probes crowd, the worst of them stands for the rest.
    pub points: Vec<ChartPoint>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChartPoint {
    /// In the SVG's own units.
    pub x: i32,
    pub y: i32,
    pub at: DateTime<Utc>,
    pub handshake_ms: Option<u32>,
    pub cold_ms: Option<u32>,
    pub failed_ms: Option<u32>,
    pub limit_ms: Option<u32>,
    pub states: Layers<State>,
}

impl Chart {
    pub(crate) fn of(engine: &Engine, server: &Server, span: Span, language: Language) -> Result<Self, StoreError> {
        Self::at_width(engine, server, span, language, USUAL_WIDTH)
    }

    /// Drawn to fit, so that its text stays legible in a narrow window.
    pub(crate) fn at_width(
        engine: &Engine,
        server: &Server,
        span: Span,
        language: Language,
        width: u32,
    ) -> Result<Self, StoreError> {
        Self::drawn(engine, &server.id, &server.plan.limit, span, language, width)
    }

    /// All that is kept under an id, against the limit of its last probe. The server need not be registered.
    pub(crate) fn of_history(engine: &Engine, id: &str, language: Language) -> Result<Self, StoreError> {
        let none = Limit { ms: None, source: LimitSource::ClientDefault };
        let limit = engine.last_limit(id)?.unwrap_or(none);
        Self::drawn(engine, id, &limit, Span::All, language, USUAL_WIDTH)
    }

    fn drawn(
        engine: &Engine,
        id: &str,
        limit: &Limit,
        span: Span,
        language: Language,
        width: u32,
    ) -> Result<Self, StoreError> {
        let client = Identity::read_id(id).map(|(client, _)| client).unwrap_or_default();
        let now = Utc::now();
        let from = span.length().map(|length| now - length);
        let probes = engine.probes_since(id, from.unwrap_or_default())?;
        let days = if from.is_none() { engine.daily_summaries(id)? } else { Vec::new() };
        let mut series = Series::new(&days, &probes, from, now, engine.settings().longest_probe_interval());
        let changes = engine.revisions(id).into_iter().skip(1).map(|revision| revision.at);
        series.changes = changes.filter(|at| (series.from..=series.to).contains(at)).collect();
        let pending = engine.known_tools_by_id(id).and_then(|known| known.pending);
        // An older change still waits for the user, so it is marked at the edge.
        series.tools_changed = pending.map(|pending| pending.since.clamp(series.from, series.to));
        Ok(draw::chart(&series, client, limit, language, width.clamp(360, 4000)))
    }
}

/// The client's own calls within `span`, as SVG.
pub(crate) fn calls_chart(
    engine: &Engine,
    id: &str,
    span: Span,
    language: Language,
    width: u32,
) -> Result<String, StoreError> {
    let now = Utc::now();
    let all_kept = engine.first_use(id)?.map(|first| now - first).unwrap_or_default().max(TimeDelta::hours(1));
    let length = span.length().unwrap_or(all_kept + TimeDelta::seconds(1));
    let (from, step) = (now - length, length / calls::BARS);
    let counts = engine.calls_by_time(id, from, step)?;
    Ok(calls::Calls { from, step, counts }.svg(language, width.clamp(360, 4000)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{ClientId, Verdict};
    use crate::stages::history::Recorded;

    fn now() -> DateTime<Utc> {
        "2026-03-02T12:00:00Z".parse().unwrap()
    }

    fn probe(minutes_ago: i64, handshake_ms: Option<u32>) -> Recorded {
        let launch = if handshake_ms.is_some() { State::Pass } else { State::Fail };
        let verdict = Verdict::sample(now() - TimeDelta::minutes(minutes_ago), [launch, State::Pass, State::Pass]);
        Recorded { fingerprint: "f".into(), verdict: Verdict { handshake_ms, ..verdict } }
    }

    fn series(probes: &[Recorded]) -> Series {
        Series::new(&[], probes, None, now(), TimeDelta::minutes(15))
    }

    fn drawn(probes: &[Recorded], ms: Option<u32>) -> Chart {
        let limit = Limit { ms, source: LimitSource::ClientDefault };
        draw::chart(&series(probes), ClientId::Codex, &limit, Language::English, USUAL_WIDTH)
    }

    #[test]
    fn the_axis_is_logarithmic_and_a_crash_is_drawn_at_its_own_time() {
        let mut crashed = probe(0, None);
        crashed.verdict.failed_ms = Some(1000);
        let chart =
            drawn(&[probe(45, Some(100)), probe(30, Some(1000)), probe(15, Some(10_000)), crashed], Some(30_000));
        let [low, middle, high, crash] = [0, 1, 2, 3].map(|index| chart.points[index].y);
        assert!(((low - middle) - (middle - high)).abs() <= 1 && low > middle && crash == middle);
        assert!(chart.svg.contains("Codex gives up at 30 s"));
    }

    #[test]
    fn a_config_changes_label_gives_way_to_a_cold_starts() {
        let height_of = |svg: &str, label: &str| -> i32 {
            let tag = svg.split_once(label).unwrap().0.rsplit_once(" y=\"").unwrap().1;
            tag.split_once('"').unwrap().0.parse().unwrap()
        };
        for cold_ms in [1000, 3000, 6000, 10_000, 20_000] {
            let mut changed = Recorded { fingerprint: "g".into(), ..probe(0, Some(100)) };
            changed.verdict.cold_ms = Some(cold_ms);
            let mut series = series(&[probe(15, Some(100)), changed]);
            series.changes = vec![now()];
            let limit = Limit { ms: Some(30_000), source: LimitSource::ClientDefault };
            let svg = draw::chart(&series, ClientId::Codex, &limit, Language::English, USUAL_WIDTH).svg;
            let apart = height_of(&svg, "config changed") - height_of(&svg, "cold start");
            assert!(apart.abs() >= 16, "{cold_ms} ms: {apart}");
        }
    }

    #[test]
    fn a_client_without_a_limit_gets_no_line() {
        let mut unlimited = probe(0, Some(100));
        unlimited.verdict.limit.ms = None;
        assert!(!drawn(&[unlimited], None).svg.contains("gives up"));
    }

    #[test]
    fn the_line_breaks_at_a_crash_and_at_a_sleep() {
        let probes = [
            probe(600, Some(5)),
            probe(585, Some(5)),
            probe(45, Some(5)),
            probe(30, None),
            probe(15, Some(5)),
            probe(0, Some(5)),
        ];
        assert_eq!(series(&probes).runs().map(<[_]>::len).collect::<Vec<_>>(), [2, 1, 2]);
    }

    #[test]
    fn thinning_a_month_keeps_its_one_failure_and_its_one_spike() {
        let time = |quarter| match quarter {
            1000 => None,
            2000 => Some(9000),
            _ => Some(300),
        };
        let month: Vec<_> = (0..2880).rev().map(|quarter| probe(quarter * 15, time(quarter))).collect();
        let points = drawn(&month, Some(30_000)).points;
        assert!(points.len() < 400);
        assert!([None, Some(9000)].iter().all(|wanted| points.iter().any(|point| point.handshake_ms == *wanted)));
    }

    #[test]
    fn an_empty_history_still_gives_a_chart() {
        assert!(drawn(&[], Some(30_000)).svg.contains("No probes"));
    }
}
