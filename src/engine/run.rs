//! `hookctl run`: the hook protocol on standard input and output, and what happens when a hook cannot do its job.
//!
//! The client lets a prompt through when a hook crashes or hangs, so every failure is turned into an answer here.

use std::convert::Infallible;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;

use super::failures::{self, Failures};
use super::record::{self, Run};
use crate::client::exchange::{self, Exchange};
use crate::client::matcher::Matcher;
use crate::client::{Entry, Places, entry, event, guests, language, payload, thrown};
use crate::hooks::privacy::{self, Guard, Ruling};
use crate::hooks::{Code, Setup, Template, catalog};
use crate::messages::{Message, message};
use crate::model::{Client, Input, Scope, Verdict};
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
        Ok(places) if entry.template.is_some() => {
            Template::of(name, &entry, &places.clone().for_hook_in(entry.client, entry.client, entry.scope)?)
        }
        _ => Template::built_in(name),
    };
    let templates = entry.names.iter().map(template).collect::<Result<_>>()?;
    serve(entry, templates, places)
}

/// Runs `templates` on the event on standard input, prints the one answer, and ends the process.
pub fn serve(entry: Entry, mut templates: Vec<Template>, places: Result<Places>) -> ! {
    // Guards go first, so that no other hook holds them up.
    templates.sort_by_key(|template| !template.manifest.guard);
    let deadline = templates.iter().map(|template| template.manifest.deadline()).min().unwrap_or_default();
    let (event, client, exchange, outcomes) = Default::default();
    let (project, started) = (places.as_ref().map(|it| it.project.clone()).unwrap_or_default(), Instant::now());
    places.iter().for_each(language::follow_setting);
    let call: &Call =
        Box::leak(Box::new(Call { entry, templates, project, started, event, client, exchange, outcomes }));
    panic::set_hook(Box::new(|panic| call.answer(Err(failures::crash(panic).into()))));
    // Should no thread be had, the entry's timeout still holds.
    let _ = thread::Builder::new().stack_size(256 * 1024).spawn(move || {
        thread::sleep(deadline);
        call.answer(Err(message!("too-slow", seconds = format!("{:.0}", deadline.as_secs_f32())).into()))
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
    /// The one that has sent it, which need not be the one that the entry was written for.
    client: OnceLock<Client>,
    exchange: OnceLock<Exchange>,
    /// Of the hooks that have finished.
    outcomes: Mutex<IndexMap<&'static str, Outcome>>,
}

impl Call {
    fn judge(&'static self, places: Result<Places>) -> Result<()> {
        let (mut bytes, has_own) = (read_input()?, self.templates.iter().any(Template::is_own));
        let exchange = self.read(&bytes, has_own).inspect_err(|_| {
            payload::event_of_unparsed(&bytes).map(|name| self.event.set(name));
        });
        let exchange = exchange.map(|exchange| self.exchange.get_or_init(|| exchange));
        if exchange.as_ref().is_ok_and(|it| *self.event.get_or_init(|| &it.inputs[0].name) == TRIAL_EVENT) {
            print!("{TRIAL_ANSWER}");
            return Ok(());
        }
        let places = places.and_then(|places| places.for_hook_in(self.client(), self.entry.client, self.entry.scope));
        if self.client() != Client::Claude && places.as_ref().is_ok_and(thrown::is_thrown) {
            process::exit(0);
        }
        let (exchange, places) = (exchange?, places?);
        if !exchange.is_checked {
            self.concerned().for_each(|template| self.finish_as(&template.name, Ok(Verdict::pass()), "unchecked"));
            return Ok(());
        }
        if !has_own {
            // A large prompt would otherwise be held twice.
            bytes = Vec::new();
        }
        self.judge_together(&exchange.inputs, &places);
        for template in self.concerned().filter(|template| !matches!(template.code, Code::Privacy(_))) {
            let mut inputs = exchange.inputs.iter().enumerate().filter(|(_, input)| self.concerns(template, input));
            let run = |setup: Setup| {
                inputs.try_fold(Verdict::pass(), |verdict, (index, input)| {
                    Ok(verdict.merge(template.run(
                        setup.clone(),
                        input,
                        exchange.texts.get(index).unwrap_or(&bytes),
                    )?))
                })
            };
            self.finish(&template.name, self.setup(template, &places).and_then(run));
        }
        Ok(())
    }

    fn read(&self, bytes: &[u8], wants_texts: bool) -> Result<Exchange> {
        ensure!(
            bytes.len() as u64 <= INPUT_LIMIT,
            message!("input-too-large", megabytes = (INPUT_LIMIT / MEGABYTE).to_string())
        );
        let payload = payload::read(bytes)?;
        Exchange::read(*self.client.get_or_init(|| guests::sender(&payload, self.entry.client)), payload, wants_texts)
    }

    fn client(&self) -> Client {
        self.client.get().copied().unwrap_or(self.entry.client)
    }

    /// The privacy guards that can be loaded. Each of the others has failed.
    fn privacy_guards(&'static self, places: &Places) -> Vec<Guard> {
        let mut guards = Vec::new();
        for template in self.concerned() {
            let Code::Privacy(kind) = template.code else { continue };
            match self.setup(template, places).and_then(|setup| Guard::load(kind, setup)) {
                Ok(guard) => guards.push(guard),
                // One that fails open says so with each prompt, and not again with each tool call.
                Err(_) if self.entry.fails_open(kind.name) && self.event() != event::PROMPT_SUBMIT => {
                    self.finish_as(kind.name, Ok(Verdict::pass()), "error");
                }
                Err(error) => self.finish(kind.name, Err(error)),
            }
        }
        guards
    }

    /// The privacy guards' one verdict goes under the first name; the others that it comes from get its label.
    fn judge_together(&'static self, inputs: &[Input], places: &Places) {
        let mut loaded = Some(self.privacy_guards(places)).filter(|guards| !guards.is_empty());
        let names = Vec::from_iter(loaded.iter().flatten().map(|guard| guard.kind.name));
        let judge = |all: Ruling, input| {
            let guards = loaded.take().unwrap_or_else(|| self.privacy_guards(places));
            ensure!(guards.len() == names.len(), "its options changed while it ran");
            let Ruling { verdict, guards } = privacy::judge(guards, input)?;
            Ok(Ruling { verdict: all.verdict.merge(verdict), guards: [all.guards, guards].concat() })
        };
        match (!names.is_empty()).then(|| inputs.iter().try_fold(Ruling::pass(), judge)) {
            Some(Ok(ruling)) => {
                let speaker = names.iter().find(|name| ruling.guards.contains(name)).unwrap_or(&names[0]);
                let (label, kinds) = (ruling.verdict.label(), ruling.verdict.kinds.clone());
                self.finish_as(speaker, Ok(ruling.verdict), label);
                for name in names.iter().filter(|name| *name != speaker) {
                    let label = if ruling.guards.contains(name) { label } else { "pass" };
                    self.finish_as(name, Ok(Verdict { kinds: kinds.clone(), ..Verdict::pass() }), label);
                }
            }
            Some(Err(error)) => names.iter().for_each(|name| self.finish(name, Err(Message::from(&error).into()))),
            None => {}
        }
    }

    fn setup(&self, template: &Template, places: &Places) -> Result<Setup> {
        let folder = places.folder_of(self.entry.scope, &template.name);
        // Defaults would silently stand in for the options that went with it.
        let mend = || program::command(&format!("add {}", template.name));
        ensure!(
            self.entry.config.is_none() || folder.is_dir(),
            message!("options-gone", folder = &*folder, command = mend())
        );
        template.setup(self.entry.scope, &folder, places)
    }

    /// Where the input did not say, the event of the first hook's first entry.
    fn event(&self) -> &str {
        let first = || self.templates[0].manifest.entries.first().map_or(event::PROMPT_SUBMIT, |entry| &entry.event);
        self.event.get().copied().unwrap_or_else(first)
    }

    /// The hooks that have an entry for this event.
    fn concerned(&self) -> impl Iterator<Item = &Template> {
        self.templates.iter().filter(|template| match self.exchange.get() {
            Some(exchange) => exchange.inputs.iter().any(|input| self.concerns(template, input)),
            None => template.manifest.entries.iter().any(|entry| entry.event == self.event()),
        })
    }

    /// A shared entry's matcher selects more than each of its hooks asks for, and a guest's entry has none.
    fn concerns(&self, template: &Template, input: &Input) -> bool {
        let tool = input.event.tool().filter(|_| self.templates.len() > 1 || self.client() != Client::Claude);
        let mut entries = template.manifest.entries.iter().filter(|entry| entry.event == input.name);
        entries.any(|entry| tool.is_none_or(|tool| Matcher::parse(&entry.matcher).matches(&tool.name)))
    }

    fn finish(&self, name: &'static str, result: Result<Verdict>) {
        let label = result.as_ref().map_or("error", Verdict::label);
        self.finish_as(name, result, label);
    }

    fn finish_as(&self, name: &'static str, result: Result<Verdict>, label: &'static str) {
        let outcome = Outcome { result: result.map_err(Message::from), label, at: self.started.elapsed() };
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).insert(name, outcome);
    }

    /// `ending` is why the hooks that have not finished never will.
    fn answer(&self, ending: Result<()>) -> ! {
        let mut outcomes = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let (exchange, client) = (self.exchange.get(), self.client());
        let (input, ending) = (exchange.map(|it| &it.inputs[0]), ending.err().map_or("".into(), Message::from));
        let is_rehearsal = input.is_some_and(|input| input.session.is_rehearsal);
        let (mut verdict, mut failures, mut runs) = (Verdict::pass(), Failures::default(), Vec::new());
        for template in self.concerned() {
            let unfinished = || Outcome { result: Err(ending.clone()), label: "error", at: self.started.elapsed() };
            let Outcome { result, label, at } = outcomes.swap_remove(&*template.name).unwrap_or_else(unfinished);
            // What a user's own script printed may quote the prompt.
            let failure = result
                .as_ref()
                .err()
                .filter(|_| !template.is_own())
                .map(|it| it.to_string().chars().take(300).collect());
            let run = Run { failure, client, ..Run::new(&template.name, self.entry.scope, self.event(), label, at) };
            let kinds = result.as_ref().map_or(&[][..], |verdict| &verdict.kinds);
            runs.push(match input {
                Some(input) => run.in_session(&input.session, &self.project, kinds),
                None => run,
            });
            match result {
                Ok(own) => verdict = verdict.merge(own),
                Err(cause) => {
                    // Where hookctl has never been run, nobody is locked out for its failure.
                    let fails_open = self.entry.fails_open(&template.name) || !Client::ALL.contains(&client);
                    failures.blocks |= template.manifest.guard && !fails_open;
                    failures.hooks_by_cause.entry(cause).or_default().push(&template.name);
                }
            }
        }
        if is_rehearsal && let Some(cause) = failures.hooks_by_cause.keys().next() {
            // The answer alone does not tell `hookctl test` that the hook failed.
            ui::aside(&cause.to_string().replace('\n', " "));
        }
        let verdict = verdict.merge(failures.verdict(|| entry::way_out(client, self.entry.scope == Scope::Managed)));
        let answer = exchange::render(verdict, self.event(), client, &self.entry, exchange);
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
    result: Result<Verdict, Message>,
    /// For the record.
    label: &'static str,
    at: Duration,
}

/// Stops just past the limit.
pub fn read_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(64 * 1024);
    io::stdin().lock().take(INPUT_LIMIT + 1).read_to_end(&mut bytes).context("cannot read its input")?;
    Ok(bytes)
}
