use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use hookctl::sys::paths;
use hookctl::sys::system::System;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A home, a project and a `bin` that holds hookctl. Commands get no variable but those in `env`.
pub struct Sandbox {
    _folder: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    /// Where commands run, and what relative paths in a test start from.
    pub project: PathBuf,
    pub program: PathBuf,
    pub env: BTreeMap<String, String>,
}

/// Kills a process that hangs, which fails its test. Dropping it calls that off.
pub struct Deadline(Sender<()>);

impl Deadline {
    pub fn of(child: &Child) -> Deadline {
        let ((sender, receiver), id) = (mpsc::channel(), child.id().to_string());
        std::thread::spawn(move || {
            if receiver.recv_timeout(Duration::from_secs(120)) == Err(RecvTimeoutError::Timeout) {
                let _ = match System::HERE {
                    System::Windows => Command::new("taskkill").args(["/F", "/PID", &id]).status(),
                    _ => Command::new("/bin/sh").args(["-c", r#"kill -s KILL "$0""#, &id]).status(),
                };
            }
        });
        Deadline(sender)
    }
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Output {
        assert!(self.text().contains(text), "expected {text:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Output {
        assert!(!self.text().contains(text), "did not expect {text:?} in:\n{}", self.text());
        self
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// Null where nothing was printed.
    #[track_caller]
    pub fn json(&self) -> Value {
        let text = if self.stdout.is_empty() { "null" } else { &self.stdout };
        serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {}", self.text()))
    }
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox::named("hookctl-test-")
    }

    /// With `prefix` in every path.
    pub fn named(prefix: &str) -> Sandbox {
        super::mounts::hide_managed_settings();
        let folder = tempfile::Builder::new().prefix(prefix).tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let [home, project, temporary] = ["home", "project", "tmp"].map(|name| root.join(name));
        [&home, &project, &temporary].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let text = |path: &Path| path.to_str().unwrap().to_owned();
        let mut variables =
            vec![("HOOKCTL_MANAGED_DIR", text(&root.join("managed"))), ("GIT_CONFIG_NOSYSTEM", "1".into())];
        if System::HERE == System::Windows {
            let windows = env::var("SystemRoot").unwrap();
            variables.extend([
                ("USERPROFILE", text(&home)),
                ("PATH", format!(r"{}\bin;{windows}\System32", root.display())),
                ("PATHEXT", ".COM;.EXE;.BAT;.CMD".into()),
                ("TEMP", text(&temporary)),
                ("SystemRoot", windows),
            ]);
        } else {
            variables.extend([
                ("HOME", text(&home)),
                ("PATH", format!("{}/bin:/usr/local/bin:/usr/bin:/bin", root.display())),
                ("LANG", "C.UTF-8".into()),
                ("TMPDIR", text(&temporary)),
            ]);
        }
        let env = variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let program = root.join("bin").join(format!("hookctl{EXE_SUFFIX}"));
        let sandbox = Sandbox { _folder: folder, program, root, home, project, env };
        sandbox.place_program(&sandbox.program);
        sandbox
    }

    /// Puts hookctl at `path`: this build, or the one that `HOOKCTL_INSTALLED` names.
    /// It may be a link to that file, so never write into it.
    pub fn place_program(&self, path: &Path) {
        let installed = env::var_os("HOOKCTL_INSTALLED").map(|path| fs::canonicalize(path).unwrap());
        let built = &installed.unwrap_or_else(|| env!("CARGO_BIN_EXE_hookctl").into());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        if System::HERE == System::Windows {
            // A link could not be deleted while another test runs the same file.
            return fs::copy(built, path).map(drop).unwrap();
        }
        // Copied by another process: a file that any thread of this one has open for writing cannot be executed.
        if fs::hard_link(built, path).is_err() {
            assert!(Command::new("cp").arg(built).arg(path).status().unwrap().success());
        }
    }

    pub fn set(&mut self, variable: &str, value: impl AsRef<OsStr>) {
        self.env.insert(variable.to_owned(), value.as_ref().to_str().unwrap().to_owned());
    }

    /// Puts PowerShell 7 on PATH, and gives its program. `None` if the test is skipped instead.
    pub fn install_powershell(&mut self) -> Option<PathBuf> {
        let program = super::have("pwsh").then(|| which::which("pwsh").unwrap())?;
        let folders = env::split_paths(&self.env["PATH"]).chain([program.with_file_name("")]);
        self.set("PATH", env::join_paths(folders).unwrap());
        self.set("POWERSHELL_TELEMETRY_OPTOUT", "1");
        self.set("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
        Some(program)
    }

    /// `~/` is the home; any other relative path is in the project.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        path.as_ref().strip_prefix("~").map_or_else(|_| self.project.join(&path), |rest| self.home.join(rest))
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn write_json(&self, path: impl AsRef<Path>, value: &Value) -> PathBuf {
        self.write(path, serde_json::to_string_pretty(value).unwrap() + "\n")
    }

    pub fn write_script(&self, path: impl AsRef<Path>, text: &str) -> PathBuf {
        let path = self.write(path, "");
        // Written by another process, for the reason given at `place_program`.
        self.finish(self.command("sh").args(["-c", r#"cat > "$0""#]).arg(&path), text).exits(0);
        paths::set_mode(&path, 0o755).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, path: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(&self.project);
        command
    }

    pub fn finish(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Output {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let _deadline = Deadline::of(&child);
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Output { code: output.status.code(), stdout, stderr }
    }

    /// Runs hookctl with `arguments`, split as a shell would split them.
    pub fn hookctl(&self, arguments: &str) -> Output {
        self.hookctl_with(arguments, "")
    }

    pub fn hookctl_with(&self, arguments: &str, input: impl AsRef<[u8]>) -> Output {
        self.finish(self.command(&self.program).args(shlex::split(arguments).unwrap()), input)
    }

    /// `hookctl add ARGUMENTS --yes`, which must succeed.
    #[track_caller]
    pub fn add(&self, arguments: &str) -> Output {
        self.hookctl(&format!("add {arguments} --yes")).exits(0)
    }

    pub fn sh(&self, line: &str) -> Output {
        self.finish(self.command("sh").args(["-c", line]), "")
    }

    pub fn git_init(&self) {
        self.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n");
        self.sh("git init -q && git commit -q --allow-empty -m start").exits(0);
    }

    /// The command that is installed for the hook `name` on `event`.
    #[track_caller]
    pub fn entry(&self, name: &str, event: &str) -> String {
        let listed = self.hookctl("list --json").exits(0).json();
        let row = listed["hooks"].as_array().unwrap().iter().find(|row| row["name"] == name && row["event"] == event);
        let settings =
            self.read_json(row.unwrap_or_else(|| panic!("{name} has no {event} entry"))["file"].as_str().unwrap());
        let handlers =
            settings["hooks"][event].as_array().unwrap().iter().flat_map(|group| group["hooks"].as_array().unwrap());
        let mut commands = handlers.filter_map(|handler| handler["command"].as_str());
        commands
            .find(|command| command.split(" --scope").next().unwrap().split(' ').any(|word| word == name))
            .unwrap()
            .to_owned()
    }

    /// Runs `command` as the client runs a hook.
    pub fn run_hook(&self, command: &str, input: impl AsRef<[u8]>) -> Output {
        self.finish(self.command("/bin/sh").args(["-c", command]).env("CLAUDE_PROJECT_DIR", &self.project), input)
    }

    /// Sends the installed hook `name` an event with `fields`, and returns its answer; null if it has none.
    #[track_caller]
    pub fn fire(&self, name: &str, event: &str, fields: Value) -> Value {
        let mut payload = json!({"session_id": "one", "cwd": self.project, "hook_event_name": event});
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.run_hook(&self.entry(name, event), payload.to_string()).exits(0).json()
    }

    #[track_caller]
    pub fn fire_prompt(&self, name: &str, prompt: &str) -> Value {
        self.fire(name, "UserPromptSubmit", json!({"prompt": prompt}))
    }
}
