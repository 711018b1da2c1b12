//! The release's commands, flags, JSON fields, codes and metrics. Each may be added to, and none may go.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{parse, printed, recorded, upgraded_machine};
use crate::sandbox::{Sandbox, free_port};
use crate::watch::{Watch, metrics_page};

type Names = BTreeSet<String>;

#[track_caller]
fn assert_remain(what: &str, released: &Names, present: &Names) {
    assert!(!released.is_empty(), "nothing was read from the release's {what}");
    let gone: Vec<_> = released.difference(present).collect();
    assert!(gone.is_empty(), "gone from {what}: {gone:?}");
}

/// Each flag, whether it takes a value, and the values that it lists.
fn flags(help: &str) -> Names {
    let mut names = Names::new();
    for line in help.lines().map(str::trim).filter(|line| line.starts_with(['-', '<'])) {
        let synopsis = line.split("  ").next().unwrap();
        let spellings: Vec<_> = synopsis.split([',', ' ']).filter(|word| word.starts_with('-')).collect();
        let value = if synopsis.contains('<') { " VALUE" } else { "" };
        names.extend(spellings.iter().map(|spelling| format!("{spelling}{value}")));
        if let Some((_, listed)) = line.split_once("[possible values: ") {
            let flag = spellings.last().unwrap_or(&"the argument");
            let choices = listed.split(']').next().unwrap().split(", ");
            names.extend(choices.map(|choice| format!("{flag} = {choice}")));
        }
    }
    names
}

/// The path of each field in a document, such as `.servers[].name`, and its type where it has a value.
fn add_fields(value: &Value, path: &str, names: &mut Names) {
    names.insert(path.to_owned());
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(item, &format!("{path}[]"), names));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| add_fields(field, &format!("{path}.{key}"), names));
            "object"
        }
    };
    names.insert(format!("{path}: {kind}"));
}

fn fields(documents: impl IntoIterator<Item = Value>) -> Names {
    let mut names = Names::new();
    documents.into_iter().for_each(|document| add_fields(&document, "", &mut names));
    names
}

/// The path of each field that a schema describes, with its types and the values that it lists.
fn add_described(root: &Value, schema: &Value, path: &str, names: &mut Names) {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    names.insert(path.to_owned());
    names.extend(list("enum").chain(schema.get("const")).map(|value| format!("{path} = {value}")));
    names.extend(list("type").chain([&schema["type"]]).filter_map(Value::as_str).map(|kind| format!("{path}: {kind}")));

    let referred = schema["$ref"].as_str().map(|target| root.pointer(target.trim_start_matches('#')).unwrap());
    for part in list("anyOf").chain(list("oneOf")).chain(list("allOf")).chain(referred) {
        add_described(root, part, path, names);
    }
    for (key, field) in schema["properties"].as_object().into_iter().flatten() {
        add_described(root, field, &format!("{path}.{key}"), names);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            add_described(root, &schema[key], &format!("{path}{step}"), names);
        }
    }
}

fn described(schema: &str) -> Names {
    let (root, mut names) = (parse(schema), Names::new());
    add_described(&root, &root, "", &mut names);
    names
}

/// Each metric with each of its labels' names.
fn metrics(page: &str) -> Names {
    let mut names = Names::new();
    for (metric, labels) in page.lines().filter_map(|line| line.split_once('{')) {
        let labels = labels.split(',').filter_map(|label| label.split_once('='));
        names.extend(labels.map(|(label, _)| format!("{metric} {label}")));
    }
    names
}

#[test]
fn every_command_and_flag_remains() {
    let sandbox = Sandbox::new();
    for entry in fs::read_dir(recorded("printed/help")).unwrap() {
        let file = entry.unwrap().path();
        let command = file.file_stem().unwrap().to_str().unwrap();
        let run = if command == "trilight" { sandbox.run(&["--help"]) } else { sandbox.run(&[command, "--help"]) };
        assert_eq!(run.code, 0, "{command}: {run:?}");
        assert_remain(command, &flags(&fs::read_to_string(&file).unwrap()), &flags(&run.stdout));
    }
}

#[test]
fn every_code_remains() {
    let codes = |listed: &str| listed.split_whitespace().map(str::to_owned).collect();
    assert_remain("codes", &codes(&printed("codes.txt")), &codes(&Sandbox::new().run(&["explain"]).stdout));
}

#[test]
fn every_field_and_value_of_the_schema_remains() {
    let released = described(&printed("schema.json"));
    assert!(released.contains(r#".servers[].layers.call.state = "unproven""#));
    assert_remain("schema", &released, &described(&Sandbox::new().run(&["schema"]).stdout));
}

#[test]
fn list_and_check_print_every_field_and_exit_as_they_did() {
    let sandbox = upgraded_machine();
    let project = sandbox.project.to_str().unwrap();
    sandbox.run(&["approve", "shop", "--project", project]);
    for (command, status) in [("list", 0), ("check", 1)] {
        let run = sandbox.run(&[command, "--json", "--project", project]);
        assert_eq!(run.code, status, "{run:?}");
        let released = parse(&printed(&format!("{command}.json")));
        assert_remain(command, &fields([released]), &fields([parse(&run.stdout)]));
    }
}

#[test]
fn watch_prints_every_field_and_serves_every_metric() {
    let sandbox = upgraded_machine();
    let address = format!("127.0.0.1:{}", free_port());
    let watch = Watch::start(&sandbox, &["--metrics", &address]);
    let released = printed("watch.jsonl");
    let present = released.lines().map(|_| watch.next());
    assert_remain("watch", &fields(released.lines().map(parse)), &fields(present));
    assert_remain("metrics", &metrics(&printed("metrics.txt")), &metrics(&metrics_page(&address)));
}
