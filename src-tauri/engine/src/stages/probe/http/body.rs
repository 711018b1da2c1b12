//! Reads a response's body within limits, and names a response that is not the protocol's.

use std::time::Duration;

use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, WWW_AUTHENTICATE};

use super::fault::root_cause;
use super::net::Net;
use crate::model::text::{clip, decode_line};
use crate::model::{Bound, Breakdown, HttpFault, Refusal, RpcError};
use crate::stages::probe::message::{self, Message, Reply};

pub(super) const JSON: &str = "application/json";
pub(super) const EVENTS: &str = "text/event-stream";
const START_BYTES: usize = 64 * 1024;
const START_WAIT: Duration = Duration::from_secs(2);
const EXCERPT_BYTES: usize = 300;

pub(super) fn media_type(response: &Response) -> String {
    let value = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    value.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub(super) fn dropped(error: reqwest::Error) -> Breakdown {
    Breakdown::Http(HttpFault::Dropped(root_cause(&error)))
}

pub(super) async fn whole(mut response: Response, limit: usize) -> Result<Vec<u8>, Breakdown> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(dropped)? {
        if body.len() + chunk.len() > limit {
            return Err(Breakdown::LimitExceeded(Bound::MessageSize));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// For a status other than success. `id` is the request's, if it was one.
pub(super) async fn refusal(net: &Net, response: Response, id: Option<u64>, had_session: bool) -> Breakdown {
    let status = response.status();
    let challenges = response.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|value| value.to_str().ok());
    let challenge = Some(challenges.collect::<Vec<_>>().join(", ")).filter(|challenge| !challenge.is_empty());
    let mut body = start(response).await;
    if let Some(bearer) = &net.bearer {
        body = bearer.without_token(body);
    }
    let excerpt = match message::parse(&body).ok().and_then(|mut messages| messages.pop()) {
        Some(Message::Reply(Reply { id: answered, outcome: Err(Breakdown::Rpc(error)), .. })) => {
            // The protocol's own errors come with these statuses. With the others, the status is the news.
            let is_protocols = match status.as_u16() {
                400 => id.is_some() && (answered == id || error.data.is_some()),
                404 => id.is_some() && answered == id && error.code == RpcError::METHOD_NOT_FOUND,
                500 => had_session && id.is_some() && answered == id,
                _ => false,
            };
            if is_protocols {
                return Breakdown::Rpc(error);
            }
            clip(&error.message, EXCERPT_BYTES)
        }
        _ => excerpt(&decode_line(&body)),
    };
    let line = if excerpt.is_empty() { format!("HTTP {status}") } else { format!("HTTP {status}: {excerpt}") };
    let (status, had_credential) = (status.as_u16(), net.has_credential());
    let bearer = net.bearer.as_ref().filter(|_| matches!(status, 401 | 403));
    if let Some(lapse) = bearer.and_then(|bearer| bearer.refused(status, challenge.as_deref())) {
        return Breakdown::Http(HttpFault::OwnSignIn { lapse, line });
    }
    Breakdown::Http(HttpFault::Status(Refusal { status, line, challenge, had_credential, had_session }))
}

/// For a success of the wrong type. Only a title is kept, since anything more could be a call's result.
pub(super) async fn page(response: Response) -> Breakdown {
    let content_type = Some(media_type(&response)).filter(|kind| !kind.is_empty());
    let content_type = content_type.unwrap_or_else(|| format!("HTTP {}", response.status()));
    let title = title(&decode_line(&start(response).await)).unwrap_or_default();
    Breakdown::Http(HttpFault::Page { content_type, title })
}

/// A body that is wanted only as evidence is not waited for long.
async fn start(mut response: Response) -> Vec<u8> {
    let mut body = Vec::new();
    let read = async {
        while body.len() < START_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            body.extend_from_slice(&chunk);
        }
    };
    tokio::time::timeout(START_WAIT, read).await.ok();
    body
}

fn excerpt(body: &str) -> String {
    if body.trim_start().starts_with('<') { title(body).unwrap_or_default() } else { one_line(body) }
}

fn title(page: &str) -> Option<String> {
    let start = page.to_ascii_lowercase().find("<title")?;
    Some(one_line(page[start..].split_once('>')?.1.split_once('<')?.0))
}

fn one_line(text: &str) -> String {
    clip(text, EXCERPT_BYTES).split_whitespace().collect::<Vec<_>>().join(" ")
}
