//! Every sentence that Trilight shows, from one set of Fluent files.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};
use ts_rs::TS;

use crate::model::Finding;
use crate::model::machine::{Frontend, Machine};

macro_rules! catalogues {
    ($($area:literal),+) => {
        const ENGLISH: &[&str] = &[$(include_str!(concat!("../../locales/en/", $area, ".ftl"))),+];
        const JAPANESE: &[&str] = &[$(include_str!(concat!("../../locales/ja/", $area, ".ftl"))),+];
    };
}
catalogues!(
    "bundle", "causes", "cli", "config", "deep", "desktop", "protocol", "prove", "recipes", "remedies", "repair",
    "sign_in", "status", "teams", "usage", "window", "wrap"
);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, TS, Display, EnumString)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    #[strum(serialize = "en")]
    English,
    #[serde(rename = "ja")]
    #[strum(serialize = "ja")]
    Japanese,
}

/// A finding in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wording {
    pub message: String,
    pub remedy: Option<String>,
}

type Bundle = FluentBundle<FluentResource>;

impl Language {
    /// `TRILIGHT_LANG`, else the POSIX locale variables, else the system's own setting.
    pub fn of(machine: &Machine) -> Self {
        let named = ["TRILIGHT_LANG", "LC_ALL", "LC_MESSAGES", "LANG"]
            .iter()
            .find_map(|name| machine.env.get(name).filter(|value| !value.is_empty()).map(str::to_owned));
        match named.or_else(sys_locale::get_locale) {
            Some(locale) if locale.to_lowercase().starts_with("ja") => Self::Japanese,
            _ => Self::English,
        }
    }

    /// The Fluent files themselves, for the window.
    pub fn sources(self) -> &'static [&'static str] {
        match self {
            Self::English => ENGLISH,
            Self::Japanese => JAPANESE,
        }
    }

    /// The message `id`, or `id.attribute`.
    pub fn text(self, id: &str) -> String {
        self.format(id, &[])
    }

    pub fn has(self, id: &str) -> bool {
        self.bundle().has_message(id)
    }

    pub fn format(self, id: &str, params: &[(&str, &dyn ToString)]) -> String {
        let args = arguments(params.iter().map(|(name, value)| (*name, value.to_string())));
        self.lookup(id, &args).unwrap_or_else(|| {
            debug_assert!(false, "no message {id}");
            id.to_owned()
        })
    }

    pub fn wording<Text: AsRef<str>>(self, finding: &Finding<Text>) -> Wording {
        self.wording_in(Frontend::Terminal, finding)
    }

    /// Where a remedy names a command or a flag, the window has one of its own that names a button.
    pub fn wording_in<Text: AsRef<str>>(self, frontend: Frontend, finding: &Finding<Text>) -> Wording {
        let args = arguments(finding.params.iter().map(|(name, value)| (name.as_str(), value.as_ref().to_owned())));
        let code = finding.code.to_string();
        let variant = finding.variant.as_ref().map(|variant| format!("{code}--{variant}"));
        let ids = || variant.iter().chain([&code]);
        let remedy = |id: &String| {
            let for_window = (frontend == Frontend::Desktop).then(|| self.lookup(&format!("in-window.{id}"), &args));
            for_window.flatten().or_else(|| self.lookup(&format!("{id}.remedy"), &args))
        };
        let message = ids().find_map(|id| self.lookup(id, &args));
        Wording { message: message.unwrap_or_else(|| code.clone()), remedy: ids().find_map(remedy) }
    }

    /// "412 ms", "1.9 s", "30 s".
    pub fn duration(self, ms: u32) -> String {
        match ms {
            0..1000 => self.format("duration-ms", &[("n", &ms)]),
            1000..10_000 if !ms.is_multiple_of(1000) => {
                self.format("duration-s", &[("n", &format!("{:.1}", f64::from(ms) / 1000.0))])
            }
            _ => self.format("duration-s", &[("n", &(ms.saturating_add(500) / 1000))]),
        }
    }

    fn lookup(self, id: &str, args: &FluentArgs<'_>) -> Option<String> {
        let bundle = self.bundle();
        let pattern = match id.split_once('.') {
            Some((id, attribute)) => bundle.get_message(id)?.get_attribute(attribute)?.value(),
            None => bundle.get_message(id)?.value()?,
        };
        // A parameter that is absent is shown by its name, which beats no message at all.
        Some(bundle.format_pattern(pattern, Some(args), &mut Vec::new()).into_owned())
    }

    fn bundle(self) -> &'static Bundle {
        static BUNDLES: [OnceLock<Bundle>; 2] = [OnceLock::new(), OnceLock::new()];
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle = Bundle::new_concurrent(self.to_string().parse().into_iter().collect());
            // Direction marks would end up in terminals and in pasted commands.
            bundle.set_use_isolating(false);
            for source in self.sources() {
                let resource = FluentResource::try_new((*source).to_owned()).unwrap_or_else(|(partial, _)| partial);
                bundle.add_resource_overriding(resource);
            }
            bundle
        })
    }
}

/// Plain whole numbers become numbers, so that a message can choose its plural by them.
fn arguments<'a>(params: impl Iterator<Item = (&'a str, String)>) -> FluentArgs<'a> {
    params
        .map(|(name, value)| match value.parse::<u32>() {
            Ok(number) if number.to_string() == value => (name, FluentValue::from(number)),
            _ => (name, FluentValue::from(value)),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use fluent_syntax::ast::Entry;
    use regex::Regex;

    use super::*;
    use crate::model::Code;

    /// Each message and attribute, with its syntax tree as text.
    fn patterns(language: Language) -> BTreeMap<String, String> {
        let mut found = BTreeMap::new();
        for source in language.sources() {
            let resource = fluent_syntax::parser::parse(*source).map_err(|(_, faults)| faults).unwrap();
            for entry in resource.body {
                let Entry::Message(message) = entry else { continue };
                let id = message.id.name;
                let attributes =
                    message.attributes.into_iter().map(|each| (format!("{id}.{}", each.id.name), each.value));
                for (key, pattern) in attributes.chain(message.value.map(|value| (id.to_owned(), value))) {
                    let earlier = found.insert(key.clone(), format!("{pattern:?}"));
                    assert!(earlier.is_none(), "{key} is defined twice in {language}");
                }
            }
        }
        found
    }

    /// Each message and attribute, with the parameters that it uses.
    fn inventory(language: Language) -> BTreeMap<String, BTreeSet<String>> {
        let parameter = Regex::new(r#"VariableReference \{ id: Identifier \{ name: "([^"]+)""#).unwrap();
        let used = |pattern: &str| parameter.captures_iter(pattern).map(|found| found[1].to_owned()).collect();
        patterns(language).into_iter().map(|(id, pattern)| (id, used(&pattern))).collect()
    }

    fn rust_sources(folder: &Path) -> String {
        let read = |path: std::path::PathBuf| match path.extension() {
            _ if path.is_dir() => rust_sources(&path),
            Some(extension) if extension == "rs" => std::fs::read_to_string(path).unwrap(),
            _ => String::new(),
        };
        folder.read_dir().unwrap().map(|entry| read(entry.unwrap().path())).collect()
    }

    #[test]
    fn both_languages_have_the_same_messages_and_japanese_needs_no_other_parameter() {
        let (english, japanese) = (inventory(Language::English), inventory(Language::Japanese));
        let (english_ids, japanese_ids): (BTreeSet<_>, BTreeSet<_>) =
            (english.keys().collect(), japanese.keys().collect());
        assert_eq!(english_ids.symmetric_difference(&japanese_ids).collect::<Vec<_>>(), Vec::<&&String>::new());
        for (id, parameters) in &japanese {
            assert!(parameters.is_subset(&english[id]), "{id}");
        }
    }

    #[test]
    fn every_code_has_words_and_an_explanation() {
        let messages = inventory(Language::English);
        for code in Code::ALL {
            assert!(messages.contains_key(&code.to_string()), "{code}");
            assert_eq!(messages.get(&format!("{code}.explain")), Some(&BTreeSet::new()), "{code}");
        }
    }

    #[test]
    fn every_message_that_the_code_names_exists() {
        let messages = inventory(Language::English);
        let source = rust_sources(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
        let named = Regex::new(r#"language\s*\.(?:text|format)\(\s*"([^"]+)""#).unwrap();
        let ids: Vec<_> = named.captures_iter(&source).map(|found| found[1].to_owned()).collect();
        assert!(ids.iter().any(|id| id == "summary-unprobed"));
        assert_eq!(ids.iter().filter(|id| !messages.contains_key(*id)).collect::<Vec<_>>(), Vec::<&String>::new());
    }

    #[test]
    fn a_remedy_for_the_window_stands_in_for_one_that_exists() {
        let messages = inventory(Language::English);
        for (id, parameters) in &messages {
            let Some(cause) = id.strip_prefix("in-window.") else { continue };
            let known: BTreeSet<_> = messages[cause].union(&messages[&format!("{cause}.remedy")]).cloned().collect();
            assert!(parameters.is_subset(&known), "{id}");
        }
        let finding = crate::model::RawFinding::note(crate::model::cause::NoSafeCall::Plain).spelled();
        let remedy = |frontend| Language::English.wording_in(frontend, &finding).remedy.unwrap();
        assert!(remedy(Frontend::Terminal).contains("--call") && remedy(Frontend::Desktop).contains("Choose a call"));
    }

    #[test]
    fn no_remedy_sends_a_user_of_the_window_to_a_command_that_has_a_button() {
        let messages = patterns(Language::English);
        let command = Regex::new("`trilight (check|fix|prove|login|approve|accept|set)").unwrap();
        let is_of_a_finding =
            |cause: &&str| Code::ALL.iter().any(|code| cause.split("--").next() == Some(&code.to_string()));
        let with_a_command = messages.iter().filter(|(_, pattern)| command.is_match(pattern));
        let causes = with_a_command.filter_map(|(id, _)| id.strip_suffix(".remedy")).filter(is_of_a_finding);
        let (reworded, left): (Vec<_>, Vec<_>) =
            causes.partition(|cause| messages.contains_key(&format!("in-window.{cause}")));
        assert!(reworded.contains(&"windows-shim"));
        assert_eq!(left, Vec::<&str>::new());
    }

    #[test]
    fn durations_are_as_exact_as_a_reader_needs() {
        let shown = [412, 1000, 1900, 30_000, 34_600].map(|ms| Language::English.duration(ms));
        assert_eq!(shown, ["412 ms", "1 s", "1.9 s", "30 s", "35 s"]);
    }
}
