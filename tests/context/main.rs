//! The hooks that add to a prompt or record it, through their installed entries and in the real client.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

mod all_hooks;
mod dir_listing;
mod git_context;
mod instructions;
mod lookup_remote;
mod lookup_table;
mod prompt_log;
mod repo_switcher;

use serde_json::Value;
use support::{Output, Sandbox};

/// What a hook's answer tells the model, and the user. Either is empty where there is none.
struct Answer {
    context: String,
    notice: String,
}

impl Answer {
    #[track_caller]
    fn of(answer: &Value) -> Answer {
        assert!(answer["decision"].is_null(), "a context hook never blocks: {answer}");
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let context = text(&answer["hookSpecificOutput"]["additionalContext"]);
        assert!(context.encode_utf16().count() <= hookctl::client::CONTEXT_CAP);
        Answer { context, notice: text(&answer["systemMessage"]) }
    }

    #[track_caller]
    fn sends(self, text: &str) -> Answer {
        assert!(self.context.contains(text), "expected {text:?} in:\n{}\n{}", self.context, self.notice);
        self
    }

    #[track_caller]
    fn withholds(self, text: &str) -> Answer {
        assert!(!self.context.contains(text), "did not expect {text:?} in:\n{}", self.context);
        self
    }

    #[track_caller]
    fn tells(self, text: &str) -> Answer {
        assert!(self.notice.contains(text), "expected {text:?} in the notice:\n{}", self.notice);
        self
    }

    #[track_caller]
    fn is_silent(&self) {
        assert_eq!((&*self.context, &*self.notice), ("", ""));
    }
}

#[track_caller]
fn ask(sandbox: &Sandbox, hook: &str, prompt: &str) -> Answer {
    Answer::of(&sandbox.fire_prompt(hook, prompt))
}

/// `hookctl add ARGUMENTS`, which must be refused.
#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &str) -> Output {
    sandbox.hookctl(&format!("add {arguments} --yes")).exits(1)
}

/// The permission bits of a file or folder.
fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777
}

/// Where the hooks keep what they remember.
fn state(sandbox: &Sandbox) -> std::path::PathBuf {
    sandbox.path(if cfg!(target_os = "macos") {
        "~/Library/Application Support/hookctl"
    } else {
        "~/.local/state/hookctl"
    })
}
