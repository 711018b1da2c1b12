//! Carries the monitor's events to the window, the tray and the desktop's notifications.

use std::time::{Duration, Instant};

use tauri::{AppHandle, Manager};
use tokio::sync::mpsc::UnboundedReceiver;
use trilight_engine::app::monitor::Event;

use crate::shell::Shell;
use crate::{notifications, tray, window};

const SHORTEST_REST: Duration = Duration::from_millis(60);
/// Redrawing rests this many times as long as it works, to leave the processor to the servers being timed.
const REST_FACTOR: u32 = 8;

pub async fn run(app: AppHandle, mut events: UnboundedReceiver<Event>) {
    let mut menu = None;
    let mut batch = Vec::new();
    while events.recv_many(&mut batch, usize::MAX).await > 0 {
        for event in batch.drain(..) {
            if let Event::Notice(notice) = event {
                notifications::show(&app, notice);
            }
        }
        let (shell, began) = (app.state::<Shell>(), Instant::now());
        let monitor = shell.monitor.clone();
        let Ok((Some(dashboard), language)) = shell.read(move |app| (monitor.dashboard(), app.language())).await else {
            continue;
        };
        let rest = (began.elapsed() * REST_FACTOR).clamp(SHORTEST_REST, Duration::from_secs(1));

        let next = tray::Contents::of(&dashboard, language);
        shell.dashboard.send_replace(Some(dashboard));
        window::announce_change(&app);
        // Replacing a menu closes it, should it be open.
        if menu.as_ref() != Some(&next) && tray::show(&app, &next).is_ok() {
            menu = Some(next);
        }
        tokio::time::sleep(rest).await;
    }
}
