//! The tray icon, whose shape and colour show the worst state, and its menu, which names each problem.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::image::Image;
use tauri::menu::{MenuBuilder, MenuItem};
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager, include_image};
use trilight_engine::app::monitor::Notice;
use trilight_engine::app::report::Dashboard;
use trilight_engine::app::{Attention, SettingsEdit};
use trilight_engine::model::i18n::Language;

use crate::shell::Shell;
use crate::{native, notifications, window};

const ID: &str = "trilight";
const MOST_PROBLEMS: usize = 8;
const LONGEST_LABEL: usize = 72;
/// Starts the menu id of a problem. The server's id follows.
const SERVER: &str = "server:";

#[derive(PartialEq)]
pub struct Contents {
    /// `None` while nothing is being watched.
    worst: Option<Attention>,
    headline: String,
    /// Each section's items, as an id and a label.
    sections: [Vec<(String, String)>; 3],
}

impl Contents {
    pub fn of(dashboard: &Dashboard, language: Language) -> Self {
        let settings = &dashboard.settings;
        let action = |id: &str| (id.to_owned(), language.text(&format!("tray-{id}")));
        let watching = settings.consented && !settings.paused;

        let mut actions = vec![action("open")];
        if settings.consented {
            actions.extend([action("probe-all"), action(if settings.paused { "resume" } else { "pause" })]);
            actions
                .extend(settings.notifications.then(|| action(if dashboard.snoozed { "unsnooze" } else { "snooze" })));
        }
        let headline = match (settings.consented, settings.paused) {
            (false, _) => language.text("tray-not-started"),
            (_, true) => language.format("tray-paused", &[("headline", &dashboard.headline)]),
            _ => dashboard.headline.clone(),
        };
        Self {
            worst: watching.then_some(dashboard.worst),
            headline,
            sections: [problems(dashboard, language), actions, vec![action("quit")]],
        }
    }
}

fn problems(dashboard: &Dashboard, language: Language) -> Vec<(String, String)> {
    // Until monitoring starts, the window has no cause to open.
    let shown = dashboard.servers.iter().filter(|_| dashboard.settings.consented);
    let troubled: Vec<_> = shown.filter_map(|row| Some((row, row.problem.as_ref()?))).collect();
    let mut items = Vec::new();
    for (row, problem) in troubled.iter().take(MOST_PROBLEMS) {
        let label = if troubled.iter().any(|(other, _)| other.name == row.name && other.client != row.client) {
            language.format("tray-in-client", &[("problem", problem), ("client", &row.client_title)])
        } else {
            (*problem).clone()
        };
        items.push((format!("{SERVER}{}", row.id), label));
    }
    if troubled.len() > MOST_PROBLEMS {
        items.push(("more".to_owned(), language.format("tray-more", &[("count", &(troubled.len() - MOST_PROBLEMS))])));
    }
    if !dashboard.faulty_files.is_empty() {
        let label = language.format("window-faulty-files", &[("count", &dashboard.faulty_files.len())]);
        items.push((format!("{SERVER}files"), label));
    }
    items
}

fn icon(worst: Option<Attention>) -> Image<'static> {
    match worst {
        Some(Attention::Broken) => include_image!("icons/tray/broken.png"),
        Some(Attention::AtRisk) => include_image!("icons/tray/at-risk.png"),
        Some(Attention::Unproven) => include_image!("icons/tray/unproven.png"),
        Some(Attention::Proven) => include_image!("icons/tray/proven.png"),
        Some(Attention::Off) | None => include_image!("icons/tray/idle.png"),
    }
}

/// Where no icon can be made, the program goes on without one.
pub fn create(app: &AppHandle) {
    let builder = TrayIconBuilder::with_id(ID)
        .icon(icon(None))
        .tooltip("Trilight")
        // The icon is handed over as a file, and the demo may run beside the real app.
        .temp_dir_path(app.state::<Shell>().app.machine().data_dir.join("window/tray"))
        .show_menu_on_left_click(cfg!(target_os = "macos"))
        .on_menu_event(|app, event| drop(tauri::async_runtime::spawn(choose(app.clone(), event.id.0))))
        .on_tray_icon_event(|tray, event| {
            if let TrayIconEvent::Click { button: MouseButton::Left, button_state: MouseButtonState::Up, .. } = event
                && cfg!(windows)
            {
                window::show(tray.app_handle());
            }
        });
    // On Linux this panics if no appindicator library is installed.
    if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| builder.menu(&MenuBuilder::new(app).build()?).build(app)))
    {
        crate::failure::tell(format!("no tray icon: {error}"));
    }
}

pub fn show(app: &AppHandle, contents: &Contents) -> tauri::Result<()> {
    let Some(tray) = app.tray_by_id(ID) else { return Ok(()) };
    // A single `&` would mark an access key.
    let label = |text: &str| native::shortened(&native::plain(text), LONGEST_LABEL).replace('&', "&&");
    let headline = MenuItem::new(app, label(&contents.headline), false, None::<&str>)?;
    let mut menu = MenuBuilder::new(app).item(&headline);
    for section in contents.sections.iter().filter(|section| !section.is_empty()) {
        menu = section.iter().fold(menu.separator(), |menu, (id, text)| menu.text(id, label(text)));
    }
    tray.set_menu(Some(menu.build()?))?;
    tray.set_tooltip(Some(format!("Trilight: {}", contents.headline)))?;
    tray.set_icon(Some(icon(contents.worst)))
}

async fn choose(app: AppHandle, item: String) {
    let shell = app.state::<Shell>();
    let edit = match item.as_str() {
        "quit" => return app.exit(0),
        "probe-all" => return shell.monitor.probe_all(),
        "pause" | "resume" => SettingsEdit::Paused(item == "pause"),
        "snooze" | "unsnooze" => SettingsEdit::Snoozed(item == "snooze"),
        _ => return window::show_at(&app, item.strip_prefix(SERVER).map(str::to_owned)),
    };
    if let Err(failure) = shell.change_settings(edit).await {
        let body = failure.message(shell.app.language());
        notifications::show(&app, Notice { title: "Trilight".to_owned(), body, server: None });
    }
}

pub fn is_visible(app: &AppHandle) -> bool {
    app.tray_by_id(ID).is_some() && desktop_has_tray()
}

/// Making an icon succeeds even where nothing shows it, as on a plain GNOME.
#[cfg(target_os = "linux")]
fn desktop_has_tray() -> bool {
    let ask = || -> zbus::Result<bool> {
        let bus = zbus::blocking::fdo::DBusProxy::new(&zbus::blocking::Connection::session()?)?;
        Ok(bus.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?)?)
    };
    ask().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
fn desktop_has_tray() -> bool {
    true
}
