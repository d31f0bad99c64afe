//! Running the configured hooks as the client would: its matching, shell, variables, timeouts and parallelism.

use std::process::Command;
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use serde_json::Value;

use super::event::{self, Subject};
use super::hook_shell;
use super::matcher::{Matcher, split_rule};
use super::names::SHELL_SETUP_VARIABLE;
use super::places::Places;
use super::reply::{Outcome, Reply};
use super::sources::{Hook, State};
use crate::shell;
use crate::sys::gitignore::{self, Pattern};
use crate::sys::process;
use crate::sys::shells::Shell;

/// The client starts all at once; past this many, that would only exhaust the machine.
const AT_ONCE: usize = 64;

pub struct Run<'s, 'h> {
    pub hook: &'h Hook<'s>,
    pub answer: Reply,
    pub took: Duration,
}

/// The hooks that the client would start for `payload`. Of equal ones it takes the strongest scope's.
pub fn matching<'s, 'h>(
    hooks: impl Iterator<Item = &'h Hook<'s>>,
    payload: &Value,
    places: &Places,
) -> Vec<&'h Hook<'s>> {
    let event = payload["hook_event_name"].as_str().unwrap_or_default();
    let subject = match event::subject(event) {
        Some(Subject::Tool) => payload["tool_name"].as_str(),
        Some(Subject::Field(field, _)) => payload[field].as_str(),
        _ => None,
    };
    let applies = |hook: &&Hook| {
        let (handler, condition) = (&hook.handler, hook.handler.text("if"));
        let is_selected = || subject.is_none_or(|subject| Matcher::parse(handler.matcher).matches(subject));
        hook.state == State::Active
            && handler.event == event
            && is_selected()
            && (condition.is_empty() || meets(condition, payload, places))
    };
    let keyed = hooks
        .filter(applies)
        .map(|hook| ((hook.source.expand(&hook.handler.action(), places), hook.handler.text("if"), hook.name()), hook));
    keyed.collect::<IndexMap<_, _>>().into_values().collect()
}

/// Whether the tool call matches a permission rule such as `Bash(git *)` or `Edit(*.rs)`.
fn meets(condition: &str, payload: &Value, places: &Places) -> bool {
    let Some((tool, pattern)) = split_rule(condition) else { return false };
    let input = &payload["tool_input"];
    match (pattern, input["command"].as_str(), input["file_path"].as_str()) {
        _ if payload["tool_name"] != tool => false,
        (Some(pattern), Some(line), _) => {
            let pattern = pattern
                .strip_suffix(":*")
                .or(pattern.strip_suffix(" *"))
                .map_or((pattern, ""), |start| (start, "( .*)?"));
            let wildcard =
                format!("^{}{}$", pattern.0.split('*').map(regex::escape).collect::<Vec<_>>().join(".*"), pattern.1);
            // The client runs the hook wherever it cannot tell what a line does.
            let is_compound = line.split_whitespace().any(|word| matches!(word, "do" | "then" | "esac"));
            let dialect = if tool == "PowerShell" { shell::Dialect::PowerShell } else { shell::Dialect::Bash };
            let Some(commands) =
                shell::analyze(line, &shell::Context { dialect, ..Default::default() }).ok().filter(|_| !is_compound)
            else {
                return true;
            };
            let text =
                |command: &shell::Command| command.words.iter().map(|word| &*word.raw).collect::<Vec<_>>().join(" ");
            commands.iter().any(|command| Matcher::parse(&wildcard).matches(&text(command)))
        }
        (Some(pattern), _, Some(file)) => {
            let pattern = Pattern::new(pattern.trim_start_matches("./"), &places.project, &places.home);
            gitignore::covers(&[pattern], &places.project.join(file))
        }
        _ => true,
    }
}

/// Runs the command hooks among `hooks`, side by side, with the `variables` of settings. The results are in the
/// order of finishing.
pub fn run<'s, 'h>(
    hooks: &[&'h Hook<'s>],
    payload: &Value,
    mut variables: Vec<(String, String)>,
    places: &Places,
) -> Vec<Run<'s, 'h>> {
    let input = format!("{payload}\n");
    variables.push(("CLAUDECODE".into(), "1".into()));
    variables.push(("CLAUDE_CODE_SESSION_ID".into(), payload["session_id"].as_str().unwrap_or_default().into()));
    let env_file =
        (payload["hook_event_name"] == event::SESSION_START).then(tempfile::NamedTempFile::new).and_then(Result::ok);
    variables.extend(env_file.iter().map(|file| (SHELL_SETUP_VARIABLE.into(), file.path().to_string_lossy().into())));
    let mut runs = Vec::new();
    for batch in hooks.chunks(AT_ONCE) {
        std::thread::scope(|scope| {
            let start = |hook: &&'h Hook<'s>| {
                let (hook, input) = (*hook, &input);
                let mut command = command(hook, places)?;
                command
                    .envs(variables.iter().cloned())
                    .envs(hook.source.variables(places))
                    .current_dir(&places.project);
                Some(scope.spawn(move || run_one(hook, &mut command, input)))
            };
            let started: Vec<_> = batch.iter().filter_map(start).collect();
            runs.extend(started.into_iter().flat_map(|thread| thread.join()));
        });
    }
    runs.sort_by_key(|run| run.took);
    runs
}

/// What the client would do, and the hook and the reason that decide it. Of equals, the first to finish does.
pub fn outcome<'r>(event: &str, runs: &'r [Run]) -> (Outcome, Option<(&'r Hook<'r>, &'r str)>) {
    match runs.iter().rev().map(|run| (run.answer.outcome(event), run.hook)).max_by_key(|((outcome, _), _)| *outcome) {
        None | Some(((Outcome::Pass, _), _)) => (Outcome::Pass, None),
        Some(((outcome, reason), hook)) => (outcome, Some((hook, reason))),
    }
}

fn command(hook: &Hook, places: &Places) -> Option<Command> {
    let text = hook.handler.command()?;
    if let Some(shell) = hook_shell::of(&hook.handler) {
        // Each hook of a shared entry runs alone, so that it has an answer of its own.
        let narrowed = hook.own.as_ref().and_then(|(name, entry)| entry.narrowed(text, name));
        let line = narrowed.unwrap_or_else(|| text.to_owned());
        return Some(shell.command(&if *shell == Shell::PowerShell {
            for_powershell(line, hook, places)
        } else {
            line
        }));
    }
    // As in the client, a name leads only to an `.exe` on Windows, and to no `.cmd`.
    let mut command = Command::new(hook.source.expand(text, places));
    command.args(hook.handler.args()?.iter().map(|word| hook.source.expand(word, places)));
    Some(command)
}

/// The client points its variables in braces at the environment, and keeps a program's exit code 2 from becoming 1.
fn for_powershell(line: String, hook: &Hook, places: &Places) -> String {
    let from_environment =
        |line: String, (name, _): (String, String)| line.replace(&format!("${{{name}}}"), &format!("${{env:{name}}}"));
    hook.source.variables(places).into_iter().fold(line, from_environment)
        + "\nif (-not $? -and $LASTEXITCODE -eq 2) { exit 2 }"
}

fn run_one<'s, 'h>(hook: &'h Hook<'s>, command: &mut Command, input: &str) -> Run<'s, 'h> {
    let (handler, started) = (&hook.handler, Instant::now());
    let refusal =
        hook.lacks_its_plugin().then(|| Err(std::io::Error::other("it names a plugin's folder, but is no plugin's")));
    let mut answer = match refusal.unwrap_or_else(|| process::run(command, input.as_bytes(), handler.timeout())) {
        Err(error) => Reply::failed(format!("could not be started: {error}")),
        Ok(None) => Reply::failed(format!("timed out after {} s", handler.timeout().as_secs_f32())),
        Ok(Some(output)) => Reply::read(
            handler.event,
            output.status.code(),
            &String::from_utf8_lossy(&output.stdout),
            &String::from_utf8_lossy(&output.stderr),
        ),
    };
    if handler.is_async() {
        answer = Reply { failure: answer.failure, ..Reply::default() };
    } else if handler.blocks_on_failure() && answer.failure.is_some() {
        answer.block =
            answer.failure.as_ref().map(|failure| format!("the hook {failure}, and its `onFailure` is \"block\""));
    }
    Run { hook, answer, took: started.elapsed() }
}
