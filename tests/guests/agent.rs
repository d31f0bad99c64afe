//! A guest's npm release, run in a sandbox with a dummy key against the stand-in.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use hookctl::client::guests;
use hookctl::model::Client;
use hookctl::sys::json::strings;
use serde_json::{Value, json};

use crate::stand_in::{self, Tape};
use crate::support::{self, Output, Sandbox, Turn};

pub type ToolCall = (&'static str, Value);

pub struct Agent {
    pub sandbox: Sandbox,
    pub client: Client,
    program: PathBuf,
    tape: Arc<Mutex<Tape>>,
}

impl Agent {
    /// In a git repository that it trusts. `None` where the test is skipped.
    pub fn start(client: Client) -> Option<Agent> {
        let (mut sandbox, package) = (Sandbox::new(), guests::settings(client).unwrap().package());
        let program = support::have("npm").then(|| support::npm_program(package, client.name()))?;
        // This leaves the network.
        support::Client::start(&sandbox)?;
        let tape = Arc::<Mutex<Tape>>::default();
        let address = stand_in::start(client, tape.clone());
        let node = which::which("node").unwrap().with_file_name("");
        // Gemini CLI pastes this into any setting that names it.
        sandbox.set("PATH", format!("{}:{}:/Program Files (x86)", sandbox.env["PATH"], node.display()));
        sandbox.set("SHELL", "/bin/bash");
        sandbox.git_init();
        configure(&mut sandbox, client, &address);
        Some(Agent { sandbox, client, program, tape })
    }

    /// `hookctl add` for this client, and then the review that Codex asks of the user.
    pub fn add(&self, arguments: &str) {
        self.sandbox.add(&format!("{arguments} --client {}", self.client.name()));
        if self.client == Client::Codex {
            self.review();
        }
    }

    /// Trusts each hook by the key and the checksum that Codex itself gives for it.
    pub fn review(&self) {
        let mut command = self.sandbox.command(&self.program);
        let mut server = command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let hello =
            json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}});
        let list = json!({"id": 2, "method": "hooks/list", "params": {"cwds": [self.sandbox.project]}});
        writeln!(server.stdin.as_mut().unwrap(), "{hello}\n{}\n{list}", json!({"method": "initialized"})).unwrap();
        let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
        let answer =
            lines.find_map(|line| serde_json::from_str(&line.unwrap()).ok().filter(|it: &Value| it["id"] == 2));
        server.wait().unwrap();
        let mut config = self.sandbox.read("~/.codex/config.toml").split("[hooks.state").next().unwrap().to_owned();
        for hook in answer.unwrap()["result"]["data"][0]["hooks"].as_array().unwrap() {
            config += &format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
        }
        self.sandbox.write("~/.codex/config.toml", config);
    }

    pub fn prompt(&self, text: &str) -> Turn {
        self.run(text, &[])
    }

    /// The model makes each of `calls` in turn. Every one must have been reached.
    pub fn with_tools(&self, calls: &[ToolCall]) -> Turn {
        let turn = self.run("go on", calls);
        assert!(
            self.tape.lock().unwrap().script.is_empty() && turn.requests.len() > calls.len(),
            "{}",
            turn.output.text()
        );
        turn
    }

    fn run(&self, prompt: &str, calls: &[ToolCall]) -> Turn {
        self.tape.lock().unwrap().script = calls.iter().cloned().collect();
        let mut command: Command = self.sandbox.command(&self.program);
        command.args(match self.client {
            Client::Codex => &["exec"][..],
            Client::Gemini => &["--approval-mode", "yolo", "--prompt"],
            _ => &["--allow-all-tools", "--prompt"],
        });
        let output: Output = self.sandbox.finish(command.arg(prompt), "");
        let requests = std::mem::take(&mut self.tape.lock().unwrap().requests);
        let sent = Vec::from_iter(requests.iter().flat_map(strings)).join("\n");
        Turn { sent, requests, output, session: Value::Null }
    }

    pub fn shell(&self, line: &str) -> ToolCall {
        match self.client {
            Client::Codex => ("exec_command", json!({"cmd": line})),
            Client::Gemini => ("run_shell_command", json!({"command": line})),
            _ => ("bash", json!({"command": line, "description": "a step"})),
        }
    }

    pub fn write(&self, path: &str, text: &str) -> ToolCall {
        match self.client {
            Client::Codex => patch(&format!("*** Add File: {path}\n{}", marked('+', text))),
            Client::Gemini => ("write_file", json!({"file_path": path, "content": text})),
            _ => ("create", json!({"path": self.sandbox.path(path), "file_text": text})),
        }
    }

    /// `old` and `new` are whole lines.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> ToolCall {
        match self.client {
            Client::Codex => patch(&format!("*** Update File: {path}\n@@\n{}{}", marked('-', old), marked('+', new))),
            Client::Gemini => {
                ("replace", json!({"file_path": path, "old_string": old, "new_string": new, "instruction": "edit"}))
            }
            _ => ("edit", json!({"path": self.sandbox.path(path), "old_str": old, "new_str": new})),
        }
    }
}

pub fn patch(body: &str) -> ToolCall {
    ("apply_patch", format!("*** Begin Patch\n{body}*** End Patch\n").into())
}

fn marked(sign: char, text: &str) -> String {
    text.lines().map(|line| format!("{sign}{line}\n")).collect()
}

/// Points the client at `address`, with updates and telemetry off.
fn configure(sandbox: &mut Sandbox, client: Client, address: &str) {
    let (project, api) = (json!(sandbox.project), format!("{address}/v1"));
    match client {
        Client::Codex => {
            sandbox.set("DUMMY_KEY", "dummy");
            let lines = [
                "model = 'gpt-5.5'\nmodel_provider = 'test'\nsandbox_mode = 'danger-full-access'".to_owned(),
                "check_for_update_on_startup = false\nanalytics.enabled = false\nfeedback.enabled = false".to_owned(),
                format!("model_providers.test = {{ name = 'test', base_url = '{api}', env_key = 'DUMMY_KEY' }}"),
                format!("projects.{project}.trust_level = 'trusted'"),
                "features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }"
                    .to_owned(),
            ];
            sandbox.write("~/.codex/config.toml", lines.join("\n") + "\n");
        }
        Client::Gemini => {
            sandbox.set("GOOGLE_GEMINI_BASE_URL", address);
            sandbox.set("GEMINI_API_KEY", "dummy");
            let settings = json!({"model": {"name": "gemini-2.5-pro"}, "privacy": {"usageStatisticsEnabled": false},
                "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                "security": {"auth": {"selectedType": "gemini-api-key"}}});
            sandbox.write("~/.gemini/settings.json", format!("// mine\n{settings:#}\n"));
            sandbox.write("~/.gemini/trustedFolders.json", format!(r#"{{{project}: "TRUST_FOLDER"}}"#));
        }
        _ => {
            let variables = [
                ("COPILOT_PROVIDER_BASE_URL", &*api),
                ("COPILOT_PROVIDER_API_KEY", "dummy"),
                ("COPILOT_MODEL", "claude-sonnet-4.5"),
                ("COPILOT_OFFLINE", "true"),
                ("COPILOT_AUTO_UPDATE", "false"),
                // It unpacks itself there on its first start.
                ("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/copilot-cache")),
            ];
            variables.into_iter().for_each(|(name, value)| sandbox.set(name, value));
            sandbox.write_json("~/.copilot/config.json", &json!({"trustedFolders": [project]}));
        }
    }
}

/// Runs `test` for each guest on a thread of its own, since each leaves the network after it has been installed.
pub fn in_each(test: impl Fn(&Agent) + Sync) {
    for client in crate::GUESTS {
        let (thread, run) =
            (std::thread::Builder::new().name(client.name().into()), || Agent::start(client).inspect(&test).map(drop));
        std::thread::scope(|scope| drop(thread.spawn_scoped(scope, run).unwrap()));
    }
}
