//! A proxy that may open a browser is launched only by name. Other probes go to the remote server behind it.

use std::sync::Arc;

use super::{Engine, Server, Trigger};
use crate::model::{Code, Endpoint, LaunchPlan, Opening, RemotePlan, State, Traits};
use crate::stages::{command, diagnose};

/// How the address of an MCP server usually ends.
const MCP_PATHS: [&str; 2] = ["/mcp", "/sse"];

impl Engine {
    /// Without a recipe, a server is taken for a proxy if it has waited for a browser and is given an MCP address.
    pub(super) fn remote_behind(&self, plan: &LaunchPlan, traits: &Traits, has_waited: bool) -> Option<RemotePlan> {
        let process = plan.process().filter(|_| traits.proxy || has_waited)?;
        let mut remote = command::proxy::remote_behind(process)?;
        remote.sign_in.folder = Some(self.machine.sign_in_folder());
        let looks_like_mcp = MCP_PATHS.iter().any(|path| remote.url.trim_end_matches('/').ends_with(path));
        (traits.proxy || looks_like_mcp).then_some(remote)
    }

    /// What this probe talks to: the server itself, or the one behind it. `None` if it must be passed over.
    pub(super) fn to_be_probed(&self, server: &Arc<Server>, trigger: Trigger) -> Option<Arc<Server>> {
        if server.behind.is_none() || trigger == Trigger::Named || !server.is_scheduled() {
            return Some(server.clone());
        }
        // A healthy remote server must not hide a broken proxy. A launch that cannot start opens no browser.
        if server.plan.process().is_some_and(|process| process.program().is_err()) {
            return Some(server.clone());
        }
        (!self.proxy_has_failed(server)).then(|| Arc::new(server.without_proxy()))
    }

    /// Whether the last probe started the proxy, and failed.
    fn proxy_has_failed(&self, server: &Server) -> bool {
        use Code::{CommandNotFound, NotExecutable, ProxyNotLaunched, WindowsShim};
        self.last_verdict(server).is_some_and(|verdict| {
            let never_started = [ProxyNotLaunched, CommandNotFound, NotExecutable, WindowsShim];
            verdict.layers.states().contains(&State::Fail)
                && !verdict.findings.iter().any(|finding| never_started.contains(&finding.code))
        })
    }
}

impl Server {
    /// The same server, with its own identity and history, reached without its proxy if it has one.
    pub(crate) fn without_proxy(&self) -> Self {
        let mut server = self.clone();
        if let Some(remote) = server.behind.take() {
            remote.headers.iter().for_each(|(name, value)| server.redactor.learn_header(name, value));
            server.plan.findings.extend(diagnose::downloads_on_start(&self.plan));
            server.plan.endpoint = Some(Endpoint::Remote(remote));
            // The proxy opens with `initialize`, whatever its client does.
            server.plan.opening = Opening { discovers: false, ..server.plan.opening };
            server.traits = Traits::default();
        }
        server
    }

    /// The remote server that a sign-in is for.
    pub(crate) fn remote(&self) -> Option<&RemotePlan> {
        self.plan.remote().or(self.behind.as_ref())
    }
}
