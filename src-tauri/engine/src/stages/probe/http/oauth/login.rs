//! The authorization code flow, which runs only when the user asks for it.

use std::sync::Arc;
use std::time::Duration;

use oauth2::basic::BasicClient;
use oauth2::{AuthUrl, ClientId, CsrfToken, PkceCodeChallenge, Scope};

use super::callback::{Answer, Callback};
use super::challenge::Challenge;
use super::discovery::{self, Authority};
use super::grant::Grant;
use super::register;
use super::store::{SignIn, Slot};
use crate::model::i18n::Language;
use crate::model::{
    Breakdown, CallChoice, Environment, HttpFault, LaunchPlan, LoginFault, ObstacleKind, RemotePlan, TokenStorage,
};
use crate::stages::probe::http::net::Net;
use crate::stages::probe::http::{connect, prepare};
use crate::stages::probe::record::Recorder;
use crate::stages::probe::{Request, tools};

const SERVER_WAIT: Duration = Duration::from_secs(30);
const USER_WAIT: Duration = Duration::from_secs(10 * 60);

/// A sign-in that waits for the user's browser. Dropping it closes its port.
pub struct Login {
    /// For the user to open.
    pub address: String,
    callback: Callback,
    verifier: String,
    authority: Authority,
    grant: Grant,
    slot: Slot,
    env: Environment,
}

impl Login {
    pub async fn begin(plan: &LaunchPlan) -> Result<Self, LoginFault> {
        let remote = plan.remote().ok_or(LoginFault::NotRemote)?;
        let slot = Slot::of(remote).ok_or(LoginFault::Unreachable)?;
        let net = Arc::new(prepare(remote, &Recorder::new()).await.map_err(|_| LoginFault::Unreachable)?);
        if net.has_credential() {
            return Err(LoginFault::HasCredential);
        }
        if !discovery::is_secure(&net.url) {
            return Err(LoginFault::Insecure);
        }
        let challenge = joined(ask_without_token(plan, remote, &net).await?, slot.last_challenge());
        let (authority, unpublished) = match discovery::discover(&net, &challenge.clone().unwrap_or_default()).await {
            Ok(authority) => (authority, None),
            Err(obstacle) if obstacle.kind != ObstacleKind::NoMetadata => return Err(LoginFault::Obstacle(obstacle)),
            Err(obstacle) => match &challenge {
                None => return Err(LoginFault::NotAsked),
                Some(Challenge { resource_metadata: Some(_), .. }) => return Err(LoginFault::Obstacle(obstacle)),
                Some(_) => (Authority::by_convention(&net.url), Some(obstacle)),
            },
        };

        let settings = &remote.sign_in.settings;
        let choices = [&challenge.unwrap_or_default().scopes, &settings.scopes, &authority.resource_scopes];
        let scopes = choices.into_iter().find(|scopes| !scopes.is_empty()).cloned().unwrap_or_default();
        let callback = Callback::open(settings.redirect_uri.as_deref(), CsrfToken::new_random().into_secret()).await?;
        let client = register::client(&net, &authority, settings, &callback.uri, &scopes).await;
        // Where the endpoints were only assumed, the likelier cause is a server that wants an API key.
        let client = client.map_err(|fault| unpublished.map_or(fault, LoginFault::Obstacle))?;

        let (proof, verifier) = PkceCodeChallenge::new_random_sha256();
        let (address, _) = BasicClient::new(ClientId::new(client.id.clone()))
            .set_auth_uri(AuthUrl::from_url(authority.authorization_endpoint.clone()))
            .authorize_url(|| CsrfToken::new(callback.state.clone()))
            .set_pkce_challenge(proof)
            .add_scopes(scopes.iter().cloned().map(Scope::new))
            .add_extra_param("redirect_uri", &callback.uri)
            .add_extra_param("resource", &authority.resource)
            .url();
        let grant = Grant::new(&net, &authority, client, scopes);
        let (address, verifier, env) = (address.into(), verifier.into_secret(), remote.env.clone());
        Ok(Self { address, callback, verifier, authority, grant, slot, env })
    }

    /// Whether `address` is the one that the browser was sent to at the end of this sign-in.
    pub fn is_answered_by(&self, address: &str) -> bool {
        self.callback.answer_in(address).is_some()
    }

    /// Waits for the browser, or for `pasted` to give the address that a browser on another machine could not open.
    pub async fn finish(
        &self,
        server: &str,
        storage: TokenStorage,
        language: Language,
        pasted: impl Future<Output = String>,
    ) -> Result<TokenStorage, LoginFault> {
        let pasted = async { self.callback.answer_in(&pasted.await) };
        let (answer, browser) = tokio::select! {
            returned = self.callback.wait() => returned.map(|(answer, browser)| (answer, Some(browser)))?,
            Some(answer) = pasted => (answer, None),
            () = tokio::time::sleep(USER_WAIT) => return Err(LoginFault::TimedOut),
        };
        let kept = self.redeem_and_keep(&answer, server, storage).await;
        if let Some(browser) = browser {
            browser.show(&language.text(if kept.is_ok() { "login-page.done" } else { "login-page.failed" })).await;
        }
        kept
    }

    async fn redeem_and_keep(
        &self,
        answer: &Answer,
        server: &str,
        storage: TokenStorage,
    ) -> Result<TokenStorage, LoginFault> {
        let mut grant = self.grant.clone();
        let redeemed = grant.redeem(&self.env, self.code_in(answer)?, &self.verifier, &self.callback.uri).await;
        redeemed.map_err(|fault| LoginFault::Exchange(fault.detail))?;
        let mut sign_in = SignIn { server: server.to_owned(), storage, grant };
        let saved = async { self.slot.lock().await?.save(&mut sign_in).await };
        saved.await.map_err(|fault| LoginFault::CannotStore(fault.to_string()))?;
        Ok(sign_in.storage)
    }

    /// The issuer comes first: even an error means nothing if another authorization server sent it.
    fn code_in<'a>(&self, answer: &'a Answer) -> Result<&'a str, LoginFault> {
        let get = |name: &str| answer.get(name).map(String::as_str);
        match get("iss") {
            Some(issuer) if issuer != self.authority.issuer => Err(LoginFault::WrongIssuer(format!("iss: {issuer}"))),
            None if self.authority.sends_issuer => Err(LoginFault::WrongIssuer("iss: null".to_owned())),
            _ => get("code").filter(|_| get("error").is_none()).ok_or_else(|| {
                let words: Vec<_> = [get("error"), get("error_description")].into_iter().flatten().collect();
                LoginFault::Denied(words.join(": "))
            }),
        }
    }
}

/// Goes as far as the list of tools, and gives the challenge if the server stops it on the way.
async fn ask_without_token(
    plan: &LaunchPlan,
    remote: &RemotePlan,
    net: &Arc<Net>,
) -> Result<Option<Challenge>, LoginFault> {
    let choose = &|_: &_, _: &[_]| CallChoice::NotWanted;
    let request = Request { plan, wait: SERVER_WAIT, choose, gate: None, tell: &|_| {} };
    let reached = match connect(&request, remote, net).await {
        Ok((mut session, handshake)) => {
            let listed = match handshake {
                Ok(handshake) => tools::list(&mut session, &handshake).await.map(drop),
                Err(breakdown) => Err(breakdown),
            };
            session.close().await;
            listed
        }
        Err(breakdown) => Err(breakdown),
    };
    match reached {
        Err(Breakdown::Http(HttpFault::Status(refusal))) if refusal.wants_credential() => {
            Ok(Some(Challenge::parse(&refusal.challenge.unwrap_or_default())))
        }
        Ok(()) | Err(Breakdown::Rpc(_)) => Ok(None),
        Err(_) => Err(LoginFault::Unreachable),
    }
}

/// What the server asks for now, and what it asked of the last probe that it stopped.
fn joined(now: Option<Challenge>, earlier: Option<Challenge>) -> Option<Challenge> {
    match (now, earlier) {
        (Some(mut now), Some(earlier)) => {
            now.add_scopes(&earlier.scopes);
            Some(now)
        }
        (now, earlier) => now.or(earlier),
    }
}
