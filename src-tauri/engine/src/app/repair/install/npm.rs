//! What `npx` would fetch and run, installed with npm.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Failure, INSTALL_TIME, Installation, LOOKUP_TIME, Order, Tool};

#[derive(Deserialize)]
struct Manifest {
    version: String,
    #[serde(default)]
    bin: Value,
    #[serde(default, rename = "dist-tags")]
    tags: BTreeMap<String, String>,
}

/// The version, and the path of its script within the installation.
pub(super) async fn resolve(order: &Order, wanted: Option<&str>, npm: &Tool) -> Result<(String, Vec<String>), Failure> {
    let spec = format!("{}@{}", order.package, wanted.unwrap_or("latest"));
    let args = ["view", &spec, "name", "version", "bin", "dist-tags", "--json", "--fetch-retries=0"].map(str::to_owned);
    let answer = npm.run(args.into_iter().chain(order.arguments(|_| true)), "", LOOKUP_TIME).await?;
    let manifest = choose_version(&answer).ok_or(Failure::NoProgram)?;
    let script = choose_script(order, &manifest.bin).ok_or(Failure::NoProgram)?;
    let parts = order.package.split('/').chain(script.split(['/', '\\'])).filter(|part| !matches!(*part, "" | "."));
    let path: Vec<_> = ["node_modules"].into_iter().chain(parts).map(str::to_owned).collect();
    if path.iter().any(|part| part == ".." || part.contains(':')) {
        return Err(Failure::NoProgram);
    }
    Ok((manifest.version, path))
}

pub(super) async fn install(Installation { order, version, folder, tool, .. }: &Installation) -> Result<(), Failure> {
    let (spec, folder) = (format!("{}@{version}", order.package), folder.to_string_lossy());
    let args = ["install", &spec, "--prefix", &folder, "--global=false", "--save-exact", "--no-audit", "--no-fund"];
    tool.run(args.map(str::to_owned).into_iter().chain(order.arguments(|_| true)), "", INSTALL_TIME).await?;
    Ok(())
}

/// A range gives a list, of which npx takes `latest` if it is there, and else the highest.
fn choose_version(answer: &str) -> Option<Manifest> {
    let manifests = serde_json::from_str(answer).or_else(|_| serde_json::from_str(answer).map(|one| vec![one]));
    let manifests: Vec<Manifest> = manifests.ok()?;
    manifests.into_iter().max_by_key(|manifest| {
        let numbers: Vec<_> = manifest.version.split(['.', '-']).take(3).map(|part| part.parse::<u64>().ok()).collect();
        (manifest.tags.get("latest") == Some(&manifest.version), numbers)
    })
}

/// As npx chooses: the program named, else the only one, else the one called as the package is.
fn choose_script<'a>(order: &Order, bin: &'a Value) -> Option<&'a str> {
    let Some(programs) = bin.as_object() else { return bin.as_str() };
    let scripts: BTreeSet<_> = programs.values().filter_map(Value::as_str).collect();
    match &order.program {
        Some(program) => programs.get(program)?.as_str(),
        None if scripts.len() == 1 => scripts.first().copied(),
        None => programs.get(order.package.rsplit('/').next()?)?.as_str(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::Installer;
    use super::*;

    #[test]
    fn a_range_means_the_latest_tag_or_else_the_highest() {
        let chosen = |latest| {
            let listed =
                ["1.9.0", "1.10.0", "1.2.0"].map(|v| json!({ "version": v, "dist-tags": { "latest": latest } }));
            choose_version(&json!(listed).to_string()).unwrap().version
        };
        assert_eq!([chosen("1.9.0"), chosen("2.0.0")], ["1.9.0", "1.10.0"]);
    }

    #[test]
    fn the_script_is_the_one_that_npx_runs() {
        let order = |package: &str, program: Option<&str>| Order {
            installer: Installer::Npm,
            installer_path: "npm".into(),
            package: package.to_owned(),
            extras: String::new(),
            program: program.map(str::to_owned),
            options: Vec::new(),
        };
        let several = json!({ "kit": "kit.js", "serve": "serve.js" });
        assert_eq!(choose_script(&order("@acme/kit", None), &several), Some("kit.js"));
        assert_eq!(choose_script(&order("@acme/kit", Some("serve")), &several), Some("serve.js"));
        assert_eq!(choose_script(&order("other", None), &several), None);
        assert_eq!(choose_script(&order("other", None), &json!({ "a": "x.js", "b": "x.js" })), Some("x.js"));
    }
}
