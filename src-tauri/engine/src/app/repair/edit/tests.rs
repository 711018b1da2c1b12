use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

fn at(path: &str) -> Pointer {
    path.split('.').map(str::to_owned).collect()
}

fn edited(text: &str, format: Format, edit: Edit) -> String {
    String::from_utf8(apply(text.as_bytes(), format, &[edit]).unwrap()).unwrap()
}

#[test]
fn json_additions_follow_the_layout_around_them() {
    let cases = [
        (r#"{ "s": { "a": 1 } }"#, r#"{ "s": { "a": 1, "env": { "P": "x" } } }"#),
        (
            "{\r\n\t\"s\": {\r\n\t\t\"a\": 1 // one\r\n\t}\r\n}",
            "{\r\n\t\"s\": {\r\n\t\t\"a\": 1, // one\r\n\t\t\"env\": {\r\n\t\t\t\"P\": \"x\"\r\n\t\t}\r\n\t}\r\n}",
        ),
        ("{\n  \"s\": {\n    \"env\": {}\n  }\n}", "{\n  \"s\": {\n    \"env\": {\n      \"P\": \"x\"\n    }\n  }\n}"),
        ("{\"s\": {\"env\": {\n  \"A\": \"\",\n}}}", "{\"s\": {\"env\": {\n  \"A\": \"\",\n  \"P\": \"x\",\n}}}"),
        (r#"{"s": 1, "s": {"env": {"P": 0}}}"#, r#"{"s": 1, "s": {"env": {"P": "x"}}}"#),
    ];
    for (before, after) in cases {
        assert_eq!(edited(before, Format::Json, Edit::Set(at("s.env.P"), json!("x"))), after);
    }
}

#[test]
fn toml_additions_go_where_the_table_is_written() {
    let cases = [
        ("[m.s]\r\na = 1 # one\r\n\r\n[z]\r\n", "[m.s]\r\na = 1 # one\r\nenv = { P = \"x\" }\r\n\r\n[z]\r\n"),
        ("[m.s]\nenv = { A = 'b' }\n", "[m.s]\nenv = { A = 'b', P = \"x\" }\n"),
        ("[m.s]\n[m.s.env]\n  A = 'b'", "[m.s]\n[m.s.env]\n  A = 'b'\n  P = \"x\""),
        ("[m.s]\nenv.A = 'b'\nc = 1\nenv.D = 'e'\n", "[m.s]\nenv.A = 'b'\nc = 1\nenv.D = 'e'\nenv.P = \"x\"\n"),
        ("[m.t]\na = 1\n", "[m.t]\na = 1\n\n[m.s]\nenv = { P = \"x\" }\n"),
        ("m.s.a = 1\n", "m.s.a = 1\nm.s.env = { P = \"x\" }\n"),
    ];
    for (before, after) in cases {
        assert_eq!(edited(before, Format::Toml, Edit::Set(at("m.s.env.P"), json!("x"))), after);
    }
}

#[test]
fn arguments_that_stay_keep_their_comments_and_spelling() {
    let args = Edit::Set(at("args"), json!(["/a.js", "--key", "é"]));
    let before = "{\"args\": [\n  \"-y\",\n  \"pkg\",\n  \"--key\", // mine\n  \"\\u00e9\"\n]}";
    let after = "{\"args\": [\n  \"/a.js\",\n  \"--key\", // mine\n  \"\\u00e9\"\n]}";
    assert_eq!(edited(before, Format::Json, args.clone()), after);
    assert_eq!(edited("args = ['-y', 'pkg', '--key', 'é']", Format::Toml, args), "args = [\"/a.js\", '--key', 'é']");
}

#[test]
fn a_moved_value_keeps_its_text() {
    let moved = |text, format, from, to| edited(text, format, Edit::Move(at(from), at(to)));
    assert_eq!(moved(r#"{"servers": {/*a*/}}"#, Format::Json, "servers", "mcp"), r#"{"mcp": {/*a*/}}"#);
    assert_eq!(
        moved(r#"{"a": [1 /*b*/], "t": {"c": 2}}"#, Format::Json, "a", "t.a"),
        r#"{"t": {"c": 2, "a": [1 /*b*/]}}"#
    );
    assert_eq!(moved(r#"{"model": "pro"}"#, Format::Json, "model", "model.name"), r#"{"model": { "name": "pro" }}"#);
    assert_eq!(moved("[old.a]\n[old.a.env]\nolder = 1", Format::Toml, "old", "new"), "[new.a]\n[new.a.env]\nolder = 1");
}

#[test]
fn only_trailing_commas_are_dropped() {
    let before = "{\"a\": [1, 2, /* , */], \"b\": \",]\", // x,\n}";
    assert_eq!(
        edited(before, Format::Json, Edit::DropTrailingCommas),
        "{\"a\": [1, 2 /* , */], \"b\": \",]\" // x,\n}"
    );
}

#[test]
fn what_cannot_be_done_without_loss_is_refused() {
    let refusal = |text: &str, format, edit| apply(text.as_bytes(), format, &[edit]).unwrap_err();
    let set = || Edit::Set(at("a.b"), json!(1));
    assert_eq!(refusal("a: {}", Format::Yaml, set()), Uneditable::Format);
    assert_eq!(refusal(r#"{"a": {} "c": 1}"#, Format::Json, set()), Uneditable::Syntax);
    assert_eq!(refusal(r#"{"a": "secret"}"#, Format::Json, set()), Uneditable::Layout);
    assert_eq!(refusal(r#"{"a": 1, "b": 2}"#, Format::Json, Edit::Move(at("a"), at("b"))), Uneditable::Layout);
    assert_eq!(refusal("[a]\nb = '''\n[a]\n'''", Format::Toml, Edit::Move(at("a"), at("c"))), Uneditable::Layout);
}

#[test]
fn bytes_that_are_not_utf8_stay() {
    let file = |value: &str| [b"// \x90\xDD\x92\xE8\n{\"a\": \"", value.as_bytes(), b"\"}"].concat();
    assert_eq!(apply(&file("x"), Format::Json, &[Edit::Set(at("a"), json!("夜"))]).unwrap(), file("夜"));
}

/// A config file in some layout, with room for a `command`, for leading arguments and for one more variable.
#[derive(Debug, Clone)]
struct Sample {
    format: Format,
    encoding: Encoding,
    newline: &'static str,
    /// What stands between tokens.
    gaps: Vec<usize>,
    other: String,
}

impl Sample {
    fn bytes(&self, command: &str) -> Vec<u8> {
        let (template, gaps): (_, &[&str]) = match self.format {
            Format::Json => (
                r#"~{~"x"~:~OTHER~,~"s":~{~"command"~:~COMMAND~,~"args":~[~"-y"~,~OTHER~]~,~"env":{~"K":~OTHER~}~}~}~"#,
                &["", " ", "\n", "\n\t", " // \"command\": 夜,\n  ", "/* }, */"],
            ),
            _ => (
                "x = OTHER\n~[s]\n~command = COMMAND\n~args = [~'-y'~,~OTHER~]\n~[s.env]\n~K = OTHER\n~",
                &["", " ", "\n", "\n\t", " # command = 夜,\n  ", "#],\n"],
            ),
        };
        let spaced = template.split('~').zip(self.gaps.iter().cycle()).flat_map(|(part, gap)| [part, gaps[*gap]]);
        let content = spaced.collect::<String>().replace('\n', self.newline);
        let content =
            content.replace("COMMAND", &json!(command).to_string()).replace("OTHER", &json!(self.other).to_string());
        Text { content, encoding: self.encoding }.encode()
    }
}

const AWKWARD: &str = r#"[a-z夜😀 "'\\/#,\]}\n\t]{0,12}"#;

fn samples() -> impl Strategy<Value = Sample> {
    let utf16 = |big_endian| Encoding::Utf16 { big_endian, bom: true };
    let encodings = prop::sample::select(vec![Encoding::Utf8, Encoding::Utf8Bom, utf16(false), utf16(true)]);
    let formats = prop::sample::select(vec![Format::Json, Format::Toml]);
    let newlines = prop::sample::select(vec!["\n", "\r\n"]);
    (formats, encodings, newlines, prop::collection::vec(0..6usize, 1..24), AWKWARD)
        .prop_map(|(format, encoding, newline, gaps, other)| Sample { format, encoding, newline, gaps, other })
}

fn content(bytes: &[u8]) -> String {
    Text::decode(bytes).unwrap().content
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn replacing_a_value_changes_its_bytes_alone(sample in samples(), command in AWKWARD) {
        let after = apply(&sample.bytes("old"), sample.format, &[Edit::Set(at("s.command"), json!(command))]);
        prop_assert_eq!(after, Ok(sample.bytes(&command)));
    }

    #[test]
    fn adding_a_value_takes_no_byte_away(sample in samples(), value in AWKWARD, place in 0..4usize) {
        let edit = match place {
            0 => Edit::Set(at("s.env.PATH"), json!(value)),
            1 => Edit::Set(at("s.timeout"), json!(60)),
            2 => Edit::Set(at("s.args"), json!([value, "-y", sample.other])),
            _ => Edit::Set(at("s.args"), json!(["-y", sample.other, value])),
        };
        let before = sample.bytes("c");
        let after = apply(&before, sample.format, &[edit]).unwrap();
        let mut rest = after.iter();
        prop_assert!(before.iter().all(|byte| rest.any(|kept| kept == byte)));
        let after = content(&after);
        if content(&before).contains("\r\n") {
            prop_assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
        }
    }

    #[test]
    fn removing_a_value_keeps_the_comments_around_it(sample in samples(), place in 0..4usize) {
        let before = content(&sample.bytes("c"));
        let mut wanted = parse(&before, sample.format).unwrap();
        match place {
            0 | 1 => drop(wanted["s"]["args"].as_array_mut().unwrap().remove(place)),
            2 => drop(wanted["s"]["env"].as_object_mut().unwrap().remove("K")),
            _ => drop(wanted["s"].as_object_mut().unwrap().remove("command")),
        }
        let after = rewrite(&before, sample.format, &wanted).unwrap();
        let comments = |text: &str| text.matches(" 夜,").count() + text.matches("/* }, */").count();
        let between_key_and_value = if sample.format == Format::Json { [0, 0, 1, 2][place] } else { 0 };
        let in_the_value = if place == 0 || place == 3 { 0 } else { comments(&json!(sample.other).to_string()) };
        prop_assert!(comments(&before) - comments(&after) <= between_key_and_value + in_the_value);
    }

    #[test]
    fn no_input_panics(bytes in prop::collection::vec(any::<u8>(), 0..8), text in r#"[\[\]{}",:=a1 /*#\n.]{0,24}"#) {
        for format in [Format::Json, Format::Toml] {
            for edit in [Edit::Set(at("a.a"), json!([1])), Edit::Move(at("a"), at("b")), Edit::DropTrailingCommas] {
                for input in [&bytes, text.as_bytes()] {
                    if let Ok(after) = apply(input, format, std::slice::from_ref(&edit)) {
                        prop_assert!(Text::decode(&after).is_some());
                    }
                }
            }
        }
    }
}
