//! Tells whether the machine had no processor to spare while a probe ran. A time measured then is partly the machine's.

use std::time::Duration;

use parking_lot::Mutex;

use counters::Counters;

/// A probe that ends sooner is never blamed for its time, and so pays nothing for this.
const BEGIN_AFTER: Duration = Duration::from_millis(100);
const SATURATED_PERCENT: f32 = 95.0;

#[derive(Default)]
pub(super) struct LoadMeter {
    at_start: Mutex<Option<Counters>>,
    is_saturated: Mutex<Option<bool>>,
}

impl LoadMeter {
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        if let Ok(result) = tokio::time::timeout(BEGIN_AFTER, &mut work).await {
            return result;
        }
        *self.at_start.lock() = Counters::read();
        work.await
    }

    /// From the start until this is first asked.
    pub fn was_saturated(&self) -> bool {
        *self.is_saturated.lock().get_or_insert_with(|| {
            let busy = self.at_start.lock().take().and_then(Counters::busy_percent_since);
            busy.is_some_and(|percent| percent >= SATURATED_PERCENT)
        })
    }
}

#[cfg(unix)]
mod counters {
    use sysinfo::System;

    pub struct Counters(System);

    impl Counters {
        pub fn read() -> Option<Self> {
            let mut system =
                System::new().inspect_err(|fault| tracing::warn!(%fault, "the load cannot be measured")).ok()?;
            system.refresh_cpu_usage();
            Some(Self(system))
        }

        pub fn busy_percent_since(mut self) -> Option<f32> {
            self.0.refresh_cpu_usage();
            Some(self.0.global_cpu_usage())
        }
    }
}

/// `sysinfo` would open the performance counters, which ends the program under Wine.
#[cfg(windows)]
mod counters {
    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Threading::GetSystemTimes;

    pub struct Counters {
        idle: u64,
        total: u64,
    }

    impl Counters {
        pub fn read() -> Option<Self> {
            let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
            // SAFETY: each pointer is to a `FILETIME` that outlives the call.
            let was_read = unsafe { GetSystemTimes(&mut idle, &mut kernel, &mut user) } != 0;
            let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
            // The kernel's time includes the idle time.
            was_read.then(|| Self { idle: ticks(idle), total: ticks(kernel) + ticks(user) })
        }

        pub fn busy_percent_since(self) -> Option<f32> {
            let now = Self::read()?;
            let (idle, total) = (now.idle.saturating_sub(self.idle), now.total.saturating_sub(self.total));
            (total > 0).then(|| 100.0 * (1.0 - idle as f32 / total as f32))
        }
    }
}
