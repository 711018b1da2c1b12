//! The servers that come with Codex's installed plugins.

use std::path::{Path, PathBuf};

use semver::Version;

use crate::model::{Format, Scope};
use crate::stages::clients::folders::under;
use crate::stages::clients::survey::{Entry, Layer, Survey, UsualFile};

/// What the user's own file can say about one server of a plugin.
const POLICY_KEYS: [&str; 3] = ["enabled", "enabled_tools", "disabled_tools"];

pub(super) fn entries(survey: &mut Survey<'_>) -> Vec<Entry> {
    let user_file = super::usual_file(survey.machine);
    let config = survey.document(&user_file, Format::Toml).unwrap_or_default();
    let cache = under(&super::folder(survey.machine), "plugins/cache");
    let mut entries = Vec::new();
    for (id, settings) in config.value["plugins"].as_object().into_iter().flatten() {
        let Some((name, marketplace)) = id.rsplit_once('@') else { continue };
        let Some(root) = version_in_use(survey, &cache.join(marketplace).join(name)) else { continue };
        let manifest = under(&root, ".codex-plugin/plugin.json");
        let layer = Layer::own(Scope::Plugin).from(id).portable().apart();
        for mut entry in survey.plugin_entries(&root, &manifest, UsualFile::UnlessDeclared, &layer) {
            if let Some(folder) = entry.value["cwd"].as_str().map(|folder| root.join(folder)) {
                entry.value["cwd"] = folder.display().to_string().into();
            }
            for key in POLICY_KEYS {
                if let Some(value) = settings["mcp_servers"][&entry.name].get(key) {
                    entry.value[key] = value.clone();
                }
            }
            if settings["enabled"] == false {
                survey.switch_off(&mut entry, &user_file, "enabled");
            }
            entries.push(entry);
        }
    }
    entries
}

/// `local` if it is there, else the highest.
fn version_in_use(survey: &mut Survey<'_>, plugin: &Path) -> Option<PathBuf> {
    let rank = |folder: &PathBuf| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        (name == "local", Version::parse(&name).ok())
    };
    survey.children(plugin).into_iter().filter(|folder| folder.is_dir()).max_by_key(rank)
}
