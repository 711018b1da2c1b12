//! The servers of a plugin. Several clients share one layout, and differ in where the manifest is.

use std::path::Path;

use super::{Entry, Layer, Survey, strings};
use crate::stages::clients::folders::under;

/// When a plugin's `.mcp.json` is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UsualFile {
    Always,
    UnlessDeclared,
}

impl Survey<'_> {
    /// The manifest's `mcpServers` holds the servers, or names the files under `root` that do.
    pub fn plugin_entries(&mut self, root: &Path, manifest: &Path, usual: UsualFile, layer: &Layer) -> Vec<Entry> {
        let content = self.settings(manifest);
        let declaration = &content.value["mcpServers"];
        let named = declaration.as_str().into_iter().chain(strings(declaration)).filter(|file| file.ends_with(".json"));
        let usual = (usual == UsualFile::Always || declaration.is_null()).then_some(".mcp.json");
        let mut paths: Vec<_> =
            usual.into_iter().chain(named).map(|file| under(root, file.trim_start_matches("./"))).collect();
        paths.dedup();
        let mut entries = Vec::new();
        for path in paths {
            // A plugin's file may leave the root key out.
            let is_bare = self.settings(&path).value.get("mcpServers").is_none();
            entries.extend(self.entries_at(&path, if is_bare { &[] } else { &["mcpServers"] }, layer));
        }
        if declaration.is_object() {
            entries.extend(self.entries_at(manifest, &["mcpServers"], layer));
        }
        entries.retain(|entry| entry.value.is_object());
        entries
    }
}
