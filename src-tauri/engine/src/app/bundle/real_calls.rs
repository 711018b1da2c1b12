//! The client's own calls to a server: their counts, their chart, and the lines of those that failed.

use crate::app::report::{ServerUsage, Span, calls_chart};
use crate::engine::{Engine, Status};

const CHART_WIDTH: u32 = 720;

pub(super) struct RealCalls {
    pub usage: ServerUsage,
    pub chart: String,
}

impl RealCalls {
    pub fn of(engine: &Engine, status: &Status) -> Option<Self> {
        let usage = ServerUsage::stored(engine, status).filter(|usage| usage.count.is_some())?;
        let chart = calls_chart(engine, &usage.id, Span::Month, engine.language(), CHART_WIDTH).ok()?;
        Some(Self { usage, chart })
    }
}
