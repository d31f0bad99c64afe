//! What hookctl needs to know of a client other than Claude Code. Each such guest is a folder that answers this.
//!
//! Hooks know one protocol, Claude Code's. A guest's payload is translated into that, and the verdict into its own.

mod call;
mod patch;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

pub use call::{Call, Translation};

use crate::model::Scope;
use crate::store::Document;

/// The events that guests share with Claude Code, by its names.
pub const PROMPT: &str = "UserPromptSubmit";
pub const BEFORE_TOOL: &str = "PreToolUse";
pub const AFTER_TOOL: &str = "PostToolUse";
pub const START: &str = "SessionStart";
pub const STOP: &str = "Stop";
pub const EVENTS: [&str; 6] = [PROMPT, BEFORE_TOOL, AFTER_TOOL, START, STOP, "SessionEnd"];

pub trait Protocol {
    fn translate(&self, payload: &mut Value) -> Result<Translation>;

    /// `event` has Claude Code's name. Null is no answer.
    fn answer(&self, event: &str, said: Said) -> Value;

    fn can_ask(&self) -> bool {
        false
    }

    /// Whether a file's content can be replaced without the model seeing the new one.
    fn can_restore(&self) -> bool {
        false
    }

    /// Whether the model gets what each of several hooks has put in place of a result.
    fn joins_results(&self) -> bool {
        false
    }

    /// Of several hooks' context for a prompt.
    fn keeps_only_last_context(&self) -> bool {
        false
    }
}

/// A verdict, less what the guest cannot do.
#[derive(Default)]
pub struct Said {
    /// Stops the prompt or the tool call, or keeps the turn from ending.
    pub block: Option<String>,
    pub ask: Option<String>,
    /// The tool's arguments, in place of the model's.
    pub arguments: Option<Value>,
    /// What the model reads in place of the tool's result.
    pub result: Option<String>,
    pub context: Option<String>,
    pub notice: Option<String>,
}

/// Where a guest runs.
pub struct Folders<'a> {
    pub home: &'a Path,
    pub project: &'a Path,
}

pub trait Settings {
    /// The release whose behaviour the folder describes, as npm names it.
    fn package(&self) -> &'static str;

    /// The folder that it takes for the project when it starts in `folder`.
    fn project(&self, folder: &Path) -> PathBuf;

    /// The file that hookctl's entries go to, in user or project scope.
    fn own_file(&self, scope: Scope, folders: &Folders) -> PathBuf;

    /// The other files that it takes hooks from, whether or not they exist.
    fn other_files(&self, _: &Folders) -> Vec<(Scope, PathBuf)> {
        Vec::new()
    }

    /// Where it notes which folders the user trusts.
    fn trust_file(&self, home: &Path) -> PathBuf;

    /// What a file of hookctl's own holds beside its hooks.
    fn empty_file(&self) -> Option<Value> {
        None
    }

    fn allows_comments(&self, _file: &Path) -> bool {
        false
    }

    /// Why it would drop a file that is valid JSON.
    fn rejection(&self, document: &Document) -> Option<String> {
        byte_order_mark(document)
    }

    /// Its name for one of [`EVENTS`].
    fn event(&self, event: &'static str) -> &'static str {
        event
    }

    /// Gives the fields of a handler the values that it expects.
    fn adapt(&self, handler: &mut Value);

    /// Whether it skips an entry until the user has reviewed it, and again once its text or its position has changed.
    fn has_reviews(&self) -> bool {
        false
    }

    /// Why it will not run this handler of a file that it can read.
    fn obstacle(&self, handler: &Placed, folders: &Folders) -> Option<Obstacle>;

    /// How to turn its hooks off without hookctl. It follows "or".
    fn off_switch(&self) -> &'static str;

    /// The instruction files that it sends at the start, and folders of them, whether or not they exist.
    fn instructions(&self, folders: &Folders) -> Vec<PathBuf>;

    /// Whether it also sends the files that those name with `@`.
    fn follows_imports(&self) -> bool {
        true
    }

    /// The folders in whose `skills` and `agents` it finds descriptions to send.
    fn definition_folders(&self, _: &Folders) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The files that it sends along with this prompt, whether or not they exist.
    fn named_files(&self, _prompt: &str, _: &Folders) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The ways by which text reaches its model, each with whether the privacy guards close it.
    fn routes(&self) -> &'static [(&'static str, bool)];
}

/// A handler, and where it stands.
pub struct Placed<'a> {
    pub file: &'a Path,
    pub scope: Scope,
    pub event: &'a str,
    pub matcher: &'a str,
    /// Of its group, and in that group.
    pub indices: [usize; 2],
    pub value: &'a Value,
}

#[derive(Clone, PartialEq)]
pub struct Obstacle {
    /// The user has yet to trust something. Otherwise a setting has switched the hook off.
    pub awaits_trust: bool,
    /// Where that is decided.
    pub file: PathBuf,
    pub problem: String,
    pub advice: &'static str,
}

impl Obstacle {
    pub fn switch(file: PathBuf, setting: &str) -> Obstacle {
        let problem = format!("`{setting}` in {} switches it off", file.display());
        Obstacle { awaits_trust: false, file, problem, advice: "take that setting out" }
    }

    pub fn trust(file: PathBuf, problem: &str, advice: &'static str) -> Obstacle {
        Obstacle { awaits_trust: true, file, problem: problem.to_owned(), advice }
    }
}

pub fn byte_order_mark(document: &Document) -> Option<String> {
    (!document.is_plain_utf8()).then(|| "it starts with a byte order mark; save it as plain UTF-8".to_owned())
}

/// An object of those `members` that have a value; null if none has.
pub fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Value {
    let present =
        members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.filter(|it| !it.is_null())?)));
    Some(serde_json::Map::from_iter(present)).filter(|members| !members.is_empty()).map_or(Value::Null, Value::from)
}

/// `members` as the part of an answer that belongs to its `event`.
pub fn specific<const N: usize>(event: &str, members: [(&str, Option<Value>); N]) -> Option<Value> {
    let mut specific = Some(object(members)).filter(Value::is_object)?;
    specific["hookEventName"] = event.into();
    Some(specific)
}
