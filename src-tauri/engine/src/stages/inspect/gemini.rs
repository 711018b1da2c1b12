//! Finds the settings that would stop Gemini CLI, for a server that wraps it.

use super::{sources, spawns};
use crate::model::machine::Machine;
use crate::model::names::program_stem;
use crate::model::{Case, GeminiSettings, ProcessPlan};
use crate::stages::clients::gemini;

const PROGRAM: &str = "gemini";

pub(super) fn settings(machine: &Machine, case: &Case<'_>, process: &ProcessPlan) -> Option<GeminiSettings> {
    if !wraps_gemini(machine, case, process) {
        return None;
    }
    let stale_keys = gemini::stale_settings(&process.env).into_iter().flat_map(|(file, keys)| {
        keys.into_iter().map(move |(old, new)| (file.clone(), old.to_owned(), new.to_owned()))
    });
    let stops = !process.args.iter().any(|arg| arg == "--skip-trust") && gemini::distrusts(&process.env, &process.cwd);
    Some(GeminiSettings { stale_keys: stale_keys.collect(), untrusted_folder: stops.then(|| process.cwd.clone()) })
}

/// A server that merely has Gemini in its name may well use the API and not the program.
fn wraps_gemini(machine: &Machine, case: &Case<'_>, process: &ProcessPlan) -> bool {
    let tools = case.evidence.listing.iter().flatten().flat_map(|listing| &listing.tools);
    let names = tools.clone().filter_map(|tool| tool["name"].as_str());
    let mut words = process
        .args
        .iter()
        .chain([&process.command, &case.plan.server_name])
        .chain(&case.traits.needs)
        .map(String::as_str)
        .chain(names);
    if !words.any(|word| word.to_lowercase().contains(PROGRAM)) || process.find(PROGRAM).is_none() {
        return false;
    }
    let mut descriptions = tools.filter_map(|tool| tool["description"].as_str());
    let spawns_it = |source: sources::Source| spawns::programs(&source.files, &process.env).contains_key(PROGRAM);
    case.traits.needs.iter().chain(&process.args).any(|word| program_stem(word) == PROGRAM)
        || descriptions.any(|text| text.to_lowercase().contains("gemini cli"))
        || sources::read(machine, process).is_some_and(spawns_it)
}
