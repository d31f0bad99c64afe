//! What the client makes of a hook's exit code and output.

use serde::Serialize;
use serde_json::Value;

use super::event;
use super::json::type_name;

#[derive(Default, Debug, Serialize)]
pub struct Answer {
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
    #[serde(skip)]
    pub is_plain_text: bool,
    /// Other output stands around a JSON answer, so that the client sees none.
    #[serde(skip)]
    pub has_buried_json: bool,
    /// `additionalContext` stands outside `hookSpecificOutput`, where the client ignores it.
    #[serde(skip)]
    pub has_misplaced_context: bool,
}

impl Answer {
    pub fn failed(cause: impl Into<String>) -> Answer {
        Answer { failure: Some(cause.into()), ..Answer::default() }
    }

    /// `code` is `None` after a signal.
    pub fn read(event: &str, code: Option<i32>, stdout: &str, stderr: &str) -> Answer {
        let (stdout, stderr) = (stdout.trim_start_matches('\u{FEFF}').trim(), stderr.trim());
        // With this first line, a hook sends itself to the background.
        if stdout
            .lines()
            .next()
            .and_then(|line| serde_json::from_str::<Value>(line).ok())
            .is_some_and(|it| it["async"] == true)
        {
            return Answer::failed("sent itself to the background, so its answer does not count");
        }
        let parsed = serde_json::from_str::<Value>(stdout).ok().filter(Value::is_object);
        let has_buried_json = parsed.is_none() && stdout.lines().any(is_json_answer);
        let mut answer = match &parsed {
            Some(json) => Answer::from_json(event, json),
            None if stdout.starts_with('{') && stdout.ends_with('}') => Answer::failed("printed malformed JSON"),
            None => {
                let is_context = code == Some(0) && !stdout.is_empty() && event::takes_plain_context(event);
                Answer { context: is_context.then(|| stdout.to_owned()), is_plain_text: true, ..Answer::default() }
            }
        };
        answer.has_buried_json = has_buried_json;
        match code {
            Some(2) => (answer.failure, answer.block) = (None, answer.block.or_else(|| Some(stderr.to_owned()))),
            Some(0) => {}
            _ if parsed.is_some() && answer.failure.is_none() && answer.block.is_some() => {}
            Some(code) => {
                answer.failure = Some(format!("exited with {code}: {}", stderr.lines().last().unwrap_or("no message")))
            }
            None => answer.failure = Some("was killed by a signal".to_owned()),
        }
        answer
    }

    fn from_json(event: &str, json: &Value) -> Answer {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let specific = &json["hookSpecificOutput"];
        let texts =
            ["reason", "stopReason", "systemMessage"].map(|key| (key, json.get(key).is_none_or(Value::is_string)));
        let flags = ["continue", "suppressOutput"].map(|key| (key, json.get(key).is_none_or(Value::is_boolean)));
        if let Some((key, _)) = texts.into_iter().chain(flags).find(|(_, is_right)| !is_right) {
            return Answer::failed(format!("gave `{key}` {}, which voids its whole answer", type_name(&json[key])));
        }
        let names_other_event = !specific.is_null() && specific["hookEventName"] != event;
        if names_other_event && (json["decision"] != "block" || specific["hookEventName"].is_null()) {
            return Answer::failed(format!(
                "answered without `\"hookEventName\": \"{event}\"` in `hookSpecificOutput`"
            ));
        }
        if json.get("decision").is_some_and(|decision| decision != "block" && decision != "approve") {
            return Answer::failed("gave a `decision` other than \"block\" or \"approve\"");
        }
        let permission = text(&specific["permissionDecision"]).filter(|_| event == event::PRE_TOOL_USE);
        let permission = permission
            .or_else(|| text(&specific["decision"]["behavior"]).filter(|_| event == event::PERMISSION_REQUEST));
        let blocks = json["decision"] == "block" || permission.as_deref() == Some("deny");
        let reason = text(&specific["permissionDecisionReason"]).or_else(|| text(&json["reason"]));
        Answer {
            block: blocks.then(|| reason.clone().unwrap_or_default()),
            stop: (json["continue"] == false).then(|| text(&json["stopReason"]).unwrap_or_default()),
            notice: text(&json["systemMessage"]).or(reason.filter(|_| permission.as_deref() == Some("ask"))),
            permission: permission.filter(|_| !blocks),
            context: text(&specific["additionalContext"]),
            has_misplaced_context: json.get("additionalContext").is_some(),
            updated_input: specific.get("updatedInput").cloned(),
            updated_output: specific.get("updatedToolOutput").cloned(),
            ..Answer::default()
        }
    }
}

fn is_json_answer(line: &str) -> bool {
    ["\"decision\"", "\"hookSpecificOutput\"", "\"continue\""]
        .iter()
        .any(|key| line.trim_start().trim_start_matches('{').trim_start().starts_with(key))
}
