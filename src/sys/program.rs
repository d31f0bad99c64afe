//! How entries and messages reach hookctl, wherever it is installed.
//!
//! Entries look first in a folder that is the same on every machine, and then on PATH. `add` keeps a link there,
//! so that they also work where the client has a bare PATH.

use std::env;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::paths::{self, same_file};
use super::system::System;
use super::{folders, replace, shells};

pub const LINK_FOLDER: &str = "~/.local/lib/hookctl";

pub fn link() -> Result<PathBuf> {
    Ok(paths::expand(LINK_FOLDER, Path::new(""), &folders::home()?).join(file_name()))
}

fn file_name() -> String {
    format!("hookctl{}", env::consts::EXE_SUFFIX)
}

/// The programs of this name in the folders of PATH, whether or not they exist, apart from the link.
fn on_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let programs = env::split_paths(&path).filter(|folder| folder.is_absolute()).map(|it| it.join(file_name()));
    let link = link().ok();
    programs.filter(|program| Some(program) != link.as_ref()).collect()
}

/// `hookctl ARGUMENTS`, written so that it works when pasted into a shell like this one.
///
/// Without a terminal, as after `!` in the client, a command that writes could not ask, and so gets `--yes`.
pub fn command(arguments: &str) -> String {
    let program = match env::current_exe() {
        _ if on_path().iter().any(|program| program.is_file()) => "hookctl".to_owned(),
        _ if link().is_ok_and(|link| link.is_file()) => format!("{LINK_FOLDER}/hookctl"),
        running => running.ok().and_then(|it| as_typed(&it)).unwrap_or("hookctl".into()),
    };
    let writes = ["add ", "remove ", "enable ", "disable ", "undo", "doctor --fix", "restore"]
        .iter()
        .any(|it| arguments.starts_with(it))
        && !arguments.contains("--list");
    format!(
        "{program} {arguments}{}",
        if writes && !arguments.contains("--yes") && !io::stdin().is_terminal() { " --yes" } else { "" }
    )
}

/// A program's path as the user's shell takes it. On Windows that is PowerShell, unless Git Bash has set its variable.
fn as_typed(program: &Path) -> Option<String> {
    let text = paths::as_text(program).ok()?;
    if System::HERE == System::Windows && env::var_os("MSYSTEM").is_none() {
        return Some(format!("& {}", shells::powershell_word(&text)));
    }
    Some(shlex::try_quote(&text).ok()?.into())
}

/// `message` with each `hookctl ...` in backquotes written as [`command`] writes it.
pub fn with_commands(message: &str) -> String {
    let mut pieces = message.split("`hookctl ");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_once('`') {
        Some((arguments, rest)) => format!("{text}`{}`{rest}", command(arguments)),
        None => format!("{text}`hookctl {piece}"),
    })
}

/// What the link should lead to.
#[derive(Clone, Debug)]
pub struct Program {
    pub running: PathBuf,
    pub link: PathBuf,
    /// A name of the running program that outlives `cargo clean` and follows upgrades. Without one, it is copied.
    pub lasting: Option<PathBuf>,
}

impl Program {
    pub fn find() -> Result<Program> {
        let running = env::current_exe().and_then(dunce::canonicalize).context("cannot find the running program")?;
        let link = link()?;
        // On Windows, making a link takes a privilege.
        let lasting = lasting_name(&running, &link).filter(|_| System::HERE != System::Windows);
        Ok(Program { running, link, lasting })
    }

    /// For a copy at `link`, however the program is installed.
    pub fn copied_to(link: PathBuf) -> Result<Program> {
        Ok(Program { link, lasting: None, ..Program::find()? })
    }

    /// Whether entries reach this build, and will go on doing so.
    pub fn is_linked(&self) -> bool {
        let stamp = |metadata: fs::Metadata| (metadata.len(), metadata.modified().ok());
        match self.link.read_link() {
            Ok(target) => same_file(&target, &self.running),
            Err(_) if !self.link.exists() && self.can_do_without() => true,
            Err(_) if self.lasting.is_some() => false,
            Err(_) => self.running.metadata().map(stamp).ok() == self.link.metadata().map(stamp).ok(),
        }
    }

    /// Where the link cannot be made, PATH has to serve.
    fn can_do_without(&self) -> bool {
        let folder = self.link.ancestors().find(|folder| folder.exists());
        let is_refused = folder.is_some_and(|folder| tempfile::tempfile_in(folder).is_err());
        is_refused
            && link().is_ok_and(|usual| usual == self.link)
            && on_path().iter().any(|program| same_file(program, &self.running))
    }

    pub fn make_link(&self) -> io::Result<()> {
        let staged = self.link.with_added_extension("new");
        self.link.parent().map(fs::create_dir_all).transpose()?;
        let _ = fs::remove_file(&staged);
        let made = match &self.lasting {
            #[cfg(unix)]
            Some(lasting) => std::os::unix::fs::symlink(lasting, &staged),
            _ => copy(&self.running, &staged),
        };
        made.and_then(|()| replace::program(&staged, &self.link)).inspect_err(|_| drop(fs::remove_file(&staged)))
    }
}

/// The copy takes the original's time, which is how a later run knows that it is current.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    paths::set_mode(to, 0o755)?;
    // Windows sets a time only through a file that is open for writing; Unix cannot run one that is.
    let file = File::options().write(System::HERE == System::Windows).read(true).open(to)?;
    file.set_modified(from.metadata()?.modified()?)?;
    file.sync_all()
}

/// A package manager keeps a link such as `bin/hookctl` pointing at the current version, so links come first.
fn lasting_name(running: &Path, link: &Path) -> Option<PathBuf> {
    if is_build_output(running) || link.parent().is_some_and(|folder| running.starts_with(paths::real(folder))) {
        return None;
    }
    let typed = env::args_os().next().and_then(|typed| std::path::absolute(typed).ok());
    let typed = typed.filter(|path| path != link && !path.components().any(|part| part.as_os_str() == ".."));
    let under_prefixes = running.ancestors().skip(2).map(|prefix| prefix.join("bin").join(file_name()));
    let mut candidates = on_path().into_iter().chain(typed).chain([running.to_owned()]).chain(under_prefixes);
    candidates.find(|path| path.ends_with(file_name()) && !is_versioned(path) && same_file(path, running))
}

/// Build folders and tools' caches carry this tag, which says that they may be deleted at any time.
fn is_build_output(program: &Path) -> bool {
    let in_target = program.parent().is_some_and(|it| it.ends_with("target/release") || it.ends_with("target/debug"));
    let is_disposable = |folder: &Path| folder.join("CACHEDIR.TAG").exists() && !folder.join("pyvenv.cfg").exists();
    in_target || program.ancestors().skip(1).any(is_disposable)
}

/// Whether a folder on the way is named for a version, such as `1.2.0`, `v20.11` or `tool-1.2`.
pub fn is_versioned(path: &Path) -> bool {
    let has_version =
        |name: &[u8]| name.windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'.' && it[2].is_ascii_digit());
    path.parent().is_some_and(|folder| folder.iter().any(|name| has_version(name.as_encoded_bytes())))
}
