//! What the guards remember of one conversation. None of it is text of the conversation.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::guard::Guard;
use super::ledger::{Ledger, List, SHAPES};
use crate::client::transcript;
use crate::messages::{Message, message};
use crate::model::relay::Coverage;
use crate::model::{Session, Start};
use crate::sys::files;
use crate::sys::notes::{self, Notes};

const FOLDER: &str = "conversations";
/// Holds a note for each project, on what the mod covered there last.
const COVERAGE_FOLDER: &str = "coverage";

/// Starts the name of each note that stops the conversation.
const HELD: &str = "held";
const COVERAGE: &str = "coverage";
/// What the client reads only at the start was found clean.
pub const START_CHECKED: &str = "listings";
/// Instructions that held a finding when the client read them: their checksum, a space and their path.
pub const READ_INSTRUCTIONS: &str = "instructions";
/// Start the names of the notes on each file whose changes the client sends, and each that the model saw redacted.
pub const FOLLOWED: &str = "edited-";
pub const SHOWN: &str = "shown-";

/// As long as the client keeps a conversation by default.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Between the client's look at the clock as it forks, and the hook's.
const FORK_MARGIN: Duration = Duration::from_secs(15);

pub struct Conversation<'a> {
    pub session: &'a Session,
    id: String,
    /// Those that concern all guards.
    pub notes: Notes,
    pub ledger: Ledger,
}

/// What the mod covered in the latest conversation in `project`, if that began after `since`.
pub fn last_coverage(project: &Path, since: SystemTime) -> Option<Coverage> {
    let (notes, name) = (Notes::under(COVERAGE_FOLDER), name_of(project));
    (notes.age(&name)? < since.elapsed().ok()?).then(|| Coverage::from_name(&notes.get(&name).unwrap_or_default()))
}

fn name_of(project: &Path) -> String {
    notes::name_for(project.as_os_str().as_encoded_bytes())
}

impl<'a> Conversation<'a> {
    pub fn of(session: &'a Session) -> Conversation<'a> {
        let id: String = session.id.chars().filter(char::is_ascii_alphanumeric).take(64).collect();
        let notes = Notes::under(&format!("{FOLDER}/{id}-all"));
        let ledger = Ledger::new(if id.is_empty() || session.is_rehearsal { Notes::NONE } else { notes.clone() });
        Conversation { session, notes, ledger, id }
    }

    pub fn notes_of(&self, guard: &Guard) -> Notes {
        Notes::under(&format!("{FOLDER}/{}-{}", self.id, guard.kind.name))
    }

    /// What the mod covers for `guards` in this turn.
    pub fn coverage(&self, guards: &[&Guard]) -> Coverage {
        let note = guards.first().and_then(|first| self.notes.get(&coverage_note(first)));
        Coverage::from_name(&note.unwrap_or_default())
    }

    /// Takes the mod's word for the turn that this prompt begins. Without one, it covers nothing.
    pub fn begin_turn(&self, guards: &[&Guard]) -> Coverage {
        let promise = &self.session.promise;
        let is_promised = |guard: &&Guard| {
            promise.guards.iter().any(|(name, scope)| name == guard.kind.name && *scope == guard.setup.scope)
        };
        let coverage = if guards.iter().all(is_promised) { promise.coverage } else { Coverage::None };
        let note = coverage_note(guards[0]);
        if !self.id.is_empty()
            && !self.session.is_rehearsal
            && self.notes.get(&note).as_deref() != Some(coverage.name())
        {
            let _ = self.notes.put(&note, coverage.name()).inspect_err(|_| self.notes.forget(&note));
            let _ = Notes::under(COVERAGE_FOLDER).put(&name_of(&guards[0].setup.places.project), coverage.name());
        }
        coverage
    }

    /// Beside the transcript: the second place for the one note whose loss would be a leak.
    fn spare_hold(&self, guard: &Guard) -> Option<PathBuf> {
        Some(self.session.transcript.parent()?.join(format!("{}.{}-held", self.id, guard.kind.name)))
    }

    /// Notes that the conversation holds `what`, which the next request would carry, so that none may be sent.
    pub fn hold(&self, guard: &Guard, what: &Message) -> Result<()> {
        self.hold_as(guard, HELD, &serde_json::to_string(what)?)
    }

    /// The same, unless the mod then masks the result of this tool call. `shapes` tell it what was found.
    pub fn hold_for_call(&self, guard: &Guard, call: &str, what: &Message, shapes: &str) -> Result<()> {
        self.hold_as(
            guard,
            &format!("{HELD}-{}-{}", short(call), short(&self.session.agent)),
            &format!("{}\n{shapes}", serde_json::to_string(what)?),
        )
    }

    fn hold_as(&self, guard: &Guard, note: &str, what: &str) -> Result<()> {
        let noted = if self.id.is_empty() { Ok(()) } else { self.notes_of(guard).put(note, what) };
        let Some(spare) = self.spare_hold(guard).filter(|_| noted.is_err()) else { return noted };
        // On a full disk the file stays empty, and still counts.
        let _ = files::open_private(&spare)?.write_all(what.as_bytes());
        Ok(())
    }

    /// Those of `guards` that have stopped the conversation, and what it holds.
    pub fn held<'g>(&self, guards: &[&'g Guard]) -> Option<(Vec<&'g Guard>, Message)> {
        self.held_by(guards, |_| true)
    }

    /// Leaves out the calls of agents that run beside this one, whose results the mod may be about to mask.
    pub fn held_for_agent<'g>(&self, guards: &[&'g Guard]) -> Option<(Vec<&'g Guard>, Message)> {
        self.held_by(guards, |note| note == HELD || note.ends_with(&short(&self.session.agent)))
    }

    fn held_by<'g>(&self, guards: &[&'g Guard], counts: impl Fn(&str) -> bool) -> Option<(Vec<&'g Guard>, Message)> {
        let note = |guard| {
            let notes = self.notes_of(guard);
            let noted =
                notes.names().iter().filter(|it| it.starts_with(HELD) && counts(it)).find_map(|it| notes.get(it));
            let text = noted.or_else(|| files::read_text(&self.spare_hold(guard)?).ok())?;
            // A note that cannot be understood still holds the conversation.
            Some(serde_json::from_str(text.lines().next().unwrap_or_default()).unwrap_or(message!("found-something")))
        };
        let (holders, mut notes): (Vec<_>, Vec<Message>) =
            guards.iter().filter_map(|it| Some((*it, note(it)?))).unzip();
        notes.dedup();
        (!holders.is_empty()).then(|| (holders, Message::all_of(notes)))
    }

    pub fn release(&self, guard: &Guard) {
        self.notes_of(guard).forget_all(HELD);
        self.notes_of(guard).forget(READ_INSTRUCTIONS);
        let _ = self.spare_hold(guard).map(fs::remove_file);
    }

    /// Returns the shapes that the hold was given.
    pub fn release_call(&self, guard: &Guard, call: &str) -> String {
        let (notes, prefix) = (self.notes_of(guard), format!("{HELD}-{}", short(call)));
        let holds = notes.names().into_iter().filter(|name| name.starts_with(&prefix));
        holds.filter_map(|name| notes.get(&name).inspect(|_| notes.forget(&name))).collect()
    }

    /// The client reads its instructions anew.
    pub fn start(&self, guards: &[&Guard], start: &Start) -> Result<()> {
        for notes in guards.iter().map(|guard| self.notes_of(guard)) {
            [READ_INSTRUCTIONS, START_CHECKED].into_iter().for_each(|note| notes.forget(note));
        }
        if *start != Start::Compacted {
            self.notes.forget(&coverage_note(guards[0]));
        }
        let all = Notes::under(FOLDER);
        let is_stale = |name: &&String| !name.starts_with(&self.id) && all.age(name) > Some(KEPT_FOR);
        all.names().iter().filter(is_stale).for_each(|name| all.forget(name));
        if let Start::Forked(idle) = start { self.inherit(guards, *idle) } else { Ok(()) }
    }

    /// Takes over the notes of each conversation that this one may be a copy of, but not what their models knew.
    fn inherit(&self, guards: &[&Guard], idle: Option<Duration>) -> Result<()> {
        let answered_then = |path: &Path| {
            idle.is_none_or(|idle| transcript::idle_time(path).is_some_and(|it| it.abs_diff(idle) < FORK_MARGIN))
        };
        for (id, transcript) in transcript::beside(&self.session.transcript).filter(|(id, _)| *id != self.session.id) {
            let session = Session { id, transcript, ..Session::default() };
            let parent = Conversation::of(&session);
            let (mut notes, is_list) =
                (parent.notes.names(), |name: &str| name == List::Hidden.note() || name == SHAPES);
            notes.retain(|name| is_list(name) || name.starts_with(FOLLOWED) || name.starts_with(SHOWN));
            let held = parent.held(guards);
            if notes.is_empty() && held.is_none() || !answered_then(&session.transcript) {
                continue;
            }
            if let Some((holders, what)) = held {
                holders.iter().try_for_each(|guard| self.hold(guard, &what))?;
            }
            for (name, text) in notes.iter().filter_map(|name| Some((name, parent.notes.get(name)?))) {
                if is_list(name) { self.notes.append(name, &text)? } else { self.notes.put(name, &text)? }
            }
        }
        Ok(())
    }
}

/// Each scope's entry keeps its own.
fn coverage_note(guard: &Guard) -> String {
    format!("{COVERAGE}-{}", guard.setup.scope)
}

/// For the name of a note.
pub fn short(text: impl AsRef<[u8]>) -> String {
    format!("{:08x}", crc32fast::hash(text.as_ref()))
}
