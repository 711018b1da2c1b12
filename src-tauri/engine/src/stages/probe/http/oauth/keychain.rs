//! The system's keychain: the Secret Service, Keychain Services or the Credential Manager.

use std::io;
use std::time::Duration;

use keyring::Entry;

const SERVICE: &str = "Trilight";
/// The Credential Manager takes no more for one item, and a signed token alone can be longer.
const PART_BYTES: usize = if cfg!(windows) { 2560 } else { usize::MAX };
/// Long enough for the user to unlock a locked keychain.
const WAIT: Duration = Duration::from_secs(30);

/// Gives the number of items that `secret` was split into.
pub(super) async fn write(account: &str, secret: Vec<u8>) -> io::Result<usize> {
    let account = account.to_owned();
    in_time(move || {
        for (index, part) in secret.chunks(PART_BYTES).enumerate() {
            item(&account, index)?.set_secret(part)?;
        }
        Ok(secret.chunks(PART_BYTES).count())
    })
    .await
}

pub(super) async fn read(account: &str, parts: usize) -> io::Result<Vec<u8>> {
    let account = account.to_owned();
    in_time(move || {
        let mut secret = Vec::new();
        for index in 0..parts {
            secret.extend(item(&account, index)?.get_secret()?);
        }
        Ok(secret)
    })
    .await
}

pub(super) async fn delete(account: &str, parts: std::ops::Range<usize>) -> io::Result<()> {
    let account = account.to_owned();
    in_time(move || {
        for index in parts {
            match item(&account, index)?.delete_credential() {
                Ok(()) | Err(keyring::Error::NoEntry) => {}
                Err(fault) => return Err(fault),
            }
        }
        Ok(())
    })
    .await
}

fn item(account: &str, index: usize) -> keyring::Result<Entry> {
    Entry::new(SERVICE, &format!("{account}.{index}"))
}

async fn in_time<T: Send + 'static>(work: impl FnOnce() -> keyring::Result<T> + Send + 'static) -> io::Result<T> {
    let done = tokio::time::timeout(WAIT, tokio::task::spawn_blocking(work)).await??;
    done.map_err(|fault| io::Error::other(fault.to_string()))
}
