//! The desktop's notifications. A click on one opens the window, at its server if it names one.

use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;
use trilight_engine::app::monitor::Notice;

use crate::native::plain;
use crate::window;

/// The key under which a notification carries its server's id.
const SERVER: &str = "server";

pub fn open_window_on_click(app: &AppHandle) {
    let handle = app.clone();
    let listening = app.notification().on_action(move |click| {
        let server = click.notification().and_then(|clicked| clicked.extra().get(SERVER)?.as_str());
        window::show_at(&handle, server.map(str::to_owned));
    });
    // It can fail only on a phone.
    listening.ok();
}

pub fn show(app: &AppHandle, Notice { title, body, server }: Notice) {
    let mut body = body.lines().map(plain).collect::<Vec<_>>().join("\n");
    // A Linux desktop reads markup in a notification's body.
    if cfg!(target_os = "linux") {
        body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    }
    // A desktop may well have no notification service, and the tray still shows the state.
    app.notification().builder().title(plain(&title)).body(body).extra(SERVER, server).show().ok();
}
