//! Notices that a server has stopped to wait for a sign-in in the browser, so that the probe need not wait with it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::{Regex, RegexBuilder};

use super::record::{LINE_BYTES, Recorder};
use crate::model::text::clip;

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Some servers print such a line and then serve all the same.
const PATIENCE: Duration = Duration::from_secs(4);

const WORDINGS: [&str; 9] = [
    r"(?:Please|To) authori[sz]e this (?:client|app)",
    r"Waiting for (?:the |user |browser |OAuth )*(?:authori[sz]ation|authentication|sign.?in|log.?in|callback)\b",
    r"(?:open|visit|go to) (?:this|the following) (?:URL|link|page).{0,40}(?:authori[sz]e|authenticate|sign.?in|log.?in)",
    r"Opening (?:the |your |a )?(?:default )?browser.{0,40}(?:authori[sz]|authenticat|sign.?in|log.?in|OAuth)",
    r"To sign in, use a web browser",
    r"Another instance is handling (?:the )?(?:authentication|sign.?in)",
    r"https?://\S+[?&](?:response_type=code|code_challenge=)",
    r"https://\S+/(?:devicelogin|login/device)\b",
    r"ブラウザ.{0,60}(?:認証|認可|ログイン|サインイン)(?:を完了)?してください",
];

static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
    let mut builder = RegexBuilder::new(&WORDINGS.join("|"));
    builder.unicode(false).case_insensitive(true).build().expect("a test compiles it")
});

/// Ends, with the line, once a prompt printed after `since` has stood for a while. A quick server is never searched.
pub(super) async fn awaited(record: &Recorder, since: Instant) -> String {
    tokio::time::sleep_until((since + PATIENCE).into()).await;
    loop {
        let lines = {
            let record = record.lock();
            [record.stderr.lines(), record.noise.lines()].concat()
        };
        let has_stood = |at: &Instant| *at >= since && at.elapsed() >= PATIENCE;
        if let Some((_, line)) = lines.iter().find(|(at, line)| has_stood(at) && PROMPT.is_match(line.as_bytes())) {
            return clip(line.trim(), LINE_BYTES);
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_told_from_other_talk_of_signing_in() {
        let prompts = [
            "[812] Please authorize this client by visiting:",
            "[812] To authorize this client, visit:",
            "[812] Authentication required. Waiting for authorization...",
            "Opening browser for authentication",
            "INFO OAuth URL: https://id.example.test/authorize?client_id=7&response_type=code",
            "Enter the code AB-12 at https://example.test/login/device",
            "ブラウザーで認証を完了してください",
        ];
        let others = [
            "Waiting for requests on stdin",
            "Authentication successful",
            "Opening browser for the dashboard",
            "Discovered authorization server: https://id.example.test/",
        ];
        for line in prompts {
            assert!(PROMPT.is_match(line.as_bytes()), "{line}");
        }
        for line in others {
            assert!(!PROMPT.is_match(line.as_bytes()), "{line}");
        }
    }
}
