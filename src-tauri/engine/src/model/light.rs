//! The three layers, and the state of each.

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::Display;
use ts_rs::TS;

use super::{CallSource, Depth};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    Launch,
    Tools,
    Call,
}

impl Layer {
    pub const ALL: [Layer; 3] = [Layer::Launch, Layer::Tools, Layer::Call];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, TS, JsonSchema, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Pass,
    Warn,
    Fail,
    Unproven,
    #[default]
    Skipped,
}

impl State {
    /// Seen working, at risk or not.
    pub fn works(self) -> bool {
        matches!(self, State::Pass | State::Warn)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Light {
    pub state: State,
    /// When the layer was tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<DateTime<Utc>>,
    /// How far a passing call reached.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    /// Where a call that was judged came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<CallSource>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, TS, JsonSchema)]
pub struct Layers<T = Light> {
    pub launch: T,
    pub tools: T,
    pub call: T,
}

impl<T> Layers<T> {
    pub fn get(&self, layer: Layer) -> &T {
        match layer {
            Layer::Launch => &self.launch,
            Layer::Tools => &self.tools,
            Layer::Call => &self.call,
        }
    }

    pub fn get_mut(&mut self, layer: Layer) -> &mut T {
        match layer {
            Layer::Launch => &mut self.launch,
            Layer::Tools => &mut self.tools,
            Layer::Call => &mut self.call,
        }
    }

    pub fn from_fn(mut each: impl FnMut(Layer) -> T) -> Self {
        Self { launch: each(Layer::Launch), tools: each(Layer::Tools), call: each(Layer::Call) }
    }
}

impl Layers {
    pub fn states(&self) -> [State; 3] {
        Layer::ALL.map(|layer| self.get(layer).state)
    }
}
