//! What a tool's name says that it does.

use super::description::Description;
use super::vocabulary::{
    ACTIONS, ACTIONS_OR_NOUNS, MODEL_STEMS, MODEL_WORDS, READING_ENDINGS, READING_VERBS, SECRET_STEMS, SECRET_WORDS,
    begins_with_any, is_plural,
};
use crate::model::names::words_of;

/// A shorter verb begins too many harmless words, as `add` does `address`.
const SHORTEST_FUSED_VERB: usize = 5;

pub(super) struct Name {
    words: Vec<String>,
    /// It has letters that the vocabulary cannot judge.
    is_foreign: bool,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./".contains(letter);
        let words = words_of(text).split_whitespace().map(str::to_owned).collect();
        Self { words, is_foreign: !text.chars().all(is_plain) }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn has(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.contains(&word.as_str()))
    }

    pub fn ends_with(&self, wanted: &[&str]) -> bool {
        self.words.last().is_some_and(|word| wanted.contains(&word.as_str()))
    }

    pub fn ends_in_a_plural(&self) -> bool {
        self.words.last().is_some_and(|word| is_plural(word))
    }

    pub fn suggests_a_model(&self) -> bool {
        self.has(MODEL_WORDS) || self.words.iter().any(|word| begins_with_any(word, MODEL_STEMS))
    }

    pub fn raises_doubt(&self) -> bool {
        self.is_foreign || self.words.is_empty() || self.suggests_a_secret() || self.suggests_a_model() || self.acts()
    }

    /// For a tool with no hints, whose name is all there is to trust.
    pub fn only_reads(&self, description: &Description) -> bool {
        let is_a_collection = self.ends_with(&["all"]) || self.ends_in_a_plural();
        self.reading_verb().is_some()
            || self.ends_with(READING_ENDINGS)
            || self.checks_health()
            || self.asks_who_am_i()
            || is_a_collection && description.begins_by_reading()
    }

    pub fn asks_who_am_i(&self) -> bool {
        let is_the_user = self.has(&["current", "authenticated", "my", "own", "caller"])
            && self.has(&["user", "account", "profile", "identity"])
            && !self.ends_in_a_plural();
        // `notify_me` and `remind_me` are not questions.
        let is_me = self.ends_with(&["me", "myself", "self", "viewer"])
            && (self.len() == 1 || self.has(&["get", "user", "users", "about"]));
        self.has(&["whoami"]) || self.words.ends_with(&["who", "am", "i"].map(String::from)) || is_the_user || is_me
    }

    pub fn checks_health(&self) -> bool {
        let is_a_check = self.has(&["check", "test", "verify", "validate"]);
        self.has(&["healthcheck", "healthz"])
            || self.has(&["health"]) && (is_a_check || self.ends_with(&["health", "status"]))
            || is_a_check && self.has(&["connection", "connectivity"])
    }

    /// Where the verb that reads stands, if something follows it: `git_fetch` and `mail_read_all` do not only read.
    fn reading_verb(&self) -> Option<usize> {
        let place = self.words.iter().position(|word| READING_VERBS.contains(&word.as_str()))?;
        let is_ambiguous = matches!(self.words[place].as_str(), "fetch" | "read" | "query");
        let has_an_object = self.words[place + 1..].iter().any(|word| word != "all");
        (has_an_object || !is_ambiguous).then_some(place)
    }

    fn suggests_a_secret(&self) -> bool {
        self.has(SECRET_WORDS) || self.words.iter().any(|word| SECRET_STEMS.iter().any(|stem| word.contains(stem)))
    }

    fn acts(&self) -> bool {
        let verb = self.reading_verb();
        let is_compound = self.has(&["and", "or", "then"]);
        let acts = |(place, word): (usize, &String)| {
            let is_an_object = !is_compound && verb.is_some_and(|verb| verb < place);
            let tests_the_connection = word == "test" && self.checks_health();
            ACTIONS.contains(&word.as_str())
                || begins_with_an_action(word, verb.is_some())
                || ACTIONS_OR_NOUNS.contains(&word.as_str()) && !is_an_object && !tests_the_connection
        };
        self.words.iter().enumerate().any(acts)
    }
}

/// As `deleteall` does. What a reading verb asks for may be made from an action: `list_deployments`.
fn begins_with_an_action(word: &str, is_asked_for: bool) -> bool {
    let makes_a_noun = |rest: &str| ["s", "es", "d", "ed", "ment", "ments", "ers", "ations"].contains(&rest);
    let is_fused = |rest: &str| !rest.starts_with("ion") && rest != "ivity" && !(is_asked_for && makes_a_noun(rest));
    let mut long_verbs = ACTIONS.iter().filter(|verb| verb.len() >= SHORTEST_FUSED_VERB);
    word.starts_with("audit") || long_verbs.any(|verb| word.strip_prefix(verb).is_some_and(is_fused))
}
