use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Os;

const KEY: &str = "q8Vn3Tx/Lb7+Wd2Hs5Kp";

fn knowing(definition: Definition) -> Redactor {
    let mut redactor = Redactor::default();
    redactor.learn_definition(&definition);
    redactor
}

fn with_env(name: &str, value: &str) -> Redactor {
    knowing(Definition { env: [(name.into(), Some(value.into()))].into(), ..Default::default() })
}

fn with_args(args: &[&str]) -> Redactor {
    knowing(Definition { args: args.iter().map(|arg| arg.to_string()).collect(), ..Default::default() })
}

#[test]
fn a_secret_becomes_its_length() {
    assert_eq!(with_env("API_KEY", KEY).text(&format!("bad key {KEY}.")).as_str(), "bad key [secret:20].");
}

#[test]
fn a_configured_value_is_hidden_whatever_its_name() {
    assert_eq!(with_env("SHOP", KEY).text(KEY).as_str(), "[secret:20]");
    assert_eq!(with_env("LICENCE", "correct-horse-battery").text("correct-horse-battery").as_str(), "[secret:21]");
}

#[test]
fn an_inherited_value_is_hidden_by_its_name() {
    let mut redactor = Redactor::default();
    let pairs =
        [("PGPASSWORD", "swordfish"), ("EDITOR", "vim9-nightly"), ("HTTPS_PROXY", "http://me:opensesame@proxy:8080")];
    redactor.learn_environment(&Environment::inherited(Os::Linux, pairs));
    assert_eq!(redactor.text("swordfish vim9-nightly opensesame").as_str(), "[secret:9] vim9-nightly [secret:10]");
}

#[test]
fn credentials_are_found_in_every_kind_of_argument() {
    for args in [
        &["--api-key", "marmalade"][..],
        &["--token=marmalade"],
        &["-e", "GITHUB_PAT=marmalade"],
        &["--header", "Authorization: Bearer marmalade"],
        &["--config", r#"{"apiKey": "marmalade"}"#],
        &["mysql://root:marmalade@db:3306/shop"],
        &["https://example.test/mcp?key=marmalade&v=1"],
        &["Server=db;User Id=sa;Password=marmalade;"],
        &["-c", "exec server --password 'marmalade'"],
    ] {
        assert_eq!(with_args(args).text("got marmalade").as_str(), "got [secret:9]", "{args:?}");
    }
}

#[test]
fn a_key_in_the_path_of_a_url_is_hidden() {
    let url = "https://hooks.example.test/s/Zk3Qm8Xv1Rt6Yb4Nw9Lc/mcp";
    let redactor = knowing(Definition { url: Some(url.into()), ..Default::default() });
    assert_eq!(redactor.text(url).as_str(), "https://hooks.example.test/s/[secret:20]/mcp");
}

#[test]
fn ordinary_paths_flags_and_prose_stay() {
    let args = [
        "-y",
        "@scope/server-files@2026.8.31",
        "/home/me/.npm/_npx/a1b2c3d4e5f6a7b8/x.js",
        "--max-tokens",
        "4096",
        "--no-auth",
        "stdio",
        "-m",
        "Notes2Server",
        "--user",
        "node:staff",
        "git@example.test:acme/kit.git",
        "npm:kit@2",
    ];
    let line = args.join(" ");
    assert_eq!(with_args(&args).text(&line).as_str(), line);
    for (name, value) in [
        ("NODE_ENV", "production"),
        ("DATA", "C:\\Users\\me\\data"),
        ("API_KEY", "${API_KEY}"),
        ("BASE", "http://127.0.0.1:8080/v1"),
    ] {
        assert_eq!(with_env(name, value).text(value).as_str(), value);
    }
    for prose in [
        "Invalid token: expired",
        "API_KEY= is required",
        r#"{"token":{"type":"string"}}"#,
        "npm_config_cache_folder_name",
        "/srv/pypi-mcp-server-git_2026.10.19/bin",
        "http://h:80/a@b",
    ] {
        assert_eq!(Redactor::default().text(prose).as_str(), prose);
    }
}

#[test]
fn well_known_shapes_are_hidden_unannounced() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for (text, clean) in [
        (format!("using {token}."), "using [secret:40]."),
        ("redis://:letmein@cache".into(), "redis://:[secret:7]@cache"),
        ("Bearer x9Kq2Lm7Zp".into(), "Bearer [secret:10]"),
        (r#"{\"password\": \"let me in\"}"#.into(), r#"{\"password\": \"[secret:9]\"}"#),
        (
            "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok".into(),
            "-----BEGIN RSA PRIVATE KEY-----[secret:5]-----END RSA PRIVATE KEY----- ok",
        ),
    ] {
        assert_eq!(Redactor::default().text(&text).as_str(), clean);
    }
}

#[test]
fn a_passphrase_that_a_long_lines_end_cuts_through_is_hidden() {
    let line = crate::model::text::clip("refused: correct horse battery staple", 26);
    assert_eq!(with_env("PASSWORD", "correct horse battery staple").text(&line).as_str(), "refused: [secret:28]");
}

#[test]
fn a_short_password_does_not_eat_longer_words() {
    assert_eq!(with_env("DB_PASSWORD", "root").text("chroot as root").as_str(), "chroot as [secret:4]");
}

#[test]
fn pooled_redactors_hide_each_others_long_secrets_only() {
    let mut redactors = [
        with_env("API_KEY", KEY),
        with_env("PASSWORD", "open sesame now"),
        with_env("DB_PASSWORD", "postgres"),
        Redactor::default(),
    ];
    Redactor::pool(redactors.iter_mut());
    assert_eq!(
        redactors[3].text(&format!("{KEY}, open sesame now, postgres")).as_str(),
        "[secret:20], [secret:15], postgres"
    );
}

#[test]
fn terminal_codes_neither_pass_nor_split_a_secret() {
    let clean = with_env("API_KEY", "swordfish").text("\x1b[31msword\x1b[0mfish\x1b]0;t\x07\r\n");
    assert_eq!(clean.as_str(), "[secret:9]\u{fffd}]0;t\u{fffd}\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_spelling_or_long_piece_survives(secret in "([a-z][0-9][A-Z][/+é\"]?){5,12}", before in "\\PC{0,9}", cut in 10usize..15) {
        let redactor = with_env("API_KEY", &secret);
        let embedded = format!("{before}{secret}!");
        let in_url: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let piece: String = secret.chars().take(cut).collect();
        for spelling in [secret.clone(), in_url, serde_json::json!(secret).to_string(), piece] {
            let clean = redactor.text(&format!("{before}{spelling}"));
            prop_assert!(!clean.as_str().contains(&spelling.chars().take(9).collect::<String>()), "{clean}");
        }
        for encoded in [STANDARD.encode(&embedded), URL_SAFE_NO_PAD.encode(&embedded)] {
            let middle = (before.len() + 4) * 4 / 3;
            prop_assert!(!redactor.text(&encoded).as_str().contains(&encoded[middle..middle + 8]));
        }
    }

    #[test]
    fn no_text_panics(text in "(key|token|Bearer|://|[=:@/\"'\\\\ \n]|é|設|x9Y|\\PC){0,24}") {
        let clean = with_args(&[&text]).text(&text);
        prop_assert!(!clean.as_str().contains('\x1b'));
    }
}

#[test]
fn a_plain_password_after_a_short_flag_is_hidden_beside_a_user_and_a_port_is_not() {
    let shown = |args: &[&str]| with_args(args).text(&args.join(" ")).to_string();
    assert_eq!(shown(&["-u", "root", "-p", "harugakita"]), "-u root -p [secret:10]");
    for args in [&["run", "-u", "1000", "-p", "8080:80"][..], &["-y", "-p", "typescript", "tsc"]] {
        assert_eq!(shown(args), args.join(" "));
    }
}

#[test]
fn an_unescaped_password_is_hidden_to_its_last_at_sign() {
    let shown = |url: &str| with_env("REDIS", url).text(url).to_string();
    assert_eq!(shown("redis://:p@ss/w0rdxyz@db"), "redis://:[secret:12]@db");
    assert_eq!(
        shown("https://me:opensesame@example.test/@acme/demo"),
        "https://me:[secret:10]@example.test/@acme/demo"
    );
}
