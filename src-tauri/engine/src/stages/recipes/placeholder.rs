//! Arguments of a recipe's call that are taken from the launch, such as `${--repository|-r|repository}`.

use std::path::Path;

use serde_json::Value;

use super::launch::Launch;

enum Source<'a> {
    /// A flag's or a variable's value.
    Setting(&'a str),
    /// The first argument that is a folder.
    Folder,
    /// The same, unless the client gives the server a root instead.
    ServedFolder,
    /// The Git work tree that the server starts in.
    Repository,
}

impl<'a> Source<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let is_variable = |text: &str| text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        match text {
            "" => None,
            "folder" => Some(Self::Folder),
            "served-folder" => Some(Self::ServedFolder),
            "repository" => Some(Self::Repository),
            _ => (text.starts_with('-') || is_variable(text)).then_some(Self::Setting(text)),
        }
    }

    fn read(&self, line: &Launch<'_>) -> Option<String> {
        let folder = match self {
            Self::Setting(name) => return line.setting(name).map(str::to_owned),
            Self::ServedFolder if line.has_root => None,
            Self::Folder | Self::ServedFolder => {
                let cwd = line.local_folder()?;
                line.server_args().iter().map(|arg| cwd.join(arg)).find(|path| path.is_dir())
            }
            Self::Repository => {
                line.local_folder()?.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_path_buf)
            }
        };
        folder?.to_str().map(str::to_owned)
    }
}

fn alternatives(text: &str) -> Option<impl Iterator<Item = &str>> {
    Some(text.strip_prefix("${")?.strip_suffix('}')?.split('|'))
}

/// `value` with each placeholder filled, or `None` if the launch does not give one of them.
pub(super) fn fill(value: &Value, line: &Launch<'_>) -> Option<Value> {
    Some(match value {
        Value::String(text) => match alternatives(text) {
            Some(mut sources) => sources.find_map(|source| Source::parse(source)?.read(line))?.into(),
            None => value.clone(),
        },
        Value::Array(items) => items.iter().map(|item| fill(item, line)).collect::<Option<_>>()?,
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| Some((name.clone(), fill(field, line)?))).collect::<Option<_>>()?
        }
        _ => value.clone(),
    })
}

pub(super) fn first_unknown(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => alternatives(text)?.any(|source| Source::parse(source).is_none()).then(|| text.clone()),
        Value::Array(items) => items.iter().find_map(first_unknown),
        Value::Object(fields) => fields.values().find_map(first_unknown),
        _ => None,
    }
}
