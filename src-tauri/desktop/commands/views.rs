//! The commands that only read.

use serde::Serialize;
use trilight_engine::app::ServerPage;
use trilight_engine::app::report::{Chart, Dashboard, ServerUsage, Span};
use trilight_engine::model::ClientId;
use trilight_engine::model::i18n::Language;

use super::{Answer, Shell};
use crate::failure::Failure;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Words {
    language: Language,
    sources: &'static [&'static str],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Overview {
    dashboard: Dashboard,
    language: Language,
    demo: bool,
    clients: Vec<Client>,
    /// What the user has just chosen in the tray.
    wanted: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Client {
    id: ClientId,
    title: &'static str,
}

impl From<ClientId> for Client {
    fn from(id: ClientId) -> Self {
        Self { id, title: id.title() }
    }
}

#[tauri::command]
pub async fn words(shell: Shell<'_>) -> Answer<Words> {
    let language = shell.read(|app| app.language()).await?;
    Ok(Words { language, sources: language.sources() })
}

#[tauri::command]
pub async fn overview(shell: Shell<'_>) -> Answer<Overview> {
    let dashboard = shell.dashboard.subscribe().wait_for(Option::is_some).await.ok().and_then(|ready| ready.clone());
    Ok(Overview {
        dashboard: dashboard.ok_or(Failure::Gone)?,
        language: shell.read(|app| app.language()).await?,
        demo: shell.demo,
        clients: ClientId::ALL.iter().copied().map(Client::from).collect(),
        wanted: shell.wanted.send_replace(None),
    })
}

/// `None` for a server that has just been removed.
#[tauri::command]
pub async fn server_page(shell: Shell<'_>, id: String) -> Answer<Option<ServerPage>> {
    let survey = shell.monitor.survey();
    shell.read(move |app| app.server_page(&survey, &id)).await
}

#[tauri::command]
pub async fn chart(shell: Shell<'_>, id: String, span: Span, width: u32) -> Answer<Chart> {
    let server = shell.server(&id)?;
    Ok(shell.read(move |app| app.chart(&server, span, width)).await??)
}

#[tauri::command]
pub async fn calls_chart(shell: Shell<'_>, id: String, span: Span, width: u32) -> Answer<String> {
    let server = shell.server(&id)?;
    Ok(shell.read(move |app| app.calls_chart(&server, span, width)).await??)
}

#[tauri::command]
pub async fn usage(shell: Shell<'_>) -> Answer<Vec<ServerUsage>> {
    let survey = shell.monitor.survey();
    Ok(shell.read(move |app| app.stored_usage(&survey)).await??)
}
