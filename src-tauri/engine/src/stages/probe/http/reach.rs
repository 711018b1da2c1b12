//! Name look-up, and the rule that a server cannot point Trilight into a network that it is not in itself.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::model::Stage;
use crate::stages::probe::record::Recorder;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Zone {
    Public,
    Private,
    LinkLocal,
    Loopback,
}

impl Zone {
    pub fn of(address: IpAddr) -> Self {
        match address.to_canonical() {
            address if address.is_loopback() || address.is_unspecified() => Self::Loopback,
            IpAddr::V4(v4) if v4.is_link_local() => Self::LinkLocal,
            IpAddr::V6(v6) if v6.is_unicast_link_local() => Self::LinkLocal,
            // Besides the usual three: "this network", and the range that carriers and VPNs share.
            IpAddr::V4(v4) if v4.is_private() || matches!(v4.octets(), [0, ..] | [100, 64..128, ..]) => Self::Private,
            IpAddr::V6(v6) if v6.is_unique_local() => Self::Private,
            _ => Self::Public,
        }
    }

    /// The zone that a URL shows without a look-up.
    pub fn named_by(url: &Url) -> Option<Self> {
        match url.host()? {
            Host::Ipv4(address) => Some(Self::of(address.into())),
            Host::Ipv6(address) => Some(Self::of(address.into())),
            Host::Domain(name) => is_localhost(name).then_some(Self::Loopback),
        }
    }

    /// Whether a server in this zone may send Trilight to `target`.
    pub fn admits(self, target: Self) -> bool {
        target == Self::Public || target == self
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LookupError {
    #[error("cannot look up {host}")]
    Failed { host: String, source: io::Error },
    #[error("{0} is in a private network")]
    Barred(String),
}

/// Filters inside the look-up itself, so that the address that was checked is the one that is used.
pub(super) struct Resolver {
    /// The server's zone, when the name comes from the server and not from the user.
    pub guard: Option<Zone>,
    pub record: Recorder,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let (host, guard, record) = (name.as_str().to_owned(), self.guard, self.record.clone());
        Box::pin(async move {
            let found = tokio::net::lookup_host((host.as_str(), 0)).await;
            let found = found.map_err(|source| LookupError::Failed { host: host.clone(), source })?;
            let admitted = |address: &SocketAddr| guard.is_none_or(|zone| zone.admits(Zone::of(address.ip())));
            let addresses: Vec<_> = found.filter(admitted).collect();
            if addresses.is_empty() {
                return Err(LookupError::Barred(host).into());
            }
            record.step(Stage::NameLookup);
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// Where the refused port of a loopback URL does listen: on `::1` and not on `127.0.0.1`, or the reverse.
pub(super) async fn other_family(url: &Url) -> Option<SocketAddr> {
    let port = url.port_or_known_default().filter(|_| Zone::named_by(url) == Some(Zone::Loopback))?;
    for address in [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()] {
        if tokio::net::TcpStream::connect((address, port)).await.is_ok() {
            return Some((address, port).into());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_inner_address_is_known() {
        let zones = [
            ("127.8.0.1 0x7f.1 2130706433 0.0.0.0 [::1] [::ffff:127.0.0.1] LocalHost. app.localhost", Zone::Loopback),
            ("10.0.0.1 172.31.0.1 192.168.0.1 100.64.0.1 [fd12::1] [::ffff:10.0.0.1]", Zone::Private),
            ("169.254.7.7 [fe80::1]", Zone::LinkLocal),
            ("203.0.113.9 172.32.0.1 [2001:db8::1]", Zone::Public),
        ];
        for (hosts, zone) in zones {
            for host in hosts.split(' ') {
                assert_eq!(Zone::named_by(&format!("http://{host}/").parse().unwrap()), Some(zone), "{host}");
            }
        }
    }

    #[tokio::test]
    async fn a_name_is_filtered_by_what_it_resolves_to() {
        let resolve =
            |zone| Resolver { guard: Some(zone), record: Recorder::new() }.resolve("localhost".parse().unwrap());
        assert!(resolve(Zone::Loopback).await.is_ok());
        for zone in [Zone::Public, Zone::Private] {
            let error = resolve(zone).await.err().unwrap();
            assert!(matches!(error.downcast_ref(), Some(LookupError::Barred(_))));
        }
    }
}
