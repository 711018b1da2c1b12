//! Signs Trilight in to a remote server, so that a probe can get past its 401.

use std::sync::Arc;

use super::error::Error;
use super::handle::App;
use super::monitor::Monitor;
use super::survey;
use crate::engine::{CallPolicy, NameError, ProbeOptions, Server, Trigger};
use crate::model::cause::{Cause, SignInRequired};
use crate::model::i18n::Language;
use crate::model::machine::Machine;
use crate::model::redact::Redacted;
use crate::model::{Endpoint, Finding, LoginFault, OAuthSettings, ObstacleKind, Os, Query, TokenStorage};
use crate::stages::probe::{Login, Slot};

const LONGEST_DETAIL: usize = 600;

/// What the user gives in place of the entry's own OAuth settings.
#[derive(Default)]
pub struct LoginOptions {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub client_metadata: Option<String>,
    /// The loopback port that the browser returns to.
    pub port: Option<u16>,
}

/// A sign-in that waits for the user's browser. Dropping it gives the sign-in up.
pub struct PendingLogin {
    app: App,
    server: Server,
    login: Login,
}

#[derive(Debug, thiserror::Error)]
#[error("the sign-in failed: {id}")]
pub struct LoginFailure {
    /// A Fluent message with a remedy.
    id: String,
    detail: Option<Redacted>,
}

impl App {
    /// The server that `name` means. Several will do if they have one address, since they then share the sign-in.
    pub fn server_to_log_in(&self, query: &Query, name: &str) -> Result<Arc<Server>, Error> {
        let mut named = survey::read_and_record(&self.engine, query).named(&[name.to_owned()])?;
        named.sort_by_key(|server| (server.remote().is_none(), server.hold.is_some()));
        let slots: Vec<_> = named.iter().filter_map(|server| Slot::of(server.remote()?)).collect();
        if slots.windows(2).any(|pair| pair[0] != pair[1]) {
            let ids = named.iter().map(|server| server.id.clone()).collect();
            return Err(NameError::Ambiguous { name: name.to_owned(), ids }.into());
        }
        Ok(named.swap_remove(0))
    }

    /// Finds the authorization server, and registers with it if need be.
    pub async fn begin_login(&self, server: &Server, options: LoginOptions) -> Result<PendingLogin, LoginFailure> {
        let mut server = server.without_proxy();
        if server.hold.is_some() {
            return Err(LoginFailure::new(&LoginFault::Held, &server));
        }
        if let Some(Endpoint::Remote(remote)) = &mut server.plan.endpoint {
            options.apply_to(&mut remote.sign_in.settings);
        }
        let login = Login::begin(&server.plan).await.map_err(|fault| LoginFailure::new(&fault, &server))?;
        Ok(PendingLogin { app: self.clone(), server, login })
    }

    /// Shows what a new or ended sign-in has changed, for every server at that address. It launches no proxy.
    pub async fn probe_after_sign_in(&self, monitor: &Monitor, server: &Server) {
        let slot = |server: &Server| Slot::of(server.remote()?);
        let survey = monitor.survey();
        let sharing = survey.servers.iter().filter(|other| slot(other).is_some() && slot(other) == slot(server));
        for other in sharing {
            let is_named = other.id == server.id && other.behind.is_none();
            let options = match is_named {
                true => ProbeOptions::default(),
                false if other.id == server.id => ProbeOptions { trigger: Trigger::Sweep, ..Default::default() },
                false if !other.is_scheduled() => continue,
                false => ProbeOptions { trigger: Trigger::Sweep, call: CallPolicy::WhenDue, ..Default::default() },
            };
            monitor.probe(&other.id, &options).await;
        }
    }
}

impl LoginOptions {
    fn apply_to(self, settings: &mut OAuthSettings) {
        // The entry's secret belongs to the entry's client.
        if self.client_id.is_some() || self.client_metadata.is_some() {
            settings.client_id = self.client_id;
            settings.client_metadata = self.client_metadata;
            settings.client_secret = None;
        }
        if self.client_secret.is_some() {
            settings.client_secret = self.client_secret;
        }
        if let Some(port) = self.port {
            settings.redirect_uri = Some(format!("http://127.0.0.1:{port}/callback"));
        }
    }
}

impl PendingLogin {
    /// For the user's browser.
    pub fn address(&self) -> &str {
        &self.login.address
    }

    /// Whether `address` is the one that the browser was sent to at the end.
    pub fn is_answered_by(&self, address: &str) -> bool {
        self.login.is_answered_by(address)
    }

    /// Waits for the browser, or for `pasted` to give the address that a browser on another machine could not open.
    pub async fn finish(&self, pasted: impl Future<Output = String>) -> Result<TokenStorage, LoginFailure> {
        let (storage, language) = (best_storage(self.app.machine()), self.app.language());
        let finished = self.login.finish(&self.server.id, storage, language, pasted).await;
        finished.map_err(|fault| LoginFailure::new(&fault, &self.server))
    }
}

/// On Linux the keychain belongs to a login session, and a process outside any session has none.
fn best_storage(machine: &Machine) -> TokenStorage {
    let in_session = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"].iter().any(|name| machine.env.get(name).is_some());
    if in_session || machine.os != Os::Linux { TokenStorage::Keychain } else { TokenStorage::File }
}

impl LoginFailure {
    fn new(fault: &LoginFault, server: &Server) -> Self {
        let id = match fault {
            LoginFault::Obstacle(obstacle) if obstacle.kind == ObstacleKind::NoRegistration => {
                "login-failed--no-registration".to_owned()
            }
            LoginFault::Obstacle(obstacle) => format!("sign-in-required--{}", obstacle.kind),
            other => format!("login-failed--{}", <&str>::from(other)),
        };
        let detail = fault.detail().filter(|detail| !detail.is_empty());
        Self { id, detail: detail.map(|detail| server.redactor.text(detail).clipped(LONGEST_DETAIL)) }
    }

    /// What happened, the decisive line, and the next step.
    pub fn message(&self, language: Language) -> String {
        let mut lines = vec![language.text(&self.id)];
        lines.extend(self.detail.as_ref().map(|detail| detail.as_str().to_owned()));
        lines.push(language.text(&format!("{}.remedy", self.id)));
        lines.join("\n")
    }
}

/// Whether signing Trilight in is the next step after this finding.
pub(super) fn mends(finding: &Finding, server: &Server) -> bool {
    use SignInRequired::{Lapsed, NeedsScope, Plain, RefreshFailed, Refused, Unreadable};
    let Some(Cause::SignInRequired(cause)) = finding.cause() else { return false };
    server.remote().is_some() && matches!(cause, Plain | Lapsed | Refused | NeedsScope | RefreshFailed | Unreadable)
}
