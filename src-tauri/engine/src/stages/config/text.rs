//! Turns a path into text without ever blocking on it or reading without bound.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::{Fault, Flaw, MOST_OTHER_BYTES};

/// `None` when the file is absent or cannot be read.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    let report = |fault: &Fault| tracing::warn!(?path, flaw = ?fault.flaw, "cannot read a file");
    let bytes = read_bytes(path, MOST_OTHER_BYTES)?.inspect_err(report).ok()?;
    Some(decode(&bytes).0.into_owned())
}

/// `None` when there is no such file.
pub(super) fn read_bytes(path: &Path, most_bytes: u64) -> Option<Result<Vec<u8>, Fault>> {
    let unreadable = |error: io::Error| Fault::whole_file(Flaw::Unreadable).because(error);
    Some(match fs::metadata(path) {
        Err(error) if is_absence(&error) => return None,
        // A folder that cannot be entered may well hold no such file.
        Err(_) if fs::symlink_metadata(path).is_err() => return None,
        Err(error) => Err(unreadable(error)),
        // Opening a FIFO would wait for a writer.
        Ok(metadata) if !metadata.is_file() => Err(Fault::whole_file(Flaw::NotAFile)),
        Ok(metadata) if metadata.len() > most_bytes => Err(Fault::whole_file(Flaw::TooLarge)),
        Ok(metadata) => {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            let read = File::open(path).and_then(|file| file.take(most_bytes).read_to_end(&mut bytes));
            read.map(|_| bytes).map_err(unreadable)
        }
    })
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<Fault>) {
    let (text, encoding, malformed) = UTF_8.decode(bytes);
    let fault = if encoding != UTF_8 {
        Some(Fault::whole_file(Flaw::Utf16))
    } else if bytes.starts_with("\u{feff}".as_bytes()) {
        Some(Fault::whole_file(Flaw::Bom))
    } else if malformed {
        Some(Fault::at(Flaw::NotUtf8, &text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default()))
    } else {
        None
    };
    (text, fault)
}
