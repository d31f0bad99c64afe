use crate::client::names::{MADE_UP_VARIABLES, PLUGIN_DATA_VARIABLE, PLUGIN_VARIABLE, PLUGIN_VARIABLES};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::Finding;
use crate::doctor::script::{Code, has_word};

pub const CHECK: Check = Check {
    name: "unset-variable",
    about: "A command or a script reads a variable that the client never sets. The event arrives as JSON on standard \
        input.",
    bad: r#""command": "prettier --write \"$<made-up variable>\"""#,
    good: r#""command": "jq -r .tool_input.file_path | xargs prettier --write""#,
    find,
};

/// What stands before a variable's name where a shell, Python, Node or Ruby reads it.
const READS: [&str; 9] =
    ["$", "${", "$env:", "environ[", "environ.get(", "getenv(", "process.env.", "process.env[", "ENV["];

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let findings = exam.code().filter_map(|(hook, code)| {
        let is_plugins = hook.source.has_plugin_folder();
        let is_given = |name: &str| {
            is_plugins && [PLUGIN_VARIABLE, PLUGIN_DATA_VARIABLE].contains(&name)
                || name.starts_with(PLUGIN_VARIABLES) && has_fallback(&code, name)
                || exam.variable(name).is_some()
                || code.lines().any(|(_, line)| assigns(line, name))
        };
        let (number, name) = code
            .lines()
            .find_map(|(number, line)| Some((number, made_up_names(line).find(|name| !is_given(name))?)))?;
        if name.starts_with(PLUGIN_VARIABLES) {
            let finding = Finding::warning(code.place(hook, number), format!("`{name}` is not set here"));
            return Some(
                finding
                    .so("it is always empty")
                    .advise(format!("only a plugin's hooks get {PLUGIN_VARIABLE}; write the path")),
            );
        }
        let finding = Finding::warning(code.place(hook, number), format!("the client never sets `{name}`"));
        Some(finding.so("it is always empty").advise("read the event's JSON from standard input"))
    });
    findings.collect()
}

/// A script that serves a plugin too will have one.
fn has_fallback(code: &Code, name: &str) -> bool {
    matches!(code, Code::Script(_)) || code.text().contains(&format!("{name}:-"))
}

fn made_up_names(line: &str) -> impl Iterator<Item = &str> {
    let joins = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let words =
        line.split(move |letter| !joins(letter)).filter(|word| word.len() > 8 && word.starts_with(char::is_uppercase));
    words
        .filter(|word| MADE_UP_VARIABLES.split(' ').chain([PLUGIN_VARIABLES]).any(|start| word.starts_with(start)))
        .filter(move |word| {
            line.match_indices(*word).any(|(at, _)| {
                let before = &line[..at];
                READS.iter().any(|read| {
                    before.ends_with(read)
                        || read.ends_with(['(', '[']) && before.trim_end_matches(['"', '\'']).ends_with(read)
                })
            })
        })
}

fn assigns(line: &str, name: &str) -> bool {
    let sets = line.split_once(&format!("{name}=")).is_some_and(|(before, value)| {
        !before.ends_with(['_', '$']) && !value.split(';').next().is_some_and(|it| it.contains(name))
    });
    sets || has_word(line, "read") && has_word(line, name) && !line.contains(&format!("${name}"))
}
