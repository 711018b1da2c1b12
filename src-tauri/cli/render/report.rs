//! The readable form of `list` and `check`: a table, worst first, then each cause with its next step.

use std::collections::HashSet;
use std::fmt::{self, Write};

use anstyle::AnsiColor;
use trilight_engine::app::report::{Headline, SharedNote, Tally, WordedFinding, caption};
use trilight_engine::app::{App, Status, Survey, usual_file};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::machine::Machine;
use trilight_engine::model::redact::printable;
use trilight_engine::model::{ClientId, Code, Finding, Layer, Severity};

use super::{BOLD, Cell, DIM, Table, approval, details, light, one_line, wrapped};

pub struct Listing<'a> {
    pub app: &'a App,
    pub survey: &'a Survey,
    pub statuses: &'a [Status],
    /// A `check`, as opposed to a `list`.
    pub probed: bool,
    pub verbose: bool,
    pub machine: &'a Machine,
    pub language: Language,
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut statuses: Vec<&Status> = self.statuses.iter().collect();
        statuses.sort_by_key(|status| status.attention());
        if statuses.is_empty() {
            self.nothing_found(out)?;
        } else {
            write!(out, "{}", if self.probed { self.lights(&statuses) } else { self.launches(&statuses) })?;
        }
        for file in self.survey.files.iter().filter(|file| !file.findings.is_empty()) {
            let reader =
                if file.path.parent() == Some(&self.machine.data_dir) { "Trilight" } else { file.client.title() };
            writeln!(out, "\n{BOLD}{}{BOLD:#} · {reader}", one_line(&self.machine.abbreviate(&file.path)))?;
            WordedFinding::all(&file.findings, self.language).iter().try_for_each(|each| finding(out, each))?;
        }
        let mut said_once: HashSet<&Finding> = self.survey.files.iter().flat_map(|file| &file.findings).collect();
        let shared = SharedNote::among(self.statuses).filter(|_| !self.verbose);
        if shared.is_some() {
            said_once
                .extend(statuses.iter().flat_map(|status| &status.findings).filter(|it| SharedNote::stands_for(it)));
        }
        statuses.iter().try_for_each(|status| self.causes(out, status, &said_once))?;
        if let Some(note) = shared {
            let message = one_line(&note.message(self.language));
            writeln!(out, "\n{}", wrapped("· ", &format!("{message} {DIM}[{}]{DIM:#}", Code::DownloadsOnStart)))?;
        }
        self.closing_line(out)
    }
}

impl Listing<'_> {
    fn nothing_found(&self, out: &mut impl Write) -> fmt::Result {
        let usual = ClientId::ALL.iter().map(|&client| (client.title(), usual_file(self.machine, client)));
        let mut places: Vec<_> = usual.filter(|(_, file)| self.survey.looked.contains(file)).collect();
        let is_whole = self.verbose || places.is_empty();
        if is_whole {
            places = self.survey.looked.iter().map(|path| ("", path.clone())).collect();
        }
        let mut table = Table::indented(if is_whole { 0 } else { 2 });
        places.iter().for_each(|(client, path)| {
            table.row([Cell::plain(client), Cell::styled(&self.machine.abbreviate(path), DIM)])
        });
        write!(out, "{}\n{table}", self.language.text("cli-nothing-found"))?;
        if !is_whole {
            writeln!(out, "{}", wrapped("", &self.language.text("cli-nothing-found.more")))?;
        }
        writeln!(out, "{}", wrapped("", &self.language.text("cli-nothing-found.remedy")))
    }

    fn table(&self, mut table: Table, headings: &[&str]) -> Table {
        table.row(headings.iter().map(|id| Cell::styled(&self.language.text(id), DIM)));
        table
    }

    fn lights(&self, statuses: &[&Status]) -> Table {
        let headings =
            ["cli-server", "cli-client", "layer-launch", "layer-tools", "layer-call", "cli-handshake", "cli-proof"];
        let mut table = self.table(Table::with_remarks(), &headings);
        for status in statuses {
            let verdict = status.verdict.as_ref();
            let took = verdict.and_then(|verdict| verdict.handshake_ms).map(|ms| self.language.duration(ms));
            let proof = verdict
                .and_then(|verdict| verdict.called.as_ref())
                .map(|_| caption(status, Layer::Call, self.language))
                .or_else(|| Some(self.language.text(&format!("cli-held.{}", status.server.hold?))));
            let lights = status.layers().states().map(|state| light(state, self.language));
            table.row(
                self.who(status)
                    .into_iter()
                    .chain(lights)
                    .chain([took, proof].map(|text| Cell::plain(text.unwrap_or_default()))),
            );
        }
        table
    }

    fn launches(&self, statuses: &[&Status]) -> Table {
        let mut table = self.table(Table::default(), &["cli-server", "cli-client", "cli-runs"]);
        for status in statuses {
            table.row(self.who(status).into_iter().chain([Cell::plain(status.server.runs())]));
        }
        table
    }

    fn who(&self, status: &Status) -> [Cell; 2] {
        let identity = &status.server.registration.identity;
        let folder = identity.project.as_deref().and_then(|project| project.file_name());
        let client = folder.map_or(identity.client.title().to_owned(), |folder| {
            format!("{} · {}", identity.client.title(), folder.display())
        });
        [Cell::styled(&identity.name, BOLD), Cell::plain(client)]
    }

    fn causes(&self, out: &mut impl Write, status: &Status, said_once: &HashSet<&Finding>) -> fmt::Result {
        let worded = status.findings.iter().zip(self.app.findings_with_commands(status));
        let own: Vec<_> =
            worded.filter(|(finding, _)| !said_once.contains(finding)).map(|(_, worded)| worded).collect();
        if own.is_empty() && !self.verbose {
            return Ok(());
        }
        let [name, client] = self.who(status);
        let place = status.server.place(self.machine).map(|place| format!(" · {place}")).unwrap_or_default();
        writeln!(out, "\n{name} · {client}{}", Cell::styled(&place, DIM))?;
        for each in &own {
            finding(out, each)?;
            // It is never wrapped, so that it can be copied whole.
            if let Some(words) = each.command.as_ref().filter(|words| !remedy_spells_out(each, words)) {
                writeln!(out, "    {DIM}${DIM:#} {}", one_line(&self.app.shell_line(words)))?;
            }
        }
        if let Some(request) = self.app.approval_request(&status.server).filter(|it| it.since_approval || self.verbose)
        {
            out.write_str(&approval(&request, self.language))?;
        }
        if self.verbose { details::write(out, status, self.language) } else { Ok(()) }
    }

    fn closing_line(&self, out: &mut impl Write) -> fmt::Result {
        if self.statuses.is_empty() {
            return Ok(());
        }
        if !self.probed {
            return writeln!(out, "\n{}", self.language.format("cli-listed", &[("count", &self.statuses.len())]));
        }
        let tally = Tally::of(self.statuses.iter().map(Status::attention));
        let Headline { title, remainder } = Headline::new(tally, self.survey, self.machine, self.language);
        let separator = if remainder.is_empty() { "" } else { " · " };
        writeln!(out, "\n{BOLD}{title}{BOLD:#}{separator}{remainder}")
    }
}

fn remedy_spells_out(finding: &WordedFinding, command: &[String]) -> bool {
    let with_arguments = format!("`{} ", command[..2].join(" "));
    finding.remedy.as_ref().is_some_and(|remedy| remedy.contains(&with_arguments))
}

/// What happened, the decisive line, and the next step.
pub fn finding(out: &mut impl Write, finding: &WordedFinding) -> fmt::Result {
    let mark = match finding.severity {
        Severity::Error => Cell::styled("✗", AnsiColor::Red.on_default().bold()),
        Severity::Warning => Cell::styled("!", AnsiColor::Yellow.on_default()),
        Severity::Note => Cell::styled("·", DIM),
    };
    let sentence = format!("{} {DIM}[{}]{DIM:#}", one_line(&finding.message), finding.code);
    writeln!(out, "{}", wrapped(&format!("  {mark} "), &sentence))?;
    for line in finding.evidence.iter().flat_map(|evidence| evidence.as_str().lines()) {
        writeln!(out, "    {DIM}│{DIM:#} {line}")?;
    }
    finding.remedy.iter().try_for_each(|remedy| writeln!(out, "{}", wrapped("    → ", &printable(remedy))))
}
