//! The README's pictures, taken from real runs.

use crate::assert_generated;
use crate::support::Sandbox;

fn picture(sandbox: &mut Sandbox, arguments: &str) -> String {
    sandbox.set("CLICOLOR_FORCE", "1");
    let output = sandbox.hookctl(arguments).stdout.replace(sandbox.project.to_str().unwrap(), "~/shop");
    anstyle_svg::Term::new().min_width_px(860).render_svg(&format!("$ hookctl {arguments}\n{output}"))
}

#[test]
fn add() {
    let mut sandbox = Sandbox::new();
    sandbox.write(".claude/settings.local.json", "{\n  \"permissions\": { \"allow\": [\"Read\"] }\n}\n");
    assert_generated(
        "docs/images/add.svg",
        &picture(&mut sandbox, "add --event Stop --command 'date >> ~/done.log' --yes"),
    );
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
    assert_generated("docs/images/doctor.svg", &picture(&mut sandbox, "doctor"));
}
