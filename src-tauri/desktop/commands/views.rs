//! The commands that only read.

use serde::Serialize;
use trilight_engine::app::bundle::{self, ChecklistItem};
use trilight_engine::app::repair;
use trilight_engine::app::report::{Chart, ConfigHistory, Dashboard, ServerDetail, Span};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::{ClientId, Cost};

use super::{Answer, Shell, servers};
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ServerPage {
    detail: ServerDetail,
    history: ConfigHistory,
    checklist: Vec<ChecklistItem>,
    /// The cost of a recipe's call that one click may permit.
    permissible: Option<Cost>,
    repairable: bool,
    updatable: bool,
    /// The repair that undo would take back.
    undoable: Option<String>,
}

#[tauri::command]
pub async fn words(shell: Shell<'_>) -> Answer<Words> {
    let language = shell.read(|engine| engine.language()).await?;
    Ok(Words { language, sources: language.sources() })
}

#[tauri::command]
pub async fn overview(shell: Shell<'_>) -> Answer<Overview> {
    let dashboard = shell.dashboard.subscribe().wait_for(Option::is_some).await.ok().and_then(|ready| ready.clone());
    Ok(Overview {
        dashboard: dashboard.ok_or(Failure::Gone)?,
        language: shell.read(|engine| engine.language()).await?,
        demo: shell.demo,
        clients: ClientId::ALL.iter().copied().map(Client::from).collect(),
        wanted: shell.wanted.send_replace(None),
    })
}

/// `None` for a server that has just been removed.
#[tauri::command]
pub async fn server_page(shell: Shell<'_>, id: String) -> Answer<Option<ServerPage>> {
    let (survey, repairer) = (shell.monitor.survey(), shell.repairer.clone());
    shell
        .read(move |engine| {
            let (server, detail) = (survey.by_id(&id)?, ServerDetail::new(engine, &survey, &id)?);
            let status = engine.detailed_status(server);
            Some(ServerPage {
                history: ConfigHistory::of(engine, server),
                checklist: bundle::checklist(engine, &status),
                permissible: servers::permissible(&status),
                repairable: repair::is_repairable(engine, &status),
                updatable: repair::is_updatable(engine, server),
                undoable: repairer.undoable(Some(&id)),
                detail,
            })
        })
        .await
}

#[tauri::command]
pub async fn chart(shell: Shell<'_>, id: String, span: Span, width: u32) -> Answer<Chart> {
    let server = shell.server(&id)?;
    Ok(shell.read(move |engine| Chart::at_width(engine, &server, span, engine.language(), width)).await??)
}
