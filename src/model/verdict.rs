//! What a hook answers, and how the answers of several become one.

use crate::messages::Message;

#[derive(Default, Debug)]
pub struct Verdict {
    pub decision: Decision,
    /// Shown to the user, not sent to the model.
    pub notice: Option<Message>,
    /// Text for the model.
    pub context: Option<String>,
    pub rewrite: Option<Rewrite>,
    pub rings_bell: bool,
    /// Keeps the turn from ending, and tells the model what is left to do.
    pub sends_back: Option<String>,
    /// The answer of a user's own template, passed on as it is.
    pub verbatim: Option<String>,
    /// For the record: what was found, without its text.
    pub kinds: Vec<String>,
    /// An allow tag let it through.
    pub is_excepted: bool,
}

#[derive(Default, Debug, PartialEq)]
pub enum Decision {
    #[default]
    Pass,
    /// Has the user confirm the tool call.
    Ask(Message),
    /// Stops the prompt or the tool call, or withholds its result.
    Block(Message),
}

#[derive(Debug)]
pub enum Rewrite {
    /// What the tool call writes instead. Permission rules still judge the call.
    Content(String),
    /// What the model reads in place of each text of the result.
    Result(Vec<String>),
    /// What the input box holds after a blocked prompt.
    Draft(String),
}

impl Verdict {
    pub fn pass() -> Verdict {
        Verdict::default()
    }

    pub fn ask(reason: impl Into<Message>) -> Verdict {
        Verdict { decision: Decision::Ask(reason.into()), ..Verdict::pass() }
    }

    pub fn block(reason: impl Into<Message>) -> Verdict {
        Verdict { decision: Decision::Block(reason.into()), ..Verdict::pass() }
    }

    pub fn notice(notice: impl Into<Message>) -> Verdict {
        Verdict { notice: Some(notice.into()), ..Verdict::pass() }
    }

    /// A block beats a question, and a question beats a pass. Of equals, both reasons are given.
    pub fn merge(self, other: Verdict) -> Verdict {
        let both = |one, other| Message::lines([one, other]);
        let both_texts = |one: String, other: String| format!("{one}\n{other}");
        let decision = match (self.decision, other.decision) {
            (Decision::Block(one), Decision::Block(other)) => Decision::Block(both(one, other)),
            (Decision::Ask(one), Decision::Ask(other)) => Decision::Ask(both(one, other)),
            (block @ Decision::Block(_), _) | (_, block @ Decision::Block(_)) => block,
            (decision, Decision::Pass) | (Decision::Pass, decision) => decision,
        };
        Verdict {
            decision,
            notice: self.notice.into_iter().chain(other.notice).reduce(both),
            context: self.context.into_iter().chain(other.context).reduce(both_texts),
            rewrite: self.rewrite.or(other.rewrite),
            rings_bell: self.rings_bell || other.rings_bell,
            sends_back: self.sends_back.into_iter().chain(other.sends_back).reduce(both_texts),
            verbatim: self.verbatim.or(other.verbatim),
            kinds: [self.kinds, other.kinds].concat(),
            is_excepted: self.is_excepted || other.is_excepted,
        }
    }

    /// One word for the record of runs.
    pub fn label(&self) -> &'static str {
        match (&self.decision, &self.rewrite) {
            (Decision::Block(_), _) => "block",
            (Decision::Ask(_), _) => "ask",
            (_, Some(Rewrite::Content(_))) => "restore",
            (_, Some(Rewrite::Result(_))) => "redact",
            _ if self.sends_back.is_some() => "send-back",
            _ if self.is_excepted => "allow-tag",
            _ if self.verbatim.is_some() => "answer",
            _ if self.context.is_some() => "context",
            _ if self.notice.is_some() || self.rings_bell => "notice",
            _ => "pass",
        }
    }
}
