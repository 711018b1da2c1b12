//! How large an entry may be. Each limit is far above any real entry, and near what a system can start at all.

use serde_json::Value;

use crate::model::RawFinding;
use crate::model::cause::{Count, LimitExceeded};

pub(super) const MOST_ENTRY_BYTES: usize = 256 << 10;
/// A refused entry is listed under this many bytes of its name.
pub(super) const LONGEST_NAME: usize = 256;
/// Of arguments, of variables, and of headers.
const MOST_ITEMS: usize = 4096;
/// Of all the entries in one table.
const MOST_TABLE_BYTES: usize = 8 << 20;

/// Admits the entries of one table in turn.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    /// Why this entry is refused, if it is.
    pub fn refusal(&mut self, name: &str, entry: &Value) -> Option<RawFinding> {
        let (bytes, items) = measure(entry);
        let bytes = bytes + name.len();
        if items > MOST_ITEMS {
            return Some(RawFinding::error(LimitExceeded::EntryTooMany { most: Count(MOST_ITEMS) }));
        }
        if bytes > MOST_ENTRY_BYTES {
            return Some(entry_too_large());
        }
        self.spent += bytes;
        let too_large = || RawFinding::error(LimitExceeded::EntriesTooLarge { most: Count(MOST_TABLE_BYTES >> 20) });
        (self.spent > MOST_TABLE_BYTES).then(too_large)
    }
}

pub(super) fn entry_too_large() -> RawFinding {
    RawFinding::error(LimitExceeded::EntryTooLarge { most: Count(MOST_ENTRY_BYTES >> 10) })
}

/// The bytes of text in `value`, and the length of its longest list or table.
fn measure(value: &Value) -> (usize, usize) {
    let add = |(bytes, items): (usize, usize), (more, longest): (usize, usize)| (bytes + more, items.max(longest));
    match value {
        Value::String(text) => (text.len() + 1, 0),
        Value::Array(items) => items.iter().map(measure).fold((1, items.len()), add),
        Value::Object(members) => {
            let keys = members.keys().map(String::len).sum();
            members.values().map(measure).fold((keys, members.len()), add)
        }
        _ => (1, 0),
    }
}
