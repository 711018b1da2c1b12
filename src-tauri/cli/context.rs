//! What every command starts from: the machine, the language, and the flags that choose the servers.

use std::path::PathBuf;

use trilight_engine::app::App;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::machine::{Machine, NoHome};
use trilight_engine::model::{ClientId, Query};

use crate::failure::Failure;

pub struct Context {
    machine: Option<Machine>,
    /// The system's, until the app is opened and the settings may say otherwise.
    pub language: Language,
}

impl Context {
    pub fn new(machine: Result<Machine, NoHome>) -> Self {
        let machine = machine.ok();
        Self { language: machine.as_ref().map(Language::of).unwrap_or_default(), machine }
    }

    fn machine(&self) -> Result<&Machine, Failure> {
        self.machine.as_ref().ok_or(Failure::NoHome)
    }

    pub fn app(&mut self) -> Result<App, Failure> {
        let app = App::open(self.machine()?.clone())?;
        self.language = app.language();
        Ok(app)
    }

    /// For a command that needs only the language. It creates no data folder.
    pub fn follow_settings(&mut self) {
        let has_data_folder = self.machine.as_ref().is_some_and(|machine| machine.data_dir.is_dir());
        if has_data_folder && self.app().is_err() {
            tracing::warn!("cannot read the language from the settings");
        }
    }
}

#[derive(clap::Args)]
pub struct Selection {
    #[arg(long, value_name = "ID", value_parser = crate::values::client(), hide_possible_values = true)]
    pub client: Option<ClientId>,
    #[arg(long, value_name = "DIR")]
    pub project: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

impl Selection {
    pub fn query(&self) -> Result<Query, Failure> {
        let projects = self.project.iter().map(existing_folder).collect::<Result<_, _>>()?;
        let config = self.config.as_ref().map(existing).transpose()?;
        Ok(Query { client: self.client, projects, config, ..Query::default() })
    }
}

/// `path` made absolute, with its links kept: a client knows a file by the name that it was given.
fn existing(path: &PathBuf) -> Result<PathBuf, Failure> {
    let found = path.metadata().and_then(|_| std::path::absolute(path));
    found.map(|path| path.components().collect()).map_err(|cause| Failure::Read { path: path.clone(), cause })
}

/// The folder as a client that starts in it sees it, with links and `..` resolved.
fn existing_folder(path: &PathBuf) -> Result<PathBuf, Failure> {
    let found = path.read_dir().and_then(|_| dunce::canonicalize(path));
    found.map_err(|cause| Failure::Read { path: path.clone(), cause })
}
