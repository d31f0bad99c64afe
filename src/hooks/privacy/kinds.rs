//! What sets each guard apart: its options, and the detector that they give.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use super::known_values;
use super::word_list::WordList;
use crate::client::Places;
use crate::detect::{self, Class, Detector, Finding};
use crate::hooks::hook::{Ineffective, Setup};
use crate::messages::{Message, message};
use crate::model::Scope;
use crate::sys::git::{Repository, config_values};
use crate::sys::system::System;
use crate::sys::{files, gitignore, path_list, paths};

pub struct Kind {
    pub name: &'static str,
    pub class: Class,
    /// Skips the guard at the start of a prompt.
    pub tag: Option<&'static str>,
    pub detector: fn(&Setup) -> Result<Detector>,
    /// Takes its place for files and the results of tools, where the guard finds less in those.
    pub detector_for_files: Option<fn(&Setup) -> Result<Detector>>,
    /// Notes for `add` and `doctor`.
    pub check: fn(&Setup) -> Result<Vec<Message>>,
    /// Whether a finding in an instruction file is worth stopping all work for.
    pub is_grave: fn(&Finding) -> bool,
}

pub static KINDS: [Kind; 3] = [
    Kind {
        name: "secret-guard",
        class: Class::Secret,
        tag: Some("[allow-secret]"),
        detector: secrets,
        detector_for_files: None,
        check: |setup| check_patterns(&setup.options.typed::<SecretOptions>()?.patterns).map(|()| Vec::new()),
        is_grave: |finding| finding.certain,
    },
    Kind {
        name: "pii-guard",
        class: Class::Personal,
        tag: Some("[allow-pii]"),
        detector: |setup| personal_data(setup, Vec::new()),
        detector_for_files: Some(|setup| personal_data(setup, own_addresses(setup))),
        check: |_| Ok(Vec::new()),
        // A team's contacts belong in its instructions.
        is_grave: |finding| !matches!(finding.kind, "email" | "phone"),
    },
    // A listed word is allowed by taking it off the list, and so has no tag.
    Kind {
        name: "word-guard",
        class: Class::Word,
        tag: None,
        detector: words,
        detector_for_files: None,
        check: check_words,
        is_grave: |_| true,
    },
];

pub fn is_guard(name: &str) -> bool {
    KINDS.iter().any(|kind| kind.name == name)
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct SecretOptions {
    patterns: Vec<String>,
    allow: Vec<String>,
    allow_paths: Vec<String>,
}

fn secrets(setup: &Setup) -> Result<Detector> {
    let (SecretOptions { patterns, allow, allow_paths }, setup) = (setup.options.typed()?, setup.clone());
    let known = move || known_values::collect(&setup.places, |path| is_among(&allow_paths, path, &setup));
    Ok(Detector::secrets(&patterns, &allow)?.knowing(known))
}

/// What secret-guard would search with if it were installed.
pub fn secrets_with_known_values(places: Option<&Places>) -> Result<Detector> {
    let places = places.cloned();
    Ok(Detector::secrets(&[], &[])?
        .knowing(move || places.map(|it| known_values::collect(&it, |_| false)).unwrap_or_default()))
}

/// Links are resolved first, so that one among the fixtures does not excuse its target.
pub fn is_among(allow_paths: &[String], path: &Path, setup: &Setup) -> bool {
    if allow_paths.is_empty() {
        return false;
    }
    let [project, home] = [&setup.project(), &setup.places.home].map(|folder| paths::real(folder));
    let patterns = path_list::patterns(System::HERE, allow_paths, &project, &home);
    dunce::canonicalize(path).is_ok_and(|path| gitignore::covers(&patterns, &path))
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct PersonalOptions {
    kinds: Vec<String>,
    allow: Vec<String>,
}

fn personal_data(setup: &Setup, also_allowed: Vec<String>) -> Result<Detector> {
    let PersonalOptions { kinds, allow } = setup.options.typed()?;
    Ok(Detector::personal(&kinds, &[allow, also_allowed].concat())?)
}

/// The fingerprints of the addresses that every `git log` shows. Read without git, whose answer variables could change.
fn own_addresses(setup: &Setup) -> Vec<String> {
    let home = &setup.places.home;
    let of_repository = Repository::around(&setup.places.project).map(|it| it.common_dir.join("config"));
    let configs = [home.join(".gitconfig"), home.join(".config/git/config")].into_iter().chain(of_repository);
    let addresses = configs.flat_map(|config| config_values(&config, "user", "email", home));
    addresses.map(|address| detect::fingerprint(&address)).collect()
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct WordOptions {
    words: Vec<String>,
    patterns: Vec<String>,
    file: Option<String>,
}

const WORDS: &str = "`words`";

impl WordOptions {
    /// Each with where it comes from.
    fn lists(&self, setup: &Setup) -> Result<Vec<(String, WordList)>> {
        let mut lists =
            Vec::from_iter((!self.words.is_empty()).then(|| (WORDS.to_owned(), WordList::of_values(&self.words))));
        if let Some(path) = self.file.as_ref().map(|file| setup.path(file)) {
            let list = WordList::of_file(&files::read_text(&path)?);
            let has_any = !list.terms.is_empty() || !lists.is_empty() || !self.patterns.is_empty();
            ensure!(has_any, "{} lists no term; write one on each line", path.display());
            lists.push((path.display().to_string(), list));
        }
        Ok(lists)
    }
}

fn words(setup: &Setup) -> Result<Detector> {
    let options: WordOptions = setup.options.typed()?;
    let terms = Vec::from_iter(options.lists(setup)?.into_iter().flat_map(|(_, list)| list.terms));
    Ok(Detector::words(&terms, &options.patterns)?)
}

fn check_words(setup: &Setup) -> Result<Vec<Message>> {
    let (options, mut notes) = (setup.options.typed::<WordOptions>()?, Vec::new());
    check_patterns(&options.patterns)?;
    for (source, list) in options.lists(setup)? {
        notes.extend(
            list.check()
                .context(Ineffective(if source == WORDS { "words" } else { "file" }))?
                .into_iter()
                .map(|text| message!("about", subject = &source, text)),
        );
    }
    notes.extend((setup.scope == Scope::Project).then(|| message!("note-list-committed")));
    Ok(notes)
}

/// These compile, and then match nothing that their author meant. The message quotes none, since they may be secret.
fn check_patterns(patterns: &[String]) -> Result<()> {
    for (number, pattern) in (1..).zip(patterns) {
        let is_between = |mark: char, text: &str| text.len() > 2 && text.starts_with(mark) && text.ends_with(mark);
        let mut outside_brackets =
            pattern.split(['{', '[']).map(|piece| piece.rsplit(['}', ']']).next().unwrap_or(piece));
        let advice = match () {
            () if is_between('/', pattern.trim_end_matches(['g', 'i', 'm'])) => r"take the slashes off, or write `\/`",
            () if is_between('"', pattern) || is_between('\'', pattern) => {
                "take the quotes off, or write a quote as `[\"]`"
            }
            () if pattern.contains(" # ") => "take the note off, or write `[#]`",
            () if pattern.starts_with('^') && pattern.ends_with('$') => {
                r"`^` and `$` match only a whole text; use `\b`"
            }
            () if outside_brackets.any(|piece| piece.contains(',') && !piece.contains(",?")) => {
                "put `|` between choices, or write `[,]`"
            }
            () => continue,
        };
        return Err(
            anyhow!("value {number} would not match what it seems to: {advice}").context(Ineffective("patterns"))
        );
    }
    Ok(())
}
