//! Gets Trilight a client ID: the entry's own, the address of a metadata document, or a new registration.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::discovery::{Authority, no_registration};
use crate::model::{LoginFault, OAuthSettings};
use crate::stages::probe::http::body::JSON;
use crate::stages::probe::http::net::Net;

const PUBLIC: &str = "none";
const BASIC: &str = "client_secret_basic";
const POST: &str = "client_secret_post";

/// Trilight, as one authorization server knows it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Client {
    pub id: String,
    pub secret: Option<String>,
    /// The secret goes in the form, and not in a header.
    pub secret_in_form: bool,
}

pub(super) async fn client(
    net: &Net,
    authority: &Authority,
    settings: &OAuthSettings,
    redirect_uri: &str,
    scopes: &[String],
) -> Result<Client, LoginFault> {
    let offers = |method: &str| authority.auth_methods.iter().any(|offered| offered == method);
    let secret_in_form = offers(POST) && !offers(BASIC);
    if let Some(id) = &settings.client_id {
        return Ok(Client { id: id.clone(), secret: settings.client_secret.clone(), secret_in_form });
    }
    if let Some(address) = settings.client_metadata.as_ref().filter(|_| authority.reads_client_metadata) {
        return Ok(Client { id: address.clone(), secret: None, secret_in_form });
    }
    let endpoint = authority.registration_endpoint.as_ref().ok_or_else(|| LoginFault::Obstacle(no_registration()))?;
    let method = [PUBLIC, BASIC, POST].into_iter().find(|method| offers(method)).unwrap_or(PUBLIC);
    let mut request = json!({
        "client_name": "Trilight",
        "application_type": "native",
        "redirect_uris": [redirect_uri],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": method,
    });
    if !scopes.is_empty() {
        request["scope"] = scopes.join(" ").into();
    }
    let answer = post(net, endpoint, &request).await.map_err(LoginFault::Registration)?;
    let text = |key: &str| answer[key].as_str().filter(|text| !text.is_empty());
    let id = text("client_id").ok_or_else(|| LoginFault::Registration("client_id: null".to_owned()))?;
    // The authorization server has the last word on the method.
    let method = text("token_endpoint_auth_method");
    Ok(Client {
        id: id.to_owned(),
        secret: text("client_secret").filter(|_| method != Some(PUBLIC)).map(str::to_owned),
        secret_in_form: method.map_or(secret_in_form, |method| method == POST),
    })
}

async fn post(net: &Net, endpoint: &Url, document: &Value) -> Result<Value, String> {
    let request = oauth2::http::Request::post(endpoint.as_str()).header("Content-Type", JSON).header("Accept", JSON);
    let request = request.body(document.to_string().into_bytes()).map_err(|fault| fault.to_string())?;
    let response = net.submit(request).await.map_err(|fault| fault.to_string())?;
    let answer: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    if response.status().is_success() {
        return Ok(answer);
    }
    let reason = answer["error_description"].as_str().or(answer["error"].as_str()).unwrap_or_default();
    Err(format!("HTTP {} {reason}", response.status()).trim_end().to_owned())
}
