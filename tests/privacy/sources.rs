//! A result is judged by where it came from.

use serde_json::json;

use crate::support::{Client, Sandbox, token};
use crate::{ADDRESS, bash, forget, output_of, read, result_of, shown};

const PASSWORD: &str = "Xk92mQ7vLp";

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard pii-guard");
    sandbox
}

/// A key, and a line from its middle.
fn private_key(seed: u64) -> (String, String) {
    let mut random = fastrand::Rng::with_seed(seed);
    let body = Vec::from_iter((0..12).map(|_| (0..64).map(|_| random.alphanumeric()).collect::<String>()));
    let edge = |word: &str| format!("-----{word} PRIVATE {}-----", "KEY");
    (format!("{}\n{}\n{}\n", edge("BEGIN"), body.join("\n"), edge("END")), body[6].clone())
}

#[test]
fn what_a_read_hides_is_hidden_in_every_view() {
    let rows = "ann,ann1\n".repeat(9);
    let (key, middle) = private_key(1);
    let files = [
        ("pod.yaml", "env:\n  - name: DB_PASSWORD\n    value: §\n".to_owned(), PASSWORD),
        ("Deployfile", "env:\n  - name: DB_PASSWORD\n    value: §\n".to_owned(), PASSWORD),
        ("dump.sql", "COPY public.u (id, password) FROM stdin;\n1\t§\n\\.\n".to_owned(), PASSWORD),
        ("pod.json", "{\n  \"name\": \"DB_PASSWORD\",\n  \"value\": \"§\"\n}\n".to_owned(), PASSWORD),
        ("app.xml", "<key>password</key>\n<string>§</string>\n".to_owned(), PASSWORD),
        ("seed.sql", "INSERT INTO u (name, password) VALUES\n('a', ''),\n('b', '§');\n".to_owned(), PASSWORD),
        ("my-users.csv", format!("name,password\r\n{rows}bob,§\r\n"), PASSWORD),
        ("phones.csv", format!("name,phone\n{rows}bob,§\n"), "6041928375"),
        ("app.yml", "db:\n  password: §\n".to_owned(), "sunflower"),
        ("key.pem", key.replace(&middle, "§"), &middle),
    ];
    for (name, text, value) in files {
        let sandbox = guarded();
        sandbox.git_init();
        let (path, start) = (format!("conf/{name}"), &value[..4]);
        sandbox.write(&path, text.replace('§', value));
        let number = text.lines().position(|line| line.contains('§')).unwrap() + 1;
        sandbox.sh("git add -A && git commit -qm add").exits(0);
        assert!(!shown(&sandbox, "secret-guard", &path).contains(value), "{name}");
        let check = |views: &str| {
            for view in views
                .lines()
                .map(|view| view.trim().replace('F', &path).replace('N', &number.to_string()).replace('S', start))
            {
                forget(&sandbox);
                sandbox.sh(&view).says(value);
                let shown = output_of(&sandbox, &view);
                assert!(!shown.contains(value) && shown.contains("[REDACTED:"), "{view}\n{shown}");
            }
        };
        check(
            "cat -n F\n nl F\n tail -n +N F\n sed -n Np F\n grep S F\n grep -rn S .\n grep -r -C1 S conf\n cd conf; grep -h S *
             git show\n git log -p\n git blame F\n git blame -L N,N F\n git grep S\n git show @:F | tail -n +N\n awk 1 < F | tail -n +N
             grep -rh S conf\n grep -rn S conf | uniq -c\n cd conf; grep -rn S .; cd ..; ls\n git ls-files | xargs grep S
             find conf -type f -exec tail -n +N {} +\n git grep --heading S\n git grep -h S\n git log --graph -p",
        );
        // From here on only git has the value.
        sandbox.write(&path, text.replace('§', &value.chars().rev().collect::<String>()));
        check(
            "git diff\n git diff -U0\n git diff --color\n git show @:F | sed -n Np\n git diff | grep S\n git diff | cat -n",
        );
        sandbox.sh("git commit -qam change").exits(0);
        check("git show -U0\n git grep -n S @~\n git blame -L N,N @~ -- F\n git show | grep S");
    }
}

#[test]
fn views_are_seen_through_with_no_file_at_hand() {
    let sandbox = guarded();
    let views = [
        "     1\t- name: DB_PASSWORD\n     2\t  value: §\n",
        "k8s/my-pod.yaml:7:- name: DB_PASSWORD\nk8s/my-pod.yaml-8-  value: §\n",
        "7:- name: DB_PASSWORD\n8-  value: §\n",
        "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: §\n+  value: other\n",
        "@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: other\n+  value: §\n",
        "+name,password\n+bob,§\n",
        "^1a2b3c4 (Ann Lee 2026-01-02 03:04:05 +0000 1) name,password\n5d6e7f8a (Ann Lee 2026-01-02 03:04:05 +0000 2) bob,§\n",
    ];
    for view in views.map(|view| view.replace('§', PASSWORD)) {
        forget(&sandbox);
        assert!(!result_of(&sandbox, "ssh far ./show", &view).contains(PASSWORD), "{view}");
    }
}

#[test]
fn a_key_keeps_the_gutters_of_its_view() {
    let sandbox = guarded();
    sandbox.write("a-b.pem", private_key(1).0);
    let shown = output_of(&sandbox, "grep -Hn -A20 BEGIN a-b.pem");
    assert!(
        shown.lines().count() == 14 && shown.lines().all(|line| line.starts_with("a-b.pem") && line.ends_with(']')),
        "{shown}"
    );
}

#[test]
fn a_part_of_a_key_in_the_real_client() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    let (key, middle) = private_key(1);
    let path = sandbox.write("key.txt", key);
    let grep = ("Grep", json!({"pattern": &middle[..4], "output_mode": "content"}));
    let tools =
        [("Read", json!({"file_path": path, "offset": 7, "limit": 3})), grep, bash("sed -n 7,9p key.txt; exit 1")];
    tools.iter().for_each(|tool| drop(client.with_tools(std::slice::from_ref(tool)).sends(&middle)));
    sandbox.add("secret-guard");
    for tool in tools {
        client.with_tools(&[tool]).withholds(&middle).sends("[REDACTED:private-key:");
    }
}

#[test]
fn keys_numbers_and_neighbours_in_structured_results() {
    let sandbox = guarded();
    let response = json!({ADDRESS: {"card": 4_929_015_873_624_017_u64, "count": 7}, "env": [{"name": "DB_PASSWORD", "value": PASSWORD}]});
    let answer =
        sandbox.fire("pii-guard", "PostToolUse", json!({"tool_name": "mcp__db__query", "tool_response": response}));
    let shown = answer["hookSpecificOutput"]["updatedToolOutput"].to_string();
    assert!(shown.matches("[REDACTED:").count() == 3 && shown.contains(r#""count":7"#), "{shown}");
}

#[test]
fn a_weak_value_in_a_test_or_a_manual_passes_and_a_strong_one_does_not() {
    let sandbox = guarded();
    let text = format!("a_password: s3cret\nb_password: {PASSWORD}\nc: {}\nd: bob@gmail.com\ne: {ADDRESS}\n", token(1));
    for (file, hidden) in
        [("auth_test.go", 3), ("spec/data/a.yml", 3), ("README.md", 3), ("app.yml", 5), ("latest.yml", 5)]
    {
        sandbox.write(file, &text);
        for view in [
            format!("cat {file}"),
            format!("grep -rn : . | grep ^./{file}"),
            format!("git diff --no-index /dev/null {file}; true"),
        ] {
            forget(&sandbox);
            assert_eq!(output_of(&sandbox, &view).matches("[REDACTED:").count(), hidden, "{view}");
        }
        forget(&sandbox);
        assert_eq!(shown(&sandbox, "secret-guard", file).matches("[REDACTED:").count(), hidden, "{file}");
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
}

#[test]
fn the_mod_lets_pass_what_the_hooks_have_excused_or_allowed() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::start(&sandbox) else { return };
    sandbox.add("secret-guard --set allow_paths=keys/");
    sandbox.write("tests/a.yml", "password: s3cret\n");
    sandbox.write("keys/a.txt", format!("key {}\n", token(1)));
    let grep = ("Grep", json!({"pattern": "key", "output_mode": "content"}));
    client
        .with_tools(&[read(&sandbox, "tests/a.yml"), bash("cat tests/a.yml; exit 1"), grep])
        .sends(&token(1))
        .withholds("REDACTED");
}

#[test]
fn the_authors_of_a_repository_pass_but_not_the_people_in_its_commits() {
    let sandbox = guarded();
    sandbox.git_init();
    let author = "r.okafor@mailbox.org";
    sandbox.write("a.txt", "a\n");
    let message = format!("Mend the login of {ADDRESS}\n\nSigned-off-by: R O <{author}>");
    sandbox.sh(&format!("git add -A; git commit -q --author 'R O <{author}>' -m '{message}'")).exits(0);
    for view in [
        "log",
        "log --graph",
        "show --format=fuller",
        "shortlog -se @",
        "blame -e a.txt",
        "log --format='%h %ae %s'",
        "cat-file -p @",
    ] {
        forget(&sandbox);
        let shown = output_of(&sandbox, &format!("git {view}"));
        assert!(shown.contains(author) && !shown.contains(ADDRESS), "{view}\n{shown}");
    }
}

#[test]
fn so_do_those_that_a_forge_reports() {
    let sandbox = guarded();
    let answer = format!(r#"{{"authors":[{{"email":"r.okafor@mailbox.org"}}],"body":"ask {ADDRESS}"}}"#);
    assert_eq!(result_of(&sandbox, "gh pr view 2 --json commits", &answer).matches("[REDACTED:").count(), 1);
    assert_eq!(result_of(&sandbox, "curl -s shop.io/posts", &answer).matches("[REDACTED:").count(), 2);
}

#[test]
fn the_cookie_of_an_app_on_this_machine_passes() {
    let sandbox = guarded();
    let header = "set-cookie: _shop_key=Zq7vb2Lm9Tz4Xk92mQ7vLpR5; path=/";
    assert_eq!(result_of(&sandbox, "curl -si http://localhost:4000/", header), header);
    assert_ne!(result_of(&sandbox, "curl -si https://shop.io/?from=localhost", header), header);
    assert_ne!(result_of(&sandbox, "curl -si https://localhost.shop.io/", header), header);
}

#[test]
fn a_file_is_found_whatever_its_name() {
    for name in ["my app.yaml", "(auth)/[id].yaml", "a,b.yaml", "設定 1.yaml"] {
        let sandbox = guarded();
        sandbox.git_init();
        sandbox.write(name, format!("- name: DB_PASSWORD\n  value: {PASSWORD}\n"));
        for view in
            ["grep -rn value . --exclude-dir .git", "git add -A; git grep -n value", "git diff --cached -U0 | tail -1"]
        {
            forget(&sandbox);
            assert!(output_of(&sandbox, view).contains("value: [REDACTED:"), "{name}: {view}");
        }
    }
}

#[test]
fn one_command_or_a_likely_name_does_not_excuse_the_rest() {
    let sandbox = guarded();
    let (weak, customer) = ("password: Summer2024!", format!("customer {ADDRESS}"));
    let cookie = "set-cookie: _shop_key=Zq7vb2Lm9Tz4Xk92mQ7vLpR5; path=/";
    let cases = [
        (
            weak,
            "grep -v test prod.yml\n pytest -q; cat prod.yml\n ssh test cat app.conf\n kubectl get cm; cat README.md",
        ),
        (weak, "cat feature-flags.yml\n cat template.yaml\n cat spec.yaml\n cat dist.config.yml"),
        (cookie, "grep -v 127.0.0.1 cap.log\n grep -v test cap.log"),
        (
            &customer,
            "git config user.email; cat users.txt\n cat security.log\n cat setup.log\n git log --format=%ae%n%s",
        ),
    ];
    for (output, line) in cases.iter().flat_map(|(output, lines)| lines.lines().map(move |line| (output, line))) {
        forget(&sandbox);
        assert!(result_of(&sandbox, line, output).contains("[REDACTED:"), "{line}");
    }
    let log = "1a2b3c4 add credentials\n9f3c1ab07de34f6288b1c5d0e7a4f9215be20c7d\n";
    for (output, line) in
        [(weak, "cd a && npm test | tail"), (weak, "cat App.Tests/a.cs"), (log, "git log -1; git rev-parse @")]
    {
        forget(&sandbox);
        assert_eq!(result_of(&sandbox, line, output), output, "{line}");
    }
}

#[test]
fn json_that_names_a_value_from_afar() {
    let sandbox = guarded();
    for answer in [
        json!({"Parameter": {"Name": "/prod/db/password", "Type": "SecureString", "Value": PASSWORD}}),
        json!({"columns": ["user", "password"], "rows": [["a", PASSWORD]]}),
        json!({"password": {"value": PASSWORD}}),
        json!([{"Value": PASSWORD, "Key": "DB_PASSWORD"}]),
        json!({"passwords": [PASSWORD]}),
    ] {
        forget(&sandbox);
        assert!(!result_of(&sandbox, "./ask", &format!("{answer:#}")).contains(PASSWORD), "{answer}");
    }
}
