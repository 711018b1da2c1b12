//! Keeps `ui/src/engine/types.ts` equal to the Rust types that the commands take and give.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::{env, fs};

use trilight_engine::app::bundle::Member;
use trilight_engine::app::deep_check::DeepCheck;
use trilight_engine::app::repair::{Applied, Proposal, Subject};
use trilight_engine::app::report::{Chart, Span};
use trilight_engine::app::{Offer, ProbeKind, ServerChange, ServerPage, Trial};
use trilight_engine::model::{Revocation, TokenStorage};
use ts_rs::{Config, TS, TypeVisitor};

use crate::commands::settings::{SettingsChange, SettingsPage};
use crate::commands::views::{Overview, Words};
use crate::failure::Unworded;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/engine/types.ts");
const COMMAND: &str = "npm run types";

#[derive(Default)]
struct Declarations {
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let config = Config::new().with_large_int("number");
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            let known = self.by_name.entry(T::ident(&config)).or_insert_with(|| declaration.clone());
            assert_eq!(*known, declaration, "two types have one name");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn the_typescript_types_are_current() {
    let mut all = Declarations::default();
    all.visit::<(Words, Overview, ServerPage, Chart, SettingsPage, Trial, Proposal, Applied, Member, Unworded)>();
    all.visit::<(Span, ProbeKind, ServerChange, SettingsChange, Subject, DeepCheck, Offer)>();
    all.visit::<(TokenStorage, Revocation)>();
    let declarations = all.by_name.into_values().collect::<Vec<_>>().join("\n");
    let lines = declarations.lines().map(|line| line.trim_end().to_owned() + "\n");
    let wanted = format!("// Generated from the Rust types by `{COMMAND}`.\n\n{}", lines.collect::<String>());

    if env::var_os("TRILIGHT_WRITE_TYPES").is_some() {
        fs::write(FILE, &wanted).unwrap();
    }
    assert!(fs::read_to_string(FILE).is_ok_and(|written| written == wanted), "{FILE} is out of date: run `{COMMAND}`");
}
