use crate::support::{Sandbox, token};
use crate::{ADDRESS, with_env_file};

#[test]
fn it_names_file_line_and_kind_but_no_value() {
    let sandbox = with_env_file();
    sandbox.write("docs/clean.txt", "nothing here");
    sandbox.hookctl("scan docs/clean.txt").exits(0);
    sandbox.hookctl("scan .").exits(1).says(".env:2: github").lacks(&token(1));
    let found = sandbox.hookctl_with("scan --json", format!("a\n\n{ADDRESS}")).exits(1).lacks(ADDRESS).json();
    assert!(found["findings"][0]["line"] == 3 && found["findings"][0]["kind"] == "email");
    sandbox.hookctl_with("scan --guard secret-guard", ADDRESS).exits(0);
    sandbox.hookctl("scan missing").exits(1).says("cannot read missing");
}

#[test]
fn masking_changes_nothing_else_and_follows_installed_options() {
    let sandbox = Sandbox::new();
    sandbox.add("word-guard pii-guard --set words=nightjar --set kinds=card");
    let text = |secret: &str, word: &str| {
        [b"\x82\xa0\r\n", secret.as_bytes(), b" \xff ", word.as_bytes(), b" ", ADDRESS.as_bytes()].concat()
    };
    sandbox.write("log", text(&token(1), "Nightjar"));
    sandbox.sh("hookctl scan --mask log > masked").exits(1);
    assert_eq!(std::fs::read(sandbox.path("masked")).unwrap(), text("****", "****"));
    sandbox.write("wide", hookctl::sys::files::Encoding::Utf16Le.encode(&token(1)));
    sandbox.hookctl("scan wide").exits(1);
}
