//! Tells whether the machine had no processor to spare while a probe ran. A time measured then is partly the machine's.

use std::time::Duration;

use parking_lot::Mutex;
use sysinfo::System;

/// A probe that ends sooner is never blamed for its time, and so pays nothing for this.
const BEGIN_AFTER: Duration = Duration::from_millis(100);
const SATURATED_PERCENT: f32 = 95.0;

#[derive(Default)]
pub(super) struct LoadMeter {
    /// Holds the processors' counters from the start.
    system: Mutex<Option<System>>,
    is_saturated: Mutex<Option<bool>>,
}

impl LoadMeter {
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        if let Ok(result) = tokio::time::timeout(BEGIN_AFTER, &mut work).await {
            return result;
        }
        match System::new() {
            Ok(system) => self.system.lock().insert(system).refresh_cpu_usage(),
            Err(fault) => tracing::warn!(%fault, "the machine's load cannot be measured"),
        }
        work.await
    }

    /// From the start until this is first asked.
    pub fn was_saturated(&self) -> bool {
        *self.is_saturated.lock().get_or_insert_with(|| {
            self.system.lock().take().is_some_and(|mut system| {
                system.refresh_cpu_usage();
                system.global_cpu_usage() >= SATURATED_PERCENT
            })
        })
    }
}
