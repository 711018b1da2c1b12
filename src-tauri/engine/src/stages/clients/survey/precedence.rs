//! Which of several entries with one name a client uses.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Entry, Survey};
use crate::model::cause::Shadowed;
use crate::model::{RawFinding, Scope, Standing, Trust};
use crate::stages::clients::rules::{Clash, Reach};

/// The places of the entries with one name, by project.
#[derive(Default)]
struct Namesakes(HashMap<Option<PathBuf>, Vec<usize>>);

impl Namesakes {
    /// Those that can be in force in this project, or in any, the latest first.
    fn rivals_in(&self, project: Option<&Path>) -> Vec<usize> {
        let mut rivals: Vec<usize> = match project {
            None => self.0.values().flatten().copied().collect(),
            Some(project) => {
                let wider = project.ancestors().map(|folder| Some(folder.to_owned())).chain([None]);
                wider.filter_map(|folder| self.0.get(&folder)).flatten().copied().collect()
            }
        };
        rivals.sort_unstable_by_key(|place| Reverse(*place));
        rivals
    }
}

impl Survey<'_> {
    /// `entries` are in rising precedence.
    pub(super) fn settle_clashes(&self, mut entries: Vec<Entry>) -> Vec<Entry> {
        if self.rules().clash == Clash::Coexists {
            return entries;
        }
        let mut absorbed = vec![false; entries.len()];
        let mut by_name: HashMap<String, Namesakes> = HashMap::new();
        for index in 0..entries.len() {
            let (earlier, rest) = entries.split_at_mut(index);
            let higher = &mut rest[0];
            let is_declined = higher.standing == Standing::Disabled && higher.layer.scope == Scope::Project;
            if higher.layer.is_apart || is_declined || higher.standing == Standing::Rejected {
                continue;
            }
            let namesakes = by_name.entry(higher.name.clone()).or_default();
            for rival in namesakes.rivals_in(higher.layer.project.as_deref()) {
                if !absorbed[rival] && earlier[rival].standing != Standing::Shadowed {
                    absorbed[rival] = self.settle(&mut earlier[rival], higher);
                }
            }
            namesakes.0.entry(higher.layer.project.clone()).or_default().push(index);
        }
        entries.into_iter().zip(absorbed).filter(|(_, absorbed)| !absorbed).map(|(entry, _)| entry).collect()
    }

    /// Tells whether `lower` has become part of `higher`, with nothing left to list.
    fn settle(&self, lower: &mut Entry, higher: &mut Entry) -> bool {
        let rules = self.rules();
        let merges = rules.clash == Clash::Merges;
        let is_in_force = higher.layer.trust != Trust::Unapproved || !rules.records_approval;
        match (lower.layer.project.clone(), higher.layer.project.clone()) {
            // An administrator's keys go on top of a project's entry, which stays the project's.
            (Some(_), None) if merges => merge(&mut lower.value, &higher.value),
            (low, high) if high.is_none() || low == high => {
                if merges {
                    self.merge_into(higher, lower);
                    if (lower.layer.scope, &lower.layer.origin) == (higher.layer.scope, &higher.layer.origin) {
                        return true;
                    }
                }
                if is_in_force || lower.layer.trust == Trust::Unapproved {
                    lower.standing = Standing::Shadowed;
                    lower.findings.push(self.about(&higher.source.path, RawFinding::note(Shadowed::Plain)));
                }
            }
            (low, Some(project)) => {
                if low.is_some_and(|parent| rules.reach == Reach::Folder || !project.starts_with(parent)) {
                    return false;
                }
                if merges {
                    self.merge_into(higher, lower);
                }
                if !is_in_force {
                    return false;
                }
                // The wider entry still serves other folders, unless the user is asking from inside this one.
                let is_here = self.current_folder().is_some_and(|folder| folder == project);
                if is_here && higher.layer.trust != Trust::Unapproved {
                    lower.standing = Standing::Shadowed;
                }
                let finding = RawFinding::note(Shadowed::InProject { project: self.machine.abbreviate(&project) });
                lower.findings.push(self.about(&higher.source.path, finding));
            }
            (_, None) => {}
        }
        false
    }

    fn merge_into(&self, higher: &mut Entry, lower: &Entry) {
        let shape = &self.rules().own.shape;
        let names_target =
            shape.urls.iter().map(|(key, _)| key).chain([&shape.command]).any(|key| higher.value.get(key).is_some());
        if !names_target && lower.layer.project == higher.layer.project {
            higher.source = lower.source.clone();
        }
        if lower.layer.trust == Trust::Unapproved {
            higher.layer.trust = Trust::Unapproved;
        }
        let own = std::mem::replace(&mut higher.value, lower.value.clone());
        merge(&mut higher.value, &own);
    }
}

fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}
