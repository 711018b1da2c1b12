//! The diagnostic bundle: everything that a stranger needs to help, and nothing that they should not see.
//!
//! It is made from what is stored, which was redacted as it came in. The clients' logs are the one raw input.

mod anonymous;
mod checklist;
mod html;
mod markdown;
mod real_calls;
mod section;
mod system;

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use chrono::{Datelike, Local, Timelike, Utc};
use serde::Serialize;
use ts_rs::TS;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::anonymous::Anonymiser;
pub(super) use self::checklist::checklist;
pub use self::checklist::{ChecklistItem, Mark};
use self::section::Section;
use crate::app::report::{Headline, Report, Tally};
use crate::engine::{Engine, Server, Survey};
use crate::model::redact::Redactor;
use crate::stages::log;

const LONGEST_FOLDER_NAME: usize = 40;

/// What the user previews is what is saved.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Bundle {
    pub members: Vec<Member>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Member {
    pub name: String,
    pub text: String,
}

impl Bundle {
    /// For the servers in `only`, or for all if it is empty. Launches no server; asks runtimes for their versions.
    pub(super) async fn gather(engine: &Engine, survey: &Survey, only: &[Arc<Server>]) -> Self {
        let (language, anonymiser) = (engine.language(), Anonymiser::of(&engine.machine));
        let servers = if only.is_empty() { &survey.servers } else { only };
        let is_wanted = |path: &Path| {
            only.is_empty()
                || only
                    .iter()
                    .filter_map(|server| server.registration.source.as_ref())
                    .any(|source| source.path == path)
        };
        let files: Vec<_> = survey.files.iter().filter(|file| is_wanted(&file.path)).cloned().collect();
        let redactor = knowing_all(engine, survey);
        let mut sections: Vec<_> =
            servers.iter().map(|server| Section::new(engine, server).with_log(engine, &redactor)).collect();
        sections.sort_by_key(|section| section.status.attention());
        let system = system::describe(&engine.machine, servers, &redactor).await;

        let statuses: Vec<_> = sections.iter().map(|section| section.status.clone()).collect();
        let mut report = Report::new(engine, &files, &statuses, language, true);
        report.servers.iter_mut().for_each(|server| server.approval = None);
        let tally = Tally::of(statuses.iter().map(|status| status.attention()));
        let headline = Headline::new(tally, &Survey { files, ..Survey::default() }, &engine.machine, language);
        let page = html::page(
            &html::Contents { headline, sections: &sections, files: &report.files, system: &system, at: Utc::now() },
            language,
        );
        let mut members = Vec::new();
        let mut add = |name: String, text: String| members.push(Member { name, text });
        add("report.html".to_owned(), anonymiser.markup(&page));
        add("report.json".to_owned(), json(&report, &anonymiser));
        add(
            "system.txt".to_owned(),
            anonymiser.text(&system.iter().map(|(name, value)| format!("{name}: {value}\n")).collect::<String>()),
        );
        let own_log = redactor.text(&log::tail(&engine.machine.data_dir));
        add("trilight-log.txt".to_owned(), anonymiser.text(own_log.as_str()));
        for (index, section) in sections.iter().enumerate() {
            let folder = folder_name(index, &anonymiser.text(&section.name));
            add(format!("{folder}/diagnosis.md"), anonymiser.text(&markdown::of(section, &system, language)));
            add(format!("{folder}/config-history.json"), json(&section.history, &anonymiser));
            section.chart.iter().for_each(|svg| add(format!("{folder}/chart.svg"), svg.clone()));
            if let Some(calls) = &section.real_calls {
                add(format!("{folder}/usage.json"), json(&calls.usage, &anonymiser));
            }
            let texts = [
                ("transcript.txt", Some(&section.transcript)),
                ("client-log.txt", section.log.as_ref().map(|log| &log.text)),
            ];
            for (name, text) in
                texts.into_iter().filter_map(|(name, text)| Some((name, text.filter(|text| !text.is_empty())?)))
            {
                add(format!("{folder}/{name}"), anonymiser.text(text));
            }
        }
        Self { members }
    }

    /// A name to suggest.
    pub fn file_name() -> String {
        Local::now().format("trilight-%Y%m%d-%H%M.zip").to_string()
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let now = Local::now();
        let [month, day, hour, minute] = [now.month(), now.day(), now.hour(), now.minute()].map(|part| part as u8);
        let made = zip::DateTime::from_date_and_time(now.year() as u16, month, day, hour, minute, 0);
        let options = SimpleFileOptions::default().last_modified_time(made.unwrap_or_default());
        for Member { name, text } in &self.members {
            archive.start_file(name, options)?;
            archive.write_all(text.as_bytes())?;
        }
        std::fs::write(path, archive.finish()?.into_inner())
    }
}

/// One server's diagnosis as Markdown, for a bug report.
pub(super) fn diagnosis(engine: &Engine, server: &Arc<Server>) -> String {
    let text = markdown::of(&Section::new(engine, server), &system::basics(), engine.language());
    Anonymiser::of(&engine.machine).text(&text)
}

/// A client's log can mention any of its servers.
fn knowing_all(engine: &Engine, survey: &Survey) -> Redactor {
    let mut redactor = Redactor::default();
    redactor.learn_environment(&engine.machine.env);
    for server in &survey.servers {
        redactor.learn_definition(&server.registration.definition);
        server.check.iter().for_each(|check| redactor.learn_calls(&check.steps));
        server.plan.process().iter().for_each(|process| redactor.learn_environment(&process.env));
    }
    redactor
}

fn json(document: &impl Serialize, anonymiser: &Anonymiser) -> String {
    let mut value = serde_json::json!(document);
    anonymiser.json(&mut value);
    format!("{value:#}\n")
}

/// Safe to unpack on any system, whatever the server is called.
fn folder_name(index: usize, server_name: &str) -> String {
    let words: Vec<_> =
        server_name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(LONGEST_FOLDER_NAME).collect();
    format!("servers/{:02}-{}", index + 1, if name.is_empty() { "server" } else { &name })
}
