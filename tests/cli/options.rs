use crate::support::{Sandbox, token};

const FILE: &str = "~/.claude/hookctl/secret-guard.toml";

#[test]
fn set_replaces_the_keys_named_and_keeps_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, "\u{FEFF}# ours\r\npatterns = ['a+b'] # why\r\n# noisy\r\nallow = \"one\"\r\n");
    sandbox.add("secret-guard --set allow=two --set allow=three");
    assert_eq!(
        sandbox.read(FILE),
        "\u{FEFF}# ours\r\npatterns = ['a+b'] # why\r\n# noisy\r\nallow = [\"two\", \"three\"]\r\n"
    );
    sandbox.add("secret-guard --set allow=two --set allow=three").says("No change");
    sandbox.add("secret-guard --set allow+=four --unset patterns");
    assert_eq!(sandbox.read(FILE), "\u{FEFF}# ours\r\n# noisy\r\nallow = [\"two\", \"three\", \"four\"]\r\n");
    sandbox.hookctl("show secret-guard").exits(0).says(r#"allow = ["two","three","four"]"#);
}

#[test]
fn bad_options_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.hookctl("add secret-guard --set 'patterns=(' --yes").exits(1);
    sandbox.hookctl("add secret-guard --set patterns --yes").exits(2).says("KEY=VALUE");
    assert!(!sandbox.path("~/.claude").exists());
    sandbox.write(FILE, "alow = ['x']");
    sandbox.hookctl("add secret-guard --yes").exits(1).says("did you mean `allow`");
    sandbox.add("secret-guard --unset alow");
}

#[test]
fn an_option_file_never_holds_a_secret() {
    let sandbox = Sandbox::new();
    let secret = token(1);
    sandbox.hookctl(&format!("add secret-guard --set patterns={secret} --yes")).exits(1).lacks(&secret);
    sandbox.add(&format!("secret-guard --set allow={secret}")).lacks(&secret);
    assert!(!sandbox.read(FILE).contains(&secret));
    assert!(sandbox.fire_prompt("secret-guard", &secret).is_null());
    assert_eq!(sandbox.fire_prompt("secret-guard", &token(2))["decision"], "block");
}

#[test]
fn remove_takes_options_along_unless_they_were_edited_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.add("secret-guard --set allow=x");
    sandbox.hookctl("remove secret-guard --yes").exits(0);
    assert!(!sandbox.path(FILE).exists());
    sandbox.hookctl("undo --yes").exits(0);
    sandbox.write(FILE, sandbox.read(FILE) + "# mine\n");
    sandbox.hookctl("remove secret-guard --yes").exits(0).says("stays");
    assert!(sandbox.read(FILE).contains("# mine"));
}

#[test]
fn a_value_that_would_guard_nothing_is_read_as_meant_or_refused() {
    let sandbox = Sandbox::new();
    for value in [
        "npm publish,git push",
        "npm publish; git push",
        r#"["npm publish"]"#,
        "npm {a,b}",
        "/npm publish/",
        "$ npm publish",
    ] {
        sandbox
            .hookctl(&format!("add command-guard --yes --set 'deny={value}'"))
            .exits(1)
            .says("would match no command");
    }
    for value in ["osprey,kite", "/osprey/i", r#""osprey""#, "osprey # note", "^osprey$"] {
        sandbox
            .hookctl(&format!("add word-guard --yes --set 'patterns={value}'"))
            .exits(1)
            .says("would not match")
            .lacks("osprey");
    }
    sandbox.add(r"secret-guard --set 'patterns=tk-\d{4,8}[,;]' --set 'patterns=a|b'");
    sandbox.add("pii-guard --set 'kinds=email, card'");
    assert_eq!(sandbox.read("~/.claude/hookctl/pii-guard.toml"), "kinds = [\"email\", \"card\"]\n");

    // One that an earlier release took still loads, and doctor names it.
    sandbox.write("~/.claude/hookctl/secret-guard.toml", "patterns = ['/tk-1/']");
    assert!(sandbox.fire_prompt("secret-guard", "hello").is_null());
    sandbox.hookctl("doctor").exits(1).says("guards nothing");
}
