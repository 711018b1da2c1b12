//! Layer 2: every page of the tool list.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::limits::{LIST_BYTES, MESSAGE_VALUES, PAGES, TOOLS};
use super::record::LINE_BYTES;
use super::session::{Answer, Session};
use crate::model::text::clip_json;
use crate::model::{Bound, Breakdown, Handshake, Listing};

/// For a list that the server never promised, and need not answer.
const UNPROMISED: Duration = Duration::from_secs(3);
/// All pages together may take this many times the wait for one.
const WAITS: u32 = 3;

pub(super) async fn list(session: &mut Session, handshake: &Handshake) -> Result<Listing, Breakdown> {
    let promised = handshake.declares("tools");
    let wait = if promised { session.wait } else { session.wait.min(UNPROMISED) };
    let mut listing = match pages(session, wait).await {
        Err(Breakdown::Rpc(_) | Breakdown::Timeout(_) | Breakdown::Refused(_)) if !promised => Listing::default(),
        listed => listed?,
    };
    listing.ready = session.record.elapsed();
    listing.offers_other = listing.tools.is_empty() && offers_other(session, handshake).await;
    Ok(listing)
}

async fn pages(session: &mut Session, wait: Duration) -> Result<Listing, Breakdown> {
    let began = Instant::now();
    let (mut tools, mut total, mut values, mut cursors) = (Vec::new(), 0, 0, HashSet::new());
    let mut params = json!({});
    loop {
        let after_empty_cursor = params["cursor"] == "";
        let Answer { mut result, bytes } = session.ask("tools/list", params, Vec::new(), wait).await?;
        let Some(page) = result.get_mut("tools").and_then(Value::as_array_mut) else {
            return Err(Breakdown::Malformed(format!("no array \"tools\" in {}", clip_json(&result, LINE_BYTES))));
        };
        // An empty string is a real cursor, but some servers end with it, and then start over when sent it.
        if after_empty_cursor && !page.is_empty() && tools.starts_with(page) {
            break;
        }
        values += page.iter().map(count_values).sum::<usize>();
        tools.append(page);
        total += bytes;
        if tools.len() > TOOLS || total > LIST_BYTES || values > MESSAGE_VALUES {
            return Err(Breakdown::LimitExceeded(Bound::Tools));
        }
        let cursor = match result["nextCursor"].take() {
            Value::Null => break,
            cursor if session.tolerance.reads_one_page => {
                return Ok(Listing { tools, bytes: total, is_cut: cursor != "", ..Listing::default() });
            }
            cursor => cursor,
        };
        if !cursors.insert(cursor.to_string()) || cursors.len() >= PAGES || began.elapsed() > wait * WAITS {
            return Err(Breakdown::LimitExceeded(Bound::Pages));
        }
        params = json!({ "cursor": cursor });
    }
    Ok(Listing { tools, bytes: total, ..Listing::default() })
}

fn count_values(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(count_values).sum::<usize>(),
        Value::Object(members) => 1 + members.values().map(count_values).sum::<usize>(),
        _ => 1,
    }
}

/// Some frameworks declare resources and prompts for every server, so only a list that holds something counts.
async fn offers_other(session: &mut Session, handshake: &Handshake) -> bool {
    let lists = [
        ("resources", "resources/list", "resources"),
        ("prompts", "prompts/list", "prompts"),
        ("resources", "resources/templates/list", "resourceTemplates"),
    ];
    for (capability, method, key) in lists {
        if handshake.declares(capability)
            && let Ok(answer) = session.ask(method, json!({}), Vec::new(), session.wait).await
            && answer.result[key].as_array().is_some_and(|items| !items.is_empty())
        {
            return true;
        }
    }
    false
}
