//! Keeps probing, on a schedule and whenever an entry is edited.

use tokio::sync::mpsc::UnboundedReceiver;

use super::handle::App;
use super::monitor::{Event, Monitor, MonitorOptions};

impl App {
    /// The future does the monitoring, and never ends. Dropping it ends every process that it started.
    pub fn watch(
        &self,
        options: MonitorOptions,
    ) -> (Monitor, impl Future<Output = ()> + Send + use<>, UnboundedReceiver<Event>) {
        Monitor::start(self.engine.clone(), options)
    }
}
