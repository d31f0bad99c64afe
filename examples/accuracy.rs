//! Measures a detector on labelled samples or on files that should be clean.
//!
//! ```text
//! cargo run --release --example accuracy -- secrets|personal PATH...
//! ```
//!
//! A `.jsonl` file holds one object a line: a `text` and, unless the text is clean, the `value` that should be found.
//! Any other file, and every file in a folder, counts as one clean text. Mistakes go to standard output, totals to
//! standard error.

use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, bail};
use hookctl::detect::Detector;
use serde::Deserialize;

#[derive(Deserialize)]
struct Sample {
    #[serde(default)]
    id: String,
    text: String,
    value: Option<String>,
}

#[derive(Default)]
struct Totals {
    values: usize,
    found: usize,
    covered: usize,
    clean: usize,
    false_alarms: usize,
    bytes: usize,
    time: Duration,
}

impl Totals {
    fn add(&mut self, detector: &Detector, Sample { id, text, value }: &Sample) {
        let started = Instant::now();
        let findings = detector.find(text);
        self.time += started.elapsed();
        self.bytes += text.len();
        let Some(value) = value else {
            self.clean += 1;
            self.false_alarms += usize::from(!findings.is_empty());
            for finding in findings.iter().take(3) {
                let lead = &text[text.floor_char_boundary(finding.range.start.saturating_sub(40))..finding.range.start];
                let found: String = text[finding.range.clone()].chars().take(60).collect();
                println!("false\t{id}\t{}\t{lead:?}\t{found:?}", finding.kind);
            }
            return;
        };
        let is_covered = findings.iter().any(|finding| text[finding.range.clone()].contains(value));
        self.values += 1;
        self.found += usize::from(!findings.is_empty());
        self.covered += usize::from(is_covered);
        if !is_covered {
            println!("{}\t{id}\t{text:?}", if findings.is_empty() { "missed" } else { "partly" });
        }
    }
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let detector = match arguments.next().as_deref() {
        Some("secrets") => Detector::secrets(&[], &[])?,
        Some("personal") => Detector::personal(&[], &[])?,
        _ => bail!("usage: accuracy secrets|personal PATH..."),
    };
    let mut totals = Totals::default();
    for entry in arguments.flat_map(|path| ignore::WalkBuilder::new(path).standard_filters(false).build()) {
        let path = entry?.into_path();
        // Folders and binary files are no text to search.
        let Ok(text) = fs::read_to_string(&path) else { continue };
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            for line in text.lines() {
                totals.add(&detector, &serde_json::from_str(line)?);
            }
        } else {
            totals.add(&detector, &Sample { id: path.display().to_string(), text, value: None });
        }
    }
    let Totals { values, found, covered, clean, false_alarms, bytes, time } = totals;
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    if values > 0 {
        eprintln!("found {found} of {values} ({:.1}%), {covered} of them whole", percent(found, values));
    }
    if clean > 0 {
        eprintln!("false alarms in {false_alarms} of {clean} ({:.2}%)", percent(false_alarms, clean));
    }
    eprintln!("{bytes} bytes in {time:.1?}");
    Ok(())
}
