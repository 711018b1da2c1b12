//! Draws a series with plotters. The background is clear and the colours are fixed, so a page can restyle them.

use chrono::{DateTime, Local, TimeDelta, Utc};
use plotters::coord::Shift;
use plotters::coord::combinators::LogCoord;
use plotters::coord::ranged1d::Ranged;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::series::{Sample, Series, worst_state};
use super::{Chart, ChartPoint};
use crate::model::i18n::Language;
use crate::model::{ClientId, Layer, Limit, LimitSource, State};

const HEIGHT: u32 = 236;
pub(super) const LEFT: i32 = 56;
pub(super) const RIGHT_MARGIN: i32 = 12;
const TOP: i32 = 20;
const BOTTOM: i32 = 164;
const STRIP_TOP: i32 = 176;
const STRIP_PITCH: i32 = 13;
const STRIP_CELLS: i32 = 48;
const TIME_LABELS_TOP: i32 = 220;
const LABEL_HEIGHT: i32 = 16;

pub(super) const TEXT: RGBColor = RGBColor(0x5F, 0x66, 0x73);
pub(super) const GRID: RGBColor = RGBColor(0xE2, 0xE5, 0xEA);
pub(super) const LINE: RGBColor = RGBColor(0x2D, 0x62, 0xD9);
const COLD: RGBColor = RGBColor(0x79, 0x50, 0xC8);
const PASS: RGBColor = RGBColor(0x1E, 0x8A, 0x4C);
const WARN: RGBColor = RGBColor(0xD9, 0x92, 0x00);
pub(super) const FAIL: RGBColor = RGBColor(0xC9, 0x2F, 0x3C);
const UNPROVEN: RGBColor = RGBColor(0x9A, 0xA1, 0xAD);

pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) fn chart(series: &Series, client: ClientId, limit: &Limit, language: Language, width: u32) -> Chart {
    let mut svg = String::new();
    let points = {
        let area = SVGBackend::with_string(&mut svg, (width, HEIGHT)).into_drawing_area();
        let canvas = Canvas { area, series, language, axis: axis(series, limit), right: width as i32 - RIGHT_MARGIN };
        // Drawing into a string cannot fail.
        canvas.draw(client, limit).ok();
        series.samples.iter().map(|sample| canvas.point(sample)).collect()
    };
    Chart { svg, width, height: HEIGHT, points }
}

/// From the power of ten under the fastest time to somewhat over the slowest, or the limit.
fn axis(series: &Series, limit: &Limit) -> LogCoord<f64> {
    let times = || {
        series
            .samples
            .iter()
            .flat_map(|sample| [sample.handshake_ms, sample.cold_ms, sample.failed_ms, sample.limit_ms])
            .chain([limit.ms])
            .flatten()
    };
    let low = 10_u32.pow(times().min().unwrap_or(100).clamp(1, 100).ilog10());
    let high = f64::from(times().max().unwrap_or_default().max(1000)) * 1.5;
    (f64::from(low)..high).log_scale().into()
}

struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    series: &'a Series,
    language: Language,
    axis: LogCoord<f64>,
    right: i32,
}

impl Canvas<'_> {
    fn draw(&self, client: ClientId, limit: &Limit) -> Drawn {
        self.grid()?;
        self.limit(client, limit)?;
        self.changes(limit)?;
        self.handshakes()?;
        self.cold_starts()?;
        self.strips()?;
        if self.series.samples.is_empty() {
            self.label(
                &self.language.text("chart-empty"),
                ((LEFT + self.right) / 2, (TOP + BOTTOM) / 2),
                HPos::Center,
                TEXT,
            )?;
        }
        self.area.present()
    }

    fn x(&self, at: DateTime<Utc>) -> i32 {
        let Series { from, to, .. } = *self.series;
        let share = (at - from).as_seconds_f64() / (to - from).as_seconds_f64();
        LEFT + 4 + (share * f64::from(self.right - LEFT - 8)) as i32
    }

    fn y(&self, ms: u32) -> i32 {
        self.axis.map(&f64::from(ms.max(1)), (BOTTOM, TOP))
    }

    fn point(&self, sample: &Sample) -> ChartPoint {
        let Sample { at, handshake_ms, cold_ms, failed_ms, limit_ms, states, .. } = *sample;
        ChartPoint {
            x: self.x(at),
            y: handshake_ms.or(failed_ms).map_or(BOTTOM, |ms| self.y(ms)),
            at,
            handshake_ms,
            cold_ms,
            failed_ms,
            limit_ms,
            states,
        }
    }

    fn label(&self, text: &str, at: (i32, i32), side: HPos, colour: RGBColor) -> Drawn {
        let style = ("sans-serif", 15).into_font().color(&colour).pos(Pos::new(side, VPos::Center));
        self.area.draw(&Text::new(text, at, style))
    }

    /// A label beside `x`, on the side that has room.
    fn label_beside(&self, text: &str, (x, y): (i32, i32), colour: RGBColor) -> Drawn {
        if x > (LEFT + self.right) / 2 {
            self.label(text, (x - 8, y), HPos::Right, colour)
        } else {
            self.label(text, (x + 8, y), HPos::Left, colour)
        }
    }

    fn grid(&self) -> Drawn {
        let range = self.axis.range();
        for ms in
            (0..9).map(|power| 10_u32.pow(power)).filter(|ms| (range.start * 0.99..range.end).contains(&f64::from(*ms)))
        {
            let y = self.y(ms);
            self.area.draw(&PathElement::new([(LEFT, y), (self.right, y)], GRID))?;
            self.label(&self.language.duration(ms), (LEFT - 6, y), HPos::Right, TEXT)?;
        }
        for (at, text) in time_ticks(self.series.from, self.series.to) {
            let x = self.x(at).clamp(LEFT, self.right - 8);
            self.label(&text, (x, TIME_LABELS_TOP + 6), HPos::Center, TEXT)?;
        }
        Ok(())
    }

    /// Each stretch has the limit that held at the time, and the last one today's.
    fn limit(&self, client: ClientId, limit: &Limit) -> Drawn {
        let mut steps: Vec<_> = self.series.samples.iter().map(|sample| (self.x(sample.at), sample.limit_ms)).collect();
        steps.push((self.right - 4, limit.ms));
        steps.dedup_by_key(|(_, ms)| *ms);
        steps[0].0 = LEFT;
        steps.push((self.right, None));
        for &[(left, ms), (right, _)] in steps.array_windows() {
            let Some(ms) = ms else { continue };
            self.area.draw(&Rectangle::new(
                [(left, self.y(ms)), (right, self.y(ms / 2).min(BOTTOM))],
                WARN.mix(0.16).filled(),
            ))?;
            self.area.draw(&DashedPathElement::new([(left, self.y(ms)), (right, self.y(ms))], 5, 4, FAIL))?;
        }
        let Some(ms) = limit.ms else { return Ok(()) };
        let (id, setting) = match &limit.source {
            LimitSource::ClientDefault => ("chart-limit", ""),
            LimitSource::Setting(name) => ("chart-limit-setting", name.as_str()),
            LimitSource::Assumed => ("chart-limit-assumed", ""),
            LimitSource::User => ("chart-limit-user", ""),
        };
        let text = self
            .language
            .format(id, &[("client", &client.title()), ("limit", &self.language.duration(ms)), ("setting", &setting)]);
        self.label(&text, (self.right, self.limit_label_y(ms)), HPos::Right, FAIL)
    }

    /// A limit near the top is labelled above the marks of timeouts.
    fn limit_label_y(&self, ms: u32) -> i32 {
        if self.y(ms) < TOP + 24 { TOP - 10 } else { self.y(ms) - 10 }
    }

    fn changes(&self, limit: &Limit) -> Drawn {
        for x in self.series.changes.iter().map(|at| self.x(*at)) {
            self.area.draw(&PathElement::new([(x, TOP), (x, BOTTOM)], UNPROVEN))?;
        }
        if let Some(x) = self.series.tools_changed.map(|at| self.x(at)) {
            self.area.draw(&DashedPathElement::new([(x, TOP), (x, BOTTOM)], 3, 3, WARN.stroke_width(2)))?;
        }
        // The other two labels belong to a height, so these give way.
        let last_cold = self.series.samples.iter().rev().find_map(|sample| sample.cold_ms);
        let mut taken = vec![last_cold.map(|ms| self.y(ms)), limit.ms.map(|ms| self.limit_label_y(ms))];
        let marks = [
            ("chart-config-changed", self.series.changes.last().copied()),
            ("chart-tools-changed", self.series.tools_changed),
        ];
        for (label, at) in marks {
            let Some(at) = at else { continue };
            let is_free = |y: &i32| taken.iter().flatten().all(|other| (y - other).abs() >= LABEL_HEIGHT);
            let y = (TOP + 48..BOTTOM).find(is_free).unwrap_or(BOTTOM);
            self.label_beside(&self.language.text(label), (self.x(at), y), TEXT)?;
            taken.push(Some(y));
        }
        Ok(())
    }

    fn handshakes(&self) -> Drawn {
        let place = |sample: &Sample| {
            let ChartPoint { x, y, .. } = self.point(sample);
            (x, y)
        };
        for run in self.series.runs() {
            self.area.draw(&PathElement::new(run.iter().map(place).collect::<Vec<_>>(), LINE.stroke_width(2)))?;
            if run.len() == 1 || self.series.samples.len() <= STRIP_CELLS as usize {
                run.iter().try_for_each(|sample| self.area.draw(&Circle::new(place(sample), 3, LINE.filled())))?;
            }
        }
        let failed = self.series.samples.iter().filter(|sample| sample.states.launch == State::Fail);
        failed.into_iter().try_for_each(|sample| self.area.draw(&Cross::new(place(sample), 4, FAIL.stroke_width(2))))
    }

    fn cold_starts(&self) -> Drawn {
        let starts: Vec<_> =
            self.series.samples.iter().filter_map(|sample| Some((self.x(sample.at), sample.cold_ms?))).collect();
        for &(x, ms) in &starts {
            self.area.draw(&Rectangle::new([(x - 4, self.y(ms) - 4), (x + 4, self.y(ms) + 4)], COLD.filled()))?;
        }
        let Some(&(x, ms)) = starts.last() else { return Ok(()) };
        let text = self.language.format("chart-cold-start", &[("took", &self.language.duration(ms))]);
        self.label_beside(&text, (x, self.y(ms)), COLD)
    }

    fn strips(&self) -> Drawn {
        let edge = |cell: i32| LEFT + cell * (self.right - LEFT + 2) / STRIP_CELLS;
        let cell_of = |sample: &Sample| (self.x(sample.at) - LEFT) * STRIP_CELLS / (self.right - LEFT + 2);
        for (row, layer) in (0..).zip(Layer::ALL) {
            let top = STRIP_TOP + row * STRIP_PITCH;
            self.label(&(row + 1).to_string(), (LEFT - 6, top + 5), HPos::Right, TEXT)?;
            for samples in self.series.samples.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
                let (left, right) = (edge(cell_of(&samples[0])), edge(cell_of(&samples[0]) + 1) - 2);
                // Height and fill tell the states apart without colour.
                let (inset, style) = match worst_state(samples, layer) {
                    State::Fail => (-1, FAIL.filled()),
                    State::Warn => (1, WARN.filled()),
                    State::Pass => (2, PASS.filled()),
                    State::Unproven => (2, UNPROVEN.stroke_width(1)),
                    State::Skipped => (4, GRID.filled()),
                };
                self.area.draw(&Rectangle::new([(left, top + inset), (right, top + 10 - inset)], style))?;
            }
        }
        Ok(())
    }
}

/// At most seven round local times.
pub(super) fn time_ticks(from: DateTime<Utc>, to: DateTime<Utc>) -> impl Iterator<Item = (DateTime<Utc>, String)> {
    const HOUR: i64 = 60;
    const DAY: i64 = 24 * HOUR;
    const STEPS: [i64; 14] =
        [1, 2, 5, 10, 30, HOUR, 2 * HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 5 * DAY, 14 * DAY, 60 * DAY];
    let minutes = STEPS.into_iter().find(|step| (to - from).num_minutes() <= step * 7).unwrap_or(90 * DAY);
    let local = from.with_timezone(&Local).naive_local().and_utc().timestamp();
    let first = from + TimeDelta::seconds((-local).rem_euclid(minutes * 60));
    let pattern = if minutes >= DAY {
        "%m-%d"
    } else if minutes >= 12 * HOUR {
        "%m-%d %H:%M"
    } else {
        "%H:%M"
    };
    let ticks = (0..).map(move |count| first + TimeDelta::minutes(minutes * count)).take_while(move |at| *at <= to);
    ticks.map(move |at| (at, at.with_timezone(&Local).format(pattern).to_string()))
}
