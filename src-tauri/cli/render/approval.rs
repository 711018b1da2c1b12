//! The values that an approval would cover.

use trilight_engine::app::report::{ApprovalRequest, Difference};
use trilight_engine::model::i18n::Language;

use super::{DIM, one_line};

pub fn approval(request: &ApprovalRequest, language: Language) -> String {
    let heading = if request.since_approval { "approval-changes" } else { "approval-values" };
    let mut text = format!("    {}\n", language.text(heading));
    for Difference { field, before, after } in &request.differences {
        for (sign, value) in [('-', before), ('+', after)] {
            if let Some(value) = value {
                // A line end in a shell's line starts another command, so it must not pass for a space.
                let value = one_line(&value.replace('\n', "⏎"));
                text += &format!("    {DIM}{sign} {}{DIM:#} {value}\n", one_line(field));
            }
        }
    }
    text
}
