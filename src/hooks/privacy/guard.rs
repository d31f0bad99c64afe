//! One installed guard, ready to search.

use std::cell::OnceCell;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::kinds::{Kind, is_among};
use super::ledger::Ledger;
use crate::detect::{self, Class, Detector, Finding};
use crate::hooks::hook::{Ineffective, Setup};
use crate::messages::Message;
use crate::model::{Options, Scope};
use crate::sys::path_list;

/// The options that all three have.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct GuardOptions {
    pub allow_paths: Vec<String>,
    pub clipboard: bool,
    pub message: String,
    pub prompt: OnPrompt,
}

#[derive(Deserialize, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum OnPrompt {
    #[default]
    Block,
    Mask,
}

pub fn wants_mod(options: &Options) -> bool {
    options.all().get("mod").is_none_or(|choice| *choice == true)
}

pub struct Guard {
    pub kind: &'static Kind,
    pub setup: Setup,
    pub options: GuardOptions,
    /// For what the user types.
    pub detector: Detector,
    for_files: OnceCell<Option<Detector>>,
}

impl Guard {
    pub fn load(kind: &'static Kind, setup: Setup) -> Result<Guard> {
        let (options, detector) = (setup.options.typed()?, (kind.detector)(&setup)?);
        Ok(Guard { kind, setup, options, detector, for_files: OnceCell::new() })
    }

    /// It finds no more than `detector`, and costs more to make.
    pub fn detector_for_files(&self) -> &Detector {
        let make = || (self.kind.detector_for_files?)(&self.setup).ok();
        self.for_files.get_or_init(make).as_ref().unwrap_or(&self.detector)
    }

    pub fn into_detector_for_files(mut self) -> Detector {
        self.detector_for_files();
        self.for_files.take().flatten().unwrap_or(self.detector)
    }

    pub fn find_in_file(&self, text: &str) -> Vec<Finding> {
        let findings = self.detector.find(text);
        let is_final = findings.is_empty() || self.kind.detector_for_files.is_none();
        if is_final { findings } else { self.detector_for_files().find(text) }
    }

    /// The values of its class that were hidden earlier in the conversation, and have lost their labels in `text`.
    pub fn recognise(&self, text: &str, ledger: &Ledger) -> Vec<Finding> {
        let mut findings = ledger.recognise(text);
        findings.retain(|it| it.class == self.kind.class && !self.detector.allows(&text[it.range.clone()]));
        findings
    }

    /// All in a file or a result that the model does not have yet.
    pub fn news_in(&self, text: &str, ledger: &Ledger) -> Vec<Finding> {
        ledger.unknown(text, detect::merge([self.find_in_file(text), self.recognise(text, ledger)].concat()))
    }

    pub fn check(&self) -> Result<Vec<Message>> {
        let paths = path_list::check(&self.options.allow_paths, &self.setup.project(), &self.setup.places.home);
        let notes = paths.context(Ineffective("allow_paths"))?.into_iter().map(Message::Text);
        Ok(notes.chain((self.kind.check)(&self.setup)?).collect())
    }

    pub fn allows_path(&self, path: &Path) -> bool {
        is_among(&self.options.allow_paths, path, &self.setup)
    }

    /// What tells it from the others, and orders them.
    pub fn key(&self) -> (Class, Scope) {
        (self.kind.class, self.setup.scope)
    }
}
