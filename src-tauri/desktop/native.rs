//! The system's own dialogs and notifications. A path or a dangerous yes comes only from here, never from the page.

use std::path::{Path, PathBuf};

use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, FilePath, MessageDialogButtons, MessageDialogKind};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;
use trilight_engine::redact::printable;

use crate::failure::Failure;
use crate::shell::Shell;
use crate::window;

const CONFIG_EXTENSIONS: &[&str] = &["json", "jsonc", "toml", "yaml", "yml"];

pub enum Pick<'a> {
    File,
    Folder,
    NewZip { named: &'a str },
}

pub async fn pick(app: &AppHandle, title: String, what: Pick<'_>) -> Option<PathBuf> {
    let (sender, answer) = oneshot::channel::<Option<FilePath>>();
    let reply = move |path| drop(sender.send(path));
    let mut dialog = app.dialog().file().set_title(title);
    if matches!(what, Pick::Folder) {
        // Left to itself, GTK starts in "Recent", where it refuses a typed folder.
        dialog = dialog.set_directory(&app.state::<Shell>().engine.machine.home);
    }
    if let Some(window) = window::current(app) {
        dialog = dialog.set_parent(&window);
    }
    match what {
        Pick::File => dialog.pick_file(reply),
        Pick::Folder => dialog.pick_folder(reply),
        Pick::NewZip { named } => dialog.set_file_name(named).add_filter("ZIP", &["zip"]).save_file(reply),
    }
    answer.await.ok()??.into_path().ok()
}

pub async fn confirm(app: &AppHandle, title: String, text: String, yes: String, no: String) -> bool {
    let (sender, answer) = oneshot::channel();
    let buttons = MessageDialogButtons::OkCancelCustom(yes, no);
    let mut dialog = app.dialog().message(text).title(title).kind(MessageDialogKind::Warning).buttons(buttons);
    if let Some(window) = window::current(app) {
        dialog = dialog.parent(&window);
    }
    dialog.show(move |confirmed| sender.send(confirmed).unwrap_or_default());
    answer.await.unwrap_or(false)
}

/// For a program that was started from a menu, and so has no terminal to complain to.
pub fn fail_and_exit(app: &AppHandle, message: &str) {
    eprintln!("trilight-desktop: {message}");
    let handle = app.clone();
    app.dialog().message(message).title("Trilight").kind(MessageDialogKind::Error).show(move |_| handle.exit(2));
}

/// A file of any other kind is only shown in its folder, since opening it might run it.
pub fn open_config(path: &Path) -> Result<(), Failure> {
    let is_text = path.extension().is_some_and(|extension| CONFIG_EXTENSIONS.iter().any(|known| extension == *known));
    let opened = if is_text {
        tauri_plugin_opener::open_path(path, None::<&str>)
    } else {
        tauri_plugin_opener::reveal_item_in_dir(path)
    };
    opened.map_err(|cause| Failure::Open { path: path.to_owned(), cause: Box::new(cause) })
}

pub fn notify(app: &AppHandle, title: &str, body: &str) {
    let mut body = body.lines().map(plain).collect::<Vec<_>>().join("\n");
    // A Linux desktop reads markup in a notification's body.
    if cfg!(target_os = "linux") {
        body = body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    }
    // A desktop may well have no notification service, and the tray still shows the state.
    app.notification().builder().title(plain(title)).body(body).show().ok();
}

/// One line of a message, without the backticks that mark code for the window.
pub fn plain(message: &str) -> String {
    printable(message).replace('`', "")
}

pub fn shortened(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
