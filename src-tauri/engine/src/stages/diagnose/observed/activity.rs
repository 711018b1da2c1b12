//! What a server's attempts during one call come to, apart from its answer.

use std::collections::HashSet;

use crate::model::AttemptResult::{Exited, Failed, Opened, Pending, Status};
use crate::model::{Attempt, AttemptFault, AttemptTarget, Depth};

/// The attempts that count, in the order in which they ended.
pub(super) struct Activity<'a>(Vec<&'a Attempt>);

fn is_success(attempt: &Attempt) -> bool {
    matches!(attempt.result, Exited(0) | Status(200..300 | 101 | 304))
}

/// It went well, as far as can be seen. Of a database's connection, only the opening is.
fn is_promising(attempt: &Attempt) -> bool {
    is_success(attempt) || attempt.result == Opened
}

fn is_fault(attempt: &Attempt) -> bool {
    matches!(attempt.result, Failed(_))
}

fn is_address(attempt: &Attempt) -> bool {
    matches!(attempt.target, AttemptTarget::Address(_))
}

impl<'a> Activity<'a> {
    pub fn of(attempts: &'a [Attempt]) -> Self {
        let targets = |holds: fn(&Attempt) -> bool| -> HashSet<&str> {
            attempts.iter().filter(|attempt| holds(attempt)).map(|attempt| attempt.target.name()).collect()
        };
        let replied = targets(|attempt| matches!(attempt.result, Status(_) | Exited(_)));
        let opened = targets(|attempt| attempt.result == Opened);
        let spoiled = targets(|attempt| {
            matches!(attempt.result, Failed(AttemptFault::NoReply | AttemptFault::Untrusted) | Pending)
        });
        let counts = |attempt: &&Attempt| {
            let name = attempt.target.name();
            match attempt.result {
                // A redirect and a "continue" are followed by the real reply.
                Status(status @ (100..200 | 300..400)) => matches!(status, 101 | 304),
                Status(_) | Exited(_) => true,
                _ if replied.contains(name) => false,
                Opened => !spoiled.contains(name),
                Pending | Failed(AttemptFault::NoReply | AttemptFault::Untrusted) => true,
                // `localhost` is tried at two addresses, and a connection may be tried again.
                Failed(_) => !opened.contains(name),
            }
        };
        Self(attempts.iter().filter(counts).collect())
    }

    fn finished(&self) -> impl DoubleEndedIterator<Item = &'a Attempt> {
        self.0.iter().copied().filter(|attempt| attempt.result != Pending)
    }

    /// The start or connection that failed, if nothing else came after it.
    pub fn last_fault(&self) -> Option<&'a Attempt> {
        let faults: Vec<_> = self.finished().rev().take_while(|attempt| is_fault(attempt)).collect();
        // A request ends just after the connection under it, which knows better what went wrong.
        let telling = faults.iter().find(|fault| fault.result != Failed(AttemptFault::NoReply));
        telling.or(faults.first()).copied()
    }

    /// The same, if nothing but such faults came before it either.
    pub fn sole_fault(&self) -> Option<&'a Attempt> {
        self.last_fault().filter(|_| self.finished().all(is_fault))
    }

    /// The last attempt, if none went well.
    pub fn all_failed(&self) -> Option<&'a Attempt> {
        let last = self.last_fault().or(self.finished().next_back());
        last.filter(|_| !self.finished().any(is_promising))
    }

    /// The last reply that turned down a key, a payment or the rate of calls.
    pub fn refusal(&self) -> Option<&'a Attempt> {
        self.finished().rfind(|attempt| matches!(attempt.result, Status(401 | 402 | 403 | 429)))
    }

    /// Every request got a reply that shows no trouble, and the last says that there is no such thing.
    pub fn was_told_not_found(&self) -> bool {
        let is_calm = |attempt: &&Attempt| matches!(attempt.result, Status(200..300 | 404));
        self.0.iter().all(is_calm) && self.0.last().is_some_and(|last| last.result == Status(404))
    }

    /// Whether the same service answered well afterwards, as it does once a token is renewed.
    pub fn was_made_good(&self, refusal: &Attempt) -> bool {
        let mut later = self.finished().rev().take_while(|attempt| !std::ptr::eq(*attempt, refusal));
        later.any(|attempt| attempt.target == refusal.target && is_success(attempt))
    }

    /// The last attempt, if the service answered it with a fault of its own.
    pub fn outage(&self) -> Option<&'a Attempt> {
        self.finished().next_back().filter(|attempt| matches!(attempt.result, Status(500..)))
    }

    /// What a short answer may be the apology for: a service that was never reached, the last thing tried if that went
    /// badly, or a request that the server gave up on.
    pub fn doubt(&self) -> Option<&'a Attempt> {
        let unreached = self.finished().rfind(|attempt| is_fault(attempt) && is_address(attempt));
        let last = self.finished().next_back().or(self.0.last().copied());
        unreached.or(last.filter(|attempt| !is_promising(attempt)))
    }

    pub fn ended_well(&self) -> bool {
        self.doubt().is_none() && self.finished().any(is_success)
    }

    pub fn depth(&self) -> Depth {
        let reach = |attempt| if is_address(attempt) { Depth::Upstream } else { Depth::Inner };
        self.finished().filter(|attempt| is_promising(attempt)).map(reach).max().unwrap_or_default()
    }
}
