//! Seeded properties of add, remove and undo, over generated documents in generated styles.

use fastrand::Rng;
use hookctl::client::handler;
use hookctl::store::{Document, edit};
use hookctl::sys::files::Encoding;
use serde_json::{Value, json};

use crate::USER;
use crate::support::Sandbox;

/// Writes JSON the way people and programs do, and some ways that they should not.
struct Writer {
    random: Rng,
    newline: &'static str,
    indent: &'static str,
    colon: &'static str,
    /// Containers this deep stay on one line.
    inline_from: usize,
    sloppy: bool,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Writer {
    fn write(&mut self, value: &Value, depth: usize) -> String {
        let colon = self.colon;
        let (brackets, items): (_, Vec<String>) = match value {
            Value::Array(items) => (["[", "]"], items.iter().map(|item| self.write(item, depth + 1)).collect()),
            Value::Object(members) => (
                ["{", "}"],
                members
                    .iter()
                    .map(|(key, it)| format!("{}{}{}", json!(key), colon, self.write(it, depth + 1)))
                    .collect(),
            ),
            Value::String(_) if self.random.bool() => {
                return value.to_string().replace('/', r"\/").replace('é', r"\u00e9");
            }
            Value::Number(_) => return value.to_string() + pick(&mut self.random, &["", ".0", "e0"]),
            _ => return value.to_string(),
        };
        let mut text = brackets[0].to_owned();
        for (index, item) in items.iter().enumerate() {
            let comma = if index == 0 {
                ""
            } else if self.sloppy {
                pick(&mut self.random, &[",", " ,", ", "])
            } else {
                ","
            };
            text += &format!("{comma}{}{item}", self.gap(depth, depth + 1));
        }
        text + &if items.is_empty() { String::new() } else { self.gap(depth, depth) } + brackets[1]
    }

    fn gap(&mut self, depth: usize, indentation: usize) -> String {
        let lines = if self.sloppy { self.random.usize(0..3) } else { usize::from(depth < self.inline_from) };
        self.newline.repeat(lines) + &self.indent.repeat(indentation * lines.min(1))
    }
}

fn settings(random: &mut Rng) -> Value {
    let mut members = vec![
        ("model", json!("opus")),
        ("env", json!({"NAME": "café/日本語 😀", "QUOTE": "\"}], \\"})),
        ("permissions", json!({"allow": ["Read", "Bash(ls *)"], "deny": []})),
        ("cleanupPeriodDays", json!(30)),
    ];
    let mut events = json!({});
    for event in ["Stop", "UserPromptSubmit", "PreToolUse"] {
        let group = |index| json!({"matcher": "", "hooks": [{"type": "command", "command": format!("./é {index}")}]});
        if random.bool() {
            events[event] = (0..random.usize(1..4)).map(group).collect();
        }
    }
    members.extend((events != json!({})).then_some(("hooks", events)));
    random.shuffle(&mut members);
    members.truncate(random.usize(0..8));
    members.into_iter().collect()
}

fn document(seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    let (value, newline) = (settings(&mut random), pick(&mut random, &["\n", "\r\n"]));
    let mut writer = Writer {
        random: random.fork(),
        newline,
        indent: pick(&mut random, &["  ", "    ", "\t", ""]),
        colon: pick(&mut random, &[": ", ":", " : "]),
        inline_from: random.usize(0..8),
        sloppy: random.u8(..4) == 0,
    };
    let text = writer.write(&value, 0) + pick(&mut random, &["", newline]);
    pick(&mut random, &[Encoding::Utf8, Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Le]).encode(&text)
}

fn is_subsequence(part: &[u8], whole: &[u8]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|byte| rest.any(|other| other == byte))
}

#[test]
fn the_splice_only_inserts_and_takes_out_exactly_that() {
    for seed in 0..1500 {
        let bytes = document(seed);
        let original = Document::parse(&bytes);
        let group = edit::group("", json!({"type": "command", "command": "new \"one\""}));
        let added = original.patched(&[edit::append_group(&original, "UserPromptSubmit", group).unwrap()]).unwrap();
        assert!(is_subsequence(&bytes, &added.to_bytes()), "seed {seed}");
        assert!(!original.text.contains('\r') || !added.text.replace("\r\n", "").contains('\n'), "seed {seed}");
        let handlers = handler::all(&added.value);
        let new = handlers.iter().find(|handler| handler.action().starts_with("new")).unwrap();
        assert_eq!(
            added.patched(&edit::remove_handlers(&added, &[&new.pointer])).unwrap().to_bytes(),
            bytes,
            "seed {seed}"
        );
    }
}

#[test]
fn any_handlers_can_be_removed_and_the_others_stay() {
    for seed in 0..1500 {
        let (original, mut random) = (Document::parse(&document(seed)), Rng::with_seed(seed));
        let (doomed, kept): (Vec<_>, Vec<_>) = handler::all(&original.value).into_iter().partition(|_| random.bool());
        let pointers: Vec<_> = doomed.iter().map(|handler| &*handler.pointer).collect();
        let result = original.patched(&edit::remove_handlers(&original, &pointers)).unwrap();
        let left = handler::all(&result.value);
        assert!(
            left.len() == kept.len() && kept.iter().all(|one| left.iter().any(|other| one.is_like(other))),
            "seed {seed}"
        );
    }
}

#[test]
fn damaged_documents_are_refused_or_edited_correctly() {
    for seed in 0..6000 {
        let (mut bytes, mut random) = (document(seed / 4), Rng::with_seed(seed));
        let at = random.usize(..bytes.len());
        let damage = pick(&mut random, &["", ",", "\"", "\\ud83d", "\\", "//", "\u{FEFF}", "\n", "{}", "\u{a0}", "\0"]);
        bytes.splice(at..at + random.usize(0..2), damage.bytes());
        let damaged = Document::parse(&bytes);
        match (&damaged.syntax_error, edit::append_group(&damaged, "Stop", json!({"hooks": []}))) {
            (Some(error), _) => {
                assert!(damaged.position(error.offset).0 <= damaged.text.lines().count() + 1, "seed {seed}")
            }
            (None, Ok(operation)) if damaged.value.is_object() => {
                assert!(damaged.patched(&[operation]).is_ok(), "seed {seed}")
            }
            _ => {}
        }
    }
}

#[test]
fn add_twice_remove_and_undo_keep_every_byte() {
    let sandbox = Sandbox::new();
    let odd = [
        "",
        " \n",
        "{ }",
        "{\n}\n",
        r#"{"hooks": null}"#,
        r#"{"hooks": {"UserPromptSubmit": [ ]}}"#,
        r#"{"a": "\ud83d"}"#,
    ];
    for original in (0..25).map(document).chain(odd.map(Vec::from)) {
        let path = sandbox.write(USER, &original);
        let bytes = || std::fs::read(&path).unwrap();
        sandbox.add("secret-guard");
        let added = bytes();
        sandbox.add("secret-guard");
        assert_eq!(bytes(), added);
        for (command, expected) in [("remove secret-guard", &original), ("undo", &added), ("undo", &original)] {
            sandbox.hookctl(&format!("{command} --yes")).exits(0);
            assert_eq!(&bytes(), expected, "{command}");
        }
    }
}

#[test]
fn of_duplicate_keys_the_last_is_edited_and_the_first_stays_dead() {
    let sandbox = Sandbox::new();
    let original = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "dead"}]}]}, "hooks": {}}"#;
    sandbox.write(USER, original);
    sandbox.add("secret-guard");
    sandbox.hookctl("undo --forget").exits(0);
    sandbox.hookctl("remove secret-guard --yes").exits(0);
    assert_eq!(sandbox.read(USER), original);
}
