//! Runs of the installed client with a made-up key, against a stand-in. They have a home, a project and an environment of
//! their own, and of the user's set-up only copies of hookctl's entries, options and mod.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::names::{CONFIG_VARIABLE, FOLDER, GIT_BASH_VARIABLE, SHELL_TOOL};
use super::places::Places;
use super::sources::Hook;
use super::stand_in::StandIn;
use super::{hook_shell, mod_files};
use crate::model::Scope;
use crate::sys::shells::Shell;
use crate::sys::{files, paths, process, program};

const PATIENCE: Duration = Duration::from_secs(60);

const FLAGS: &str = "--print --output-format json --strict-mcp-config --no-session-persistence --permission-mode dontAsk \
    --tools Read,Bash --allowedTools Read,Bash";
const VARIABLES: [(&str, &str); 5] = [
    ("ANTHROPIC_API_KEY", "dummy"),
    // Has the client ignore an endpoint in managed settings.
    ("CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_AUTOUPDATER", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "0"),
];
/// The client needs these to start.
const KEPT_VARIABLES: [&str; 4] = ["SystemRoot", "PATHEXT", "ComSpec", "ProgramFiles"];

/// `§` stands for the text under test.
pub struct Trial {
    pub route: &'static str,
    prompt: &'static str,
    file: (&'static str, &'static str),
    /// What the model runs; or `Read`, for the file.
    call: &'static str,
}

const NOTES: (&str, &str) = ("notes.txt", "key §\n");
const COMMAND: &str = ".claude/commands/go.md";

pub const TRIALS: [Trial; 9] = [
    Trial { route: "a prompt", prompt: "use §", file: ("notes.txt", ""), call: "" },
    Trial { route: "a custom command's arguments", prompt: "/go §", file: (COMMAND, "Use $ARGUMENTS\n"), call: "" },
    Trial { route: "the text of a command", prompt: "/go", file: (COMMAND, "Use §\n"), call: "" },
    Trial { route: "an @file", prompt: "see @notes.txt", file: NOTES, call: "" },
    Trial { route: "CLAUDE.md", prompt: "hello", file: ("CLAUDE.md", "Use §\n"), call: "" },
    Trial { route: "a file that the model reads", prompt: "hello", file: NOTES, call: "Read" },
    Trial { route: "a command's output", prompt: "hello", file: NOTES, call: "cat notes.txt" },
    Trial { route: "a failing command", prompt: "hello", file: NOTES, call: "cat notes.txt; exit 1" },
    Trial { route: "a command that execs", prompt: "hello", file: NOTES, call: "exec sh -c 'cat notes.txt; exit 1'" },
];

pub struct Stage {
    client: PathBuf,
    folder: TempDir,
    stand_in: StandIn,
}

impl Stage {
    /// `guards` are the entries under test, once for each name.
    pub fn new(guards: &[&Hook], has_mod: bool) -> Result<Stage> {
        let client = process::find_program("claude").context("`claude` is not on PATH; install Claude Code first")?;
        let stage = Stage { client, folder: tempfile::tempdir()?, stand_in: StandIn::start()? };
        ["home", "project"].iter().try_for_each(|name| fs::create_dir_all(stage.path(name).join(FOLDER)))?;
        for scope in Scope::ALL {
            let folder = stage.path(if scope == Scope::User { "home" } else { "project" }).join(FOLDER);
            let mut settings = json!({"hooks": {}});
            for hook in guards.iter().filter(|hook| hook.source.scope() == Some(scope)) {
                let group = json!({"matcher": hook.handler.matcher, "hooks": [hook.handler.value]});
                let mut groups = settings["hooks"][hook.handler.event].as_array().cloned().unwrap_or_default();
                groups.extend((!groups.contains(&group)).then_some(group));
                settings["hooks"][hook.handler.event] = groups.into();
                copy_options(hook, scope, &folder)?;
            }
            write(&Places::settings_file(scope, &folder), &settings.to_string())?;
        }
        let files = mod_files::contents(&mod_files::folder(Scope::User, &stage.path("home").join(FOLDER)), false);
        files.iter().filter(|_| has_mod).try_for_each(|(path, text)| write(path, text))?;
        Ok(stage)
    }

    fn path(&self, name: &str) -> PathBuf {
        paths::real(self.folder.path()).join(name)
    }

    /// Whether `text` reached the stand-in.
    pub fn sends(&self, trial: &Trial, text: &str) -> Result<bool> {
        let (project, home) = (self.path("project"), self.path("home"));
        let file = project.join(trial.file.0);
        write(&file, &trial.file.1.replace('§', text))?;
        let call = match trial.call {
            "" => None,
            "Read" => Some((trial.call.to_owned(), json!({"file_path": file}))),
            line => Some((SHELL_TOOL.to_owned(), json!({"command": line}))),
        };
        self.stand_in.tape().script = call.into_iter().collect();
        // Entries look for the program under the home folder, which is another one here.
        let usual = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([program::link()?.with_file_name("")].into_iter().chain(env::split_paths(&usual)))?;
        let mut client = Command::new(&self.client);
        client.args(FLAGS.split_whitespace()).current_dir(&project).env_clear().envs(VARIABLES).env("PATH", path);
        client.envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
        if let Shell::GitBash(bash) = hook_shell::usual() {
            client.env(GIT_BASH_VARIABLE, bash);
        }
        client.envs(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "CLAUDE_CODE_TMPDIR"].map(|name| (name, &home)));
        client.env(CONFIG_VARIABLE, home.join(FOLDER)).env("ANTHROPIC_BASE_URL", self.stand_in.url());
        let output = process::run(&mut client, trial.prompt.replace('§', text).as_bytes(), PATIENCE)?;
        let output = output.context("the client did not end in time")?;
        fs::remove_file(file)?;
        let result: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(result["is_error"] == false, "the client did not run: {} {}", result["result"], complaint.trim());
        Ok(std::mem::take(&mut self.stand_in.tape().requests).iter().any(|request| request.to_string().contains(text)))
    }
}

/// The copy leaves the clipboard alone, and needs no word list, which plays no part here.
fn copy_options(hook: &Hook, scope: Scope, folder: &Path) -> Result<()> {
    let name = hook.name().unwrap_or_default();
    let original = Places::options_file(scope, hook.source.folder(), name);
    let mut options: toml::Table =
        if original.exists() { files::from_toml(&files::read_text(&original)?)? } else { toml::Table::new() };
    options.insert("clipboard".to_owned(), false.into());
    if options.remove("file").is_some() {
        options.entry("words").or_insert(vec!["stand-in for a word list"].into());
    }
    write(&Places::options_file(scope, folder, name), &options.to_string())
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    Ok(fs::write(path, text)?)
}
