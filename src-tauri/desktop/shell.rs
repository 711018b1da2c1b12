//! What the window's commands and the tray share.

use std::sync::Arc;

use tauri::async_runtime::{Mutex, spawn_blocking};
use tokio::sync::{Notify, watch};
use trilight_engine::app::bundle::Bundle;
use trilight_engine::app::monitor::Monitor;
use trilight_engine::app::repair::Repairer;
use trilight_engine::app::report::Dashboard;
use trilight_engine::app::{App, Server, SettingsEdit, StoreError};
use trilight_engine::model::Query;

use crate::failure::Failure;

pub struct Shell {
    pub app: App,
    pub monitor: Monitor,
    pub repairer: Arc<Repairer>,
    pub demo: bool,
    /// What the tray and the window show. `None` until the files have first been read.
    pub dashboard: watch::Sender<Option<Dashboard>>,
    /// The server that the user chose in the tray or a notification, until the window has shown it.
    pub wanted: watch::Sender<Option<String>>,
    /// The bundle that the user has seen, which is the only one that can be saved.
    pub previewed: Mutex<Option<Bundle>>,
    /// Ends the sign-in that waits for the browser, if one does.
    pub sign_in_given_up: Notify,
}

impl Shell {
    pub fn new(app: App, monitor: Monitor, demo: bool) -> Self {
        Self {
            repairer: Arc::new(app.repairer(Query::default())),
            dashboard: watch::Sender::new(None),
            wanted: watch::Sender::new(None),
            previewed: Mutex::default(),
            sign_in_given_up: Notify::new(),
            app,
            monitor,
            demo,
        }
    }

    pub fn server(&self, id: &str) -> Result<Arc<Server>, Failure> {
        self.monitor.survey().by_id(id).cloned().ok_or(Failure::Gone)
    }

    /// Nothing is launched before the user has seen what would be.
    pub fn require_consent(&self) -> Result<(), Failure> {
        if self.app.settings().consented { Ok(()) } else { Err(Failure::NoConsent) }
    }

    /// Runs `work` off the async threads, where it would add to the handshake times being measured.
    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&App) -> T + Send + 'static) -> Result<T, Failure> {
        let app = self.app.clone();
        Ok(spawn_blocking(move || work(&app)).await?)
    }

    /// The same for a change, which the monitor then acts on.
    pub async fn write(
        &self,
        work: impl FnOnce(&App) -> Result<(), StoreError> + Send + 'static,
    ) -> Result<(), Failure> {
        self.read(work).await??;
        self.monitor.refresh().await;
        Ok(())
    }

    pub async fn change_settings(&self, edit: SettingsEdit) -> Result<(), Failure> {
        self.write(|app| app.change_settings(&[edit]).map(drop)).await
    }
}
