//! The commands that check proposes for a project.

use hookctl::hooks::Template;
use serde_json::json;

use crate::support::Sandbox;

/// Also checks that `add` takes what is proposed.
#[track_caller]
fn proposes(files: &[(&str, &str)], expected: &[&str]) {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, text)| drop(sandbox.write(name, text)));
    assert_eq!(Template::built_in("check").unwrap().propose(&sandbox.project), expected, "{files:?}");
    if !expected.is_empty() {
        sandbox
            .add(&format!("check {}", shlex::try_join(expected.iter().flat_map(|option| ["--set", option])).unwrap()));
    }
}

#[test]
fn scripts_run_through_the_package_manager_in_use() {
    let package = ("package.json", r#"{"scripts": {"test": "jest", "lint": "eslint ."}}"#);
    proposes(&[package], &["stop=npm test", "commit=npm run lint"]);
    proposes(&[package, ("../pnpm-lock.yaml", "")], &["stop=pnpm test", "commit=pnpm run lint"]);
    proposes(&[package, ("bun.lock", "")], &["stop=bun run test", "commit=bun run lint"]);
    let with_mark = "\u{feff}{\"packageManager\": \"yarn@4.1.0\", \"devDependencies\": {\"eslint\": \"9\"}}";
    proposes(&[("package.json", with_mark)], &["edit=yarn run eslint {file}"]);
    proposes(&[("package.json", "{")], &[]);
}

#[test]
fn placeholders_watchers_and_fixers_are_passed_over() {
    for script in [
        "echo \"Error: no test specified\" && exit 1",
        "",
        "jest --watchAll",
        "mocha -w",
        "vitest",
        "react-scripts test",
        "ng test",
        "nodemon --exec mocha",
        "npm run unit",
        "eslint --fix .",
    ] {
        let package = json!({"scripts": {"test": script, "unit": "jest --watch"}});
        proposes(&[("package.json", &package.to_string())], &[]);
    }
    for script in ["vitest run", "jest --watchAll=false", "jest -w 2", "ng test --watch=false", "echo start && jest"] {
        proposes(&[("package.json", &json!({"scripts": {"test": script}}).to_string())], &["stop=npm test"]);
    }
    let package = json!({"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "3"}});
    proposes(&[("package.json", &package.to_string())], &["stop=vitest run"]);
}

#[test]
fn each_language_has_its_usual_commands() {
    proposes(&[], &[]);
    proposes(&[("Cargo.toml", "")], &["stop=cargo test", "commit=cargo clippy"]);
    proposes(&[("go.mod", "")], &["stop=go test ./...", "commit=go vet ./..."]);
    proposes(&[("pyproject.toml", "[project]\nname = 'truffle'\n")], &[]);
    proposes(
        &[("pyproject.toml", "[tool.ruff]\n[tool.pytest.ini_options]\n"), ("uv.lock", "")],
        &[
            "edit=uv run ruff check --force-exclude {file}",
            "stop=uv run pytest",
            "commit=uv run ruff check --force-exclude .",
        ],
    );
}

#[test]
fn a_projects_own_recipes_come_first() {
    let makefile = ("Makefile", ".PHONY: test\r\nlint := a\r\ntests:\r\ntest: build\r\n\tcargo test --all\r\n");
    proposes(&[makefile, ("Cargo.toml", "")], &["stop=make test", "commit=cargo clippy"]);
    proposes(&[("justfile", "test *args:\n  a\n@lint:\n  b\n")], &["stop=just test", "commit=just lint"]);
    proposes(&[("justfile", "test name:\n  a\nlint:\n  cargo watch -x clippy\n")], &[]);
    proposes(&[("Taskfile.yml", "tasks:\n  lint:\n    cmds: [a]\n")], &["stop=task lint", "commit=task lint"]);
}

#[test]
fn add_installs_what_is_proposed_unless_options_are_given() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add check --yes").exits(1).says("must be set");
    sandbox.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    sandbox.add("check").says("proposed from this project").says(r#"stop = ["npm test"]"#);
    sandbox.add("check --set stop=true");
    sandbox.add("check").says("No change");
}
