//! Finds and checks a server's authorization server. It only reads documents.

use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::challenge::Challenge;
use crate::model::text::{clip, clip_json};
use crate::model::{HttpFault, ObstacleKind, SignInObstacle};
use crate::stages::probe::http::body;
use crate::stages::probe::http::net::{Net, shown};
use crate::stages::probe::http::reach::Zone;
use crate::stages::probe::record::LINE_BYTES;

pub(super) const DOCUMENT_BYTES: usize = 256 * 1024;
const DOCUMENT_WAIT: Duration = Duration::from_secs(5);

/// What the two metadata documents say.
pub(super) struct Authority {
    /// The server's name for itself, which tokens are issued for.
    pub resource: String,
    pub resource_scopes: Vec<String>,
    pub issuer: String,
    /// It names itself in each answer to the browser.
    pub sends_issuer: bool,
    pub authorization_endpoint: Url,
    pub token_endpoint: Url,
    pub registration_endpoint: Option<Url>,
    pub revocation_endpoint: Option<Url>,
    pub reads_client_metadata: bool,
    /// How a client may identify itself at the token endpoint.
    pub auth_methods: Vec<String>,
}

/// The first thing that would stop a client from signing in.
pub async fn obstacle_to_clients(net: &Net, challenge: &Challenge) -> Option<SignInObstacle> {
    match discover(net, challenge).await {
        Ok(Authority { registration_endpoint: None, reads_client_metadata: false, .. }) => Some(no_registration()),
        found => found.err(),
    }
}

pub(super) fn no_registration() -> SignInObstacle {
    obstacle(ObstacleKind::NoRegistration, "registration_endpoint: null")
}

pub(super) async fn discover(net: &Net, challenge: &Challenge) -> Result<Authority, SignInObstacle> {
    let server = &net.url;
    let places = match challenge.resource_metadata.as_ref().and_then(|address| server.join(address).ok()) {
        Some(address) => vec![address],
        None => {
            [server.path(), ""].iter().map(|path| well_known(server, "", "oauth-protected-resource", path)).collect()
        }
    };
    let Some(resource) = first_document(net, &places).await? else {
        // A server of 2025-03-26 has no such document, and is its own authorization server.
        let metadata = first_document(net, &issuer_places(&with_path(server, ""))).await?;
        let metadata = metadata.ok_or_else(|| obstacle(ObstacleKind::NoMetadata, &shown(&places[0])))?;
        return Authority::read(&metadata, shown(server), Vec::new());
    };
    let name = resource["resource"].as_str().unwrap_or_default();
    if !name.parse().is_ok_and(|named| covers(&named, server)) {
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
    Authority::read(&metadata, name.to_owned(), texts(&resource["scopes_supported"]))
}

impl Authority {
    fn read(metadata: &Value, resource: String, resource_scopes: Vec<String>) -> Result<Self, SignInObstacle> {
        let endpoint = |key: &str| metadata[key].as_str()?.parse().ok().filter(is_secure);
        let required = |key| endpoint(key).ok_or_else(|| field(ObstacleKind::BadEndpoint, metadata, key));
        let authority = Self {
            resource,
            resource_scopes,
            issuer: metadata["issuer"].as_str().unwrap_or_default().to_owned(),
            sends_issuer: metadata["authorization_response_iss_parameter_supported"] == true,
            authorization_endpoint: required("authorization_endpoint")?,
            token_endpoint: required("token_endpoint")?,
            registration_endpoint: endpoint("registration_endpoint"),
            revocation_endpoint: endpoint("revocation_endpoint"),
            reads_client_metadata: metadata["client_id_metadata_document_supported"] == true,
            auth_methods: texts(&metadata["token_endpoint_auth_methods_supported"]),
        };
        let methods = "code_challenge_methods_supported";
        if !texts(&metadata[methods]).iter().any(|method| method == "S256") {
            return Err(field(ObstacleKind::NoPkce, metadata, methods));
        }
        Ok(authority)
    }

    /// The endpoints that 2025-03-26 fixes for a server without any metadata.
    pub fn by_convention(server: &Url) -> Self {
        Self {
            resource: shown(server),
            resource_scopes: Vec::new(),
            issuer: server.origin().ascii_serialization(),
            sends_issuer: false,
            authorization_endpoint: with_path(server, "/authorize"),
            token_endpoint: with_path(server, "/token"),
            registration_endpoint: Some(with_path(server, "/register")),
            revocation_endpoint: None,
            reads_client_metadata: false,
            auth_methods: Vec::new(),
        }
    }
}

/// Whether a secret that is sent there stays off the network, or is encrypted.
pub(super) fn is_secure(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && Zone::named_by(url) == Some(Zone::Loopback))
}

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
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

fn obstacle(kind: ObstacleKind, detail: &str) -> SignInObstacle {
    SignInObstacle { kind, detail: clip(detail, LINE_BYTES) }
}

fn field(kind: ObstacleKind, document: &Value, key: &str) -> SignInObstacle {
    obstacle(kind, &format!("{key}: {}", clip_json(&document[key], LINE_BYTES)))
}
