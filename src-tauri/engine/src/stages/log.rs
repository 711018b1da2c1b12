//! Trilight's own log: two small files in the data folder, which all of its processes append to.
//!
//! An event never carries a server's output or a config's values. Every line is redacted all the same.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::model::machine::Machine;
use crate::model::redact::Redactor;
use crate::model::{Definition, Environment, Registration};

const CURRENT: &str = "trilight.log";
const PREVIOUS: &str = "trilight.previous.log";
const LARGEST_FILE: u64 = 256 * 1024;
const LONGEST_LINE: usize = 2000;
const TAIL_LINES: usize = 500;
const LEVEL_VARIABLE: &str = "TRILIGHT_LOG";

static LOG: Mutex<Option<Log>> = Mutex::new(None);

struct Log {
    folder: PathBuf,
    env: Environment,
    definitions: Vec<Definition>,
    /// Made for the first line that needs it. A healthy run writes none.
    redactor: Option<Redactor>,
}

/// Sends this process's events to the log of `machine`. It creates no folder, and no file before the first line.
pub fn start(machine: &Machine) {
    let log =
        Log { folder: machine.data_dir.clone(), env: machine.env.clone(), definitions: Vec::new(), redactor: None };
    if LOG.lock().replace(log).is_some() {
        return;
    }
    let asked = machine.env.get(LEVEL_VARIABLE).filter(|level| !level.is_empty()).map(str::parse::<LevelFilter>);
    let level = asked.clone().and_then(Result::ok).unwrap_or(LevelFilter::INFO);
    // Libraries stay out of it: some log the bodies of messages.
    let own_events = Targets::new().with_target("trilight", level);
    let lines = tracing_subscriber::fmt::layer().with_writer(|| LineWriter).log_internal_errors(false);
    let is_installed = tracing_subscriber::registry().with(own_events).with(lines).try_init().is_ok();
    if is_installed && let Some(Err(error)) = asked {
        tracing::warn!(%error, "{LEVEL_VARIABLE} names no level");
    }
}

/// From here on, the log hides the credentials in these entries, besides those in the environment.
pub(crate) fn hide_secrets_of(registrations: &[Registration]) {
    if let Some(log) = LOG.lock().as_mut() {
        log.definitions = registrations.iter().map(|registration| registration.definition.clone()).collect();
        log.redactor = None;
    }
}

/// The newest lines of the log in `folder`, oldest first.
pub(crate) fn tail(folder: &Path) -> String {
    let files = [PREVIOUS, CURRENT].into_iter().filter_map(|name| fs::read(folder.join(name)).ok());
    let bytes: Vec<u8> = files.flatten().collect();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    lines[lines.len().saturating_sub(TAIL_LINES)..].concat()
}

/// The formatter hands over each event whole, in one write.
struct LineWriter;

impl Write for LineWriter {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        if let Some(log) = LOG.lock().as_mut() {
            log.record(&String::from_utf8_lossy(event))?;
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    fn record(&mut self, event: &str) -> io::Result<()> {
        let redactor = self.redactor.get_or_insert_with(|| {
            let mut redactor = Redactor::default();
            redactor.learn_environment(&self.env);
            self.definitions.iter().for_each(|definition| redactor.learn_definition(definition));
            redactor
        });
        let event = redactor.text(event.trim_end()).clipped(LONGEST_LINE);
        let line = format!("[{}] {}\n", std::process::id(), event.as_str().replace('\n', " "));
        append(&self.folder, &line)
    }
}

/// The file is opened for each line, since another process may have rolled it over.
fn append(folder: &Path, line: &str) -> io::Result<()> {
    let path = folder.join(CURRENT);
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.read(true).append(true).create(true).open(&path)?;
    file.write_all(line.as_bytes())?;
    // The lock and the second look keep two processes from rolling it twice, which would lose the previous file.
    let is_full = file.metadata()?.len() > LARGEST_FILE;
    if is_full && file.try_lock().is_ok() && fs::metadata(&path)?.len() > LARGEST_FILE {
        fs::rename(path, folder.join(PREVIOUS))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;
    use crate::model::files::children;

    #[test]
    fn a_line_holds_no_secret_and_stays_one_line() {
        let folder = tempfile::tempdir().unwrap();
        let env = Environment::inherited(Os::CURRENT, [("SHOP_TOKEN", "from-the-shell-4410")]);
        let mut log = Log { folder: folder.path().to_owned(), env, definitions: Vec::new(), redactor: None };
        log.record("saw\nfrom-the-shell-4410\n").unwrap();
        assert_eq!(tail(folder.path()), format!("[{}] saw [secret:19]\n", std::process::id()));
    }

    #[test]
    fn it_stays_small_and_keeps_the_newest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let line = |number: usize| format!("{number:0999}\n");
        for number in 0..1000 {
            append(folder.path(), &line(number)).unwrap();
        }
        let size: u64 = children(folder.path()).map(|file| file.metadata().unwrap().len()).sum();
        assert!(size <= 2 * LARGEST_FILE + 1000, "{size}");
        let tail = tail(folder.path());
        assert!(tail.ends_with(&(750..1000).map(line).collect::<String>()));
    }

    #[test]
    fn it_creates_no_folder() {
        let parent = tempfile::tempdir().unwrap();
        assert!(append(&parent.path().join("data"), "line\n").is_err());
        assert_eq!(children(parent.path()).count(), 0);
    }
}
