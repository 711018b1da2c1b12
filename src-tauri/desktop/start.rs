//! Puts the program together, and decides how long it lives.

use std::process::ExitCode;
use std::time::Duration;

use tauri::utils::config::AppDirectoriesOverride;
use tauri::{AppHandle, Manager, RunEvent};
use tauri_plugin_window_state::StateFlags;
use trilight_engine::app::monitor::MonitorOptions;
use trilight_engine::app::{App, SettingsEdit};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::machine::Machine;

use crate::demo::Demo;
use crate::failure::Failure;
use crate::shell::Shell;
use crate::{commands, native, notifications, page, relay, tray, window};

/// At login, the panel that holds the tray may start this many seconds after Trilight.
const TRAY_WAIT_SECONDS: u32 = 10;
/// How long a step that is under way, such as a write to the store, may hold up the exit.
const EXIT_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Options {
    pub demo: bool,
    pub hidden: bool,
}

pub fn run(machine: Machine, options: Options) -> Result<ExitCode, Failure> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "GDK_BACKEND"].iter().any(|name| machine.path_in(name).is_some());
    if cfg!(target_os = "linux") && !has_display {
        return Err(Failure::NoDisplay);
    }
    let demo = options.demo.then(|| Demo::beside(&machine)).transpose()?;
    let machine = demo.as_ref().map_or(machine, |demo| demo.machine.clone());

    let runtime = tokio::runtime::Runtime::new().map_err(tauri::Error::Io)?;
    tauri::async_runtime::set(runtime.handle().clone());

    let mut context = tauri::generate_context!(assets = page::Page);
    // So that TRILIGHT_HOME also moves the web view's files and the window's size.
    let own_files = AppDirectoriesOverride::Root(machine.data_dir.join("window"));
    context.config_mut().app.app_directories_override = Some(own_files);

    let mut builder = tauri::Builder::default();
    // The demo shares nothing with the real app, so the two may run side by side.
    if !options.demo {
        builder = builder.plugin(tauri_plugin_single_instance::init(|app, _, _| window::show(app)));
    }
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(remembered).build())
        .invoke_handler(commands::all())
        .setup(move |app| {
            let language = Language::of(&machine);
            if let Err(failure) = begin(app.handle(), machine, options) {
                native::fail_and_exit(app.handle(), &failure.message(language));
            }
            Ok(())
        })
        .build(context)?;

    let code = app.run_return(|app, event| match event {
        // With no tray, a program with no window could be neither seen nor quit.
        RunEvent::ExitRequested { code: None, api, .. } if tray::is_visible(app) => api.prevent_exit(),
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        RunEvent::WindowEvent { event: tauri::WindowEvent::Destroyed, .. } => window::return_freed_memory(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app),
        _ => {}
    });
    // A monitor that still ran would make a new store where the demo's folder has just been removed.
    runtime.shutdown_timeout(EXIT_WAIT);
    Ok(ExitCode::from(u8::try_from(code).unwrap_or(2)))
}

fn begin(app: &AppHandle, machine: Machine, options: Options) -> Result<(), Failure> {
    trilight_engine::app::start_log(&machine);
    let trilight = App::open(machine)?;
    if options.demo {
        trilight.change_settings(&[SettingsEdit::Consent])?;
    }
    let (monitor, work, events) = trilight.watch(MonitorOptions { needs_consent: true, ..Default::default() });
    app.manage(Shell::new(trilight, monitor, options.demo));
    tray::create(app);
    notifications::open_window_on_click(app);
    tauri::async_runtime::spawn(work);
    tauri::async_runtime::spawn(relay::run(app.clone(), events));
    tauri::async_runtime::spawn(exit_on_interrupt(app.clone()));
    if options.hidden {
        let app = app.clone();
        std::thread::spawn(move || show_unless_tray_appears(&app));
    } else {
        window::open(app)?;
    }
    Ok(())
}

fn show_unless_tray_appears(app: &AppHandle) {
    for _ in 0..TRAY_WAIT_SECONDS {
        if tray::is_visible(app) {
            return;
        }
        std::thread::sleep(Duration::from_secs(1));
    }
    window::show(app);
}

/// An orderly exit saves the window's size and removes the demo's folder.
async fn exit_on_interrupt(app: AppHandle) {
    if tokio::signal::ctrl_c().await.is_ok() {
        app.exit(0);
    }
}
