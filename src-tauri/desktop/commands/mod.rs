//! All that the page can ask for. It names servers by id, and never supplies a command to run or a path to write.

pub mod checks;
pub mod handover;
pub mod repairs;
pub mod servers;
pub mod settings;
pub mod sign_in;
#[cfg(test)]
mod tests;
pub mod views;

use tauri::ipc::Invoke;

type Shell<'a> = tauri::State<'a, crate::shell::Shell>;
type Answer<T = ()> = Result<T, crate::failure::Failure>;

pub fn all() -> impl Fn(Invoke) -> bool {
    tauri::generate_handler![
        checks::deep_check,
        checks::offers,
        checks::prove,
        checks::save_check,
        checks::try_check,
        handover::diagnosis,
        handover::preview_bundle,
        handover::save_bundle,
        repairs::apply_repair,
        repairs::open_config,
        repairs::open_faulty_file,
        repairs::propose_repairs,
        repairs::undo_repair,
        servers::approve,
        servers::change_server,
        servers::probe,
        servers::probe_all,
        settings::add_file,
        settings::add_project,
        settings::change_settings,
        settings::settings_page,
        settings::start_at_login,
        sign_in::cancel_sign_in,
        sign_in::sign_in,
        sign_in::sign_out,
        views::calls_chart,
        views::chart,
        views::overview,
        views::server_page,
        views::usage,
        views::words,
    ]
}
