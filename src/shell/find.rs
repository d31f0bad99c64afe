//! What `find` and `fd` match, and what they do with it.

use super::args::{Args, is_listed};
use super::command::Command;
use super::error::Error;
use super::word::Word;

/// Bounds the text of all the globs together.
const MAX_FOUND_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Search<'a> {
    /// Globs that cover every match, such as `src/**/*.o`.
    pub found: Vec<String>,
    /// Whether `-delete` removes anything that holds data.
    pub deletes: bool,
    /// The commands of `-exec`, with `{}` still in them.
    pub commands: Vec<&'a [Word]>,
}

impl<'a> Search<'a> {
    pub fn of(command: &'a Command) -> Result<Self, Error> {
        let words = command.arguments();
        if command.program().starts_with("fd") { Self::of_fd(words) } else { Self::of_find(words) }
    }

    fn of_find(words: &'a [Word]) -> Result<Self, Error> {
        let words = &words[words.iter().take_while(|word| is_listed("-H -L -P -E -x -s", &word.text)).count()..];
        let root_count = words.iter().take_while(|word| !word.text.starts_with(['-', '(', '!'])).count();
        let (roots, mut rest) = words.split_at(root_count);
        let mut search = Self::default();
        let mut names: Vec<String> = Vec::new();
        let (mut is_negated, mut only_empty, mut only_roots) = (false, false, false);
        // How many of `names` came before the test or group being read, and before the group that is open.
        let (mut before_test, mut before_group) = (0, None);
        let (mut negated_group, mut is_alternative) = (false, false);
        while let Some(word) = rest.split_off_first() {
            match word.text.as_str() {
                "!" | "-not" => {
                    is_negated = true;
                    continue;
                }
                "(" => (before_group, negated_group) = (Some(names.len()), is_negated),
                ")" => (before_test, negated_group) = (before_group.take().unwrap_or(0), false),
                "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-regex" | "-iregex" => {
                    let pattern = rest.split_off_first().filter(|_| !is_negated && !negated_group);
                    let Some(pattern) = pattern.map(|it| it.text.trim_start_matches("./").replace(".*\\.", "*."))
                    else {
                        is_negated = false;
                        continue;
                    };
                    match names.last_mut().filter(|_| !is_alternative) {
                        // Both tests must hold, so either covers the matches; a path says more than a name.
                        Some(earlier) if pattern.contains('/') => *earlier = pattern,
                        Some(_) => {}
                        None => names.push(pattern),
                    }
                    (before_test, is_alternative) = (names.len() - 1, false);
                }
                // `A -prune -o B` acts on B alone.
                "-prune" if rest.first().is_some_and(|next| is_listed("-o -or", &next.text)) => {
                    names.truncate(before_test)
                }
                "-o" | "-or" | "," => (is_alternative, only_empty) = (true, false),
                "-maxdepth" => only_roots = rest.first().is_some_and(|depth| depth.text == "0"),
                "-empty" | "-xtype" => only_empty = !is_negated,
                // Neither an empty file nor a link holds data.
                "-size" | "-type" if rest.first().is_some_and(|it| is_listed("0 0c l", &it.text)) => {
                    only_empty = !is_negated && !is_alternative;
                }
                "-delete" => search.deletes = !only_empty,
                "-exec" | "-execdir" | "-ok" | "-okdir" => {
                    let end = rest.iter().position(|word| is_listed("; +", &word.text)).unwrap_or(rest.len());
                    search.commands.push(&rest[..end]);
                    rest = &rest[end..];
                }
                _ => {}
            }
            is_negated = false;
        }
        let roots: Vec<&str> = roots.iter().map(|root| root.text.as_str()).collect();
        search.found = if only_roots { roots.into_iter().map(str::to_owned).collect() } else { globs(roots, names)? };
        Ok(search)
    }

    fn of_fd(words: &'a [Word]) -> Result<Self, Error> {
        let exec = words.iter().position(|word| is_listed("-x -X --exec --exec-batch", &word.text));
        let valued = "-e --extension -t --type -d --max-depth -E --exclude -S --size --changed-before --changed-within";
        let args = Args::parse(&words[..exec.unwrap_or(words.len())], valued);
        let mut names: Vec<String> = args.values("-e --extension").map(|extension| format!("*.{extension}")).collect();
        let pattern = args.texts().next().filter(|pattern| names.is_empty() && !matches!(*pattern, "" | "." | ".*"));
        names.extend(pattern.map(|pattern| pattern.replace(['^', '$', '\\'], "")));
        let commands = exec.map(|exec| &words[exec + 1..]).into_iter().collect();
        Ok(Self { found: globs(args.texts().skip(1).collect(), names)?, deletes: false, commands })
    }
}

fn globs(mut roots: Vec<&str>, mut names: Vec<String>) -> Result<Vec<String>, Error> {
    if roots.is_empty() {
        roots.push(".");
    }
    if names.is_empty() {
        names.push("*".to_owned());
    }
    let mut globs = Vec::new();
    let mut size = 0;
    for (root, name) in roots.iter().flat_map(|root| names.iter().map(move |name| (root, name))) {
        size += root.len() + name.len() + size_of::<String>();
        if size > MAX_FOUND_BYTES {
            return Err(Error::TooComplex);
        }
        globs.push(format!("{}/**/{name}", root.trim_end_matches('/')));
    }
    Ok(globs)
}
