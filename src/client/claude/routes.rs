//! The ways by which text reaches the model, and what the privacy guards do on each.

use self::Fate::{Blocked, Masked, Open, Stopped};
use crate::model::relay::Coverage;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fate {
    /// The model reads placeholders, and the work goes on.
    Masked,
    /// The prompt or the tool call is refused.
    Blocked,
    /// The conversation stops until `/clear`.
    Stopped,
    Open,
}

impl Fate {
    pub fn name(self) -> &'static str {
        match self {
            Masked => "masked",
            Blocked => "blocked",
            Stopped => "stops",
            Open => "open",
        }
    }
}

pub struct Route {
    pub name: &'static str,
    /// With the mod, with the mod beside managed settings, and without it.
    fates: [Fate; 3],
}

impl Route {
    pub fn fate(&self, coverage: Coverage) -> Fate {
        match coverage {
            Coverage::All => self.fates[0],
            Coverage::Rows => self.fates[1],
            Coverage::None => self.fates[2],
        }
    }
}

const fn route(name: &'static str, fates: [Fate; 3]) -> Route {
    Route { name, fates }
}

pub const ROUTES: &[Route] = &[
    route("a prompt", [Blocked; 3]),
    route("a custom command's arguments", [Blocked; 3]),
    route("/btw", [Masked, Masked, Open]),
    route("/goal", [Masked, Masked, Stopped]),
    route("/compact", [Masked, Masked, Stopped]),
    route("!command and its output", [Masked, Masked, Open]),
    route("a sibling hook on prompts", [Blocked, Blocked, Open]),
    route("what a sibling hook adds", [Masked, Open, Open]),
    route("an @file", [Masked, Blocked, Blocked]),
    route("the token count of a large @file", [Masked, Blocked, Open]),
    route("a mentioned MCP resource", [Masked, Open, Open]),
    route("CLAUDE.md and its kin", [Masked, Blocked, Blocked]),
    route("MEMORY.md", [Masked, Blocked, Blocked]),
    route("commit subjects", [Masked, Blocked, Blocked]),
    route("instructions under --add-dir", [Masked, Open, Open]),
    route("the text of a command or a skill", [Masked, Blocked, Blocked]),
    route("inline shell in a command", [Masked, Masked, Blocked]),
    route("a subagent's text and memory", [Blocked; 3]),
    route("a subagent's preloaded skills", [Masked, Blocked, Blocked]),
    route("the `agent` setting", [Blocked; 3]),
    route("a tool's result", [Masked; 3]),
    route("the token count of a large Read", [Blocked; 3]),
    route("a failing command", [Masked, Masked, Stopped]),
    route("an MCP error", [Masked, Masked, Stopped]),
    route("the diff of a changed file", [Masked, Blocked, Blocked]),
    route("a sibling hook on tool results", [Open; 3]),
    route("public web pages", [Open; 3]),
    route("images and PDFs", [Open; 3]),
];
