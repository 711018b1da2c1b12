//! The report as one page, with no script and nothing to fetch. Data stands only between tags, never in them.

use chrono::{DateTime, Utc};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::checklist::Mark;
use super::real_calls::RealCalls;
use super::section::{Section, time};
use super::system::Versions;
use crate::app::report::{Change, FileEntry, Headline, WordedFinding, caption, summary};
use crate::engine::Attention;
use crate::model::i18n::Language;
use crate::model::redact::printable;
use crate::model::{Layer, State};

const STYLE: &str = include_str!("report.css");
const CHANGES_SHOWN: usize = 10;

pub(super) struct Contents<'a> {
    /// Worst first.
    pub headline: Headline,
    pub sections: &'a [Section],
    pub files: &'a [FileEntry],
    pub system: &'a Versions,
    pub at: DateTime<Utc>,
}

pub(super) fn page(Contents { headline, sections, files, system, at }: &Contents<'_>, language: Language) -> String {
    let text = |id| language.text(id);
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (text("bundle-title")) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                p.quiet { (text("bundle-title")) " · " (time(*at)) }
                h1 { (headline.title) " " small { (headline.remainder) } }
                p { (text("bundle-introduction")) }
                @if !sections.is_empty() { (overview(sections, language)) }
                @for file in files.iter().filter(|file| !file.findings.is_empty()) {
                    section {
                        h2 { code { (printable(&file.path)) } " " small { (file.client.title()) } }
                        @for each in &file.findings { (finding(each)) }
                    }
                }
                @for (index, section) in sections.iter().enumerate() { (server(index, section, language)) }
                section { h2 { (text("bundle-system")) } (facts(system)) }
                p.quiet { (prose(&text("bundle-privacy"))) }
            }
        }
    };
    page.into_string()
}

fn overview(sections: &[Section], language: Language) -> Markup {
    html! {
        section {
            table.overview {
                tr { th {} @for layer in Layer::ALL { th { (language.text(&format!("layer-{layer}"))) } } th {} }
                @for (index, Section { status, name, place, .. }) in sections.iter().enumerate() {
                    tr {
                        td { a href={ "#server-" (index) } { (name) } br; small { (place) } }
                        @for state in status.layers().states() { td { (light(state, language)) } }
                        td { (prose(&summary(status, language))) }
                    }
                }
            }
        }
    }
}

fn server(index: usize, section: &Section, language: Language) -> Markup {
    let Section {
        status,
        name,
        place,
        remark,
        findings,
        launch,
        checklist,
        history,
        chart,
        real_calls,
        transcript,
        log,
    } = section;
    let is_troubled = matches!(status.attention(), Attention::Broken | Attention::AtRisk);
    let part = |id, open: bool, body: Markup| html! { details open[open] { summary { (language.text(id)) } (body) } };
    let checklist = html! {
        ul.checklist {
            @for item in checklist {
                @let state = match item.mark { Mark::Ticked => State::Pass, Mark::Open => State::Unproven, Mark::Failed => State::Fail };
                li { (light(state, language)) span { b { (item.title) } " — " span.quiet { (prose(&item.detail)) } } }
            }
        }
    };
    html! {
        section id={ "server-" (index) } {
            h2 { (name) " " small { (place) } }
            @if let Some(remark) = remark { p.quiet { (remark) } }
            div.layers {
                @for layer in Layer::ALL {
                    @let state = status.layers().get(layer).state;
                    div class=(state) {
                        b { (light(state, language)) " " (language.text(&format!("layer-{layer}"))) }
                        p { (prose(&caption(status, layer, language))) }
                    }
                }
            }
            @for each in findings { (finding(each)) }
            @if let Some(since) = &history.since_it_worked { (change(since, language)) }
            (part("bundle-launch", is_troubled, facts(launch)))
            @if let Some(svg) = chart { (part("bundle-chart", is_troubled, PreEscaped(svg.clone()))) }
            @if let Some(calls) = real_calls { (part("bundle-usage", is_troubled, calls_and_failures(calls))) }
            (part("bundle-checklist", is_troubled, checklist))
            (part("bundle-history", false, html! { @for each in history.changes.iter().take(CHANGES_SHOWN) { (change(each, language)) } }))
            @if !transcript.is_empty() { (part("bundle-transcript", false, html! { pre { (transcript) } })) }
            @if let Some(log) = log { (part("bundle-log", false, html! { p.quiet { (log.path) } pre { (log.text) } })) }
        }
    }
}

fn calls_and_failures(RealCalls { usage, chart }: &RealCalls) -> Markup {
    html! {
        p { (usage.summary) }
        (PreEscaped(chart))
        @for failure in &usage.failures {
            p { code { (failure.tool) } " " small { (time(failure.at)) } }
            (finding(&WordedFinding { remedy: None, ..failure.finding.clone() }))
        }
    }
}

/// Shape and sign tell the state as well as colour does.
fn light(state: State, language: Language) -> Markup {
    let sign = match state {
        State::Pass => "✓",
        State::Warn => "!",
        State::Fail => "✕",
        State::Unproven => "?",
        State::Skipped => "–",
    };
    html! { span class={ "light " (state) } role="img" title=(language.text(&format!("state-{state}"))) { (sign) } }
}

fn finding(WordedFinding { code, severity, message, evidence, remedy, .. }: &WordedFinding) -> Markup {
    html! {
        div class={ "finding " (format!("{severity:?}").to_lowercase()) } {
            p { b { (prose(message)) } " " small { (code) } }
            @if let Some(evidence) = evidence { pre { (evidence) } }
            @if let Some(remedy) = remedy { p { (prose(remedy)) } }
        }
    }
}

fn change(Change { at, summary, differences }: &Change, language: Language) -> Markup {
    let value = |value: &Option<String>| html! { @if let Some(value) = value { code { (value) } } @else { (language.text("bundle-absent")) } };
    html! {
        p { b { (summary) } " " small { (time(*at)) } }
        dl { @for each in differences { dt { (each.field) } dd { (value(&each.before)) " → " (value(&each.after)) } } }
    }
}

fn facts(rows: &[(String, String)]) -> Markup {
    html! { dl { @for (label, value) in rows { dt { (label) } dd { (value) } } } }
}

/// A message, whose backticks mark code.
fn prose(message: &str) -> Markup {
    html! { @for (index, part) in message.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}
