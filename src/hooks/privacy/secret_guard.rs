//! Keeps credentials off the wire.

use super::guard::Kind;
use crate::detect::Detector;
use crate::hooks::BuiltIn;

pub const HOOK: BuiltIn = BuiltIn {
    name: KIND.name,
    run: |setup, payload| super::run(&KIND, setup, payload),
    check: |setup| super::check(&KIND, setup),
};

pub const KIND: Kind = Kind {
    name: "secret-guard",
    tag: Some("[allow-secret]"),
    detector: |setup| Ok(Detector::secrets(&setup.options.list("patterns"), &setup.options.list("allow"))?),
    detector_for_found: None,
    is_grave: |finding| finding.certain,
};
