//! What the mod hands over from inside the client, where text can still be changed.

use std::path::PathBuf;

use super::scope::Scope;
use crate::messages::Message;

/// How much of what the client sends passes through the mod.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Coverage {
    #[default]
    None,
    /// Prompts, commands and the results of tools, but not the files that the client attaches by itself.
    Rows,
    All,
}

impl Coverage {
    pub fn name(self) -> &'static str {
        match self {
            Coverage::None => "none",
            Coverage::Rows => "rows",
            Coverage::All => "all",
        }
    }

    pub fn from_name(name: &str) -> Coverage {
        [Coverage::Rows, Coverage::All].into_iter().find(|it| it.name() == name).unwrap_or_default()
    }
}

/// What the mod says of itself to the hooks of a prompt that has passed through it.
#[derive(Default)]
pub struct Promise {
    pub coverage: Coverage,
    pub guards: Vec<(String, Scope)>,
}

/// `blocked` is the original of the draft that the input box was last given.
pub enum Relayed {
    Prompt {
        text: String,
        blocked: String,
        sender: Sender,
        can_change: bool,
    },
    /// Those of a slash command that sends them by itself, or else `becomes_prompt`.
    Arguments {
        command: String,
        text: String,
        blocked: String,
        becomes_prompt: bool,
    },
    /// A file that is about to be read for a prompt. `first` counts lines from 0.
    Mention {
        path: PathBuf,
        first: usize,
        limit: Option<usize>,
    },
    Passage(Passage),
    Other,
}

#[derive(PartialEq)]
pub enum Sender {
    /// The user, in an input box that can be filled.
    InputBox,
    /// The user, by any other way.
    Elsewhere,
    /// A background task, a schedule or another conversation: nobody who could send it again.
    Machine,
}

/// Anything else that is about to join the conversation.
pub struct Passage {
    pub texts: Vec<String>,
    /// What it is, for a notice: "the result of a tool".
    pub subject: Message,
    /// The files that it shows, in whole or in part.
    pub files: Vec<PathBuf>,
    /// Words of it that the model needs and the provider has anyway, such as the account's address.
    pub public: Vec<String>,
    /// The tool calls that it answers.
    pub calls: Vec<String>,
    /// The user's own shell command, where it is one.
    pub command: Option<String>,
    /// The hooks have seen where it comes from, and noted what `allow_paths` lets through.
    pub is_checked: bool,
    /// Whether more text may be put after it.
    pub takes_advice: bool,
}
