//! Which tools, or other subjects, a group of hooks applies to.

/// The tools of the client itself, with older names that it still accepts. Others come from MCP servers or later releases.
pub const TOOLS: &[&str] = &[
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "LSP",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "PowerShell",
    "Read",
    "SendMessage",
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
    "WebFetch",
    "WebSearch",
    "Write",
];

pub enum Matcher<'a> {
    All,
    /// Plain names joined by `|` or `,`, each compared exactly.
    Names(Vec<&'a str>),
    /// An unanchored JavaScript regular expression.
    Pattern(regress::Regex),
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
            regress::Regex::new(text).map_or_else(|error| Matcher::Invalid(error.to_string()), Matcher::Pattern)
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        let former_name = if subject == "Agent" { "Task" } else { subject };
        match self {
            Matcher::All => true,
            Matcher::Names(names) => names.contains(&subject) || names.contains(&former_name),
            Matcher::Pattern(pattern) => pattern.find(subject).or_else(|| pattern.find(former_name)).is_some(),
            Matcher::Invalid(_) => false,
        }
    }
}

fn matches_all(text: &str) -> bool {
    matches!(text, "" | "*")
}

pub fn same(one: &str, other: &str) -> bool {
    one == other || matches_all(one) && matches_all(other)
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
