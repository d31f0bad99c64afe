//! The npm release of Claude Code, run in a sandbox with a dummy key against the stand-in.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use hookctl::client::stand_in::StandIn;
use serde_json::{Value, json};

use super::sandbox::Deadline;
use super::{Output, Sandbox};

const VERSIONS: [&str; 3] = [hookctl::client::CLIENT_VERSION, "2.1.240", "2.1.138"];

pub struct Client<'a> {
    pub sandbox: &'a Sandbox,
    program: PathBuf,
    stand_in: StandIn,
}

/// One run of the client.
pub struct Turn {
    pub requests: Vec<Value>,
    /// Every string of every request, unescaped, one a line.
    pub sent: String,
    /// What the client had for the user.
    pub output: Output,
    pub session: Value,
}

impl Turn {
    #[track_caller]
    pub fn sends(self, text: &str) -> Turn {
        assert!(
            self.sent.contains(text),
            "{text:?} was not sent; results {:?}\n{}",
            self.tool_results(),
            self.output.text()
        );
        self
    }

    #[track_caller]
    pub fn withholds(self, text: &str) -> Turn {
        assert!(
            !self.sent.contains(text),
            "{text:?} was sent; results {:?}\n{}",
            self.tool_results(),
            self.output.text()
        );
        self
    }

    /// The client printed this for the user.
    #[track_caller]
    pub fn shows(mut self, text: &str) -> Turn {
        self.output = self.output.says(text);
        self
    }

    /// What the model was told of each tool call, in order, and whether it was flagged as an error.
    pub fn tool_results(&self) -> Vec<(String, bool)> {
        let messages = self.requests.last().and_then(|request| request["messages"].as_array()).into_iter().flatten();
        let blocks = messages.filter_map(|message| message["content"].as_array()).flatten();
        blocks
            .filter(|block| block["type"] == "tool_result")
            .map(|it| (strings(&it["content"]), it["is_error"] == true))
            .collect()
    }
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(members) => members.values().map(strings).collect(),
        _ => String::new(),
    }
}

impl<'a> Client<'a> {
    /// `None` where there is no npm; the test has then said that it is skipped.
    ///
    /// As root on Linux this moves the test's thread to a network of its own, so start a test's servers after it.
    pub fn start(sandbox: &'a Sandbox) -> Option<Client<'a>> {
        Client::of_version(sandbox, hookctl::client::CLIENT_VERSION)
    }

    pub fn of_version(sandbox: &'a Sandbox, version: &str) -> Option<Client<'a>> {
        // All at once, since a test cannot install another after it has left the network.
        super::have("npm").then(|| VERSIONS.map(install))?;
        let program = install(version);
        #[cfg(target_os = "linux")]
        leave_the_network();
        Some(Client { sandbox, program, stand_in: StandIn::start().unwrap() })
    }

    pub fn prompt(&self, text: &str) -> Turn {
        self.run(text, &[], &[])
    }

    /// The model answers with each of `tools` in turn, all of them allowed.
    pub fn with_tools(&self, tools: &[(&str, Value)]) -> Turn {
        let allowed = tools.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",");
        self.run("go on", tools, &["--allowedTools", &allowed])
    }

    pub fn run(&self, prompt: &str, tools: &[(&str, Value)], arguments: &[&str]) -> Turn {
        self.script(tools);
        let mut command = self.command();
        let output = self
            .sandbox
            .finish(command.args(["--print", "--verbose", "--output-format", "stream-json"]).args(arguments), prompt);
        let events: Vec<Value> = output.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        // "It was not sent" says nothing unless the client took the prompt and ended its turn.
        let result = events.iter().rfind(|event| event["type"] == "result" && event["is_error"] == false);
        let session = result.unwrap_or_else(|| panic!("the client did not run: {output:?}"))["session_id"].clone();
        let shown = events.iter().filter(|event| event["type"] == "system" || event["type"] == "result");
        let texts = shown.flat_map(|event| ["text", "content", "output", "result"].map(|key| strings(&event[key])));
        Turn { session, ..self.turn(Output { stdout: texts.collect(), ..output }) }
    }

    /// One client process that takes several prompts, as a conversation at the terminal does.
    pub fn chat(&self, allowed_tools: &str) -> Chat<'_> {
        let mut command = self.command();
        command.args(["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]);
        let mut process = command
            .args(["--allowedTools", allowed_tools])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Chat { client: self, lines: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    pub fn script(&self, tools: &[(&str, Value)]) {
        self.stand_in.tape().script = tools.iter().map(|(name, input)| (name.to_string(), input.clone())).collect();
    }

    /// Whether a request since the last turn holds `text`.
    pub fn has_sent(&self, text: &str) -> bool {
        self.stand_in.tape().requests.iter().any(|request| strings(request).contains(text))
    }

    /// The same for the conversation's own requests. One for a title has no tools, and may go out first.
    pub fn has_sent_with_tools(&self, text: &str) -> bool {
        let is_it = |request: &Value| request["tools"].get(0).is_some() && strings(request).contains(text);
        self.stand_in.tape().requests.iter().any(is_it)
    }

    /// Takes what was sent since the last turn.
    pub fn turn(&self, output: Output) -> Turn {
        let requests = std::mem::take(&mut self.stand_in.tape().requests);
        Turn { sent: requests.iter().map(strings).collect(), requests, output, session: Value::Null }
    }

    pub fn command(&self) -> Command {
        let mut command = self.sandbox.command(&self.program);
        command.env("SHELL", self.sandbox.env.get("SHELL").map_or("/bin/bash", String::as_str));
        command.env("CLAUDE_CODE_TMPDIR", &self.sandbox.env["TMPDIR"]).env("ANTHROPIC_BASE_URL", self.stand_in.url());
        command.envs([
            ("ANTHROPIC_API_KEY", "dummy"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
            ("ENABLE_TOOL_SEARCH", "false"),
        ]);
        command
    }
}

pub struct Chat<'a> {
    client: &'a Client<'a>,
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Chat<'_> {
    pub fn say(&mut self, prompt: &str, tools: &[(&str, Value)]) -> Turn {
        self.client.script(tools);
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        writeln!(self.process.stdin.as_mut().unwrap(), "{message}").unwrap();
        let mut stdout = String::new();
        let _deadline = Deadline::of(&self.process);
        loop {
            let event: Value =
                serde_json::from_str(&self.lines.next().expect("the client ended early").unwrap()).unwrap();
            stdout += &strings(&event);
            if event["type"] == "result" {
                break;
            }
        }
        self.client.turn(Output { code: None, stdout, stderr: String::new() })
    }
}

impl Drop for Chat<'_> {
    fn drop(&mut self) {
        let _deadline = Deadline::of(&self.process);
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

fn install(version: &str) -> PathBuf {
    npm_program(&format!("@anthropic-ai/claude-code@{version}"), "claude")
}

/// Installs `package` on first use.
pub fn npm_program(package: &str, program: &str) -> PathBuf {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(package.replace('/', "-"));
    fs::create_dir_all(&prefix).unwrap();
    let lock = File::create(prefix.join("lock")).unwrap();
    lock.lock().unwrap();
    if !prefix.join("installed").exists() {
        let mut npm = Command::new("npm");
        npm.args(["install", "--silent", "--no-audit", "--prefix"]).arg(&prefix).arg(package);
        assert!(npm.status().unwrap().success(), "npm could not install {package}");
        fs::write(prefix.join("installed"), "").unwrap();
    }
    prefix.join("node_modules/.bin").join(program)
}

#[cfg(target_os = "linux")]
fn leave_the_network() {
    if rustix::process::geteuid().is_root() {
        // SAFETY: only the network is unshared, not the table of open files.
        unsafe { rustix::thread::unshare_unsafe(rustix::thread::UnshareFlags::NEWNET) }.expect("a network namespace");
        assert!(Command::new("ip").args(["link", "set", "lo", "up"]).status().expect("ip, of iproute2").success());
    }
}
