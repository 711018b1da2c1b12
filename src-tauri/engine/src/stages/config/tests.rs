use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

fn read_as(format: Format, bytes: impl AsRef<[u8]>) -> Document {
    parse(bytes.as_ref(), format, |_| true)
}

fn faults(document: &Document) -> Vec<(Flaw, u32, u32)> {
    document.faults.iter().map(|fault| (fault.flaw, fault.line, fault.column)).collect()
}

#[test]
fn each_flaw_is_placed_and_the_meaning_is_kept() {
    let cases = [
        ("\u{feff}{\"a\": [\"x\"], \"b\": 1}", Flaw::Bom, 1, 1),
        ("{\r\n  // 設定\r\n  \"a\": [\"x\"], /* \n */ \"b\": 1}", Flaw::Comment, 2, 3),
        ("{\"a\": [\"x\"],\n \"b\": 1,\n}", Flaw::TrailingComma, 2, 8),
        ("{\"a\": [\"x\"]\n \"b\": 1}", Flaw::MissingComma, 2, 2),
        ("{\"a\": [“x”], “b”: 1}", Flaw::SmartQuote, 1, 8),
        ("{'a': ['x'], \"b\": 1}", Flaw::SingleQuote, 1, 2),
        ("{\"a\": [\"x\"], b: 1}", Flaw::BareKey, 1, 14),
        ("{\n\u{3000}\"a\": [\"x\"], \"b\": 1}", Flaw::WideSpace, 2, 1),
        ("{\"a\": [\"x\"], \"b\": 1\n", Flaw::Truncated, 2, 1),
        ("{\"a\": [\"x\"], \"b\": 1}\n}", Flaw::ExtraText, 2, 1),
        ("{\"a\": [\"x\"], \"b\": 1]", Flaw::Unexpected, 1, 20),
        ("\n```json\n{\"a\": [\"x\"], \"b\": 1}\n```\n", Flaw::CodeFence, 2, 1),
        (" \"a\": [\"x\"], \"b\": 1", Flaw::NoBraces, 1, 2),
    ];
    for (text, flaw, line, column) in cases {
        let document = read_as(Format::Json, text);
        assert_eq!(faults(&document), [(flaw, line, column)], "{text}");
        assert_eq!(document.value, json!({ "a": ["x"], "b": 1 }), "{text}");
    }
}

#[test]
fn a_path_with_single_backslashes_is_read_as_it_was_meant() {
    let document = read_as(Format::Json, r#"{"日本": "C:\tools\Users\new"}"#);
    assert_eq!(faults(&document), [(Flaw::BadEscape, 1, 17)]);
    assert_eq!(document.value["日本"], r"C:\tools\Users\new");
}

#[test]
fn utf16_of_either_order_is_decoded_and_other_encodings_are_placed() {
    let units = || "\u{feff}{\"名\": 1}".encode_utf16();
    for bytes in [units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), units().flat_map(u16::to_be_bytes).collect()]
    {
        let document = read_as(Format::Json, bytes);
        assert_eq!((faults(&document), document.value), (vec![(Flaw::Utf16, 1, 1)], json!({ "名": 1 })));
    }
    assert_eq!(faults(&read_as(Format::Json, b"{\n\"a\": \"\x96\xbc\"}")), [(Flaw::NotUtf8, 2, 7)]);
}

#[test]
fn the_later_of_two_keys_counts() {
    let document = read_as(Format::Json, "{\"a\": {\"s\": 1,\n\"s\": 2, \"t\": 3, \"t\": 3}}");
    assert_eq!(document.value, json!({ "a": { "s": 2, "t": 3 } }));
    assert_eq!(document.duplicates, [Duplicate { pointer: vec!["a".into(), "s".into()], line: 2 }]);
}

#[test]
fn unwanted_parts_are_checked_but_not_kept() {
    let document = parse(b"{\"history\": [{\"a\": 1},\n],\n\"keep\": 2}", Format::Json, |pointer| pointer[0] == "keep");
    assert_eq!(faults(&document), [(Flaw::TrailingComma, 1, 22)]);
    assert_eq!((document.line_of(&["keep"]), document.value), (Some(3), json!({ "keep": 2 })));
}

#[test]
fn toml_and_yaml_give_lines_and_survive_a_bad_line() {
    let toml = read_as(Format::Toml, "# mine\n[s.a]\ncommand = \"C:\\Users\"\n\n[s.b]\nargs = [1, 'x']\n");
    assert_eq!((toml.faults[0].flaw, toml.faults[0].line, toml.line_of(&["s", "b"])), (Flaw::BadEscape, 3, Some(5)));
    assert_eq!(toml.value, json!({ "s": { "a": {}, "b": { "args": [1, "x"] } } }));
    let yaml = read_as(Format::Yaml, "s:\n  - name: a\n    args: [-y, on]\n  - name: b\n");
    assert_eq!((faults(&yaml), yaml.line_of(&["s", "1"])), (vec![], Some(4)));
    assert_eq!(yaml.value["s"][0]["args"], json!(["-y", "on"]));
    let broken = read_as(Format::Yaml, "s:\n  - name: a\n    command: \"C:\\qq\"\n");
    assert_eq!((broken.faults[0].line, broken.value), (3, json!({ "s": [{ "name": "a" }] })));
    assert_eq!(faults(&read_as(Format::Yaml, "# nothing yet\n")), []);
    for (format, text, flaw) in [
        (Format::Toml, "a =\u{3000}1", Flaw::WideSpace),
        (Format::Toml, "a = “x”", Flaw::SmartQuote),
        (Format::Toml, "a = 1\na = 2", Flaw::Parser),
        (Format::Yaml, "a:\n\t- b: 1", Flaw::TabIndent),
    ] {
        assert_eq!(read_as(format, text).faults[0].flaw, flaw, "{text}");
    }
}

#[test]
fn a_bare_carriage_return_is_named_in_toml_and_ends_a_line_in_json() {
    let toml = read_as(Format::Toml, "# mine\r[s]\rb = 1\r");
    assert_eq!((faults(&toml), toml.value), (vec![(Flaw::BareReturn, 1, 7)], json!({ "s": { "b": 1 } })));
    let json = read_as(Format::Json, "{\r// mine\r\"b\": 1}");
    assert_eq!((faults(&json), json.line_of(&["b"])), (vec![(Flaw::Comment, 2, 1)], Some(3)));
}

#[test]
fn a_wide_space_in_yaml_is_named_where_it_changes_the_meaning() {
    for (text, line, column) in [
        ("s:\n\u{a0}\u{a0}a:\u{a0}[x]\n", 2, 1),
        ("s:\n  a:\u{a0}[x]\n", 2, 5),
        ("s:\n  a:\n    -\u{3000}x\n", 3, 6),
        ("# 私の\u{3000}設定\ns:\n\u{3000}a: [x]\n", 3, 1),
    ] {
        let document = read_as(Format::Yaml, text);
        assert_eq!(faults(&document), [(Flaw::WideSpace, line, column)], "{text}");
        assert_eq!(document.value, json!({ "s": { "a": ["x"] } }), "{text}");
    }
    let prose = read_as(Format::Yaml, "私の\u{3000}規則: |\n  \u{3000}一\n  二\nb: 一\u{3000}二\n");
    assert_eq!((faults(&prose), &prose.value["b"]), (vec![], &json!("一\u{3000}二")));
}

#[test]
fn fuzz_config() {
    let samples = [
        r#"{"mcpServers": {"名": {"command": "C:\a b", "args": ["-y", 1.5e3, true], "env": {"A": "\u00e9\n"}}}}"#,
        "```json\r\n\"s\": {a: 'b', /* c */ “d”: [null,], // e\r\n}\r\n```",
        "# a\n[mcp_servers.\"s.t\"]\nargs = ['a', \"\"\"b\n\"\"\"]\nenv = { A = \"1\" }\n[[x]]\nat = 1979-05-27T07:32:00Z\n",
        "---\nbase: &b {cmd: x}\nextensions:\n  s:\n    <<: *b\n    args:\n      - !!str 1\n      - >-\n        a\n? k\n: ~\n",
        "export A=1 # one\nB=\"x\\\"y\nz\"\nC='$A'\n",
    ];
    crate::model::fuzz::run("config", &samples, |bytes| {
        for format in [Format::Json, Format::Toml, Format::Yaml] {
            // A panic on the YAML reader's thread shows as this flaw.
            assert!(read_as(format, bytes).faults.iter().all(|fault| fault.flaw != Flaw::Unreadable));
        }
        parse(bytes, Format::Json, |pointer| pointer.len() < 2);
        dotenv::parse(&String::from_utf8_lossy(bytes));
    });
}

#[test]
fn what_is_past_the_limits_is_refused() {
    let nested = |levels: usize| "[".repeat(levels) + &"]".repeat(levels);
    assert_eq!(faults(&read_as(Format::Json, nested(MOST_LEVELS))), []);
    assert_eq!(faults(&read_as(Format::Json, nested(MOST_LEVELS + 1))), [(Flaw::TooDeep, 1, 129)]);
    for levels in [MOST_LEVELS + 1, 100_000] {
        assert_eq!(read_as(Format::Toml, format!("a = {}", nested(levels))).faults[0].flaw, Flaw::TooDeep);
        assert_eq!(read_as(Format::Yaml, format!("a: {}", nested(levels))).faults[0].flaw, Flaw::TooDeep);
    }
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{},", n - 1).repeat(9));
    let bomb = "l0: &l0 [x]\n".to_owned() + &(1..12).map(level).collect::<String>();
    assert_eq!(read_as(Format::Yaml, bomb).faults[0].flaw, Flaw::TooManyAliases);

    let crowded = format!("{{\"history\": [{}0]}}", "0,".repeat(MOST_VALUES));
    assert_eq!(read_as(Format::Json, &crowded).faults[0].flaw, Flaw::TooManyValues);
    assert_eq!(parse(crowded.as_bytes(), Format::Json, |_| false).faults, []);

    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.json");
    std::fs::File::create(&huge).unwrap().set_len(MOST_OTHER_BYTES + 1).unwrap();
    assert_eq!(read(&huge, Format::Toml).unwrap().faults[0].flaw, Flaw::TooLarge);
    std::fs::File::create(&huge).unwrap().set_len(MOST_JSON_BYTES + 1).unwrap();
    assert_eq!(read(&huge, Format::Json).unwrap().faults[0].flaw, Flaw::TooLarge);
    assert_eq!(read(folder.path(), Format::Json).unwrap().faults[0].flaw, Flaw::NotAFile);
    assert!(read(&huge.join("beneath"), Format::Json).is_none());
}

#[cfg(unix)]
#[test]
fn a_fifo_is_not_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let fifo = folder.path().join("mcp.json");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    assert_eq!(read(&fifo, Format::Json).unwrap().faults[0].flaw, Flaw::NotAFile);
}

#[test]
fn env_files_are_read_as_dotenv_reads_them() {
    let text = "# note\r\nexport A=1 # one\r\nB = \"x#y\\nz\"\r\nC='$A\r\nmore'\r\nnot a line\rD=\rE=a=b";
    let expected = [("A", "1"), ("B", "x#y\nz"), ("C", "$A\nmore"), ("D", ""), ("E", "a=b")];
    assert_eq!(dotenv::parse(text), expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf =
        prop_oneof![Just(Value::Null), any::<bool>().prop_map(Value::from), any::<i64>().prop_map(Value::from), text()];
    leaf.prop_recursive(4, 24, 4, |inner| {
        let members = prop::collection::vec((any::<String>(), inner.clone()), 0..4);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), members.prop_map(Value::from_iter)]
    })
}

fn text() -> impl Strategy<Value = Value> {
    prop::collection::vec(any::<char>(), 0..8).prop_map(|characters| String::from_iter(characters).into())
}

/// Random bytes seldom get past a parser's first token, so most of these are pieces of syntax.
fn any_bytes() -> impl Strategy<Value = Vec<u8>> {
    let syntax = r#"{ } [ ] : , " ' \ \u d83d // /* */ “ ” あ = . - &a *a << | # 1e9 null a"#;
    let pieces: Vec<Vec<u8>> = syntax.split(' ').chain([" ", "\n", "\r", "\t", "\u{feff}"]).map(Into::into).collect();
    let piece = prop_oneof![12 => prop::sample::select(pieces), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_bytes_panic_a_reader(bytes in any_bytes()) {
        for format in [Format::Json, Format::Toml, Format::Yaml] {
            prop_assert!(read_as(format, &bytes).faults.iter().all(|fault| fault.line as usize <= bytes.len() + 2));
        }
        prop_assert!(dotenv::parse(&String::from_utf8_lossy(&bytes)).iter().all(|(name, _)| !name.is_empty()));
    }

    #[test]
    fn valid_json_is_read_exactly(value in any_json()) {
        let document = read_as(Format::Json, format!("{value:#}"));
        prop_assert_eq!((faults(&document), document.value), (vec![], value));
    }

    #[test]
    fn damaged_json_has_a_fault_just_when_a_strict_parser_refuses_it(
        value in any_json(),
        at in any::<prop::sample::Index>(),
        noise in any_bytes(),
    ) {
        let mut bytes = value.to_string().into_bytes();
        let at = at.index(bytes.len());
        bytes.splice(at..=at, noise.into_iter().take(2));
        let is_valid = std::str::from_utf8(&bytes).is_ok() && serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).is_ok();
        prop_assert_eq!(read_as(Format::Json, &bytes).faults.is_empty(), is_valid);
        prop_assert_eq!(parse(&bytes, Format::Json, |_| false).faults.is_empty(), is_valid);
    }
}
