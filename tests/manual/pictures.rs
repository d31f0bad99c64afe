//! The README's pictures, taken from real runs.

use crate::assert_generated;
use crate::support::{Sandbox, token};

fn output(sandbox: &mut Sandbox, arguments: &str) -> String {
    sandbox.set("CLICOLOR_FORCE", "1");
    let [project, home] = [&sandbox.project, &sandbox.home].map(|path| path.to_str().unwrap());
    sandbox.hookctl(arguments).stdout.replace(project, "~/shop").replace(home, "~")
}

fn picture(text: &str) -> String {
    anstyle_svg::Term::new().min_width_px(860).render_svg(text)
}

/// The diff is cut short, and the table of times is left out.
#[test]
fn add() {
    let mut sandbox = Sandbox::new();
    sandbox.write("~/.claude/settings.json", "{\n  \"model\": \"opus\"\n}\n");
    let added = output(&mut sandbox, "add secret-guard pii-guard --yes");
    let shown = |line: &&str| !line.contains("\"command\"");
    let head: Vec<&str> = added.lines().take_while(shown).collect();
    let tail: Vec<&str> = added.lines().filter(|line| line.starts_with("Installed")).collect();
    let tested = output(&mut sandbox, &format!("test --prompt 'why is {} refused?'", token(1)));
    let text = format!(
        "$ hookctl add secret-guard pii-guard\n{}\n...\n{}\n\n$ hookctl test --prompt 'why is ghp_... refused?'\n{}",
        head.join("\n"),
        tail.join("\n"),
        tested.split_once("\n\n").unwrap().1
    );
    assert_generated("docs/images/add.svg", &picture(&text));
}

#[test]
fn doctor() {
    let mut sandbox = Sandbox::new();
    let settings = r#"{
  "hooks": {
    "PostToolUse": [
      { "matcher": "edit", "hooks": [{ "type": "command", "command": "date" }] }
    ],
    "Stop": [
      { "type": "command", "command": "date" }
    ]
  }
}"#;
    sandbox.write(".claude/settings.json", settings);
    assert_generated(
        "docs/images/doctor.svg",
        &picture(&format!("$ hookctl doctor\n{}", output(&mut sandbox, "doctor"))),
    );
}
