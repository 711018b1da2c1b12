//! The system's own dialogs and programs. A path or a dangerous yes comes only from here, never from the page.

use std::path::{Path, PathBuf};

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult, MessageLevel};
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, FilePath, MessageDialogKind};
use tokio::sync::oneshot;
use trilight_engine::model::redact::printable;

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
        dialog = dialog.set_directory(&app.state::<Shell>().app.machine().home);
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

/// GTK leaves the name as it was typed. The dialog has not asked about replacing the file with `.zip` added, so if
/// there is one, it opens again with that name.
pub async fn pick_new_zip(app: &AppHandle, title: String, mut named: String) -> Option<PathBuf> {
    loop {
        let typed = pick(app, title.clone(), Pick::NewZip { named: &named }).await?;
        if typed.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            return Some(typed);
        }
        let path = typed.with_added_extension("zip");
        if !path.exists() {
            return Some(path);
        }
        named = path.file_name()?.to_string_lossy().into_owned();
    }
}

/// The default button says no, so that a stray Enter agrees to nothing.
///
/// The dialog plugin cannot do this: its default is the first button, and it reports Esc as the second.
pub async fn confirm(app: &AppHandle, title: String, text: String, yes: String, no: String) -> bool {
    // With GTK, rfd too confuses Esc with a second button of ours, but GTK's own pair begins with No.
    let (buttons, agreed) = if cfg!(target_os = "linux") {
        (MessageButtons::YesNo, MessageDialogResult::Yes)
    } else {
        (MessageButtons::OkCancelCustom(no, yes.clone()), MessageDialogResult::Custom(yes))
    };
    let Some(parent) = window::current(app) else { return false };
    let (sender, shown) = oneshot::channel();
    let show = move || {
        let dialog = AsyncMessageDialog::new().set_title(title).set_description(text).set_level(MessageLevel::Warning);
        drop(sender.send(dialog.set_buttons(buttons).set_parent(&parent).show()));
    };
    app.run_on_main_thread(show).ok();
    let Ok(answer) = shown.await else { return false };
    answer.await == agreed
}

/// For a program that was started from a menu, and so has no terminal to complain to.
pub fn fail_and_exit(app: &AppHandle, message: &str) {
    crate::failure::tell(message);
    let handle = app.clone();
    app.dialog().message(message).title("Trilight").kind(MessageDialogKind::Error).show(move |_| handle.exit(2));
}

/// A file of another kind might run if opened, so it is shown in its folder, as is one that no program opens.
pub fn open_config(path: &Path) -> Result<(), Failure> {
    // A project's config may be a link to anything.
    let is_text = dunce::canonicalize(path).is_ok_and(|file| {
        file.extension().is_some_and(|found| CONFIG_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
    });
    if is_text && tauri_plugin_opener::open_path(path, None::<&str>).is_ok() {
        return Ok(());
    }
    tauri_plugin_opener::reveal_item_in_dir(path)
        .map_err(|cause| Failure::Open { path: path.to_owned(), cause: Box::new(cause) })
}

/// One line of a message, without the backticks that mark code for the window.
pub fn plain(message: &str) -> String {
    printable(message).replace('`', "")
}

pub fn shortened(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
