//! Installs the package behind an `npx` or `uvx` launch into a lasting folder of Trilight's.

mod data;
mod npm;
mod uv;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::ProcessPlan;
use crate::model::files::create_private_folder;
use crate::model::machine::Machine;
use crate::stages::process::{Tool, ToolFailure};

const RECEIPT: &str = "trilight-install.json";
const LOOKUP_TIME: Duration = Duration::from_secs(60);
const INSTALL_TIME: Duration = Duration::from_secs(900);

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Tool(#[from] ToolFailure),
    #[error("the package has no such version, or no single program to run")]
    NoProgram,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Installer {
    Npm,
    Uv,
}

/// What to install. It is kept beside the installation, for a later update.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub installer: Installer,
    /// The installer's own file.
    pub installer_path: PathBuf,
    pub package: String,
    /// Python's `[extras]`, with the brackets.
    pub extras: String,
    /// Which of the package's programs, where the launch named one.
    pub program: Option<String>,
    /// The runner's options that also apply to installing.
    pub options: Vec<(String, Option<String>)>,
}

/// An order with its exact version, and so with the path that the entry will name.
#[derive(Clone)]
pub(super) struct Installation {
    pub order: Order,
    pub version: String,
    pub folder: PathBuf,
    /// The script for Node.js, or the program that uv makes.
    pub entry_point: PathBuf,
    tool: Tool,
}

fn root(machine: &Machine) -> PathBuf {
    machine.data_dir.join("servers")
}

impl Order {
    /// The order behind a file that Trilight installed, and the installation's folder.
    pub fn behind(file: &Path, machine: &Machine) -> Option<(Self, PathBuf)> {
        let root = root(machine);
        let folder = root.join(file.strip_prefix(&root).ok()?.components().next()?);
        Some((serde_json::from_slice(&fs::read(folder.join(RECEIPT)).ok()?).ok()?, folder))
    }

    /// Asks the registry which version `wanted` means. Nothing is installed.
    pub async fn resolve(
        self,
        wanted: Option<&str>,
        is_update: bool,
        launch: &ProcessPlan,
        machine: &Machine,
    ) -> Result<Installation, Failure> {
        let tool = Tool::new(&self.installer_path, launch);
        let (version, entry_point) = match self.installer {
            // Offline, npm answers from its cache, which would pass for "there is nothing newer".
            Installer::Npm if is_update => {
                let empty_cache = tempfile::tempdir()?;
                npm::resolve(&self, wanted, &tool.with("npm_config_cache", &empty_cache)).await?
            }
            Installer::Npm => npm::resolve(&self, wanted, &tool).await?,
            Installer::Uv => uv::resolve(&self, wanted, &tool, machine.os).await?,
        };
        let folder = root(machine).join(self.folder_name(&version));
        let entry_point = entry_point.iter().fold(folder.clone(), |path, part| path.join(part));
        Ok(Installation { order: self, version, folder, entry_point, tool })
    }

    /// Two orders share a folder only if they install the same thing.
    fn folder_name(&self, version: &str) -> String {
        let Self { installer, package, extras, program, options, .. } = self;
        let digest = Sha256::digest(serde_json::json!([installer, package, extras, program, options]).to_string());
        let name =
            format!("{}-{version}-{}", package.rsplit('/').next().unwrap_or(package), &format!("{digest:x}")[..6]);
        name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-")
    }

    fn arguments(&self, keep: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
        let kept = self.options.iter().filter(move |(name, _)| keep(name));
        kept.flat_map(|(name, value)| [Some(name.clone()), value.clone()]).flatten()
    }
}

impl Installation {
    pub fn is_present(&self) -> bool {
        self.folder.join(RECEIPT).is_file() && self.entry_point.is_file()
    }

    /// The receipt is written last, so an interrupted installation is made anew.
    pub async fn install(&self) -> Result<(), Failure> {
        self.remove();
        create_private_folder(&self.folder)?;
        match self.order.installer {
            Installer::Npm => npm::install(self).await?,
            Installer::Uv => uv::install(self).await?,
        }
        let receipt = serde_json::to_vec(&self.order).map_err(std::io::Error::from)?;
        Ok(super::backup::write_private(&self.folder.join(RECEIPT), &receipt)?)
    }

    pub fn remove(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
