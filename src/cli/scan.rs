//! `hookctl scan`

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::client::{Places, Sources};
use crate::detect::{self, Class, Detector, Finding, MASK};
use crate::hooks::privacy;
use crate::sys::files::{self, INPUT_LIMIT, LineCounter, MEGABYTE, searchable};
use crate::sys::parallel;
use crate::ui::{self, Progress};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the text with each finding replaced by ****
    #[arg(long)]
    mask: bool,
    /// Search only as this guard does [default: secret-guard, pii-guard, and word-guard where it is installed]
    #[arg(long, value_name = "NAME", value_parser = ["secret-guard", "pii-guard", "word-guard"])]
    guard: Vec<String>,
    /// Print JSON
    #[arg(long, conflicts_with = "mask")]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    line: usize,
    start: usize,
    end: usize,
    kind: &'a str,
    class: &'a str,
    certain: bool,
    fingerprint: String,
}

impl<'a> Row<'a> {
    fn of(finding: &Finding, text: &str, file: &'a str, line: usize) -> Row<'a> {
        let Finding { ref range, kind, class, certain } = *finding;
        let class = match class {
            Class::Secret => "secret",
            Class::Personal => "personal",
            Class::Word => "word",
        };
        let fingerprint = detect::fingerprint(&text[range.clone()]);
        Row { file, line, start: range.start, end: range.end, kind, class, certain, fingerprint }
    }
}

pub fn run(args: &Args, places: Option<&Places>) -> Result<ExitCode> {
    let paths = inputs(&args.files)?;
    let worker = || detectors(&args.guard, places).map(|detectors| move |path: &PathBuf| search(path, &detectors));
    let (mut count, mut has_failed, mut progress) = (0, false, Progress::of(paths.len()));
    // Written piece by piece, since there may be a million rows.
    let mut output = if args.json { b"{\"findings\": [".to_vec() } else { Vec::new() };
    parallel::in_order(&paths, worker, |path, searched| {
        progress.advance();
        let (bytes, findings) = match searched {
            Ok(searched) => searched,
            Err(error) => {
                progress.clear();
                ui::error(&format!("cannot read {}: {error}", path.display()));
                has_failed = true;
                return Ok(());
            }
        };
        if args.mask {
            count += findings.len();
            progress.clear();
            let masks = findings.into_iter().map(|it| (it.range, MASK));
            return ui::print_bytes(&detect::replace_bytes(&searchable(&bytes).0, masks));
        } else if findings.is_empty() {
            return Ok(());
        }
        let (text, file) = (searchable(&bytes).1, path.to_string_lossy());
        let (mut counter, shown_file) = (LineCounter::new(&text), ui::printable(&file));
        for finding in findings {
            let row = Row::of(&finding, &text, &file, counter.at(finding.range.start));
            if args.json {
                output.extend(if count == 0 { "\n  " } else { ",\n  " }.bytes());
                serde_json::to_writer(&mut output, &row)?;
            } else {
                writeln!(output, "{shown_file}:{}: {} {}", row.line, row.kind, row.fingerprint)?;
            }
            count += 1;
            if output.len() > 64 * 1024 {
                progress.clear();
                ui::print_bytes(&std::mem::take(&mut output))?;
            }
        }
        Ok(())
    })?;
    drop(progress);
    output.extend(if args.json { "\n]}\n" } else { "" }.bytes());
    ui::print_bytes(&output)?;
    Ok(ExitCode::from(u8::from(count > 0 || has_failed)))
}

fn search(path: &Path, detectors: &[Detector]) -> Result<(Vec<u8>, Vec<Finding>)> {
    let bytes = read(path)?;
    let findings = detect::find_all(detectors, &searchable(&bytes).1);
    Ok((bytes, findings))
}

/// Installed guards search with their options; the first two also where they are not installed.
pub fn detectors(asked: &[String], places: Option<&Places>) -> Result<Vec<Detector>> {
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|it| it == name);
    let mut guards =
        places.map(|places| privacy::configured(&Sources::read(places), places, &[])).transpose()?.unwrap_or_default();
    guards.retain(|guard| is_asked(guard.kind.name));
    let lacks = |name: &str| is_asked(name) && !guards.iter().any(|guard| guard.kind.name == name);
    ensure!(asked.is_empty() || !lacks("word-guard"), "word-guard is not installed here, so it has no words");
    let mut detectors = Vec::new();
    detectors.extend(lacks("secret-guard").then(|| privacy::secrets_with_known_values(places)).transpose()?);
    detectors.extend(lacks("pii-guard").then(|| Detector::personal(&[], &[])).transpose()?);
    detectors.extend(guards.into_iter().map(|guard| guard.into_detector_for_files()));
    Ok(detectors)
}

/// A folder stands for all files in it, hidden and ignored ones too, since that is where keys lie.
fn inputs(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut paths = if arguments.is_empty() { vec!["-".into()] } else { Vec::new() };
    for argument in arguments {
        if !argument.is_dir() {
            paths.push(argument.clone());
            continue;
        }
        let mut walk = ignore::WalkBuilder::new(argument);
        walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
        for entry in walk.build() {
            paths.extend(
                Some(entry?)
                    .filter(|entry| entry.file_type().is_some_and(|it| it.is_file()))
                    .map(ignore::DirEntry::into_path),
            );
        }
    }
    Ok(paths)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    // A pipe is read only where the shell has opened it, as for `<(command)`; any other might never be written to.
    let stream: Box<dyn Read> = match () {
        () if path == "-" || path == "/dev/stdin" => Box::new(io::stdin().lock()),
        () if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") => Box::new(std::fs::File::open(path)?),
        () => return Ok(files::read(path, INPUT_LIMIT)?),
    };
    let mut bytes = Vec::new();
    stream.take(INPUT_LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= INPUT_LIMIT, "it is larger than the limit of {} MB", INPUT_LIMIT / MEGABYTE);
    Ok(bytes)
}
