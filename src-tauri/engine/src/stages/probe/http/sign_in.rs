//! Checks all of a server's OAuth sign-in that can be checked without a token. It only reads documents.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::body;
use super::net::{Net, shown};
use super::reach::Zone;
use crate::model::text::{clip, clip_json};
use crate::model::{HttpFault, ObstacleKind, SignInObstacle};
use crate::stages::probe::record::LINE_BYTES;

const DOCUMENT_BYTES: usize = 256 * 1024;
const DOCUMENT_WAIT: Duration = Duration::from_secs(5);

pub(super) async fn check(net: &Net, challenge: Option<&str>) -> Result<(), SignInObstacle> {
    let server = &net.url;
    let named = challenge.and_then(|challenge| parameter(challenge, "resource_metadata"));
    let places = match named.and_then(|address| server.join(address).ok()) {
        Some(address) => vec![address],
        None => {
            [server.path(), ""].iter().map(|path| well_known(server, "", "oauth-protected-resource", path)).collect()
        }
    };
    let Some(resource) = first_document(net, &places).await? else {
        // A server of 2025-03-26 has no such document, and is its own authorization server.
        let metadata = first_document(net, &issuer_places(&with_path(server, ""))).await?;
        return check_issuer(&metadata.ok_or_else(|| obstacle(ObstacleKind::NoMetadata, &shown(&places[0])))?);
    };
    if !resource["resource"].as_str().and_then(|named| named.parse().ok()).is_some_and(|named| covers(&named, server)) {
        return Err(field(ObstacleKind::ResourceMismatch, &resource, "resource"));
    }
    // Clients take the first one.
    let issuer = resource["authorization_servers"][0].as_str().unwrap_or_default();
    let address = issuer.parse().map_err(|_| field(ObstacleKind::NoIssuer, &resource, "authorization_servers"))?;
    let metadata = first_document(net, &issuer_places(&address)).await?;
    let metadata = metadata.ok_or_else(|| obstacle(ObstacleKind::NoIssuerMetadata, &shown(&address)))?;
    if metadata["issuer"].as_str().map(|named| named.trim_end_matches('/')) != Some(issuer.trim_end_matches('/')) {
        return Err(field(ObstacleKind::IssuerMismatch, &metadata, "issuer"));
    }
    check_issuer(&metadata)
}

fn check_issuer(metadata: &Value) -> Result<(), SignInObstacle> {
    for key in ["authorization_endpoint", "token_endpoint"] {
        let is_safe = |url: Url| url.scheme() == "https" || Zone::named_by(&url) == Some(Zone::Loopback);
        if !metadata[key].as_str().and_then(|address| address.parse().ok()).is_some_and(is_safe) {
            return Err(field(ObstacleKind::BadEndpoint, metadata, key));
        }
    }
    let methods = "code_challenge_methods_supported";
    if !metadata[methods].as_array().is_some_and(|methods| methods.iter().any(|method| method == "S256")) {
        return Err(field(ObstacleKind::NoPkce, metadata, methods));
    }
    if !metadata["registration_endpoint"].is_string() && metadata["client_id_metadata_document_supported"] != true {
        return Err(field(ObstacleKind::NoRegistration, metadata, "registration_endpoint"));
    }
    Ok(())
}

async fn first_document(net: &Net, places: &[Url]) -> Result<Option<Value>, SignInObstacle> {
    for place in places {
        match tokio::time::timeout(DOCUMENT_WAIT, document(net, place)).await {
            Ok(Ok(Some(document))) => return Ok(Some(document)),
            Ok(Err(HttpFault::Barred(host))) => return Err(obstacle(ObstacleKind::PrivateAddress, &host)),
            _ => {}
        }
    }
    Ok(None)
}

async fn document(net: &Net, place: &Url) -> Result<Option<Value>, HttpFault> {
    let response = net.fetch(place.clone()).await?;
    if !response.status().is_success() {
        return Ok(None);
    }
    let bytes = body::whole(response, DOCUMENT_BYTES).await.unwrap_or_default();
    Ok(serde_json::from_slice(&bytes).ok().filter(Value::is_object))
}

fn issuer_places(issuer: &Url) -> Vec<Url> {
    let mut places = vec![
        well_known(issuer, "", "oauth-authorization-server", issuer.path()),
        well_known(issuer, "", "openid-configuration", issuer.path()),
        well_known(issuer, issuer.path(), "openid-configuration", ""),
    ];
    places.dedup();
    places
}

fn well_known(base: &Url, before: &str, name: &str, after: &str) -> Url {
    with_path(base, &format!("{}/.well-known/{name}{}", before.trim_end_matches('/'), after.trim_end_matches('/')))
}

fn with_path(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(path);
    url.set_query(None);
    url
}

/// The resource may be the server's address, or a folder above it.
fn covers(resource: &Url, server: &Url) -> bool {
    let folder = |url: &Url| format!("{}/", url.path().trim_end_matches('/'));
    resource.origin() == server.origin() && folder(server).starts_with(&folder(resource))
}

fn parameter<'a>(challenge: &'a str, name: &str) -> Option<&'a str> {
    let value = challenge.split_once(name)?.1.trim_start().strip_prefix('=')?.trim_start();
    match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => value.split([',', ' ']).next(),
    }
}

fn obstacle(kind: ObstacleKind, detail: &str) -> SignInObstacle {
    SignInObstacle { kind, detail: clip(detail, LINE_BYTES) }
}

fn field(kind: ObstacleKind, document: &Value, key: &str) -> SignInObstacle {
    obstacle(kind, &format!("{key}: {}", clip_json(&document[key], LINE_BYTES)))
}
