//! Asks the user's own package registry whether a server's package has been abandoned.
//!
//! The registry's address always comes from the entry, the user's configuration or their own tools.

use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::{DateTime, Utc};
use semver::Version;
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::sources::small_text;
use crate::model::cause::StalePackage;
use crate::model::{LaunchPlan, ProcessPlan, RawFinding};
use crate::stages::command::package::{Ecosystem, PackageLaunch, Runner, unwrapped};
use crate::stages::probe;
use crate::stages::process::Tool;

const LONGEST_WAIT: Duration = Duration::from_secs(20);
const STALE_DAYS: i64 = 365;

#[derive(Debug, Default, PartialEq)]
struct Record {
    last_published: Option<DateTime<Utc>>,
    /// The publisher's own words.
    deprecation: Option<String>,
    /// The version that they are about, unless they are about the whole package or its latest release.
    version: Option<String>,
}

/// `None` for a package in good standing, for a launch that names none, and when the registry does not answer.
pub async fn staleness(plan: &LaunchPlan) -> Option<RawFinding> {
    let process = plan.process()?;
    let launch = PackageLaunch::of(process).or_else(|| installed_by_npm(process)).filter(|l| l.from_registry)?;
    let ask = async {
        match launch.runner.ecosystem() {
            Ecosystem::Npm => ask_npm(process, &launch).await,
            Ecosystem::Python => ask_index(process, &launch).await,
        }
    };
    finding(&launch.package, timeout(LONGEST_WAIT, ask).await.ok()??, Utc::now())
}

fn finding(package: &str, record: Record, now: DateTime<Utc>) -> Option<RawFinding> {
    let package = package.to_owned();
    match record {
        Record { deprecation: Some(words), version: Some(version), .. } => {
            let package = format!("{package}@{version}");
            Some(RawFinding::warning(StalePackage::Withdrawn { package }).evidence(words))
        }
        Record { deprecation: Some(words), .. } => {
            Some(RawFinding::warning(StalePackage::Deprecated { package }).evidence(words))
        }
        Record { last_published: Some(at), .. } if (now - at).num_days() > STALE_DAYS => {
            Some(RawFinding::warning(StalePackage::Plain { package, date: at.date_naive().to_string() }))
        }
        _ => None,
    }
}

/// A server that is started by its script under `node_modules`, as if npx had been asked for it.
fn installed_by_npm(process: &ProcessPlan) -> Option<PackageLaunch> {
    let program = process.program().ok();
    let linked = program.and_then(|file| dunce::canonicalize(file).ok()).map(|file| file.display().to_string());
    let spec = process.args.first().into_iter().chain(&linked).find_map(|path| {
        let path = path.replace('\\', "/");
        let (before, within) = path.rsplit_once("node_modules/")?;
        let parts: Vec<_> = within.split('/').collect();
        let name = parts.get(..if parts[0].starts_with('@') { 2 } else { 1 })?.join("/");
        let manifest = small_text(&process.cwd.join(format!("{before}node_modules/{name}/package.json")));
        let manifest: Value = manifest.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        Some(manifest["version"].as_str().map_or_else(|| name.clone(), |version| format!("{name}@{version}")))
    })?;
    PackageLaunch::recognise("npx", &[spec])
}

/// The version or range that the entry asks for, unless that is the latest anyway.
fn pin(launch: &PackageLaunch) -> Option<&str> {
    launch.version.as_deref().filter(|version| *version != "latest")
}

async fn ask_npm(process: &ProcessPlan, launch: &PackageLaunch) -> Option<Record> {
    let spec = format!("{}@{}", launch.package, pin(launch).unwrap_or("latest"));
    let mut args = vec!["view", &spec, "--json", "--fetch-retries=0", "--no-update-notifier"];
    args.extend(launch.option(&["--registry"]).into_iter().flat_map(|registry| ["--registry", registry]));
    let printed: Value = serde_json::from_str(&output_of(process, "npm", &args).await?).ok()?;
    let view = version_npm_runs(&printed)?;
    let version = pin(launch).and(view["version"].as_str()).map(str::to_owned);
    Some(Record { version, ..npm_record(view) })
}

/// For a range npm prints every version in it. It would run the highest, and a deprecated one only for want of another.
fn version_npm_runs(printed: &Value) -> Option<&Value> {
    let Some(views) = printed.as_array() else { return Some(printed) };
    views.iter().max_by_key(|view| {
        (view["deprecated"].is_null(), view["version"].as_str().and_then(|v| Version::parse(v).ok()))
    })
}

fn npm_record(view: &Value) -> Record {
    // `modified` also moves when only the package's description or owners change.
    let releases = view["time"].as_object().into_iter().flatten().filter(|(version, _)| version.contains('.'));
    let deprecation = view["deprecated"].as_str().filter(|words| !words.is_empty());
    Record {
        last_published: latest(releases.map(|(_, at)| at)),
        deprecation: deprecation.map(str::to_owned),
        version: None,
    }
}

async fn ask_index(process: &ProcessPlan, launch: &PackageLaunch) -> Option<Record> {
    let index = match configured_index(process, launch) {
        Some(index) => index,
        None => default_index(process, launch.runner).await?,
    };
    let name = launch.package.to_lowercase().replace(['_', '.'], "-");
    let url = Url::parse(&format!("{}/{name}/", index.trim_end_matches('/'))).ok()?;
    let page = probe::fetch_json(url, "application/vnd.pypi.simple.v1+json", process.env.clone()).await?;
    Some(pin(launch).and_then(|version| yanked(&page, version)).unwrap_or_else(|| index_record(&page)))
}

/// A Python index withdraws a release by marking each of its files.
fn yanked(page: &Value, version: &str) -> Option<Record> {
    let endings = [format!("-{version}-"), format!("-{version}.tar."), format!("-{version}.zip")];
    let is_its =
        |file: &&Value| file["filename"].as_str().is_some_and(|name| endings.iter().any(|it| name.contains(it)));
    let marks: Vec<_> = page["files"].as_array()?.iter().filter(is_its).map(|file| &file["yanked"]).collect();
    let reason = marks.first()?.as_str().unwrap_or("yanked");
    let record =
        Record { deprecation: Some(reason.to_owned()), version: Some(version.to_owned()), last_published: None };
    marks.iter().all(|mark| **mark == true || mark.is_string()).then_some(record)
}

fn index_record(page: &Value) -> Record {
    let status = &page["project-status"];
    let retired = status["status"].as_str().filter(|status| matches!(*status, "archived" | "deprecated"));
    Record {
        last_published: latest(page["files"].as_array().into_iter().flatten().map(|file| &file["upload-time"])),
        deprecation: retired.map(|word| status["reason"].as_str().unwrap_or(word).to_owned()),
        version: None,
    }
}

fn latest<'a>(times: impl Iterator<Item = &'a Value>) -> Option<DateTime<Utc>> {
    times.filter_map(|at| at.as_str()?.parse().ok()).max()
}

fn configured_index(process: &ProcessPlan, launch: &PackageLaunch) -> Option<String> {
    let named = launch.option(&["--index", "--default-index", "--index-url", "-i"]);
    let variables: &[&str] = match launch.runner {
        Runner::Uvx => &["UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL"],
        _ => &["PIP_INDEX_URL"],
    };
    let set = named.or_else(|| variables.iter().find_map(|name| process.env.get(name)));
    // uv takes a list of indexes, each perhaps as `name=address`.
    let address = set.and_then(|set| set[set.find("http")?..].split(' ').next()).map(str::to_owned);
    address
        .or_else(|| uv_config_files(process).filter(|_| launch.runner == Runner::Uvx).find_map(|file| index_in(&file)))
}

fn uv_config_files(process: &ProcessPlan) -> impl Iterator<Item = PathBuf> {
    let places = [
        ("UV_CONFIG_FILE", None),
        ("XDG_CONFIG_HOME", Some("uv/uv.toml")),
        ("HOME", Some(".config/uv/uv.toml")),
        ("APPDATA", Some("uv/uv.toml")),
        ("PROGRAMDATA", Some("uv/uv.toml")),
    ];
    let file = |(name, file): (&str, Option<&str>)| Some([process.env.get(name)?].into_iter().chain(file).collect());
    places.into_iter().filter_map(file).chain([PathBuf::from("/etc/uv/uv.toml")])
}

fn index_in(uv_config: &Path) -> Option<String> {
    let config: Value = toml_edit::de::from_str(&small_text(uv_config)?).ok()?;
    let listed = config["index"].as_array().into_iter().flatten().find(|index| index["explicit"] != true);
    listed.map_or(&config["index-url"], |index| &index["url"]).as_str().map(str::to_owned)
}

/// Both tools print the index that they would use in their help, pip after reading its own configuration.
async fn default_index(process: &ProcessPlan, runner: Runner) -> Option<String> {
    let tools: &[(&str, &[&str])] = match runner {
        Runner::Uvx => &[("uv", &["tool", "run", "--help"])],
        _ => &[("pip", &["install", "--help"]), ("pip3", &["install", "--help"])],
    };
    let mut process = process.clone();
    process.env.set("COLUMNS", "500", crate::model::Origin::Probe);
    for (tool, args) in tools {
        let help = output_of(&process, tool, args).await.unwrap_or_default();
        let option = help.find(if runner == Runner::Uvx { "--default-index" } else { "--index-url" });
        let address =
            option.and_then(|at| help[at..].split([' ', '\n', '<', '>', ')']).find(|word| word.starts_with("http")));
        if let Some(address) = address {
            return Some(address.to_owned());
        }
    }
    None
}

/// Runs a tool from beside the server's runner or from its PATH, with the server's environment.
async fn output_of(server: &ProcessPlan, tool: &str, args: &[&str]) -> Option<String> {
    let runner = unwrapped(&server.command, &server.args).into_iter().next()?;
    let tool = Tool::new(&server.find_beside(&runner, tool)?, server);
    tool.run(args.iter().map(|arg| (*arg).to_owned()), "", LONGEST_WAIT).await.ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn flagged(record: Record) -> Option<(Option<String>, Option<String>)> {
        let mut found = finding("demo", record, "2026-06-01T00:00:00Z".parse().unwrap())?.spelled();
        Some((found.variant, found.params.remove("date").or(found.evidence)))
    }

    #[test]
    fn a_year_is_counted_from_the_last_release() {
        let view = |last| json!({ "time": { "modified": "2026-05-30T00:00:00Z", "1.0.0": "2024-01-01T00:00:00Z", "1.1.0": last } });
        assert_eq!(flagged(npm_record(&view("2025-05-01T10:00:00.000Z"))), Some((None, Some("2025-05-01".into()))));
        assert_eq!(flagged(npm_record(&view("2025-07-01T10:00:00.000Z"))), None);
        let page = json!({ "files": [{ "upload-time": "2025-02-03T04:05:06.789012Z" }, {}] });
        assert_eq!(flagged(index_record(&page)), Some((None, Some("2025-02-03".into()))));
    }

    #[test]
    fn only_the_pinned_release_counts_as_yanked() {
        let file = |name: &str, yanked: Value| json!({ "filename": name, "yanked": yanked });
        let page = json!({ "files": [
            file("demo-1.0-py3-none-any.whl", json!("Loses orders")),
            file("demo-1.0.tar.gz", json!(true)),
            file("demo-1.0.1.tar.gz", json!(false)),
        ] });
        assert_eq!(
            flagged(yanked(&page, "1.0").unwrap()),
            Some((Some("withdrawn".into()), Some("Loses orders".into())))
        );
        assert_eq!((yanked(&page, "1.0.1"), yanked(&page, "2.0")), (None, None));
    }

    #[test]
    fn a_range_is_judged_by_the_version_that_npm_would_run() {
        let views =
            json!([{ "version": "1.10.0" }, { "version": "1.9.0" }, { "version": "1.11.0", "deprecated": "No" }]);
        assert_eq!(version_npm_runs(&views).unwrap()["version"], "1.10.0");
    }

    #[test]
    fn a_deprecation_is_flagged_and_an_error_is_not() {
        let deprecated = |words: &str| Some((Some("deprecated".into()), Some(words.into())));
        assert_eq!(flagged(npm_record(&json!({ "deprecated": "Use other" }))), deprecated("Use other"));
        assert_eq!(
            flagged(index_record(&json!({ "project-status": { "status": "archived" } }))),
            deprecated("archived")
        );
        assert_eq!(flagged(npm_record(&json!({ "error": { "code": "ENOTFOUND" } }))), None);
    }
}
