//! The one window. Closing it destroys the web view, which is most of the program's memory.

use tauri::{AppHandle, Manager, Url, WebviewWindow, WebviewWindowBuilder};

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
            eprintln!("trilight-desktop: {error}");
        }
    });
}

pub fn open(app: &AppHandle) -> tauri::Result<()> {
    if let Some(window) = current(app) {
        window.unminimize()?;
        return window.set_focus();
    }
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    WebviewWindowBuilder::from_config(app, config)?.on_navigation(is_own_page).build().map(drop)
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

/// The second form is the page's address on Windows.
fn is_own_page(url: &Url) -> bool {
    matches!((url.scheme(), url.host_str()), ("tauri", Some("localhost")) | ("http", Some("tauri.localhost")))
}
