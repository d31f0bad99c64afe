//! An option that lists paths. People also write shell globs, several to a value, permission rules and regular
//! expressions there. As gitignore patterns these match nothing, so each value counts both as written and as meant.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::gitignore::Pattern;
use super::system::{System, split_drive, split_git_bash_drive};
use super::wildcard::{self, CHOICE_LIMIT};

const QUOTES: [char; 9] = ['"', '\'', '`', '“', '”', '‘', '’', '「', '」'];

/// Never fails: a value that [`check`] refuses counts as written.
pub fn patterns(system: System, values: &[String], project: &Path, home: &Path) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for value in values {
        let mut readings = meanings(value, system).unwrap_or_default();
        // `/c/x` starts at the project, but Git Bash prints a drive so.
        let is_drive = |text: &&String| system == System::Windows && split_git_bash_drive(text).is_some();
        readings
            .extend(Vec::from_iter(readings.iter().filter(is_drive).map(|it| format!("//{}", it.trim_matches('/')))));
        if !readings.contains(value) {
            readings.insert(0, value.clone());
        }
        // `app/[id]/page.tsx` is also the name of a file.
        let plain = readings.iter().filter(|text| text.contains('[')).map(|text| text.replace('[', "\\["));
        for text in plain.chain(readings.iter().cloned()) {
            let mut pattern = Pattern::on(system, &text, project, home);
            pattern.text.clone_from(value);
            patterns.push(pattern);
        }
    }
    patterns
}

/// Notes on the values that may not mean what they seem to, or an error for one that cannot work.
pub fn check(values: &[String], project: &Path, home: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for value in values {
        let meanings = match meanings(value, System::HERE) {
            Err(_) if project.join(value.trim_start_matches('/')).is_file() => continue,
            meanings => meanings.with_context(|| format!("`{value}`"))?,
        };
        if meanings != [value.as_str()] {
            notes.push(format!("`{value}` is read as `{}`.", meanings.join("`, `")));
        }
        notes.extend(meanings.iter().filter_map(|text| surprise(text, project, home)));
    }
    if !values.is_empty() && patterns(System::HERE, values, project, home).iter().all(|pattern| pattern.is_exception) {
        notes.push("Every path starts with `!`, which makes it an exception; list paths without it.".to_owned());
    }
    Ok(notes)
}

/// What a valid pattern does that its author may not expect.
fn surprise(text: &str, project: &Path, home: &Path) -> Option<String> {
    if System::HERE != System::Windows && split_drive(text).is_some_and(|(_, rest)| rest.starts_with('/')) {
        return Some(format!("`{text}` is on a drive of Windows, so it matches nothing on this system."));
    }
    let named: PathBuf =
        Path::new(text).iter().take_while(|it| !wildcard::has_wildcard(&it.to_string_lossy())).collect();
    let has_root = text.starts_with("//") || named.starts_with(project) || named.starts_with(home);
    if !has_root && named.strip_prefix("/").is_ok_and(|inside| !project.join(inside).exists()) && named.exists() {
        return Some(format!(
            "`{text}` starts at the project's root, as in .gitignore; for the disk's, write `/{text}`"
        ));
    }
    if text.strip_prefix('.').is_some_and(|it| it.chars().all(char::is_alphanumeric)) && !project.join(text).exists() {
        return Some(format!("`{text}` is read as a file's whole name; for an ending, write `*{text}`."));
    }
    (text.contains(' ') && !project.join(text.trim_start_matches('/')).exists())
        .then(|| format!("`{text}` is read as one name with spaces; put commas between several."))
}

/// The gitignore patterns that `value` stands for.
fn meanings(value: &str, system: System) -> Result<Vec<String>> {
    let mut meanings = Vec::new();
    let value = if system == System::Windows { with_windows_separators(value) } else { value.to_owned() };
    for item in value.lines().flat_map(items) {
        let (sign, body) = item.split_at(usize::from(item.starts_with('!') && !item.starts_with("!(")));
        let glob = as_glob(body)?;
        ensure!(
            wildcard::elements(&glob).all(|(_, element)| element != "["),
            "a `[` is not closed; close it, or write `\\[` if it is part of a name"
        );
        let choices = wildcard::expand_braces(&glob).with_context(|| match glob.matches('{').count() {
            open if open > glob.matches('}').count() => {
                "a `{` is not closed; close it, or write `\\{` if it is part of a name".to_owned()
            }
            _ => format!("its braces stand for over {CHOICE_LIMIT} patterns; use `*` for some of them"),
        })?;
        let names_something = |choice: &&String| !choice.trim_matches('/').is_empty();
        meanings.extend(choices.iter().filter(names_something).map(|choice| format!("{sign}{choice}")));
    }
    ensure!(!meanings.is_empty(), "it names nothing; `**` is every file");
    Ok(meanings)
}

/// The paths on one line, without the quotes, brackets, bullet and comment around them.
fn items(line: &str) -> Vec<&str> {
    let comment = line.match_indices('#').find(|(at, _)| match &line[..*at] {
        "" => line.starts_with("# "),
        before => before.ends_with(char::is_whitespace),
    });
    let line = line[..comment.map_or(line.len(), |(at, _)| at)].trim();
    let line = line.strip_prefix("- ").unwrap_or(line);
    let is_array = |inner: &&str| {
        inner.trim_start().starts_with(QUOTES) || inner.contains([',', '.', '*', '/']) && !inner.contains(']')
    };
    let line = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(is_array).unwrap_or(line);
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, element) in wildcard::elements(line) {
        match element {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            "," | ";" | "|" | "、" | "，" | "\t" if depth <= 0 => {
                pieces.push(&line[start..at]);
                start = at + element.len();
            }
            _ => {}
        }
    }
    pieces.push(&line[start..]);
    let words = pieces.into_iter().map(unwrapped).flat_map(|piece| match piece.split_whitespace().all(is_whole_path) {
        true => piece.split_whitespace().map(unwrapped).collect(),
        false => vec![piece],
    });
    words.collect()
}

/// Without quotes, and without the `Name(...)` of a permission rule.
fn unwrapped(piece: &str) -> &str {
    let piece = piece.trim().trim_matches(QUOTES);
    let is_name = |name: &str| name.starts_with(char::is_uppercase) && name.bytes().all(|it| it.is_ascii_alphabetic());
    let rule = piece.strip_suffix(')').and_then(|rest| rest.split_once('(')).filter(|(name, _)| is_name(name));
    rule.map_or(piece, |(_, path)| path.trim().trim_matches(QUOTES))
}

/// True of both words of `*.lock a.txt`, but not of the first of `docs/My Notes/a.txt`.
fn is_whole_path(word: &str) -> bool {
    let last = word.rsplit('/').next().unwrap_or(word);
    (last.is_empty() || last.contains(['*', '.'])) && !word.ends_with([',', '\\'])
}

/// One path in gitignore syntax with braces.
fn as_glob(text: &str) -> Result<String> {
    let homes = ["$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"];
    let text = match homes.iter().find_map(|home| text.strip_prefix(home)?.strip_prefix(['/', '\\'])) {
        Some(rest) => format!("~/{rest}"),
        None => text.to_owned(),
    };
    let variable = text.strip_prefix('$').and_then(|rest| rest.split_once('/')).map(|(name, _)| name);
    ensure!(
        variable.is_none_or(|name| name.contains(|letter: char| letter.is_lowercase() || letter == '.')),
        "variables are not expanded here; start with `/` for the project, or `~/` for the home folder"
    );
    ensure!(!text.contains("!("), "`!(...)` is not supported; list all, then each exception as `!PATTERN`");
    ensure!(!text.ends_with(":*"), "it looks like a rule for commands; list paths here, and commands in command-guard");
    let is_range = |rest: &str| rest.split('}').next().is_some_and(|it| it.contains("..") && !it.contains([',', '/']));
    ensure!(!text.split('{').skip(1).any(is_range), "ranges in braces are not supported; write `[1-3]` or `{{1,2,3}}`");
    let glob = if is_regex(&text) { regex_as_glob(&text)? } else { with_forward_slashes(&text) };
    // To git, `**.rs` crosses no folder.
    Ok(groups_as_braces(&glob.replace("/**.", "/**/*.")))
}

fn is_regex(text: &str) -> bool {
    let has_any_text = text.contains(".*") || text.contains(".+") && !text.contains(".+(");
    text.starts_with('^')
        || text.ends_with('$')
        || text.starts_with(".*/") && text.len() > 3
        || has_any_text && text.contains("\\.")
        || ["/.+", "\\d+", "\\w+", "\\d{", "(?"].iter().any(|sign| text.contains(sign))
}

/// On Windows a backslash is a separator whatever follows it, unless the value has slashes for that.
fn with_windows_separators(value: &str) -> String {
    let value = value.strip_prefix(r"\\?\").unwrap_or(value);
    let has_root = split_drive(value).is_some();
    if has_root || !value.contains('/') && !is_regex(value) { value.replace('\\', "/") } else { value.to_owned() }
}

/// A backslash before a letter escapes nothing, so it is Windows' separator, and so are the others.
fn with_forward_slashes(text: &str) -> String {
    let separates = |rest: &str| rest.is_empty() || rest.starts_with(|it: char| it.is_alphanumeric() || it == '*');
    if text.split('\\').skip(1).any(separates) { text.replace('\\', "/").replace("//", "/") } else { text.to_owned() }
}

/// `@(a|b)` and `(a|b)` as `{a,b}`. A group without a choice, as in `app/(auth)`, is a name.
fn groups_as_braces(text: &str) -> String {
    let Some((before, rest)) = text.rsplit_once('(') else { return text.to_owned() };
    let Some((group, after)) = rest.split_once(')') else { return text.to_owned() };
    if !group.contains('|') && !before.ends_with(['@', '+', '?']) {
        return format!("{}({rest}", groups_as_braces(before));
    }
    let or_nothing = if before.ends_with(['?', '*']) { "," } else { "" };
    let before = before.strip_suffix(['@', '+', '?']).unwrap_or(before);
    groups_as_braces(&format!("{before}{{{}{or_nothing}}}{after}", group.replace('|', ",")))
}

/// Covers the regular expressions that have a plain glob, such as `^src/.*\.rs$`.
fn regex_as_glob(regex: &str) -> Result<String> {
    let body = regex.trim_start_matches('^').trim_end_matches('$').replace(".+", ".*").replace("(?:", "(");
    let mut glob = String::new();
    for (at, element) in wildcard::elements(&body) {
        match element {
            "*" if body[..at].ends_with('.') => {}
            "." if body[at..].starts_with(".*") => glob.push('*'),
            "\\." | "\\/" | "\\-" => glob.push_str(&element[1..]),
            _ if element.starts_with(['\\', '*', '+', '?', '{', '^', '$']) => {
                bail!(
                    "it looks like a regular expression; write it as in .gitignore, such as `*.lock` or `db/**/*.sql`"
                )
            }
            _ => glob.push_str(element),
        }
    }
    let start = if regex.starts_with('^') || glob.starts_with('*') { "" } else { "*" };
    let end = if regex.ends_with('$') || glob.ends_with(['*', '/']) { "" } else { "*" };
    let glob = format!("{start}{glob}{end}");
    if glob.starts_with('*') && !glob.contains('/') {
        return Ok(glob);
    }
    // `.*` also crosses folders.
    let component = |name: &str| match name {
        "*" => "/**".to_owned(),
        _ if name.starts_with('*') => format!("/**/{name}"),
        _ => format!("/{name}"),
    };
    Ok(glob.split('/').map(component).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_value_loads(value in r#"[-aA語 \n/\\.*?+@!^$,|#:'「()\[\]{}]{0,20}"#) {
            let values = [value];
            let loads = |system| !patterns(system, &values, Path::new("/nowhere"), Path::new("/home")).is_empty();
            prop_assert!([System::Linux, System::Windows].into_iter().all(loads));
        }
    }
}
