//! The paths that a command writes, moves or deletes.

use std::path::{Path, PathBuf};

use super::args::{Args, is_listed};
use super::command::{Command, RedirectKind};
use super::find::Search;
use super::word::{UNKNOWN, Word};
use crate::sys::system::{System, split_drive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Appends, edits in place or creates.
    Edit,
    /// Writes new contents over the old.
    Overwrite,
    /// Puts another file in its place.
    Replace,
    /// Leaves it empty or full of noise.
    Wipe,
    Delete,
    /// Deletes it with all that it holds.
    DeleteTree,
    MoveAway,
    /// Changes its owner or mode.
    Permissions,
    PermissionsOfTree,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Joined to the command's folder. It may hold globs, `..` and [`UNKNOWN`].
    pub path: PathBuf,
    /// The path as the command gives it.
    pub text: String,
    pub effect: Effect,
    /// What is copied or moved there. Of a folder, only the files that this has too are replaced.
    pub source: Option<PathBuf>,
}

/// What `command` itself changes, as far as its words tell. What it runs is a command of its own.
pub fn changes(command: &Command) -> Vec<Change> {
    let mut list = List { command, changes: Vec::new() };
    list.of_redirects();
    if !command.arguments().iter().take_while(|word| word.text != "--").any(|word| word.text == "--help") {
        list.of_program();
    }
    list.changes
}

struct List<'a> {
    command: &'a Command,
    changes: Vec<Change>,
}

impl<'a> List<'a> {
    fn add<T: AsRef<str>>(&mut self, effect: Effect, texts: impl IntoIterator<Item = T>) {
        for text in texts.into_iter().filter(|text| !matches!(text.as_ref(), "" | "-")) {
            let text = text.as_ref();
            self.changes.push(Change { path: self.command.path(text), text: text.to_owned(), effect, source: None });
        }
    }

    fn args(&self, valued: &str) -> Args<'a> {
        Args::parse(self.command.arguments(), valued)
    }

    fn of_redirects(&mut self) {
        let command = self.command;
        let prints_nothing = match command.program() {
            "" => command.assignments.is_empty() && command.input.is_none(),
            ":" | "true" => true,
            "echo" | "printf" => command.arguments().iter().all(|word| matches!(&*word.text, "" | "-n")),
            "set-content" => command.input.as_deref().is_none_or(|text| text.trim().is_empty()),
            "cat" => command.arguments().iter().any(|word| is_void(&word.text)),
            _ => false,
        };
        for redirect in &command.redirects {
            let effect = match redirect.kind {
                RedirectKind::Write if prints_nothing => Effect::Wipe,
                RedirectKind::Write => Effect::Overwrite,
                RedirectKind::Append => Effect::Edit,
                _ => continue,
            };
            self.add(effect, [&redirect.target.text]);
        }
    }

    fn of_program(&mut self) {
        let command = self.command;
        // On macOS `RM` is `rm`.
        let program = &*command.program().to_ascii_lowercase();
        match program {
            "rm" | "grm" | "unlink" | "srm" => self.of_removal(self.args("")),
            "rimraf" | "del-cli" | "premove" => self.add(Effect::DeleteTree, self.args("").texts()),
            "trash" | "trash-put" => self.add(Effect::MoveAway, self.args("").texts()),
            "shred" | "wipe" => self.add(Effect::Wipe, self.args("-n -s --iterations --size").texts()),
            "truncate" => {
                let args = self.args("-s -r --size --reference");
                let empties = args.value("-s --size") == Some("0");
                self.add(if empties { Effect::Wipe } else { Effect::Overwrite }, args.texts());
            }
            "find" | "gfind" => self
                .add(Effect::DeleteTree, Search::of(command).into_iter().filter(|s| s.deletes).flat_map(|s| s.found)),
            "mv" | "cp" | "install" | "ln" | "scp" => self.of_copy(program, command.arguments()),
            "rsync" => self.of_rsync(),
            "git" => match Args::parse_leading(command.arguments(), "-C -c").1 {
                [verb, rest @ ..] if verb.text == "mv" => self.of_copy("mv", rest),
                [verb, rest @ ..] if verb.text == "restore" && !self.args("").has("-S --staged") => {
                    self.add(Effect::Replace, Args::parse(rest, "-s --source").texts());
                }
                [verb, rest @ ..] if verb.text == "rm" && !self.args("").has("--cached -n --dry-run") => {
                    self.of_removal(Args::parse(rest, ""));
                }
                _ => {}
            },
            "dd" | "dcfldd" => {
                let operand = |key| command.arguments().iter().rev().find_map(|word| word.text.strip_prefix(key));
                self.add(
                    if operand("if=").is_some_and(is_void) { Effect::Wipe } else { Effect::Overwrite },
                    operand("of="),
                );
            }
            "tee" | "sponge" => {
                let args = self.args("");
                self.add(if args.has("-a --append") { Effect::Edit } else { Effect::Overwrite }, args.texts());
            }
            "touch" => self.add(Effect::Edit, self.args("-d -r -t --date --reference").texts()),
            "ed" | "ex" | "vi" | "vim" | "nvim" | "nano" | "patch" | "dos2unix" => {
                self.add(Effect::Edit, self.args("-c -i -p").texts());
            }
            "sed" | "gsed" | "perl" | "ruby" | "yq" | "awk" | "gawk" => {
                let is_sed = program.ends_with("sed");
                let args =
                    self.args(if is_sed { "-e -f --expression --file" } else { "-e -f --expression --file -I -M" });
                // `-I` is BSD's.
                if args.has("-i --in-place --inplace") || is_sed && args.has("-I") {
                    // Without -e or -f, the first operand is the program.
                    let files = args.texts().filter(|text| !text.is_empty());
                    self.add(Effect::Edit, files.skip(usize::from(!args.has("-e -f --expression --file"))));
                }
            }
            "curl" | "sort" => self.add(Effect::Replace, self.args("-o --output -X -H -d").values("-o --output")),
            "wget" => self.add(Effect::Replace, self.args("-O --output-document").values("-O --output-document")),
            "tar" => self.of_tar(),
            "qemu-img" if self.args("").texts().next() == Some("convert") => {
                self.add(Effect::Replace, self.args("-f -O -o").texts().last());
            }
            "unzip" => self.add(Effect::Edit, self.args("-d").value("-d")),
            "chmod" | "chown" | "chgrp" | "setfacl" | "chattr" => {
                let args = self.args("");
                let effect = if args.has("-R --recursive") { Effect::PermissionsOfTree } else { Effect::Permissions };
                // A mode such as `-x` is read as a flag, and then the first operand is already a path.
                self.add(effect, args.texts().skip(usize::from(args.operands.len() > 1)));
            }
            _ => {}
        }
    }

    fn of_removal(&mut self, args: Args) {
        self.add(if args.has("-r -R --recursive") { Effect::DeleteTree } else { Effect::Delete }, args.texts());
    }

    fn of_copy(&mut self, program: &str, words: &[Word]) {
        let valued = if program == "install" { "-t --target-directory -m -o -g" } else { "-t --target-directory -S" };
        let args = Args::parse(words, valued);
        let mut sources: Vec<&str> = args.texts().collect();
        let folder = args.value("-t --target-directory");
        let Some(target) = folder.or_else(|| sources.pop()).filter(|_| !sources.is_empty()) else { return };
        if program == "mv" {
            self.add(if target == "/dev/null" { Effect::DeleteTree } else { Effect::MoveAway }, &sources);
        }
        let effect = match sources[..] {
            _ if args.has("-n --no-clobber") || program == "ln" && !args.has("-f --force") => Effect::Edit,
            [source] if is_void(source) => Effect::Wipe,
            _ => Effect::Replace,
        };
        self.of_arrivals(effect, &sources, target, folder.is_some());
    }

    fn of_arrivals(&mut self, effect: Effect, sources: &[&str], target: &str, is_folder: bool) {
        let is_folder = is_folder || sources.len() > 1 || target.ends_with('/') || self.command.path(target).is_dir();
        let is_exact = !is_folder || target.len() > 4096 || self.args("").has("-T --no-target-directory");
        for source in sources.iter().take(if is_exact { 1 } else { usize::MAX }) {
            // These name a folder's contents. So does a last slash, to rsync and on a Mac.
            let slash_counts = self.command.program() == "rsync"
                || self.command.system == System::MacOs && self.command.program() == "cp";
            let is_contents = source.ends_with("/.") || *source == "." || source.ends_with('/') && slash_counts;
            let name =
                Path::new(source).file_name().filter(|_| !is_exact && !is_contents).map(|name| name.to_string_lossy());
            let earlier = self.changes.len();
            self.add(
                effect,
                [name.map_or(target.to_owned(), |name| format!("{}/{name}", target.trim_end_matches('/')))],
            );
            self.changes[earlier..].iter_mut().for_each(|change| change.source = Some(self.command.path(source)));
        }
    }

    fn of_tar(&mut self) {
        let args = self.args("-f --file -C");
        // The first word may be flags without a dash.
        let bare = self.command.arguments().first().filter(|word| !word.text.starts_with('-'));
        let mut operands = args.texts().skip(usize::from(bare.is_some()));
        let has = |letter| bare.is_some_and(|word| word.text.contains(letter));
        let archive = if has('f') { operands.next() } else { args.value("-f --file") };
        if has('c') || args.has("-c --create") {
            self.add(Effect::Replace, archive);
        }
        if args.has("--remove-files") {
            self.add(Effect::MoveAway, operands);
        }
    }

    fn of_rsync(&mut self) {
        let args =
            self.args("-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod --link-dest");
        let mut sources: Vec<&str> = args.texts().collect();
        let Some(target) = sources.pop().filter(|_| !args.has("-n --dry-run --list-only")) else { return };
        if args.has("--remove-source-files") {
            self.add(Effect::MoveAway, &sources);
        }
        if !args.has("--delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded") {
            return self.of_arrivals(Effect::Replace, &sources, target, false);
        }
        // `host:path` is in a place unknown.
        let on_host =
            target.split_once(':').filter(|_| self.command.system != System::Windows || split_drive(target).is_none());
        let target = on_host.map_or(target.to_owned(), |(_, path)| format!("{}/{path}", UNKNOWN));
        if sources.iter().any(|source| source.ends_with(['/', '.', '*'])) {
            self.add(Effect::DeleteTree, [format!("{}/*", target.trim_end_matches('/'))]);
        } else {
            self.of_arrivals(Effect::DeleteTree, &sources, &target, true);
        }
    }
}

fn is_void(source: &str) -> bool {
    is_listed("/dev/null /dev/zero /dev/random /dev/urandom", source)
}
