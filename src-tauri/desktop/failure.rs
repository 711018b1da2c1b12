//! Why the program, or something that the window asked of it, did not work.

use std::io;
use std::path::PathBuf;

use serde::{Serialize, Serializer};
use trilight_engine::app::StoreError;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::machine::NoHome;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("the server or file is no longer there")]
    Gone,
    #[error("the server changed after the window showed it")]
    Changed,
    #[error("monitoring has not been started")]
    NoConsent,
    #[error("there is no display")]
    NoDisplay,
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Demo(io::Error),
    #[error("{cause}")]
    Open { path: PathBuf, cause: Box<tauri_plugin_opener::Error> },
    #[error("{cause}")]
    Save { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Login(#[from] auto_launch::Error),
    /// Already in the user's language.
    #[error("{0}")]
    SignIn(String),
    #[error(transparent)]
    SignOut(io::Error),
    #[error(transparent)]
    Browser(Box<tauri_plugin_opener::Error>),
    #[error(transparent)]
    Tauri(#[from] tauri::Error),
}

/// A Fluent message and its parameters. The window words it as [`Failure::message`] does.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unworded {
    id: &'static str,
    path: String,
    cause: String,
}

impl Failure {
    fn unworded(&self) -> Unworded {
        let (id, path) = match self {
            Self::Gone => ("desktop-gone", None),
            Self::Changed => ("desktop-changed", None),
            Self::NoConsent => ("desktop-no-consent", None),
            Self::NoDisplay => ("desktop-no-display", None),
            Self::NoHome(_) => ("desktop-no-home", None),
            Self::Store(_) => ("store-failed", None),
            Self::Demo(_) => ("desktop-demo-failed", None),
            Self::Open { path, .. } => ("desktop-open-failed", Some(path)),
            Self::Save { path, .. } => ("desktop-save-failed", Some(path)),
            Self::Login(_) => ("desktop-login-failed", None),
            Self::SignIn(_) => ("desktop-sign-in-failed", None),
            Self::SignOut(_) => ("logout-failed", None),
            Self::Browser(_) => ("desktop-no-browser", None),
            Self::Tauri(_) => ("desktop-failed", None),
        };
        Unworded { id, path: path.map(|path| path.display().to_string()).unwrap_or_default(), cause: self.to_string() }
    }

    pub fn message(&self, language: Language) -> String {
        if let Self::Store(error) = self {
            return error.message(language);
        }
        let Unworded { id, path, cause } = self.unworded();
        language.format(id, &[("path", &path), ("cause", &cause)])
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.unworded().serialize(serializer)
    }
}

/// A line on stderr, which may be full, closed or absent.
pub fn tell(message: impl std::fmt::Display) {
    use std::io::Write;
    if let Err(error) = writeln!(std::io::stderr(), "trilight-desktop: {message}") {
        tracing::warn!(%error, %message, "cannot write to stderr");
    }
}
