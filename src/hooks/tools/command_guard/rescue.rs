//! Saving what a line is about to destroy, so that `hookctl restore` can give it back.

use std::path::{Path, PathBuf};
use std::process;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::stakes::{self, Doom, Stakes};
use super::target::{Place, Target};
use crate::hooks::git::Git;
use crate::hooks::site::Site;
use crate::hooks::tools::excerpt::excerpt;
use crate::messages::{Message, message};
use crate::shell::{self, Change, Command, Effect, Error};
use crate::store::saved::{Name, Occasion};
use crate::sys::{self, program};
use crate::ui;

/// Short of the guard's own deadline, at which it could only deny.
const TIME_IN_ALL: Duration = Duration::from_millis(7000);

/// From here on the user is told of a save.
const MANY_FILES: usize = 3;
const MANY_BYTES: u64 = 100 * 1024;

#[derive(Default)]
pub struct Rescue {
    dooms: Vec<Doom>,
    /// What earlier commands of the line have moved, and where to.
    moves: Vec<(Doom, PathBuf)>,
    /// What they have stashed.
    stashed: Vec<Doom>,
    git_failed: bool,
    /// How many of the dooms are edits in place, which are too common for a notice.
    edits: usize,
}

impl Rescue {
    /// `is_questioned` says that the user is asked about this change, and may say yes by mistake.
    pub fn add_change(
        &mut self,
        change: &Change,
        command: &Command,
        site: &Site,
        is_questioned: bool,
    ) -> Result<(), Error> {
        let destroys = matches!(
            change.effect,
            Effect::Delete | Effect::DeleteTree | Effect::Wipe | Effect::Overwrite | Effect::Replace
        );
        let is_rewritten = change.effect == Effect::Edit
            && shell::is_listed("sed gsed perl", command.program())
            && command.arguments().iter().any(|word| word.text == change.text);
        // Git itself says what `git restore` discards.
        let is_gits = Git::of(command).is_some_and(|git| git.verb == "restore") && change.effect == Effect::Replace;
        if command.is_remote || change.text == "/dev/null" || is_gits || !destroys && !is_rewritten {
            return Ok(());
        }
        let target = Target::of(change, command, site)?;
        let is_tree = change.effect == Effect::DeleteTree || change.source.is_some();
        let source = change.source.clone().filter(|_| change.effect == Effect::Replace);
        let mut doom = Doom {
            base: target.base.clone(),
            globs: target.globs.clone(),
            globbing: command.globbing(),
            is_tree,
            source,
        };
        if command.arguments().iter().any(|word| word.text.ends_with("regex")) && doom.globs.len() > 1 {
            doom.globs = ["**", "*"].map(str::to_owned).into();
        }
        self.add_what_was_moved_to(&doom, site);
        if let Some(source) = change.source.as_ref().filter(|_| command.program() == "mv" || command.program() == "git")
        {
            let from = Change { path: source.clone(), effect: Effect::MoveAway, ..change.clone() };
            let from = Target::of(&from, command, site)?;
            let is_work = matches!(from.place, Place::Project(_))
                || self.moves.iter().any(|(_, to)| overlap(&from.base, to, site));
            let from = Doom { globs: from.globs, globbing: command.globbing(), ..Doom::tree(from.base) };
            // Restoring the file that it lands on would displace it.
            self.dooms.extend((is_work && target.base.is_file()).then(|| from.clone()));
            self.moves.extend(is_work.then(|| (from, target.base.clone())));
        }
        if matches!(target.place, Place::Project(_)) || is_questioned && target.place == Place::Outside {
            self.dooms.push(doom);
            self.edits += usize::from(is_rewritten);
        }
        Ok(())
    }

    /// The disk does not show it there yet. It may have been moved more than once.
    fn add_what_was_moved_to(&mut self, doom: &Doom, site: &Site) {
        let mut places = vec![doom.base.clone()];
        for (from, to) in self.moves.iter().rev() {
            if places.iter().any(|place| overlap(place, to, site)) {
                places.push(from.base.clone());
                self.dooms.push(from.clone());
            }
        }
    }

    pub fn add_git(&mut self, git: &Git) {
        let args = git.args();
        let (first, second) = (args.texts().next().unwrap_or("push"), args.texts().nth(1));
        match (git.verb, first) {
            ("worktree", "remove") | ("submodule", "deinit") if args.has("-f --force") => {
                self.dooms.extend(second.map(|path| Doom::tree(sys::paths::real(&git.path(path)))));
            }
            ("stash", "drop" | "clear") => self.dooms.append(&mut self.stashed),
            ("stash", "push" | "save") => {
                self.stashed
                    .extend(sys::git::Repository::around(&git.folder).map(|it| Doom::tree(sys::paths::real(&it.root))));
            }
            _ => match git.discarded() {
                Some(paths) => self.dooms.extend(paths.into_iter().map(Doom::tree)),
                None => self.git_failed = true,
            },
        }
    }

    /// Returns what the user should be told. An error says what would be lost.
    pub fn carry_out(&self, line: &str, site: &Site, is_rehearsal: bool, started: Instant) -> Result<Option<Message>> {
        if self.git_failed {
            bail!(message!("save-git-silent"));
        }
        let stakes = if self.dooms.is_empty() {
            Stakes::default()
        } else {
            stakes::find(&self.dooms).map_err(|cause| message!("with-cause", problem = self.places(site), cause))?
        };
        if stakes.files == 0 {
            return Ok(None);
        }
        let (files, size) = (stakes.files, &ui::size(stakes.bytes));
        if is_rehearsal {
            return Ok(Some(message!("would-save", files, size)));
        }
        let occasion =
            Occasion { command: excerpt(&ui::masked(line)), project: Name::of(site.workspace()), is_displaced: false };
        let id = copy(&occasion, &stakes.paths, TIME_IN_ALL.saturating_sub(started.elapsed()));
        let id = id.map_err(|cause| message!("not-copied", files, size, places = self.places(site), cause))?;
        let is_substantial = stakes.files >= MANY_FILES || stakes.bytes >= MANY_BYTES || stakes.holds_work;
        Ok((is_substantial && self.dooms.len() > self.edits)
            .then(|| message!("saved", files, size, restore = program::command(&format!("restore {id}")))))
    }

    fn places(&self, site: &Site) -> Message {
        let name = |doom: &Doom| {
            let path: PathBuf = doom
                .base
                .strip_prefix(site.workspace())
                .unwrap_or(&doom.base)
                .iter()
                .chain(doom.globs.iter().map(AsRef::as_ref))
                .collect();
            format!("`{}`", excerpt(&path.to_string_lossy()))
        };
        Message::first_of(3, self.dooms.iter().map(name))
    }
}

fn overlap(one: &Path, other: &Path, site: &Site) -> bool {
    site.system.is_within(one, other) || site.system.is_within(other, one)
}

/// In a process of its own, which a signal or the deadline can end while this one lives to ask.
fn copy(occasion: &Occasion, paths: &[PathBuf], time: Duration) -> Result<String> {
    let request = serde_json::to_vec(&(occasion, Vec::from_iter(paths.iter().map(|path| Name::of(path)))))?;
    let output = sys::process::run(process::Command::new(std::env::current_exe()?).arg("save"), &request, time)?;
    let output = output.ok_or(message!("save-too-slow"))?;
    match String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("error: ") {
        _ if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        "" => Err(message!("save-cut-short").into()),
        cause => Err(anyhow!("{cause}")),
    }
}
