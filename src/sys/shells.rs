//! The shells that run a line or a script: `/bin/sh`, and on Windows Git Bash or else PowerShell.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::folders::{self, from_variable};
use super::process::{SH, find_program};
use super::system::System;
use super::{files, paths};

#[derive(Clone, PartialEq, Debug)]
pub enum Shell {
    Sh,
    /// With the path of its `bash.exe`.
    GitBash(PathBuf),
    PowerShell,
}

/// Git Bash's folders of programs, which it puts before the PATH that it is given.
const GIT_BASH_PROGRAMS: [&str; 2] = ["mingw64/bin", "usr/bin"];

impl Shell {
    /// The one that this machine has. `named` tells where the user says that Git Bash is.
    pub fn find(named: impl FnOnce() -> Option<PathBuf>) -> Shell {
        if System::HERE != System::Windows {
            return Shell::Sh;
        }
        let in_program_files = || {
            let folders = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(from_variable);
            folders.map(|folder| folder.join("Git/bin/bash.exe")).find(|bash| bash.is_file())
        };
        let named = named().map(|path| System::HERE.join(Path::new(""), &path.to_string_lossy()));
        let bash = named.filter(|bash| bash.is_absolute() && bash.is_file()).or_else(in_program_files);
        // Never a `bash` on PATH, which may be WSL's.
        bash.or_else(|| bash_beside(&find_program("git")?)).map_or(Shell::PowerShell, Shell::GitBash)
    }

    /// The program that reads lines written for `sh`.
    pub fn sh(&self) -> Option<&Path> {
        match self {
            Shell::Sh => Some(Path::new(SH)),
            Shell::GitBash(bash) => Some(bash),
            Shell::PowerShell => None,
        }
    }

    pub fn bash(&self) -> Option<PathBuf> {
        if *self == Shell::Sh { find_program("bash") } else { self.sh().map(Path::to_owned) }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.sh().map_or_else(powershell, Command::new);
        command.arg(if *self == Shell::PowerShell { "-Command" } else { "-c" }).arg(line);
        command
    }

    /// For a line whose input and output are hookctl's. PowerShell would take the machine's code page for them.
    pub fn command_in_utf8(&self, line: &str) -> Command {
        // Where a policy forbids this, only what is not ASCII suffers.
        let utf8 = "try { [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}";
        if *self == Shell::PowerShell { self.command(&format!("{utf8}\n{line}")) } else { self.command(line) }
    }

    /// Starts a program or a script. Windows knows no `#!` line, so there its ending or a shell has to tell how.
    pub fn start(&self, file: &Path) -> Result<Command> {
        let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let text = || paths::as_text(file);
        let mut command = match (self, ending.as_str()) {
            (Shell::Sh, _) => {
                let mut command = self.command(r#"exec "$0""#);
                command.arg(file);
                return Ok(command);
            }
            (_, "exe" | "com" | "cmd" | "bat") => Command::new(file),
            (_, "ps1") => {
                Shell::PowerShell.command_in_utf8(&format!("& {}; exit $LASTEXITCODE", powershell_word(&text()?)))
            }
            // Git Bash would take a quote in an argument of its own for syntax.
            (Shell::GitBash(_), _) => self.command(&format!("exec {}", shlex::try_quote(&text()?)?)),
            (Shell::PowerShell, _) => through_interpreter(file)?,
        };
        // Python would read and print in the machine's code page.
        command.env("PYTHONUTF8", "1");
        Ok(command)
    }

    /// Whether its `~` is the user's home. That of Git Bash may be elsewhere, as on a network drive.
    pub fn shares_home(&self) -> bool {
        let (Shell::GitBash(_), Ok(home)) = (self, folders::home()) else { return true };
        let on_other_drive = || {
            let drive = from_variable("HOMEDRIVE").filter(|drive| !home.starts_with(drive))?;
            Some(drive.join(from_variable("HOMEPATH")?)).filter(|folder| folder.exists())
        };
        from_variable("HOME").or_else(on_other_drive).is_none_or(|own| paths::same_file(&own, &home))
    }

    /// The program that this shell, with this `path` and in this `folder`, starts for `name`.
    pub fn look_up(&self, name: &str, path: Option<OsString>, folder: &Path) -> Option<PathBuf> {
        // Git Bash also runs a script without an ending, which Windows does not take for a program.
        let in_git_bash = |git: &Path| {
            let own = GIT_BASH_PROGRAMS.map(|folder| git.join(folder));
            let mut folders = own.into_iter().chain(path.iter().flat_map(env::split_paths));
            folders.find_map(|folder| Some(self.locate(&folder.join(name))).filter(|program| program.is_file()))
        };
        self.git_folder().and_then(in_git_bash).or_else(|| which::which_in(name, path, folder).ok())
    }

    /// Where the file is that this shell knows as `path`. Git Bash has a `/tmp` and a `/usr` of its own, and on Windows
    /// a program's `.exe` may be left out.
    pub fn locate(&self, path: &Path) -> PathBuf {
        if *self == Shell::Sh {
            return path.to_owned();
        }
        let text = System::Windows.with_slashes(&path.to_string_lossy()).into_owned();
        let from_root = text.strip_prefix('/').map(|rest| rest.split_once('/').unwrap_or((rest, "")));
        let file = match self.git_folder().zip(from_root) {
            None | Some((_, ("", _))) => path.to_owned(),
            Some((_, ("tmp", rest))) => env::temp_dir().join(rest),
            Some((git, ("bin", rest))) => git.join("usr/bin").join(rest),
            // Devices exist only inside it, so any folder stands for theirs.
            Some((git, ("dev" | "proc", _))) => git.to_owned(),
            Some((git, (first, rest))) => git.join(first).join(rest),
        };
        let file: PathBuf = file.components().collect();
        Some(file.with_added_extension("exe")).filter(|program| !file.exists() && program.exists()).unwrap_or(file)
    }

    /// Git for Windows has `bash.exe` in `bin`, and again in `usr/bin`.
    fn git_folder(&self) -> Option<&Path> {
        let Shell::GitBash(bash) = self else { return None };
        bash.ancestors().skip(2).find(|folder| !folder.ends_with("usr"))
    }
}

/// `git` lies in `cmd` or `bin`, or in `mingw64/bin` on the PATH of Git Bash itself.
fn bash_beside(git: &Path) -> Option<PathBuf> {
    let is_installation = |folder: &&Path| !folder.ends_with("usr") && folder.join("bin/bash.exe").is_file();
    Some(git.ancestors().skip(2).take(2).find(is_installation)?.join("bin/bash.exe"))
}

/// npm installs its programs on Windows as such scripts, which only a shell starts.
pub fn is_batch_file(program: &Path) -> bool {
    let is_batch = |ending: &OsStr| ending.eq_ignore_ascii_case("cmd") || ending.eq_ignore_ascii_case("bat");
    System::HERE == System::Windows && program.extension().is_some_and(is_batch)
}

/// PowerShell 7, or else the 5.1 that comes with Windows.
pub fn find_powershell() -> Option<PathBuf> {
    let built_in = || Some(from_variable("SystemRoot")?.join("System32/WindowsPowerShell/v1.0/powershell.exe"));
    find_program("pwsh").or_else(|| find_program("powershell")).or_else(|| built_in().filter(|path| path.is_file()))
}

fn powershell() -> Command {
    let mut command = Command::new(find_powershell().unwrap_or_else(|| "pwsh".into()));
    command.args(["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass"]);
    command
}

/// Has the program that a script's `#!` line names, from PATH, run the script.
fn through_interpreter(script: &Path) -> Result<Command> {
    let start = files::read_start(script, 256).with_context(|| format!("cannot read {}", script.display()))?;
    let line = start.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let mut words = line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let name = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or("sh");
    let shown = script.display();
    ensure!(
        !["sh", "bash", "dash", "zsh"].contains(&name),
        "{shown} needs Git Bash; install Git for Windows, or write the script in Python or as a .ps1 file"
    );
    // On Windows, `python3` is often only a link to the store.
    let names: &[&str] = if name == "python3" { &["py", "python", "python3"] } else { &[name] };
    let program = names.iter().find_map(|name| find_program(name));
    let mut command = Command::new(program.with_context(|| format!("{shown} needs `{name}` on PATH; install it"))?);
    command.args(words).arg(script);
    Ok(command)
}

/// `text` as one word that PowerShell leaves as it is. It takes curly quotes for straight ones.
pub fn powershell_word(text: &str) -> String {
    let is_plain = text.trim_start_matches("--").starts_with(char::is_alphabetic)
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '-');
    let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
    if is_plain { text.to_owned() } else { format!("'{}'", "'‘’‚‛".chars().fold(text.to_owned(), doubled)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn git_bash_is_found_from_each_git_and_has_folders_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let git = folder.path().join("Git");
        for name in ["bin/bash.exe", "usr/bin/bash.exe", "usr/bin/env.exe"] {
            std::fs::create_dir_all(git.join(name).with_file_name("")).unwrap();
            std::fs::write(git.join(name), "").unwrap();
        }
        for name in ["cmd/git.exe", "bin/git.exe", "mingw64/bin/git.exe", "usr/bin/git.exe"] {
            assert_eq!(bash_beside(&git.join(name)), Some(git.join("bin/bash.exe")), "{name}");
        }
        assert_eq!(bash_beside(&folder.path().join("MinGit/cmd/git.exe")), None);
        for shell in ["bin/bash.exe", "usr/bin/bash.exe"].map(|bash| Shell::GitBash(git.join(bash))) {
            assert_eq!(shell.locate("/usr/bin/env".as_ref()), git.join("usr/bin/env.exe"));
            assert_eq!(shell.locate("/bin/bash".as_ref()), git.join("usr/bin/bash.exe"));
            assert_eq!(shell.locate("/tmp/log".as_ref()), env::temp_dir().join("log"));
            assert_eq!(shell.locate("//nas/share/a".as_ref()), Path::new("//nas/share/a"));
        }
    }
}
