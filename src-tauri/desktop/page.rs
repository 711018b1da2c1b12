//! The window's page, as the build script made it from `ui/`.

use std::borrow::Cow;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Runtime};

const FILES: [(&str, &[u8]); 3] = [
    ("/index.html", include_bytes!(concat!(env!("OUT_DIR"), "/source/ui/dist/index.html"))),
    ("/app.js", include_bytes!(concat!(env!("OUT_DIR"), "/source/ui/dist/app.js"))),
    ("/app.css", include_bytes!(concat!(env!("OUT_DIR"), "/source/ui/dist/app.css"))),
];

pub struct Page;

impl<R: Runtime> Assets<R> for Page {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        let (name, bytes) = FILES.into_iter().find(|(name, _)| *name == key.as_ref())?;
        // Work on the page needs no Rust build between one look and the next.
        if cfg!(debug_assertions)
            && let Some(folder) = std::env::var_os("TRILIGHT_PAGE")
        {
            return std::fs::read(std::path::Path::new(&folder).join(&name[1..])).ok().map(Cow::Owned);
        }
        Some(Cow::Borrowed(bytes))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(FILES.into_iter().map(|(name, bytes)| (Cow::Borrowed(name), Cow::Borrowed(bytes))))
    }

    /// The page has no inline script or style to allow.
    fn csp_hashes(&self, _html: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
