//! What holds for any text.

use fastrand::Rng;
use hookctl::detect::{Detector, Finding, find_all, mask};

use crate::alphabet::Alphabet;
use crate::personal::VALUES;
use crate::support::{draw, github_token, personal, secrets, strings};

/// Pieces of everything that some rule reacts to, between bars.
const FRAGMENTS: &str = "password|token|key|secret|Bearer |Cookie: |pw|パスワード|は|비밀번호|키|phone|tel|card|iban|mnemonic|\
    =|: |:|,|;|\t| |  |\n|\r\n|\"|'|`|<|>|</|(|)|[|]|{|}|@|.|-|_|/|+|&|%|%41|%3D|%25|\\|\\n|\\\"|\\u0041|\\u3042|\x1b[0m|\x1b|\
    &quot;|&#65;|＝|０|\u{200b}|é|│|「|😀|****|[REDACTED:email:1a2b3c4d]|https://|hooks/|curl -u |mysql -p|login(|value|is |\
    ) VALUES (|-----BEGIN PRIVATE |KEY-----|private key|sk-|eyJ|AKIA|acme_|.com|blue|falcon|ー|echo |\"d\":|kty|  TOKEN|hunter2|0|1234|090|\
    PIN| / |login:|sunflower| is the |net use |/user:|//|/v2/|\"bugs\"|\n.SH |a line long enough to wrap ";

fn detectors() -> [Detector; 3] {
    [secrets(), personal(), Detector::words(&strings(&["blue falcon", "email", "は"]), &[]).unwrap()]
}

fn arbitrary_text(rng: &mut Rng) -> String {
    let fragments: Vec<&str> = FRAGMENTS.split('|').chain(["|"]).collect();
    let count = rng.usize(..30);
    let piece = |_| match rng.u8(..20) {
        0 => github_token(),
        1 => VALUES[rng.usize(..VALUES.len())].1.to_owned(),
        2 => rng.char(..).to_string(),
        3 | 4 => {
            let (alphabet, length) = (Alphabet::ALL[rng.usize(..Alphabet::ALL.len())], rng.usize(..70));
            draw(rng, alphabet, length)
        }
        _ => fragments[rng.usize(..fragments.len())].to_owned(),
    };
    (0..count).map(piece).collect()
}

#[test]
fn findings_are_in_order_and_masked_text_passes() {
    let cases = std::env::var("DETECT_CASES").map_or(4_000, |cases| cases.parse().unwrap());
    let detectors = detectors();
    let replacements: [fn(&Finding) -> String; 2] =
        [|_| "****".to_owned(), |finding| format!("[REDACTED:{}:1a2b3c4d]", finding.kind)];
    for seed in 0..cases {
        let text = arbitrary_text(&mut Rng::with_seed(seed));
        let findings = find_all(&detectors, &text);
        assert!(
            findings.iter().all(|found| text.get(found.range.clone()).is_some_and(|value| !value.is_empty())),
            "{text:?}"
        );
        assert!(findings.is_sorted_by(|first, second| first.range.end <= second.range.start), "{text:?}");
        for replacement in replacements {
            let masked = mask(&text, &findings, replacement);
            assert_eq!(find_all(&detectors, &masked), [], "{text:?} became {masked:?}");
        }
    }
}

#[test]
fn overlaps_across_detectors_are_merged() {
    let text = format!("to {}@mailbox.jp about blue falcon", github_token());
    let findings = find_all(&detectors(), &text);
    assert_eq!(
        mask(&text, &findings, |finding| format!("<{}>", finding.kind)),
        "to <github-token> about <listed-word>"
    );
}

#[test]
fn a_pattern_that_matches_the_mask_masks_no_more() {
    let detector = Detector::secrets(&strings(&[r"\*+|hush"]), &[]).unwrap();
    assert_eq!(find_all(&[detector], "a hush b")[0].range, 2..6);
}

/// Reading the table again for each row would not end in any time that a test run has.
#[test]
fn a_table_is_read_once_however_many_rows_mention_a_private_key() {
    let text = "the private key\tnote\n".repeat(50_000);
    assert_eq!(hookctl::detect::Detector::secrets(&[], &[]).unwrap().find(&text), []);
}
