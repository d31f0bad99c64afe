//! One event from any client, and the answer to it.

use anyhow::Result;
use serde_json::Value;

use super::claude::entry::Entry;
use super::claude::reply::Reply;
use super::claude::{answer, event, payload};
use super::guest::{Protocol, Said};
use super::guests;
use crate::messages::{Message, message};
use crate::model::{Client, Decision, Event, Input, Rewrite, Session, Verdict};
use crate::sys::notes::{self, Notes};
use crate::sys::system::System;

pub struct Exchange {
    pub client: Client,
    /// At least one. All are of the same event.
    pub inputs: Vec<Input>,
    /// For a guest, each of them as Claude Code would have written it, if that was asked for.
    pub texts: Vec<Vec<u8>>,
    /// False where no hook is to run, since its answer would do nothing.
    pub is_checked: bool,
    rewritable: Option<(Value, &'static str)>,
    /// The same for all hooks of this event, and for no other event.
    id: String,
}

impl Exchange {
    /// `client` has sent `payload`, which is an object.
    pub fn read(client: Client, mut payload: Value, wants_texts: bool) -> Result<Exchange> {
        let id = payload["tool_use_id"].as_str().or(payload["timestamp"].as_str()).unwrap_or_default().to_owned();
        let Some(guest) = guests::protocol(client) else {
            let inputs = vec![payload::input(payload)?];
            return Ok(Exchange { client, inputs, texts: Vec::new(), is_checked: true, rewritable: None, id });
        };
        let translation = guest.translate(&mut payload)?;
        let (is_checked, rewritable) = (translation.is_checked, translation.rewritable);
        let texts = translation.events.iter().filter(|_| wants_texts).map(|event| event.to_string().into()).collect();
        let input = |event: Value| {
            let name = event["hook_event_name"].as_str().unwrap_or_default().to_owned();
            let unread = Input { name, session: Session::default(), event: Event::Other };
            let input = if is_checked { payload::input(event)? } else { unread };
            Ok(Input { session: Session { client, ..input.session }, ..input })
        };
        let inputs = translation.events.into_iter().map(input).collect::<Result<_>>()?;
        Ok(Exchange { client, inputs, texts, is_checked, rewritable, id })
    }

    /// Each entry of privacy guards masks for all of them. Where the client sends every answer, one copy is enough.
    fn keep_one_copy(&self, texts: &mut Vec<String>) {
        let subject = [&*self.inputs[0].session.id, &self.id, &texts.concat()].concat();
        let notes = Notes::under("results");
        notes.make_room(64);
        if !self.id.is_empty() && notes.is_taken(&notes::name_for(subject)) {
            *texts = vec!["Another hook gives the text.".to_owned()];
        }
    }

    /// `context` after that of the entries that have run before this one, for a client that would drop theirs.
    fn with_earlier_context(&self, context: String, entry: &Entry) -> String {
        let (notes, name) = (Notes::under("prompt-context"), notes::name_for(&self.inputs[0].session.id));
        let noted = notes.get(&name).and_then(|text| serde_json::from_str(&text).ok());
        let (_, mut parts): (String, Vec<(String, String)>) =
            noted.filter(|(it, _)| *it == self.id).unwrap_or_default();
        let own = format!("{} {}", entry.names.join(" "), entry.scope);
        parts.retain(|(other, _)| *other != own);
        parts.push((own, context));
        notes.make_room(32);
        let _ = notes.put_json(&name, &(&self.id, &parts));
        Vec::from_iter(parts.into_iter().map(|(_, text)| text)).join("\n\n")
    }
}

/// What to print on standard output. `exchange` is missing where the input could not be read.
pub fn render(mut verdict: Verdict, event: &str, client: Client, entry: &Entry, exchange: Option<&Exchange>) -> String {
    let Some(guest) = guests::protocol(client) else {
        return answer::render(verdict, event, exchange.map(|it| &it.inputs[0]));
    };
    if let (Some(exchange), Some(Rewrite::Result(texts))) = (exchange, &mut verdict.rewrite)
        && guest.joins_results()
    {
        exchange.keep_one_copy(texts);
    }
    let mut said = said(verdict, event, (client, guest), exchange.and_then(|it| it.rewritable.clone()));
    if let Some(exchange) = exchange.filter(|_| guest.keeps_only_last_context() && event == event::PROMPT_SUBMIT) {
        said.context = said.context.map(|context| exchange.with_earlier_context(context, entry));
    }
    Some(guest.answer(event, said)).filter(|answer| !answer.is_null()).map(|it| it.to_string()).unwrap_or_default()
}

fn said(
    verdict: Verdict,
    event: &str,
    (client, guest): (Client, &dyn Protocol),
    rewritable: Option<(Value, &str)>,
) -> Said {
    let Verdict { decision, notice, context, rewrite, sends_back, .. } = without_verbatim(verdict, event);
    let (mut said, mut notices) = (Said { context, block: sends_back, ..Said::default() }, Vec::new());
    match decision {
        Decision::Pass => {}
        // A guest does not say whether anybody is there. If not, the model gets the question.
        Decision::Ask(reason) if guest.can_ask() => said.ask = Some(answer::for_model(&reason, &mut notices)),
        Decision::Ask(reason) => {
            let denial = Message::lines([reason, message!("guest-cannot-ask", client = client.title())]);
            said.block = Some(answer::for_model(&denial, &mut notices));
        }
        Decision::Block(reason) if event == event::POST_TOOL_USE => {
            said.result = Some(answer::WITHHELD.to_owned());
            notices.push(reason);
        }
        Decision::Block(reason) if event::can_be_stopped(event) => {
            said.block = Some(answer::reason_on(event, &reason, &mut notices));
        }
        Decision::Block(reason) => notices.push(reason),
    }
    match (rewrite.filter(|_| said.block.is_none() && said.result.is_none()), rewritable) {
        (Some(Rewrite::Result(texts)), _) => {
            // Not every guest takes context beside a replaced result.
            said.result = Some(Vec::from_iter(texts.into_iter().chain(said.context.take())).join("\n"));
        }
        (Some(Rewrite::Content(content)), Some((mut arguments, key))) => {
            arguments[key] = content.into();
            said.arguments = Some(arguments);
        }
        (Some(Rewrite::Content(_)), None) => {
            said.ask = None;
            said.block = Some(answer::for_model(&message!("guest-placeholder-denied"), &mut notices));
        }
        _ => {}
    }
    Said { notice: answer::shown(notices.into_iter().chain(notice)), ..said }
}

/// A template of the user's own answers in Claude Code's JSON.
fn without_verbatim(mut verdict: Verdict, event: &str) -> Verdict {
    let Some(json) = verdict.verbatim.take() else { return verdict };
    let reply = Reply::read(event, Some(0), &json, "");
    let own = Verdict { context: reply.context, notice: reply.notice.clone().map(Message::Text), ..Verdict::pass() };
    verdict.merge(match reply.block.or(reply.stop) {
        _ if reply.permission.as_deref() == Some("ask") => Verdict::ask(reply.notice.unwrap_or_default()),
        reason if event == event::STOP => Verdict { sends_back: reason, ..own },
        Some(reason) if event == event::POST_TOOL_USE => Verdict { context: Some(reason), ..own },
        Some(reason) => Verdict::block(reason),
        None => own,
    })
}

/// The handler by which a guest runs `entry` on `event`, and its name for that event; `None` if it has no such event.
pub fn handler(entry: &Entry, event: &str, guards: bool, timeout: u32) -> Result<Option<(&'static str, Value)>> {
    let known = super::guest::EVENTS.into_iter().find(|known| *known == event);
    let Some((event, guest)) = known.zip(guests::settings(entry.client)) else { return Ok(None) };
    let is_closed = guards && entry.fail_open.len() < entry.names.len() && event::can_be_stopped(event);
    let message = "hookctl could not run. Install it (`cargo install --path .` in its source)";
    let verdict = match is_closed {
        true => Verdict::block(format!("{message}, or {}", guest.off_switch())),
        false => Verdict::notice(format!("{message}.")),
    };
    let fallback = render(verdict, event, entry.client, entry, None).replace('\'', r"\u0027");
    let command = entry.command_on(System::HERE, &format!("echo '{fallback}'"))?;
    let mut handler = serde_json::json!({"type": "command", "command": command, "timeout": timeout});
    if is_closed {
        handler["onFailure"] = "block".into();
    }
    guest.adapt(&mut handler);
    Ok(Some((guest.event(event), handler)))
}
