//! word-guard's lists, as people write them.

use crate::support::{Output, Sandbox};

/// `text` with all that the installed word-guard blocks masked.
fn masked(sandbox: &Sandbox, text: &str) -> String {
    sandbox.hookctl_with("scan --guard word-guard --mask", text).stdout
}

fn add_file(sandbox: &Sandbox, text: &str) -> Output {
    sandbox.hookctl("remove --all --yes").exits(0);
    sandbox.write("words.txt", text);
    sandbox.hookctl("add word-guard --set file=words.txt --yes")
}

fn add_value(sandbox: &Sandbox, value: &str) -> Output {
    sandbox.hookctl(&format!("add word-guard --set words={} --yes", shlex::try_quote(value).unwrap()))
}

const PROMPT: &str = "is \"osprey\", or kite, 1 name for billing and search? note the term words";
const MASKED: &str = "is \"****\", or ****, 1 name for billing and search? note the term words";

const ON_ONE_LINE: [&str; 17] = [
    "osprey,kite",
    "osprey, kite,",
    "osprey, and kite.",
    "osprey; kite",
    "osprey / kite",
    "osprey、kite。",
    "osprey，kite",
    "「osprey」「kite」",
    "“osprey”, ‘kite’",
    "'osprey' 'kite'",
    "\"osprey,kite\"",
    r#"["osprey", "kite"]"#,
    "[osprey, kite]",
    "words: [osprey, 'kite']",
    "Code names: osprey, kite",
    "osprey, kite # billing, search",
    "osprey (billing, search), kite（search）",
];

#[test]
fn a_value_may_hold_several_terms() {
    let sandbox = Sandbox::new();
    for value in ON_ONE_LINE.iter().chain(&["osprey|kite", "osprey\tkite", "- osprey\n- kite"]) {
        add_value(&sandbox, value).exits(0).says("2 terms read");
        assert_eq!(masked(&sandbox, PROMPT), MASKED, "{value}");
    }
    assert!(!sandbox.fire_prompt("word-guard", "ship kite").is_null());
}

#[test]
fn a_file_gives_its_terms_and_nothing_else() {
    let files = [
        "osprey,\nkite,\n",
        "\"osprey\"\r\n'kite'\r\n",
        "osprey # billing\rkite\t// search\r",
        "osprey (billing)\nkite: search\n",
        "osprey - billing, search\nkite — search\n",
        "osprey：billing\nkite ※search\n",
        "# Names\n\n- osprey\n* **kite**\n",
        "• osprey\n・kite\n",
        "1. osprey\n2) kite\n",
        "１．osprey\n②kite\n",
        "- [ ] `osprey`\n- [x] [kite](https://example.com/search)\n",
        "```text\nosprey\nkite\n```\n",
        "Term\nosprey\nkite\n",
        "osprey,billing\nkite,search\n",
        "osprey,billing\nkite,\n",
        "osprey,billing,\nkite,search,\n",
        "osprey,billing\tsearch\nkite,search\n",
        "count,note,term\n1,billing,osprey\n2,search,kite\n",
        r#"{"words":["osprey","kite",]}"#,
        "id,term,note\n1,osprey,billing\n2,kite,search\n",
        "\"osprey\";\"billing; search\"\n\"kite\";\"search\"\n",
        "osprey\tbilling\nkite\n",
        "osprey      billing\nkite        search\n",
        "1,osprey,billing\n2,kite,search\n",
        "term,note\nosprey,billing, search\nkite\n",
        "note\tCode name\nbilling - search\tosprey\n\tkite\n",
        "備考,用語\nbilling,osprey\nsearch,kite\n",
        "| Name | Note |\n|---|:--|\n| osprey | billing |\n| `kite` | search |\n",
        "| Bird | Billing |\n|---|---|\n| osprey | billing |\n| kite | search |\n",
        "---\nwords:\n  - osprey\n  - \"kite\"  # search\n",
        "- name: osprey\n  note: billing\n- name: kite\n",
        "[\n  \"osprey\",\n  \"kite\"\n]\n",
        "[\n  \"osprey\",\n  \"kite\",\n]\n",
        r#"{"words": ["osprey", "kite"], "note": "billing"}"#,
        r#"{"osprey": "billing", "kite": "search"}"#,
        r#"[{"for": "billing", "name": "osprey"}, {"name": "kite"}]"#,
        "[search]\nwords = [\n  'osprey', # billing\n  'kite',\n]\n",
        "osprey = billing\nkite = search\n",
    ];
    let sandbox = Sandbox::new();
    for file in ON_ONE_LINE.iter().chain(&files) {
        let said = add_file(&sandbox, file).exits(0).text();
        assert_eq!(masked(&sandbox, PROMPT), MASKED, "{file}");
        assert!(said.contains("2 terms read") && !said.contains("osprey"), "{file}");
    }
}

#[test]
fn a_term_may_hold_punctuation() {
    let terms = [
        "C#",
        "C++",
        ".NET",
        "Acme, Inc.",
        "Acme Co., Ltd.",
        "Project Osprey",
        "Room #12",
        "O'Neil's",
        "3.14",
        "7-Eleven",
        "db.corp.example:5432",
        "ブルー・ファルコン",
        "(株)ミサゴ",
        "\"Smith, John\"",
    ];
    let sandbox = Sandbox::new();
    add_file(&sandbox, &terms.join("\n")).exits(0).says("14 terms read");
    for term in terms {
        assert!(masked(&sandbox, term).contains("****"), "{term}");
    }
    let parts = "C net Inc. Ltd. Project Room 14 Eleven ブルー John";
    assert_eq!(masked(&sandbox, parts), parts);
}

#[test]
fn a_line_also_counts_as_written() {
    let sandbox = Sandbox::new();
    add_file(&sandbox, "Osprey: Rising\nKite (Holdings)\nName: Heron\n").exits(0);
    assert_eq!(masked(&sandbox, "Osprey: Rising; Kite (Holdings); rising"), "****; ****; rising");
}

#[test]
fn add_says_what_it_guessed() {
    let sandbox = Sandbox::new();
    add_file(&sandbox, "osprey, billing\nkite\n\nheron (search)\nミサゴ・トビ\n")
        .says("line 1: read as several terms")
        .says("line 4: what follows the term is taken for a note")
        .says("line 5: read as one term");
    add_file(&sandbox, "osprey,kite\nheron,crane\n").says("lines 1, 2: read as a table whose other columns are not");
    add_file(&sandbox, "osprey, kite,\nheron, crane\n").says("4 terms read");
    add_file(&sandbox, "name\nosprey\n").says("line 1: taken for a heading");
}

#[test]
fn a_pattern_among_the_terms_is_refused_but_the_list_still_loads() {
    let sandbox = Sandbox::new();
    add_file(&sandbox, "kite\n\\bosprey\\d+\n").exits(1).says("line 2").says("`patterns`").lacks("osprey");
    add_value(&sandbox, ",").exits(1).says("it has no term");
    add_file(&sandbox, "kite\n").exits(0);
    sandbox.write("words.txt", "kite\nosprey.*\n");
    assert_eq!(masked(&sandbox, "a kite"), "a ****");
    sandbox.hookctl("doctor").says("line 2").lacks("osprey");
}

#[test]
fn allowed_paths_are_read_as_meant() {
    for value in ["*.{md,{txt,log}}", "a.md,a.txt", "Read(./a.txt)", r".*\.txt$", "'*.txt' # fixtures"] {
        let sandbox = Sandbox::new();
        ["a.txt", "b.csv"].iter().for_each(|name| drop(sandbox.write(name, "osprey")));
        sandbox.add(&format!("word-guard --set words=osprey --set allow_paths={}", shlex::try_quote(value).unwrap()));
        assert!(sandbox.fire_prompt("word-guard", "see @a.txt").is_null(), "{value}");
        assert!(!sandbox.fire_prompt("word-guard", "see @b.csv").is_null(), "{value}");
    }
}
