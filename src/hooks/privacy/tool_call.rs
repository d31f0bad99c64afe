//! A tool call, before it runs: no placeholder may reach the disk, and nothing may be loaded behind the guard's back.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::conversation::{Conversation, REDACTED};
use super::guard::Reading;
use super::placeholder::{self, MARK, Placeholders};
use super::{Guard, custom_command, file_scan, instruction_files, large_read, shell_output};
use crate::detect::{self, MASK};
use crate::hooks::runner::INPUT_LIMIT;
use crate::protocol::{Payload, Verdict};

/// Tools that cannot change a file, so that a placeholder in their arguments does no harm.
const HARMLESS: &[&str] = &[
    "Grep",
    "Glob",
    "Agent",
    "Task",
    "Skill",
    "AskUserQuestion",
    "ExitPlanMode",
    "SendMessage",
    "TodoWrite",
    "TaskCreate",
    "TaskUpdate",
    "ToolSearch",
    "WebSearch",
    "WebFetch",
    "ReportFindings",
];

pub fn judge(guard: &Guard, payload: &Payload) -> Result<Verdict> {
    let (name, tool) = (guard.kind.name, payload.tool_name.as_str());
    let mut leaks =
        instruction_files::leaks_on_the_way_to(guard, touched_paths(guard, payload).iter().map(PathBuf::as_path));
    if let ("Skill", Some(skill)) = (tool, payload.tool_argument("skill")) {
        leaks.extend(custom_command::leaks(guard, skill, payload.tool_argument("args").unwrap_or_default(), payload)?);
    } else if let Some(agent) = payload.tool_argument("subagent_type") {
        leaks.extend(custom_command::leaks_of_agent(guard, agent));
    } else if tool == "Bash" {
        shell_output::screen_only_failures(payload);
    }
    if !leaks.is_empty() {
        // This goes to the model, and a file's name may itself be a finding.
        let places = file_scan::list(&leaks);
        let places = detect::mask(&places, &guard.detector.find(&places), |_| MASK.to_owned());
        return Ok(Verdict::Block(format!(
            "{name} denied this call: the client would load {places} along with it, unredacted. \
             Ask the user to take that out of the file, or to allow it (`hookctl show {name}`)."
        )));
    }
    match tool {
        "WebFetch" if payload.tool_argument("url").is_some_and(is_private_address) => Ok(Verdict::Ask(format!(
            "{name}: this page is on a private network, and WebFetch hands it to a model before it can be redacted. \
             The output of curl would be redacted."
        ))),
        "Read" => Ok(large_read::objection(guard, payload).map_or(Verdict::Pass, Verdict::Block)),
        _ if HARMLESS.contains(&tool) => Ok(Verdict::Pass),
        _ => keep_placeholders_off_disk(guard, payload),
    }
}

/// The client loads a subfolder's instructions when a tool, or a command such as `cat`, names a file in it.
fn touched_paths(guard: &Guard, payload: &Payload) -> Vec<PathBuf> {
    let resolve = |path: &str| guard.setup.places.expand(path, &payload.cwd);
    let Some(command) = payload.tool_argument("command") else {
        return payload.file_argument().map(resolve).into_iter().collect();
    };
    let in_subfolder = payload.cwd != guard.setup.places.project;
    let words = command.split(|letter: char| letter.is_whitespace() || "\"';|&<>()".contains(letter));
    let paths = words.filter(|word| !word.is_empty() && (in_subfolder || word.contains('/'))).take(64).map(resolve);
    paths.filter(|path| path.is_file()).collect()
}

fn is_private_address(url: &str) -> bool {
    let authority =
        url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default().to_lowercase();
    let host = host
        .strip_prefix('[')
        .map_or_else(|| host.split(':').next(), |address| address.split(']').next())
        .unwrap_or_default();
    match host.parse() {
        Ok(IpAddr::V4(address)) => address.is_private() || address.is_loopback() || address.is_link_local(),
        Ok(IpAddr::V6(address)) => {
            address.is_loopback() || address.is_unique_local() || address.is_unicast_link_local()
        }
        Err(_) => {
            !host.contains('.')
                || [".localhost", ".local", ".internal", ".lan", ".corp"].iter().any(|end| host.ends_with(end))
        }
    }
}

fn keep_placeholders_off_disk(guard: &Guard, payload: &Payload) -> Result<Verdict> {
    let arguments = payload.tool_input.to_string();
    if !arguments.contains(MARK) {
        return Ok(Verdict::Pass);
    }
    let path = payload.file_argument().map(|path| guard.setup.places.expand(path, &payload.cwd));
    let on_disk = path.as_deref().and_then(|path| file_scan::read(path, INPUT_LIMIT)).unwrap_or_default();
    // A file may hold such text of its own, as this one does.
    let literal: HashSet<&str> = placeholder::find(&on_disk).map(|placeholder| placeholder.tag).collect();
    let restored = match (payload.tool_name.as_str(), payload.tool_argument("content"), &path) {
        ("Write", Some(content), Some(path)) => restore(guard, path, content, &on_disk, &literal)?,
        _ => {
            // One that has lost its tag looks like anybody's, and counts only once the model has seen ours.
            let has_seen_ours = Conversation::of(guard.kind, payload).read(REDACTED).is_some();
            let mut traces = placeholder::traces(&arguments).take(1000);
            if !traces.any(|(trace, has_tag)| (has_tag || has_seen_ours) && !on_disk.contains(trace)) {
                return Ok(Verdict::Pass);
            }
            None
        }
    };
    Ok(match restored {
        Some(content) if payload.tool_argument("content") == Some(&content) => Verdict::Pass,
        Some(content) => {
            let mut input = payload.tool_input.clone();
            input["content"] = content.into();
            Verdict::ReplaceInput(input)
        }
        None => Verdict::Block(format!(
            "{} denied this call: a [REDACTED:...] placeholder is not the real value, and here it cannot be put back. \
             To change the file that holds the value, use Edit on text that has no placeholder, or Write that same \
             file whole with its placeholders unchanged. To use the value elsewhere, have a command copy it \
             without printing it, or ask the user.",
            guard.kind.name
        )),
    })
}

/// `content` with the values that the file holds now in place of their placeholders; `None` if one is not there.
fn restore(
    guard: &Guard,
    path: &Path,
    content: &str,
    on_disk: &str,
    literal: &HashSet<&str>,
) -> Result<Option<String>> {
    let placeholders = Placeholders::load()?;
    let findings = detect::find_all(&guard.with_all_others(Reading::Found, Some(path))?, on_disk);
    let mut values: HashMap<String, &str> = HashMap::new();
    for value in findings.iter().map(|finding| &on_disk[finding.range.clone()]) {
        // Of two values with one tag, it cannot be told which is meant.
        if values.insert(placeholders.tag(value), value).is_some_and(|other| other != value) {
            return Ok(None);
        }
    }
    let (mut restored, mut cursor) = (String::new(), 0);
    let keeps_returns = content.contains("\r\n");
    for placeholder in placeholder::find(content).filter(|placeholder| !literal.contains(placeholder.tag)) {
        // U+FFFD stands for bytes that were not text, and those could not be written back.
        let Some(value) = values.get(placeholder.tag).filter(|value| !value.contains('\u{FFFD}')) else {
            return Ok(None);
        };
        restored += &content[cursor..placeholder.range.start];
        restored += &if keeps_returns { (*value).to_owned() } else { value.replace("\r\n", "\n") };
        cursor = placeholder.range.end;
    }
    restored += &content[cursor..];
    // A placeholder that the model shortened or mistyped, where a value has gone missing.
    let is_mangled = restored.matches(MARK).count() > on_disk.matches(MARK).count()
        && values.values().any(|value| !restored.contains(value));
    Ok((!is_mangled).then_some(restored))
}
