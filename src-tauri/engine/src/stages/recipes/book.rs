//! The files of recipes: the built-in ones, read only as far as a launch calls for, and the user's own.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};
use std::{fs, io};

use serde::Deserialize;

use super::format::{Flaw, Recipe};
use crate::model::RawFinding;
use crate::model::cause::{ConfigEntryInvalid, ConfigSyntax};

const FILES: [&str; 5] = [
    include_str!("data/browsers.toml"),
    include_str!("data/databases.toml"),
    include_str!("data/local.toml"),
    include_str!("data/services.toml"),
    include_str!("data/wrappers.toml"),
];
const HEADER: &str = "[[recipe]]";

/// Parsing every recipe would cost a tenth of a whole `trilight check`. So each is filed, unparsed, under the
/// texts that it quotes, and parsed when a launch or a server shows one of those.
struct Shelf {
    entries: Vec<(&'static str, OnceLock<Option<Recipe>>)>,
    quoting: HashMap<&'static str, Vec<usize>>,
}

static SHELF: LazyLock<Shelf> = LazyLock::new(|| {
    let texts = FILES.iter().flat_map(|file| entries(file).skip(1));
    let entries: Vec<_> = texts.map(|(_, text)| (text, OnceLock::new())).collect();
    let mut quoting: HashMap<_, Vec<_>> = HashMap::with_capacity(entries.len() * 8);
    for (index, (text, _)) in entries.iter().enumerate() {
        let before_calls = text.split("[[recipe.call]]").next().unwrap_or_default();
        for quoted in before_calls.split('"').skip(1).step_by(2) {
            quoting.entry(quoted).or_default().push(index);
        }
    }
    Shelf { entries, quoting }
});

/// The built-in recipes that quote one of `names`, in the order of their files.
pub(super) fn built_in<'a, 'r>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'r Recipe> {
    let mut indices: Vec<usize> = names.filter_map(|name| SHELF.quoting.get(name)).flatten().copied().collect();
    indices.sort_unstable();
    indices.dedup();
    indices.into_iter().filter_map(|index| {
        let (text, recipe) = &SHELF.entries[index];
        recipe.get_or_init(|| parse(text).ok()?.pop()).as_ref()
    })
}

/// The user's recipes, and a finding for each that cannot be used. One broken recipe does not void the others.
pub(super) fn read_own(path: &Path) -> (Vec<Recipe>, Vec<RawFinding>) {
    let shown = || path.display().to_string();
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Vec::new(),
        Err(error) => {
            let unread = RawFinding::error(ConfigSyntax::RecipesUnread { path: shown() });
            return (Vec::new(), vec![unread.evidence(error.to_string())]);
        }
    };
    // This follows a byte order mark, which Notepad and PowerShell write.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let line_at = |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32 + 1;
    let (mut recipes, mut findings) = (Vec::new(), Vec::new());
    for (start, entry) in entries(&text).filter(|(_, entry)| !entry.is_empty()) {
        let parsed = parse(entry).unwrap_or_else(|error| {
            let line = line_at(start + error.span().map_or(0, |span| span.start));
            findings.push(
                RawFinding::error(ConfigSyntax::Recipe { path: shown() }).line(line).evidence(error.message().trim()),
            );
            Vec::new()
        });
        for recipe in parsed {
            let Some(flaw) = recipe.flaw() else {
                recipes.push(recipe);
                continue;
            };
            let path = shown();
            let finding = match flaw {
                Flaw::Nameless => RawFinding::error(ConfigEntryInvalid::RecipeNameless { path }),
                Flaw::Unrecognisable => RawFinding::error(ConfigEntryInvalid::RecipeUnrecognisable { path }),
                Flaw::EmptyText => RawFinding::error(ConfigEntryInvalid::RecipeEmptyText { path }),
                Flaw::Placeholder(text) => {
                    RawFinding::error(ConfigEntryInvalid::RecipePlaceholder { path }).evidence(text)
                }
            };
            findings.push(finding.line(line_at(start)));
        }
    }
    (recipes, findings)
}

/// What precedes the first recipe, then each recipe, with their offsets.
fn entries(file: &str) -> impl Iterator<Item = (usize, &str)> {
    let opens_line =
        |at: &usize| matches!(file[..*at].trim_end_matches([' ', '\t']).bytes().last(), None | Some(b'\n'));
    let ends = file.match_indices(HEADER).map(|(at, _)| at).filter(opens_line).chain([file.len()]);
    ends.scan(0, |start, end| {
        let start = std::mem::replace(start, end);
        Some((start, &file[start..end]))
    })
}

fn parse(text: &str) -> Result<Vec<Recipe>, toml_edit::de::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct File {
        #[serde(default)]
        recipe: Vec<Recipe>,
    }
    toml_edit::de::from_str::<File>(text).map(|file| file.recipe)
}

/// Every built-in recipe, each file parsed whole.
#[cfg(test)]
pub(super) fn all() -> Vec<Recipe> {
    FILES.iter().flat_map(|file| parse(file).unwrap()).collect()
}
