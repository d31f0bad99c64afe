//! format-on-edit with the real formatters.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::format_on_edit::{edit, installed};
use crate::support::{Sandbox, have};

/// A project with `files`, and with `program` on its PATH.
fn project(program: &str, files: &[(&str, &str)]) -> Option<Sandbox> {
    let mut sandbox = have(program).then(|| installed(""))?;
    let folder = if program == "rustfmt" {
        // rustup's launcher would look for its toolchain in the sandbox.
        let sysroot = Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout;
        PathBuf::from(String::from_utf8(sysroot).unwrap().trim()).join("bin")
    } else {
        which::which(program).unwrap().parent().unwrap().to_owned()
    };
    sandbox.set("PATH", format!("{}:{}", folder.display(), sandbox.env["PATH"]));
    files.iter().for_each(|(name, text)| drop(sandbox.write(name, text)));
    Some(sandbox)
}

#[track_caller]
fn gives(sandbox: &Sandbox, name: &str, raw: &str, expected: &str) {
    assert_eq!(edit(sandbox, name, raw), (Value::Null, expected.to_owned()), "{name}");
}

/// It formats with either line ending and under any path, and silently leaves the folder `excluded` alone.
#[track_caller]
fn behaves(program: &str, files: &[(&str, &str)], extension: &str, [raw, tidy]: [&str; 2], excluded: Option<&str>) {
    let Some(sandbox) = project(program, files) else { return };
    gives(&sandbox, &format!("a.{extension}"), raw, tidy);
    gives(&sandbox, &format!("app/[id]/(a b)/-c.{extension}"), &raw.replace('\n', "\r\n"), &tidy.replace('\n', "\r\n"));
    if let Some(folder) = excluded {
        gives(&sandbox, &format!("{folder}/deep/a.{extension}"), raw, raw);
    }
}

const RUST: [&str; 2] = ["fn  a(){b();}\n", "fn a() {\n    b();\n}\n"];
const SCRIPT: [&str; 2] = ["a( 1 )\nb()\n", "a(1);\nb();\n"];
const ASSIGNMENTS: [&str; 2] = ["a  =1\nb=2\n", "a = 1\nb = 2\n"];

#[test]
fn rustfmt() {
    behaves("rustfmt", &[("rustfmt.toml", "newline_style = 'Auto'\nignore = ['gen']\n")], "rs", RUST, Some("gen"));
}

#[test]
fn rustfmt_formats_the_one_file_in_its_edition() {
    let files = [
        ("Cargo.toml", "[workspace.package]\nedition = \"2024\"\n"),
        ("a/Cargo.toml", "[package]\nedition.workspace = true\n"),
        ("old/Cargo.toml", "[package]\nname = \"old\"\n"),
        ("rustfmt.toml", "tab_spaces = 2\n"),
        ("a/src/child.rs", "fn  b( ){}"),
    ];
    let Some(sandbox) = project("rustfmt", &files) else { return };
    gives(&sandbox, "a/src/lib.rs", "mod child;async fn a(){b();}", "mod child;\nasync fn a() {\n  b();\n}\n");
    assert_eq!(sandbox.read("a/src/child.rs"), "fn  b( ){}");
    assert_eq!(edit(&sandbox, "a/src/lib.rs", "fn (").1, "fn (");
    gives(&sandbox, "old/src/lib.rs", "fn  async( ){}", "fn async() {}\n");
}

#[test]
fn a_project_that_asks_for_lf_gets_it() {
    let [raw, tidy] = RUST.map(|text| text.replace('\n', "\r\n"));
    let files = [
        ("Cargo.toml", ""),
        ("unix/rustfmt.toml", "newline_style = \"Unix\"\n"),
        (".editorconfig", "[*.sh]\nend_of_line = lf\n[lf/**.{rs,go}]\nend_of_line = LF\n"),
    ];
    let Some(sandbox) = project("rustfmt", &files) else { return };
    gives(&sandbox, "a.rs", &raw, &tidy);
    gives(&sandbox, "unix/a.rs", &raw, RUST[1]);
    gives(&sandbox, "lf/src/a.rs", &raw, RUST[1]);
}

#[test]
fn black() {
    for setting in [
        "exclude = '^/gen/$'",
        "extend_exclude = 'gen'",
        "force-exclude = '''\n/(\n  gen  # generated\n | other\n)/\n'''",
    ] {
        behaves("black", &[("pyproject.toml", &format!("[tool.black]\n{setting}\n"))], "py", ASSIGNMENTS, Some("gen"));
    }
    let files = [("pyproject.toml", "[tool.black]\n"), (".gitignore", "gen/\n")];
    behaves("black", &files, "py", ASSIGNMENTS, Some("gen"));
    behaves("black", &files, "py", ASSIGNMENTS, Some("build"));
}

#[test]
fn what_pre_commit_excludes_is_left_alone() {
    for settings in [
        "exclude: ^gen/\nrepos:\n- hooks:\n  - id: black\n",
        "repos:\n- hooks:\n  - id: black\n    exclude: |\n      (?x)^(\n        gen/.*\n      )$\n",
        "repos:\n- hooks:\n  - id: other\n    exclude: a\n  - id: black\n    files: ^a\n",
    ] {
        behaves("black", &[(".pre-commit-config.yaml", settings)], "py", ASSIGNMENTS, Some("gen"));
    }
}

#[test]
fn ruff() {
    behaves("ruff", &[("ruff.toml", "extend-exclude = ['gen']\n")], "py", ASSIGNMENTS, Some("gen"));
}

#[test]
fn shfmt() {
    for section in ["gen/**", "gen", "{other,gen}/**.sh"] {
        let settings = format!("[*.sh]\nshell_variant = bash\n[{section}]\nignore = true\n");
        behaves("shfmt", &[(".editorconfig", &settings)], "sh", ["a   b\nc\n", "a b\nc\n"], Some("gen"));
    }
}

#[test]
fn deno() {
    behaves("deno", &[("deno.json", r#"{"fmt": {"exclude": ["gen"]}}"#)], "ts", SCRIPT, Some("gen"));
}

#[test]
fn biome() {
    behaves("biome", &[("biome.json", r#"{"files": {"includes": ["**", "!gen"]}}"#)], "ts", SCRIPT, Some("gen"));
}

#[test]
fn prettier() {
    behaves("prettier", &[(".prettierrc", "{}"), (".prettierignore", "gen\n")], "ts", SCRIPT, Some("gen"));
}

#[test]
fn taplo() {
    behaves("taplo", &[("taplo.toml", "exclude = ['gen/**']\n")], "toml", ASSIGNMENTS, Some("gen"));
}

#[test]
fn stylua() {
    behaves("stylua", &[("stylua.toml", ""), (".styluaignore", "gen/\n")], "lua", ASSIGNMENTS, Some("gen"));
}

#[test]
fn clang_format() {
    let files = [(".clang-format", "BasedOnStyle: LLVM\n"), (".clang-format-ignore", "gen/**\n")];
    behaves("clang-format", &files, "c", ["int  a;\nint b ;\n", "int a;\nint b;\n"], Some("gen"));
}

#[test]
fn gofmt() {
    behaves("gofmt", &[("go.mod", "")], "go", ["package  a\n", "package a\n"], Some("vendor"));
}

#[test]
fn terraform() {
    behaves("terraform", &[(".terraform.lock.hcl", "")], "tf", ASSIGNMENTS, None);
}

#[test]
fn what_a_run_over_the_whole_project_would_pass_over_is_left_alone() {
    let ignoring = ("sub/.gitignore", "gen");
    behaves("black", &[("pyproject.toml", "[tool.black]"), ignoring], "py", ASSIGNMENTS, Some("sub/gen"));
    behaves("ruff", &[("ruff.toml", ""), ignoring], "py", ASSIGNMENTS, Some("sub/gen"));
    behaves("deno", &[("deno.json", r#"{"fmt": {"include": ["./a.js", "app/"]}}"#)], "js", SCRIPT, Some("other"));
    let modules = ("lib.rs", "#[rustfmt::skip]\npub mod made;\nmod a;\n");
    behaves("rustfmt", &[("Cargo.toml", ""), modules], "rs", RUST, Some("made"));
}

#[test]
fn prettier_takes_over_from_biome_and_heeds_only_the_files_own_overrides() {
    let overrides = r#"{"overrides": [{"files": "*.{sh,ts}", "options": {"endOfLine": "lf"}}]}"#;
    let files = [("biome.json", r#"{"formatter": {"enabled": false}}"#), (".prettierrc", overrides)];
    let Some(sandbox) = project("prettier", &files) else { return };
    let [raw, tidy] = SCRIPT.map(|text| text.replace('\n', "\r\n"));
    gives(&sandbox, "a.js", &raw, &tidy);
    gives(&sandbox, "a.ts", &raw, SCRIPT[1]);
}
