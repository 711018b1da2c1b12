//! The handshake, begun as the registration's client begins it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::capabilities;
use super::message::Reply;
use super::record::LINE_BYTES;
use super::session::{Session, client_info};
use crate::model::text::clip_json;
use crate::model::{Breakdown, Handshake, HttpFault, LEGACY_REVISIONS, MODERN_REVISION, Refusal, ReplyParser};

/// For the second of two answers, from a server that has shown that it is running.
const AFTERTHOUGHT: Duration = Duration::from_secs(3);

/// Opens with `server/discover`, and sends `initialize` after a refusal or after `silence`.
pub(super) async fn discover(session: &mut Session, revision: &str, silence: Duration) -> Result<Handshake, Breakdown> {
    let began = Instant::now();
    let deadline = began + silence.min(session.wait / 2);
    let mut id = send_discover(session).await?;
    let mut retried = false;
    while let Some(reply) = session.next_reply(deadline).await? {
        match reply.outcome {
            _ if reply.id.is_some_and(|other| other != id) => {}
            Ok(result) => match modern_handshake(session, &result) {
                Some(handshake) => return Ok(handshake),
                None => break,
            },
            Err(refusal) if !retried && supported(&refusal).iter().any(|known| known == MODERN_REVISION) => {
                retried = true;
                id = send_discover(session).await?;
            }
            Err(Breakdown::Http(fault)) if !fault.is_answer() => return Err(Breakdown::Http(fault)),
            Err(limit @ Breakdown::LimitExceeded(_)) => return Err(limit),
            Err(_) => break,
        }
    }
    negotiate(session, revision, began, Some(id)).await
}

/// Opens with `initialize` alone.
pub(super) async fn initialize(session: &mut Session, revision: &str) -> Result<Handshake, Breakdown> {
    match negotiate(session, revision, Instant::now(), None).await {
        Err(refusal) if is_about_the_request(&refusal) && is_modern_only(session).await => {
            Err(Breakdown::Revisions(vec![MODERN_REVISION.to_owned()]))
        }
        outcome => outcome,
    }
}

/// A server that was only slow to start may still answer `discovery`. It has then seen `initialize` too, and may
/// have settled on that era, so the earlier answer counts only if `initialize` fails.
async fn negotiate(
    session: &mut Session,
    revision: &str,
    began: Instant,
    discovery: Option<u64>,
) -> Result<Handshake, Breakdown> {
    session.revision = None;
    let declared = capabilities::declared(&session.capabilities);
    let params = json!({ "protocolVersion": revision, "capabilities": declared, "clientInfo": client_info() });
    let id = session.request("initialize", params.clone(), Vec::new()).await?;
    let mut deadline = began + session.wait;
    let (mut modern, mut refusal) = (None, None);
    while modern.is_none() || refusal.is_none() {
        let Some(Reply { id: answered, outcome, strays, .. }) = session.next_reply(deadline).await? else { break };
        match outcome {
            Ok(result) if answered == Some(id) => return legacy_handshake(session, &result, &strays).await,
            Ok(result) if answered.is_some() && answered == discovery => modern = modern_handshake(session, &result),
            Err(breakdown) if answered == Some(id) => {
                let may_overtake = discovery.is_some() && supported(&breakdown).iter().any(|r| r == MODERN_REVISION);
                refusal = Some(breakdown);
                if !may_overtake {
                    break;
                }
            }
            _ => continue,
        }
        if modern.is_some() || refusal.is_some() {
            deadline = deadline.min(Instant::now() + AFTERTHOUGHT);
        }
    }
    match (modern, refusal) {
        (Some(handshake), _) => {
            session.revision = Some(handshake.revision.clone());
            Ok(handshake)
        }
        (None, Some(refusal)) => {
            let revisions = supported(&refusal);
            Err(if revisions.is_empty() { refusal } else { Breakdown::Revisions(revisions) })
        }
        (None, None) => {
            let request = json!({ "jsonrpc": "2.0", "method": "initialize", "params": params, "id": id });
            Err(session.silence(&request, session.wait).await)
        }
    }
}

async fn send_discover(session: &mut Session) -> Result<u64, Breakdown> {
    session.revision = Some(MODERN_REVISION.to_owned());
    session.request("server/discover", json!({}), Vec::new()).await
}

fn is_about_the_request(refusal: &Breakdown) -> bool {
    matches!(refusal, Breakdown::Rpc(_) | Breakdown::Http(HttpFault::Status(Refusal { status: 400 | 404, .. })))
}

/// Asked only to name the cause of a refused `initialize`.
async fn is_modern_only(session: &mut Session) -> bool {
    let Ok(id) = send_discover(session).await else { return false };
    let reply = session.next_reply(Instant::now() + AFTERTHOUGHT.min(session.wait)).await;
    matches!(reply, Ok(Some(Reply { id: Some(answered), outcome: Ok(result), .. }))
        if answered == id && modern_handshake(session, &result).is_some())
}

fn modern_handshake(session: &Session, result: &Value) -> Option<Handshake> {
    let speaks = result["supportedVersions"].as_array()?.iter().any(|revision| revision == MODERN_REVISION);
    let info = result["_meta"].get("io.modelcontextprotocol/serverInfo").unwrap_or(&result["serverInfo"]);
    speaks.then(|| handshake(session, MODERN_REVISION, result, info))
}

async fn legacy_handshake(session: &mut Session, result: &Value, strays: &[String]) -> Result<Handshake, Breakdown> {
    let Some(revision) = result["protocolVersion"].as_str() else {
        return Err(Breakdown::Malformed(format!("no protocolVersion in {}", clip_json(result, LINE_BYTES))));
    };
    // rmcp carries on with whatever revision the server names.
    if !LEGACY_REVISIONS.contains(&revision) && session.tolerance.parser != ReplyParser::RustSdk {
        return Err(Breakdown::Revisions(vec![revision.to_owned()]));
    }
    session.read_as_client("initialize", result, strays)?;
    let handshake = handshake(session, revision, result, &result["serverInfo"]);
    session.revision = Some(revision.to_owned());
    session.notify("notifications/initialized", None).await?;
    Ok(handshake)
}

fn handshake(session: &Session, revision: &str, result: &Value, info: &Value) -> Handshake {
    Handshake {
        took: session.record.elapsed(),
        revision: revision.to_owned(),
        server_name: info["name"].as_str().map(str::to_owned),
        server_version: info["version"].as_str().map(str::to_owned),
        capabilities: result["capabilities"].clone(),
    }
}

/// The revisions that a refusal lists. Older servers use other codes for it, so the code is not looked at.
fn supported(refusal: &Breakdown) -> Vec<String> {
    let Breakdown::Rpc(error) = refusal else { return Vec::new() };
    let listed = error.data.as_ref().and_then(|data| data["supported"].as_array());
    listed.into_iter().flatten().filter_map(Value::as_str).take(16).map(str::to_owned).collect()
}
