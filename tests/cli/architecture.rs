//! Holds the engine's source to its shape: four floors, no circle of imports, and a page that names every module.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

/// From the lowest. `serve` stands beside the engine, on the stages.
const FLOORS: [(&str, &[&str]); 5] = [
    ("model", &[]),
    ("stages", &["model"]),
    ("serve", &["model", "stages"]),
    ("engine", &["model", "stages"]),
    ("app", &["model", "stages", "serve", "engine"]),
];

/// A floor, and a module directly in it.
type Module = (String, String);

struct Source {
    /// Its module's path, from the floor down.
    path: Vec<String>,
    /// Without comments and tests.
    code: String,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

fn sources() -> Vec<Source> {
    let folder = root().join("src-tauri").join("engine").join("src");
    let mut sources = Vec::new();
    for file in rust_files(&folder) {
        let relative = file.strip_prefix(&folder).unwrap().with_extension("");
        let parts = relative.iter().map(|part| part.to_str().unwrap().to_owned());
        let path: Vec<String> = parts.filter(|part| part != "mod").collect();
        let text = fs::read_to_string(&file).unwrap();
        let before_tests = text.split("mod tests {").next().unwrap();
        let code: Vec<&str> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        if !path.iter().any(|part| part == "tests" || part == "lib") {
            sources.push(Source { path, code: code.join("\n") });
        }
    }
    sources
}

/// Each path of a `use` tree: `a::{b, c::d}` is `a::b` and `a::c::d`.
fn paths_in_tree(tree: &str) -> Vec<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|[{},]").unwrap());
    let (mut paths, mut path, mut opened_at) = (Vec::new(), Vec::new(), Vec::new());
    for token in TOKEN.find_iter(tree).map(|token| token.as_str()).chain([","]) {
        match token {
            "{" => opened_at.push(path.len()),
            "," | "}" => {
                paths.push(path.clone());
                if token == "}" {
                    opened_at.pop();
                }
                path.truncate(opened_at.last().copied().unwrap_or_default());
            }
            name => path.push(name.to_owned()),
        }
    }
    paths
}

/// The crate's own paths that a file names, each from the floor down.
fn paths_named_in(source: &Source) -> Vec<Vec<String>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\buse ((?:crate|super)::[^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap());
    let trees = PATH.captures_iter(&source.code).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
    let from_the_floor = |path: Vec<String>| {
        let mut whole = source.path.clone();
        for part in path {
            match part.as_str() {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                _ => whole.push(part),
            }
        }
        whole
    };
    trees.flat_map(paths_in_tree).map(from_the_floor).collect()
}

fn module_of(source: &Source) -> Option<Module> {
    Some((source.path[0].clone(), source.path.get(1)?.clone()))
}

/// What each module imports. A type that a floor exports counts for the module that defines it.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let definition = Regex::new(r"(?m)^pub\S* (?:struct|enum|type|trait) (\w+)").unwrap();
    let mut homes: BTreeMap<(String, String), Module> = BTreeMap::new();
    for source in sources.iter().filter(|source| source.path.len() == 2) {
        let module = module_of(source).unwrap();
        for found in definition.captures_iter(&source.code) {
            homes.insert((module.0.clone(), found[1].to_owned()), module.clone());
        }
    }
    let mut imports: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for source in &sources {
        let importer = module_of(source).unwrap_or((source.path[0].clone(), "mod".to_owned()));
        for path in paths_named_in(source).into_iter().filter(|path| path.len() >= 2) {
            let named = (path[0].clone(), path[1].clone());
            let imported = homes.get(&named).cloned().unwrap_or(named);
            if imported != importer {
                imports.entry(importer.clone()).or_default().insert(imported);
            }
        }
    }
    imports
}

#[test]
fn a_floor_uses_only_the_floors_below_it() {
    let (floors, imports) = (BTreeMap::from(FLOORS), imports());
    assert!(imports[&("engine".into(), "survey".into())].contains(&("stages".into(), "clients".into())));
    for (importer, imported) in imports {
        let below = floors[importer.0.as_str()];
        for module in imported {
            assert!(module.0 == importer.0 || below.contains(&module.0.as_str()), "{importer:?} uses {module:?}");
        }
    }
}

#[test]
fn no_two_modules_import_each_other() {
    let imports = imports();
    let mut pairs = Vec::new();
    for (importer, imported) in &imports {
        let imports_back = |module: &&Module| imports.get(*module).is_some_and(|back| back.contains(importer));
        for module in imported.iter().filter(imports_back).filter(|module| *module > importer) {
            pairs.push(format!("{}::{} and {}::{}", importer.0, importer.1, module.0, module.1));
        }
    }
    assert!(pairs.is_empty(), "these import each other: {pairs:#?}");
}

#[test]
fn the_architecture_page_names_every_stage_and_every_folder() {
    let page = fs::read_to_string(root().join("docs").join("architecture.md")).unwrap();
    let sources = sources();
    let listed = sources.iter().filter(|source| source.path[0] == "stages" || source.path.len() > 2);
    let mut missing: BTreeSet<Module> = listed.filter_map(module_of).collect();
    missing.retain(|(_, name)| !page.contains(&format!("`{name}`")));
    assert!(missing.is_empty(), "not in docs/architecture.md: {missing:?}");
}
