//! Keeps personal data off the wire.

use anyhow::Result;

use super::guard::Kind;
use crate::detect::{self, Detector};
use crate::hooks::{BuiltIn, Setup};
use crate::settings::repository::{Repository, config_values};

pub const HOOK: BuiltIn = BuiltIn {
    name: KIND.name,
    run: |setup, payload| super::run(&KIND, setup, payload),
    check: |setup| super::check(&KIND, setup),
};

pub const KIND: Kind = Kind {
    name: "pii-guard",
    tag: Some("[allow-pii]"),
    detector: |setup| detector(setup, Vec::new()),
    detector_for_found: Some(|setup| detector(setup, own_addresses(setup))),
    // A team's contacts belong in its instructions.
    is_grave: |finding| !matches!(finding.kind, "email" | "phone"),
};

fn detector(setup: &Setup, also_allowed: Vec<String>) -> Result<Detector> {
    Ok(Detector::personal(&setup.options.list("kinds"), &[setup.options.list("allow"), also_allowed].concat())?)
}

/// The fingerprints of the addresses that every `git log` shows. Read without git, whose answer variables could change.
fn own_addresses(setup: &Setup) -> Vec<String> {
    let places = &setup.places;
    let of_repository = Repository::around(&places.project).map(|it| it.common_dir.join("config"));
    let configs =
        [places.home.join(".gitconfig"), places.home.join(".config/git/config")].into_iter().chain(of_repository);
    let addresses = configs.flat_map(|config| config_values(&config, "user", "email", places));
    addresses.map(|address| detect::fingerprint(&address)).collect()
}
