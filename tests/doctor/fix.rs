use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{PROJECT, PROMPT, USER, command, diagnosis, on};

#[test]
fn after_a_fix_the_client_runs_the_hook_and_undo_takes_all_of_it_back() {
    let sandbox = Sandbox::named("with space ");
    let Some(client) = Client::start(&sandbox) else { return };
    let script = "#!/bin/sh\r\necho \"MARK-$1\"\r\n";
    let path = sandbox.write("hooks/mark.sh", script);
    let settings = r#"{
	"model": "opus",
	"Hooks": {
		"userPromptSubmit": [
			{ "type": "command", "command": "./hooks/mark.sh one" },
			{ "hooks": [{ "command": "$CLAUDE_PROJECT_DIR/hooks/mark.sh two", "timeout": "5" }] },
			{ "type": "command", "command": "./hooks/mark.sh one" },
		],
	},
}"#;
    sandbox.write(PROJECT, settings);
    client.prompt("hello").withholds("MARK");
    sandbox.hookctl("doctor --fix").exits(1).says("--yes");
    assert_eq!(sandbox.read(PROJECT), settings);

    sandbox.hookctl("doctor --fix --yes --strict").exits(0).says("new mode 755").says("All is well");
    assert!(
        sandbox.read(PROJECT).starts_with("{\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"UserPromptSubmit\": [\n")
    );
    assert_eq!(sandbox.read(PROJECT).matches("mark.sh one").count(), 1);
    client.prompt("hello").sends("MARK-one").sends("MARK-two");

    sandbox.hookctl("undo --yes").exits(0);
    assert_eq!((sandbox.read(PROJECT), sandbox.read(&path)), (settings.to_owned(), script.to_owned()));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o111, 0);
}

#[test]
fn it_never_guesses() {
    let sandbox = Sandbox::new();
    sandbox.write_script("a.sh", "#!/bin/sh\n");
    let group = json!([{"hooks": [command("true")]}]);
    let unclear = [
        "{\"hooks\": {}, // mine\n}".to_owned(),
        json!({"hooks": {"Stopp": group}}).to_string(),
        json!({"hooks": {"Stop": [{"command": "true", "files": "*.rs"}]}}).to_string(),
        on("Stop", command("./missing.sh")).to_string(),
        on("Stop", command("./a.sh 'see ./a.sh'")).to_string(),
        on(PROMPT, command("sh -c '$CLAUDE_PROJECT_DIR/a.sh'")).to_string(),
    ];
    for settings in unclear {
        sandbox.write(PROJECT, &settings);
        sandbox.hookctl("doctor --fix --yes").says("nothing was changed");
        assert_eq!(sandbox.read(PROJECT), settings);
        assert_ne!(diagnosis(&sandbox), "", "{settings}");
    }
}

#[test]
fn wiped_hooks_come_back_and_removed_ones_do_not() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard command-guard pii-guard");
    sandbox.hookctl("remove pii-guard --yes").exits(0);
    sandbox.write(USER, r#"{"model": "opus"}"#);
    sandbox.add("prompt-log");
    sandbox.hookctl("doctor").says("secret-guard was installed here").says("command-guard was").lacks("pii-guard was");
    sandbox.hookctl("remove command-guard --yes").says("gone already");
    sandbox.hookctl("doctor --fix --yes").exits(0);
    let settings = sandbox.read(USER);
    assert!(
        settings.contains("opus")
            && settings.contains("run secret-guard --scope")
            && !settings.contains("command-guard")
    );
    sandbox.hookctl("doctor").lacks("wiped-hook");
}

#[test]
fn a_miscased_event_joins_the_right_one() {
    let sandbox = Sandbox::new();
    let [a, b, c] = ["true a", "true b", "true c"].map(|text| json!({"hooks": [command(text)]}));
    sandbox.write_json(PROJECT, &json!({"hooks": {"stop": [b, c], "Stop": [a]}}));
    sandbox.hookctl("doctor --fix --yes --strict").exits(0);
    assert_eq!(sandbox.read_json(PROJECT), json!({"hooks": {"Stop": [a, b, c]}}));
}

#[test]
fn another_branch_is_no_wipe() {
    let sandbox = Sandbox::new();
    sandbox.git_init();
    sandbox.add("command-guard --scope project");
    sandbox.sh("git switch -qc guards && git add -A && git commit -qm guards && git switch -q main").exits(0);
    assert_eq!(diagnosis(&sandbox), "");
    sandbox.write(PROJECT, "{}");
    assert_eq!(diagnosis(&sandbox), "warning:wiped-hook");
}
