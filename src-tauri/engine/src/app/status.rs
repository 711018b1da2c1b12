//! Where servers stand by their stored results. It launches nothing and writes nothing.

use serde::Serialize;
use ts_rs::TS;

use super::bundle::{self, ChecklistItem};
use super::error::Error;
use super::handle::App;
use super::repair;
use super::report::{ApprovalRequest, ConfigHistory, ServerDetail, ServerUsage};
use super::results::Results;
use super::tool_diff::ToolDiff;
use super::{login, logout, survey};
use crate::engine::Survey;
use crate::model::{Cost, Query, Suggestion};

/// All that is known of one server.
#[derive(Serialize, TS)]
pub struct ServerPage {
    pub detail: ServerDetail,
    pub history: ConfigHistory,
    /// For a server that waits for approval.
    pub approval: Option<ApprovalRequest>,
    /// `None` where the store cannot be read.
    pub usage: Option<ServerUsage>,
    pub tool_changes: Option<ToolDiff>,
    pub checklist: Vec<ChecklistItem>,
    /// The cost of a call that one click may permit.
    pub permissible: Option<Cost>,
    /// The calls that one click may make and save.
    pub suggestions: Vec<Suggestion>,
    pub repairable: bool,
    pub updatable: bool,
    /// The repair that undo would take back.
    pub undoable: Option<String>,
    /// Signing Trilight in is the next step.
    pub wants_sign_in: bool,
    /// Trilight holds a sign-in for it, lapsed or not.
    pub signed_in: bool,
}

impl App {
    /// The servers with these names or ids, or all of them if none is given.
    pub fn status(&self, query: &Query, names: &[String]) -> Result<Results, Error> {
        let mut survey = survey::read(&self.engine, query);
        survey.narrow_to(names)?;
        let statuses = survey.servers.iter().map(|server| self.engine.detailed_status(server)).collect();
        Ok(Results { survey, statuses, deep: Vec::new(), probed: true })
    }

    /// `None` if the survey has no such server.
    pub fn server_page(&self, survey: &Survey, id: &str) -> Option<ServerPage> {
        let engine = &self.engine;
        let server = survey.by_id(id)?;
        let status = engine.detailed_status(server);
        Some(ServerPage {
            detail: ServerDetail::new(engine, survey, id)?,
            history: ConfigHistory::of(engine, server),
            approval: self.approval_request(server),
            usage: ServerUsage::stored(engine, &status),
            tool_changes: ToolDiff::of(engine, server),
            checklist: bundle::checklist(engine, &status),
            permissible: status.permissible_cost(),
            suggestions: if server.has_chosen_call() { Vec::new() } else { status.suggestions().to_vec() },
            repairable: repair::is_repairable(engine, &status),
            updatable: repair::is_updatable(engine, server),
            undoable: repair::undoable(engine, id),
            wants_sign_in: status.findings.iter().any(|finding| login::mends(finding, server)),
            signed_in: logout::is_signed_in(server),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::machine::{Frontend, Machine};
    use crate::model::{Environment, Os};

    #[test]
    fn the_status_records_nothing_and_a_list_does() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().to_str().unwrap();
        let names = ["HOME", "USERPROFILE", "TRILIGHT_HOME", "TRILIGHT_SYSTEM_ROOT"];
        let env = Environment::inherited(Os::CURRENT, names.map(|name| (name, folder)));
        let app = App::open(Machine::new(env, Frontend::Terminal, None).unwrap()).unwrap();
        let config = home.path().join("servers.json");
        std::fs::write(&config, r#"{ "mcpServers": { "notes": { "command": "notes-server" } } }"#).unwrap();
        let query = Query { config: Some(config), ..Query::default() };

        let results = app.status(&query, &[]).unwrap();
        let id = &results.statuses[0].server.id;
        assert!(results.statuses[0].verdict.is_none());
        assert_eq!(app.engine.revisions(id).len(), 0);

        app.list(&query, &[]).unwrap();
        assert_eq!(app.engine.revisions(id).len(), 1);
    }
}
