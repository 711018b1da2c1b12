//! Says a change of a launch in the keys of the client whose file holds it.

use serde_json::{Value, json};

use crate::app::repair::edit::{Edit, child, value_at};
use crate::engine::Server;
use crate::model::machine::Machine;
use crate::model::{Definition, ProcessPlan, Registration, Source};
use crate::stages::clients::{self, Shape};

pub(in crate::app::repair) struct Entry<'a> {
    pub server: &'a Server,
    pub machine: &'a Machine,
    pub source: &'a Source,
    pub shape: &'static Shape,
    /// As written, before any expansion.
    pub written: &'a Definition,
}

impl<'a> Entry<'a> {
    pub fn of(server: &'a Server, machine: &'a Machine) -> Option<Self> {
        let registration = &server.registration;
        let (source, shape) = (registration.source.as_ref()?, clients::shape(registration));
        Some(Self { server, machine, source, shape, written: &registration.definition })
    }

    pub fn process(&self) -> Option<&'a ProcessPlan> {
        self.server.plan.process()
    }

    pub fn set(&self, key: &str, value: Value) -> Edit {
        Edit::Set(child(&self.source.pointer, key), value)
    }

    pub fn set_variable(&self, name: &str, value: &str) -> Edit {
        Edit::Set(child(&child(&self.source.pointer, self.shape.env), name), json!(value))
    }

    /// Sets only what differs.
    pub fn set_launch(&self, command: &str, args: &[String]) -> Vec<Edit> {
        let mut members = self.launch_members(command, args);
        members.retain(|(key, value)| match &self.server.registration.entry[key] {
            Value::Null => *value != json!([]),
            written => written != value,
        });
        members.into_iter().map(|(key, value)| self.set(key, value)).collect()
    }

    pub fn launch_members(&self, command: &str, args: &[String]) -> Vec<(&'static str, Value)> {
        // An argument that is written as a number stays one.
        let written = self.server.registration.entry[self.shape.args.unwrap_or(self.shape.command)].as_array();
        let as_written = |arg: &String| {
            let mut others = written.into_iter().flatten().filter(|value| !value.is_string());
            others
                .find(|value| serde_json::from_str::<Value>(arg).is_ok_and(|arg| arg == **value))
                .cloned()
                .unwrap_or_else(|| json!(arg))
        };
        let args = args.iter().map(as_written);
        match self.shape.args {
            Some(key) => vec![(self.shape.command, json!(command)), (key, args.collect())],
            None => vec![(self.shape.command, [json!(command)].into_iter().chain(args).collect())],
        }
    }
}

/// Points an edit of an entry at where the file's `data` really has that value: Cline's `transport`, VS Code's older
/// `config`, Zed's older `command` and opencode's `timeout` are tables of their own.
///
/// False if the value comes from another file that the client merges in. Copying it could put the user's own
/// arguments into a project's file.
pub(in crate::app::repair) fn aim(edit: &mut Edit, registration: &Registration, data: &Value) -> bool {
    let (Edit::Set(at, _), Some(source)) = (edit, &registration.source) else { return true };
    let (Some(within), Some(entry)) = (at.strip_prefix(&source.pointer[..]), value_at(data, &source.pointer)) else {
        return true;
    };
    let mut keys: Vec<&str> = within.iter().map(String::as_str).collect();
    match keys[..] {
        [_, ..] if entry["config"].is_object() => keys.insert(0, "config"),
        ["timeout"] if entry["timeout"].is_object() => keys.push("startup"),
        ["command"] if entry["command"].is_object() => keys.push("path"),
        ["args" | "env", ..] if entry["command"].is_object() => keys.insert(0, "command"),
        ["command" | "args" | "env" | "cwd", ..] if entry["transport"].is_object() => keys.insert(0, "transport"),
        _ => {}
    }
    let is_merged = value_at(&registration.entry, within).is_some();
    *at = keys.into_iter().fold(source.pointer.clone(), |pointer, key| child(&pointer, key));
    !is_merged || value_at(data, at).is_some()
}
