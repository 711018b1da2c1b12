//! The proxy in the settings of Windows and macOS. hyper-util's own reader speaks TLS to the proxy for https addresses,
//! and knows neither `<local>` nor macOS's exceptions.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::Os;

/// Every request asks, and macOS answers by starting a program.
const KEPT_FOR: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct SystemProxy {
    /// Each is `host:port` of a plain HTTP proxy, or empty.
    pub http: String,
    pub https: String,
    /// In the form of `no_proxy`.
    pub exceptions: Vec<String>,
    pub exempts_plain_names: bool,
}

impl SystemProxy {
    pub fn current() -> Self {
        static LAST: Mutex<Option<(Instant, SystemProxy)>> = Mutex::new(None);
        let mut last = LAST.lock();
        last.take_if(|(at, _)| at.elapsed() > KEPT_FOR);
        last.get_or_insert_with(|| (Instant::now(), Self::read().unwrap_or_default())).1.clone()
    }

    fn read() -> Option<Self> {
        match Os::CURRENT {
            Os::Windows => windows_settings().map(|(server, overrides)| Self::of_windows(&server, &overrides)),
            Os::MacOs => {
                let printed = std::process::Command::new("/usr/sbin/scutil").arg("--proxy").output().ok()?;
                Some(Self::of_macos(&String::from_utf8_lossy(&printed.stdout)))
            }
            Os::Linux => None,
        }
    }

    /// `server` is one address for all, or `http=…;https=…`.
    pub fn of_windows(server: &str, overrides: &str) -> Self {
        let entries = || server.split([';', ' ']).filter(|entry| !entry.is_empty());
        let for_scheme = |scheme: &str| {
            let own = entries().find_map(|entry| entry.strip_prefix(scheme)?.strip_prefix('='));
            own.or_else(|| entries().find(|entry| !entry.contains('='))).unwrap_or_default().to_owned()
        };
        let overrides: Vec<_> = overrides.split(';').map(str::trim).collect();
        Self {
            http: for_scheme("http"),
            https: for_scheme("https"),
            exceptions: overrides.iter().map(|pattern| exception(pattern)).collect(),
            exempts_plain_names: overrides.contains(&"<local>"),
        }
    }

    /// From `scutil --proxy`, where the items of the one list have numbers for keys.
    pub fn of_macos(printed: &str) -> Self {
        let general = printed.split("__SCOPED__").next().unwrap_or_default();
        let pairs = || general.lines().filter_map(|line| line.trim().split_once(" : "));
        let values: HashMap<_, _> = pairs().collect();
        let value = |key: String| values.get(key.as_str()).copied().unwrap_or_default();
        let for_scheme = |scheme: &str| match value(format!("{scheme}Enable")) {
            "1" => format!("{}:{}", value(format!("{scheme}Proxy")), value(format!("{scheme}Port"))),
            _ => String::new(),
        };
        let listed = pairs().filter(|(key, _)| key.parse::<usize>().is_ok());
        Self {
            http: for_scheme("HTTP"),
            https: for_scheme("HTTPS"),
            exceptions: listed.map(|(_, pattern)| exception(pattern)).collect(),
            exempts_plain_names: values.get("ExcludeSimpleHostnames") == Some(&"1"),
        }
    }
}

/// `*.corp` is `.corp`, and `10.*` and `169.254/16` are networks.
fn exception(pattern: &str) -> String {
    let (address, bits) = pattern.split_once('/').map_or((pattern, None), |(address, bits)| (address, Some(bits)));
    let parts: Vec<_> = address.split('.').take_while(|part| *part != "*").collect();
    if !(1..4).contains(&parts.len()) || parts.iter().any(|part| part.parse::<u8>().is_err()) {
        return pattern.strip_prefix('*').filter(|rest| !rest.is_empty()).unwrap_or(pattern).to_owned();
    }
    let bits = bits.map_or_else(|| (parts.len() * 8).to_string(), str::to_owned);
    format!("{}{}/{bits}", parts.join("."), ".0".repeat(4 - parts.len()))
}

#[cfg(windows)]
fn windows_settings() -> Option<(String, String)> {
    let key =
        windows_registry::CURRENT_USER.open(r"Software\Microsoft\Windows\CurrentVersion\Internet Settings").ok()?;
    key.get_u32("ProxyEnable").ok().filter(|enabled| *enabled != 0)?;
    Some((key.get_string("ProxyServer").ok()?, key.get_string("ProxyOverride").unwrap_or_default()))
}

#[cfg(not(windows))]
fn windows_settings() -> Option<(String, String)> {
    None
}
