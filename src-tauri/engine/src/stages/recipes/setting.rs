//! A condition on which part of a recipe depends.

use std::path::Path;

use serde::Deserialize;

use super::Introduction;
use super::launch::Launch;

/// `--flag` or `VARIABLE`, either with `=value`; `tool:NAME`; or `file:VARIABLE/path`.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub(super) struct Setting(String);

/// All that is known of one server.
pub(super) struct Subject<'a> {
    pub line: Launch<'a>,
    pub introduction: Option<Introduction<'a>>,
}

impl Subject<'_> {
    pub fn any_holds(&self, settings: &[Setting]) -> bool {
        settings.iter().any(|Setting(setting)| self.holds(setting))
    }

    /// One of `when` holds, if there are any, and none of `unless`.
    pub fn applies(&self, when: &[Setting], unless: &[Setting]) -> bool {
        (when.is_empty() || self.any_holds(when)) && !self.any_holds(unless)
    }

    fn holds(&self, setting: &str) -> bool {
        if let Some(name) = setting.strip_prefix("tool:") {
            self.introduction.is_some_and(|introduction| introduction.tool(name).is_some())
        } else if let Some((variable, path)) = setting.strip_prefix("file:").and_then(|file| file.split_once('/')) {
            self.line.setting(variable).is_some_and(|folder| Path::new(folder).join(path).exists())
        } else if let Some((name, wanted)) = setting.split_once('=') {
            self.line.setting(name).is_some_and(|value| value.trim().eq_ignore_ascii_case(wanted))
        } else {
            self.line.has_flag(setting) || self.line.setting(setting).is_some()
        }
    }
}
