//! The keys with which an entry allows or denies its server's tools.

use std::collections::BTreeSet;

use serde_json::Value;

/// The key of a list of the only tools that are allowed. Without the key, all are.
#[derive(Clone, Copy)]
pub(crate) enum AllowList {
    /// An empty list allows none.
    Exact(&'static str),
    /// The same, and `name(…)` counts as `name`.
    WithArguments(&'static str),
    /// The same as `Exact`, and `*` allows all.
    WithStar(&'static str),
    /// An empty list allows all.
    UnlessEmpty(&'static str),
}

impl AllowList {
    /// `None` if the entry allows all.
    pub fn read(self, entry: &Value) -> Option<BTreeSet<String>> {
        let (Self::Exact(key) | Self::WithArguments(key) | Self::WithStar(key) | Self::UnlessEmpty(key)) = self;
        let mut names: Vec<_> = entry[key].as_array()?.iter().filter_map(Value::as_str).collect();
        match self {
            Self::WithStar(_) if names.contains(&"*") => return None,
            Self::UnlessEmpty(_) if names.is_empty() => return None,
            Self::WithArguments(_) => {
                names = names.iter().map(|&name| name.split_once('(').map_or(name, |(tool, _)| tool)).collect();
            }
            _ => {}
        }
        Some(names.into_iter().map(str::to_owned).collect())
    }
}
