//! Notes on how a probe's way to the server differed from the client's, and so on what its lights do not prove.

use url::Url;

use super::Case;
use crate::model::cause::OwnSignIn;
use crate::model::{Cause, RawFinding, TokenStorage};

pub(super) fn notes(case: &Case<'_>) -> impl Iterator<Item = RawFinding> {
    let sign_in = case.evidence.own_sign_in.map(|storage| match storage {
        TokenStorage::Keychain => Cause::from(OwnSignIn::Plain),
        TokenStorage::File => Cause::from(OwnSignIn::File),
    });
    let proxy = case.plan.remote().filter(|remote| remote.behind_proxy).map(|remote| {
        let url = Url::parse(&remote.url).ok();
        Cause::ProxyNotLaunched { host: url.as_ref().and_then(Url::host_str).unwrap_or_default().to_owned() }
    });
    sign_in.into_iter().chain(proxy).map(RawFinding::note)
}
