//! The model's git commands: what they mean, and which files they would touch.

use std::path::{Path, PathBuf};
use std::process;
use std::time::Duration;

use crate::shell::{self, Args, Command, Word, is_listed};
use crate::sys::git::{self, Repository};
use crate::sys::paths;

/// Git has no alias by the name of one of its own commands.
const COMMON_VERBS: &str = "add blame branch checkout cherry-pick clean clone commit config diff fetch grep init log ls-files \
    merge mv pull push rebase remote reset restore rev-parse rm show stash status switch tag worktree";

/// Verbs, their short options that take a value, and the long options that the guards go by. Git takes any start of one.
const OPTIONS: [(&str, &str, &str); 14] = [
    ("add", "", "force all update dry-run"),
    ("branch", "u", "delete force"),
    ("checkout", "bB", "force ours theirs orphan patch pathspec-from-file track detach"),
    ("checkout-index", "", "force prefix all"),
    ("clean", "e", "dry-run interactive force"),
    ("commit", "mFCct", "all amend dry-run include only"),
    ("gc", "", "prune"),
    ("push", "o", "force force-with-lease delete dry-run mirror prune all tags"),
    ("reset", "", "hard merge"),
    ("restore", "s", "staged worktree source patch ours theirs"),
    ("rm", "", "force cached dry-run"),
    ("submodule", "", "force"),
    ("switch", "cC", "force force-create discard-changes create detach"),
    ("worktree", "bB", "force"),
];

pub struct Git<'a> {
    command: &'a Command,
    pub folder: PathBuf,
    /// What `--git-dir` or `GIT_DIR` names.
    git_dir: Option<&'a str>,
    /// What `-c` sets.
    pub settings: Vec<&'a str>,
    pub verb: &'a str,
    /// With each option written out, and each value apart from its option.
    pub words: Vec<Word>,
}

impl<'a> Git<'a> {
    pub fn of(command: &'a Command) -> Option<Git<'a>> {
        let (global, rest) = Args::parse_leading(command.arguments(), "-C -c --git-dir --work-tree --namespace");
        let (verb, rest) = rest.split_first().filter(|_| command.program() == "git")?;
        let folder = global
            .values("-C")
            .chain(global.value("--work-tree"))
            .fold(command.cwd.clone(), |it, next| command.path_from(&it, next));
        let (_, valued, long) = OPTIONS.iter().find(|(name, ..)| *name == verb.text).unwrap_or(&("", "", ""));
        let dashes = rest.iter().position(|word| word.text == "--").unwrap_or(rest.len());
        let words = rest[..dashes]
            .iter()
            .flat_map(|word| written_out(word, valued, long))
            .chain(rest[dashes..].iter().cloned());
        let assigned = command.assignments.iter().rfind(|(name, _)| name == "GIT_DIR").map(|(_, value)| &*value.text);
        Some(Git {
            command,
            git_dir: global.value("--git-dir").or(assigned),
            folder: shell::normalize(&folder),
            settings: global.values("-c").collect(),
            verb: &verb.text,
            words: words.collect(),
        })
    }

    /// The push that `gh repo create --push` makes.
    pub fn push_by_gh(command: &'a Command) -> Option<Git<'a>> {
        let pushes = command.program() == "gh" && command.arguments().iter().any(|word| word.text == "--push");
        let (folder, settings, words) = (command.cwd.clone(), Vec::new(), Vec::new());
        pushes.then_some(Git { command, folder, git_dir: None, settings, verb: "push", words })
    }

    pub fn may_be_alias(&self) -> bool {
        !is_listed(COMMON_VERBS, self.verb)
    }

    /// With a stored alias for a commit, a push or a switch written out.
    pub fn without_alias(self) -> Git<'a> {
        let name = format!("alias.{}", self.verb);
        let ask = || git::output(self.command()?.args(["config", "--get", &name]), Duration::from_secs(2));
        let printed = self.may_be_alias().then(ask).flatten();
        let meaning = String::from_utf8_lossy(&printed.unwrap_or_default()).into_owned();
        let mut words = meaning.split_whitespace().skip_while(|word| *word == "!git");
        let known = |word| ["commit", "push", "switch", "checkout"].into_iter().find(|it| *it == word);
        let Some(verb) = words.next().and_then(known) else { return self };
        Git { verb, words: words.map(Word::literal).chain(self.words).collect(), ..self }
    }

    /// The path that `text` names for this git.
    pub fn path(&self, text: &str) -> PathBuf {
        shell::normalize(&self.command.path_from(&self.folder, text))
    }

    /// A folder of the repository whose branches it changes.
    pub fn repository_folder(&self) -> PathBuf {
        self.git_dir.map_or_else(|| self.folder.clone(), |folder| self.path(folder))
    }

    /// `command` as if it had been written so.
    pub fn spelled_out(&self, command: &Command) -> Command {
        let words = ["git", self.verb].map(Word::literal).into_iter().chain(self.words.iter().cloned()).collect();
        Command { words, cwd: self.folder.clone(), ..command.clone() }
    }

    pub fn args(&self) -> Args<'_> {
        let valued = match self.verb {
            "commit" => "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup",
            "push" => "-o --push-option --repo --receive-pack",
            _ => "-b -B -c -C -e -s --source --exclude --conflict --orphan --create --force-create --onto",
        };
        Args::parse(&self.words, valued)
    }

    /// A git of the guard's own, in the same folder.
    pub fn command(&self) -> Option<process::Command> {
        git::command(&self.folder)
    }

    /// The paths of a `checkout` of files. `None` if it switches branches.
    pub fn checked_out(&self) -> Option<Vec<&str>> {
        let args = self.args();
        if self.verb != "checkout" || args.has("-b -B -t -p --orphan --track --detach --patch --help") {
            return None;
        }
        // A folder may share its name with a branch, which git would then choose.
        let is_file = |name: &str| {
            let seems_one =
                name.contains('*') || name.starts_with(['.', ':']) || name.ends_with('/') || has_file_ending(name);
            (seems_one || self.folder.join(name).exists())
                && !Repository::around(&self.folder).is_some_and(|it| it.has_ref(name))
        };
        let after_dashes =
            self.words.iter().position(|word| word.text == "--").map(|dashes| self.words.len() - dashes - 1);
        let texts = Vec::from_iter(args.texts());
        match texts[..] {
            _ if let Some(count @ 1..) = after_dashes => Some(texts[texts.len().saturating_sub(count)..].to_vec()),
            [only] if is_file(only) => Some(texts),
            [first, _, ..] => Some(texts[usize::from(!is_file(first))..].to_vec()),
            _ => None,
        }
    }

    /// The uncommitted and untracked files that it would discard, perhaps with a few more. `None` if git does not say.
    pub fn discarded(&self) -> Option<Vec<PathBuf>> {
        let (args, everywhere) = (self.args(), || vec![":/"]);
        let named =
            || if args.operands.is_empty() && self.verb != "clean" { everywhere() } else { args.texts().collect() };
        let (listing, paths) = match self.verb {
            "clean" if args.has("-n --dry-run") => return Some(Vec::new()),
            "clean" if args.has("-x") => ("ls-files -z --others --directory", named()),
            "clean" if args.has("-X") => ("ls-files -z --others --directory --ignored --exclude-standard", named()),
            "clean" => ("ls-files -z --others --exclude-standard", named()),
            "restore" if !args.has("-S --staged") || args.has("-W --worktree") => ("", named()),
            "checkout" if let Some(paths) = self.checked_out() => ("", paths),
            "checkout" | "switch" | "checkout-index"
                if args.has("-f --force --discard-changes --pathspec-from-file") =>
            {
                ("", everywhere())
            }
            "reset" if args.has("--hard --merge") => ("", everywhere()),
            "read-tree" if args.has("-u") => ("", everywhere()),
            _ => return Some(Vec::new()),
        };
        let paths = Vec::from_iter(paths.iter().map(|path| path.replace(shell::UNKNOWN, "*")));
        let Some(repository) = shell::is_known(&self.folder).then(|| Repository::around(&self.folder))? else {
            return Some(Vec::new());
        };
        // A folder that is not there yet holds nothing, but a command in it may reach the whole repository.
        if !self.folder.is_dir() {
            let reaches_out = listing.is_empty() && paths == [":/"];
            let root = paths::real(&repository.root);
            let names = if reaches_out { changed_files(&root, &paths)? } else { Vec::new() };
            return Some(names.iter().map(|name| root.join(name)).collect());
        } else if listing.is_empty() {
            return changed_files(&self.folder, &paths)
                .map(|names| names.iter().map(|it| paths::real(&repository.root).join(it)).collect());
        }
        let names = names(self.command()?.args(listing.split(' ')).arg("--").args(&paths))?;
        Some(names.iter().map(|name| shell::normalize(&paths::real(&self.folder).join(name))).collect())
    }
}

fn has_file_ending(name: &str) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    (1..=5).contains(&ending.len()) && ending != "x" && ending.bytes().all(|it| it.is_ascii_lowercase())
        || is_listed("Makefile Dockerfile", name)
}

fn written_out(word: &Word, valued: &str, long: &str) -> Vec<Word> {
    let respelled = |text: String| Word { text, raw: word.raw.clone() };
    if let Some(option) = word.text.strip_prefix("--") {
        let (start, value) = option.split_at(option.find('=').unwrap_or(option.len()));
        let whole =
            long.split(' ').find(|name| !start.is_empty() && name.starts_with(start) && !is_listed(long, start));
        return vec![whole.map_or(word.clone(), |name| respelled(format!("--{name}{value}")))];
    }
    match word
        .text
        .find(|letter| valued.contains(letter))
        .filter(|at| word.text.starts_with('-') && at + 1 < word.text.len())
    {
        Some(at) => vec![
            respelled(word.text[..=at].to_owned()),
            respelled(word.text[at + 1..].trim_start_matches('-').to_owned()),
        ],
        None => vec![word.clone()],
    }
}

/// What `git` prints, with a zero after each.
pub fn names(git: &mut process::Command) -> Option<Vec<PathBuf>> {
    let printed = git::output(git, Duration::from_secs(3))?;
    Some(printed.split(|byte| *byte == 0).filter(|name| !name.is_empty()).map(paths::from_bytes).collect())
}

/// The tracked files among `pathspecs` that are not as they were committed, from the repository's root.
pub fn changed_files(folder: &Path, pathspecs: &[impl AsRef<std::ffi::OsStr>]) -> Option<Vec<PathBuf>> {
    let status = "status --porcelain -z --untracked-files=no --no-renames --ignore-submodules --";
    let printed = git::output(git::command(folder)?.args(status.split(' ')).args(pathspecs), Duration::from_secs(3))?;
    Some(printed.split(|byte| *byte == 0).filter_map(|line| line.get(3..)).map(paths::from_bytes).collect())
}
