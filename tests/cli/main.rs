//! The `trilight` program, run as a user runs it, in a scratch home folder.

mod agents;
mod approval;
mod architecture;
mod blocked_tools;
mod bundle;
mod changed_tools;
mod check_file;
mod choices;
mod clients;
mod deep_check;
#[cfg(unix)]
mod diagnosis;
mod guard;
mod harm;
mod history;
mod junit;
mod layers;
mod leaks;
mod manual;
mod observer;
mod processes;
mod protocol;
mod prove;
#[cfg(unix)]
mod published;
mod quiet;
#[cfg(unix)]
mod recipes;
mod records;
mod released;
mod repair_launches;
mod repairs;
#[cfg(unix)]
mod results;
mod samples;
mod sandbox;
#[cfg(windows)]
mod stand_in;
#[cfg(target_os = "linux")]
mod sweep;
mod terminal;
mod tether;
mod usage;
mod verdict;
mod watch;
#[cfg(windows)]
mod windows;
mod wrap;
