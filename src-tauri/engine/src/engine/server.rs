//! One registration, ready to be probed: its launch, its secrets, and what the user has chosen for it.

use crate::model::machine::Machine;
use crate::model::redact::{Redacted, Redactor};
use crate::model::{CallStep, Finding, LaunchPlan, Registration, RemotePlan, Traits};
use crate::stages::history::{Mode, Record, SavedCheck, Settings};

/// Why a server must not be launched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Hold {
    Disabled,
    Shadowed,
    /// Its client refuses the entry or the file.
    Rejected,
    NeedsApproval,
}

#[derive(Debug, Clone)]
pub struct Server {
    pub id: String,
    pub registration: Registration,
    pub plan: LaunchPlan,
    pub traits: Traits,
    /// The remote server behind it, if it is a proxy that only a probe by name launches.
    pub(crate) behind: Option<RemotePlan>,
    pub fingerprint: String,
    pub redactor: Redactor,
    pub hold: Option<Hold>,
    /// Its client has approved it, and no launch is pinned to that approval yet.
    pub(super) awaits_pin: bool,
    /// It belongs to a project that has not been used lately.
    pub dormant: bool,
    /// The check that the user saved for it or for the same launch, unless the program has changed since.
    pub check: Option<SavedCheck>,
    /// `None` leaves it to Trilight.
    pub chosen_mode: Option<Mode>,
    /// As it was at the survey.
    pub record: Record,
    /// What stands without a probe, apart from the plan's own findings.
    pub findings: Vec<Finding>,
}

impl Server {
    pub fn name(&self) -> &str {
        &self.registration.identity.name
    }

    /// The command line or URL, to be read and not to be pasted.
    pub fn runs(&self) -> Redacted {
        let definition = &self.registration.definition;
        let words = definition.command.iter().chain(&definition.args).chain(&definition.url);
        self.redactor.text(&words.map(String::as_str).collect::<Vec<_>>().join(" "))
    }

    /// The command and its arguments, or the URL.
    pub(crate) fn target(&self) -> impl Iterator<Item = &str> {
        let words =
            self.plan.process().into_iter().flat_map(|process| [&process.command].into_iter().chain(&process.args));
        words.chain(self.plan.remote().map(|remote| &remote.url)).map(String::as_str)
    }

    /// Where it is written: `~/.claude.json:41`.
    pub fn place(&self, machine: &Machine) -> Option<String> {
        let source = self.registration.source.as_ref()?;
        Some(machine.abbreviate(&source.path) + &source.line.map(|line| format!(":{line}")).unwrap_or_default())
    }

    /// The user's choice, else the most careful one that the server calls for.
    pub fn mode(&self) -> Mode {
        match self.chosen_mode {
            None | Some(Mode::Scheduled) if self.record.schedule.collided => Mode::WhenIdle,
            Some(chosen) => chosen,
            None if self.dormant => Mode::Manual,
            None if self.behind.is_some() => Mode::Scheduled,
            None if self.traits.intrusive_launch => Mode::Manual,
            None if self.traits.exclusive => Mode::WhenIdle,
            None => Mode::Scheduled,
        }
    }

    pub fn is_scheduled(&self) -> bool {
        self.hold.is_none() && matches!(self.mode(), Mode::Scheduled | Mode::WhenIdle)
    }

    /// It counts in the header and the tray, and may be notified of.
    pub fn is_watched(&self) -> bool {
        self.mode() != Mode::Paused && (!self.dormant || self.is_scheduled())
    }

    /// Somebody wrote its call down, and no suggestion is to replace that.
    pub fn has_chosen_call(&self) -> bool {
        self.has_own_call() || !self.project_steps().is_empty()
    }

    /// The call of its project's check file. It comes before a saved guess, and gives way to the user's own call.
    pub fn project_steps(&self) -> &[CallStep] {
        match &self.registration.context.project_check {
            Some(check) if !self.has_own_call() => check.call.as_slice(),
            _ => &[],
        }
    }

    fn has_own_call(&self) -> bool {
        self.check.as_ref().is_some_and(|check| !check.steps.is_empty() && !check.guessed)
    }

    pub fn daily_call_cap(&self, settings: &Settings) -> u32 {
        self.record.preferences.daily_call_cap.unwrap_or(settings.daily_call_cap)
    }

    /// Adds what the user has told Trilight to what a recipe knows.
    pub(super) fn with_preferences(record: &Record, mut traits: Traits) -> Traits {
        traits.host_processes.extend(record.preferences.host_application.clone());
        traits
    }
}
