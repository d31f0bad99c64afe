use hookctl::detect::{Class, Detector, fingerprint};

use crate::support::{found, github_token, strings};

#[test]
fn a_value_is_allowed_by_fingerprint_or_pattern() {
    let token = github_token();
    let other = token.replace("ghp_", "gho_");
    for item in [fingerprint(&token), "^ghp_".to_owned()] {
        let detector = Detector::secrets(&[], &[item]).unwrap();
        assert_eq!(found(&detector, &format!("TOKEN={token} {other}")), [&other]);
    }
    assert_eq!(fingerprint("abc"), "sha256:ba7816bf8f01cfea");
}

#[test]
fn the_users_patterns_add_to_the_rules() {
    let detector = Detector::secrets(&strings(&[r"ACME-\d{4}", "z*"]), &[]).unwrap();
    assert_eq!(found(&detector, "ACME-1234 acme-1234 ＡＣＭＥ－１２３４"), ["ACME-1234", "ＡＣＭＥ－１２３４"]);
}

#[test]
fn only_the_chosen_kinds_are_found() {
    let detector = Detector::personal(&strings(&["phone"]), &[]).unwrap();
    assert_eq!(found(&detector, "mika@mailbox.jp 090-4827-3016"), ["090-4827-3016"]);
}

#[test]
fn listed_words_and_patterns_are_found_outside_placeholders() {
    let detector = Detector::words(&strings(&["token"]), &strings(&[r"proj-\d+"])).unwrap();
    let text = "a\\ntoken ＰＲＯＪ－７ [REDACTED:github-token:1a2b3c4d]";
    assert_eq!(found(&detector, text), ["token", "ＰＲＯＪ－７"]);
    assert!(detector.find(text).iter().all(|finding| finding.class == Class::Word));
}

#[test]
fn a_bad_option_is_named_with_its_cause() {
    let message = |detector: Result<Detector, _>| detector.err().map(|error: hookctl::detect::Error| error.to_string());
    assert_eq!(message(Detector::secrets(&strings(&["a("]), &[])).unwrap(), "bad pattern `a(`: unclosed group");
    assert!(message(Detector::secrets(&[], &strings(&["sha256:12"]))).unwrap().contains("`sha256:12`"));
    assert!(message(Detector::personal(&strings(&["mail"]), &[])).unwrap().contains("`mail`"));
}
