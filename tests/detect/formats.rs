use std::collections::BTreeSet;

use fastrand::Rng;

use crate::shapes::{self, Piece, Shape};
use crate::support::{assert_finds, assert_passes, draw, secrets};

fn all_shapes() -> Vec<Shape> {
    let mut shapes = shapes::parse(include_str!("../../templates/secret-guard/formats.toml"));
    // The samples should not depend on whether the TOML parser keeps the file's order.
    shapes.sort_by_key(|shape| shape.kind.clone());
    shapes
}

fn sample(rng: &mut Rng, shape: &Shape) -> String {
    let write = |piece: &Piece| match *piece {
        Piece::Literal(byte) => char::from(byte).to_string(),
        Piece::Run { alphabet, min, max } => {
            let length = rng.u8(min..=max.unwrap_or(min + 20));
            draw(rng, alphabet, length.into())
        }
    };
    // A final dot would be a full stop.
    let sample: String = shape.pieces.iter().map(write).collect();
    sample.strip_suffix('.').map_or(sample.clone(), |rest| format!("{rest}q"))
}

#[test]
fn there_are_at_least_300_formats() {
    let kinds: BTreeSet<String> = all_shapes().into_iter().map(|shape| shape.kind).collect();
    assert!(kinds.len() >= 300, "{}", kinds.len());
}

#[test]
fn every_shape_is_found_whole_and_named() {
    const SAMPLES: usize = 20;
    let (detector, mut rng) = (secrets(), Rng::with_seed(1));
    let mut wrong = Vec::new();
    for shape in all_shapes() {
        let mut missed = Vec::new();
        for (before, after) in
            [("", ""), ("[", "]"), ("これ", "です"), ("값은", "입니다")].into_iter().cycle().take(SAMPLES)
        {
            let value = sample(&mut rng, &shape);
            let findings = detector.find(&format!("{before}{value}{after}"));
            let whole = before.len()..before.len() + value.len();
            if !matches!(&findings[..], [only] if only.certain && only.kind == shape.kind && only.range == whole) {
                missed.push(format!("{}: {value} gave {findings:?}", shape.kind));
            }
        }
        // Now and then a short random string reads as words.
        if missed.len() > 1 {
            wrong.push(format!("{} of {SAMPLES}, such as {}", missed.len(), missed[0]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_key_that_people_try_first_is_found() {
    for body in ["abcdefghijklmnopqrstuvwxyz123456", "12345678901234567890", "thisisnotarealkeybutalongone"] {
        assert_finds(&secrets(), &format!("sk-{body}"), &["§", "my key is §.", "キーは§です"]);
    }
}

#[test]
fn placeholders_and_identifiers_with_a_known_prefix_pass() {
    assert_passes(&secrets(), &"x".repeat(36), &["ghp_§", "sk-§"]);
    assert_passes(&secrets(), "IOSFODNN7EXAMPLE", &["AKIA§"]);
    let texts =
        ["sk-ant-your-api-key-goes-in-this-place", "task-scheduler-configuration", "s.getElementsByClassNameNS"];
    assert_passes(&secrets(), "", &texts);
}
