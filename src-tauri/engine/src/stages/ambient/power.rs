//! Whether the machine runs on its battery. One that cannot say is taken to be on mains power.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::model::Os;
use crate::model::files::children;
use crate::model::machine::Machine;

/// Blocks.
pub(crate) fn is_on_battery(machine: &Machine) -> bool {
    match machine.os {
        Os::Linux => children(&machine.system_path("/sys/class/power_supply")).any(is_discharging),
        Os::MacOs => {
            let asked = Command::new(machine.system_path("/usr/bin/pmset")).args(["-g", "batt"]).output();
            asked.is_ok_and(|answer| String::from_utf8_lossy(&answer.stdout).contains("'Battery Power'"))
        }
        Os::Windows => is_unplugged(),
    }
}

fn is_discharging(supply: PathBuf) -> bool {
    let says = |file, word| fs::read_to_string(supply.join(file)).is_ok_and(|text| text.trim() == word);
    // A wireless mouse has a battery too.
    says("status", "Discharging") && !says("scope", "Device")
}

#[cfg(windows)]
fn is_unplugged() -> bool {
    use windows_sys::Win32::System::Power::{GetSystemPowerStatus, SYSTEM_POWER_STATUS};
    const OFFLINE: u8 = 0;
    let mut status = SYSTEM_POWER_STATUS::default();
    // SAFETY: the pointer is to a whole structure, which outlives the call.
    let has_answered = unsafe { GetSystemPowerStatus(&mut status) } != 0;
    has_answered && status.ACLineStatus == OFFLINE
}

#[cfg(not(windows))]
fn is_unplugged() -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Environment;
    use crate::model::machine::Frontend;

    #[test]
    fn only_the_machines_own_battery_counts() {
        let root = tempfile::tempdir().unwrap();
        let variables = ["HOME", "TRILIGHT_SYSTEM_ROOT"].map(|name| (name, root.path().to_str().unwrap()));
        let machine = Machine::new(Environment::inherited(Os::Linux, variables), Frontend::Terminal, None).unwrap();
        let set = |supply: &str, file: &str, text: &str| {
            let folder = machine.system_path("/sys/class/power_supply").join(supply);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(file), text).unwrap();
        };
        set("mouse", "status", "Discharging\n");
        set("mouse", "scope", "Device\n");
        set("BAT0", "status", "Charging\n");
        assert!(!is_on_battery(&machine));
        set("BAT0", "status", "Discharging\n");
        assert!(is_on_battery(&machine));
    }
}
