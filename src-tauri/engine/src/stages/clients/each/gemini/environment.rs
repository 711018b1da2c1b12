//! The variables that Gemini CLI keeps from its servers.

use crate::model::Os;

#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "TOKEN", "SECRET", "PASSWORD", "PASSWD", "KEY", "AUTH", "CREDENTIAL", "CREDS", "PRIVATE", "CERT",
];
#[rustfmt::skip]
const SECRET_NAMES: &[&str] = &[
    "CLIENT_ID", "DB_URI", "CONNECTION_STRING", "DATABASE_URL", "AWS_DEFAULT_REGION", "AZURE_CLIENT_ID",
    "AZURE_TENANT_ID", "SLACK_WEBHOOK_URL", "TWILIO_ACCOUNT_SID", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_ACCOUNT",
    "FIREBASE_PROJECT_ID",
];
/// These would load code into the server, so an entry may not set them.
#[rustfmt::skip]
const LOADERS: &[&str] = &[
    "NODE_OPTIONS", "NODE_CLI_FLAGS", "_FORCE_NODE_OPTIONS", "NODE_PATH", "ELECTRON_RUN_AS_NODE", "PYTHONPATH",
    "PYTHONSTARTUP", "RUBYOPT", "RUBYLIB", "PERL5OPT", "PERL5LIB", "PERL5DB", "LD_PRELOAD", "LD_AUDIT", "LD_DEBUG",
    "LD_PROFILE", "LD_LIBRARY_PATH", "DYLD_INSERT_LIBRARIES", "DYLD_FORCE_FLAT_NAMESPACE", "DYLD_LIBRARY_PATH",
    "DYLD_FRAMEWORK_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FALLBACK_FRAMEWORK_PATH", "BASH_ENV", "ENV",
    "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH", "DOTNET_STARTUP_HOOKS", "CORECLR_PROFILER_PATH",
    "CORECLR_ENABLE_PROFILING",
];

pub(super) fn may_be_set(name: &str) -> bool {
    !LOADERS.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

pub(super) fn is_passed_on(_: Os, name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let has_secret_name = SECRET_WORDS.iter().any(|word| name.contains(word)) || SECRET_NAMES.contains(&name.as_str());
    name.starts_with("GEMINI_CLI_") || (!is_credential(value) && (!has_secret_name || name.starts_with("GIT_CONFIG_")))
}

fn is_credential(value: &str) -> bool {
    /// How a token starts, and how many characters follow at least.
    const TOKENS: [(&[&str], usize); 5] = [
        (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 36),
        (&["aizasy"], 33),
        (&["akia"], 16),
        (&["sk_live_", "sk_test_", "rk_live_", "rk_test_"], 24),
        (&["xoxa-", "xoxb-", "xoxp-", "xoxr-"], 1),
    ];
    let value = value.to_ascii_lowercase();
    let after = |start: &'static str| value.match_indices(start).map(|(at, start)| &value[at + start.len()..]);
    let run = |text: &str| text.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"_-".contains(b)).count();
    let is_signed_token = |rest: &str| {
        let mut parts = rest.splitn(3, '.');
        parts.by_ref().take(2).all(|part| run(part) == part.len()) && parts.next().is_some()
    };
    let has_password = |rest: &str| {
        let login = rest.split_whitespace().next().and_then(|address| address.split_once('@'));
        login
            .and_then(|(login, _)| login.split_once(':'))
            .is_some_and(|(user, pass)| !user.is_empty() && !pass.is_empty())
    };
    TOKENS.iter().any(|(starts, least)| starts.iter().copied().flat_map(after).any(|rest| run(rest) >= *least))
        || after("eyj").any(is_signed_token)
        || ["http://", "https://", "ftp://", "smtp://"].into_iter().flat_map(after).any(has_password)
        || after("-----begin ").any(|rest| rest.starts_with("certificate") || rest.contains(" private key-----"))
}
