//! The events that the client fires.

use std::time::Duration;

pub const PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub const PROMPT_EXPANSION: &str = "UserPromptExpansion";
pub const PRE_TOOL_USE: &str = "PreToolUse";
pub const POST_TOOL_USE: &str = "PostToolUse";
pub const TOOL_FAILURE: &str = "PostToolUseFailure";
pub const TOOL_BATCH: &str = "PostToolBatch";
pub const PERMISSION_REQUEST: &str = "PermissionRequest";
pub const PRE_SKILL_SHELL: &str = "PreSkillShellCommand";
pub const PRE_COMPACT: &str = "PreCompact";
pub const SESSION_START: &str = "SessionStart";
pub const NOTIFICATION: &str = "Notification";
pub const STOP: &str = "Stop";

/// What an event's matcher is tested against.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Subject {
    Tool,
    /// A field of the payload, with its values where the set is closed.
    Field(&'static str, &'static [&'static str]),
    /// Nothing: every group runs.
    Ignored,
    /// Not established.
    Unknown,
}

const TRIGGER: Subject = Subject::Field("trigger", &["manual", "auto"]);

const EVENTS: [(&str, Subject); 35] = [
    (PRE_TOOL_USE, Subject::Tool),
    (POST_TOOL_USE, Subject::Tool),
    (TOOL_FAILURE, Subject::Tool),
    (PERMISSION_REQUEST, Subject::Tool),
    ("PermissionDenied", Subject::Tool),
    (SESSION_START, Subject::Field("source", &["startup", "resume", "clear", "compact", "fork"])),
    ("SessionEnd", Subject::Field("reason", &[])),
    ("Setup", Subject::Field("trigger", &["init", "maintenance"])),
    (PRE_COMPACT, TRIGGER),
    ("PostCompact", TRIGGER),
    ("ConfigChange", Subject::Field("source", &[])),
    ("InstructionsLoaded", Subject::Field("load_reason", &[])),
    ("DirectoryAdded", Subject::Field("source", &[])),
    ("StopFailure", Subject::Field("error", &[])),
    (NOTIFICATION, Subject::Field("notification_type", &[])),
    ("SubagentStart", Subject::Field("agent_type", &[])),
    ("SubagentStop", Subject::Field("agent_type", &[])),
    (PROMPT_EXPANSION, Subject::Field("command_name", &[])),
    ("Elicitation", Subject::Field("mcp_server_name", &[])),
    ("ElicitationResult", Subject::Field("mcp_server_name", &[])),
    ("FileChanged", Subject::Field("file_path", &[])),
    (PROMPT_SUBMIT, Subject::Ignored),
    (TOOL_BATCH, Subject::Ignored),
    (STOP, Subject::Ignored),
    ("TeammateIdle", Subject::Ignored),
    ("TaskCreated", Subject::Ignored),
    ("TaskCompleted", Subject::Ignored),
    ("WorktreeCreate", Subject::Ignored),
    ("WorktreeRemove", Subject::Ignored),
    ("CwdChanged", Subject::Ignored),
    ("MessageDisplay", Subject::Ignored),
    ("Interrupt", Subject::Unknown),
    ("PreModelSwitch", Subject::Unknown),
    ("PostModelSwitch", Subject::Unknown),
    (PRE_SKILL_SHELL, Subject::Unknown),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    EVENTS.iter().map(|(name, _)| *name)
}

/// `None` for an event that the client does not know.
pub fn subject(event: &str) -> Option<Subject> {
    EVENTS.iter().find(|(name, _)| *name == event).map(|(_, subject)| *subject)
}

pub fn is_known(event: &str) -> bool {
    subject(event).is_some()
}

pub fn is_prompt(event: &str) -> bool {
    matches!(event, PROMPT_SUBMIT | PROMPT_EXPANSION)
}

/// The client drops a whole settings file rather than lose a hook on one of these events.
pub fn decides_permission(event: &str) -> bool {
    matches!(event, PRE_TOOL_USE | PERMISSION_REQUEST)
}

/// How long the client waits for a command that names no timeout.
pub fn default_timeout(event: &str) -> Duration {
    Duration::from_millis(match event {
        PROMPT_SUBMIT => 30_000,
        "MessageDisplay" => 10_000,
        "SessionEnd" => 1_500,
        _ => 600_000,
    })
}

/// Whether a guard's block stops anything. On the last two it would keep the model working instead.
pub fn can_be_stopped(event: &str) -> bool {
    !matches!(event, SESSION_START | TOOL_FAILURE | STOP | "SubagentStop")
}

/// The events on which a hook stands between the user or the model and what they want to do.
pub fn guards_input(event: &str) -> bool {
    matches!(event, PROMPT_SUBMIT | PRE_TOOL_USE)
}

pub fn takes_plain_context(event: &str) -> bool {
    is_prompt(event) || event == SESSION_START
}

/// Whether the event's answer has an `additionalContext` that does nothing more than add context.
pub fn takes_context(event: &str) -> bool {
    takes_plain_context(event)
        || matches!(event, PRE_TOOL_USE | POST_TOOL_USE | TOOL_FAILURE | TOOL_BATCH | "SubagentStart")
}

/// What exit code 2, or `"decision": "block"`, does; `None` where it does nothing.
pub fn effect_of_block(event: &str) -> Option<&'static str> {
    Some(match event {
        PROMPT_SUBMIT | PROMPT_EXPANSION => "the prompt would not be sent",
        PRE_TOOL_USE | PERMISSION_REQUEST | PRE_SKILL_SHELL => "the tool call would be denied",
        POST_TOOL_USE | TOOL_FAILURE => "the tool has run already; the model would get its result and the reason",
        TOOL_BATCH => "the turn would halt",
        STOP | "SubagentStop" | "TeammateIdle" | "TaskCompleted" => "the model would be told to go on",
        PRE_COMPACT | "ConfigChange" | "TaskCreated" | "PreModelSwitch" | "WorktreeCreate" => "it would not happen",
        _ => return None,
    })
}
