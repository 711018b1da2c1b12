//! Wrong usage and Trilight's own failures, which end with exit status 2.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use trilight_engine::app::{self, NameError, StoreError};
use trilight_engine::model::i18n::Language;

const MOST_IDS_SHOWN: usize = 30;
/// Above this Jaro similarity, a name is taken for a slip of another.
const LIKENESS: f64 = 0.85;

#[derive(Debug)]
pub enum Failure {
    NoHome,
    Name(NameError),
    NameNeeded,
    UnknownRepair(String),
    Store(StoreError),
    Read {
        path: PathBuf,
        cause: io::Error,
    },
    Write {
        path: PathBuf,
        cause: io::Error,
    },
    Output(io::Error),
    Runtime(io::Error),
    /// Already in the user's language.
    Worded(String),
}

impl From<app::Error> for Failure {
    fn from(error: app::Error) -> Self {
        match error {
            app::Error::Name(fault) => Self::Name(fault),
            app::Error::Store(fault) => Self::Store(fault),
            app::Error::NameNeeded => Self::NameNeeded,
            app::Error::UnknownRepair(id) => Self::UnknownRepair(id),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(fault: StoreError) -> Self {
        Self::Store(fault)
    }
}

impl Failure {
    pub fn report(&self, language: Language) -> ExitCode {
        crate::render::warn(&self.message(language));
        ExitCode::from(2)
    }

    pub fn message(&self, language: Language) -> String {
        let with_ids = |id, name: &String, ids: &[String]| {
            let lines = ids.iter().take(MOST_IDS_SHOWN).map(|id| format!("\n  {id}"));
            let more = if ids.len() > MOST_IDS_SHOWN { "\n  …" } else { "" };
            language.format(id, &[("name", name), ("count", &ids.len())]) + &lines.collect::<String>() + more
        };
        let about_file =
            |id, path: &PathBuf, cause: &io::Error| language.format(id, &[("path", &path.display()), ("cause", cause)]);
        match self {
            Self::NoHome => language.text("failure-no-home"),
            Self::Name(NameError::Unknown { name, known }) => {
                let is_alike = |id: &&String| {
                    id.splitn(3, ':')
                        .last()
                        .is_some_and(|own| strsim::jaro(&own.to_lowercase(), &name.to_lowercase()) > LIKENESS)
                };
                match &known.iter().filter(is_alike).cloned().collect::<Vec<_>>()[..] {
                    [] => with_ids("failure-unknown-name", name, known),
                    alike => with_ids("failure-misspelt-name", name, alike),
                }
            }
            Self::Name(NameError::Ambiguous { name, ids }) => with_ids("failure-ambiguous-name", name, ids),
            Self::NameNeeded => language.text("failure-name-needed"),
            Self::UnknownRepair(id) => language.format("failure-unknown-repair", &[("id", id)]),
            Self::Store(fault) => fault.message(language),
            Self::Read { path, cause } => about_file("failure-read", path, cause),
            Self::Write { path, cause } => about_file("failure-write", path, cause),
            Self::Output(cause) => language.format("failure-output", &[("cause", cause)]),
            Self::Runtime(cause) => language.format("failure-runtime", &[("cause", cause)]),
            Self::Worded(message) => message.clone(),
        }
    }
}
