//! One server's diagnosis as Markdown. Text from a server or a config stands only in code, or escaped.

use super::checklist::Mark;
use super::section::{Section, time};
use super::system::Versions;
use crate::app::report::{FailedCall, caption, summary};
use crate::model::Layer;
use crate::model::i18n::Language;

const TRANSCRIPT_LINES: usize = 40;

pub(super) fn of(section: &Section, system: &Versions, language: Language) -> String {
    let Section { status, name, place, remark, findings, launch, checklist, history, transcript, .. } = section;
    let heading = |id| format!("### {}", language.text(id));
    let mut blocks = vec![format!("## {} ({})", code(name), escaped(place)), prose(&summary(status, language))];
    blocks.extend(remark.as_deref().map(prose));
    blocks.push(list(Layer::ALL.into_iter().map(|layer| {
        let state = language.text(&format!("state-{}", status.layers().get(layer).state));
        format!(
            "{}: **{state}** · {}",
            language.text(&format!("layer-{layer}")),
            prose(&caption(status, layer, language))
        )
    })));

    blocks.extend((!findings.is_empty()).then(|| heading("bundle-findings")));
    for finding in findings {
        blocks.push(format!("**{}**: {}", finding.code, prose(&finding.message)));
        blocks.extend(finding.evidence.as_ref().map(|evidence| fenced(evidence.as_str())));
        blocks.extend(finding.remedy.as_deref().map(prose));
    }
    if let Some(change) = &history.since_it_worked {
        let value = |value: &Option<String>| value.as_deref().map_or_else(|| language.text("bundle-absent"), code);
        blocks.push(heading("change-since-it-worked"));
        blocks.push(list(
            change
                .differences
                .iter()
                .map(|each| format!("{}: {} → {}", code(&each.field), value(&each.before), value(&each.after))),
        ));
    }
    if let Some(calls) = &section.real_calls {
        blocks.extend([heading("bundle-usage"), prose(&calls.usage.summary)]);
        for FailedCall { at, tool, finding } in &calls.usage.failures {
            blocks.push(format!("{} · {}: {}", time(*at), code(tool.as_str()), prose(&finding.message)));
            blocks.extend(finding.evidence.as_ref().map(|evidence| fenced(evidence.as_str())));
        }
    }
    blocks.push(heading("bundle-launch"));
    blocks.push(list(launch.iter().chain(system).map(|(label, value)| format!("{label}: {}", code(value)))));
    blocks.push(heading("bundle-checklist"));
    blocks.push(list(checklist.iter().map(|item| {
        format!("[{}] {}: {}", if item.mark == Mark::Ticked { 'x' } else { ' ' }, item.title, prose(&item.detail))
    })));
    if !transcript.is_empty() {
        let lines: Vec<_> = transcript.lines().collect();
        let tail = fenced(&lines[lines.len().saturating_sub(TRANSCRIPT_LINES)..].join("\n"));
        blocks.push(format!(
            "<details><summary>{}</summary>\n\n{tail}\n\n</details>",
            language.text("bundle-transcript")
        ));
    }
    blocks.join("\n\n") + "\n"
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// More backticks than any run in `text`.
fn fence_for(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(1).max(least))
}

fn fenced(text: &str) -> String {
    let fence = fence_for(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

fn code(text: &str) -> String {
    let (fence, pad) = (fence_for(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace('\n', " "))
}

fn escaped(text: &str) -> String {
    let escape = |c: char| if "\\`*_[]<>#|!@&".contains(c) { format!("\\{c}") } else { c.to_string() };
    text.replace('\n', " ").chars().map(escape).collect()
}

/// A message, whose backticks mark code.
fn prose(message: &str) -> String {
    message
        .split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { code(part) } else { escaped(part) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_text_cannot_leave_its_code_or_become_markup() {
        assert_eq!(fenced("a\n```\n# b"), "````text\na\n```\n# b\n````");
        assert_eq!(code("a`b\n# c"), "`` a`b # c ``");
        assert_eq!(prose("Run `<x>` ![a](b) <img> `open"), r"Run `<x>` \!\[a\](b) \<img\> `open`");
    }
}
