//! "Start at login". Tauri's plugin leaves the path unquoted, and when elevated writes the key that is every user's.

use auto_launch::{AutoLaunch, AutoLaunchBuilder, MacOSLaunchMode, WindowsEnableMode};
use trilight_engine::model::Os;

pub fn entry() -> auto_launch::Result<AutoLaunch> {
    let program = std::env::current_exe()?.display().to_string();
    AutoLaunchBuilder::new()
        .set_app_name("Trilight")
        .set_app_path(&as_written(Os::CURRENT, &program))
        .set_args(&["--hidden"])
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .set_macos_launch_mode(MacOSLaunchMode::LaunchAgent)
        .build()
}

/// Windows and Linux keep one command line, and macOS a list of words.
fn as_written(os: Os, program: &str) -> String {
    if os == Os::MacOs { program.to_owned() } else { format!("\"{program}\"") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_a_space_stays_one_word() {
        assert_eq!(as_written(Os::Windows, r"C:\Users\山田 太郎\t.exe"), r#""C:\Users\山田 太郎\t.exe""#);
        assert_eq!(as_written(Os::MacOs, "/My Apps/t"), "/My Apps/t");
    }
}
