//! `trilight bundle`: the stored results, in a form that is safe to hand to a stranger.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use trilight_engine::app::bundle::Bundle;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::redact::printable;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, BOLD};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, value_name = "FILE.zip", required_unless_present_any = ["preview", "markdown"])]
    out: Option<PathBuf>,
    #[arg(long, conflicts_with = "out")]
    preview: bool,
    #[arg(long, conflicts_with_all = ["out", "preview", "json"])]
    markdown: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    if args.markdown {
        let diagnoses = app.diagnoses_named(&query, &args.names)?;
        warn_of_unprobed(diagnoses.unprobed, language);
        render::print(&diagnoses.content.join("\n"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let bundle = app.bundle_named(&query, &args.names).await?;
    warn_of_unprobed(bundle.unprobed, language);
    match &args.out {
        Some(path) => save(&bundle.content, path, args.json, language)?,
        None => preview(&bundle.content, args.json)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn warn_of_unprobed(count: usize, language: Language) {
    if count > 0 {
        render::warn(&language.format("bundle-unprobed", &[("count", &count)]));
    }
}

fn save(bundle: &Bundle, path: &Path, json: bool, language: Language) -> Result<(), Failure> {
    bundle.save(path).map_err(|cause| Failure::Write { path: path.to_owned(), cause })?;
    if json {
        let names: Vec<_> = bundle.members.iter().map(|member| &member.name).collect();
        return render::print_json(&serde_json::json!({ "schema": 1, "path": path.to_string_lossy(), "files": names }));
    }
    let saved = language.format("bundle-saved", &[("path", &path.display()), ("count", &bundle.members.len())]);
    render::print(&(printable(&saved) + "\n"))
}

fn preview(bundle: &Bundle, json: bool) -> Result<(), Failure> {
    if json {
        return render::print_json(&serde_json::json!({ "schema": 1, "members": bundle.members }));
    }
    for member in &bundle.members {
        render::print(&format!("{BOLD}==> {} <=={BOLD:#}\n{}\n", member.name, printable(&member.text)))?;
    }
    Ok(())
}
