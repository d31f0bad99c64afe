//! `hookctl audit`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::client::{Places, Sources};
use crate::doctor::{self, Exam, Severity, report};
use crate::sys::paths;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// The repository [default: this folder]
    dir: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, places: &Places) -> Result<ExitCode> {
    let project = paths::real(&places.project.join(args.dir.clone().unwrap_or_default()));
    ensure!(project.is_dir(), "{} is no folder; name the repository's own", project.display());
    let places = Places { project, ..places.clone() };
    let sources = Sources::read(&places);
    let exam = Exam::new(&sources, &places);
    let rows = report::rows(&doctor::audit(&exam));
    let (risks, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.severity == Severity::Error);
    if args.json {
        ui::print_json(&json!({"findings": rows}))?;
    } else {
        let mut output = String::new();
        others.iter().for_each(|row| row.render_briefly(&mut output));
        output += if others.is_empty() { "" } else { "\n" };
        risks.iter().for_each(|row| row.render(&mut output));
        ui::print(&output);
        let (risks, others) = (ui::count(risks.len(), "risk"), ui::count(others.len(), "other item"));
        ui::say(&format!("Found {risks} and {others}. This is a review aid and no proof: code can hide what it does."));
    }
    Ok(ExitCode::from(u8::from(!risks.is_empty())))
}
