//! Replaces a file so that a kill or a full disk leaves either the old content or the new.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(Debug, thiserror::Error)]
pub(crate) enum WriteError {
    #[error("it changed since it was read")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    /// Replacing it would part it from its other names, and writing into it is not atomic.
    #[error("it has hard links")]
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix tells the number of links"))]
    HardLinked,
    #[error(transparent)]
    Io(#[from] io::Error),
}

const DRAFT_MARK: &str = ".trilight-";

/// A file's bytes, or `None` if it does not exist.
pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Whether [`replace`] would refuse this file.
pub(crate) fn check_replaceable(path: &Path) -> Result<(), WriteError> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.permissions().readonly() => Err(WriteError::ReadOnly),
        #[cfg(unix)]
        Ok(metadata) if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 => Err(WriteError::HardLinked),
        _ => Ok(()),
    }
}

/// Writes through symbolic links, and only if the file still holds `expected`. A new file is private.
pub(crate) fn replace(path: &Path, expected: Option<&[u8]>, content: &[u8]) -> Result<(), WriteError> {
    check_replaceable(path)?;
    let target = behind_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let prefix = format!(".{}{DRAFT_MARK}", target.file_name().unwrap_or_default().to_string_lossy());
    remove_abandoned_drafts(folder, &prefix);

    let mut draft = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    draft.as_file_mut().write_all(content)?;
    if let Ok(metadata) = fs::metadata(&target) {
        copy_access(&target, &metadata, draft.as_file())?;
    }
    draft.as_file().sync_all()?;
    let mut draft = Some(draft);
    despite_passing_locks(|| {
        // Clients take no lock, so the best that can be done is to look as late as possible.
        if read(&target)?.as_deref() != expected {
            return Err(WriteError::Changed);
        }
        let Some(Err(refusal)) = draft.take().map(|draft| draft.persist(&target)) else { return Ok(()) };
        draft = Some(refusal.file);
        Err(refusal.error.into())
    })?;
    // The rename has happened. Not every system can flush a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// On Windows a virus scanner or an indexer holds a file for a moment after it is written.
fn despite_passing_locks(mut attempt: impl FnMut() -> Result<(), WriteError>) -> Result<(), WriteError> {
    const PATIENCE: Duration = Duration::from_secs(10);
    // Access denied, a sharing violation and a lock violation.
    let is_lock = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33));
    let began = Instant::now();
    loop {
        match attempt() {
            Err(WriteError::Io(error)) if is_lock(&error) && began.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(50));
            }
            result => return result,
        }
    }
}

/// Follows a link even to a file that does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(target)) if error.kind() == io::ErrorKind::NotFound => {
            behind_links(&path.with_file_name(target))
        }
        (Err(error), Err(_)) if error.kind() == io::ErrorKind::NotFound => Ok(path.to_owned()),
        (resolved, _) => resolved,
    }
}

/// A killed run leaves its draft, which holds the file's secrets.
fn remove_abandoned_drafts(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn copy_access(original: &Path, metadata: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use rustix::fs::{XattrFlags, fsetxattr, getxattr, listxattr};

    let own = draft.metadata()?;
    if (own.uid(), own.gid()) != (metadata.uid(), metadata.gid()) {
        fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
    }
    draft.set_permissions(metadata.permissions())?;
    // Access lists and security labels are extended attributes. Some are the system's alone to set.
    let (mut names, mut value) = (vec![0u8; 1 << 16], vec![0u8; 1 << 16]);
    let listed = listxattr(original, &mut names[..]).unwrap_or(0);
    for name in names[..listed].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        if let Ok(length) = getxattr(original, name, &mut value[..]) {
            let _ = fsetxattr(draft, name, &value[..length], XattrFlags::empty());
        }
    }
    Ok(())
}

/// The draft inherits its folder's access list.
#[cfg(not(unix))]
fn copy_access(_original: &Path, metadata: &Metadata, draft: &File) -> io::Result<()> {
    draft.set_permissions(metadata.permissions())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with_old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("config.json");
        fs::write(&file, "old").unwrap();
        (folder, file)
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let (folder, file) = folder_with_old_file();
        for expected in [Some(&b"older"[..]), None] {
            assert!(matches!(replace(&file, expected, b"new"), Err(WriteError::Changed)));
        }
        assert_eq!(fs::read(&file).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(windows)]
    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_SHARE_READ: u32 = 1;
        let (_folder, file) = folder_with_old_file();
        let scanner = File::options().read(true).share_mode(FILE_SHARE_READ).open(&file).unwrap();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(500));
            drop(scanner);
        });
        replace(&file, Some(b"old"), b"new").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"new");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, file) = folder_with_old_file();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        let link = folder.path().join("link");
        symlink("config.json", &link).unwrap();
        replace(&link, Some(b"old"), b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

        fs::hard_link(&file, folder.path().join("twin")).unwrap();
        assert!(matches!(replace(&file, Some(b"new"), b"newer"), Err(WriteError::HardLinked)));
    }

    /// A limit on file size stops a write halfway: with a fatal signal, or with an error like a full disk's.
    #[cfg(unix)]
    #[test]
    fn a_kill_or_a_full_disk_in_mid_write_leaves_the_old_file() {
        const VICTIM: &str = "TRILIGHT_TEST_VICTIM";
        if let Some(file) = std::env::var_os(VICTIM) {
            return assert!(matches!(replace(file.as_ref(), Some(b"old"), &[b'x'; 1 << 20]), Err(WriteError::Io(_))));
        }
        for (prelude, killed) in [("", true), ("trap '' XFSZ;", false)] {
            let (folder, file) = folder_with_old_file();
            let child = std::process::Command::new("sh")
                .args([
                    "-c",
                    &format!("{prelude} ulimit -c 0; ulimit -f 64; exec \"$0\" in_mid_write_leaves_the_old_file"),
                ])
                .arg(std::env::current_exe().unwrap())
                .env(VICTIM, &file)
                .output()
                .unwrap();
            assert_eq!(child.status.code(), (!killed).then_some(0));
            assert_eq!(fs::read(&file).unwrap(), b"old");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), if killed { 2 } else { 1 });
            replace(&file, Some(b"old"), b"new").unwrap();
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }
}
