//! Values that are secrets for where they are kept, or because they were hidden before.

use serde_json::json;

use crate::support::{Client, Sandbox};
use crate::{bash, forget, output_of, reason, result_of};

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard");
    sandbox
}

fn is_hidden(sandbox: &Sandbox, value: &str) -> bool {
    let is_blocked = reason(&sandbox.fire_prompt("secret-guard", &format!("why is {value} refused?"))).is_some();
    assert_eq!(!result_of(sandbox, "./run", &format!("got {value}.")).contains(value), is_blocked, "{value}");
    is_blocked
}

#[test]
fn each_store_gives_its_values_away_and_hookctl_keeps_none() {
    let hex = "9f3c1ab07de34f6288b1c5d0e7a4f921";
    let stores = [
        (".env", "A=1\r\nexport DB_PASSWORD=§ # prod\r\n", "sunflower"),
        (".env.local", "\u{FEFF}API_TOKEN='§'\n", hex),
        ("apps/api/.env.production", "SMTP_PASS = \"§\"\n", "two words, #1"),
        (".env", "# OLD_SECRET=§\n", "ひみつの合言葉"),
        (".env", "DATABASE_URL=postgres://app:§@db/app\n", "Maple7harbor"),
        (".env", "API_TOKEN='§'  # don't share\n", hex),
        (".env", "export A=1 API_TOKEN=§;\n", hex),
        (".env", "API_TOKEN=${API_TOKEN:-§}\n", hex),
        (".env", "API_KEYS=old,§\n", hex),
        (".env", "AUTH_HEADER=\"Bearer §\"\n", hex),
        ("apps/a/b/c/.env", "GH_PAT: §\n", hex),
        (".env", "DB=Server=h;Password=§;\n", "Maple7harbor"),
        (".env", "DSN=app:§@tcp(h:3306)/db\n", "Maple7harbor"),
        (".env", "DB_PASSWORD=Cedar4river\n", "Q2VkYXI0cml2ZXI"),
        ("~/.pgpass", "db:7000:sales:report:§\n", "Maple7harbor42"),
        ("~/.netrc", "machine a.io login me password §\n", "marigold"),
        ("~/.npmrc", "//npm.acme.io/:_authToken=§\n", hex),
        ("~/.aws/credentials", "[default]\naws_secret_access_key = §\n", hex),
        ("~/.git-credentials", "https://me:§@git.acme.io\n", "Birch9valley"),
        ("~/.docker/config.json", r#"{"auths":{"a.io":{"auth":"bWU6Q2VkYXI0cml2ZXI="}}}"#, "Cedar4river"),
        ("~/.kube/config", "users:\n- user:\n    token: §\n", hex),
        ("~/.vault-token", "§\n", hex),
    ];
    for (file, text, value) in stores {
        let sandbox = guarded();
        assert!(!is_hidden(&sandbox, value), "{value}");
        sandbox.write(file, text.replace('§', value));
        sandbox.fire("secret-guard", "SessionStart", json!({}));
        assert!(is_hidden(&sandbox, value), "{file}");
        sandbox.sh(&format!("grep -rF '{value}' ~/.local/state")).exits(1);
    }
}

#[test]
fn common_words_samples_and_what_is_allowed_do_not_become_secrets() {
    let mut sandbox = guarded();
    sandbox.set("PWD", "/srv/Xk92mQ7vLp");
    sandbox.set("XDG_SESSION_ID", "Xk92mQ7vLq");
    let harmless = "SECRET_KEY=development\nUSE_TOKEN=true\nDB_PASSWORD=postgres\nTOKEN_TYPE=opaque99\nSECRETS_BACKEND=barbican\n\
        DB_USER=shopkeeper\nPOSTGRES_PASSWORD=shopkeeper\nKEY_FILE=certs/a1.pem\nAPI_TOKEN=${OTHER_1}\nSMTP_PASS=changeme\n";
    sandbox.write(".env", harmless);
    sandbox.write(".env.example", "DB_PASSWORD=marigold\n");
    let values = harmless.lines().map(|line| line.split_once('=').unwrap().1);
    for value in values.chain(["marigold", "/srv/Xk92mQ7vLp", "Xk92mQ7vLq"]) {
        assert!(!is_hidden(&sandbox, value), "{value}");
    }
    sandbox.write(".env", "DB_PASSWORD=sunflower\n");
    assert!(is_hidden(&sandbox, "sunflower") && !is_hidden(&sandbox, "sunflowers"));
    sandbox.add("secret-guard --set allow=^sunflower$");
    assert!(!is_hidden(&sandbox, "sunflower"));
}

#[test]
fn a_variable_of_the_client_is_hidden_on_every_route() {
    let mut sandbox = Sandbox::new();
    sandbox.set("DB_PASSWORD", "sun&flower");
    let Some(client) = Client::start(&sandbox) else { return };
    let tools =
        ["echo \"${DB_PASSWORD:-unset}\"", "echo $DB_PASSWORD; exit 1", "echo a?b=sun%26$(echo flower)"].map(bash);
    client
        .run("go", &tools, &["--permission-mode", "default", "--allowedTools", "Bash"])
        .sends("sun&flower")
        .sends("sun%26flower");
    sandbox.add("secret-guard");
    client.with_tools(&tools).withholds("sun&flower").withholds("sun%26flower").sends("[REDACTED:known-secret:");
}

#[test]
fn hidden_once_is_hidden_everywhere_in_that_conversation() {
    let sandbox = guarded();
    let shown = output_of(&sandbox, "printf 'password: Maple7harbor42\\nlogin as app with Maple7harbor42\\n'");
    assert_eq!(shown.matches("[REDACTED:password:").count(), 2, "{shown}");
    assert!(is_hidden(&sandbox, "Maple7harbor42") && !is_hidden(&sandbox, "Maple7harbor43"));
    sandbox.sh("grep -r Maple7 ~").exits(1);
    assert!(sandbox.fire_prompt("secret-guard", "[allow-secret] it is Maple7harbor42").is_null());
    assert!(!is_hidden(&sandbox, "Maple7harbor42"));
    forget(&sandbox);
    assert!(!is_hidden(&sandbox, "Maple7harbor42"));
}

#[test]
fn what_the_model_put_into_an_env_file_needs_no_hiding() {
    let sandbox = guarded();
    let call = json!({"file_path": sandbox.path(".env"), "content": "API_TOKEN=marigolds\n"});
    sandbox.fire("secret-guard", "PreToolUse", json!({"tool_name": "Write", "tool_input": call}));
    sandbox.write(".env", "API_TOKEN=marigolds\n");
    assert_eq!(output_of(&sandbox, "cat .env"), "API_TOKEN=marigolds\n");
}
