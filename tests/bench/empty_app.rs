//! The least Tauri app with a tray icon and a window, whose memory `.ci/parts/bench-desktop` compares with Trilight's.

use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, RunEvent, WebviewUrl, WebviewWindowBuilder, include_image};

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default().setup(|app| Ok(add_tray(app.handle())?)).build(tauri::generate_context!())?;
    app.run(|_, event| {
        if let RunEvent::ExitRequested { code: None, api, .. } = event {
            api.prevent_exit();
        }
    });
    Ok(())
}

fn add_tray(app: &AppHandle) -> tauri::Result<()> {
    TrayIconBuilder::new()
        .icon(include_image!("icons/tray/idle.png"))
        .menu(&MenuBuilder::new(app).text("open", "Open").build()?)
        .on_menu_event(|app, _| {
            let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default());
            window.title("Empty").inner_size(1180.0, 760.0).build().expect("the window opens");
        })
        .build(app)
        .map(drop)
}
