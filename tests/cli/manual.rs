//! Every relative link and anchor in the Markdown files leads somewhere, and the Japanese keeps to the glossary.

use std::fs;
use std::path::{Path, PathBuf};

/// Folders that hold downloads and build output. Hidden folders are passed over too.
const NOT_OURS: &[&str] = &["node_modules", "target", "dist"];

fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") {
            files.push(entry.path());
        } else if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && !NOT_OURS.contains(&name.as_str()) {
            files.extend(markdown_files(&entry.path()));
        }
    }
    files
}

/// A page without its code blocks.
fn prose(file: &Path) -> String {
    fs::read_to_string(file).unwrap().split("```").step_by(2).collect()
}

fn links(prose: &str) -> impl Iterator<Item = &str> {
    prose.split("](").skip(1).filter_map(|rest| rest.split(')').next())
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|letter| letter.is_alphanumeric() || ['-', '_'].contains(letter)).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { page.to_owned() } else { page.parent().unwrap().join(path) };
    let has_heading = || prose(&target).lines().any(|line| line.starts_with('#') && anchor(line) == fragment);
    target.exists() && (fragment.is_empty() || has_heading())
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let readme = root.join("README.md");
    assert!(resolves(&readme, "docs/codes.md#config-bom"));
    assert!(!resolves(&readme, "docs/codes.md#absent") && !resolves(&readme, "docs/absent.md"));

    let pages = markdown_files(root);
    assert!(pages.contains(&readme));
    let mut broken = Vec::new();
    for page in pages {
        let prose = prose(&page);
        let dead = links(&prose).filter(|link| !link.contains("://") && !resolves(&page, link));
        broken.extend(dead.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// The first column of the glossary's last table.
fn words_not_to_use(glossary: &str) -> Vec<&str> {
    let (_, table) = glossary.split_once("| Not | But |").unwrap();
    let first_cells = table.lines().filter_map(|row| row.strip_prefix("| ")?.split(" |").next());
    first_cells.flat_map(|cell| cell.split('、')).collect()
}

#[test]
fn the_japanese_keeps_to_the_glossary() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let glossary = fs::read_to_string(root.join("docs/glossary.md")).unwrap();
    let unwanted = words_not_to_use(&glossary);
    assert!(unwanted.contains(&"故障") && !unwanted.contains(&"失敗"), "{unwanted:?}");

    let mut files = vec![root.join("README.ja.md")];
    for folder in ["src-tauri/engine/locales/ja", "docs/ja"] {
        files.extend(fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path()));
    }
    let mut found = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        for word in &unwanted {
            if text.contains(*word) {
                found.push(format!("{}: {word}", file.display()));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}
