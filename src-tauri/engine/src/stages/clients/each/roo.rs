//! Roo Code, a fork of Cline.

use super::cline;
use crate::model::Tolerance;
use crate::stages::clients::expansion::{Expansion, Form};
use crate::stages::clients::rules::*;

pub(super) static CLIENT: Client = Client {
    usual_file: |machine| machine.in_app_config(STORAGE).join("settings").join("mcp_settings.json"),
    project_files: &[".roo/mcp.json"],
    traces: |machine| vec![machine.in_app_config(STORAGE)],
    own: DIALECT,
    launch: Launch {
        // An entry's `timeout` is for calls.
        limit_settings: &[],
        tolerance: |_| Tolerance { needs_declaration: false, ..cline::TOLERANCE },
        assumptions: &["assumed-folder"],
        ..cline::LAUNCH
    },
    ..Client::USUAL
};

const STORAGE: &str = "Code/User/globalStorage/rooveterinaryinc.roo-cline";

pub(super) const DIALECT: Dialect = Dialect {
    shape: Shape {
        urls: Shape::USUAL.urls,
        types: &[("stdio", Kind::Stdio), ("sse", Kind::Sse), ("streamable-http", Kind::Http)],
        typing: Typing::RequiredForUrl,
        deny_list: Some("disabledTools"),
        invalid_entry: Voids::Entry,
        normalise: Shape::USUAL.normalise,
        ..cline::DIALECT.shape
    },
    expansion: Expansion::of(&[Form::EnvColon, Form::Editor]),
    ..cline::DIALECT
};
