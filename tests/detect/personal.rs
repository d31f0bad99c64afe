use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hookctl::detect::PERSONAL_KINDS;

use crate::support::{assert_finds, assert_passes, full_width, personal};

/// Made up, with valid checksums.
pub const VALUES: &[(&str, &str)] = &[
    ("email", "mika.tanaka+shop@mailbox.co.jp"),
    ("phone", "090-4827-3016"),
    ("phone", "03-5821-7740"),
    ("phone", "010-7316-2284"),
    ("phone", "01073162284"),
    ("phone", "02-731-6228"),
    ("phone", "(617) 482-7301"),
    ("phone", "415.482.7301"),
    ("phone", "+44 (0)20 7316 2284"),
    ("phone", "+33 6 73 16 22 84"),
    ("phone", "+4915273162284"),
    ("phone", "821073162284"),
    ("card", "4539 1488 0343 6467"),
    ("card", "4539148803436467"),
    ("card", "3714-496353-98431"),
    ("iban", "DE89 3704 0044 0532 0130 00"),
    ("iban", "GB29NWBK60161331926819"),
    ("us-ssn", "536-21-7748"),
    ("jp-my-number", "7316 2284 0515"),
    ("kr-rrn", "910423-2731622"),
];

#[test]
fn every_kind_is_found_in_sentences_and_records() {
    let templates = [
        "§",
        "Reach her at §.",
        "Why is § refused?",
        "フォームに§を入力",
        "값이 §인데",
        r#"{"value":"§"}"#,
        "7,Mika,§,active",
    ];
    for &(kind, value) in VALUES {
        assert_finds(&personal(), value, &templates);
        assert_finds(&personal(), &full_width(value), &["お客様は§です"]);
        assert_eq!(personal().find(value)[0].kind, kind);
    }
    assert!(PERSONAL_KINDS.iter().all(|kind| VALUES.iter().any(|(listed, _)| listed == kind)));
}

#[test]
fn an_unformatted_number_needs_a_label() {
    assert_finds(&personal(), "6174827301", &["phone: §", "{\"mobileNumber\":§}", "id,tel\n7,§", "電話番号は§"]);
    assert_finds(&personal(), "536217748", &["SSN §", "id | ssn\n 7 | §"]);
    assert_finds(&personal(), "731622840515", &["my_number=§", "マイナンバー：§"]);
    assert_finds(&personal(), "9104232731622", &["주민등록번호: §"]);
    assert_finds(&personal(), "7601172429022", &["3,김민수,§,서울"]);
    for value in ["6174827301", "536217748", "731622840515", "9104232731622"] {
        assert_passes(&personal(), value, &["size=§", "order § failed", "id,total\n7,§"]);
    }
}

#[test]
fn a_value_is_found_beside_other_numbers_and_under_encoding() {
    assert_finds(&personal(), "4539 1488 0343 6467", &["§ 12/29 123"]);
    assert_finds(&personal(), "090-4827-3016", &["2026-03-01 12:00:00 § 200", "TEL:§"]);
    assert_finds(&personal(), "090ー4827ー3016", &["電話は§です"]);
    assert_finds(&personal(), "mika%40mailbox.jp", &["GET /signup?email=§&plan=pro"]);
    assert_finds(&personal(), "mika@mailbox.jp", &["to:\\n§", "Author: Mika <§>", "mailto:§"]);
}

#[test]
fn a_value_is_found_in_base64() {
    for (_, value) in VALUES {
        assert_finds(&personal(), &STANDARD.encode(format!(r#"{{"value":"{value}"}}"#)), &["state=§", "§を復号して"]);
    }
}

#[test]
fn a_value_is_found_across_a_wrapped_line() {
    for value in ["4539\n1488 0343 6467", "4539 1488 0343\r\n6467", "090-\n4827-3016", "mika@mail\nbox.jp"] {
        assert_finds(&personal(), value, &["The customer wrote to us that § was refused."]);
    }
    assert_passes(&personal(), "", &["4539\n1488\n0343\n6467", "the files that belong to mika@laptop\nsetup.py"]);
}

#[test]
fn a_published_address_passes_but_a_record_of_its_owner_does_not() {
    let credits = [
        "\"author\": {\n  \"name\": \"Mika\",\n  \"email\": \"§\"\n},\n\"license\": \"MIT\"",
        "authors = [\"Mika <§>\"]",
        "終わり。\n.SH 著者\nMika, §",
    ];
    let records = [
        "\"author\": {\n  \"name\": \"Mika\",\n  \"email\": \"§\"\n},\n\"body\": \"Hello\"",
        "\"scripts\": {}\nWhy does § get no mail?",
        "From: Mika <§>",
        "// customer § hits this",
    ];
    assert_passes(&personal(), "mika.l@mailbox.jp", &credits);
    assert_finds(&personal(), "mika.l@mailbox.jp", &records);
}

#[test]
fn a_wrong_checksum_passes() {
    assert_passes(
        &personal(),
        "",
        &["card 4539 1488 0343 6468", "DE88 3704 0044 0532 0130 00", "個人番号 7316 2284 0516"],
    );
}

#[test]
fn reserved_and_impersonal_values_pass() {
    let texts = [
        "mika@example.com",
        "mika@mail.example.org",
        "mika@shop.test",
        "no-reply@mailbox.jp",
        "7+mika@users.noreply.github.com",
        "git@github.com:acme/app.git",
        "ssh deploy@build.acme.io",
        "postgres://app:pw@db.acme.io/app",
        "logo@2x.png react@18.2.0",
        "// Copyright 2026 Mika Tanaka <mika@mailbox.jp>",
        "4111 1111 1111 1111",
        "(201) 555-0123",
        "090-1234-5678",
        "123-45-6789",
    ];
    assert_passes(&personal(), "", &texts);
}

#[test]
fn the_numbers_of_logs_and_code_pass() {
    let texts = [
        "finished at 1790314482766",
        "2026-03-01 12:00:00 +0900 10.212.555.1234",
        "0.4539148803436467",
        "[1, 4539148803436467, 2]",
        "00000000-4539-1488-0343-646700000000",
        "@@ -120,7 +120,8 @@\n+20260301120",
        "注文番号 7316-2284-0515",
        "ISBN 978-4-7316-2284-0",
    ];
    assert_passes(&personal(), "", &texts);
}

#[test]
fn authors_and_stock_values_pass() {
    let credits = [
        "commit 1a2b3c4d\nAuthor: R O <§>\nDate:   Mon",
        "    Co-authored-by: R O <§>",
        "setup(\n    author_email=\"§\",",
        "    14→authors = [{ name = \"R O\", email = \"§\" }]",
        "maintainers:\n  - name: R O\n    email: §",
    ];
    assert_passes(&personal(), "r.okafor@mailbox.org", &credits);
    assert_finds(
        &personal(),
        "r.okafor@mailbox.org",
        &["Title: A\nAuthor: R O <§>", "{\"author_email\": \"§\"}", "users:\n  - email: §"],
    );
    assert_passes(&personal(), "", &["test@test.com", "test_cell_width[2345678-1234-6]"]);
    assert_finds(&personal(), "07911 284637", &["She can be reached on § after five", "ring § please"]);
}
