//! Findings with their lines and excerpts, as text or JSON. No secret is left in either.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use serde::Serialize;

use super::finding::{Finding, Place, Severity};
use crate::sys::{files, program};
use crate::ui::masking::MaskedText;
use crate::ui::{self, BOLD, CYAN, RED, YELLOW, printable};

#[derive(Serialize)]
pub struct Row {
    check: &'static str,
    pub severity: Severity,
    file: String,
    line: usize,
    pub message: String,
    advice: String,
    pub fixable: bool,
    #[serde(skip)]
    excerpt: String,
    #[serde(skip)]
    problem: String,
    #[serde(skip)]
    consequence: String,
}

pub fn rows(findings: &[Finding]) -> Vec<Row> {
    let mut by_file: HashMap<&Path, Vec<usize>> = HashMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let path = match &finding.place {
            Place::Value(source, _) | Place::Offset(source, _) => &source.path,
            Place::Line(path, _) => path,
        };
        by_file.entry(path).or_default().push(index);
    }
    let mut rows: Vec<(usize, Row)> = Vec::new();
    for (path, indices) in by_file {
        let here = || indices.iter().map(|index| &findings[*index]);
        let document = here().find_map(Finding::source).map(|source| &source.document);
        let from_disk = || files::decode_lossy(&files::read(path, files::SIZE_LIMIT).unwrap_or_default()).into_owned();
        let text = document.map_or_else(from_disk, |document| document.text.clone());
        let masked = MaskedText::new(&text);
        let pointers =
            here().filter_map(|it| if let Place::Value(_, pointer) = &it.place { Some(&**pointer) } else { None });
        let mut located = document.map(|document| document.locate(pointers)).unwrap_or_default().into_iter();
        let line_starts: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        for (index, finding) in indices.iter().zip(here()) {
            let offset = match finding.place {
                Place::Value(..) => located.next().unwrap_or_default().start,
                Place::Offset(_, offset) => offset,
                Place::Line(_, line) => line_starts.get(line.saturating_sub(1)).copied().unwrap_or_default(),
            };
            let line = line_starts.partition_point(|start| *start <= offset);
            // In a long line, from where the finding is.
            let start = Some(line_starts[line - 1]).filter(|start| offset - start < 100).unwrap_or(offset);
            let excerpt = if finding.is_private { String::new() } else { masked.excerpt(start, 160) };
            rows.push((*index, Row::new(finding, path, line, excerpt)));
        }
    }
    rows.sort_by_key(|(index, _)| *index);
    rows.into_iter().map(|(_, row)| row).collect()
}

impl Row {
    fn new(finding: &Finding, path: &Path, line: usize, excerpt: String) -> Row {
        let [problem, consequence, advice] = [&finding.problem, &finding.consequence, &finding.advice]
            .map(|text| program::with_commands(&ui::masked(text)));
        Row {
            check: finding.check,
            severity: finding.severity,
            file: path.to_string_lossy().into(),
            line,
            message: format!("{problem}: {consequence}"),
            advice,
            fixable: finding.fix.is_some(),
            excerpt,
            problem,
            consequence,
        }
    }

    pub fn render_briefly(&self, output: &mut String) {
        let [file, problem, excerpt] = [&*self.file, &self.problem, self.excerpt.trim()].map(printable);
        let _ = writeln!(output, "{CYAN}{file}:{}{CYAN:#} {problem}\n    {excerpt}", self.line);
    }

    pub fn render(&self, output: &mut String) {
        let Row { check, line, .. } = self;
        let style = match self.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => CYAN,
        };
        let gutter = " ".repeat(line.to_string().len());
        let _ = writeln!(
            output,
            "{style}{BOLD}{}[{check}]{BOLD:#}{BOLD}: {}{BOLD:#}",
            self.severity.name(),
            printable(&self.problem)
        );
        let _ = writeln!(output, "{CYAN}{gutter}-->{CYAN:#} {}:{line}", printable(&self.file));
        if !self.excerpt.is_empty() {
            let _ = writeln!(output, "{CYAN}{line} |{CYAN:#} {}", printable(&self.excerpt));
        }
        let automatic =
            if self.fixable { format!(" (`{}` does it)", program::command("doctor --fix")) } else { String::new() };
        let _ = writeln!(output, "{CYAN}{gutter} ={CYAN:#} so {}", printable(&self.consequence));
        let _ = writeln!(output, "{CYAN}{gutter} ={CYAN:#} fix: {}{automatic}\n", printable(&self.advice));
    }
}
