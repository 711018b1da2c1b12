//! Tells a lost network from a broken server, without sending anything.

use std::net::IpAddr;

use sysinfo::{InterfaceOperationalState, Networks};
use url::{Host, Url};

use crate::model::{Diagnosis, LaunchPlan, Severity};

/// Interfaces that are up on a machine with no way out.
const VIRTUAL_INTERFACES: &[&str] =
    &["docker", "br-", "veth", "virbr", "vEthernet", "bridge", "utun", "awdl", "llw", "vmnet"];
const UNREACHABLE: &[&str] = &[
    "enotfound",
    "eai_again",
    "enetunreach",
    "getaddrinfo",
    "name resolution",
    "network is unreachable",
    "dns error",
    "no such host",
];

/// Whether this failure is one that a lost network causes, and the network is lost.
pub(super) fn failed_for_being_offline(plan: &LaunchPlan, diagnosis: &Diagnosis) -> bool {
    needs_the_network(plan.remote().map(|remote| remote.url.as_str()), diagnosis) && !is_online()
}

fn needs_the_network(url: Option<&str>, diagnosis: &Diagnosis) -> bool {
    let elsewhere = url.and_then(|url| Url::parse(url).ok()).is_some_and(|url| match url.host() {
        Some(Host::Domain(name)) => name != "localhost" && !name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => !address.is_loopback(),
        Some(Host::Ipv6(address)) => !address.is_loopback(),
        None => false,
    });
    diagnosis.findings.iter().filter(|finding| finding.severity == Severity::Error && finding.layer.is_some()).any(
        |finding| {
            let evidence = finding.evidence.as_deref().unwrap_or_default().to_lowercase();
            elsewhere || UNREACHABLE.iter().any(|words| evidence.contains(words))
        },
    )
}

fn is_online() -> bool {
    let reaches_out = |address: IpAddr| match address {
        IpAddr::V4(address) => !address.is_loopback() && !address.is_link_local() && !address.is_unspecified(),
        IpAddr::V6(address) => !address.is_loopback() && !address.is_unicast_link_local(),
    };
    let Ok(networks) = Networks::new_with_refreshed_list() else { return true };
    let mut real = networks
        .iter()
        .filter(|(_, interface)| interface.operational_state() != InterfaceOperationalState::Down)
        .filter(|(name, _)| !VIRTUAL_INTERFACES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)));
    real.any(|(_, interface)| interface.ip_networks().iter().any(|network| reaches_out(network.addr)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::cause::Exited;
    use crate::model::{Layer, RawFinding};

    #[test]
    fn only_a_failure_to_reach_another_machine_can_be_the_networks() {
        for (url, evidence, wanted) in [
            (Some("https://mcp.example.test/"), "timed out", true),
            (Some("http://localhost:8080/mcp"), "refused", false),
            (None, "npm error getaddrinfo EAI_AGAIN packages.example.test", true),
            (None, "connect ECONNREFUSED 127.0.0.1:5432", false),
        ] {
            let findings = vec![RawFinding::error(Exited::Quietly).layer(Layer::Launch).evidence(evidence)];
            assert_eq!(needs_the_network(url, &Diagnosis { findings, ..Default::default() }), wanted, "{evidence}");
        }
    }
}
