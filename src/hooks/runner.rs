//! `hookctl run`: the hook protocol on standard input and output, and what happens when a hook cannot do its job.
//!
//! The client lets a prompt through when a hook crashes or hangs, so every failure is turned into an answer here.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::{Instant, SystemTime};
use std::{panic, process, thread};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Code, Setup, Template, record};
use crate::catalog::Entry;
use crate::catalog::entry::way_out;
use crate::files::MEGABYTE;
use crate::protocol::{Payload, Verdict, event, tool_response};
use crate::settings::Places;

/// The most input that a hook takes.
pub const INPUT_LIMIT: u64 = 64 * MEGABYTE;

/// `add` sends an entry this event, and expects this answer and no other effect.
pub const TRIAL_EVENT: &str = "HookctlTrial";
pub const TRIAL_ANSWER: &str = "ready";

/// What the main thread, the watchdog and the panic handler share. Whichever answers first ends the process.
struct Call {
    entry: Entry,
    template: Template,
    started: Instant,
    event: OnceLock<&'static str>,
    payload: OnceLock<Payload>,
    answering: Mutex<()>,
}

/// Returns only where it cannot tell which hook is meant. The caller then fails, and the entry's own fallback answers.
pub fn run(arguments: &[String]) -> Result<std::convert::Infallible> {
    let started = Instant::now();
    let (entry, usage) = match Entry::from_arguments("hookctl", arguments) {
        Ok(entry) => (entry, Ok(())),
        Err(error) => {
            let known = [arguments.first().cloned().unwrap_or_default(), "--scope=user".into()];
            let Ok(entry) = Entry::from_arguments("hookctl", &known) else { return Err(error) };
            (Entry { fail_open: arguments.iter().any(|word| word == "--fail-open"), ..entry }, Err(error))
        }
    };
    let site = Places::of_hook(entry.config.as_ref().map(PathBuf::from)).map(|places| (entry.folder(&places), places));
    let template = match &site {
        Ok((folder, places)) => Template::of(&entry, places, folder)?,
        Err(_) => Template::built_in(&entry.name)?,
    };
    let call =
        Call { entry, template, started, event: OnceLock::new(), payload: OnceLock::new(), answering: Mutex::new(()) };
    let call: &'static Call = Box::leak(Box::new(call));
    // A panic's message can quote the text that was being searched, so only its place is told.
    panic::set_hook(Box::new(|panic| {
        call.fail(&anyhow!("it crashed at {}", panic.location().map(ToString::to_string).unwrap_or_default()))
    }));
    let deadline = call.template.manifest.deadline();
    // Should no thread be had, the entry's timeout still holds.
    let _ = thread::Builder::new().stack_size(256 * 1024).spawn(move || {
        thread::sleep(deadline);
        call.fail(&anyhow!("it did not finish in {:.0} seconds", deadline.as_secs_f32()))
    });
    match call.judge(usage.and(site)) {
        Ok(verdict) => call.answer(verdict, None),
        Err(error) => call.fail(&error),
    }
}

impl Call {
    fn judge(&'static self, site: Result<(PathBuf, Places)>) -> Result<Verdict> {
        let mut input = Vec::with_capacity(64 * 1024);
        io::stdin().lock().take(INPUT_LIMIT + 1).read_to_end(&mut input).context("cannot read its input")?;
        let payload = parse(&input).inspect_err(|_| {
            Payload::event_of_unparsed(&input).map(|event| self.event.set(event));
        });
        if self.event.get().is_some_and(|event| !self.template.manifest.handles(event)) {
            process::exit(0);
        }
        let payload = payload.map(|payload| self.payload.get_or_init(|| payload))?;
        if !self.template.manifest.handles(&payload.event) {
            if payload.event == TRIAL_EVENT {
                print!("{TRIAL_ANSWER}");
            }
            process::exit(0);
        }
        let _ = self.event.set(&payload.event);
        if matches!(self.template.code, Code::BuiltIn(_)) {
            // A large prompt would otherwise be held twice.
            input = Vec::new();
        }
        let (folder, places) = site?;
        // Defaults would silently stand in for the options that went with it.
        let has_moved = self.entry.config.is_some() && !folder.is_dir();
        ensure!(!has_moved, "{} is gone; run `hookctl add {}` again", folder.display(), self.entry.name);
        self.template.run(&Setup::read(&self.template, self.entry.scope, &places, &folder)?, payload, &input)
    }

    /// Where the input did not say, the event of the hook's first entry.
    fn event(&self) -> &str {
        let first = || self.template.manifest.entries.first().map_or(event::PROMPT_SUBMIT, |entry| &entry.event);
        self.event.get().copied().unwrap_or_else(first)
    }

    fn fail(&self, error: &anyhow::Error) -> ! {
        let cause = format!("{} could not do its job: {error:#}", self.entry.name);
        let lockout = format!("{cause}\n`hookctl doctor` says more. {}", way_out());
        let verdict = match self.payload.get() {
            _ if !self.entry.fails_closed(&self.template.manifest) => Verdict::Notice(cause),
            Some(payload) if payload.event == event::POST_TOOL_USE => {
                let response = tool_response::withheld(&payload.tool_response);
                Verdict::ReplaceOutput { response, notice: Some(lockout), context: None }
            }
            _ => Verdict::Block(lockout),
        };
        self.answer(verdict, Some(format!("{error:#}").chars().take(300).collect()))
    }

    fn answer(&self, verdict: Verdict, failure: Option<String>) -> ! {
        let _only_one = self.answering.lock();
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let run = record::Run {
            time: since_1970.as_millis().try_into().unwrap_or_default(),
            hook: self.entry.name.clone(),
            scope: self.entry.scope,
            event: self.event().to_owned(),
            verdict: if failure.is_some() { "error" } else { verdict.label() }.to_owned(),
            duration_ms: (self.started.elapsed().as_secs_f64() * 1e5).round() / 100.0,
            test: self.payload.get().is_some_and(Payload::is_rehearsal),
            // What a user's own script printed may quote the prompt.
            failure: failure.filter(|_| matches!(self.template.code, Code::BuiltIn(_))),
        };
        let mut stdout = io::stdout().lock();
        let delivered = stdout.write_all(verdict.render(self.event()).as_bytes()).and_then(|()| stdout.flush());
        // The record is a convenience: a full disk must not change a verdict.
        let _ = record::append(&run);
        process::exit(i32::from(delivered.is_err()))
    }
}

fn parse(input: &[u8]) -> Result<Payload> {
    ensure!(input.len() as u64 <= INPUT_LIMIT, "its input is larger than the limit of {} MB", INPUT_LIMIT / MEGABYTE);
    // The parser's own message can quote the input.
    Payload::parse(input).map_err(|error| match error.to_string() {
        message if message.starts_with("missing field") => anyhow!("its input is not a whole event: {message}"),
        _ => anyhow!("its input is not the JSON of an event (line {}, column {})", error.line(), error.column()),
    })
}
