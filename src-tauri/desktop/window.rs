//! The one window. Closing it destroys the web view, which is most of the program's memory.

use tauri::{AppHandle, Emitter, Manager, Url, WebviewWindow, WebviewWindowBuilder};

use crate::shell::Shell;

const LABEL: &str = "main";

pub fn current(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Opens the window, or brings it to the front.
pub fn show(app: &AppHandle) {
    let app = app.clone();
    // On Windows, making a web view inside an event handler deadlocks.
    tauri::async_runtime::spawn(async move {
        if let Err(error) = open(&app) {
            crate::failure::tell(error);
        }
    });
}

/// The same, and selects the server with this id.
pub fn show_at(app: &AppHandle, server: Option<String>) {
    app.state::<Shell>().wanted.send_replace(server);
    announce_change(app);
    show(app);
}

/// Tells the window, if it is open, to ask for its views again.
pub fn announce_change(app: &AppHandle) {
    app.emit("changed", ()).ok();
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    if let Some(window) = current(app) {
        window.unminimize()?;
        return window.set_focus();
    }
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    WebviewWindowBuilder::from_config(app, config)?.on_navigation(is_allowed).build().map(drop)
}

/// glibc keeps what the window has freed, for a reuse that may be days away.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_freed_memory() {
    tauri::async_runtime::spawn(async {
        // WebKit goes on freeing for a moment after the window has gone.
        tokio::time::sleep(std::time::Duration::from_secs(5)).await;
        // SAFETY: it has no preconditions.
        unsafe { libc::malloc_trim(0) }
    });
}

/// The page, whose address is the second form on Windows, and the frame in which it previews a file.
fn is_allowed(url: &Url) -> bool {
    matches!((url.scheme(), url.host_str()), ("tauri", Some("localhost")) | ("http", Some("tauri.localhost")))
        || (url.scheme(), url.path()) == ("about", "srcdoc")
}
