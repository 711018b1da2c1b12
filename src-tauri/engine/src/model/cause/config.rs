//! What is wrong with a client's file, or with one entry in it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConfigSyntax {
    Comment,
    TrailingComma,
    MissingComma,
    SmartQuote,
    SingleQuote,
    BareKey,
    BadEscape,
    ControlCharacter,
    WideSpace,
    BareReturn,
    TabIndent,
    CodeFence,
    NoBraces,
    Truncated,
    ExtraText,
    Unexpected,
    Parser,
    NotUtf8,
    Garbled,
    Utf16,
    Empty,
    Unreadable,
    Absent,
    Unverified { kind: String },
    Recipe { path: String },
    RecipesUnread { path: String },
    CheckFile,
    CheckFileNotUtf8,
    CheckFileUnread,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConfigBom {
    #[serde(rename = "")]
    Plain,
    Unverified,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConfigWrongRootKey {
    #[serde(rename = "")]
    Plain {
        expected: String,
        found: String,
    },
    Missing {
        expected: String,
    },
    OtherClients {
        owner: String,
    },
    NotATable {
        expected: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum ConfigEntryInvalid {
    NotAnEntry,
    MissingType { r#type: String },
    UnknownType { allowed: String },
    MissingKey { key: String },
    StdioOnly,
    NotText { key: String },
    MaybeNotText { key: String },
    NotANumber { key: String },
    NotAList { key: String },
    NotATable { key: String },
    ForbiddenKey { key: String },
    MissingFile { path: String },
    RefusedName { name: String, allowed: String },
    ProjectVariable { text: String },
    ReservedName { name: String },
    Neighbour { name: String },
    RootNotAList { key: String },
    RootNotATable { key: String },
    UnusableUrl,
    UnusableHeader { name: String },
    RecipeNameless { path: String },
    RecipeUnrecognisable { path: String },
    RecipeEmptyText { path: String },
    RecipePlaceholder { path: String },
    CheckUnknownKey { key: String, allowed: String },
    CheckNotText { key: String },
    CheckNotATable { key: String },
    CheckNotNames,
    CheckNoCall { key: String },
    CheckNoServer { server: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum StaleSetting {
    #[serde(rename = "")]
    Plain {
        old: String,
        new: String,
    },
    IgnoredKey {
        key: String,
    },
    IgnoredVariable {
        name: String,
    },
    Inner {
        file: String,
        old: String,
        new: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum UnexpandedPath {
    Tilde { key: String, text: String },
    Variable { key: String, text: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum UnsetVariable {
    #[serde(rename = "")]
    Plain {
        name: String,
        key: String,
    },
    NotExpanded {
        name: String,
        key: String,
        text: String,
    },
    HeldByClient {
        name: String,
        key: String,
    },
    Modelled {
        name: String,
        key: String,
    },
    Refused {
        name: String,
    },
    InOutput {
        variable: String,
    },
    VoidsFile {
        name: String,
    },
    UnknownHere {
        names: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum EmptySecret {
    #[serde(rename = "")]
    Plain {
        name: String,
    },
    Example {
        name: String,
    },
    Refused {
        name: String,
    },
    Placeholder {
        name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "variant", rename_all = "kebab-case")]
pub enum Shadowed {
    #[serde(rename = "")]
    Plain,
    InProject {
        project: String,
    },
    DuplicateKey {
        key: String,
    },
}
