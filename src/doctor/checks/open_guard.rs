use crate::client::Places;
use crate::client::names::SHELL_TOOL;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::hooks::privacy;
use crate::model::{Manifest, Options};
use crate::shell::is_listed;
use crate::sys::{files, json};

pub const CHECK: Check = Check {
    name: "open-guard",
    about: "A guard's options let everything through, so it runs and stops nothing.",
    bad: r#"secret-guard.toml: allow = [".*"]"#,
    good: r#"secret-guard.toml: allow = ["^sk_test_"]"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.installations().filter_map(|(hook, name, entry)| {
        let path = Places::options_file(entry.scope, hook.source.folder(), name);
        let options = Options::read(&Manifest::built_in(name).ok().filter(|it| it.guard)?, &path).ok()?;
        let key = ["allow", "allow_paths", "paths"].into_iter().find(|key| {
            let mut items = options.all().get(*key).into_iter().flat_map(json::strings);
            match *key {
                // The last pattern that matches decides.
                "paths" => items.last().and_then(|it| it.strip_prefix('!')).is_some_and(is_any_path),
                _ => items.any(|item| takes_all(name, key, item)),
            }
        })?;
        let text = files::read_text(&path).ok()?;
        let line = text.lines().position(|line| line.split([' ', '=']).next() == Some(key)).unwrap_or(0) + 1;
        let finding = Finding::warning(Place::Line(path, line), format!("`{key}` of {name} lets everything through"));
        Some(finding.so("the guard runs, and stops nothing").advise("name only what should pass").urgent())
    });
    findings.collect()
}

fn is_any_path(pattern: &str) -> bool {
    is_listed("* ** **/* / /** . ./ ./**", pattern)
}

fn takes_all(guard: &str, key: &str, item: &str) -> bool {
    let matches_any_text = || {
        regex::Regex::new(item)
            .is_ok_and(|it| ["Qx7mzKw2Lp9vRt4sNb8c", "k@v.jp 90315"].iter().all(|text| it.is_match(text)))
    };
    match key {
        "allow_paths" => is_any_path(item),
        _ if privacy::is_guard(guard) => matches_any_text(),
        _ => is_listed("* ** ... .* .+ ^.* ^.*$ ^.+", item) || item.strip_prefix(SHELL_TOOL) == Some("(*)"),
    }
}
