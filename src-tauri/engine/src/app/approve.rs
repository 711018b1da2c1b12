//! Allows a project's server to be launched, as it is configured now.

use std::path::PathBuf;
use std::sync::Arc;

use super::error::Error;
use super::handle::App;
use super::report::ApprovalRequest;
use super::results::Results;
use super::survey;
use crate::engine::{NameError, Server, Survey};
use crate::model::{Query, Trust};
use crate::stages::history::StoreError;

#[derive(Debug)]
pub struct Approved {
    /// One for each name, as it was when it was approved. The user's own needed no approval.
    pub servers: Vec<Arc<Server>>,
    /// The same servers as they stand afterwards.
    pub results: Results,
}

impl App {
    /// What approving this server would cover. `None` unless it waits for approval.
    pub fn approval_request(&self, server: &Server) -> Option<ApprovalRequest> {
        ApprovalRequest::of(&self.engine, server, self.language())
    }

    /// Covers the launch that `server` holds, and no later version of its entry.
    pub fn approve(&self, server: &Server) -> Result<(), StoreError> {
        if is_own(server) {
            return Ok(());
        }
        self.engine.approve(server)
    }

    /// Approves none unless each name means exactly one server.
    pub fn approve_named(&self, query: &Query, names: &[String]) -> Result<Approved, Error> {
        let before = survey::read_and_record(&self.engine, query);
        let mut servers = Vec::new();
        for name in names {
            servers.push(meant_by(name, &before, &query.projects)?);
        }
        for server in &servers {
            self.approve(server)?;
        }
        let after = survey::read_and_record(&self.engine, query);
        let approved = servers.iter().filter_map(|server| after.by_id(&server.id)).cloned().collect();
        Ok(Approved { servers, results: Results::unprobed(Survey { servers: approved, ..Survey::default() }) })
    }
}

/// A name means the named project's server, even where the user or another project has one like it.
fn meant_by(name: &str, survey: &Survey, projects: &[PathBuf]) -> Result<Arc<Server>, NameError> {
    let mut candidates = survey.clone();
    candidates.servers.retain(|server| !is_own(server) && (projects.is_empty() || belongs_to(server, projects)));
    match candidates.only(name) {
        Err(unknown @ NameError::Unknown { .. }) => {
            let server = survey.only(name)?;
            if is_own(&server) { Ok(server) } else { Err(unknown) }
        }
        found => found,
    }
}

fn is_own(server: &Server) -> bool {
    server.registration.trust == Trust::Own
}

fn belongs_to(server: &Server, projects: &[PathBuf]) -> bool {
    let Some(root) = &server.registration.identity.project else { return false };
    projects.iter().any(|folder| folder.starts_with(root))
}
