//! The servers that come with Claude Code's installed plugins.

use std::path::{Path, PathBuf};

use super::files::{self, Files};
use crate::model::Scope;
use crate::model::files::newest;
use crate::stages::clients::folders::{real, under};
use crate::stages::clients::survey::{Entry, Layer, Survey, UsualFile};

struct Installation {
    /// `name@marketplace`
    id: String,
    root: PathBuf,
    project: Option<PathBuf>,
}

pub(super) fn entries(survey: &mut Survey<'_>, files: &Files<'_>) -> Vec<Entry> {
    let moved = survey.machine.path_in("CLAUDE_CODE_PLUGIN_CACHE_DIR");
    let home = moved.unwrap_or_else(|| files::folder(survey.machine).join("plugins"));
    let mut entries = Vec::new();
    for Installation { id, root, project } in installations(survey, &home) {
        let in_project = project.as_ref().map(|folder| files::project_settings(survey, folder)).unwrap_or_default();
        let settings = [&files.user].into_iter().chain(&in_project).chain([&files.managed]);
        let decision =
            settings.filter_map(|(path, file)| Some((path, file.value["enabledPlugins"][&id].as_bool()?))).next_back();
        let workspace = project.clone().or(survey.trusted_folder().map(Path::to_owned));
        let layer = Layer { project, ..Layer::own(Scope::Plugin).from(&id).apart() };
        let manifest = under(&root, ".claude-plugin/plugin.json");
        for mut entry in survey.plugin_entries(&root, &manifest, UsualFile::Always, &layer) {
            entry.define("CLAUDE_PLUGIN_ROOT", &root);
            entry.define("CLAUDE_PLUGIN_DATA", &home.join("data").join(id.replace(['@', '.', '/'], "-")));
            entry.define("CLAUDE_PROJECT_DIR", workspace.as_ref().unwrap_or(&survey.machine.home));
            if let Some((path, false)) = decision {
                survey.switch_off(&mut entry, path, "enabledPlugins");
            }
            entries.push(entry);
        }
    }
    entries
}

fn installations(survey: &mut Survey<'_>, home: &Path) -> Vec<Installation> {
    let record = survey.settings(&home.join("installed_plugins.json"));
    let Some(plugins) = record.value["plugins"].as_object() else { return cached(survey, &home.join("cache")) };
    let mut found = Vec::new();
    for (id, copies) in plugins {
        for copy in copies.as_array().map_or(std::slice::from_ref(copies), Vec::as_slice) {
            let project = copy["projectPath"].as_str().map(|folder| real(Path::new(folder)));
            if let Some(root) = copy["installPath"].as_str().filter(|_| project.as_deref().is_none_or(Path::is_dir)) {
                found.push(Installation { id: id.clone(), root: root.into(), project });
            }
        }
    }
    found
}

/// Without a record of installations: the newest of each `cache/MARKETPLACE/PLUGIN/VERSION`.
fn cached(survey: &mut Survey<'_>, cache: &Path) -> Vec<Installation> {
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let mut found = Vec::new();
    for marketplace in survey.children(cache) {
        for plugin in survey.children(&marketplace) {
            let versions =
                survey.children(&plugin).into_iter().filter(|version| !version.join(".orphaned_at").exists());
            if let Some(root) = newest(versions.filter(|version| version.is_dir())) {
                found.push(Installation {
                    id: format!("{}@{}", name(&plugin), name(&marketplace)),
                    root,
                    project: None,
                });
            }
        }
    }
    found
}
