//! The client's own calls over time, as bars on the same time axis as the handshakes.

use chrono::{DateTime, TimeDelta, Utc};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::draw::{Drawn, FAIL, GRID, LEFT, LINE, RIGHT_MARGIN, TEXT, time_ticks};
use crate::model::i18n::Language;
use crate::stages::history::CallCount;

pub(super) const BARS: i32 = 48;
const HEIGHT: u32 = 124;
const TOP: i32 = 24;
const BOTTOM: i32 = 100;
/// One failure among thousands of calls must still be seen.
const LOWEST_BAR: i32 = 3;

pub(super) struct Calls {
    pub from: DateTime<Utc>,
    /// The time that one bar stands for.
    pub step: TimeDelta,
    pub counts: Vec<CallCount>,
}

impl Calls {
    /// Holds no text from a server or a config.
    pub fn svg(&self, language: Language, width: u32) -> String {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (width, HEIGHT)).into_drawing_area();
        // Drawing into a string cannot fail.
        self.draw(&area, language, width as i32 - RIGHT_MARGIN).ok();
        drop(area);
        svg
    }

    fn draw(
        &self,
        area: &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>,
        language: Language,
        right: i32,
    ) -> Drawn {
        let label = |text: &str, at: (i32, i32), side: HPos, colour: RGBColor| {
            let style = ("sans-serif", 15).into_font().color(&colour).pos(Pos::new(side, VPos::Center));
            area.draw(&Text::new(text, at, style))
        };
        let bars_until = |at: DateTime<Utc>| (at - self.from).as_seconds_f64() / self.step.as_seconds_f64();
        let x = |bars: f64| LEFT + 4 + (bars * f64::from(right - LEFT - 8) / f64::from(BARS)) as i32;
        let most = self.counts.iter().map(|count| count.calls).max().unwrap_or(1);
        let top_of = |calls: u32| {
            BOTTOM - ((f64::from(calls) / f64::from(most) * f64::from(BOTTOM - TOP)) as i32).max(LOWEST_BAR)
        };

        for (calls, y) in [(0, BOTTOM), (most, TOP)] {
            area.draw(&PathElement::new([(LEFT, y), (right, y)], GRID))?;
            label(&calls.to_string(), (LEFT - 6, y), HPos::Right, TEXT)?;
        }
        for (at, text) in time_ticks(self.from, self.from + self.step * BARS) {
            label(&text, (x(bars_until(at)).clamp(LEFT, right - 8), BOTTOM + 14), HPos::Center, TEXT)?;
        }
        for count in &self.counts {
            let place = bars_until(count.last_at).floor().min(f64::from(BARS - 1));
            let (left, end) = (x(place), x(place + 1.0) - 2);
            // A failure is filled and the rest is not, which tells them apart without colour.
            if count.failed < count.calls {
                let corners = [(left, top_of(count.calls)), (end, BOTTOM)];
                area.draw(&Rectangle::new(corners, LINE.mix(0.2).filled()))?;
                area.draw(&Rectangle::new(corners, LINE.stroke_width(1)))?;
            }
            if count.failed > 0 {
                area.draw(&Rectangle::new([(left, top_of(count.failed)), (end, BOTTOM)], FAIL.filled()))?;
            }
        }
        match self.counts.iter().copied().reduce(CallCount::plus) {
            None => {
                label(&language.text("chart-no-calls"), ((LEFT + right) / 2, (TOP + BOTTOM) / 2), HPos::Center, TEXT)?
            }
            Some(CallCount { calls, failed, .. }) => {
                label(&language.format("chart-calls", &[("count", &calls)]), (LEFT, TOP - 13), HPos::Left, LINE)?;
                let colour = if failed > 0 { FAIL } else { TEXT };
                label(&language.format("chart-failed", &[("count", &failed)]), (right, TOP - 13), HPos::Right, colour)?;
            }
        }
        area.present()
    }
}
