//! `hookctl add`

use anyhow::{Context, Result};
use serde_json::{Number, json};

use super::arguments::{Root, find_template, known_event, usage};
use super::write::{self, Outcome};
use crate::client::handler::Handler;
use crate::client::{Places, Sources};
use crate::doctor::{self, Exam, Severity};
use crate::messages::{Message, message};
use crate::model::{Client, Scope, options};
use crate::ops::request::Request;
use crate::ops::target::Target;
use crate::ops::{approval, commands, install};
use crate::store::Plan;
use crate::store::option_file::{Assignment, split_key};
use crate::sys::suggest;
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in hooks (see `list --available`), or template folders
    #[arg(value_name = "NAME", required_unless_present_any = ["event", "command"])]
    names: Vec<String>,
    /// Set an option. Repeat it for a list; KEY+=VALUE extends a list, and KEY.NAME=VALUE sets a map's entry
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Restore an option's default
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
    /// Let a guard that cannot run pass, with a notice, instead of blocking
    #[arg(long)]
    fail_open: bool,
    /// Take back --fail-open
    #[arg(long, conflicts_with = "fail_open")]
    fail_closed: bool,
    /// The event on which to run --command
    #[arg(long, requires = "command", conflicts_with_all = ["names", "set", "unset", "fail_open", "fail_closed"])]
    event: Option<String>,
    /// The tools, or other subjects of the event, to run it for
    #[arg(long, requires = "event")]
    matcher: Option<String>,
    /// Any shell command. hookctl installs it without running it
    #[arg(long, requires = "event")]
    command: Option<String>,
    /// How long the client waits for it
    #[arg(long, requires = "event", value_name = "SECONDS", value_parser = positive)]
    timeout: Option<Number>,
    /// Where to install [default: what the hook's manifest says; local for a command]
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    root: Root,
    /// Install even though the client would not run the hook
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flags: write::Flags,
}

fn positive(text: &str) -> Result<Number> {
    text.parse().ok().filter(|number: &Number| number.as_f64() > Some(0.0)).context("must be a number above 0")
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let (scope, places) = &args.root.apply(args.scope, places)?;
    match (&args.event, &args.command) {
        (Some(_), _) if let Some(client) = client.filter(|it| *it != Client::Claude) => {
            let advice = "make it a template with `hookctl new`, which hookctl translates for";
            Err(usage(format!("a plain command would get events in the form of {}; {advice}", client.title())))
        }
        (Some(event), Some(command)) => add_command(args, event, command, scope.unwrap_or(Scope::Local), places),
        _ => install(&requests(args, *scope, client, places)?, args.flags, args.force, places),
    }
}

pub fn install(requests: &[Request], flags: write::Flags, force: bool, places: &Places) -> Result<()> {
    let mut results = Vec::new();
    let outcome = write::write(flags, || {
        let (plan, targets) = install::plan(Plan::default(), requests, force, places)?;
        results = targets.into_iter().map(|target| (target.obstacle(&plan, places), target)).collect();
        Ok(plan)
    })?;
    for (Request { template, .. }, (obstacle, target)) in requests.iter().zip(results) {
        report(template.name.as_str().into(), &target, outcome, obstacle, places);
        if outcome != Outcome::DryRun && target.scope.is_of_project() {
            approval::approve(&target.settings(), &template.name);
        }
    }
    Ok(())
}

fn report(hook: Message, target: &Target, outcome: Outcome, obstacle: Option<String>, places: &Places) {
    let scope = target.describe(places);
    match outcome {
        Outcome::Written => ui::tell(&message!("installed", hook = hook.clone(), scope)),
        Outcome::Unchanged => ui::tell(&message!("already-installed", hook = hook.clone(), scope)),
        Outcome::DryRun => {}
    }
    obstacle.inspect(|cause| ui::warn(&message!("inactive", hook, cause).for_user()));
}

/// Each option goes to every named hook that has it.
fn requests(args: &Args, scope: Option<Scope>, client: Option<Client>, places: &Places) -> Result<Vec<Request>> {
    let fail_open = (args.fail_open || args.fail_closed).then_some(args.fail_open);
    let request =
        |name: &String| Ok(Request { fail_open, client, ..Request::plain(find_template(name, places)?, scope) });
    let mut requests: Vec<Request> = args.names.iter().map(request).collect::<Result<_>>()?;
    let owners = |requests: &[Request], key: &str| {
        let has_key = |index: &usize| requests[*index].template.manifest.options.contains_key(key);
        let owners: Vec<usize> = (0..requests.len()).filter(has_key).collect();
        let known = requests.iter().flat_map(|request| request.template.manifest.options.keys().map(String::as_str));
        let unknown =
            || usage(format!("{} has no option `{key}`; {}", args.names.join(" or "), suggest::hint(key, known)));
        Some(owners).filter(|owners| !owners.is_empty()).ok_or_else(unknown)
    };
    for text in &args.set {
        let assignment = Assignment::parse(text).with_context(|| format!("--set {text}")).map_err(usage)?;
        for index in owners(&requests, &assignment.key)? {
            assignment.typed(&requests[index].template.manifest.options[&assignment.key]).map_err(usage)?;
            requests[index].set.push(assignment.clone());
        }
    }
    for key in &args.unset {
        // A key that no hook has may still stand in an option file, as the slip that is being taken out.
        let in_file = |request: &Request| {
            let folders = Scope::ALL
                .into_iter()
                .chain(scope)
                .flat_map(|scope| places.folders(scope).into_iter().map(move |it| (scope, it)));
            folders
                .map(|(scope, folder)| Places::options_file(scope, &folder, &request.template.name))
                .any(|path| options::file_has(&path, key))
        };
        if !requests.iter().any(in_file) {
            owners(&requests, split_key(key).0)?;
        }
        requests.iter_mut().for_each(|request| request.unset.push(key.clone()));
    }
    Ok(requests)
}

fn add_command(args: &Args, event: &str, command: &str, scope: Scope, places: &Places) -> Result<()> {
    if !args.force {
        known_event(event)?;
    }
    if command.trim().is_empty() {
        return Err(usage("--command is empty"));
    }
    let target = Target::new(scope, places)?;
    let (settings, matcher) = (target.settings(), args.matcher.as_deref().unwrap_or_default());
    let mut value = json!({"type": "command", "command": command});
    if let Some(timeout) = &args.timeout {
        value["timeout"] = timeout.clone().into();
    }
    let wanted = Handler::apart(event, matcher, &value);
    let (mut obstacle, mut failure) = (None, None);
    let outcome = write::write(args.flags, || {
        let mut plan = Plan::default();
        commands::add(&mut plan, &target, &wanted, args.force, places)?;
        let sources = Sources::after(&plan, places);
        let mut exam = Exam::new(&sources, places);
        exam.hooks.retain(|hook| hook.source.path == settings && commands::is_same(&hook.handler, &wanted));
        let findings = doctor::examine_hooks(&exam);
        if let Some(dead) = findings.iter().find(|finding| doctor::is_dead_on_arrival(finding) && !args.force) {
            return Err(usage(format!("{}; {}", dead.message(), dead.advice)));
        }
        plan.notes.extend(
            findings
                .iter()
                .filter(|it| it.severity != Severity::Error || !args.flags.yes)
                .map(|it| format!("{}: {}; {}", it.severity.name(), it.message(), it.advice)),
        );
        obstacle = target.obstacle(&plan, places);
        failure = findings.iter().find(|finding| finding.severity == Severity::Error).map(doctor::Finding::message);
        if !plan.is_empty() {
            plan.summary = vec![
                message!("this-installs-command", scope = target.describe(places)).for_user(),
                format!("  {}", message!("command-on-event", event, command).for_user()),
            ];
        }
        Ok(plan)
    })?;
    report(message!("event-hook", event), &target, outcome, obstacle, places);
    if outcome != Outcome::DryRun && scope.is_of_project() {
        approval::approve(&settings, command);
    }
    failure.inspect(|cause| ui::warn(&ui::masked(&message!("will-not-work", cause).for_user())));
    Ok(())
}
