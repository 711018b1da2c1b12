//! Short labels that tell projects apart, however long and alike their paths are.

use std::collections::{BTreeSet, HashMap};

const LONGEST_LABEL: usize = 20;

/// By path. A label is the project's folder, or else the folder in which its path departs from its namesakes'.
pub(super) fn labels<'a>(paths: impl IntoIterator<Item = &'a str>) -> HashMap<&'a str, String> {
    let mut namesakes: HashMap<String, Vec<&str>> = HashMap::new();
    for path in paths.into_iter().collect::<BTreeSet<_>>() {
        let folder = path.rsplit(['/', '\\']).next().unwrap_or(path);
        namesakes.entry(clipped(folder)).or_default().push(path);
    }
    let mut labels = HashMap::new();
    for (folder, sorted) in namesakes {
        for (place, &path) in sorted.iter().enumerate() {
            // In a sorted list, the paths most like this one are next to it.
            let neighbours = [place.checked_sub(1), Some(place + 1)].into_iter().filter_map(|at| sorted.get(at?));
            let shared = neighbours.map(|other| shared_start(path, other)).max();
            labels.insert(path, shared.map_or_else(|| folder.clone(), |shared| around(path, shared)));
        }
    }
    labels
}

/// In characters.
fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

/// The path from shortly before its character at `departure`.
fn around(path: &str, departure: usize) -> String {
    let characters: Vec<char> = path.chars().collect();
    let folder_start = characters[..departure].iter().rposition(|c| ['/', '\\'].contains(c)).map_or(0, |at| at + 1);
    let start = folder_start.max(departure.saturating_sub(LONGEST_LABEL / 2));
    let rest: String = characters[start..].iter().collect();
    if start > folder_start { format!("…{}", clipped(&rest)) } else { clipped(&rest) }
}

fn clipped(text: &str) -> String {
    text.char_indices().nth(LONGEST_LABEL).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_the_part_of_the_path_that_differs() {
        let cases = [
            ("~/work/notes", "notes"),
            ("~/customers/2026/east/packages/api", "east/packages/api"),
            ("~/customers/2026/west/packages/api", "west/packages/api"),
            ("C:\\a-folder-with-a-very-long-name-1", "…long-name-1"),
            ("C:\\a-folder-with-a-very-long-name-2", "…long-name-2"),
            ("~/仕事/甲/店", "甲/店"),
            ("~/仕事/乙/店", "乙/店"),
        ];
        let labels = labels(cases.map(|(path, _)| path));
        assert_eq!(cases.map(|(path, _)| (path, labels[path].as_str())), cases);
    }
}
