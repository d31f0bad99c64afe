//! `hookctl test`

use std::io;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::arguments::{known_event, usage};
use crate::client::attachments::mentions;
use crate::client::matcher::TOOLS;
use crate::client::rehearsal::{self, Run};
use crate::client::reply::Outcome;
use crate::client::{CONTEXT_CAP, Entry, Hook, Origin, Places, Source, Sources, State, event, relay, sample, trust};
use crate::doctor::report::{self, Row};
use crate::doctor::{self, Exam, Routes};
use crate::engine;
use crate::hooks::{Code, Template, catalog, privacy};
use crate::messages::choice;
use crate::model::manifest::FILE_NAME;
use crate::model::relay::Coverage;
use crate::ops::{approval, install, select};
use crate::sys::{files, json, paths, suggest};
use crate::ui::{self, ask, table};

#[derive(clap::Args)]
pub struct Args {
    /// Only this hook, or a template folder that need not be installed [default: all that match]
    #[arg(value_name = "NAME|ID")]
    target: Option<String>,
    /// Send this prompt
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Send this event [default: UserPromptSubmit; PreToolUse with --tool; or the named hook's own]
    #[arg(long)]
    event: Option<String>,
    /// The tool that the event is about
    #[arg(long, conflicts_with = "prompt")]
    tool: Option<String>,
    /// The tool's arguments, or fields of the event: JSON, a file of it, or - for standard input
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// Exit with 1 unless the client would come to this verdict
    #[arg(long, value_name = "VERDICT", value_parser = ["pass", "block", "stop", "ask", "allow", "redact"])]
    expect: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Run a repository's own commands without asking, although the client does not trust the folder
    #[arg(long, short, overrides_with = "yes")]
    yes: bool,
}

pub fn run(args: &Args, places: &Places) -> Result<()> {
    let mut sources = Sources::read_all(places);
    let uninstalled =
        args.target.as_deref().map(|it| uninstalled_template(it, &sources, places)).transpose()?.flatten();
    let tried = uninstalled.as_ref().map(|source| source.path.clone());
    sources.0.extend(uninstalled);
    let all = sources.hooks();
    let chosen = match &args.target {
        Some(_) if tried.is_some() => all.iter().filter(|hook| Some(&hook.source.path) == tried.as_ref()).collect(),
        Some(target) => select::select(&all, target, places)?,
        // The hooks of a skill or a subagent run only while that is in use.
        None => all.iter().filter(|hook| !matches!(hook.source.origin, Origin::Definition(_))).collect(),
    };
    if let Some(meant) =
        args.tool.as_deref().and_then(|tool| suggest::respelled(tool, TOOLS.iter().copied()).filter(|it| *it != tool))
    {
        return Err(usage(format!("tool names are case-sensitive; did you mean `{meant}`?")));
    }
    let given = given_fields(args).map_err(usage)?;
    let own_event = chosen.first().filter(|_| args.target.is_some()).map(|hook| hook.handler.event);
    let implied = match () {
        () if given.contains_key("prompt") => event::PROMPT_SUBMIT,
        () if given.contains_key("tool_name") => {
            own_event.filter(|it| event::subject(it) == Some(event::Subject::Tool)).unwrap_or(event::PRE_TOOL_USE)
        }
        () => own_event.unwrap_or(event::PROMPT_SUBMIT),
    };
    let event =
        known_event(args.event.as_deref().or(given.get("hook_event_name").and_then(Value::as_str)).unwrap_or(implied))?
            .to_owned();
    let mut payload = sample::payload(&event, given, places);
    let hooks = rehearsal::matching(chosen.iter().copied(), &payload, places);
    let idle: Vec<_> =
        chosen.iter().filter(|hook| hook.handler.event == event && hook.state != State::Active).collect();
    if let (Some(target), []) = (&args.target, hooks.as_slice()) {
        ensure!(!chosen.is_empty(), "{target} is not installed here; see `hookctl list`");
        let cause = idle
            .first()
            .map_or("it does not match this event".to_owned(), |hook| format!("it is {}", hook.state.name()));
        bail!("the client would not run {target} on this {event}: {cause}");
    }
    let mut variables = allowed_variables(if tried.is_some() { &[] } else { &hooks }, &sources, args.yes, places)?;
    variables.extend(args.json.then(choice::english_for_hooks));
    let has_guard =
        event == event::PROMPT_SUBMIT && hooks.iter().any(|hook| hook.name().is_some_and(privacy::is_guard));
    let coverage = has_guard.then(|| Routes::here(&sources, places)).flatten().map(|routes| routes.coverage);
    if let Some(coverage) = coverage.filter(|coverage| *coverage > Coverage::None) {
        let answer = engine::relay::answer(relay::request_for(&payload).as_bytes(), places)?;
        let (promise, notice) = relay::act_on(&answer, &mut payload, coverage);
        variables.push(promise);
        notice.inspect(|notice| ui::aside(&format!("Before the hooks, in the mod: {notice}")));
        if coverage == Coverage::All && mentions::parse(payload["prompt"].as_str().unwrap_or_default()).next().is_some()
        {
            ui::aside("The mod would mask what the guards find in the files that this prompt mentions.");
        }
    }
    let runs = rehearsal::run(&hooks, &payload, variables, places);
    let mut unrun: Vec<(&Hook, &str)> =
        hooks.iter().filter(|hook| hook.handler.command().is_none()).map(|it| (*it, "not a command")).collect();
    unrun.extend(idle.iter().map(|hook| (**hook, hook.state.name())));
    let mut exam = Exam::new(&sources, places);
    exam.hooks.retain(|hook| runs.iter().any(|run| run.hook.id == hook.id));
    let faults = report::rows(&doctor::examine_answers(&exam));
    if args.json {
        print_json(&event, &runs, &unrun, &faults)?;
    } else {
        print_text(&event, &runs, &unrun)?;
        let mut output = "\n".repeat(faults.len().min(1));
        faults.iter().for_each(|row| row.render(&mut output));
        ui::print(&output);
    }
    let verdict = json!(rehearsal::outcome(&event, &runs).0);
    let redacts = runs.iter().any(|run| run.answer.updated_output.is_some());
    match args.expect.as_deref().zip(verdict.as_str()) {
        Some(("redact", _)) if redacts => Ok(()),
        Some(("pass", _)) if redacts => bail!("expected pass, but the verdict is redact"),
        Some((expected, found)) if expected != found => bail!("expected {expected}, but the verdict is {found}"),
        _ => Ok(()),
    }
}

/// Where `target` is a template's folder that no entry runs: the entries that `add` would write for it.
fn uninstalled_template(target: &str, sources: &Sources, places: &Places) -> Result<Option<Source>> {
    let folder = paths::real(&places.project.join(target));
    let runs_it = |(name, entry): (String, Entry)| {
        Template::of(&name, &entry, places)
            .is_ok_and(|it| matches!(it.code, Code::Own { folder: own, .. } if own == folder))
    };
    let is_new = folder.join(FILE_NAME).exists()
        && !catalog::is_built_in(target)
        && !sources.hooks().into_iter().filter_map(|hook| hook.own).any(runs_it);
    is_new.then(|| install::on_trial(&folder, places)).transpose()
}

/// Until a folder is trusted, the client runs nothing of it and ignores its variables. This asks first instead.
fn allowed_variables(hooks: &[&Hook], sources: &Sources, yes: bool, places: &Places) -> Result<Vec<(String, String)>> {
    let foreign = approval::somebody_elses(hooks, &Exam::new(sources, places));
    let (all, own) = (sources.environment(|_| true), sources.environment(|source| !source.is_projects()));
    if yes || foreign.is_empty() && all == own || trust::is_trusted(places) {
        return Ok(all);
    }
    if foreign.is_empty() {
        ui::aside(
            "This folder's `env` is left out, since Claude Code does not trust the folder yet; --yes takes it in.",
        );
        return Ok(own);
    }
    ui::aside("Claude Code does not trust this folder yet, and these hooks may run code that came with it:");
    foreign.iter().for_each(|hook| ui::aside(&format!("  {}", ui::masked(&hook.handler.action()))));
    ensure!(ask::is_possible(), "nothing was run: there is no terminal to confirm on; read them, and pass --yes");
    ensure!(ask::confirm("Run them?", false)?, "nothing was run");
    Ok(all)
}

fn given_fields(args: &Args) -> Result<Map<String, Value>> {
    let text = match args.input.as_deref() {
        None => "{}".to_owned(),
        Some("-") => io::read_to_string(io::stdin())?,
        Some(json) if json.trim_start().starts_with('{') => json.to_owned(),
        Some(path) => {
            files::read_text(path.as_ref()).context("--input takes a JSON object, or a file that holds one")?
        }
    };
    let mut fields: Map<String, Value> = json::parse(text.as_bytes()).context("--input is not a JSON object")?;
    let is_whole_event = fields.is_empty()
        || ["hook_event_name", "tool_input", "tool_response"].iter().any(|key| fields.contains_key(*key));
    if args.tool.is_some() && !is_whole_event {
        fields = Map::from_iter([("tool_input".to_owned(), fields.into())]);
    }
    let named = [("prompt", &args.prompt), ("tool_name", &args.tool), ("hook_event_name", &args.event)];
    fields.extend(named.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value.clone()?.into()))));
    Ok(fields)
}

fn failure<'r>(run: &'r Run) -> Option<&'r String> {
    // hookctl's entries answer for a hook that has failed, and give the cause on standard error.
    run.answer.failure.as_ref().or(run.answer.complaint.as_ref().filter(|_| run.hook.own.is_some()))
}

fn outcome(run: &Run) -> String {
    let answer = &run.answer;
    let parts = [
        failure(run).map(|failure| format!("failed: {failure}")),
        answer.block.as_ref().map(|_| "block".to_owned()),
        answer.stop.as_ref().map(|_| "stop".to_owned()),
        answer.permission.clone(),
        answer.context.as_ref().map(|_| "context".to_owned()),
        answer.updated_input.as_ref().map(|_| "changes the input".to_owned()),
        answer.updated_output.as_ref().map(|_| "changes the result".to_owned()),
        answer.misplaced_field.map(|field| format!("its `{field}` is outside `hookSpecificOutput`, and ignored")),
        answer.has_buried_json.then(|| "stray output cancels its JSON".to_owned()),
        answer.complaint.as_ref().filter(|_| failure(run).is_none()).map(|line| format!("printed to stderr: {line}")),
        run.hook.handler.is_async().then(|| "async, so its answer does not count".to_owned()),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| "pass".to_owned())
}

fn title(hook: &Hook) -> String {
    hook.name().map_or_else(|| ui::masked(&hook.handler.action()), str::to_owned)
}

/// The runs whose context the model would get: none where the prompt itself is not sent.
fn contexts<'r>(event: &str, runs: &'r [Run]) -> impl Iterator<Item = (&'r Hook<'r>, &'r str)> {
    let is_sent = !event::is_prompt(event) || rehearsal::outcome(event, runs).0 < Outcome::Stop;
    runs.iter().filter(move |_| is_sent).filter_map(|run| Some((run.hook, run.answer.context.as_deref()?)))
}

fn print_json(event: &str, runs: &[Run], unrun: &[(&Hook, &str)], faults: &[Row]) -> Result<()> {
    let (verdict, decider) = rehearsal::outcome(event, runs);
    let row = |run: &Run| {
        json!({"id": run.hook.id, "name": run.hook.name(), "scope": run.hook.source.origin.name(),
            "command": run.hook.handler.action(), "duration_ms": run.took.as_micros() as f64 / 1000.0,
            "outcome": outcome(run), "failed": failure(run).is_some(), "answer": run.answer})
    };
    let mut report = json!({
        "event": event, "verdict": verdict, "blocked": verdict == Outcome::Block, "reason": decider.map(|(_, reason)| reason),
        "context": contexts(event, runs).map(|(_, text)| text).collect::<Vec<_>>(),
        "hooks": runs.iter().map(row).collect::<Vec<_>>(),
        "findings": faults,
        "not_run": unrun.iter().map(|(hook, cause)| json!({"id": hook.id, "cause": cause})).collect::<Vec<_>>(),
    });
    mask_texts(&mut report);
    ui::print_json(&report)
}

fn mask_texts(value: &mut Value) {
    match value {
        Value::String(text) => *text = ui::masked(text),
        Value::Array(items) => items.iter_mut().for_each(mask_texts),
        Value::Object(members) => members.values_mut().for_each(mask_texts),
        _ => {}
    }
}

fn print_text(event: &str, runs: &[Run], unrun: &[(&Hook, &str)]) -> Result<()> {
    let ran = runs.iter().map(|run| {
        [
            run.hook.id.clone(),
            format!("{:.1} ms", run.took.as_secs_f64() * 1000.0),
            ui::masked(&outcome(run)),
            title(run.hook),
        ]
    });
    let rows: Vec<_> = ran
        .chain(
            unrun.iter().map(|(hook, cause)| [hook.id.clone(), "-".into(), format!("not run: {cause}"), title(hook)]),
        )
        .collect();
    if rows.is_empty() {
        ui::say(&format!("No hook matches this {event}."));
    } else {
        table::print_table(["ID", "TIME", "RESULT", "HOOK"], rows);
    }
    let quoted = |text: &str| ui::masked(text).lines().map(|line| format!("\n  {line}")).collect::<String>();
    let (verdict, decider) = rehearsal::outcome(event, runs);
    let sentence = match verdict {
        Outcome::Block => format!("Blocked: {}", event::effect_of_block(event).unwrap_or_default()),
        Outcome::Stop => {
            "Stopped: the turn would end, but what it holds is sent if the conversation goes on".to_owned()
        }
        Outcome::Ask => "The client would ask you".to_owned(),
        Outcome::Allow => "The client would run the tool without asking".to_owned(),
        _ if event::is_prompt(event) => "The prompt would be sent".to_owned(),
        _ => "The client would go on".to_owned(),
    };
    ui::say(&decider.map_or(format!("\n{sentence}."), |(hook, reason)| {
        format!("\n{sentence}. Decided by {}:{}", title(hook), quoted(reason))
    }));
    match runs.iter().filter_map(failure).count() {
        0 => {}
        count => ui::warn(&format!("{} failed; see above", ui::count(count, "hook"))),
    }
    for (hook, text) in contexts(event, runs) {
        let cut = if text.encode_utf16().count() > CONTEXT_CAP {
            " (over the cap of 10,000, so only a 2 KB preview of it)"
        } else {
            ""
        };
        ui::say(&format!("\nContext for the model from {}{cut}:{}", title(hook), quoted(text)));
    }
    for run in runs.iter().filter(|_| verdict != Outcome::Ask) {
        run.answer
            .notice
            .iter()
            .for_each(|notice| ui::say(&format!("\nShown to you by {}:{}", title(run.hook), quoted(notice))));
    }
    Ok(())
}
