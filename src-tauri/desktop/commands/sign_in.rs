//! Trilight's own sign-in to a remote server. The page never sees the address that is opened, nor a token.

use trilight_engine::app::{LoginFailure, LoginOptions};
use trilight_engine::model::{Revocation, TokenStorage};

use super::{Answer, Shell};
use crate::failure::Failure;

/// Ends when the user has signed in and the server has been probed. `None` if the user gave up.
#[tauri::command]
pub async fn sign_in(shell: Shell<'_>, id: String) -> Answer<Option<TokenStorage>> {
    shell.require_consent()?;
    let server = shell.server(&id)?;
    let failed = |failure: LoginFailure| Failure::SignIn(failure.message(shell.app.language()));
    let signing_in = async {
        let login = shell.app.begin_login(&server, LoginOptions::default()).await.map_err(failed)?;
        tauri_plugin_opener::open_url(login.address(), None::<&str>).map_err(|cause| Failure::Browser(cause.into()))?;
        login.finish(std::future::pending()).await.map_err(failed)
    };
    // One at a time: an earlier one may hold the port that this one needs.
    shell.sign_in_given_up.notify_waiters();
    let storage = tokio::select! {
        finished = signing_in => finished?,
        () = shell.sign_in_given_up.notified() => return Ok(None),
    };
    shell.app.probe_after_sign_in(&shell.monitor, &server).await;
    Ok(Some(storage))
}

#[tauri::command]
pub async fn cancel_sign_in(shell: Shell<'_>) -> Answer {
    shell.sign_in_given_up.notify_waiters();
    Ok(())
}

#[tauri::command]
pub async fn sign_out(shell: Shell<'_>, id: String) -> Answer<Vec<Revocation>> {
    let server = shell.server(&id)?;
    let outcomes = shell.app.logout(&server).await.map_err(Failure::SignOut)?;
    if shell.require_consent().is_ok() {
        shell.app.probe_after_sign_in(&shell.monitor, &server).await;
    }
    Ok(outcomes)
}
