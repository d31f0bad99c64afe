//! What the client makes of a hook's exit code and output.

use serde::Serialize;
use serde_json::Value;

use super::{event, fields};
use crate::sys::json::type_name;

#[derive(Default, Debug, Serialize)]
pub struct Reply {
    /// The reason, which may be empty.
    pub block: Option<String>,
    /// With `continue: false`, the reason.
    pub stop: Option<String>,
    /// `allow` or `ask`, for a tool call.
    pub permission: Option<String>,
    pub context: Option<String>,
    /// For the user alone.
    pub notice: Option<String>,
    pub updated_input: Option<Value>,
    pub updated_output: Option<Value>,
    /// Why the client takes the hook for broken.
    pub failure: Option<String>,
    /// The last line on standard error, which the client does not show after exit code 0.
    #[serde(skip)]
    pub complaint: Option<String>,
    #[serde(skip)]
    pub is_plain_text: bool,
    /// Other output stands around a JSON answer, so that the client sees none.
    #[serde(skip)]
    pub has_buried_json: bool,
    /// It stands outside `hookSpecificOutput`, where the client ignores it.
    #[serde(skip)]
    pub misplaced_field: Option<&'static str>,
}

/// What the client does in the end. Of several hooks' decisions, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Allow,
    Ask,
    Stop,
    Block,
}

impl Reply {
    /// What this reply alone would have the client do, and the reason given.
    pub fn outcome(&self, event: &str) -> (Outcome, &str) {
        match (&self.block, &self.stop, self.permission.as_deref()) {
            (Some(reason), ..) if event::effect_of_block(event).is_some() => (Outcome::Block, reason),
            (_, Some(reason), _) => (Outcome::Stop, reason),
            (.., Some("ask")) => (Outcome::Ask, self.notice.as_deref().unwrap_or_default()),
            (.., Some("allow")) => (Outcome::Allow, ""),
            _ => (Outcome::Pass, ""),
        }
    }

    pub fn failed(cause: impl Into<String>) -> Reply {
        Reply { failure: Some(cause.into()), ..Reply::default() }
    }

    /// `code` is `None` after a signal.
    pub fn read(event: &str, code: Option<i32>, stdout: &str, stderr: &str) -> Reply {
        let (stdout, stderr) = (stdout.trim_start_matches('\u{FEFF}').trim(), stderr.trim());
        // With this first line, a hook sends itself to the background.
        if stdout
            .lines()
            .next()
            .and_then(|line| serde_json::from_str::<Value>(line).ok())
            .is_some_and(|it| it["async"] == true)
        {
            return Reply::failed("sent itself to the background, so its answer does not count");
        }
        let parsed = serde_json::from_str::<Value>(stdout).ok().filter(Value::is_object);
        let has_buried_json = parsed.is_none() && stdout.lines().any(is_json_answer);
        let mut answer = match &parsed {
            Some(json) => Reply::from_json(event, json),
            None if stdout.starts_with('{') && stdout.ends_with('}') => Reply::failed("printed malformed JSON"),
            None => {
                let is_context = code == Some(0) && !stdout.is_empty() && event::takes_plain_context(event);
                Reply { context: is_context.then(|| stdout.to_owned()), is_plain_text: true, ..Reply::default() }
            }
        };
        answer.has_buried_json = has_buried_json;
        match code {
            Some(2) if event == event::PERMISSION_REQUEST && answer.block.is_none() => {
                answer.failure = Some("exited with 2, which does not deny a permission request".to_owned());
            }
            Some(2) => (answer.failure, answer.block) = (None, answer.block.or_else(|| Some(stderr.to_owned()))),
            Some(0) => answer.complaint = stderr.lines().last().map(str::to_owned),
            _ if parsed.is_some() && answer.failure.is_none() && answer.block.is_some() => {}
            Some(code) => {
                answer.failure = Some(format!("exited with {code}: {}", cause_in(stderr).unwrap_or("no message")))
            }
            None => answer.failure = Some("was killed by a signal".to_owned()),
        }
        answer
    }

    fn from_json(event: &str, json: &Value) -> Reply {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let specific = &json["hookSpecificOutput"];
        let texts =
            ["reason", "stopReason", "systemMessage"].map(|key| (key, json.get(key).is_none_or(Value::is_string)));
        let flags = ["continue", "suppressOutput"].map(|key| (key, json.get(key).is_none_or(Value::is_boolean)));
        if let Some((key, _)) = texts.into_iter().chain(flags).find(|(_, is_right)| !is_right) {
            return Reply::failed(format!("gave `{key}` {}, which voids its whole answer", type_name(&json[key])));
        }
        let names_other_event = !specific.is_null() && specific["hookEventName"] != event;
        if names_other_event && (json["decision"] != "block" || specific["hookEventName"].is_null()) {
            return Reply::failed(format!("answered without `\"hookEventName\": \"{event}\"` in `hookSpecificOutput`"));
        }
        if json.get("decision").is_some_and(|decision| decision != "block" && decision != "approve") {
            return Reply::failed("gave a `decision` other than \"block\" or \"approve\"");
        }
        let permission = text(&specific["permissionDecision"]).filter(|_| event == event::PRE_TOOL_USE);
        let permission = permission
            .or_else(|| text(&specific["decision"]["behavior"]).filter(|_| event == event::PERMISSION_REQUEST));
        let blocks = json["decision"] == "block" || permission.as_deref() == Some("deny");
        let reason = text(&specific["permissionDecisionReason"]).or_else(|| text(&json["reason"]));
        Reply {
            block: blocks.then(|| reason.clone().unwrap_or_default()),
            stop: (json["continue"] == false).then(|| text(&json["stopReason"]).unwrap_or_default()),
            notice: text(&json["systemMessage"]).or(reason.filter(|_| permission.as_deref() == Some("ask"))),
            permission: permission.filter(|_| !blocks),
            context: text(&specific["additionalContext"]),
            misplaced_field: fields::WRAPPED.into_iter().find(|field| json.get(field).is_some()),
            updated_input: specific.get("updatedInput").cloned(),
            updated_output: specific.get("updatedToolOutput").cloned(),
            ..Reply::default()
        }
    }
}

fn is_json_answer(line: &str) -> bool {
    ["\"decision\"", "\"hookSpecificOutput\"", "\"continue\""]
        .iter()
        .any(|key| line.trim_start().trim_start_matches('{').trim_start().starts_with(key))
}

/// Node ends a crash with its stack and its version; most others with the error.
fn cause_in(stderr: &str) -> Option<&str> {
    let is_error =
        |line: &&str| line.split_once(':').is_some_and(|(start, _)| start.contains("Error") && !line.starts_with(' '));
    stderr.lines().rfind(is_error).or(stderr.lines().last())
}
