//! Servers registered inside WSL are out of reach from Windows, and the user should be told so.

use crate::model::Os;
use crate::model::machine::Machine;

/// The WSL distributions that a person could have registered servers in. Asks the registry, and starts none.
pub fn wsl_distributions(machine: &Machine) -> Vec<String> {
    let mut names = if machine.os == Os::Windows { registered() } else { Vec::new() };
    names.retain(|name| !["docker-desktop", "rancher-desktop", "podman-"].iter().any(|tool| name.starts_with(tool)));
    names
}

#[cfg(windows)]
fn registered() -> Vec<String> {
    let Ok(lxss) = windows_registry::CURRENT_USER.open(r"Software\Microsoft\Windows\CurrentVersion\Lxss") else {
        return Vec::new();
    };
    let ids = lxss.keys().into_iter().flatten();
    ids.filter_map(|id| lxss.open(id).and_then(|key| key.get_string("DistributionName")).ok()).collect()
}

#[cfg(not(windows))]
fn registered() -> Vec<String> {
    Vec::new()
}
