//! What a hook answers, and the JSON that says so on each event.

use serde_json::{Value, json};

use super::event;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// Nothing to say.
    Pass,
    /// Shown to the user, not sent to the model.
    Notice(String),
    /// Text for the model, and perhaps a notice for the user.
    Context { text: String, notice: Option<String> },
    /// Stops the prompt or the tool call, with a reason.
    Block(String),
    /// Has the user confirm the tool call.
    Ask(String),
    /// Runs the tool with other arguments. Permission rules still judge the call.
    ReplaceInput(Value),
    /// Gives the model another tool result, which must have the original's shape.
    ReplaceOutput { response: Value, notice: Option<String>, context: Option<String> },
    /// A bell or a notification escape, which the client writes to its terminal.
    Terminal(String),
    /// The answer of a user's own template, passed on as it is.
    Verbatim(String),
}

impl Verdict {
    /// One word for the record of runs.
    pub fn label(&self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::Notice(_) | Verdict::Terminal(_) => "notice",
            Verdict::Context { .. } => "context",
            Verdict::Block(_) => "block",
            Verdict::Ask(_) => "ask",
            Verdict::ReplaceInput(_) => "restore",
            Verdict::ReplaceOutput { .. } => "redact",
            Verdict::Verbatim(_) => "answer",
        }
    }

    /// What to print on standard output, with exit code 0.
    pub fn render(self, event: &str) -> String {
        let permission = |decision: &str, reason: String| {
            json!({"hookSpecificOutput":
                {"hookEventName": event, "permissionDecision": decision, "permissionDecisionReason": reason}})
        };
        let answer = match self {
            Verdict::Pass => return String::new(),
            Verdict::Verbatim(output) => return output,
            Verdict::Notice(notice) => json!({"systemMessage": notice}),
            Verdict::Terminal(sequence) => json!({"terminalSequence": sequence}),
            Verdict::Context { text, notice } => {
                with_notice(json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}), notice)
            }
            Verdict::Ask(reason) => permission("ask", reason),
            Verdict::Block(reason) => match event {
                event::PROMPT_SUBMIT | event::PROMPT_EXPANSION => json!({"decision": "block", "reason": reason,
                    "hookSpecificOutput": {"hookEventName": event, "suppressOriginalPrompt": true}}),
                event::PRE_TOOL_USE | event::PRE_SKILL_SHELL => permission("deny", reason),
                // A block would send the result at once; stopping the turn holds it back. The empty replacement has
                // the shape of a command's result, and the client ignores it for tools that have another.
                event::POST_TOOL_USE => json!({"continue": false, "stopReason": reason, "hookSpecificOutput":
                    {"hookEventName": event, "updatedToolOutput": {"stdout": "", "stderr": "", "interrupted": true}}}),
                event::TOOL_BATCH => json!({"continue": false, "stopReason": reason}),
                _ if !event::can_be_stopped(event) => json!({"systemMessage": reason}),
                _ => json!({"decision": "block", "reason": reason}),
            },
            Verdict::ReplaceInput(input) => {
                json!({"hookSpecificOutput": {"hookEventName": event, "updatedInput": input}})
            }
            Verdict::ReplaceOutput { response, notice, context } => {
                let mut answer = json!({"hookSpecificOutput": {"hookEventName": event}});
                answer["hookSpecificOutput"]["updatedToolOutput"] = response;
                if let Some(context) = context {
                    answer["hookSpecificOutput"]["additionalContext"] = context.into();
                }
                with_notice(answer, notice)
            }
        };
        answer.to_string()
    }
}

fn with_notice(mut answer: Value, notice: Option<String>) -> Value {
    if let Some(notice) = notice {
        answer["systemMessage"] = notice.into();
    }
    answer
}
