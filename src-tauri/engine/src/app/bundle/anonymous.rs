//! Takes the home folder and the user's name out of what leaves this machine.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::model::machine::Machine;

const USER: &str = "[user]";
/// As a word of its own, such a name tells nothing about anyone, and replacing it would garble the report.
const COMMON_NAMES: &[&str] =
    &["admin", "app", "claude", "code", "dev", "home", "mcp", "node", "root", "server", "test", "user"];
/// A folder separator: plain, escaped once or more, percent-encoded, or the dash in a log folder's name.
const SEPARATOR: &str = r"(?:\\*/|\\+|%2F|%5C|-)";
/// JSON members that hold one of Trilight's own words, which a script will compare.
const FIXED_WORDS: &[&str] = &["client", "code", "depth", "scope", "severity", "state", "transport"];

pub(super) struct Anonymiser {
    /// What to find, in order, and what to put there. The match is the group `it`.
    rules: Vec<(Regex, &'static str)>,
}

impl Anonymiser {
    pub fn of(machine: &Machine) -> Self {
        let homes = [Some(machine.home.clone()), dunce::canonicalize(&machine.home).ok()];
        let homes: BTreeSet<_> = homes.iter().flatten().map(|home| home.to_string_lossy().into_owned()).collect();
        let variables = ["USER", "USERNAME", "LOGNAME"].iter().filter_map(|name| machine.env.get(name));
        let names: BTreeSet<_> = variables.chain(homes.iter().filter_map(|home| parts(home).last())).collect();

        let mut patterns: Vec<_> = homes.iter().filter_map(|home| folder_pattern(home)).map(|it| (it, "~")).collect();
        // The longer of two may contain the shorter.
        patterns.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len()));
        // Windows also has a short name for each folder, such as `TAROYA~1`.
        patterns.push((format!(r"Users{SEPARATOR}(?<it>[^\\/\s~]{{1,6}}~\d)"), USER));
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let is_common = name.len() < 3 || COMMON_NAMES.contains(&name.to_lowercase().as_str());
            let before = if is_common { format!("(?:Users|home){SEPARATOR}") } else { String::new() };
            patterns.push((format!("{before}(?<it>{})", spellings(name)), USER));
        }
        let compiled = |(pattern, with)| Some((Regex::new(&format!("(?i){pattern}")).ok()?, with));
        Self { rules: patterns.into_iter().filter_map(compiled).collect() }
    }

    pub fn text(&self, text: &str) -> String {
        self.rules.iter().fold(text.to_owned(), |text, (pattern, with)| {
            let replace = |found: &Captures<'_>| match found.name("it") {
                Some(it) if stands_alone(&text[..it.start()], it.as_str(), &text[it.end()..]) => {
                    format!("{}{with}", &text[found.get_match().start()..it.start()])
                }
                _ => found[0].to_owned(),
            };
            pattern.replace_all(&text, replace).into_owned()
        })
    }

    /// HTML or SVG whose data stands between the tags only. A user may well be called `mark` or `path`.
    pub fn markup(&self, markup: &str) -> String {
        let mut pieces = markup.split('<');
        let first = self.text(pieces.next().unwrap_or_default());
        pieces.fold(first, |done, piece| match piece.split_once('>') {
            Some((tag, text)) if !tag.starts_with("style") => done + "<" + tag + ">" + &self.text(text),
            _ => done + "<" + piece,
        })
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(members) => {
                for (key, mut member) in std::mem::take(members) {
                    if !(member.is_string() && FIXED_WORDS.contains(&key.as_str())) {
                        self.json(&mut member);
                    }
                    // The user's own keys are the names of variables and headers, and hold a length.
                    let is_own = member.get("length").is_some();
                    members.insert(if is_own { self.text(&key) } else { key }, member);
                }
            }
            _ => {}
        }
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !part.is_empty())
}

/// A drive may be written `C:`, `C%3A`, `C-`, or as WSL and Git Bash mount it.
fn folder_pattern(home: &str) -> Option<String> {
    let drive = home.split_once(':').filter(|(letter, _)| letter.len() == 1);
    let start = drive.map(|(letter, _)| format!("(?:{0}(?::|%3A|-)|(?:/mnt)?/{0})", regex::escape(letter)));
    let folders: Vec<_> = parts(drive.map_or(home, |(_, rest)| rest)).map(spellings).collect();
    // `-root` alone is more likely the end of a flag than a folder.
    let separator = if folders.len() > 1 { SEPARATOR } else { r"(?:\\*/|\\+|%2F|%5C)" };
    (!folders.is_empty()).then(|| format!("(?<it>{}{separator}{})", start.unwrap_or_default(), folders.join(separator)))
}

/// Each character as itself, escaped for Markdown, percent-encoded, as a JSON escape, as an HTML entity, or as a dash.
fn spellings(name: &str) -> String {
    let flattens = name.chars().filter(char::is_ascii_alphanumeric).count() >= 3;
    let character = |c: char| {
        let plain = c.to_string();
        if c.is_ascii_alphanumeric() {
            return plain;
        }
        let escaped: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
        let entity = if c.is_ascii() { "|&#?[a-z0-9]+;" } else { "" };
        let backslash = if c.is_ascii() { r"\\?" } else { "" };
        let dash = if flattens { "|-" } else { "" };
        format!(
            "(?:{backslash}{}|{}|{escaped}{entity}{dash})",
            regex::escape(&plain),
            utf8_percent_encode(&plain, NON_ALPHANUMERIC)
        )
    };
    name.chars().map(character).collect()
}

/// `ann` is no part of `cannot`, nor `/home/al` of `/home/alice`.
fn stands_alone(before: &str, found: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let escape = |length: usize, mark: char| before.chars().rev().nth(length) == Some(mark);
    let joins_before = before.ends_with(is_word) && found.starts_with(is_word) && !escape(2, '%') && !escape(1, '\\');
    !(joins_before || (after.starts_with(is_word) && found.ends_with(is_word)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::machine::Frontend;
    use crate::model::{Environment, Os};

    fn anonymiser(home: &str, user: &str) -> Anonymiser {
        let env = Environment::inherited(Os::Linux, [("HOME", home), ("USER", user)]);
        Anonymiser::of(&Machine::new(env, Frontend::Terminal, None).unwrap())
    }

    #[test]
    fn a_windows_home_goes_in_every_spelling() {
        let anonymiser = anonymiser(r"C:\Users\山田 taro", "tyamada");
        for (spelling, left) in [
            (r"C:\Users\山田 taro\a", r"~\a"),
            (r"c:\\users\\山田 TARO\\a", r"~\\a"),
            (r"C:\\Users\\\u5c71\u7530 taro\\a", r"~\\a"),
            ("file:///C:/Users/%E5%B1%B1%E7%94%B0%20taro/a", "file:///~/a"),
            ("c%3A%5CUsers%5C%e5%b1%b1%e7%94%b0%20taro%5Ca", "~%5Ca"),
            ("/mnt/c/Users/山田 taro/a", "~/a"),
            ("C--Users----taro-shop", "~-shop"),
            (r"C:\Users\山田TA~1\Temp", r"C:\Users\[user]\Temp"),
            (r"D:\山田 taroの資料 PC\tyamada %5Ctyamada", r"D:\[user]の資料 PC\[user] %5C[user]"),
        ] {
            assert_eq!(anonymiser.text(spelling), left);
        }
    }

    #[test]
    fn other_words_stay_whole() {
        assert_eq!(anonymiser("/home/ann", "ann").text("ann cannot read /home/anna"), "[user] cannot read /home/anna");
        assert_eq!(anonymiser("/home/node", "node").text("node /home/node/a.js"), "node ~/a.js");
        assert_eq!(anonymiser("/root", "root").text("--project-root /root/a"), "--project-root ~/a");
        assert_eq!(anonymiser("/home/y_ito", "y_ito").text(r"/home/y\_ito/a y\_ito"), "~/a [user]");
        assert_eq!(anonymiser("/", "").text("/usr/bin"), "/usr/bin");
    }

    #[test]
    fn tags_and_fixed_words_survive_a_user_of_their_name() {
        let anonymiser = anonymiser("/home/pass", "mark");
        assert_eq!(
            anonymiser.markup("<style>mark{}</style><mark>mark</mark>"),
            "<style>mark{}</style><mark>[user]</mark>"
        );
        let mut report = serde_json::json!({ "state": "pass", "args": ["/home/pass/a"] });
        anonymiser.json(&mut report);
        assert_eq!(report, serde_json::json!({ "state": "pass", "args": ["~/a"] }));
    }
}
