//! One thing that is wrong: where, what follows from it, and the way out.

use std::path::PathBuf;

use json_patch::PatchOperation;
use json_patch::jsonptr::{Pointer, PointerBuf};
use serde::Serialize;

use crate::client::entry::way_out;
use crate::client::schema::Fault;
use crate::client::{Entry, Hook, Origin, Source, State, event};
use crate::model::Client;
use crate::sys::json::child;
use crate::ui;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Does not work.
    Error,
    /// Fragile or suspect.
    Warning,
    Note,
}

impl Severity {
    pub fn error_if(broken: bool) -> Severity {
        if broken { Severity::Error } else { Severity::Warning }
    }

    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone)]
pub enum Place<'a> {
    Value(&'a Source, PointerBuf),
    Offset(&'a Source, usize),
    /// A line of any other file.
    Line(PathBuf, usize),
}

impl<'a> Place<'a> {
    pub fn of(hook: &Hook<'a>) -> Place<'a> {
        Place::field(hook, "command")
    }

    /// The handler's field, or the handler where it has none.
    pub fn field(hook: &Hook<'a>, name: &str) -> Place<'a> {
        Place::Value(hook.source, child(&hook.handler.pointer, name))
    }

    pub fn setting(source: &'a Source, key: &str) -> Place<'a> {
        Place::Value(source, child(Pointer::root(), key))
    }
}

/// The one safe answer to a finding.
pub enum Fix {
    Patch(PatchOperation),
    /// Several that only make sense together.
    Patches(Vec<PatchOperation>),
    RemoveHandler(PointerBuf),
    /// The new text of the settings file.
    Text(String),
    /// Has the link that entries use lead to this program.
    Link,
    /// Gives the hook of this name and entry the entries that `add` would.
    Update(String, Entry),
    /// The same for a hook that is gone from this settings file.
    Reinstall(PathBuf, String, Entry),
    MakeExecutable(PathBuf),
    UnixLineEnds(PathBuf),
}

/// How a broken command ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// With exit code 2, which to the client means "block".
    Blocks,
    Fails,
    /// One of its commands fails, and those after it decide the exit code.
    Partly,
    /// Only on some of its paths.
    Sometimes,
}

pub struct Finding<'a> {
    pub check: &'static str,
    pub severity: Severity,
    pub place: Place<'a>,
    pub problem: String,
    pub consequence: String,
    pub advice: String,
    pub fix: Option<Fix>,
    /// A lockout, or a guard that does not guard: shown first.
    pub is_urgent: bool,
    /// The hook blocks whatever it is given.
    pub locks_out: bool,
    /// Its line may hold personal data or a listed word, and is not quoted.
    pub is_private: bool,
}

impl<'a> Finding<'a> {
    pub fn new(severity: Severity, place: Place<'a>, problem: impl Into<String>) -> Finding<'a> {
        let (consequence, advice) = Default::default();
        Finding {
            check: "",
            severity,
            place,
            problem: problem.into(),
            consequence,
            advice,
            fix: None,
            is_urgent: false,
            locks_out: false,
            is_private: false,
        }
    }

    pub fn error(place: Place<'a>, problem: impl Into<String>) -> Finding<'a> {
        Finding::new(Severity::Error, place, problem)
    }

    pub fn warning(place: Place<'a>, problem: impl Into<String>) -> Finding<'a> {
        Finding::new(Severity::Warning, place, problem)
    }

    /// Something that the client itself objects to.
    pub fn of_fault(source: &'a Source, fault: &Fault) -> Finding<'a> {
        let finding = Finding::error(Place::Value(source, fault.pointer.clone()), &fault.message);
        if fault.drops_file { finding.drops_file(source) } else { finding.so("the client ignores this entry") }
    }

    /// A command of `hook` that cannot run.
    pub fn of_failure(hook: &Hook, place: Place<'a>, problem: impl Into<String>, failure: Failure) -> Finding<'a> {
        let handler = &hook.handler;
        if failure == Failure::Sometimes {
            return Finding::warning(place, problem).so("that part of the hook fails whenever it is reached");
        }
        let finding = Finding::error(place, problem);
        let blocks = (failure == Failure::Blocks || handler.blocks_on_failure()) && !handler.is_async();
        let locks_out = blocks
            && failure != Failure::Partly
            && (event::guards_input(handler.event) || handler.event == event::STOP);
        let finding = Finding { locks_out, ..finding };
        match handler.event {
            _ if failure == Failure::Partly => finding.so("that part of the hook fails every time"),
            event::PROMPT_SUBMIT if blocks && hook.state == State::Active => finding
                .so(format!(
                    "this hook blocks every prompt. {}",
                    way_out(Client::Claude, hook.source.origin == Origin::Managed)
                ))
                .urgent(),
            event::PROMPT_SUBMIT if blocks => finding.so("this hook will block every prompt once the client runs it"),
            event::PRE_TOOL_USE if blocks => finding.so("this hook denies every tool call that it matches"),
            event::STOP if failure == Failure::Blocks && blocks => {
                finding.so("this hook tells Claude to go on each time it stops")
            }
            _ => finding.so("the hook fails every time, and the client goes on without it"),
        }
    }

    pub fn drops_file(self, source: &Source) -> Finding<'a> {
        self.so(match source.hook_count() {
            0 => "the client ignores this whole file".to_owned(),
            count => format!("the client ignores this whole file, and its {}", ui::count(count, "hook")),
        })
    }

    pub fn so(self, consequence: impl Into<String>) -> Finding<'a> {
        Finding { consequence: consequence.into(), ..self }
    }

    pub fn advise(self, advice: impl Into<String>) -> Finding<'a> {
        Finding { advice: advice.into(), ..self }
    }

    pub fn fixed_by(self, fix: Option<Fix>) -> Finding<'a> {
        // Managed settings and plugins are not the user's to write.
        let is_foreign =
            self.source().is_some_and(|source| !matches!(source.origin, Origin::Own(_)) || source.document.is_lossy);
        Finding { fix: fix.filter(|_| !is_foreign), ..self }
    }

    pub fn urgent(self) -> Finding<'a> {
        Finding { is_urgent: true, ..self }
    }

    pub fn source(&self) -> Option<&'a Source> {
        match self.place {
            Place::Value(source, _) | Place::Offset(source, _) => Some(source),
            Place::Line(..) => None,
        }
    }

    pub fn message(&self) -> String {
        format!("{}: {}", self.problem, self.consequence)
    }
}
