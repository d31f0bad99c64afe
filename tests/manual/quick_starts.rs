//! The output in the Japanese and Korean quick starts, taken from real runs.

use std::fs;

use serde_json::json;

use crate::support::{Sandbox, token};
use crate::{assert_generated, in_repository};

/// `page` with `output` in the block below `<!-- output: NAME -->`.
fn with_output(page: String, (name, output): (&str, String)) -> String {
    let opening = format!("<!-- output: {name} -->\n```text\n");
    let (before, rest) = page.split_once(&opening).unwrap_or_else(|| panic!("no block for {name}"));
    format!("{before}{opening}{output}\n```{}", rest.split_once("```").unwrap().1)
}

#[test]
fn they_show_what_their_readers_see() {
    for language in ["ja", "ko"] {
        let mut sandbox = Sandbox::new();
        sandbox.set("LANG", language);
        let added = sandbox.add("secret-guard").stdout;
        let added = format!("{}\n...\n{}", added.split_once("\n\n").unwrap().0, added.lines().last().unwrap());
        let typed = json!({"event": "prompt.submit", "origin": {"kind": "composer"}, "texts": [token(1)]});
        let block = sandbox.hookctl_with("mod", typed.to_string()).json()["block"].take();
        sandbox.add("command-guard");
        let call = json!({"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}});
        let question =
            sandbox.fire("command-guard", "PreToolUse", call)["hookSpecificOutput"]["permissionDecisionReason"].take();
        let [block, question] = [block, question].map(|text| text.as_str().unwrap().to_owned());
        let path = format!("docs/quickstart.{language}.md");
        let page = fs::read_to_string(in_repository(&path)).unwrap();
        let outputs = [("add", added), ("block", block), ("question", question)];
        assert_generated(&path, &outputs.into_iter().fold(page, with_output));
    }
}
