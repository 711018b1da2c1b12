//! Layer 1 for a server that is reached by its URL: which transport it speaks, and the step at which it fails.

mod body;
mod events;
mod fault;
mod helper;
mod net;
pub(super) mod oauth;
mod proxy;
mod reach;
mod sse;
mod stream;
mod streamable;
mod system_proxy;
mod tls;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout;
use url::Url;

use self::net::{Net, header_map};
use self::oauth::{Bearer, Challenge};
use self::sse::Sse;
use self::streamable::Streamable;
use super::record::Recorder;
use super::session::Session;
use super::{Opened, Request, opening};
use crate::model::{Breakdown, HttpFault, RemotePlan, Stage, Transport};

/// Over HTTP a slow answer says nothing about the era, so `initialize` follows only after a long silence.
const DISCOVERY_SILENCE: Duration = Duration::from_secs(5);
/// For a question that is asked only to name a cause.
const SECOND_OPINION: Duration = Duration::from_secs(5);

pub(super) async fn open(request: &Request<'_>, plan: &RemotePlan, record: &Recorder) -> Opened {
    let mut net = prepare(plan, record).await.map_err(Breakdown::Http)?;
    // The client sends the entry's own credential, so no other may stand in for it.
    if !net.has_credential() {
        net.bearer = Bearer::of(plan, record).await;
    }
    let net = Arc::new(net);
    record.lock().origin = Instant::now();
    let mut opened = connect(request, plan, &net).await;
    match &mut opened {
        Ok((_, Ok(_))) => record.step(Stage::Handshake),
        Ok((_, Err(breakdown))) | Err(breakdown) => {
            record.fail_step(failed_stage(&net, breakdown));
            look_closer(&net, breakdown).await;
        }
    }
    opened
}

async fn connect(request: &Request<'_>, plan: &RemotePlan, net: &Arc<Net>) -> Opened {
    match plan.transport {
        Transport::Sse => open_registered_sse(request, net).await,
        _ => open_streamable(request, plan, net).await,
    }
}

async fn prepare(plan: &RemotePlan, record: &Recorder) -> Result<Net, HttpFault> {
    let url = Url::parse(plan.url.trim()).map_err(|_| HttpFault::BadUrl)?;
    match url.scheme() {
        "http" | "https" => {}
        known @ ("ws" | "wss" | "unix" | "pipe") => return Err(HttpFault::UnsupportedScheme(known.to_owned())),
        _ => return Err(HttpFault::BadUrl),
    }
    let printed = match &plan.header_helper {
        Some(command) => helper::headers(command).await?,
        None => Default::default(),
    };
    record.lock().helper_headers = printed.clone().into_iter().collect();
    let headers = header_map(plan.headers.iter().chain(&printed).map(|(name, value)| (name.as_str(), value.as_str())))?;
    Ok(Net::new(url, headers, plan.env.clone(), record.clone()))
}

fn streamable_session(request: &Request<'_>, net: &Arc<Net>, wait: Duration) -> Session {
    Session::new(Box::new(Streamable::new(net.clone(), wait)), net.record.clone(), request.plan, wait)
}

async fn open_streamable(request: &Request<'_>, plan: &RemotePlan, net: &Arc<Net>) -> Opened {
    let client = request.plan.opening;
    let mut session = streamable_session(request, net, request.wait);
    let handshake = match client.discovers {
        true => opening::discover(&mut session, client.revision, DISCOVERY_SILENCE).await,
        false => opening::initialize(&mut session, client.revision).await,
    };
    if handshake.as_ref().is_err_and(suggests_other_transport)
        && let Ok(connected) = timeout(SECOND_OPINION.min(request.wait), Sse::connect(net.clone(), request.wait)).await
    {
        match connected {
            Ok(sse) if plan.falls_back_to_sse => return open_sse(request, net, sse).await,
            Ok(_) => return Err(Breakdown::Http(HttpFault::WrongTransport(Transport::Sse))),
            // The client would get as far as this, so it is the more telling of the two refusals.
            Err(Breakdown::Http(fault)) if plan.falls_back_to_sse && is_about_sse(&fault) => {
                return Err(Breakdown::Http(fault));
            }
            Err(_) => {}
        }
    }
    Ok((session, handshake))
}

/// A Streamable HTTP server refuses the GET, or accepts it and never names an endpoint.
async fn open_registered_sse(request: &Request<'_>, net: &Arc<Net>) -> Opened {
    let connecting = async {
        let connected = timeout(request.wait, Sse::connect(net.clone(), request.wait)).await;
        connected.unwrap_or(Err(Breakdown::Timeout(request.wait)))
    };
    let mut connecting = pin!(connecting);
    let wrong = || Err(Breakdown::Http(HttpFault::WrongTransport(Transport::Http)));
    let connected = match timeout(SECOND_OPINION.min(request.wait / 2), &mut connecting).await {
        Ok(Err(refusal)) if suggests_other_transport(&refusal) && speaks_streamable(request, net).await => wrong(),
        Ok(connected) => connected,
        Err(_) => tokio::select! {
            connected = connecting => connected,
            true = speaks_streamable(request, net) => wrong(),
        },
    };
    open_sse(request, net, connected?).await
}

/// That transport predates `server/discover`.
async fn open_sse(request: &Request<'_>, net: &Arc<Net>, sse: Sse) -> Opened {
    let mut session = Session::new(Box::new(sse), net.record.clone(), request.plan, request.wait);
    let handshake = opening::initialize(&mut session, request.plan.opening.revision).await;
    Ok((session, handshake))
}

async fn speaks_streamable(request: &Request<'_>, net: &Arc<Net>) -> bool {
    let mut session = streamable_session(request, net, SECOND_OPINION.min(request.wait));
    let handshake = opening::initialize(&mut session, request.plan.opening.revision).await;
    session.close().await;
    matches!(handshake, Ok(_) | Err(Breakdown::Revisions(_)))
}

fn suggests_other_transport(breakdown: &Breakdown) -> bool {
    match breakdown {
        Breakdown::Http(HttpFault::Status(refusal)) => matches!(refusal.status, 400 | 404..=406 | 415 | 501),
        Breakdown::Http(HttpFault::WrongTransport(_) | HttpFault::Page { .. } | HttpFault::Dropped(_)) => true,
        _ => false,
    }
}

fn is_about_sse(fault: &HttpFault) -> bool {
    matches!(fault, HttpFault::ForeignEndpoint(_) | HttpFault::OwnSignIn { .. })
        || matches!(fault, HttpFault::Status(r) if r.wants_credential())
}

fn failed_stage(net: &Net, breakdown: &Breakdown) -> Stage {
    let passed = net.record.lock().steps.last().map(|step| step.stage);
    match (breakdown, passed) {
        (Breakdown::Http(fault), _) if fault.is_answer() => Stage::HttpStatus,
        (_, None) if net.url.domain().is_some() => Stage::NameLookup,
        (_, None | Some(Stage::NameLookup)) => Stage::Connection,
        (_, Some(Stage::Connection)) if net.url.scheme() == "https" => Stage::Tls,
        (_, Some(Stage::Connection | Stage::Tls)) => Stage::HttpStatus,
        _ => Stage::Handshake,
    }
}

/// Finds out more about a fault, once the clock has stopped.
async fn look_closer(net: &Net, breakdown: &mut Breakdown) {
    let Breakdown::Http(fault) = breakdown else { return };
    match fault {
        HttpFault::Refused { listening, .. } => {
            let found = timeout(SECOND_OPINION, reach::other_family(&net.url)).await;
            *listening = found.ok().flatten().map(|address| address.to_string());
        }
        HttpFault::Status(refusal) if refusal.wants_credential() && !refusal.had_credential => {
            let challenge = Challenge::parse(refusal.challenge.as_deref().unwrap_or_default());
            *fault = HttpFault::SignIn(oauth::obstacle_to_clients(net, &challenge).await);
        }
        _ => {}
    }
}

/// A JSON document, fetched with the proxy and certificate settings of `env`.
pub(crate) async fn fetch_json(url: Url, accept: &str, env: crate::model::Environment) -> Option<serde_json::Value> {
    let net = net::Net::new(url.clone(), Default::default(), env, Recorder::new());
    let headers = net::header_map([("Accept", accept)]).ok()?;
    let response = net.send(reqwest::Method::GET, &url, headers, Default::default()).await.ok()?;
    serde_json::from_slice(&body::whole(response.error_for_status().ok()?, 32 << 20).await.ok()?).ok()
}
