//! Keeps credentials off the wire.

use anyhow::Result;

use crate::detect::Detector;
use crate::hooks::{BuiltIn, Setup};
use crate::protocol::{Payload, Verdict};

pub const HOOK: BuiltIn = BuiltIn {
    name: "secret-guard",
    manifest: include_str!("../../../templates/secret-guard/hook.toml"),
    run,
    check: |setup| detector(setup).map(|_| Vec::new()),
};

fn detector(setup: &Setup) -> Result<Detector> {
    Ok(Detector::secrets(&setup.options.list("patterns"), &setup.options.list("allow"))?)
}

fn run(setup: &Setup, payload: &Payload) -> Result<Verdict> {
    Ok(match detector(setup)?.find(payload.prompt()).first() {
        Some(finding) => {
            Verdict::Block(format!("secret-guard blocked this prompt: it holds a {}. Take it out.", finding.kind))
        }
        None => Verdict::Pass,
    })
}
