//! Which tools, or other subjects, a group of hooks applies to.

use fancy_regex::Regex;

/// The tools of the client itself, with older names that it still accepts. Others come from MCP servers or later releases.
pub const TOOLS: &[&str] = &[
    "Agent",
    "Artifact",
    "AskUserQuestion",
    "Bash",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "PowerShell",
    "PushNotification",
    "Read",
    "ReadMcpResourceDirTool",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "ScheduleWakeup",
    "SendMessage",
    "SendUserFile",
    "SendUserMessage",
    "Skill",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

pub enum Matcher<'a> {
    All,
    /// Plain names joined by `|` or `,`, each compared exactly.
    Names(Vec<&'a str>),
    /// An unanchored JavaScript regular expression.
    Pattern(Regex),
    /// A pattern that does not compile, and so matches nothing.
    Invalid(String),
}

impl<'a> Matcher<'a> {
    pub fn parse(text: &'a str) -> Matcher<'a> {
        if matches_all(text) {
            Matcher::All
        } else if text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-|, ".contains(letter)) {
            Matcher::Names(text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()).collect())
        } else {
            compile(text).map_or_else(Matcher::Invalid, Matcher::Pattern)
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        let former_name = if subject == "Agent" { "Task" } else { subject };
        match self {
            Matcher::All => true,
            Matcher::Names(names) => names.contains(&subject) || names.contains(&former_name),
            Matcher::Pattern(pattern) => {
                [subject, former_name].iter().any(|name| pattern.is_match(name).unwrap_or(false))
            }
            Matcher::Invalid(_) => false,
        }
    }
}

/// The crate differs from JavaScript in a few forms. One with its exact syntax has tables that slow every start.
fn compile(text: &str) -> Result<Regex, String> {
    let sets_flags = |rest: &str| {
        rest.trim_start_matches(char::is_alphabetic).starts_with([')', '<', '>', '#']) && !rest.starts_with('<')
    };
    match () {
        () if text.split("(?").skip(1).any(sets_flags) => Err("JavaScript has no such group as `(?i)`".to_owned()),
        () if ["**", "*+", "++", "?*", "+*"]
            .iter()
            .any(|it| text.replace(&format!("\\{}", &it[..1]), "x").contains(it)) =>
        {
            Err("nothing to repeat".to_owned())
        }
        () => Regex::new(&text.replace("[^]", ".")).map_err(|error| error.to_string()),
    }
}

fn matches_all(text: &str) -> bool {
    matches!(text, "" | "*")
}

pub fn same(one: &str, other: &str) -> bool {
    one == other || matches_all(one) && matches_all(other)
}

/// A matcher for all that any of `matchers` selects. Each must be empty, or plain names.
pub fn union<'a>(matchers: impl Iterator<Item = &'a str> + Clone) -> String {
    if matchers.clone().any(matches_all) {
        return String::new();
    }
    Vec::from_iter(matchers.flat_map(|matcher| matcher.split('|')).collect::<indexmap::IndexSet<_>>()).join("|")
}

/// The tool and the pattern of a permission rule, `Tool` or `Tool(pattern)`, which is what `if` takes.
pub fn split_rule(rule: &str) -> Option<(&str, Option<&str>)> {
    let (tool, pattern) = match rule.split_once('(') {
        Some((tool, rest)) => (tool, Some(rest.strip_suffix(')')?)),
        None => (rule, None),
    };
    let is_name =
        !tool.is_empty() && tool.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-*".contains(letter));
    is_name.then_some((tool, pattern))
}
