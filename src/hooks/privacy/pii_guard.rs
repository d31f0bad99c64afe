//! Keeps personal data off the wire.

use std::path::Path;

use anyhow::Result;

use super::guard::{Kind, Reading};
use crate::detect::{self, Detector};
use crate::files;
use crate::hooks::{BuiltIn, Setup};
use crate::settings::repository::Repository;

pub const HOOK: BuiltIn = BuiltIn {
    name: KIND.name,
    manifest: include_str!("../../../templates/pii-guard/hook.toml"),
    run: |setup, payload| super::run(&KIND, setup, payload),
    check: |setup| super::check(&KIND, setup),
};

pub const KIND: Kind = Kind {
    name: "pii-guard",
    tag: Some("[allow-pii]"),
    detector,
    // A team's contacts belong in its instructions.
    is_grave: |finding| !matches!(finding.kind, "email" | "phone"),
};

fn detector(setup: &Setup, reading: Reading) -> Result<Detector> {
    let mut allow = setup.options.list("allow");
    if reading == Reading::Found {
        let home = &setup.places.home;
        let of_repository = Repository::around(&setup.places.project).map(|it| it.common_dir.join("config"));
        for config in [home.join(".gitconfig"), home.join(".config/git/config")].into_iter().chain(of_repository) {
            allow.extend(git_addresses(&config, setup, 3).iter().map(|address| detect::fingerprint(address)));
        }
    }
    Ok(Detector::personal(&setup.options.list("kinds"), &allow)?)
}

/// The user's own addresses, which every `git log` shows. Read without git, whose answer variables could change.
fn git_addresses(config: &Path, setup: &Setup, include_depth: usize) -> Vec<String> {
    let mut addresses = Vec::new();
    let mut section = String::new();
    for line in files::read_text(config).unwrap_or_default().lines().map(str::trim) {
        if line.starts_with('[') {
            section = line.to_lowercase();
        } else if let Some((key, value)) = line.split_once('=') {
            let value = value.split(['#', ';']).next().unwrap_or_default().trim().trim_matches('"');
            match key.trim().to_lowercase().as_str() {
                "email" if section.starts_with("[user]") => addresses.push(value.to_owned()),
                "path" if section.starts_with("[include") && include_depth > 0 => {
                    let included = setup.places.expand(value, config.parent().unwrap_or(config));
                    addresses.extend(git_addresses(&included, setup, include_depth - 1));
                }
                _ => {}
            }
        }
    }
    addresses
}
