//! What the model may do to a file that it has seen redacted.

use serde_json::{Value, json};

use crate::support::{Client, Sandbox, token};
use crate::{HOOKS_ALONE, bash, read, shown};

const PASSWORD: &str = "shop-Xk92mQ7vLp";

fn key_in_yaml(indent: &str) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let body = (0..6).map(|_| (0..64).map(|_| random.alphanumeric()).collect::<String>());
    let edge = |word: &str| format!("-----{word} RSA PRIVATE {}-----", "KEY");
    let lines = [edge("BEGIN")].into_iter().chain(body).chain([edge("END")]);
    lines.fold("name: shop\nkey: |\n".to_owned(), |text, line| format!("{text}{indent}{line}\n")) + "port: 80\n"
}

/// `.env` and `tls.yaml` have been read.
fn after_reading() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox.write(".env", format!("APP=shop\nDB_PASSWORD={PASSWORD}\nA={0}\nB={0}\nPORT=80\n", token(1)));
    sandbox.write("tls.yaml", key_in_yaml("  "));
    sandbox.write("example", "PORT=80\n");
    shown(&sandbox, "secret-guard", "tls.yaml");
    let redacted = shown(&sandbox, "secret-guard", ".env");
    (sandbox, redacted)
}

fn answer(sandbox: &Sandbox, (tool, input): (&str, Value)) -> Value {
    sandbox.fire("secret-guard", "PreToolUse", json!({"tool_name": tool, "tool_input": input}))["hookSpecificOutput"]
        .clone()
}

fn decision(sandbox: &Sandbox, call: (&str, Value)) -> String {
    answer(sandbox, call)["permissionDecision"].as_str().unwrap_or("pass").to_owned()
}

fn write(path: &str, content: &str) -> (&'static str, Value) {
    ("Write", json!({"file_path": path, "content": content}))
}

#[test]
fn a_write_must_keep_each_value_as_often_as_it_stands() {
    let (sandbox, redacted) = after_reading();
    let placeholder = redacted.lines().nth(2).unwrap().strip_prefix("A=").unwrap();
    let once = |other: &str| decision(&sandbox, write(".env", &redacted.replacen(placeholder, other, 1)));
    let short = format!("{}]", &placeholder[..placeholder.len() - 2]);
    for mangled in [&short, "[REDACTED:github-token]", &placeholder.to_lowercase(), "****", &format!("x{placeholder}")]
    {
        assert_eq!(once(mangled), "deny", "{mangled}");
    }
    assert_eq!([once(""), once("changeme"), once(&format!("\"{placeholder}\""))], ["ask", "ask", "pass"]);
}

#[test]
fn an_edit_may_not_reach_into_a_value() {
    let (sandbox, _) = after_reading();
    let edit = |old: &str, new: &str| {
        decision(
            &sandbox,
            ("Edit", json!({"file_path": ".env", "old_string": old, "new_string": new, "replace_all": true})),
        )
    };
    assert_eq!(
        [edit("shop", "store"), edit("shop", "my-shop"), edit("APP=shop", "APP=store")],
        ["deny", "deny", "pass"]
    );
}

#[test]
fn a_key_keeps_its_lines_and_can_be_indented_anew() {
    let (sandbox, _) = after_reading();
    let redacted = shown(&sandbox, "secret-guard", "tls.yaml");
    assert_eq!(redacted.matches("\n  [REDACTED:").count(), 8, "{redacted}");
    let restored = answer(&sandbox, write("tls.yaml", &redacted.replace("\n  ", "\n    ")));
    assert_eq!(restored["updatedInput"]["content"], key_in_yaml("    "));
    let mut lines = Vec::from_iter(redacted.lines());
    lines.swap(4, 5);
    assert_eq!(decision(&sandbox, write("tls.yaml", &lines.join("\n"))), "deny");
}

#[test]
fn a_command_is_judged_by_what_it_would_do() {
    let (sandbox, redacted) = after_reading();
    let cases = "\
        pass sed -i s/PORT=80/PORT=81/ .env
        pass sed -i '' -E -e 's|^(APP)=[a-z]+|\\1=store|' .env
        pass sed -i.orig '1d;$a X=1' tls.yaml .env
        pass perl -pi -e 's/^APP=.*/APP=store/' .env
        pass sed s/PORT/P/ .env > new && mv new .env
        pass grep -v ^PORT .env > new; mv new .env
        pass echo X=1 >> .env; chmod 600 .env; mv .env .env.local
        pass cp .env .env.old && rm .env
        pass cp -n example .env; echo '****' > example; rm -rf build
        pass grep -rn 'REDACTED:' . | head
        pass grep -c '[REDACTED:github-token:1a2b3c4d]' .env
        pass python3 app.py --env .env
        pass python3 -c \"json.dump(open('.env').read(), open('out.json', 'w'))\"
        pass grep -nF '[REDACTED:github-token:1a2b3c4d]' .env | awk -F: '{print $1}'
        deny sed -i 's/^DB_PASSWORD=.*/&!/' .env
        ask python3 -c \"import os; os.remove('.env')\"
        deny sed -i 5d tls.yaml
        deny sed -i s/shop/store/g .env
        deny grep -rl shop . | xargs sed -i s/shop/store/
        deny find . -name '*.yaml' -exec sed -i '5a x' {} +
        deny for f in .en*; do perl -pi -e s/shop/store/ $f; done
        deny sed -i 's/^A=.*/A=****/' .env
        deny printf 'A=[REDACTED]\\n' | tee .env
        deny cat .env | sed s/shop/store/ > new; cp new .env
        ask sed -i /^A=/d .env
        ask sed s/80/81/ .env > .env
        ask sed -i 's/a/b/w ran' .env
        ask sed -i '1e touch ran' .env
        ask perl -pi -e 's/A/@{[`touch ran`]}/' .env
        ask cp example .env
        ask rm tls.yaml
        ask cd .. && rm -r project
        ask python3 -c \"open('.env', 'w').write('')\"";
    for (expected, line) in cases.lines().map(|case| case.trim().split_once(' ').unwrap()) {
        assert_eq!(decision(&sandbox, bash(line)), expected, "{line}");
    }
    let heredoc =
        redacted.lines().map(|line| line.split_once('[').map_or(line.into(), |(name, _)| format!("{name}[REDACTED]")));
    assert_eq!(
        decision(&sandbox, bash(&format!("cat > .env <<'E'\n{}\nE", Vec::from_iter(heredoc).join("\n")))),
        "deny"
    );
    assert!(!sandbox.path("ran").exists() && sandbox.read(".env").contains(PASSWORD));
}

#[test]
fn a_file_that_was_not_seen_redacted_is_the_models_to_change() {
    let (sandbox, _) = after_reading();
    sandbox.write("other", token(2));
    assert_eq!(decision(&sandbox, bash("echo '****' > other")), "pass");
}

#[test]
fn notebooks_and_other_tools() {
    let (sandbox, _) = after_reading();
    let source = format!("key = '{}'", token(2));
    sandbox.write_json(
        "a.ipynb",
        &json!({"cells": [{"id": "one", "source": ["import os\n", source]}, {"id": "two", "source": "1"}]}),
    );
    let redacted = shown(&sandbox, "secret-guard", "a.ipynb");
    let line = &redacted[redacted.find("key = ").unwrap()..redacted.find("]'").unwrap() + 2];
    let edit = |cell: &str, source: &str, mode: &str| {
        ("NotebookEdit", json!({"notebook_path": "a.ipynb", "cell_id": cell, "new_source": source, "edit_mode": mode}))
    };
    assert_eq!(answer(&sandbox, edit("one", line, "replace"))["updatedInput"]["new_source"], source);
    let calls = [
        edit("one", "key = '[REDACTED]'", "replace"),
        edit("cell-0", "", "delete"),
        edit("one", "2", "insert"),
        edit("two", "2", "replace"),
        ("mcp__files__write_file", json!({"path": ".env", "content": "A=****"})),
        ("mcp__files__read_file", json!({"path": ".env"})),
    ];
    assert_eq!(calls.map(|call| decision(&sandbox, call)), ["deny", "ask", "pass", "pass", "deny", "pass"]);
}

#[test]
fn many_values_are_all_put_back() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    let original: String = (0..5000).map(|seed| format!("K{seed}={}\n", token(seed))).collect();
    sandbox.write("keys", &original);
    let restored = answer(&sandbox, write("keys", &(shown(&sandbox, "secret-guard", "keys") + "end")));
    assert_eq!(restored["updatedInput"]["content"], original + "end");
}

#[test]
fn a_loss_that_could_not_be_foreseen_is_told() {
    let sandbox = crate::with_env_file();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard");
    sandbox.write_script("setup", "#!/bin/sh\necho MODE=new > .env\n");
    let turn = client.with_tools(&[read(&sandbox, ".env"), bash("sed -i s/=80/=81/ .env"), bash("./setup")]);
    assert_eq!(turn.withholds(&token(1)).sends("is no longer in").output.text().matches("is no longer in").count(), 1);
}

#[test]
fn a_password_that_the_model_wrote_is_neither_hidden_nor_in_the_way() {
    for guard in ["secret-guard", HOOKS_ALONE] {
        let sandbox = Sandbox::new();
        let Some(client) = Client::start(&sandbox) else { return };
        sandbox.add(guard);
        let written = write(sandbox.path("app.ini").to_str().unwrap(), &format!("password = {PASSWORD}\nport = 80\n"));
        let tools = [written, bash("sleep 0.1; sed -i s/80/81/ app.ini"), bash("echo $((6*7))x")];
        client.with_tools(&tools).sends("42x").sends("port = 81").withholds("REDACTED");
    }
}
