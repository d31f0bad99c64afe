use std::collections::HashMap;

use crate::client::CLIENT_VERSION;
use crate::client::event::{self, Subject};
use crate::client::matcher::{Matcher, TOOLS, split_rule};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place, Severity};
use crate::store::edit;
use crate::sys::json::child;
use crate::sys::suggest;

pub const CHECK: Check = Check {
    name: "dead-matcher",
    about: "A matcher that cannot match. It is tested, case-sensitively, against the tool's name alone: plain names \
        joined by `|` exactly, anything else as a JavaScript regular expression. Some events ignore it.",
    bad: r#"{"matcher": "bash(git *)", "hooks": [{"type": "command", "command": "./a.sh"}]}"#,
    good: r#"{"matcher": "<shell tool>", "hooks": [{"type": "command", "command": "./a.sh", "if": "<shell tool>(git *)"}]}"#,
    find,
};

#[derive(Clone)]
struct Flaw {
    severity: Severity,
    problem: String,
    consequence: &'static str,
    advice: String,
    correction: Option<String>,
}

impl Flaw {
    fn fatal(problem: impl Into<String>, advice: impl Into<String>) -> Flaw {
        let (problem, advice) = (problem.into(), advice.into());
        Flaw { severity: Severity::Error, problem, consequence: "its hooks never run", advice, correction: None }
    }

    fn doubtful(self, consequence: &'static str) -> Flaw {
        Flaw { severity: Severity::Warning, consequence, ..self }
    }
}

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut groups: Vec<_> = exam.sound_hooks().collect();
    groups.dedup_by_key(|hook| (&hook.source.path, &hook.handler.group));
    let mut known = HashMap::new();
    let findings = groups.into_iter().filter_map(|hook| {
        let (event, text) = (hook.handler.event, hook.handler.matcher);
        let flaw = known.entry((event, text)).or_insert_with(|| flaw(event, text)).clone()?;
        let pointer = child(hook.handler.group.as_ref()?, "matcher");
        let fix = flaw.correction.map(|text| Fix::Patch(edit::replace(pointer.clone(), text)));
        Some(
            Finding::new(flaw.severity, Place::Value(hook.source, pointer), flaw.problem)
                .so(flaw.consequence)
                .advise(flaw.advice)
                .fixed_by(fix),
        )
    });
    findings.collect()
}

fn flaw(event: &str, text: &str) -> Option<Flaw> {
    let matcher = Matcher::parse(text);
    let matches_none = |subjects: &[&str]| !subjects.iter().any(|subject| matcher.matches(subject));
    match (event::subject(event)?, &matcher) {
        (_, Matcher::All) | (Subject::Unknown, _) => None,
        (Subject::Ignored, _) if text == ".*" => None,
        (Subject::Ignored, _) => Some(
            Flaw::fatal(format!("{event} ignores `matcher`"), "take it out, and test in the command")
                .doubtful("its hooks run every time"),
        ),
        (Subject::Tool, _)
            if text.contains('(')
                && split_rule(text).is_some()
                && matches_none(TOOLS)
                && !text.starts_with("mcp__") =>
        {
            Some(Flaw::fatal(
                format!("`{text}` is a permission rule, not a matcher"),
                "match the tool's name, and put the rule in the handler's `if`",
            ))
        }
        (Subject::Field("file_path", _), _) => None,
        (_, Matcher::Invalid(error)) => Some(Flaw::fatal(
            format!("`{text}` is not a regular expression ({error})"),
            "write names joined by `|`, or a valid expression",
        )),
        (Subject::Field(field, values), _) => (!values.is_empty() && matches_none(values)).then(|| {
            Flaw::fatal(format!("`{text}` is no `{field}` of {event}"), format!("choose from {}", values.join(", ")))
        }),
        (Subject::Tool, Matcher::Names(names)) => flaw_in_names(names),
        (Subject::Tool, _) if !matches_none(TOOLS) || text.contains("__") || text.contains("mcp") => None,
        (Subject::Tool, _) if TOOLS.iter().any(|tool| matcher.matches(&tool.to_lowercase())) => {
            Some(Flaw::fatal(format!("`{text}` has the wrong case"), "tool names start with a capital letter"))
        }
        (Subject::Tool, _) => Some(no_such_tool(text)),
    }
}

fn no_such_tool(text: &str) -> Flaw {
    let flaw = Flaw::fatal(
        format!("`{text}` matches no tool that hookctl knows of Claude Code {CLIENT_VERSION}"),
        "match a tool's name; for files and commands, use the handler's `if`",
    );
    flaw.doubtful("its hooks run only if some other tool has such a name")
}

fn flaw_in_names(names: &[&str]) -> Option<Flaw> {
    let tools = || TOOLS.iter().copied();
    let is_server_only = |name: &str| name.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__"));
    let is_live = |name: &&str| TOOLS.contains(name) || name.starts_with("mcp__") && !is_server_only(name);
    // A name beside its right spelling is there for another program that reads this file.
    let meant = |name: &&str| suggest::near_miss(name, tools()).filter(|tool| !names.contains(tool));
    let mut flaw = if let Some((name, tool)) =
        names.iter().filter(|name| !is_live(name)).find_map(|name| Some((name, meant(name)?)))
    {
        let corrected: Vec<&str> = names.iter().map(|name| suggest::respelled(name, tools()).unwrap_or(name)).collect();
        Flaw {
            correction: (corrected != names).then(|| corrected.join("|")),
            ..Flaw::fatal(format!("there is no tool `{name}`"), format!("write `{tool}`"))
        }
    } else if let Some(server) = names.iter().find(|name| is_server_only(name)) {
        Flaw::fatal(
            format!("`{server}` is a server, and a plain name must be a whole tool's"),
            format!("write `{server}__.*`"),
        )
    } else {
        return (!names.iter().any(is_live)).then(|| no_such_tool(&names.join("|")));
    };
    if names.iter().any(is_live) {
        flaw = flaw.doubtful("its hooks do not run for that one");
    }
    Some(flaw)
}
