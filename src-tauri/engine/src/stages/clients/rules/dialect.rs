//! How one kind of config file is written, and how strictly its client reads it.

use serde_json::Value;

use super::AllowList;
use crate::model::{Format, Transport};
use crate::stages::clients::expansion::Expansion;
use crate::stages::config::Flaw;

pub(crate) struct Dialect {
    pub format: Format,
    pub accepts: Accepts,
    pub shape: Shape,
    pub expansion: Expansion,
}

impl Dialect {
    pub const USUAL: Self =
        Self { format: Format::Json, accepts: Accepts::UNKNOWN, shape: Shape::USUAL, expansion: Expansion::NONE };

    pub fn stance(&self, flaw: Flaw) -> Stance {
        let accepts = &self.accepts;
        match flaw {
            Flaw::Bom => accepts.bom,
            Flaw::Comment => accepts.comments,
            Flaw::TrailingComma => accepts.trailing_commas,
            Flaw::Empty => accepts.empty,
            Flaw::NotUtf8 => accepts.other_encodings,
            Flaw::WideSpace if self.format == Format::Json => accepts.wide_spaces,
            _ => Stance::Refused,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stance {
    Accepted,
    Refused,
    /// Nothing fails on it.
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) struct Accepts {
    pub bom: Stance,
    pub comments: Stance,
    pub trailing_commas: Stance,
    pub empty: Stance,
    pub wide_spaces: Stance,
    /// Node.js replaces bytes that are not UTF-8; a client written in Rust refuses the file.
    pub other_encodings: Stance,
}

impl Accepts {
    pub const UNKNOWN: Self = Self::all(Stance::Unknown);
    pub const STRICT: Self = Self::all(Stance::Refused);
    /// Parsers of JSON with comments differ in what they take for a blank.
    pub const LENIENT: Self = Self { wide_spaces: Stance::Unknown, ..Self::all(Stance::Accepted) };

    const fn all(stance: Stance) -> Self {
        Self {
            bom: stance,
            comments: stance,
            trailing_commas: stance,
            empty: stance,
            wide_spaces: stance,
            other_encodings: Stance::Accepted,
        }
    }
}

/// The keys of a file and of its entries.
pub struct Shape {
    pub root: &'static str,
    pub command: &'static str,
    /// `None`: the command is a list, with the arguments in it.
    pub args: Option<&'static str>,
    pub env: &'static str,
    pub cwd: Option<&'static str>,
    /// Other places in the file that are read just as the root key is.
    pub(crate) other_roots: &'static [&'static [&'static str]],
    /// The root holds a list of entries, each with a `name`.
    pub(crate) is_list: bool,
    /// The entries may stand at the top of the file, with no root key.
    pub(crate) root_is_optional: bool,
    pub(crate) env_file: Option<&'static str>,
    /// The keys that hold an address, the strongest first, each with its transport where no `type` says.
    pub(crate) urls: &'static [(&'static str, Transport)],
    pub(crate) headers: &'static str,
    pub(crate) header_helper: Option<&'static str>,
    /// Other keys that shape the launch, and so are pinned by an approval.
    pub(crate) pinned: &'static [&'static str],
    /// Keys that must hold a number.
    pub(crate) numbers: &'static [&'static str],
    /// Keys from other clients that this one is known to pass over.
    pub(crate) ignored: &'static [&'static str],
    pub(crate) types: &'static [(&'static str, Kind)],
    pub(crate) typing: Typing,
    pub(crate) switches: &'static [Switch],
    pub(crate) allow_list: Option<AllowList>,
    /// The key of a list of tools that the client keeps from its model.
    pub(crate) deny_list: Option<&'static str>,
    /// Of a number or a truth value among the arguments.
    pub(crate) scalar_args: Stance,
    pub(crate) scalar_env: Stance,
    pub(crate) invalid_entry: Voids,
    /// Brings an older or nested form of an entry to the one described here.
    pub(crate) normalise: fn(&mut Value),
    /// A key that the client refuses in this entry.
    pub(crate) forbidden: fn(&Value) -> Option<&'static str>,
}

impl Shape {
    pub(crate) const USUAL: Self = Self {
        root: "mcpServers",
        command: "command",
        args: Some("args"),
        env: "env",
        cwd: Some("cwd"),
        other_roots: &[],
        is_list: false,
        root_is_optional: false,
        env_file: None,
        urls: &[("url", Transport::Http)],
        headers: "headers",
        header_helper: None,
        pinned: &[],
        numbers: &[],
        ignored: &[],
        types: &[("stdio", Kind::Stdio), ("http", Kind::Http), ("streamable-http", Kind::Http), ("sse", Kind::Sse)],
        typing: Typing::Hint,
        switches: &[],
        allow_list: None,
        deny_list: None,
        scalar_args: Stance::Unknown,
        scalar_env: Stance::Unknown,
        invalid_entry: Voids::Entry,
        normalise: |_| {},
        forbidden: |_| None,
    };
}

/// What an entry's `type` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Stdio,
    Http,
    Sse,
    /// A transport that Trilight does not speak.
    Unsupported,
    /// Started by the client in a way that no file shows.
    BuiltIn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// A `type` that the client does not know is passed over.
    Hint,
    /// It may be left out, but not be wrong.
    Checked,
    RequiredForUrl,
    Required,
}

/// A key that switches an entry off when it has this value.
pub(crate) struct Switch(pub &'static str, pub bool);

/// What the client gives up on when one entry is invalid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voids {
    Entry,
    File,
}
