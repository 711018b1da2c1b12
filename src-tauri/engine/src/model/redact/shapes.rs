//! Recognises credentials by their shape or by the name beside them. Written without regular expressions,
//! because it runs on every probe and compiling them would cost more than the rest of a `check`.

use std::ops::Range;

use super::Hit;
use crate::model::names::words_of;

const SECRET_WORDS: &[&str] = &[
    "KEY",
    "KEYS",
    "PASS",
    "PWD",
    "PW",
    "PAT",
    "AUTH",
    "AUTHORIZATION",
    "BEARER",
    "CREDS",
    "COOKIE",
    "COOKIES",
    "SIG",
    "SIGNATURE",
    "JWT",
    "DSN",
    "WEBHOOK",
    "PRIVATE",
];
/// These mean a credential even when run together with other words, as in `PGPASSWORD`.
const SECRET_STEMS: &[&str] =
    &["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "ACCESSKEY", "PRIVATEKEY"];
/// A name that ends in one of these tells about a credential without being one.
const ABOUT_WORDS: &[&str] = &[
    "FILE", "PATH", "DIR", "SOCK", "TYPE", "METHOD", "MODE", "NAME", "LIMIT", "COUNT", "TIMEOUT", "ENABLED", "PORT",
    "HOST", "VAR", "PROVIDER", "TTL",
];
/// Beside one of these, `TOKENS` are a model's.
const COUNTING_WORDS: &[&str] = &[
    "MAX",
    "MAXIMUM",
    "MIN",
    "MINIMUM",
    "NUM",
    "TOTAL",
    "INPUT",
    "OUTPUT",
    "PROMPT",
    "COMPLETION",
    "BUDGET",
    "CONTEXT",
    "THINKING",
];
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_live_",
    "rk_test_",
    "pk_live_",
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxa-",
    "xoxb-",
    "xoxc-",
    "xoxd-",
    "xoxp-",
    "xoxs-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "GOCSPX-",
    "npm_",
    "pypi-",
    "hf_",
    "ntn_",
    "secret_",
    "sbp_",
    "lin_api_",
    "figd_",
    "tvly-",
    "pplx-",
    "gsk_",
    "xai-",
    "ctx7sk",
    "fc-",
    "dop_v1_",
    "shpat_",
    "sntrys_",
    "sntryu_",
    "whsec_",
    "ATATT",
    "SG.",
    "eyJ",
];
const SHORTEST_TOKEN: usize = 20;
const LONGEST_REREAD: usize = 256;

/// Whether a variable, header, flag or query parameter of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    let words = words_of(name).to_ascii_uppercase();
    let words: Vec<&str> = words.split_ascii_whitespace().collect();
    let whole = name.to_ascii_uppercase();
    let is_secret =
        words.iter().any(|word| SECRET_WORDS.contains(word)) || SECRET_STEMS.iter().any(|stem| whole.contains(stem));
    let is_a_count = words.contains(&"TOKENS") && words.iter().any(|word| COUNTING_WORDS.contains(word));
    is_secret && !is_a_count && name != "PWD" && words.last().is_some_and(|last| !ABOUT_WORDS.contains(last))
}

/// Whether `text` reads as generated, not as words: letters, digits and case keep changing.
pub(in crate::model) fn looks_random(text: &str) -> bool {
    let count = changes_in(text);
    text.len() >= 8 && !text.contains(char::is_whitespace) && count >= 3 && count * 7 >= text.len()
}

fn changes_in(text: &str) -> usize {
    let changes = |pair: &&[u8; 2]| {
        let [a, b] = **pair;
        a.is_ascii_alphanumeric()
            && b.is_ascii_alphanumeric()
            && (a.is_ascii_digit() != b.is_ascii_digit() || a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    text.as_bytes().array_windows().filter(changes).count()
}

/// Long runs of base64 or hexadecimal. A path stays, though a cache gives its folders such names.
pub(super) fn opaque_words(text: &str) -> Vec<Hit> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "+/_-.\\~@".contains(c);
    let (mut hits, mut start) = (Vec::new(), 0);
    for piece in text.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c) || ".\\".contains(c));
        let is_path = word.starts_with('/') || word.contains(['.', '\\', '~', '@']);
        let has_digits = word.bytes().filter(u8::is_ascii_digit).count() >= 2;
        if word.len() >= SHORTEST_TOKEN && !is_path && has_digits && changes_in(word) * 4 >= word.len() {
            hits.push(Hit { span: start..start + word.len(), length: word.len() });
        }
        start += piece.len();
    }
    hits
}

/// Whether a shell or an interpreter could make anything run of this text.
pub(crate) fn reads_as_code(text: &str) -> bool {
    const SCRIPTS: &[&str] =
        &[".js", ".cjs", ".mjs", ".ts", ".py", ".sh", ".ps1", ".cmd", ".bat", ".exe", ".so", ".dll"];
    let has_spaces = text.contains([' ', '\t']);
    let names_file = |word: &str| {
        ["./", "../", ".\\", "~/"].iter().any(|start| word.starts_with(start))
            || SCRIPTS.iter().any(|ending| word.ends_with(ending))
    };
    let joins_commands = has_spaces && text.contains([';', '|', '\n']) || text.contains("&&");
    text.contains("$(") || text.matches('`').count() > 1 || joins_commands || text.split_whitespace().any(names_file)
}

pub(in crate::model) fn is_placeholder(value: &str) -> bool {
    let wrapped = |open, close| value.len() > 2 && value.starts_with(open) && value.ends_with(close);
    let variable =
        value.strip_prefix('$').is_some_and(|name| name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_'));
    variable || wrapped("${", "}") || wrapped("{env:", "}") || wrapped("%", "%") || wrapped("[secret:", "]")
}

/// What a README puts where the reader's own key belongs.
pub(crate) fn is_example(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    (value.starts_with('<') && value.ends_with('>'))
        || ["your_", "your-", "your "].iter().any(|start| value.starts_with(start))
        || ["_here", "-here"].iter().any(|end| value.ends_with(end))
}

/// Credentials in a text of which nothing else is known.
pub(in crate::model) fn find(text: &str) -> Vec<Hit> {
    // Prose says "token: expired" too, so beside a name only a value that cannot be a word counts.
    let named = named_values(text).filter(|named| named.is_assignment || looks_random(&text[named.value.clone()]));
    let spans = tokens(text).chain(url_passwords(text)).chain(private_keys(text)).chain(named.map(|named| named.value));
    spans.map(|span| Hit { length: text[span.clone()].chars().count(), span }).collect()
}

/// The runs of characters that a token can be made of.
pub(in crate::model) fn runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split_inclusive(|c: char| !is_token_char(c)).filter_map(move |piece| {
        let run = start..start + piece.trim_end_matches(|c| !is_token_char(c) || c == '.').len();
        start += piece.len();
        (!run.is_empty()).then_some(run)
    })
}

fn is_token_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    runs(text).filter_map(|run| {
        let word = &text[run.clone()];
        if word == "Bearer" || word == "Basic" {
            let value = value_at(text, run.end + text[run.end..].strip_prefix(' ').map(|_| 1)?);
            return looks_random(&text[value.clone()]).then_some(value);
        }
        let prefix = || TOKEN_PREFIXES.iter().find(|prefix| word.starts_with(**prefix));
        // A name such as `pypi-mirror-2026.10` has the prefix too, but only short parts.
        let unlike_a_word =
            |part: &str| part.len() >= if part.bytes().all(|b| b.is_ascii_lowercase()) { 16 } else { 10 };
        let generated = |rest: &str| rest.split(['-', '_', '.']).any(unlike_a_word);
        (word.len() >= SHORTEST_TOKEN && generated(&word[prefix()?.len()..])).then_some(run)
    })
}

/// The password of each `scheme://user:password@host`, or the user where that is all there is.
pub(in crate::model) fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("://").flat_map(move |(at, _)| {
        let start = at + 3;
        let before_next = text[start..].split("://").next().unwrap_or_default();
        let url = before_next.split(|c: char| c.is_whitespace() || c == '"').next().unwrap_or_default();
        ends_of_login(url).into_iter().flatten().filter_map(move |end| {
            let credentials = &url[..end];
            let span = match credentials.find(':') {
                Some(colon) => start + colon + 1..start + end,
                None if looks_random(credentials) => start..start + end,
                None => return None,
            };
            (!span.is_empty() && !is_placeholder(&text[span.clone()]) && !credentials.contains("[secret:"))
                .then_some(span)
        })
    })
}

/// Where `user:password` ends in what follows a URL's scheme, and where else it may if the password is not escaped.
fn ends_of_login(url: &str) -> [Option<usize>; 2] {
    let authority = url.split('/').next().unwrap_or_default();
    // An unescaped password can hold a slash. A port cannot, which tells the two apart.
    let has_password = authority.split_once(':').is_some_and(|(host, rest)| {
        !host.starts_with('[') && !host.contains('@') && !rest.bytes().all(|b| b.is_ascii_digit())
    });
    let nearest = authority.rfind('@').or_else(|| url.find('@').filter(|_| has_password));
    // It can hold an `@` as well. One that opens a folder's name is a package's scope.
    let before_query = url.split('?').next().unwrap_or_default();
    let furthest =
        before_query.rfind('@').filter(|at| has_password && Some(*at) > nearest && !url[..*at].ends_with('/'));
    [nearest, furthest]
}

fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const FENCE: &str = "PRIVATE KEY-----";
    let openings = text
        .match_indices(FENCE)
        .filter(|(at, _)| text[..*at].rsplit("-----").next().is_some_and(|s| s.starts_with("BEGIN")));
    openings.map(|(at, _)| {
        let start = at + FENCE.len();
        start..text[start..].find("-----END").map_or(text.len(), |end| start + end)
    })
}

pub(in crate::model) struct NamedValue {
    pub value: Range<usize>,
    /// `NAME=value` or `"name": "value"`, as opposed to `name: value`, which may be prose.
    is_assignment: bool,
}

/// The values that follow a credential's name.
pub(in crate::model) fn named_values(text: &str) -> impl Iterator<Item = NamedValue> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let mut read_until = 0;
    runs(text).filter_map(move |name| {
        // Reading the value of every name inside a long value would take quadratic time.
        if name.start < read_until && read_until - name.start > LONGEST_REREAD {
            return None;
        }
        let after_name = text[name.end..].trim_start_matches(']');
        let at_sign = after_name.trim_start_matches(QUOTES).trim_start_matches(' ');
        let spaced = at_sign.strip_prefix(['=', ':'])?.trim_start_matches(' ');
        if !is_secret_name(&text[name.clone()]) {
            return None;
        }
        let unquoted = spaced.trim_start_matches(QUOTES);
        let quote = spaced[..spaced.len() - unquoted.len()].to_owned();
        let bare = ["Bearer ", "Basic ", "Token "].iter().find_map(|scheme| unquoted.strip_prefix(scheme));
        let start = text.len() - bare.unwrap_or(unquoted).len();
        let closing = text[start..].find(&quote).filter(|end| !text[start..start + end].contains('\n'));
        let value = match closing {
            Some(end) if !quote.is_empty() => start..start + end,
            _ if spaced.starts_with(QUOTES) && spaced.len() - unquoted.len() > 2 => return None,
            _ => value_at(text, start),
        };
        read_until = read_until.max(value.end);
        let is_assignment = if quote.is_empty() {
            after_name.starts_with('=') && after_name.len() == spaced.len() + 1
        } else {
            after_name.starts_with(QUOTES) || at_sign.starts_with('=')
        };
        let word = &text[value.clone()];
        let harmless = word.len() < 4
            || word.starts_with(['{', '[', '<', '$', '='])
            || is_placeholder(word)
            || ["true", "false", "null", "none", "undefined"].iter().any(|plain| word.eq_ignore_ascii_case(plain));
        (!harmless).then_some(NamedValue { value, is_assignment })
    })
}

fn value_at(text: &str, start: usize) -> Range<usize> {
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '&' | ';' | ',' | ')' | '}' | '\\');
    start..text[start..].find(ends).map_or(text.len(), |end| start + end)
}
