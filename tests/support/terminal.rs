//! The interactive client, in a tmux server of the test's own.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{Client, Output, Turn};

pub struct Terminal<'a>(&'a Client<'a>);

impl<'a> Terminal<'a> {
    pub fn start(client: &'a Client<'a>) -> Terminal<'a> {
        let sandbox = client.sandbox;
        let mut state =
            if sandbox.path("~/.claude.json").exists() { sandbox.read_json("~/.claude.json") } else { json!({}) };
        state["hasCompletedOnboarding"] = true.into();
        state["customApiKeyResponses"] = json!({"approved": ["dummy"], "rejected": []});
        state["projects"] = json!({sandbox.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}});
        sandbox.write_json("~/.claude.json", &state);
        let (terminal, inside) = (Terminal(client), client.command());
        let mut tmux = terminal.tmux();
        tmux.envs(inside.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("TERM", "xterm-256color");
        tmux.args(["-f", "/dev/null", "new-session", "-d", "-x", "400", "-y", "60"]).arg(inside.get_program());
        assert!(tmux.args(["--permission-mode", "default"]).status().unwrap().success());
        terminal.wait_for("? for shortcuts");
        terminal
    }

    fn tmux(&self) -> Command {
        let mut command = self.0.sandbox.command("tmux");
        command.arg("-u").arg("-S").arg(self.0.sandbox.root.join("tmux"));
        command
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.tmux().args(["capture-pane", "-p", "-J"]).output().unwrap().stdout).into_owned()
    }

    #[track_caller]
    pub fn wait_until(&self, is_done: impl Fn() -> bool) {
        let started = Instant::now();
        while !is_done() {
            assert!(started.elapsed() < Duration::from_secs(60), "the client did not get there:\n{}", self.screen());
            sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(|| self.screen().contains(text));
    }

    pub fn press(&self, key: &str) {
        self.tmux().args(["send-keys", key]).status().unwrap();
        // Keys that come at once count as a paste.
        sleep(Duration::from_millis(300));
    }

    /// The first letter goes alone, since it may switch the mode.
    pub fn write(&self, text: &str) {
        for part in [&text[..1], &text[1..]] {
            self.tmux().args(["send-keys", "-l", part]).status().unwrap();
            sleep(Duration::from_millis(300));
        }
        self.wait_for(text[1..].trim());
    }

    pub fn say(&self, text: &str) {
        self.write(text);
        self.press("Enter");
    }

    /// Waits for a request that holds `text`, and takes all that was sent.
    #[track_caller]
    pub fn turn_with(&self, text: &str) -> Turn {
        self.wait_until(|| self.0.has_sent_with_tools(text));
        self.0.turn(Output { code: None, stdout: self.screen(), stderr: String::new() })
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        let client = self.tmux().args(["display-message", "-p", "#{pane_pid}"]).output().unwrap().stdout;
        let _ = self.tmux().arg("kill-server").status();
        // Until it has ended, it may still write in the sandbox.
        let wait = format!(
            "while ps -o stat= -p {} | grep -qv Z; do sleep 0.05; done",
            String::from_utf8_lossy(&client).trim()
        );
        self.0.sandbox.sh(&wait);
    }
}
