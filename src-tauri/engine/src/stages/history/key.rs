//! Keyed digests, which tell whether a secret changed without helping anyone to guess it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use hmac::{Hmac, Mac};
use parking_lot::RwLock;
use secrecy::{ExposeSecret, SecretBox};
use sha2::Sha256;

use crate::model::Definition;

const LENGTH: usize = 64;

/// It has a file of its own, so that a copy of the database reveals nothing.
pub struct Key(RwLock<SecretBox<[u8; LENGTH]>>);

impl Key {
    pub(super) fn load(folder: &Path) -> io::Result<Self> {
        let mut fresh = [0; LENGTH];
        getrandom::fill(&mut fresh).map_err(|fault| io::Error::other(fault.to_string()))?;
        let key = Self::from_bytes(fresh);
        key.share_through(folder);
        Ok(key)
    }

    /// Becomes the key that is kept in `folder`. Where there is none, this one is kept there.
    pub(super) fn share_through(&self, folder: &Path) {
        let path = folder.join("key");
        let stored = || fs::read(&path).ok().and_then(|bytes| <[u8; LENGTH]>::try_from(bytes).ok());
        let keep = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(self.0.read().expose_secret())?;
            file.as_file().sync_all()?;
            let damaged = path.exists() && stored().is_none();
            io::Result::Ok(if damaged { file.persist(&path)? } else { file.persist_noclobber(&path)? })
        };
        // Another process may have been first, and on a read-only disk the key lasts for this run only.
        if stored().is_none()
            && let Err(error) = keep()
            && error.kind() != io::ErrorKind::AlreadyExists
        {
            tracing::warn!(%error, "cannot save the key");
        }
        if let Some(bytes) = stored() {
            *self.0.write() = SecretBox::new(Box::new(bytes));
        }
    }

    pub(super) fn from_bytes(bytes: [u8; LENGTH]) -> Self {
        Self(RwLock::new(SecretBox::new(Box::new(bytes))))
    }

    /// 128 bits, in hexadecimal.
    pub fn digest<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> String {
        let mut mac = Hmac::<Sha256>::new(self.0.read().expose_secret().into());
        for part in parts {
            mac.update(&(part.len() as u64).to_le_bytes());
            mac.update(part.as_bytes());
        }
        format!("{:x}", mac.finalize().into_bytes())[..32].to_owned()
    }

    /// Changes with any edit of the launch. Approvals are pinned to it, so what goes in is fixed.
    pub fn fingerprint(&self, definition: &Definition) -> String {
        let Definition { transport, env, headers, header_helper, extra, .. } = definition;
        let (program, transport) = (self.program_fingerprint(definition), transport.to_string());
        let env = env.iter().flat_map(|(name, value)| match value {
            Some(value) => ["env", name, value],
            None => ["unset", name, ""],
        });
        let headers = headers.iter().flat_map(|(name, value)| ["header", name, value]);
        let helper = header_helper.iter().flat_map(|command| ["helper", command]);
        let extra = extra.iter().flat_map(|(label, value)| ["extra", label, value]);
        self.digest([program.as_str(), &transport].into_iter().chain(env).chain(headers).chain(helper).chain(extra))
    }

    /// Changes when another program would answer, but not with a new key in the environment.
    pub fn program_fingerprint(&self, definition: &Definition) -> String {
        let Definition { command, args, cwd, url, .. } = definition;
        let fixed = [command, cwd, url].map(|part| part.as_deref().unwrap_or_default());
        self.digest(fixed.into_iter().chain(args.iter().map(String::as_str)))
    }
}
