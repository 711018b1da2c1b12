//! Settings that Gemini CLI once read at the top of its file. It no longer moves them, and ignores them silently.

use std::path::PathBuf;

use serde_json::Value;

use super::files;
use crate::model::machine::{Frontend, Machine};
use crate::model::{Environment, Format};
use crate::stages::config;

/// Each old key, and the dotted path of the key that takes the same value now.
const MOVED_SETTINGS: &[(&str, &str)] = &[
    ("selectedAuthType", "security.auth.selectedType"),
    ("enforcedAuthType", "security.auth.enforcedType"),
    ("useExternalAuth", "security.auth.useExternal"),
    ("folderTrust", "security.folderTrust.enabled"),
    ("folderTrustFeature", "security.folderTrust.featureEnabled"),
    ("allowMCPServers", "mcp.allowed"),
    ("excludeMCPServers", "mcp.excluded"),
    ("mcpServerCommand", "mcp.serverCommand"),
    ("coreTools", "tools.core"),
    ("allowedTools", "tools.allowed"),
    ("excludeTools", "tools.exclude"),
    ("toolDiscoveryCommand", "tools.discoveryCommand"),
    ("toolCallCommand", "tools.callCommand"),
    ("sandbox", "tools.sandbox"),
    ("autoAccept", "tools.autoAccept"),
    ("useRipgrep", "tools.useRipgrep"),
    ("model", "model.name"),
    ("chatCompression", "model.compressionThreshold"),
    ("maxSessionTurns", "model.maxSessionTurns"),
    ("summarizeToolOutput", "model.summarizeToolOutput"),
    ("contextFileName", "context.fileName"),
    ("includeDirectories", "context.includeDirectories"),
    ("fileFiltering", "context.fileFiltering"),
    ("theme", "ui.theme"),
    ("customThemes", "ui.customThemes"),
    ("hideBanner", "ui.hideBanner"),
    ("hideTips", "ui.hideTips"),
    ("hideFooter", "ui.hideFooter"),
    ("accessibility", "ui.accessibility"),
    ("vimMode", "general.vimMode"),
    ("preferredEditor", "general.preferredEditor"),
    ("checkpointing", "general.checkpointing"),
    ("disableAutoUpdate", "general.disableAutoUpdate"),
    ("disableUpdateNag", "general.disableUpdateNag"),
    ("usageStatisticsEnabled", "privacy.usageStatisticsEnabled"),
    ("excludedProjectEnvVars", "advanced.excludedEnvVars"),
    ("ideMode", "ide.enabled"),
];

type Move = (&'static str, &'static str);

/// The user's settings file of a Gemini CLI that runs in `env`, if it holds old keys, and those keys.
pub fn stale_settings(env: &Environment) -> Option<(PathBuf, Vec<Move>)> {
    let path = files::user_file(&Machine::new(env.clone(), Frontend::Terminal, None).ok()?);
    let stale = left_behind(&config::read(&path, Format::Json)?.value);
    (!stale.is_empty()).then_some((path, stale))
}

/// The old keys that are set while their new places are not.
pub(super) fn left_behind(settings: &Value) -> Vec<Move> {
    // `model` is also the name of the new table.
    let is_set = |old: &str| settings.get(old).is_some_and(|value| old != "model" || value.is_string());
    let has_moved = |new: &str| new.split('.').try_fold(settings, |table, key| table.get(key)).is_some();
    MOVED_SETTINGS.iter().copied().filter(|(old, new)| is_set(old) && !has_moved(new)).collect()
}
