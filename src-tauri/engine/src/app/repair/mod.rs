//! Mends what a finding shows: diff, consent, probe the candidate, private backup, atomic write, read back.
//!
//! ```text
//! Finding ─ remedies ─▶ Step ─ prepare ─▶ Prepared ─ (the user's yes) ─ apply ─▶ file, Backup ─ undo
//! ```

mod apply;
mod backup;
mod diff;
mod edit;
mod install;
mod merge;
mod prepare;
mod remedies;
mod stand_ins;
mod step;
mod undo;
mod view;
mod write;

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use self::prepare::Prepared;
pub use self::step::Kind;
pub(crate) use self::undo::notice_returned_faults;
pub use self::view::{Applied, DiffLine, DiffLineKind, Proposal, Row, Subject};
use crate::engine::{Engine, Server, Status, Survey, SurveyedFile, blocking};
use crate::model::{Code, Query};

/// How many shown proposals can still be applied.
const MOST_PENDING: usize = 16;

/// Applies only what it has itself proposed, so a caller never supplies a path or a command.
pub struct Repairer {
    engine: Arc<Engine>,
    query: Query,
    pending: Mutex<Vec<Arc<Prepared>>>,
}

/// Whether the user chose this very server. Only then is a mere note repaired, or a permission widened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    ByName,
    AmongAll,
}

impl Repairer {
    pub(crate) fn new(engine: Arc<Engine>, query: Query) -> Self {
        Self { engine, query, pending: Mutex::default() }
    }

    /// From the stored results. Launches no server and writes nothing, but may ask a package registry for a version.
    pub async fn propose(&self, subject: Subject) -> Vec<Proposal> {
        let (engine, query) = (self.engine.clone(), self.query.clone());
        let survey = blocking(move || engine.survey(&query));
        let mut proposals = Vec::new();
        match subject {
            Subject::Files => {
                let survey = survey.await;
                proposals.extend(survey.files.iter().filter_map(|file| self.propose_for_file(&survey, file)))
            }
            Subject::Server(id) => {
                let survey = survey.await;
                if let Some(server) = survey.by_id(&id) {
                    proposals = self.propose_for(&survey, &self.engine.status(server), Choice::ByName).await;
                }
            }
            Subject::Update(id) => {
                let survey = survey.await;
                if let Some(server) = survey.by_id(&id) {
                    proposals.extend(self.propose_update(&survey, server).await);
                }
            }
            // It needs only the backup and its file, so the survey is never started.
            Subject::Undo(id) => proposals.extend(self.propose_undo(id.as_deref())),
        }
        // Several clients can read one file.
        let mut seen = std::collections::HashSet::new();
        proposals.retain(|proposal| seen.insert(proposal.id.clone()));
        proposals
    }

    /// The best first. Several for one finding are alternatives.
    pub async fn propose_for(&self, survey: &Survey, status: &Status, choice: Choice) -> Vec<Proposal> {
        let findings = self.engine.raw_findings(status);
        let files = survey.files.iter().filter(|file| remedies::file::concerns(file, &status.server, &findings));
        let mut proposals: Vec<_> = files.filter_map(|file| self.propose_for_file(survey, file)).collect();
        for step in remedies::for_server(&self.engine.machine, status, &findings, choice) {
            proposals
                .extend(Prepared::for_server(self, survey, status, step).await.map(|prepared| self.offer(prepared)));
        }
        proposals
    }

    pub fn propose_for_file(&self, survey: &Survey, file: &SurveyedFile) -> Option<Proposal> {
        Prepared::for_file(self, survey, file).map(|prepared| self.offer(prepared))
    }

    /// `None` when Trilight did not install the server, or its version is the newest.
    pub async fn propose_update(&self, survey: &Survey, server: &Arc<Server>) -> Option<Proposal> {
        let step = remedies::direct::update(&self.engine.machine, server)?;
        Prepared::for_server(self, survey, &self.engine.status(server), step).await.map(|prepared| self.offer(prepared))
    }

    /// Call it only once the user has seen the proposal and agreed. It takes as long as a probe.
    pub async fn apply(&self, proposal_id: &str) -> Applied {
        let prepared = self.pending().extract_if(.., |prepared| prepared.id == proposal_id).next();
        match prepared {
            Some(prepared) => apply::apply(self, &prepared).await,
            None => Applied::stale(self.engine.language()),
        }
    }

    /// What [`Repairer::undo`] would change in the file as it is now.
    pub fn propose_undo(&self, server_id: Option<&str>) -> Option<Proposal> {
        undo::propose(&self.engine, server_id)
    }

    /// Takes back the latest repair, of one server or of any, if that is still the change that was proposed. Blocks.
    pub fn undo(&self, server_id: Option<&str>, proposal_id: &str) -> Applied {
        undo::undo(self, server_id, proposal_id)
    }

    fn offer(&self, prepared: Prepared) -> Proposal {
        let proposal = Proposal::new(&prepared, &self.engine);
        if prepared.obstacle.is_none() {
            let mut pending = self.pending();
            pending.retain(|earlier| earlier.id != prepared.id);
            pending.insert(0, Arc::new(prepared));
            pending.truncate(MOST_PENDING);
        }
        proposal
    }

    fn pending(&self) -> MutexGuard<'_, Vec<Arc<Prepared>>> {
        self.pending.lock()
    }
}

/// Whether there is a repair to review. It reads no config file and starts nothing.
pub(crate) fn is_repairable(engine: &Engine, status: &Status) -> bool {
    !repairable_codes(engine, status).is_empty()
}

/// The codes of the findings that a repair answers.
pub(crate) fn repairable_codes(engine: &Engine, status: &Status) -> Vec<Code> {
    let findings = engine.raw_findings(status);
    let of_file = findings.iter().filter(|finding| remedies::file::kind_for(&finding.cause).is_some());
    let steps = remedies::for_server(&engine.machine, status, &findings, Choice::ByName);
    of_file.chain(steps.iter().filter_map(|step| step.reason.as_ref())).map(|finding| finding.code()).collect()
}

/// Whether the server runs a package that Trilight installed.
pub(crate) fn is_updatable(engine: &Engine, server: &Server) -> bool {
    remedies::direct::update(&engine.machine, server).is_some()
}

/// The name of the server's latest repair, which an undo would take back.
pub(super) fn undoable(engine: &Engine, server_id: &str) -> Option<String> {
    let backup = undo::latest(&engine.machine, Some(server_id))?;
    Some(view::names(&backup.record.kinds, engine.language()))
}
