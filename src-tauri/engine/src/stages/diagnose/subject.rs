//! Tells a fault of what a call asked for from a fault of the server.
//!
//! A probe chooses harmless arguments, but a user sends a browser to a page that is down, or has a shell run a program
//! that is not installed. The error then reads just like the server's own.

use serde_json::Value;
use url::Url;

use crate::model::cause::BackendUnreachable;
use crate::model::names::{program_stem, words_of};
use crate::model::{Cause, Code};

const ADDRESS_WORDS: &[&str] = &["url", "urls", "uri"];
const COMMAND_WORDS: &[&str] = &["command", "cmd", "script"];

/// What is known of the arguments of a call.
#[derive(Clone, Copy)]
pub(crate) enum Asked<'a> {
    Arguments(&'a Value),
    /// A log has no arguments. These are the names of the tool's parameters.
    Parameters(&'a [String]),
}

/// Whether the program or the address at fault may be one that the call itself named.
pub(super) fn is_callers(cause: &Cause, asked: Asked<'_>) -> bool {
    let is_of_network = matches!(cause.code(), Code::BackendUnreachable | Code::ConnectionRefused | Code::TlsUntrusted);
    let is_of_program = matches!(cause.code(), Code::InnerProgramMissing | Code::ModuleMissing | Code::NotExecutable);
    match asked {
        Asked::Parameters(names) => {
            let takes = |wanted: &[&str]| names.iter().any(|name| has_word(name, wanted));
            is_of_network && takes(ADDRESS_WORDS) || is_of_program && takes(COMMAND_WORDS)
        }
        Asked::Arguments(arguments) if is_of_network => {
            let fields = arguments.as_object().into_iter().flatten();
            let urls = fields.filter_map(|(_, value)| Url::parse(value.as_str()?).ok());
            urls.filter(Url::has_host).any(|url| may_be_at(cause, &url))
        }
        Asked::Arguments(arguments) if is_of_program => {
            let fields = arguments.as_object().into_iter().flatten();
            let mut commands =
                fields.filter(|(name, _)| has_word(name, COMMAND_WORDS)).map(|(_, value)| value.to_string());
            commands.any(|command| {
                cause.program().is_none_or(|program| command.to_lowercase().contains(&program_stem(program)))
            })
        }
        Asked::Arguments(_) => false,
    }
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words_of(name).split_whitespace().any(|word| wanted.contains(&word))
}

/// An error that names another address is about the server's own service.
fn may_be_at(cause: &Cause, url: &Url) -> bool {
    let Cause::BackendUnreachable(
        BackendUnreachable::Refused { address } | BackendUnreachable::UnknownHost { address },
    ) = cause
    else {
        return true;
    };
    match address.rsplit_once(':') {
        Some((_, port)) => port.parse::<u16>().ok() == url.port_or_known_default(),
        None => url.host_str() == Some(address.as_str()),
    }
}
