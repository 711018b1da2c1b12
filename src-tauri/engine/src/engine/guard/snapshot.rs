//! Takes the snapshot of a registration.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::Server;
use crate::model::names::{is_plain_name, program_stem};
use crate::model::redact::{Redacted, Redactor, is_secret_name};
use crate::model::{Definition, Field, LimitSource, Origin, Snapshot};
use crate::stages::command::package::PackageLaunch;
use crate::stages::history::Key;

const LONGEST_SHOWN: usize = 2000;
const MOST_PARTS: usize = 64;

pub(in crate::engine) fn take(server: &Server, key: &Key) -> Snapshot {
    let (definition, redactor) = (&server.registration.definition, &server.redactor);
    let Definition { transport, command, args, env, cwd, url, headers, header_helper, extra } = definition;
    let mut fields = BTreeMap::new();
    let mut keep = |name: &str, value: &str, shown: Option<Redacted>| {
        let (length, digest) = (value.chars().count(), key.digest([value]));
        let shown = shown.map(|shown| shown.clipped(LONGEST_SHOWN));
        fields.insert(label(name).to_string(), Field { shown, length, digest });
    };
    let (transport, limit) = (Some(transport.to_string()), written_limit(server));
    let readable = [("transport", &transport), ("command", command), ("cwd", cwd), ("url", url), ("limit", &limit)];
    for (name, value) in readable.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?))) {
        keep(name, value, Some(redactor.text(value)));
    }
    if !args.is_empty() {
        let shown = command_line(args.iter().map(|arg| redactor.text(arg)));
        keep("args", &args.join("\0"), Some(redactor.text(&shown)));
    }
    for (name, value) in env.iter().filter_map(|(name, value)| Some((name, value.as_deref()?))) {
        keep(&format!("env.{name}"), value, name.eq_ignore_ascii_case("PATH").then(|| redactor.text(value)));
    }
    headers.iter().for_each(|(name, value)| keep(&format!("headers.{name}"), value, None));
    header_helper.iter().for_each(|helper| keep("header-helper", helper, None));
    extra.iter().for_each(|(name, value)| keep(name, value, None));

    let credentials = credentials(definition).map(|(name, value)| (label(name), key.digest([value])));
    let launch = command.as_deref().and_then(|command| PackageLaunch::recognise(command, args));
    Snapshot {
        fields,
        credentials: credentials.collect(),
        package: launch.as_ref().map(|launch| redactor.text(&launch.package)),
        package_parts: digests_of_parts(launch.iter().map(|launch| &launch.package), key),
        path_parts: digests_of_parts(command.iter().chain(args), key),
    }
}

/// A name must stay the same when a password changes, so it loses only what has the shape of a token.
fn label(name: &str) -> Redacted {
    Redactor::default().text(name)
}

fn digests_of_parts<'a>(paths: impl Iterator<Item = &'a String>, key: &Key) -> BTreeSet<String> {
    let parts = paths.flat_map(|path| path.split(['/', '\\'])).take(MOST_PARTS);
    parts.map(|part| key.digest([program_stem(part).as_str()])).collect()
}

/// Changes whenever the snapshot would, and costs next to nothing.
pub(super) fn digest(server: &Server) -> String {
    format!("{}{}", server.fingerprint, written_limit(server).map(|limit| format!(" {limit}")).unwrap_or_default())
}

/// The start-up limit, if a file sets it. One from the environment differs between terminals.
fn written_limit(Server { plan, .. }: &Server) -> Option<String> {
    let LimitSource::Setting(name) = &plan.limit.source else { return None };
    let env = plan.process().map(|process| &process.env).or(plan.remote().map(|remote| &remote.env))?;
    let inherited = env.iter().any(|variable| variable.name == *name && variable.origin == Origin::Inherited);
    plan.limit.ms.filter(|_| !inherited).map(|ms| format!("{ms} ms"))
}

/// Words on one line, for reading rather than for a shell.
pub(crate) fn command_line(words: impl IntoIterator<Item = Redacted>) -> String {
    let quoted = |word: Redacted| match word.as_str() {
        text if text.is_empty() || text.contains(char::is_whitespace) => format!("\"{text}\""),
        text => text.to_owned(),
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// The name and value of each credential that is not blank: in variables, env files, headers, flags and the URL.
pub(crate) fn credentials(definition: &Definition) -> impl Iterator<Item = (&str, &str)> {
    let Definition { args, env, url, headers, extra, .. } = definition;
    let variables = env.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_deref()?)));
    let headers = headers.iter().map(|(name, value)| (name.as_str(), value.trim_start_matches("Bearer")));
    let flags = args.windows(2).filter(|pair| pair[0].starts_with("--") && !pair[1].starts_with("--"));
    let query = url.iter().filter_map(|url| url.split_once('?')).flat_map(|(_, query)| query.split('&'));
    let lines = extra.values().flat_map(|text| text.lines()).map(|line| line.trim_start_matches("export "));
    let assignments = args.iter().map(String::as_str).chain(query).chain(lines).filter_map(|text| text.split_once('='));
    (variables.chain(headers).chain(flags.map(|pair| (pair[0].as_str(), pair[1].as_str()))).chain(assignments))
        .map(|(name, value)| (name.trim(), value.trim().trim_matches(['"', '\''])))
        .filter(|(name, value)| is_plain_name(name) && is_secret_name(name) && !value.is_empty())
}
