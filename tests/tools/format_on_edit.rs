use serde_json::{Value, json};

use crate::support::{Client, Sandbox};

/// Stands in for a formatter: it replaces its last argument with its own name.
const STAMP: &str = "#!/bin/sh\nfor file; do :; done\nbasename \"$0\" > \"$file\"\n";

pub fn installed(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add(&format!("format-on-edit {flags}"));
    sandbox
}

/// The hook's answer and the file's text, after the model wrote `text` to it.
pub fn edit(sandbox: &Sandbox, name: &str, text: &str) -> (Value, String) {
    let fields = json!({"tool_name": "Write", "tool_input": {"file_path": sandbox.write(name, text)}});
    (sandbox.fire("format-on-edit", "PostToolUse", fields), sandbox.read(name))
}

#[test]
fn a_formatter_must_be_both_chosen_and_installed() {
    let sandbox = installed("");
    sandbox.write_script("node_modules/.bin/prettier", STAMP);
    sandbox.write("../.prettierrc", "");
    assert_eq!(edit(&sandbox, "a.ts", "raw"), (Value::Null, "raw".into()));
    sandbox.write("package.json", r#"{"devDependencies": {"prettier": "3"}}"#);
    assert_eq!(edit(&sandbox, "src/a.ts", "raw").1, "prettier\n");
    assert_eq!(edit(&sandbox, "a.txt", "raw").1, "raw");
    assert_eq!(edit(&sandbox, "~/outside.ts", "raw").1, "raw");
    sandbox.write("web/biome.json", "{}");
    assert_eq!(edit(&sandbox, "web/a.ts", "raw"), (Value::Null, "raw".into()));
    sandbox.write_script("node_modules/.bin/biome", STAMP);
    assert_eq!(edit(&sandbox, "web/a.ts", "raw").1, "biome\n");
}

#[test]
fn the_users_formatter_gets_the_path_as_one_argument() {
    let sandbox = installed("--set 'formatters.txt=./stamp --flag' --set formatters.go=");
    sandbox.write_script("stamp", STAMP);
    assert_eq!(edit(&sandbox, "a b'; $(touch made) \".txt", "raw").1, "stamp\n");
    assert!(!sandbox.path("made").exists());
    sandbox.write("go.mod", "");
    sandbox.write_script("../bin/gofmt", STAMP);
    assert_eq!(edit(&sandbox, "a.go", "raw").1, "raw");
}

#[test]
fn a_failure_is_only_a_notice() {
    let sandbox = installed("--set 'formatters.txt=echo broken >&2; false'");
    let (answer, text) = edit(&sandbox, "a.txt", "raw");
    assert!(answer["systemMessage"].as_str().unwrap().contains("broken"), "{answer}");
    assert_eq!((answer.as_object().unwrap().len(), text.as_str()), (1, "raw"));
}

#[test]
fn the_client_gets_its_file_formatted() {
    let sandbox = installed("");
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.write(".prettierrc", "");
    sandbox.write_script("node_modules/.bin/prettier", STAMP);
    client.with_tools(
        &["a.js", "a.txt"].map(|name| ("Write", json!({"file_path": sandbox.path(name), "content": "raw"}))),
    );
    assert_eq!([sandbox.read("a.js"), sandbox.read("a.txt")], ["prettier\n", "raw"]);
}
