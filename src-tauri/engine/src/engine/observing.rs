//! Which probes have the observer in them.

use std::sync::Arc;

use chrono::Utc;

use super::{CallPolicy, Engine, ProbeOptions, Server};
use crate::model::ObserverUse;
use crate::stages::observer::Observer;

impl Engine {
    /// The observer for servers that share one probe, or why there is none. Blocks.
    pub(super) fn observer_for(
        &self,
        servers: &[Arc<Server>],
        options: &ProbeOptions,
    ) -> Result<Observer, ObserverUse> {
        if !self.settings().observer {
            return Err(ObserverUse::Off);
        }
        let may_call = match options.call {
            CallPolicy::Never => false,
            CallPolicy::WhenDue => self.any_is_due(servers, false, Utc::now()),
            CallPolicy::Permitted | CallPolicy::Confirming | CallPolicy::Exactly(_) | CallPolicy::Suggested(_) => true,
        };
        if !may_call {
            return Err(ObserverUse::NoCall);
        }
        // A launch that opens a browser or a prompt could not be repeated without the observer.
        let process = servers[0].plan.process().filter(|_| !servers[0].traits.intrusive_launch);
        process.and_then(Observer::prepare).ok_or(ObserverUse::Unsuited)
    }
}
