//! The environment that Windows would give a program started now, which is not the one that Trilight was given.

use crate::model::machine::Machine;
use crate::model::{Environment, Origin};

/// Set at sign-in, and not kept in the registry's two `Environment` keys.
#[rustfmt::skip]
const SESSION_VARIABLES: &[&str] = &[
    "ALLUSERSPROFILE", "APPDATA", "COMMONPROGRAMFILES", "COMMONPROGRAMFILES(X86)", "COMMONPROGRAMW6432", "COMPUTERNAME",
    "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "LOGONSERVER", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
    "PROGRAMW6432", "PUBLIC", "SESSIONNAME", "SYSTEMDRIVE", "SYSTEMROOT", "USERDOMAIN", "USERNAME", "USERPROFILE",
];

type Values = Vec<(String, String)>;

pub(super) fn environment(machine: &Machine) -> Option<Environment> {
    stored().map(|(system, user)| compose(&machine.env, &system, &user))
}

/// The user's values replace the system's, except that the user's `Path` goes after the system's.
fn compose(own: &Environment, system: &Values, user: &Values) -> Environment {
    let is_sessions = |name: &str| SESSION_VARIABLES.iter().any(|listed| listed.eq_ignore_ascii_case(name));
    let mut env = own.clone();
    env.retain(|variable| is_sessions(&variable.name));
    for values in [system, user] {
        // Plain values come first, since the others may name them.
        let (naming, plain): (Vec<_>, Vec<_>) = values.iter().partition(|(_, value)| value.contains('%'));
        for (name, value) in plain.into_iter().chain(naming).filter(|(name, _)| !is_sessions(name)) {
            let earlier = env.get(name).filter(|_| name.eq_ignore_ascii_case("PATH"));
            let earlier = earlier.map(|path| format!("{};", path.trim_end_matches(';'))).unwrap_or_default();
            env.set(name, earlier + &expand(value, &env), Origin::Inherited);
        }
    }
    env
}

fn expand(value: &str, env: &Environment) -> String {
    let Some((before, rest)) = value.split_once('%') else { return value.to_owned() };
    match rest.split_once('%').and_then(|(name, after)| Some((env.get(name)?, after))) {
        Some((found, after)) => format!("{before}{found}{}", expand(after, env)),
        None => format!("{before}%{}", expand(rest, env)),
    }
}

#[cfg(windows)]
fn stored() -> Option<(Values, Values)> {
    let read = |root: &windows_registry::Key, path: &str| -> Option<Values> {
        let key = root.open(path).ok()?;
        Some(key.values().ok()?.filter_map(|(name, value)| Some((name, String::try_from(value).ok()?))).collect())
    };
    let system =
        read(windows_registry::LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\Session Manager\Environment")?;
    Some((system, read(windows_registry::CURRENT_USER, "Environment").unwrap_or_default()))
}

#[cfg(not(windows))]
fn stored() -> Option<(Values, Values)> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;

    #[test]
    fn the_users_path_follows_the_systems_and_a_terminals_additions_are_gone() {
        let own = [("SystemRoot", r"C:\Windows"), ("USERNAME", "花子"), ("Path", r"C:\fnm"), ("VIRTUAL_ENV", "x")];
        let values = |pairs: &[(&str, &str)]| pairs.iter().map(|(n, v)| (n.to_string(), v.to_string())).collect();
        let system = values(&[("Path", r"%SystemRoot%\System32;"), ("USERNAME", "SYSTEM")]);
        let user = values(&[("PATH", r"%NVM_HOME%;100%;%NOPE%"), ("NVM_HOME", r"C:\nvm")]);
        let env = compose(&Environment::inherited(Os::Windows, own), &system, &user);
        assert_eq!(env.get("PATH"), Some(r"C:\Windows\System32;C:\nvm;100%;%NOPE%"));
        assert_eq!((env.get("USERNAME"), env.get("VIRTUAL_ENV")), (Some("花子"), None));
    }
}
