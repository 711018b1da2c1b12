//! The diagnostic bundle, and the promise that no output holds a secret.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::read_to_string;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, with};

pub fn bundle(sandbox: &Sandbox, names: &[&str]) -> BTreeMap<String, String> {
    let run = sandbox.run(&[&["bundle", "--out", "b.zip"], names].concat());
    assert_eq!(run.code, 0, "{run:?}");
    let mut archive = zip::ZipArchive::new(File::open(sandbox.home.join("b.zip")).unwrap()).unwrap();
    let count = archive.len();
    let member = |index| {
        let file = archive.by_index(index).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), read_to_string(file).unwrap())
    };
    (0..count).map(member).collect()
}

#[test]
fn the_log_is_silent_when_all_is_well_and_holds_no_secret_when_it_speaks() {
    let (mut sandbox, secret) = (Sandbox::new(), "planted-4f9c27d1e8");
    sandbox.env.insert("USER".into(), "hanako".into());
    // A server's name is logged, so a secret that stands in one reaches the log's redactor.
    let entry = with(sandbox.server("s", json!({})), json!({ "env": { "SHOP_API_KEY": secret } }));
    sandbox.register(json!({ format!("hanako {secret}"): entry }));
    let path = sandbox.data.join("trilight.log");
    sandbox.check(&[]);
    assert!(!path.exists());

    sandbox.env.insert("TRILIGHT_LOG".into(), "trace".into());
    sandbox.check(&[]);
    let log = fs::read_to_string(&path).unwrap();
    assert!(log.contains("hanako [secret:18]") && log.contains("tools/list") && !log.contains(secret), "{log}");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
    let tail = &bundle(&sandbox, &[])["trilight-log.txt"];
    assert!(tail.contains("[user] [secret:18]") && !tail.contains("hanako"), "{tail}");
}

#[test]
fn it_tells_what_broke_and_what_changed_without_launching_anything() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("USER".into(), "hanako".into());
    let good = sandbox.server("good", json!({ "answer": { "text": "my private diary, page 4" } }));
    let stderr = format!("fatal: hanako cannot open {}\n", sandbox.home.join("db").display());
    let bad = sandbox.server("bad", json!({ "stderr": stderr, "exitCode": 1 }));
    for entry in [&good, &bad] {
        sandbox.write_json(
            ".claude.json",
            json!({ "email": "me@example.test", "mcpServers": { "notes": entry, "fine": good } }),
        );
        sandbox.check(&[]);
    }
    let starts = sandbox.events("good", "start").len();
    let members = bundle(&sandbox, &[]);
    assert_eq!(sandbox.events("good", "start").len(), starts);
    for name in [
        "report.json",
        "system.txt",
        "servers/01-notes/chart.svg",
        "servers/01-notes/transcript.txt",
        "servers/02-fine/chart.svg",
    ] {
        assert!(members.contains_key(name), "{name} not in {:?}", members.keys());
    }
    for text in [&members["report.html"], &members["servers/01-notes/diagnosis.md"]] {
        for part in ["fatal: [user] cannot open ~", "What changed since it last worked", "One real call made"] {
            assert!(text.contains(part), "{part} not in {text}");
        }
    }
    assert!(
        members["servers/01-notes/chart.svg"].contains("config changed") && members["system.txt"].contains("node: v")
    );
    for (name, text) in &members {
        for private in ["hanako", "private diary", "me@example.test", sandbox.home.to_str().unwrap(), "{$"] {
            assert!(!text.contains(private), "{private} in {name}");
        }
    }
    let report: Value = serde_json::from_str(&bundle(&sandbox, &["fine"])["report.json"]).unwrap();
    assert_eq!(
        report["servers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|server| &server["layers"]["call"]["state"])
            .collect::<Vec<_>>(),
        ["pass"]
    );
}

#[test]
fn a_servers_name_and_output_stay_text() {
    let sandbox = Sandbox::new();
    let answer = json!({ "text": "spawn x ENOENT <script>alert(2)</script>", "isError": true });
    sandbox.register(json!({ "../<img src=x>\\CON": sandbox.server("s", json!({ "answer": answer })) }));
    sandbox.check(&[]);
    let members = bundle(&sandbox, &[]);
    assert!(members.contains_key("servers/01-img-src-x-CON/chart.svg"));
    let page = &members["report.html"];
    assert!(page.contains("&lt;script&gt;alert(2)") && !page.contains("<script") && !page.contains("<img"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_clients_log_comes_without_secrets_or_payloads() {
    let sandbox = Sandbox::new();
    let other = json!({ "command": "other", "env": { "API_KEY": "plain-other-key" } });
    sandbox.write_json(
        ".config/Claude/claude_desktop_config.json",
        json!({ "mcpServers": { "s": { "command": "demo" }, "other": other } }),
    );
    sandbox.write(
        ".config/Claude/logs/mcp-server-s.log",
        "refused plain-other-key\nMessage from server: {\"id\":2,\"result\":{\"text\":\"diary\"}}\n",
    );
    assert_eq!(
        bundle(&sandbox, &["s"])["servers/01-s/client-log.txt"],
        "refused [secret:15]\nMessage from server: {\"id\":2,\"result\": …\n"
    );
}

fn spellings(secret: &str) -> [String; 4] {
    let encode =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let escaped = json!(secret).to_string();
    [
        secret.to_owned(),
        STANDARD.encode(secret),
        secret.bytes().map(encode).collect(),
        escaped[1..escaped.len() - 1].to_owned(),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_planted_secret_reaches_no_output(secrets in prop::collection::vec(r#"[A-Z][a-z0-9]{8}[+/"\\ é_-][A-Za-z0-9]{9}"#, 5), in_the_call: bool) {
        let sandbox = Sandbox::new();
        let told = secrets[..4].iter().flat_map(|secret| spellings(secret)).collect::<Vec<_>>().join(" | ");
        let script = match in_the_call {
            true => json!({ "stdout": format!("{told}\n"), "answer": { "text": format!("fatal: {told}"), "isError": true } }),
            false => json!({ "stderr": format!("fatal: {told}\n"), "exitCode": 1 }),
        };
        let mut entry = with(sandbox.server("s", script), json!({ "env": { "API_KEY": secrets[0], "TENANT": secrets[1] } }));
        let database = format!("postgres://me:{}@127.0.0.1/db", spellings(&secrets[3])[2]);
        entry["args"].as_array_mut().unwrap().extend([json!("--token"), json!(secrets[2]), json!(database)]);
        // The comma to mend stands on one line with every secret, next to one that is no server's.
        let (servers, account) = (json!({ "s": entry }), json!(secrets[4]));
        sandbox.write(".gemini/settings.json", format!(r#"{{"mcpServers":{servers},"session":{account},"authToken":{account},}}"#));

        let commands: [&[&str]; 9] = [
            &["fix"], &["fix", "--yes", "--json"], &["check", "--verbose"], &["check", "--verbose", "--json"], &["list"],
            &["history", "s", "--json"], &["bundle", "--markdown"], &["bundle", "--preview"], &["undo"],
        ];
        let mut outputs: Vec<_> = commands.iter().map(|command| sandbox.run(command)).map(|run| run.stdout + &run.stderr).collect();
        prop_assert!(outputs[2].contains("fatal: ") && outputs[7].contains("fatal: "));
        let stored = fs::read_dir(&sandbox.data).unwrap().filter_map(|file| fs::read(file.unwrap().path()).ok());
        outputs.extend(stored.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
        for spelling in secrets.iter().flat_map(|secret| spellings(secret)) {
            // Half of one is too much already.
            let characters: Vec<_> = spelling.chars().collect();
            for part in [&characters[..9], &characters[characters.len() - 9..]].map(String::from_iter) {
                prop_assert_eq!(outputs.iter().find(|output| output.contains(&part)), None, "{}", part);
            }
        }
    }
}
