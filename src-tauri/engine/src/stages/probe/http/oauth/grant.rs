//! The tokens of one sign-in, and the requests that get, refresh and revoke them.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chrono::{DateTime, TimeDelta, Utc};
use futures_util::future::BoxFuture;
use oauth2::basic::{BasicClient, BasicErrorResponseType, BasicRequestTokenError, BasicTokenResponse};
use oauth2::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, EndpointNotSet, EndpointSet, HttpRequest,
    HttpResponse, PkceCodeVerifier, RefreshToken, RequestTokenError, TokenResponse, TokenUrl,
};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use url::{Url, form_urlencoded};

use super::discovery::{Authority, DOCUMENT_BYTES};
use super::register::Client;
use crate::model::{Environment, HttpFault, Revocation};
use crate::stages::probe::http::body;
use crate::stages::probe::http::net::Net;
use crate::stages::probe::http::reach::Zone;
use crate::stages::probe::record::Recorder;

const ANSWER_WAIT: Duration = Duration::from_secs(15);
/// A token is refreshed this long before it expires, or a tenth of its life if that is less.
const LONGEST_MARGIN: Duration = Duration::from_secs(60);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Grant {
    pub access_token: String,
    pub refresh_token: Option<String>,
    pub refresh_at: Option<DateTime<Utc>>,
    /// Those that were asked for.
    pub scopes: Vec<String>,
    pub client: Client,
    origin: Url,
    /// As the server spells it.
    resource: String,
    /// Where the server was at the sign-in, which limits where these endpoints may be.
    zone: Zone,
    token_endpoint: Url,
    revocation_endpoint: Option<Url>,
}

pub(super) struct TokenFault {
    /// Asking again cannot help.
    pub is_final: bool,
    pub detail: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unanswered(String);

type TokenClient = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

impl Grant {
    /// It has no tokens until [`Self::redeem`] succeeds.
    pub fn new(net: &Net, authority: &Authority, client: Client, scopes: Vec<String>) -> Self {
        Self {
            access_token: String::new(),
            refresh_token: None,
            refresh_at: None,
            scopes,
            client,
            origin: net.url.origin().ascii_serialization().parse().unwrap_or_else(|_| net.url.clone()),
            resource: authority.resource.clone(),
            zone: net.zone(),
            token_endpoint: authority.token_endpoint.clone(),
            revocation_endpoint: authority.revocation_endpoint.clone(),
        }
    }

    pub async fn redeem(
        &mut self,
        env: &Environment,
        code: &str,
        verifier: &str,
        redirect_uri: &str,
    ) -> Result<(), TokenFault> {
        let (client, net) = (self.token_client(), self.net(env));
        let request = client
            .exchange_code(AuthorizationCode::new(code.to_owned()))
            .set_pkce_verifier(PkceCodeVerifier::new(verifier.to_owned()))
            .add_extra_param("redirect_uri", redirect_uri)
            .add_extra_param("resource", self.resource.clone());
        let answer = request.request_async(&net).await;
        self.take(answer.map_err(|error| self.fault(error))?)
    }

    pub async fn refresh(&mut self, env: &Environment, refresh_token: String) -> Result<(), TokenFault> {
        let (client, net, token) = (self.token_client(), self.net(env), RefreshToken::new(refresh_token));
        let request = client.exchange_refresh_token(&token).add_extra_param("resource", self.resource.clone());
        let answer = request.request_async(&net).await;
        self.take(answer.map_err(|error| self.fault(error))?)
    }

    /// The request is built here because `oauth2` refuses to revoke at a loopback address without TLS.
    pub async fn revoke(&self, env: &Environment) -> Revocation {
        let Some(endpoint) = &self.revocation_endpoint else { return Revocation::NotOffered };
        let net = self.net(env);
        let refresh_token = self.refresh_token.as_ref().map(|token| (token, "refresh_token"));
        let mut outcomes = Vec::new();
        for (token, kind) in refresh_token.into_iter().chain([(&self.access_token, "access_token")]) {
            let Ok(request) = self.revocation(endpoint, token, kind) else { return Revocation::Failed };
            outcomes.push(net.submit(request).await.is_ok_and(|response| response.status().is_success()));
        }
        // The first is the token that lasts. Many servers cannot revoke an access token beside it.
        if outcomes[0] { Revocation::Revoked } else { Revocation::Failed }
    }

    /// All that must never be shown.
    pub fn secrets(&self) -> impl Iterator<Item = &String> {
        let all = [&self.access_token].into_iter().chain(&self.refresh_token).chain(&self.client.secret);
        all.filter(|secret| !secret.is_empty())
    }

    fn revocation(&self, endpoint: &Url, token: &str, kind: &str) -> Result<HttpRequest, oauth2::http::Error> {
        let Client { id, secret, secret_in_form } = &self.client;
        let mut request =
            oauth2::http::Request::post(endpoint.as_str()).header("Content-Type", "application/x-www-form-urlencoded");
        let mut form = vec![("token", token), ("token_type_hint", kind)];
        match secret {
            Some(secret) if !secret_in_form => {
                let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
                let pair = BASE64_STANDARD.encode(format!("{}:{}", encoded(id), encoded(secret)));
                request = request.header("Authorization", format!("Basic {pair}"));
            }
            Some(secret) => form.extend([("client_id", id.as_str()), ("client_secret", secret.as_str())]),
            None => form.push(("client_id", id)),
        }
        request.body(form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish().into_bytes())
    }

    fn take(&mut self, answer: BasicTokenResponse) -> Result<(), TokenFault> {
        let token = answer.access_token().secret();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(TokenFault { is_final: false, detail: "access_token cannot be sent in a header".to_owned() });
        }
        self.access_token.clone_from(token);
        if let Some(next) = answer.refresh_token() {
            self.refresh_token = Some(next.secret().clone());
        }
        let in_use = answer.expires_in().map(|life| life - LONGEST_MARGIN.min(life / 10));
        self.refresh_at = in_use.and_then(|time| Utc::now().checked_add_signed(TimeDelta::from_std(time).ok()?));
        Ok(())
    }

    fn fault(&self, error: BasicRequestTokenError<Unanswered>) -> TokenFault {
        use BasicErrorResponseType::{Extension, InvalidRequest};
        let (is_final, mut detail) = match error {
            RequestTokenError::ServerResponse(refusal) => {
                (!matches!(refusal.error(), Extension(_) | InvalidRequest), refusal.to_string())
            }
            RequestTokenError::Request(Unanswered(detail)) | RequestTokenError::Other(detail) => (false, detail),
            // The body may hold tokens, so only the place of the flaw is told.
            RequestTokenError::Parse(flaw, _) => (false, format!("not a token response, at `{}`", flaw.path())),
        };
        for secret in self.secrets() {
            detail = detail.replace(secret, "…");
        }
        TokenFault { is_final, detail }
    }

    fn token_client(&self) -> TokenClient {
        let Client { id, secret, secret_in_form } = self.client.clone();
        let client = BasicClient::new(ClientId::new(id))
            .set_token_uri(TokenUrl::from_url(self.token_endpoint.clone()))
            .set_auth_type(if secret_in_form { AuthType::RequestBody } else { AuthType::BasicAuth });
        match secret {
            Some(secret) => client.set_client_secret(ClientSecret::new(secret)),
            None => client,
        }
    }

    /// Apart from any probe's, so that these requests are no step of layer 1.
    fn net(&self, env: &Environment) -> Net {
        Net::new(self.origin.clone(), Default::default(), env.clone(), Recorder::new()).within(self.zone)
    }
}

impl Net {
    /// A POST to the authorization server. No redirect is followed, since the body holds secrets.
    pub(super) async fn submit(&self, request: HttpRequest) -> Result<HttpResponse, Unanswered> {
        let (head, form) = request.into_parts();
        let url: Url = head.uri.to_string().parse().map_err(|_| Unanswered("unusable address".to_owned()))?;
        let failed = |why: &str| Unanswered(format!("{}: {why}", url.host_str().unwrap_or_default()));
        let exchange = async {
            let sent = self.once(Method::POST, &url, head.headers, form.into()).await;
            let response = sent.map_err(|fault| failed(in_brief(&fault)))?;
            let status = response.status();
            if status.is_server_error() || status.as_u16() == 429 {
                return Err(failed(&format!("HTTP {status}")));
            }
            let bytes = body::whole(response, DOCUMENT_BYTES).await.map_err(|_| failed("incomplete answer"))?;
            let mut answer = HttpResponse::new(bytes);
            *answer.status_mut() = status;
            Ok(answer)
        };
        tokio::time::timeout(ANSWER_WAIT, exchange).await.unwrap_or_else(|_| Err(failed("timeout")))
    }
}

fn in_brief(fault: &HttpFault) -> &str {
    match fault {
        HttpFault::Lookup { detail, .. }
        | HttpFault::Unreachable { detail, .. }
        | HttpFault::Proxy { detail, .. }
        | HttpFault::Tls { detail, .. }
        | HttpFault::Dropped(detail) => detail,
        HttpFault::Refused { .. } => "connection refused",
        HttpFault::Barred(_) => "private address",
        _ => "no answer",
    }
}

impl<'c> AsyncHttpClient<'c> for Net {
    type Error = Unanswered;
    type Future = BoxFuture<'c, Result<HttpResponse, Unanswered>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(self.submit(request))
    }
}
