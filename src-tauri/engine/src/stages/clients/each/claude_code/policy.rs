//! Claude Code's lists of allowed and denied servers, and of denied tools.

use serde_json::Value;

use super::files::Settings;
use crate::model::Scope;
use crate::model::names::fits_wildcards;
use crate::stages::clients::survey::{Entry, Survey, strings};

pub(super) fn enforce(survey: &Survey<'_>, entry: &mut Entry, settings: &[&Settings]) {
    let lists =
        |key: &'static str| settings.iter().filter_map(move |(path, file)| Some((path, file.value[key].as_array()?)));
    if let Some((path, _)) = lists("deniedMcpServers").find(|(_, rules)| rules.iter().any(|rule| matches(rule, entry)))
    {
        survey.switch_off(entry, path, "deniedMcpServers");
    }
    let allowed: Vec<_> = lists("allowedMcpServers").flat_map(|(_, rules)| rules).collect();
    // Once any rule names a command, or an address, a name alone no longer admits that kind of server.
    let exact = if entry.value.get("command").is_some() { "serverCommand" } else { "serverUrl" };
    let needs_exact = allowed.iter().any(|rule| rule.get(exact).is_some());
    let is_allowed = allowed.iter().any(|rule| matches(rule, entry) && (!needs_exact || rule.get(exact).is_some()));
    if let Some((path, _)) = lists("allowedMcpServers").next_back().filter(|_| !is_allowed) {
        survey.switch_off(entry, path, "allowedMcpServers");
    }
}

fn matches(rule: &Value, entry: &Entry) -> bool {
    let words = entry.value["command"].as_str().into_iter().chain(strings(&entry.value["args"]));
    let address = rule["serverUrl"].as_str().zip(entry.value["url"].as_str());
    rule["serverName"] == entry.name.as_str()
        || (rule["serverCommand"].is_array() && strings(&rule["serverCommand"]).eq(words))
        || address.is_some_and(|(pattern, url)| fits_wildcards(pattern, url))
}

/// Blocks the tools that `permissions.deny` names in any of these files.
pub(super) fn deny_tools<'a>(entry: &mut Entry, settings: impl Iterator<Item = &'a Settings>) {
    let server = match entry.layer.origin.as_deref().filter(|_| entry.layer.scope == Scope::Plugin) {
        Some(id) => format!("plugin:{}:{}", id.split('@').next().unwrap_or(id), entry.name),
        None => entry.name.clone(),
    };
    for (_, file) in settings {
        entry.deny_tools(&server, &file.value["permissions"]["deny"]);
    }
}
