//! The names by which a launch gives a server away, each in one spelling.

use url::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Clue {
    Npm(String),
    Pypi(String),
    Image(String),
    /// Unrelated servers can share a program's name or a port, so these two need confirming by the tools.
    Program(String),
    Address(String),
}

impl Clue {
    /// From `name`, `@scope/name@1.2` or `npm:name`.
    pub fn npm(spec: &str) -> Self {
        let spec = spec.strip_prefix("npm:").unwrap_or(spec);
        let version = spec.match_indices('@').map(|(at, _)| at).find(|at| *at > 0);
        Self::Npm(spec[..version.unwrap_or(spec.len())].to_lowercase())
    }

    /// From a requirement such as `name[extra]>=1`, or a module's name.
    pub fn pypi(spec: &str) -> Self {
        let name = spec.split(['[', '=', '<', '>', '~', '!', '@', ' ', ';']).next().unwrap_or_default();
        Self::Pypi(name.to_lowercase().replace(['_', '.'], "-"))
    }

    pub fn module(name: &str) -> Self {
        Self::pypi(name.split('.').next().unwrap_or_default())
    }

    pub fn image(reference: &str) -> Self {
        let reference = reference.split('@').next().unwrap_or_default();
        let name = reference.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(reference, |(name, _)| name);
        Self::Image(name.strip_prefix("docker.io/").unwrap_or(name).to_lowercase())
    }

    /// `host:port/path`, with one name for every loopback host.
    pub fn address(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok()?;
        let host = match url.host_str()? {
            "localhost" | "[::1]" => "127.0.0.1",
            host => host,
        };
        let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
        Some(Self::Address(format!("{}://{host}{port}{}", url.scheme(), url.path().trim_end_matches('/'))))
    }

    /// The package that a script or program is installed in.
    pub fn package_around(path: &str) -> Option<Self> {
        let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
        let store = parts.iter().rposition(|part| matches!(*part, "node_modules" | "site-packages"))?;
        match parts[store..] {
            ["site-packages", module, ..] => Some(Self::module(module)),
            [_, ".bin", ..] => None,
            [_, scope, name, ..] if scope.starts_with('@') => Some(Self::npm(&format!("{scope}/{name}"))),
            [_, name, ..] => Some(Self::npm(name)),
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        let (Self::Npm(text) | Self::Pypi(text) | Self::Image(text) | Self::Program(text) | Self::Address(text)) = self;
        text
    }
}
