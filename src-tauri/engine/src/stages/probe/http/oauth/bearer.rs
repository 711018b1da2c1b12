//! Lends Trilight's own sign-in to one probe, and refreshes it at most once.

use std::time::Instant;

use chrono::Utc;
use parking_lot::Mutex;
use reqwest::header::HeaderValue;

use super::challenge::Challenge;
use super::store::{SignIn, Slot};
use crate::model::{Environment, Lapse, RemotePlan, Stage};
use crate::stages::probe::record::Recorder;

pub struct Bearer {
    slot: Slot,
    env: Environment,
    record: Recorder,
    held: Mutex<Held>,
    /// Two requests of one probe can be refused at the same time.
    renewing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Held {
    sign_in: Option<SignIn>,
    /// Set once a refresh has been tried or found impossible: what a 401 means from then on.
    lapse: Option<Lapse>,
}

impl Bearer {
    /// It has no token if Trilight is not signed in to this address.
    pub async fn of(plan: &RemotePlan, record: &Recorder) -> Option<Self> {
        let (slot, env, record) = (Slot::of(plan)?, plan.env.clone(), record.clone());
        let bearer = Self { slot, env, record, held: Mutex::default(), renewing: Default::default() };
        if bearer.slot.is_filled() {
            bearer.fetch(None).await;
        }
        Some(bearer)
    }

    pub fn header(&self) -> Option<HeaderValue> {
        let mut header = HeaderValue::try_from(format!("Bearer {}", self.token()?)).ok()?;
        header.set_sensitive(true);
        Some(header)
    }

    pub fn token(&self) -> Option<String> {
        self.held.lock().sign_in.as_ref().map(|sign_in| sign_in.grant.access_token.clone())
    }

    /// A refusal may repeat the token, and no redactor would know the half that an excerpt keeps of a long one.
    pub fn without_token(&self, body: Vec<u8>) -> Vec<u8> {
        match (self.token(), str::from_utf8(&body)) {
            (Some(token), Ok(text)) => text.replace(&token, "…").into_bytes(),
            _ => body,
        }
    }

    /// Whether there is now another token than the one that the server has rejected.
    pub async fn renew(&self, rejected: String) -> bool {
        let _turn = self.renewing.lock().await;
        let may_refresh = self.held.lock().lapse.is_none();
        if may_refresh && self.token().as_ref() == Some(&rejected) {
            let began = Instant::now();
            self.fetch(Some(rejected.clone())).await;
            // The authorization server's time is no part of the server's handshake.
            let mut record = self.record.lock();
            if record.steps.iter().all(|step| step.stage != Stage::Handshake) {
                record.origin += began.elapsed();
            }
        }
        self.token().is_some_and(|token| token != rejected)
    }

    /// The server has let a request with the token through, so the lights rest on it.
    pub fn note_accepted(&self) {
        self.record.lock().own_sign_in = self.held.lock().sign_in.as_ref().map(|sign_in| sign_in.storage);
    }

    /// For a 401 or a 403. Keeps what it asks for until the next sign-in, and says whether it is about the present one.
    pub fn refused(&self, status: u16, header: Option<&str>) -> Option<Lapse> {
        let held = self.held.lock();
        let mut challenge = Challenge::parse(header.unwrap_or_default());
        if let Some(sign_in) = &held.sign_in {
            challenge.add_scopes(&sign_in.grant.scopes);
        }
        if header.is_some() {
            self.slot.remember(&challenge);
        }
        match (&held.sign_in, &held.lapse) {
            (None, unreadable) => unreadable.clone().filter(|_| status == 401 || header.is_some()),
            (Some(_), _) if challenge.needs_more_scope => Some(Lapse::NeedsScope),
            (Some(_), Some(lapse)) if status == 401 => Some(lapse.clone()),
            (Some(_), _) => Some(Lapse::Refused),
        }
    }

    async fn fetch(&self, rejected: Option<String>) {
        // A task of its own, since a probe that is dropped must not lose a refresh token that works only once.
        let fetched = tokio::spawn(current(self.slot.clone(), self.env.clone(), rejected)).await;
        let held = fetched.unwrap_or_else(|fault| Err(fault.into())).unwrap_or_else(|fault| {
            tracing::warn!(%fault, "a sign-in cannot be read");
            Held { sign_in: None, lapse: Some(Lapse::Unreadable(fault.to_string())) }
        });
        let secrets = held.sign_in.iter().flat_map(|sign_in| sign_in.grant.secrets());
        let as_headers = secrets.map(|secret| ("Authorization".to_owned(), format!("Bearer {secret}")));
        self.record.lock().helper_headers.extend(as_headers);
        *self.held.lock() = held;
    }
}

/// The stored sign-in, refreshed if it is due. Under the lock, a process that comes second finds the first one's token.
async fn current(slot: Slot, env: Environment, rejected: Option<String>) -> std::io::Result<Held> {
    let locked = slot.lock().await?;
    let Some(mut sign_in) = locked.load().await? else { return Ok(Held::default()) };
    let grant = &mut sign_in.grant;
    let is_rejected = rejected.as_ref() == Some(&grant.access_token);
    if !is_rejected && grant.refresh_at.is_none_or(|due| Utc::now() < due) {
        return Ok(Held { sign_in: Some(sign_in), lapse: None });
    }
    let Some(refresh_token) = grant.refresh_token.clone() else {
        return Ok(Held { sign_in: Some(sign_in), lapse: Some(Lapse::Expired) });
    };
    let lapse = match grant.refresh(&env, refresh_token).await {
        Ok(()) => Lapse::Refused,
        Err(fault) if fault.is_final => {
            grant.refresh_token = None;
            Lapse::Expired
        }
        Err(fault) => return Ok(Held { sign_in: Some(sign_in), lapse: Some(Lapse::RefreshFailed(fault.detail)) }),
    };
    if let Err(fault) = locked.save(&mut sign_in).await {
        tracing::warn!(%fault, "a refreshed sign-in was not stored");
    }
    Ok(Held { sign_in: Some(sign_in), lapse: Some(lapse) })
}
