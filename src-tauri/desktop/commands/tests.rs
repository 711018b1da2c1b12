//! Holds the page's list of commands to the ones defined here. Tauri finds a mismatch only when the page calls.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The names of each command's arguments, by the command's name.
type Commands = BTreeMap<String, BTreeSet<String>>;

/// Tauri supplies arguments of these types itself.
const INJECTED: &[&str] = &["AppHandle", "Shell<'_>"];

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap();
    rest.split_once(end).unwrap().0
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// The page spells a Rust argument so.
fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |done, word| done + &word[..1].to_uppercase() + &word[1..])
}

/// The functions that `generate_handler!` lists.
fn served() -> Commands {
    let folder = Path::new("src-tauri/desktop/commands");
    let mut commands = Commands::new();
    for path in items(between(&read(folder.join("mod.rs")), "generate_handler![", "]")) {
        let (module, name) = path.split_once("::").unwrap();
        let source = read(folder.join(format!("{module}.rs")));
        let parameters = items(between(&source, &format!("pub async fn {name}("), ")"));
        let from_the_page =
            parameters.filter_map(|it| it.split_once(": ")).filter(|(_, kind)| !INJECTED.contains(kind));
        commands.insert(name.to_owned(), from_the_page.map(|(name, _)| camel_case(name)).collect());
    }
    commands
}

/// Each `invoke("name", { a, b })` of the page.
fn called() -> Commands {
    let source = read("ui/src/engine/commands.ts");
    let mut commands = Commands::new();
    // Each use of the function is followed by its type or its arguments, and its import by neither.
    for after_invoke in source.split(" invoke").filter(|rest| rest.starts_with(['(', '<'])) {
        let Some(call) = between(after_invoke, "(", ")").trim().strip_prefix('"') else { continue };
        let (name, rest) = call.split_once('"').unwrap();
        let arguments = if rest.is_empty() { "" } else { between(rest, "{", "}") };
        let keys = items(arguments).map(|argument| argument.split(':').next().unwrap().to_owned());
        commands.insert(name.to_owned(), keys.collect());
    }
    commands
}

#[test]
fn the_page_calls_each_command_with_its_arguments() {
    let served = served();
    assert_eq!(served["approve"], BTreeSet::from(["id".to_owned(), "fingerprint".to_owned()]));
    assert_eq!(called(), served);
}
