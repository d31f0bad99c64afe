//! Findings that are not worth a redaction where they stand: samples, authors, and ids of commits.

use std::path::{Path, PathBuf};

use super::git_views::diffed_path;
use super::{Origin, Sources, lead_of, line_before};
use crate::detect::{self, Class, Finding};
use crate::shell::is_listed;

const SAMPLE_FOLDERS: &str = "test tests testing __tests__ spec specs testdata test_data fixture fixtures __fixtures__ mock \
    mocks __mocks__ e2e cypress example examples sample samples doc docs documentation demo";
const SAMPLE_WORDS: &str = "test tests conftest example sample readme contributing changelog";
const MANUALS: &str = "manual install installation usage guide tutorial quickstart";
const CREDIT_FILES: &str = "authors contributors maintainers codeowners .mailmap license copying NOTICE copyright SECURITY \
    code_of_conduct contributing changelog citation pyproject setup package composer cargo chart pom mix pkg-info";
const CREDIT_ENDINGS: &str = "md txt rst adoc cff toml json cfg py xml yaml exs";

pub fn is_for_samples(folder: &str) -> bool {
    is_listed(SAMPLE_FOLDERS, &folder.to_lowercase()) || folder.ends_with("Tests")
}

impl Sources {
    /// Whether `finding` is not worth a redaction where it stands in `text`, the output of the call.
    pub fn excuses(&self, text: &str, finding: &Finding) -> bool {
        let line = || line_before(text, finding);
        let is_excused = match finding.class {
            _ if finding.kind == "email" => detect::is_made_up(text, finding) || self.is_author(text, finding),
            Class::Secret if !finding.certain => {
                let value = &text[finding.range.clone()];
                let is_id = value.len() == 40 && value.bytes().all(|it| it.is_ascii_hexdigit());
                self.comes_from(&[Origin::LocalServer, Origin::Tests]) && line().to_ascii_lowercase().contains("cookie")
                    || self.comes_from(&[Origin::History]) && is_id && line().is_empty()
            }
            _ => return false,
        };
        is_excused || self.files_excuse(text, finding)
    }

    fn comes_from(&self, origins: &[Origin]) -> bool {
        !self.origins.is_empty() && self.origins.iter().all(|it| origins.contains(it))
    }

    fn is_author(&self, text: &str, finding: &Finding) -> bool {
        let (line, has) = (line_before(text, finding), |origin| self.origins.contains(&origin));
        let is_first = match has(Origin::AuthorsAndMessages) {
            true => {
                line.trim_matches(|it: char| it.is_ascii_hexdigit() || " |".contains(it)).is_empty()
                    || line.ends_with(['|', ':'])
            }
            false => has(Origin::Authors) && !line.contains('@') && !line.starts_with("    "),
        };
        let is_in_brackets = line.ends_with('<') && (has(Origin::Authors) || has(Origin::AuthorsAndMessages));
        has(Origin::Forge) && is_authors_field(lead_of(text, finding, 240))
            || self.comes_from(&[Origin::Authors, Origin::AuthorsAndMessages, Origin::History, Origin::Forge])
                && !line.starts_with(['+', '-'])
                && (is_first || is_in_brackets)
    }

    fn files_excuse(&self, text: &str, finding: &Finding) -> bool {
        let line = line_before(text, finding);
        let diffed = || self.diffed_at(text, finding).filter(|_| line.starts_with(['+', '-', ' ']));
        if let Some(path) = self.file_before(line).or_else(diffed) {
            return self.file_excuses(&path, text, finding);
        }
        let are_all_known = self.origins.iter().all(|it| matches!(it, Origin::Files | Origin::Tests | Origin::History));
        let runs_tests = self.origins.contains(&Origin::Tests);
        are_all_known
            && if runs_tests { detect::is_guessable(text, finding) } else { !self.named.is_empty() }
            && self.named.iter().all(|path| self.file_excuses(path, text, finding))
    }

    fn diffed_at(&self, text: &str, finding: &Finding) -> Option<PathBuf> {
        let lead = lead_of(text, finding, if self.listed.is_empty() { 0 } else { 64 * 1024 });
        let header = lead[memchr::memmem::rfind(lead.as_bytes(), b"diff --git ")?..].lines().next()?;
        Some(self.cwd.join(diffed_path(header)?))
    }

    /// The same where `path` is known to hold it.
    pub fn file_excuses(&self, path: &Path, text: &str, finding: &Finding) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, ending) = name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((&name, "txt"));
        let has_name = is_listed(CREDIT_FILES, stem) || is_listed(CREDIT_FILES, &stem.to_lowercase());
        let is_credits = has_name && is_listed(CREDIT_ENDINGS, ending) || ending == "gemspec";
        detect::is_made_up(text, finding)
            || finding.kind == "email" && is_credits
            || self.is_sample(path) && detect::is_guessable(text, finding)
    }

    /// The folders above the project say nothing of it.
    fn is_sample(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let inside = path.strip_prefix(&self.project).or_else(|_| path.strip_prefix(&self.cwd));
        let depth = inside.ok().filter(|it| it.is_relative()).map_or(3, |inside| inside.iter().count());
        let is_in_use = matches!(&*name, ".env" | ".env.local");
        is_named_as_sample(&name)
            || !is_in_use && path.iter().rev().take(depth).any(|folder| is_for_samples(&folder.to_string_lossy()))
    }
}

fn is_named_as_sample(name: &str) -> bool {
    let lower = name.to_lowercase();
    let (words, ending) = (Vec::from_iter(lower.split(['.', '_', '-'])), lower.rsplit('.').next().unwrap_or_default());
    words.iter().any(|word| is_listed(SAMPLE_WORDS, word) || ending == "md" && is_listed(MANUALS, word))
        || is_listed("rst adoc mdx feature template dist", ending)
        || [".template.", ".dist.", ".spec.", "_spec.rb", "Test.", "Tests.", "Spec."].iter().any(|it| name.contains(it))
}

/// Whether `lead` ends in `"email": "`, inside the object of an author or a committer.
fn is_authors_field(lead: &str) -> bool {
    let Some((outside, inside)) = lead.rsplit_once('{') else { return false };
    let owner = outside.trim_end_matches(|it: char| !it.is_ascii_alphabetic());
    inside.trim_end_matches(['"', ':', ' ']).ends_with("email")
        && ["author", "authors", "committer"].iter().any(|it| owner.ends_with(it))
}
