//! Ends a sign-in, at the authorization server and here.

use std::io;

use super::store::Slot;
use crate::model::{Environment, Revocation};

/// The tokens are forgotten even if they cannot be revoked.
pub async fn logout(slot: &Slot, env: &Environment) -> io::Result<Revocation> {
    let locked = slot.lock().await?;
    let revocation = match locked.load().await {
        Ok(Some(sign_in)) => sign_in.grant.revoke(env).await,
        Ok(None) | Err(_) => Revocation::Failed,
    };
    locked.forget().await?;
    Ok(revocation)
}
