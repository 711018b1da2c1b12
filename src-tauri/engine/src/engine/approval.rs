//! A project's file is somebody else's code, so its servers wait until the user has approved that very launch.

use super::{Engine, Hold, Server};
use crate::model::cause::{ApproveCommand, NeedsApproval};
use crate::model::{Code, RawFinding, Standing, Trust};
use crate::stages::history::{Approval, StoreError};
use crate::stages::launch::quoted;

#[derive(Debug, PartialEq)]
enum Decision {
    Launch,
    /// Launch, and remember this launch as the one that the client's approval covers.
    Pin,
    Wait,
    WaitBecauseChanged,
}

fn decide(trust: Trust, pinned: Option<&Approval>, fingerprint: &str) -> Decision {
    match (trust, pinned) {
        (Trust::Own, _) => Decision::Launch,
        (Trust::ApprovedInClient, None) => Decision::Pin,
        (Trust::Unapproved, None | Some(Approval { here: false, .. })) => Decision::Wait,
        (_, Some(approval)) if approval.fingerprint == fingerprint => Decision::Launch,
        (_, Some(_)) => Decision::WaitBecauseChanged,
    }
}

impl Server {
    /// A repair starts the same server in another way, so what the user allowed for `old` holds for it.
    pub(crate) fn with_check_of(&self, old: &Self) -> Self {
        let mut server = Self { check: old.check.clone(), ..self.clone() };
        server.findings.retain(|finding| finding.code != Code::CheckUnconfirmed);
        old.check.iter().for_each(|check| server.redactor.learn_calls(&check.steps));
        server
    }
}

impl Engine {
    /// Allows the server to be launched as it is configured now.
    pub fn approve(&self, server: &Server) -> Result<(), StoreError> {
        self.store.set_approval(&server.id, &Approval { fingerprint: server.fingerprint.clone(), here: true })
    }

    pub(super) fn hold_for_approval(&self, server: &mut Server) {
        if server.registration.standing != Standing::Active || server.hold.is_some() {
            return;
        }
        let cause = match decide(server.registration.trust, server.record.approval.as_ref(), &server.fingerprint) {
            Decision::Launch => match self.file_of_untrusted_folder(server) {
                Some(cause) => cause,
                None => return,
            },
            Decision::Pin if self.store.is_lasting() => {
                server.awaits_pin = true;
                return;
            }
            Decision::Pin => NeedsApproval::CannotPin(self.approve_command(server)),
            Decision::Wait => NeedsApproval::Plain(self.approve_command(server)),
            Decision::WaitBecauseChanged => NeedsApproval::Changed(self.approve_command(server)),
        };
        server.findings.push(server.redactor.finding(&RawFinding::note(cause).client(server.plan.client)));
        server.hold = Some(Hold::NeedsApproval);
    }

    /// Pins the client's approval to this launch, if it is the first seen. Gives the reason why the server may not
    /// start, if there is one: a pin that is not kept would let any later version of the file through. Blocks.
    pub(super) fn pin_approval(&self, server: &Server) -> Option<RawFinding> {
        if !server.awaits_pin {
            return None;
        }
        let cause = match self.store.pin_approval(&server.id, &server.fingerprint) {
            Ok(pinned) if pinned == server.fingerprint => return None,
            Ok(_) => NeedsApproval::Changed(self.approve_command(server)),
            Err(_) => NeedsApproval::CannotPin(self.approve_command(server)),
        };
        Some(RawFinding::note(cause))
    }

    /// A file that the launch names and would miss, since it does not start in the folder that has it.
    fn file_of_untrusted_folder(&self, server: &Server) -> Option<NeedsApproval> {
        let (folder, process) = (server.registration.context.untrusted_folder.as_ref()?, server.plan.process()?);
        let is_only_there = |word: &&str| {
            word.contains(['.', '/', '\\']) && folder.join(word).is_file() && !process.cwd.join(word).exists()
        };
        let path = server.target().find(is_only_there)?.to_owned();
        Some(NeedsApproval::Folder { path, folder: self.machine.abbreviate(folder) })
    }

    fn approve_command(&self, server: &Server) -> ApproveCommand {
        let project = server.registration.identity.project.as_deref().unwrap_or(&self.machine.cwd);
        // The name is the repository's, and the user is about to paste it into a shell.
        let [name, project] = [server.name(), &project.to_string_lossy()].map(|word| quoted(self.machine.os, word));
        ApproveCommand {
            name: name.to_string(),
            project: project.to_string(),
            client_id: server.plan.client.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_approval_covers_only_the_launch_first_seen() {
        let pin = |here| Some(Approval { fingerprint: "first".into(), here });
        for (trust, pinned, fingerprint, wanted) in [
            (Trust::Own, None, "any", Decision::Launch),
            (Trust::Unapproved, None, "first", Decision::Wait),
            (Trust::Unapproved, pin(true), "first", Decision::Launch),
            (Trust::Unapproved, pin(true), "second", Decision::WaitBecauseChanged),
            (Trust::Unapproved, pin(false), "first", Decision::Wait),
            (Trust::ApprovedInClient, None, "first", Decision::Pin),
            (Trust::ApprovedInClient, pin(false), "first", Decision::Launch),
            (Trust::ApprovedInClient, pin(false), "second", Decision::WaitBecauseChanged),
        ] {
            assert_eq!(decide(trust, pinned.as_ref(), fingerprint), wanted, "{trust:?} {pinned:?} {fingerprint}");
        }
    }
}
