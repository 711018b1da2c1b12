//! Sends one HTTP request: through the right proxy, along its redirects, with configured headers for one origin only.

use std::collections::HashMap;
use std::sync::OnceLock;

use bytes::Bytes;
use hyper_util::client::proxy::matcher::Intercept;
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Method, Proxy, Response, StatusCode, redirect};
use tower::util::MapResponseLayer;
use url::{Origin, Url};

use super::fault::root_cause;
use super::oauth::Bearer;
use super::reach::{Resolver, Zone};
use super::{body, proxy, tls};
use crate::model::redact::is_secret_name;
use crate::model::{Channel, Environment, HttpFault, Stage, TlsFault};
use crate::stages::probe::record::Recorder;

const REDIRECTS: usize = 5;

pub(super) struct Net {
    pub url: Url,
    pub record: Recorder,
    /// Trilight's own sign-in, which goes wherever the configured headers do.
    pub bearer: Option<Bearer>,
    configured: HeaderMap,
    env: Environment,
    /// Where the server is, known from its first answer.
    zone: OnceLock<Zone>,
    clients: Mutex<HashMap<Origin, Client>>,
}

/// Later pairs replace earlier ones of the same name.
pub(super) fn header_map<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<HeaderMap, HttpFault> {
    let mut headers = HeaderMap::new();
    for (name, value) in pairs {
        let pair = HeaderName::try_from(name).ok().zip(HeaderValue::from_str(value.trim()).ok());
        let (name, value) = pair.ok_or_else(|| HttpFault::BadHeader(name.to_owned()))?;
        headers.insert(name, value);
    }
    Ok(headers)
}

/// Without the parts that may hold a credential.
pub(super) fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

impl Net {
    pub fn new(url: Url, configured: HeaderMap, env: Environment, record: Recorder) -> Self {
        Self { url, record, bearer: None, configured, env, zone: OnceLock::new(), clients: Mutex::default() }
    }

    /// For a server whose zone is known from an earlier answer.
    pub fn within(self, zone: Zone) -> Self {
        Self { zone: zone.into(), ..self }
    }

    pub fn zone(&self) -> Zone {
        self.zone.get().copied().unwrap_or(Zone::Public)
    }

    pub fn has_credential(&self) -> bool {
        self.configured.keys().any(|name| name == "cookie" || is_secret_name(name.as_str()))
            || self.url.query_pairs().any(|(name, _)| is_secret_name(&name))
            || !self.url.username().is_empty()
            || self.url.password().is_some()
    }

    /// A request of the protocol, with the configured headers.
    pub async fn send(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response, HttpFault> {
        let attempt = || self.follow(method.clone(), url.clone(), headers.clone(), body.clone(), true);
        let signed_in = self.bearer.as_ref().and_then(|bearer| Some((bearer, bearer.token()?)));
        let mut response = attempt().await?;
        let Some((bearer, token)) = signed_in else { return Ok(response) };
        // The end of a session is not waited for, so a refresh begun for it could be cut short.
        if response.status() == StatusCode::UNAUTHORIZED && method != Method::DELETE && bearer.renew(token).await {
            response = attempt().await?;
        }
        if !matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            bearer.note_accepted();
        }
        Ok(response)
    }

    /// A document at an address that the server chose. Nothing configured goes with it.
    pub async fn fetch(&self, url: Url) -> Result<Response, HttpFault> {
        self.follow(Method::GET, url, header_map([("Accept", "application/json")])?, Bytes::new(), false).await
    }

    fn credentials(&self) -> HeaderMap {
        let mut headers = self.configured.clone();
        if let Some(token) = self.bearer.as_ref().and_then(Bearer::header) {
            headers.insert(AUTHORIZATION, token);
        }
        headers
    }

    async fn follow(
        &self,
        method: Method,
        mut url: Url,
        headers: HeaderMap,
        body: Bytes,
        is_protocol: bool,
    ) -> Result<Response, HttpFault> {
        // Once a request has left the server's origin, whatever goes wrong is put down to that redirect.
        let mut departure = None;
        let mut hops = 0;
        loop {
            let mut all = if is_protocol && departure.is_none() { self.credentials() } else { HeaderMap::new() };
            all.extend(headers.clone());
            let response = match self.once(method.clone(), &url, all, body.clone()).await {
                Ok(response) => response,
                Err(barred @ HttpFault::Barred(_)) => return Err(barred),
                Err(fault) => return Err(departure.filter(|_| is_protocol).unwrap_or(fault)),
            };
            let status = response.status().as_u16();
            let location = response.headers().get(LOCATION).and_then(|target| url.join(target.to_str().ok()?).ok());
            let Some(target) = location.filter(|_| response.status().is_redirection()) else {
                let lost_credential = matches!(status, 401 | 403) && self.has_credential();
                return departure.filter(|_| is_protocol && lost_credential).map_or(Ok(response), Err);
            };
            let fault = HttpFault::Redirect { status, target: shown(&target) };
            hops += 1;
            // Clients repeat a POST only after 307 and 308. After the others they send GET, and lose the message.
            if hops > REDIRECTS || (method != Method::GET && !matches!(status, 307 | 308)) {
                return Err(fault);
            }
            if target.origin() != self.url.origin() {
                departure.get_or_insert(fault);
            }
            url = target;
        }
    }

    /// One request, with no header added and no redirect followed.
    pub async fn once(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response, HttpFault> {
        let host = url.host_str().unwrap_or_default();
        let guard = (url.origin() != self.url.origin()).then(|| self.zone());
        if guard.zip(Zone::named_by(url)).is_some_and(|(server, target)| !server.admits(target)) {
            return Err(HttpFault::Barred(host.to_owned()));
        }
        let route = proxy::for_url(url, &self.env);
        let proxy = route.as_ref().and_then(|route| route.uri().authority()).map(ToString::to_string);
        // The proxy's own name is the user's choice, so it is not filtered.
        let client = self.client(url, route.as_ref(), guard.filter(|_| route.is_none()))?;
        let mut request = client.request(method.clone(), url.clone()).headers(headers);
        if !body.is_empty() {
            request = request.body(body);
        }
        let response = request.send().await.map_err(|error| {
            self.record.note(Channel::Event, format!("{method} {host}: {}", root_cause(&error)));
            HttpFault::of(&error, format!("{host}:{}", url.port_or_known_default().unwrap_or_default()), proxy.clone())
        })?;

        let status = response.status();
        let peer = response.remote_addr().filter(|_| proxy.is_none()).map(|peer| Zone::of(peer.ip()));
        self.zone.get_or_init(|| peer.or(Zone::named_by(url)).unwrap_or(Zone::Public));
        self.record
            .note(Channel::Event, format!("{method} {host}: {status} {}", body::media_type(&response)).trim_end());
        // Through a tunnel, every status is the server's own.
        let is_proxys_own = url.scheme() == "http" && matches!(status.as_u16(), 407 | 502..=504);
        if let Some(proxy) = proxy.filter(|_| is_proxys_own) {
            return Err(HttpFault::Proxy { proxy, detail: format!("HTTP {status}") });
        }
        self.record.step(Stage::HttpStatus);
        Ok(response)
    }

    fn client(&self, url: &Url, route: Option<&Intercept>, guard: Option<Zone>) -> Result<Client, HttpFault> {
        let mut clients = self.clients.lock();
        if let Some(client) = clients.get(&url.origin()) {
            return Ok(client.clone());
        }
        let unusable = |detail: String| HttpFault::Tls { fault: TlsFault::Handshake, detail };
        let (record, connected) =
            (self.record.clone(), if url.scheme() == "https" { Stage::Tls } else { Stage::Connection });
        let mut builder = Client::builder()
            .user_agent(concat!("trilight/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .no_proxy()
            .dns_resolver(Resolver { guard, record: self.record.clone() })
            .tls_backend_preconfigured(tls::config(&self.env, &self.record).map_err(|e| unusable(e.to_string()))?)
            .connector_layer(MapResponseLayer::new(move |connection| {
                record.step(connected);
                connection
            }));
        if let Some(route) = route {
            let scheme = route.uri().scheme_str().unwrap_or_default();
            let proxy = Proxy::all(route.uri().to_string()).ok().filter(|_| scheme.starts_with("http"));
            let proxy = proxy.ok_or_else(|| HttpFault::UnsupportedScheme(scheme.to_owned()))?;
            builder = builder.proxy(route.basic_auth().cloned().into_iter().fold(proxy, Proxy::custom_http_auth));
        }
        let client = builder.build().map_err(|error| unusable(root_cause(&error)))?;
        clients.insert(url.origin(), client.clone());
        Ok(client)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;

    #[tokio::test]
    async fn a_public_server_cannot_send_a_request_to_loopback() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let server = "https://mcp.example.test/".parse().unwrap();
        let net = Net::new(server, HeaderMap::new(), Environment::new(Os::Linux), Recorder::new());
        for host in ["127.0.0.1", "localhost"] {
            let url = format!("http://{host}:{}/", listener.local_addr().unwrap().port());
            assert_eq!(net.fetch(url.parse().unwrap()).await.unwrap_err(), HttpFault::Barred(host.to_owned()));
        }
        assert_eq!(listener.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
}
