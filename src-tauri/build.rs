//! Builds the window's page and Tauri's metadata, so that `cargo run` and `cargo install` need no second step.
//! Both tools write beside their input, so they work on a copy in `OUT_DIR` and the source may be read-only.

fn main() {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    #[cfg(feature = "desktop")]
    if let Err(error) = desktop::build() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

#[cfg(feature = "desktop")]
mod desktop {
    use std::error::Error;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs, io};

    const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
    const PAGE_SOURCES: &[&str] = &[
        ".npmrc",
        "package.json",
        "package-lock.json",
        "ui/index.html",
        "ui/vite.config.js",
        "ui/tsconfig.json",
        "ui/src",
    ];

    pub fn build() -> Result<(), Box<dyn Error>> {
        let source = env::current_dir()?;
        let copy_root = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join("source");
        build_page(&source, &copy_root)?;

        copy(&source.join("Cargo.toml"), &copy_root.join("Cargo.toml"))?;
        env::set_current_dir(&copy_root)?;
        println!("cargo::rerun-if-changed=icons");
        let windows = tauri_build::WindowsAttributes::new().window_icon_path(source.join("icons/icon.ico"));
        let attributes = tauri_build::Attributes::new().config_path(source.join("tauri.conf.json"));
        Ok(tauri_build::try_build(attributes.windows_attributes(windows))?)
    }

    fn build_page(source: &Path, copy_root: &Path) -> Result<(), Box<dyn Error>> {
        if copy_root.join("ui").exists() {
            fs::remove_dir_all(copy_root.join("ui"))?;
        }
        for name in PAGE_SOURCES {
            println!("cargo::rerun-if-changed={name}");
            copy(&source.join(name), &copy_root.join(name))?;
        }
        let (lock, installed) =
            (fs::read(source.join("package-lock.json"))?, copy_root.join("node_modules/.installed"));
        if fs::read(&installed).ok().as_ref() != Some(&lock) {
            npm(copy_root, &["ci", "--omit=dev"])?;
            fs::write(installed, lock)?;
        }
        npm(copy_root, &["run", "build"])
    }

    fn npm(folder: &Path, args: &[&str]) -> Result<(), Box<dyn Error>> {
        let status =
            Command::new(NPM).args(args).current_dir(folder).stdout(io::stderr()).status().map_err(|error| {
                format!(
                    "The window is built with npm, which cannot be started ({error}). \
                 Install Node.js 20.19 or later, or build the command line alone with --no-default-features."
                )
            })?;
        if !status.success() {
            return Err(format!("`npm {}` failed ({status}).", args.join(" ")).into());
        }
        Ok(())
    }

    /// Copies content alone, since a read-only copy could not be replaced on the next run.
    fn copy(from: &Path, to: &Path) -> io::Result<()> {
        if from.is_dir() {
            return fs::read_dir(from)?.try_for_each(|entry| {
                let name = entry?.file_name();
                copy(&from.join(&name), &to.join(&name))
            });
        }
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(to, fs::read(from)?)
    }
}
