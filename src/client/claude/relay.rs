//! What the mod sends `hookctl mod`, and what it takes for an answer. `templates/_mod/register.ts` is the other end.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::{WITHHELD, for_model, shown};
use super::names::REHEARSAL_SESSION;
use super::places::Places;
use super::tool_response::with_zeros_back;
use crate::messages::message;
use crate::model::relay::{Coverage, Passage, Promise, Relayed, Sender};
use crate::model::{Decision, Rewrite, Scope, Session, Verdict};
use crate::shell::is_listed;
use crate::sys::notes::{self, Notes};
use crate::sys::{json, process};

/// Set for the hooks of one prompt: the coverage, the conversation's ID, and each guard as `NAME:SCOPE`.
const PROMISE_VARIABLE: &str = "HOOKCTL_MOD";

const PRESENCE_FOLDER: &str = "managed-mod";

/// The client reads 4 MB of an answer. This leaves room for its escapes.
pub const MOST_TEXT: usize = 2 * 1024 * 1024;

/// Of a longer text that a mod attaches, the model gets only the start.
pub const MOST_CONTEXT: usize = 95_000;

/// These need their arguments as they are, and send them only in their echo, which is masked as a row.
const LOCAL_COMMANDS: &str = "add-dir cd config export login mcp model permissions plugin rename resume";

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    event: String,
    session: String,
    cwd: PathBuf,
    texts: Vec<String>,
    blocked: String,
    /// Of a command, or of a kind of attachment.
    name: String,
    /// Where a command is defined.
    source: String,
    origin: Value,
    door: String,
    calls: Vec<String>,
    command: Value,
    is_error: bool,
    is_meta: bool,
    turn_id: Value,
    path: PathBuf,
    paths: Vec<PathBuf>,
    offset: usize,
    limit: Option<usize>,
}

/// The mod's name for the event, its session, and what it is about.
pub fn parse(bytes: &[u8], places: &Places) -> Result<(String, Session, Relayed)> {
    // The parser's own message can quote the input.
    let request: Request = json::parse(bytes).map_err(|_| anyhow!("its input is not what the mod sends"))?;
    let transcript = places.transcripts().join(format!("{}.jsonl", request.session));
    let (id, cwd) = (request.session.clone(), request.cwd.clone());
    let session =
        Session { is_rehearsal: id.starts_with(REHEARSAL_SESSION), id, transcript, cwd, ..Session::default() };
    Ok((request.event.clone(), session, request.relayed()))
}

impl Request {
    fn relayed(mut self) -> Relayed {
        match self.event.as_str() {
            "prompt.submit" => Relayed::Prompt {
                text: self.texts.pop().unwrap_or_default(),
                blocked: self.blocked,
                sender: match self.origin["kind"].as_str().unwrap_or_default() {
                    "composer" => Sender::InputBox,
                    "sdk" | "bridge" | "unclassified" => Sender::Elsewhere,
                    _ => Sender::Machine,
                },
                can_change: self.command.is_null() && !(self.is_meta && self.turn_id.is_null()),
            },
            "command.run" if self.source == "builtin" && is_listed(LOCAL_COMMANDS, &self.name) => Relayed::Other,
            "command.run" => Relayed::Arguments {
                text: self.texts.pop().unwrap_or_default(),
                blocked: self.blocked,
                becomes_prompt: is_listed("user plugin mcp", &self.source),
                command: self.name,
            },
            "session.start" | "session.end" => Relayed::Other,
            "prompt.mention" => {
                Relayed::Mention { path: self.path, first: self.offset.saturating_sub(1), limit: self.limit }
            }
            _ => Relayed::Passage(self.passage()),
        }
    }

    fn passage(self) -> Passage {
        let is_result = self.door == "tool-result";
        let is_attachment = self.event == "prompt.attachment";
        let mut files = self.paths;
        files.extend(self.texts.iter().filter(|_| is_attachment).flat_map(|text| files_named(text)));
        let subject = match (self.name.as_str(), self.door.as_str(), files.as_slice()) {
            (_, "tool-result", _) if let Some(tool) = self.origin["tool"].as_str() => message!("place-result", tool),
            (_, "tool-result", _) => message!("place-some-result"),
            (_, "command" | "note", _) => message!("place-command-or-output"),
            ("edited_text_file", _, [file]) => message!("place-changes", path = file.as_path()),
            ("session_context", ..) => message!("place-git-status"),
            (_, _, [file]) => file.as_path().into(),
            (_, _, [_, ..]) => message!("place-instructions"),
            ("", ..) => message!("place-message"),
            (name, ..) => message!("place-added", name = name.replace('_', " ")),
        };
        let mut public = vec![self.cwd.to_string_lossy().into_owned()];
        if self.name == "session_context" {
            public.extend(self.texts.iter().filter_map(|text| account_address(text)));
        }
        Passage {
            command: self
                .texts
                .first()
                .and_then(|it| it.strip_prefix("<bash-input>")?.strip_suffix("</bash-input>"))
                .map(str::to_owned),
            takes_advice: is_result || is_attachment,
            is_checked: is_result && !self.is_error || self.door == "note",
            texts: self.texts.into_iter().map(with_zeros_back).collect(),
            calls: self.calls,
            subject,
            files,
            public,
        }
    }
}

/// Whether this command sends the conversation with no prompt, and so past the hooks.
pub fn sends_conversation(command: &str) -> bool {
    command == "btw"
}

/// From the lines with which the client introduces a file.
fn files_named(text: &str) -> impl Iterator<Item = PathBuf> {
    let named = |line: &str| -> Option<PathBuf> {
        if let Some((_, input)) = line.split_once(READ_OPENING) {
            return Some(serde_json::from_str::<Value>(input).ok()?["file_path"].as_str()?.into());
        }
        let rest = line.strip_prefix("Contents of ").or_else(|| line.strip_prefix("Note: "))?.trim_end_matches(':');
        let ends = rest.match_indices(' ').map(|(end, _)| end).chain([rest.len()]);
        ends.take(20)
            .map(|end| Path::new(&rest[..end]))
            .find(|path| path.is_absolute() && path.is_file())
            .map(Into::into)
    };
    text.lines().filter_map(named).take(200)
}

fn account_address(text: &str) -> Option<String> {
    let (_, rest) = text.split_once("The user's email address is ")?;
    Some(rest.split_whitespace().next()?.trim_end_matches('.').to_owned())
}

const READ_OPENING: &str = "Called the Read tool with the following input: ";

/// `lines` of a file, each with its number, as the client would have attached them.
pub fn as_attached<'a>(path: &Path, lines: impl Iterator<Item = (usize, &'a str)>) -> String {
    let input = json!({"file_path": path.to_string_lossy()});
    let opening = format!("{READ_OPENING}{input}\nResult of calling the Read tool:\n");
    lines.fold(opening, |text, (number, line)| text + &format!("{number}\t{line}\n"))
}

/// The value of [`PROMISE_VARIABLE`] after its first word.
pub fn covers<'a>(session: &str, guards: impl Iterator<Item = (&'a str, Scope)>) -> String {
    guards.fold(session.to_owned(), |text, (name, scope)| format!("{text} {name}:{scope}"))
}

/// Managed hooks run before the mod sees their prompt, so a managed mod gives its word for as long as it is loaded.
///
/// `covers` is as [`covers`] writes it. Without the note, the hooks block what the mod would have masked.
pub fn note_presence(event: &str, session: &str, covers: impl FnOnce() -> String) {
    let (notes, name) = (Notes::under(PRESENCE_FOLDER), notes::name_for(session));
    match event {
        "session.start" => {
            notes.make_room(256);
            let _ = notes.put(&name, &format!("{}\n{} {}", process::parent(), Coverage::All.name(), covers()));
        }
        "session.end" => notes.forget(&name),
        _ => {}
    }
}

/// A client that was killed has left its note behind.
fn presence(session: &str) -> Option<String> {
    let note = Notes::under(PRESENCE_FOLDER).get(&notes::name_for(session))?;
    let (client, promise) = note.split_once('\n')?;
    process::may_be_running(client.parse().ok()?).then(|| promise.to_owned())
}

/// A repository can set variables too, but cannot know the conversation's ID.
pub fn promise(session: &str) -> Promise {
    let value =
        env::var(PROMISE_VARIABLE).ok().filter(|it| !it.is_empty()).or_else(|| presence(session)).unwrap_or_default();
    let mut words = value.split(' ');
    let coverage = Coverage::from_name(words.next().unwrap_or_default());
    if session.is_empty() || words.next() != Some(session) {
        return Promise::default();
    }
    let guard = |word: &str| word.split_once(':').and_then(|(name, it)| Some((name.to_owned(), Scope::from_name(it)?)));
    Promise { coverage, guards: words.filter_map(guard).collect() }
}

pub fn render(verdict: Verdict, relayed: &Relayed, covers: String) -> String {
    let (mut answer, mut notices) = (json!({"covers": covers, "context": verdict.context}), Vec::new());
    match (verdict.decision, relayed) {
        (Decision::Block(_), Relayed::Passage(passage)) => answer["texts"] = json!(vec![WITHHELD; passage.texts.len()]),
        // The client shows it as one line.
        (Decision::Block(reason), Relayed::Prompt { .. }) => answer["block"] = reason.for_user_on_one_line().into(),
        // It becomes a command's output, which joins the conversation.
        (Decision::Block(reason), _) => answer["block"] = for_model(&reason, &mut notices).replace('\n', " ").into(),
        _ => {}
    }
    answer["notice"] = shown(notices.into_iter().chain(verdict.notice)).into();
    match verdict.rewrite {
        Some(Rewrite::Result(texts)) => answer["texts"] = texts.iter().map(|it| it.replace('\0', " ")).collect(),
        Some(Rewrite::Draft(text)) => answer["draft"] = text.into(),
        _ => {}
    }
    answer.to_string()
}

/// What the mod would send for the prompt in a made-up `payload`.
pub fn request_for(payload: &Value) -> String {
    let facts = json!({"event": "prompt.submit", "origin": {"kind": "sdk"}, "texts": [payload["prompt"]],
        "session": payload["session_id"], "cwd": payload["cwd"]});
    facts.to_string()
}

/// Does to `payload` what the mod would on this `answer`. Returns the variable that it would set, and its notice.
pub fn act_on(answer: &str, payload: &mut Value, coverage: Coverage) -> ((String, String), Option<String>) {
    let answer: Value = serde_json::from_str(answer).unwrap_or_default();
    if let Some(masked) = answer["texts"].get(0) {
        payload["prompt"] = masked.clone();
    }
    let promise = format!("{} {}", coverage.name(), answer["covers"].as_str().unwrap_or_default());
    ((PROMISE_VARIABLE.to_owned(), promise), answer["notice"].as_str().map(str::to_owned))
}
