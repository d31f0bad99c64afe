//! Keeps personal data off the wire.

use anyhow::Result;

use super::guard::{Kind, Reading};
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
    detector,
    // A team's contacts belong in its instructions.
    is_grave: |finding| !matches!(finding.kind, "email" | "phone"),
};

fn detector(setup: &Setup, reading: Reading) -> Result<Detector> {
    let mut allow = setup.options.list("allow");
    if reading == Reading::Found {
        // The user's own addresses, which every `git log` shows. Read without git, whose answer variables could change.
        let home = &setup.places.home;
        let of_repository = Repository::around(&setup.places.project).map(|it| it.common_dir.join("config"));
        for config in [home.join(".gitconfig"), home.join(".config/git/config")].into_iter().chain(of_repository) {
            allow.extend(
                config_values(&config, "user", "email", &setup.places)
                    .iter()
                    .map(|address| detect::fingerprint(address)),
            );
        }
    }
    Ok(Detector::personal(&setup.options.list("kinds"), &allow)?)
}
