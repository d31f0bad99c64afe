//! Windows' own programs, restated as the Unix commands that do the same.

use super::paths::{inside, path};
use crate::shell::args::is_listed;
use crate::shell::command::Command;
use crate::shell::scope::Scope;
use crate::shell::word::Word;

/// For a program that PowerShell or cmd starts: `NPM.CMD` is `npm`.
pub fn plain_name(text: &str) -> String {
    let (folder, name) = text.split_at(text.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let name = name.to_lowercase();
    let bare = [".exe", ".cmd", ".bat", ".com"].iter().find_map(|ending| name.strip_suffix(ending));
    format!("{folder}{}", bare.unwrap_or(&name))
}

pub fn restate(command: &mut Command, scope: &Scope) {
    let known = ["robocopy", "xcopy", "taskkill", "icacls", "takeown"];
    let Some(program) = known.into_iter().find(|name| name.eq_ignore_ascii_case(command.program())) else { return };
    let line = Line::of(command.arguments());
    // Git Bash hands over its own paths, such as `/c/x`, translated.
    let file = |text: &str| {
        if text.starts_with('/') && command.written.is_none() { text.to_owned() } else { path(text, scope) }
    };
    let words = match (program, &line.operands[..]) {
        _ if line.has("? l") => return,
        ("robocopy", [from, to, names @ ..]) => robocopy(&line, &file(from), &file(to), names),
        ("xcopy", [from, rest @ ..]) => {
            vec!["cp".into(), "-r".into(), "--".into(), file(from), file(rest.first().unwrap_or(&"."))]
        }
        ("taskkill", _) => taskkill(&line),
        ("icacls", [target, ..]) if line.has("grant deny remove reset setowner inheritance") => {
            permissions(line.has("t"), file(target))
        }
        ("takeown", _) => permissions(line.has("r"), file(line.values("f").next().unwrap_or_default())),
        _ => return,
    };
    let own = std::mem::replace(&mut command.words, words.iter().map(|text| Word::literal(text)).collect());
    command.written.get_or_insert_with(|| own.into());
}

#[derive(Default)]
struct Line<'a> {
    /// Those before the first switch that takes a list.
    operands: Vec<&'a str>,
    /// Each in lower case, with the word after it.
    switches: Vec<(String, &'a str)>,
}

impl<'a> Line<'a> {
    fn of(words: &'a [Word]) -> Line<'a> {
        let (mut line, mut is_in_list) = (Line::default(), false);
        for (index, word) in words.iter().enumerate() {
            // Git Bash needs the slash doubled.
            let name = word.text.trim_start_matches(['/', '-']).split(':').next().unwrap_or_default().to_lowercase();
            let is_marked = word.text.starts_with(['/', '-']) && !name.is_empty() && !name.contains('/');
            if is_marked && !is_listed("tmp home etc usr var", &name) {
                is_in_list |= is_listed("xd xf", &name);
                line.switches.push((name, words.get(index + 1).map_or("", |next| &next.text)));
            } else if !is_in_list {
                line.operands.push(&word.text);
            }
        }
        line
    }

    fn has(&self, names: &str) -> bool {
        self.values(names).next().is_some()
    }

    fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.switches.iter().filter(move |(name, _)| is_listed(names, name)).map(|(_, value)| *value)
    }
}

fn robocopy(line: &Line, from: &str, to: &str, names: &[&str]) -> Vec<String> {
    let mirrors = line.has("mir purge");
    let mut words = vec!["rsync".to_owned(), "-a".to_owned()];
    words.extend(mirrors.then(|| "--delete".to_owned()));
    words.extend(line.has("mov move").then(|| "--remove-source-files".to_owned()));
    words.push("--".to_owned());
    let names = if names.is_empty() || mirrors { &[""] } else { names };
    words.extend(names.iter().map(|name| inside(from, name)).chain([inside(to, "")]));
    words
}

fn taskkill(line: &Line) -> Vec<String> {
    let filters = Vec::from_iter(line.values("fi").map(str::to_lowercase));
    let mut names = Vec::from_iter(filters.iter().filter_map(|filter| filter.strip_prefix("imagename eq ")));
    names.extend(line.values("im"));
    let is_narrowed = filters.iter().any(|filter| filter.starts_with("pid eq") || filter.starts_with("windowtitle eq"));
    if is_narrowed || line.has("pid") {
        return ["kill"].into_iter().chain(line.values("pid")).map(str::to_owned).collect();
    }
    end_by_name(if names.is_empty() && !filters.is_empty() { &["*"] } else { &names })
}

/// Ends every process with one of these names, which may have wildcards.
pub fn end_by_name(names: &[&str]) -> Vec<String> {
    let names = Vec::from_iter(names.iter().map(|name| name.trim_matches('*')));
    let words = if names.contains(&"") { vec!["-f", "."] } else { names };
    ["pkill"].into_iter().chain(words).map(str::to_owned).collect()
}

fn permissions(is_tree: bool, target: String) -> Vec<String> {
    ["setfacl"].into_iter().chain(is_tree.then_some("-R")).map(str::to_owned).chain([target]).collect()
}
