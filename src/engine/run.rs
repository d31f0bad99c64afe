//! `hookctl run`: the hook protocol on standard input and output, and what happens when a hook cannot do its job.
//!
//! The client lets a prompt through when a hook crashes or hangs, so every failure is turned into an answer here.

use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;

use super::record::{self, Run};
use crate::client::entry::way_out_of;
use crate::client::matcher::Matcher;
use crate::client::{Entry, Places, answer, event, payload};
use crate::hooks::privacy::{self, Guard};
use crate::hooks::{Code, Setup, Template, catalog};
use crate::model::{Input, Scope, Verdict};
use crate::sys::files::{INPUT_LIMIT, MEGABYTE};
use crate::sys::system::System;
use crate::sys::{json, program};
use crate::ui;

/// `add` sends an entry this event, and expects this answer and no other effect.
pub const TRIAL_EVENT: &str = "HookctlTrial";
pub const TRIAL_ANSWER: &str = "ready";

/// Returns only where it cannot tell which hooks are meant. The caller then fails, and the entry's fallback answers.
pub fn run(arguments: &[String]) -> Result<Infallible> {
    let (entry, places) = match Entry::from_arguments(arguments) {
        Ok(entry) => {
            let places = Places::of_hook(entry.config.as_ref().map(PathBuf::from));
            (entry, places)
        }
        Err(error) => {
            let names = Vec::from_iter(arguments.iter().take_while(|word| catalog::is_built_in(word)).cloned());
            ensure!(!names.is_empty(), error);
            let fail_open = if arguments.iter().any(|word| word == "--fail-open") { names.clone() } else { Vec::new() };
            (Entry { fail_open, ..Entry::new(names, Scope::User) }, Err(error))
        }
    };
    let template = |name: &String| match &places {
        Ok(places) => Template::of(name, &entry, places),
        Err(_) => Template::built_in(name),
    };
    let templates = entry.names.iter().map(template).collect::<Result<_>>()?;
    serve(entry, templates, places)
}

/// Runs `templates` on the event on standard input, prints the one answer, and ends the process.
pub fn serve(entry: Entry, mut templates: Vec<Template>, places: Result<Places>) -> ! {
    // Guards go first, so that no other hook holds them up.
    templates.sort_by_key(|template| !template.manifest.guard);
    let deadline = templates.iter().map(|template| template.manifest.deadline()).min().unwrap_or_default();
    let (event, input, outcomes) = Default::default();
    let (project, started) = (places.as_ref().map(|it| it.project.clone()).unwrap_or_default(), Instant::now());
    let call: &Call = Box::leak(Box::new(Call { entry, templates, project, started, event, input, outcomes }));
    // A panic's message can quote the text that was being searched, so only its place is told.
    panic::set_hook(Box::new(|panic| {
        call.answer(Err(anyhow!("it crashed at {}", panic.location().map(ToString::to_string).unwrap_or_default())))
    }));
    // Should no thread be had, the entry's timeout still holds.
    let _ = thread::Builder::new().stack_size(256 * 1024).spawn(move || {
        thread::sleep(deadline);
        call.answer(Err(anyhow!("it did not finish in {:.0} seconds", deadline.as_secs_f32())))
    });
    call.answer(call.judge(places))
}

/// What the main thread, the watchdog and the panic handler share. Whichever answers first ends the process.
struct Call {
    entry: Entry,
    templates: Vec<Template>,
    project: PathBuf,
    started: Instant,
    /// Its name is known even of some input that cannot be read.
    event: OnceLock<&'static str>,
    input: OnceLock<Input>,
    /// Of the hooks that have finished.
    outcomes: Mutex<IndexMap<&'static str, Outcome>>,
}

impl Call {
    fn judge(&'static self, places: Result<Places>) -> Result<()> {
        let mut bytes = read_input()?;
        let input = parse(&bytes).inspect_err(|_| {
            payload::event_of_unparsed(&bytes).map(|name| self.event.set(name));
        })?;
        let input = self.input.get_or_init(|| input);
        if *self.event.get_or_init(|| &input.name) == TRIAL_EVENT {
            print!("{TRIAL_ANSWER}");
        }
        if !self.templates.iter().any(Template::is_own) {
            // A large prompt would otherwise be held twice.
            bytes = Vec::new();
        }
        let (places, mut guards) = (places?, Vec::new());
        for template in self.concerned() {
            let Code::Privacy(kind) = template.code else { continue };
            match self.setup(template, &places).and_then(|setup| Guard::load(kind, setup)) {
                Ok(guard) => guards.push(guard),
                // One that fails open says so with each prompt, and not again with each tool call.
                Err(_) if self.entry.fails_open(kind.name) && input.name != event::PROMPT_SUBMIT => {
                    self.finish_as(kind.name, Ok(Verdict::pass()), "error");
                }
                Err(error) => self.finish(kind.name, Err(error)),
            }
        }
        self.judge_together(guards, input);
        for template in self.concerned().filter(|template| !matches!(template.code, Code::Privacy(_))) {
            self.finish(&template.name, self.setup(template, &places).and_then(|it| template.run(it, input, &bytes)));
        }
        Ok(())
    }

    /// Their one verdict goes under the first name; the others that it comes from get its label for the record.
    fn judge_together(&self, guards: Vec<Guard>, input: &Input) {
        let names: Vec<&str> = guards.iter().map(|guard| guard.kind.name).collect();
        match (!names.is_empty()).then(|| privacy::judge(guards, input)) {
            Some(Ok(ruling)) => {
                let speaker = names.iter().find(|name| ruling.guards.contains(name)).unwrap_or(&names[0]);
                let (label, kinds) = (ruling.verdict.label(), ruling.verdict.kinds.clone());
                self.finish_as(speaker, Ok(ruling.verdict), label);
                for name in names.iter().filter(|name| *name != speaker) {
                    self.finish_as(
                        name,
                        Ok(Verdict { kinds: kinds.clone(), ..Verdict::pass() }),
                        if ruling.guards.contains(name) { label } else { "pass" },
                    );
                }
            }
            Some(Err(error)) => names.iter().for_each(|name| self.finish(name, Err(anyhow!("{error:#}")))),
            None => {}
        }
    }

    fn setup(&self, template: &Template, places: &Places) -> Result<Setup> {
        let folder = places.folder_of(self.entry.scope, &template.name);
        // Defaults would silently stand in for the options that went with it.
        let mend = || program::command(&format!("add {}", template.name));
        ensure!(self.entry.config.is_none() || folder.is_dir(), "{} is gone; run `{}`", folder.display(), mend());
        template.setup(self.entry.scope, &folder, places)
    }

    /// Where the input did not say, the event of the first hook's first entry.
    fn event(&self) -> &str {
        let first = || self.templates[0].manifest.entries.first().map_or(event::PROMPT_SUBMIT, |entry| &entry.event);
        self.event.get().copied().unwrap_or_else(first)
    }

    /// The hooks that have an entry for this event. A shared entry's matcher selects more than each of them asks for.
    fn concerned(&self) -> impl Iterator<Item = &Template> {
        let tool = self.input.get().and_then(|input| input.event.tool()).filter(|_| self.templates.len() > 1);
        self.templates.iter().filter(move |template| {
            let mut entries = template.manifest.entries.iter().filter(|entry| entry.event == self.event());
            entries.any(|entry| tool.is_none_or(|tool| Matcher::parse(&entry.matcher).matches(&tool.name)))
        })
    }

    fn finish(&self, name: &'static str, result: Result<Verdict>) {
        let label = result.as_ref().map_or("error", Verdict::label);
        self.finish_as(name, result, label);
    }

    fn finish_as(&self, name: &'static str, result: Result<Verdict>, label: &'static str) {
        let outcome =
            Outcome { result: result.map_err(|error| format!("{error:#}")), label, at: self.started.elapsed() };
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).insert(name, outcome);
    }

    /// `ending` is why the hooks that have not finished never will.
    fn answer(&self, ending: Result<()>) -> ! {
        let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let (input, ending) = (self.input.get(), ending.err().map(|error| format!("{error:#}")).unwrap_or_default());
        let is_rehearsal = input.is_some_and(|input| input.session.is_rehearsal);
        let (mut verdict, mut failures, mut runs) = (Verdict::pass(), Failures::default(), Vec::new());
        for template in self.concerned() {
            let unfinished = || Outcome { result: Err(ending.clone()), label: "error", at: self.started.elapsed() };
            let Outcome { result, label, at } = outcomes.swap_remove(&*template.name).unwrap_or_else(unfinished);
            // What a user's own script printed may quote the prompt.
            let failure = result.as_ref().err().filter(|_| !template.is_own()).map(|it| it.chars().take(300).collect());
            let run = Run { failure, ..Run::new(&template.name, self.entry.scope, self.event(), label, at) };
            let kinds = result.as_ref().map_or(&[][..], |verdict| &verdict.kinds);
            runs.push(match input {
                Some(input) => run.in_session(&input.session, &self.project, kinds),
                None => run,
            });
            match result {
                Ok(own) => verdict = verdict.merge(own),
                Err(cause) => {
                    failures.blocks |= template.manifest.guard && !self.entry.fails_open(&template.name);
                    failures.hooks_by_cause.entry(cause).or_default().push(&template.name);
                }
            }
        }
        if is_rehearsal && let Some(cause) = failures.hooks_by_cause.keys().next() {
            // The answer alone does not tell `hookctl test` that the hook failed.
            ui::aside(&cause.replace('\n', " "));
        }
        let answer = answer::render(
            verdict.merge(failures.verdict(self.entry.scope == Scope::Managed)),
            self.event(),
            input.map(|input| &input.event),
        );
        // Windows PowerShell may pass a program's output through the machine's code page.
        let answer = if System::HERE == System::Windows { json::in_ascii(&answer) } else { answer };
        let mut stdout = io::stdout().lock();
        let delivered = stdout.write_all(answer.as_bytes()).and_then(|()| stdout.flush());
        // The record is a convenience: a full disk must not change a verdict.
        let _ = record::append(&runs);
        process::exit(i32::from(delivered.is_err()))
    }
}

struct Outcome {
    /// A verdict, or why there is none.
    result: Result<Verdict, String>,
    /// For the record.
    label: &'static str,
    at: Duration,
}

#[derive(Default)]
struct Failures<'a> {
    hooks_by_cause: IndexMap<String, Vec<&'a str>>,
    /// Whether one of them is a guard that fails closed.
    blocks: bool,
}

impl Failures<'_> {
    fn verdict(self, is_managed: bool) -> Verdict {
        let line = |(cause, hooks): (String, Vec<&str>)| {
            let whose = if hooks.len() == 1 { "its" } else { "their" };
            format!("{} could not do {whose} job: {cause}", ui::enumerate(hooks))
        };
        match Vec::from_iter(self.hooks_by_cause.into_iter().map(line)).join("\n") {
            causes if causes.is_empty() => Verdict::pass(),
            causes if self.blocks => Verdict::block(failure_reason(&causes, is_managed)),
            causes => Verdict::notice(causes),
        }
    }
}

pub fn failure_reason(causes: &str, is_managed: bool) -> String {
    format!("{causes}\n`{}` says more. {}", program::command("doctor"), way_out_of(is_managed))
}

/// Stops just past the limit.
pub fn read_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(64 * 1024);
    io::stdin().lock().take(INPUT_LIMIT + 1).read_to_end(&mut bytes).context("cannot read its input")?;
    Ok(bytes)
}

fn parse(bytes: &[u8]) -> Result<Input> {
    ensure!(bytes.len() as u64 <= INPUT_LIMIT, "its input is larger than the limit of {} MB", INPUT_LIMIT / MEGABYTE);
    payload::parse(bytes)
}
