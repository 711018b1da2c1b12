//! Keeps sign-ins, one for each address. A small file says where the tokens are, so a server that Trilight never
//! signed in to costs no visit to the keychain.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use url::Url;

use super::challenge::Challenge;
use super::grant::Grant;
use super::keychain;
use crate::model::files::{children, create_private_folder, open_private_file};
use crate::model::{RemotePlan, TokenStorage};

const RECORD: &str = "json";
const CHALLENGE: &str = "challenge";
const LOCK: &str = "lock";
const TRY_EVERY: Duration = Duration::from_millis(20);
/// Longer than a refresh and its visits to the keychain can take.
const LONGEST_WAIT: Duration = Duration::from_secs(80);

/// The place of one address's sign-in. An entry that is edited to another address has another slot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slot {
    /// The path of its files, without their extensions.
    stem: PathBuf,
}

/// While it lives, no other task or process reads or changes the sign-in.
pub(super) struct Locked<'a> {
    slot: &'a Slot,
    _file: File,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The id of the server that was named at the sign-in.
    server: String,
    tokens: Tokens,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tokens {
    Keychain { account: String, parts: usize },
    File(Box<Grant>),
}

#[derive(Clone)]
pub(super) struct SignIn {
    pub server: String,
    pub storage: TokenStorage,
    pub grant: Grant,
}

impl Slot {
    pub fn of(plan: &RemotePlan) -> Option<Self> {
        let mut url = Url::parse(plan.url.trim()).ok()?;
        url.set_fragment(None);
        let digest = format!("{:x}", Sha256::digest(url.as_str()));
        Some(Self { stem: plan.sign_in.folder.as_ref()?.join(&digest[..32]) })
    }

    /// Each sign-in in `folder`, with the id of the server that it was made for.
    pub fn all(folder: &Path) -> Vec<(String, Self)> {
        let records = children(folder).filter(|path| path.extension().is_some_and(|extension| extension == RECORD));
        let slots = records.map(|path| Self { stem: path.with_extension("") });
        slots.filter_map(|slot| Some((slot.read::<Record>(RECORD).ok()??.server, slot))).collect()
    }

    pub fn is_filled(&self) -> bool {
        self.stem.with_extension(RECORD).exists()
    }

    /// What the server last asked of a probe. It may ask only when a tool is called, which a sign-in never does.
    pub(super) fn last_challenge(&self) -> Option<Challenge> {
        self.read(CHALLENGE).ok().flatten()
    }

    pub(super) fn remember(&self, challenge: &Challenge) {
        if let Err(fault) = self.write(CHALLENGE, challenge) {
            tracing::debug!(%fault, "a challenge was not kept");
        }
    }

    pub(super) async fn lock(&self) -> io::Result<Locked<'_>> {
        create_private_folder(self.folder())?;
        let (file, began) = (open_private_file(&self.stem.with_extension(LOCK))?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Locked { slot: self, _file: file }),
                Err(TryLockError::WouldBlock) if began.elapsed() < LONGEST_WAIT => tokio::time::sleep(TRY_EVERY).await,
                Err(fault) => return Err(fault.into()),
            }
        }
    }

    fn folder(&self) -> &Path {
        self.stem.parent().unwrap_or(&self.stem)
    }

    fn read<T: DeserializeOwned>(&self, extension: &str) -> io::Result<Option<T>> {
        match fs::read(self.stem.with_extension(extension)) {
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => parse(&bytes?).map(Some),
        }
    }

    /// Whole or not at all. A temporary file is private from the start.
    fn write(&self, extension: &str, content: &impl Serialize) -> io::Result<()> {
        create_private_folder(self.folder())?;
        let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
        file.write_all(&serde_json::to_vec(content)?)?;
        file.as_file().sync_all()?;
        file.persist(self.stem.with_extension(extension))?;
        Ok(())
    }

    fn remove(&self, extension: &str) -> io::Result<()> {
        match fs::remove_file(self.stem.with_extension(extension)) {
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

impl Locked<'_> {
    pub async fn load(&self) -> io::Result<Option<SignIn>> {
        let Some(Record { server, tokens }) = self.slot.read(RECORD)? else { return Ok(None) };
        let (storage, grant) = match tokens {
            Tokens::Keychain { account, parts } => {
                (TokenStorage::Keychain, parse(&keychain::read(&account, parts).await?)?)
            }
            Tokens::File(grant) => (TokenStorage::File, *grant),
        };
        Ok(Some(SignIn { server, storage, grant }))
    }

    /// Where the keychain does not take the tokens, they go in the file, and `sign_in.storage` then says so.
    pub async fn save(&self, sign_in: &mut SignIn) -> io::Result<()> {
        // The account is random, so that two data folders never share an item.
        let fresh = || (oauth2::CsrfToken::new_random().into_secret(), 0);
        let (account, old_parts) = self.keychain_items().unwrap_or_else(fresh);
        let mut parts = 0;
        if sign_in.storage == TokenStorage::Keychain {
            match keychain::write(&account, serde_json::to_vec(&sign_in.grant)?).await {
                Ok(written) => parts = written,
                Err(fault) => {
                    tracing::warn!(%fault, "the keychain did not take a sign-in");
                    sign_in.storage = TokenStorage::File;
                }
            }
        }
        let tokens = match sign_in.storage {
            TokenStorage::Keychain => Tokens::Keychain { account: account.clone(), parts },
            TokenStorage::File => Tokens::File(Box::new(sign_in.grant.clone())),
        };
        self.slot.write(RECORD, &Record { server: sign_in.server.clone(), tokens })?;
        if parts < old_parts
            && let Err(fault) = keychain::delete(&account, parts..old_parts).await
        {
            tracing::warn!(%fault, "older tokens are still in the keychain");
        }
        Ok(())
    }

    /// If the keychain keeps the tokens, the record stays too, so that another attempt can find them.
    pub async fn forget(&self) -> io::Result<()> {
        if let Some((account, parts)) = self.keychain_items() {
            keychain::delete(&account, 0..parts).await?;
        }
        self.slot.remove(RECORD)?;
        self.slot.remove(CHALLENGE)
    }

    fn keychain_items(&self) -> Option<(String, usize)> {
        match self.slot.read::<Record>(RECORD).ok()??.tokens {
            Tokens::Keychain { account, parts } => Some((account, parts)),
            Tokens::File(_) => None,
        }
    }
}

/// The parser's own message could quote a token.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    serde_json::from_slice(bytes).map_err(|_| io::ErrorKind::InvalidData.into())
}
