//! Picks the credentials out of a command line.

use super::text::{credential, free_text, is_path};
use super::{header, variable};
use crate::model::names::is_plain_name;
use crate::model::redact::shapes::{is_placeholder, is_secret_name};
use crate::model::redact::spellings::Spellings;

const USER_FLAGS: &[&str] = &["-u", "-U", "--user", "--username", "--login", "--proxy-user"];
const HEADER_FLAGS: &[&str] = &["-H", "--header", "--headers"];
const VARIABLE_FLAGS: &[&str] = &["-e", "--env"];
const SHORTEST_UNMARKED: usize = 8;
/// `-port` is a flag.
const SHORTEST_JOINED: usize = 5;
/// A shell's line in a shell's line is two.
const MOST_SHELLS: usize = 3;

pub(super) fn arguments<'a>(args: impl IntoIterator<Item = &'a str>, found: &mut Spellings) {
    words(&Vec::from_iter(args), MOST_SHELLS, found);
}

fn words(args: &[&str], shells_left: usize, found: &mut Spellings) {
    // Beside a user's name, `-p` is more likely a password than a port, a package or a path.
    let names_user = args.iter().any(|arg| USER_FLAGS.contains(&arg.split('=').next().unwrap_or(arg)));
    let joins_user = names_user || args.iter().any(|arg| arg.starts_with("-u"));
    let mut previous = "";
    for &arg in args {
        let (flag, value) = match arg.split_once('=') {
            Some((flag, value)) if flag.starts_with('-') && is_plain_name(flag) => (flag, value),
            _ if previous.starts_with('-') && is_plain_name(previous) && !arg.starts_with("--") => (previous, arg),
            _ => ("", arg),
        };
        option(flag, value, names_user, found);
        // MySQL's tools take the password only in the same word.
        let joined = arg.strip_prefix("-p").filter(|rest| rest.len() >= SHORTEST_JOINED && may_be_password(rest));
        if let Some(password) = joined.filter(|rest| joins_user && !rest.contains('=') || is_like_a_password(rest)) {
            credential(password, found);
        }
        if shells_left > 0 && arg.split_whitespace().nth(1).is_some() {
            let plainly_split = || arg.split_whitespace().map(|word| word.trim_matches(['"', '\'']).into()).collect();
            let inner: Vec<String> = shlex::split(arg).unwrap_or_else(plainly_split);
            words(&Vec::from_iter(inner.iter().map(String::as_str)), shells_left - 1, found);
        }
        free_text(arg, found);
        previous = arg;
    }
}

/// `flag` is empty for a word that stands alone.
fn option(flag: &str, value: &str, names_user: bool, found: &mut Spellings) {
    let switches_off = flag.starts_with("--no-") || flag.starts_with("--skip-");
    let is_password = flag.eq_ignore_ascii_case("-p") && names_user && may_be_password(value);
    if is_password || is_secret_name(flag) && !switches_off {
        return credential(value, found);
    }
    match (value.split_once('='), value.split_once(':')) {
        (_, Some((name, value))) if HEADER_FLAGS.contains(&flag) => header(name, value.trim(), found),
        (_, Some((user, password)))
            if USER_FLAGS.contains(&flag) && !is_group(user, password) && may_be_password(password) =>
        {
            credential(password, found);
        }
        (Some((name, value)), _)
            if is_plain_name(name) && (VARIABLE_FLAGS.contains(&flag) || !value.contains([' ', ';'])) =>
        {
            variable(name, value, VARIABLE_FLAGS.contains(&flag), found);
        }
        // A long flag would have said so if it took a password, and `-m` names a module.
        _ if !flag.starts_with("--") && flag != "-m" && is_like_a_password(value) => found.add(value),
        _ => {}
    }
}

/// A container's `--user node:staff` holds no password.
fn is_group(user: &str, word: &str) -> bool {
    word == user || ["root", "staff", "users", "wheel", "nogroup", "docker"].contains(&word)
}

fn may_be_password(word: &str) -> bool {
    let is_port = word.chars().all(|c| c.is_ascii_digit() || ".:/".contains(c));
    !word.starts_with('-') && !is_path(word) && !is_port && !is_placeholder(word)
}

/// What a site's rules make of a password: both cases and a digit, in no file's, package's or host's name.
fn is_like_a_password(word: &str) -> bool {
    let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let is_a_name = word.starts_with('@') || word.contains(['/', '\\', '.', ':', '=', ' ', '{']);
    word.len() >= SHORTEST_UNMARKED
        && kinds.iter().all(|is_of_kind| word.as_bytes().iter().any(is_of_kind))
        && may_be_password(word)
        && !is_a_name
}
