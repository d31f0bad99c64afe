//! What a command line would make of the files that hold hidden values.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;

use super::revision::{After, Revision};
use super::stream_editor::Editor;
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::shell::{self, Args, Change, Command, Effect, RedirectKind, UNKNOWN, is_listed};
use crate::sys::wildcard::Globbing;
use crate::sys::{files, git, paths, wildcard};

const SEARCHERS: &str =
    "grep egrep fgrep rg ag ack find cd ls cat head tail wc sort uniq cut awk tr nl echo true xargs findstr";
const INTERPRETERS: [&str; 7] = ["python", "node", "ruby", "perl", "php", "deno", "bun"];
const CHANGING_CALLS: &str = r#"'w' "w" 'w+' "w+" 'wb' "wb" 'r+' "r+" write_text write_bytes writeFile File.write put_contents inplace
    os.remove unlink shutil. rmSync"#;
const BACKUP_ENDINGS: [&str; 5] = [".bak", ".orig", ".tmp", ".old", "~"];

/// Whether the line does no more than look for things.
pub fn only_searches(commands: &[Command]) -> bool {
    let searches = |command: &Command| match command.program() {
        "git" => {
            Args::parse(command.arguments(), "-C").texts().next().is_some_and(|verb| is_listed("grep log diff", verb))
        }
        program => is_listed(SEARCHERS, program) || shell::is_pipeline_filter(program),
    };
    let writes = |command| shell::changes(command).iter().any(|change| change.text != "/dev/null");
    !commands.is_empty() && commands.iter().all(|command| searches(command) && !writes(command))
}

/// `shown` are the files that the model has seen redacted, and `is_at_stake` tells of any other with its text.
pub fn revisions(
    commands: &[Command],
    site: &Site,
    shown: &[PathBuf],
    is_at_stake: &dyn Fn(&Path, &str) -> bool,
) -> Vec<Revision> {
    let mut disk = Disk { commands, site, shown, is_at_stake, originals: IndexMap::new(), written: IndexMap::new() };
    commands.iter().filter(|command| !command.is_remote).for_each(|command| disk.run(command));
    let Disk { originals, written, .. } = disk;
    let is_copied = |path: &PathBuf, text: &str| {
        written.iter().any(|(other, it)| other != path && matches!(it, After::Text(copy) if copy == text))
    };
    let revision = |(path, before): (PathBuf, Option<String>)| {
        let (before, after) = (before?, written.get(&path)?.clone());
        (matches!(after, After::Text(_)) || !is_copied(&path, &before)).then_some(Revision { path, before, after })
    };
    originals.into_iter().filter_map(revision).collect()
}

/// The files as the line has left them so far.
struct Disk<'a> {
    commands: &'a [Command],
    site: &'a Site,
    shown: &'a [PathBuf],
    is_at_stake: &'a dyn Fn(&Path, &str) -> bool,
    /// Of each file that was looked at, its text if it holds hidden values.
    originals: IndexMap<PathBuf, Option<String>>,
    written: IndexMap<PathBuf, After>,
}

impl Disk<'_> {
    fn run(&mut self, command: &Command) {
        let is_restore = Git::of(command).is_some_and(|git| git.verb == "restore");
        for change in shell::changes(command).iter().filter(|change| change.text != "/dev/null" && !is_restore) {
            for path in self.targets(change, command.globbing()) {
                if let Some(after) = self.outcome(command, change, &path) {
                    self.written.insert(path, after);
                }
            }
        }
        for path in Git::of(command).and_then(|git| git.discarded()).unwrap_or_default() {
            let shown = self.shown.iter().filter(|shown| shown.starts_with(&path)).cloned();
            for path in Vec::from_iter(shown.chain([path.clone()])) {
                if self.original(&path).is_some() {
                    let committed = committed_text(&path).map_or(After::Deleted, After::Text);
                    self.written.insert(path, committed);
                }
            }
        }
        if INTERPRETERS.iter().any(|name| command.program().starts_with(name)) {
            let code = shell::joined(command.arguments()) + command.input.as_deref().unwrap_or_default();
            for path in changed_by_code(&code).map(|name| paths::real(&shell::normalize(&command.path(name)))) {
                if self.original(&path).is_some() {
                    self.written.insert(path, After::Unknown);
                }
            }
        }
    }

    /// A path that is only partly known may be any of the files that were shown.
    fn targets(&self, change: &Change, globbing: Globbing) -> Vec<PathBuf> {
        let written = shell::normalize(&change.path);
        let text = written.to_string_lossy();
        let deletes = matches!(change.effect, Effect::Delete | Effect::DeleteTree);
        let mut paths = self.site.with_glob_matches(&written, globbing).unwrap_or_default();
        paths.retain(|path| !(deletes && path.is_symlink()));
        paths = paths.iter().map(|path| paths::real(path)).collect();
        let key = |text: &str| globbing.system.key(&globbing.system.with_slashes(text)).into_owned();
        let pattern = key(&text).replace(UNKNOWN, "*").replace("/**/", "*");
        let is_open = text.contains("**") || text.contains(UNKNOWN) && change.effect == Effect::Edit;
        let is_covered = |shown: &&PathBuf| {
            let arrives_over =
                |path: &PathBuf| Some(change.source.as_ref()?.join(shown.strip_prefix(path).ok()?).is_file());
            change.effect == Effect::Replace && paths.iter().any(|path| arrives_over(path) == Some(true))
                || is_open && wildcard::matches(&pattern, &key(&shown.to_string_lossy()))
                || deletes
                    && paths
                        .iter()
                        .any(|path| *shown == path || change.effect == Effect::DeleteTree && shown.starts_with(path))
        };
        let mut covered = Vec::from_iter(self.shown.iter().filter(is_covered).cloned());
        let is_backup = |path: &PathBuf| BACKUP_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending));
        covered
            .extend(paths.into_iter().filter(|path| !deletes || !is_backup(path) || self.written.contains_key(path)));
        covered.sort();
        covered.dedup();
        covered
    }

    /// `None` where every value stays as it is.
    fn outcome(&mut self, command: &Command, change: &Change, path: &Path) -> Option<After> {
        let redirect =
            command.redirects.iter().find(|it| it.target.text == change.text && it.kind != RedirectKind::Read);
        let only_adds = is_listed("tee sponge touch cp mv ln install unzip", command.program());
        match change.effect {
            Effect::Permissions | Effect::PermissionsOfTree | Effect::MoveAway => return None,
            // Added to a last line that has no end, a text joins its value.
            Effect::Edit if redirect.is_some() => {
                let text = self.text(path).filter(|text| !text.ends_with('\n'))?;
                return Some(After::Text(text + &self.printed(command)?));
            }
            Effect::Edit if only_adds => return None,
            _ => self.original(path),
        };
        let text = match change.effect {
            Effect::Delete | Effect::DeleteTree => return Some(After::Deleted),
            Effect::Wipe => Some(String::new()),
            Effect::Edit => self.text(path).and_then(|text| Editor::of(command)?.apply(&text)),
            Effect::Overwrite => {
                // The shell empties the file before the command can read it.
                if command.program() != "sponge" {
                    self.written.insert(path.to_owned(), After::Text(String::new()));
                }
                self.printed(command).filter(|_| redirect.is_none_or(|redirect| redirect.descriptor == 1))
            }
            _ => match Vec::from_iter(Args::parse(command.arguments(), "").texts())[..] {
                [source, _] if is_listed("cp mv", command.program()) => {
                    let source = paths::real(&shell::normalize(&command.path(source)));
                    self.text(&source).or_else(|| {
                        files::read_lossy(&source, files::SIZE_LIMIT).filter(|_| !self.written.contains_key(&source))
                    })
                }
                _ => None,
            },
        };
        Some(text.map_or(After::Unknown, After::Text))
    }

    fn original(&mut self, path: &Path) -> Option<&String> {
        let read = || files::read_lossy(path, files::SIZE_LIMIT).filter(|text| (self.is_at_stake)(path, text));
        self.originals.entry(path.to_owned()).or_insert_with(read).as_ref()
    }

    /// Only of files that matter, so that no other is edited on trial.
    fn text(&mut self, path: &Path) -> Option<String> {
        match self.written.get(path) {
            Some(After::Text(text)) => Some(text.clone()),
            Some(_) => None,
            None => self.original(path).cloned(),
        }
    }

    fn printed(&mut self, command: &Command) -> Option<String> {
        let editor = Editor::of(command);
        let names = match (command.program(), &editor) {
            (_, Some(editor)) => editor.files.clone(),
            ("cat", _) if command.arguments().iter().all(|word| !word.text.starts_with('-')) => {
                command.arguments().iter().map(|word| word.text.as_str()).collect()
            }
            ("tee" | "sponge" | "set-content", _) => Vec::new(),
            _ => return shell::printed(command),
        };
        let from = command.redirects.iter().find(|redirect| redirect.kind == RedirectKind::Read);
        let names = if names.is_empty() { Vec::from_iter(from.map(|it| it.target.text.as_str())) } else { names };
        let input = match command.piped_from {
            _ if !names.is_empty() => {
                names.iter().map(|name| self.text(&paths::real(&shell::normalize(&command.path(name))))).collect()
            }
            Some(index) => self.printed(&self.commands[index]),
            None => command
                .input
                .as_deref()
                .filter(|text| command.written.is_none() || !text.contains(UNKNOWN))
                .map(str::to_owned),
        };
        editor.map_or(input.clone(), |editor| editor.apply(&input?))
    }
}

/// The strings in inline `code` that may name a file which it changes.
fn changed_by_code(code: &str) -> impl Iterator<Item = &str> {
    let strings = Vec::from_iter(code.split(['"', '\'']).filter(|text| !text.is_empty() && text.len() < 256).take(400));
    // Where each file is opened by its name, the mode that follows tells which are written.
    let is_mode = |text: &str| is_listed("w w+ wb r+", text);
    let opened = Vec::from_iter(strings.windows(3).filter(|it| it[1].trim() == "," && is_mode(it[2])).map(|it| it[0]));
    let calls: usize = CHANGING_CALLS.split_whitespace().map(|call| code.matches(call).count()).sum();
    if calls > opened.len() { strings } else { opened }.into_iter()
}

fn committed_text(path: &Path) -> Option<String> {
    let name = format!("HEAD:./{}", path.file_name()?.to_str()?);
    let bytes = git::output(git::command(path.parent()?)?.args(["cat-file", "blob", &name]), Duration::from_secs(2))?;
    Some(files::decode_lossy(&bytes).into_owned())
}
