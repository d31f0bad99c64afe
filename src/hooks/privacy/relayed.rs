//! What the mod hands over. Here text can still be changed, so nearly all is masked and the work goes on.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::conversation::Conversation;
use super::guard::{Guard, OnPrompt};
use super::guards::{Guards, Ruling};
use super::ledger::List;
use super::placeholder::advice;
use super::prompt::Found;
use super::screen::{Screen, is_part_of};
use super::shapes::Shapes;
use super::sources::Sources;
use super::tags::Tags;
use super::{leak, shown_files, wording};
use crate::client::attachments::{changes, token_count};
use crate::client::relay::{self, MOST_CONTEXT, MOST_TEXT};
use crate::detect::{self, pieces, placeholder};
use crate::hooks::site::Site;
use crate::messages::{Message, message};
use crate::model::Client;
use crate::model::relay::{Passage, Relayed, Sender};
use crate::model::{Rewrite, ToolCall, Verdict};
use crate::shell::Dialect;

pub fn judge(guards: &Guards, relayed: &Relayed, conversation: &Conversation) -> Result<Ruling> {
    let masks = |found: &Found| found.finders().iter().all(|guard| guard.options.prompt == OnPrompt::Mask);
    let heeded = |text| Tags::of(text).heeded(guards.own());
    if let Relayed::Prompt { text, blocked, can_change: true, .. } | Relayed::Arguments { text, blocked, .. } = relayed
        && let Some(restored) = unmask(text, blocked, guards, conversation)?
    {
        return Ok(Ruling::by([], Verdict { rewrite: Some(Rewrite::Result(vec![restored])), ..Verdict::pass() }));
    }
    match relayed {
        Relayed::Prompt { text, sender, can_change, .. } => {
            let found = Found::in_text(text, heeded(text), &conversation.ledger);
            let (is_machines, fits) = (*sender == Sender::Machine, text.len() < MOST_TEXT);
            match () {
                () if found.finders().is_empty() => Ok(Ruling::pass()),
                () if *can_change && fits && is_machines => mask(&found, text, message!("place-notice"), conversation),
                () if *can_change && fits && masks(&found) => {
                    mask(&found, text, message!("place-prompt"), conversation)
                }
                // The settings hooks know how to withhold these.
                () if is_machines => Ok(Ruling::pass()),
                () if *sender == Sender::InputBox && fits => block_with_draft(&found, conversation),
                () => Ok(found.block(found.offer_copy(guards, conversation))),
            }
        }
        Relayed::Arguments { command, text, becomes_prompt, .. } => {
            if let Some((holders, what)) =
                conversation.held(&heeded(text)).filter(|_| relay::sends_conversation(command))
            {
                return Ok(wording::stop(&holders, what));
            }
            for guard in Tags::of(text).skipped(guards.own()).into_iter().filter(|_| !becomes_prompt) {
                let found = Found::in_text(text, vec![guard], &conversation.ledger);
                conversation.ledger.add(List::Known, text, &found.to_mask(text));
            }
            let found = Found::in_text(text, heeded(text), &conversation.ledger);
            match found.finders().is_empty() || *becomes_prompt && !masks(&found) {
                true => Ok(Ruling::pass()),
                false => mask(&found, text, message!("place-arguments", command), conversation),
            }
        }
        Relayed::Mention { path, first, limit } => mention(&guards.own(), path, *first, *limit, conversation),
        Relayed::Passage(passage) => mask_passage(guards.own(), passage, conversation),
        Relayed::Other => Ok(Ruling::pass()),
    }
}

fn mask(found: &Found, text: &str, place: Message, conversation: &Conversation) -> Result<Ruling> {
    let mut screen = Screen::new(found.finders(), &conversation.ledger);
    let rewrite = Some(Rewrite::Result(vec![screen.hide(text, &found.to_mask(text))?]));
    Ok(Ruling::by(found.finders(), Verdict { rewrite, ..Verdict::notice(screen.notice(place)) }))
}

/// An allow tag in front of a draft sends what was typed, so that a false alarm costs no typing.
fn unmask(draft: &str, blocked: &str, guards: &Guards, conversation: &Conversation) -> Result<Option<String>> {
    let tags = Tags::of(draft);
    let findings = Found::in_text(blocked, tags.skipped(guards.own()), &conversation.ledger).to_mask(blocked);
    if findings.is_empty() {
        return Ok(None);
    }
    let placeholders = conversation.ledger.placeholders()?;
    let values =
        findings.iter().flat_map(|finding| pieces(blocked, finding.range.clone())).map(|piece| &blocked[piece]);
    let by_tag: HashMap<String, &str> = values.map(|value| (placeholders.tag(value), value)).collect();
    let restored =
        detect::replace(draft, placeholder::find(draft).filter_map(|it| Some((it.range, by_tag.get(it.tag)?))));
    let is_clean = Found::in_text(&restored, tags.heeded(guards.own()), &conversation.ledger).finders().is_empty();
    Ok((is_clean && restored != draft).then(|| {
        conversation.ledger.add(List::Known, blocked, &findings);
        restored
    }))
}

fn block_with_draft(found: &Found, conversation: &Conversation) -> Result<Ruling> {
    let typed = found.as_typed();
    let draft = Screen::new(found.finders(), &conversation.ledger).hide(&typed, &found.to_mask(&typed))?;
    let mut ruling = found.block(message!("prompt-in-input-box"));
    ruling.verdict.rewrite = Some(Rewrite::Draft(draft.trim_end().to_owned()));
    Ok(ruling)
}

/// The client would send a large file raw, to count its tokens. So it is attached from here, uncounted, and masked
/// as any attachment is once the prompt's tags are known.
fn mention(
    guards: &[&Guard],
    path: &Path,
    first: usize,
    limit: Option<usize>,
    conversation: &Conversation,
) -> Result<Ruling> {
    let is_read = limit.is_some() || path.metadata().is_ok_and(|it| it.len() <= changes::SIZE_LIMIT);
    let counted = is_read.then(|| token_count::counted(path.to_owned(), first, limit, conversation.session));
    let Some(counted) = counted.transpose()?.flatten() else { return Ok(Ruling::pass()) };
    let finders = leak::finders(&leak::find(guards, std::slice::from_ref(&counted.part), &conversation.ledger));
    if finders.is_empty() {
        return Ok(Ruling::pass());
    }
    let mut text = relay::as_attached(path, (first + 1..).zip(counted.part.text.lines()));
    let notice = (text.len() > MOST_CONTEXT).then(|| {
        text.truncate(text[..text.floor_char_boundary(MOST_CONTEXT)].rfind('\n').unwrap_or_default());
        let lines = text.lines().count().saturating_sub(2);
        text += "\n[hookctl] The rest of this file was left out. Read it in parts if it is needed.";
        let path = detect::masked(&Vec::from_iter(guards.iter().map(|it| &it.detector)), &path.to_string_lossy());
        let guards = wording::names(&finders);
        if lines == 0 {
            message!("mention-left-out", guards, path)
        } else {
            message!("mention-cut", guards, path, lines)
        }
    });
    Ok(Ruling::by(finders, Verdict { context: Some(text), notice, ..Verdict::pass() }))
}

fn mask_passage(guards: Vec<&Guard>, passage: &Passage, conversation: &Conversation) -> Result<Ruling> {
    let ledger = &conversation.ledger;
    // First, since the mod withholds the text if anything fails from here on.
    let holds = guards.iter().flat_map(|guard| passage.calls.iter().map(|call| conversation.release_call(guard, call)));
    let found_by_hooks = Shapes::parse(holds.collect());
    if let Some(line) = passage.command.clone() {
        expect_output(line, &guards, conversation)?;
    }
    let sources = Sources::of_files(&passage.files, &guards[0].setup.places.project);
    let mut screen = Screen::new(guards.clone(), ledger).showing(&sources, "");
    let mut texts = Vec::new();
    for text in &passage.texts {
        let mut findings = screen.find(text);
        findings.retain(|finding| {
            let is_listed = |list| ledger.has(list, text, finding);
            !(passage.public.iter().any(|public| is_part_of(public, text, finding))
                || passage.is_checked && is_listed(List::Allowed)
                || !passage.calls.is_empty() && is_listed(List::Excused))
        });
        if !found_by_hooks.is_empty() {
            findings = detect::merge([findings, found_by_hooks.find(text, ledger.placeholders()?)].concat());
        }
        texts.push(screen.hide(text, &findings)?);
    }
    let finders = screen.finders();
    if finders.is_empty() {
        return Ok(Ruling::pass());
    }
    shown_files::add(&passage.files, &guards, conversation);
    if let Some(last) = texts.last_mut().filter(|_| passage.takes_advice && screen.has_hidden_news()) {
        *last += &format!("\n\n{}", advice(Client::Claude));
    }
    // The client repeats a command in several rows, and its instructions for each subagent.
    let notice =
        (screen.has_hidden_news() || !passage.calls.is_empty()).then(|| screen.notice(passage.subject.clone()));
    Ok(Ruling::by(finders, Verdict { rewrite: Some(Rewrite::Result(texts)), notice, ..Verdict::pass() }))
}

/// The output of the user's own command comes in a later row, which does not say what files it shows.
fn expect_output(line: String, guards: &[&Guard], conversation: &Conversation) -> Result<()> {
    let site = Site::new(&guards[0].setup, conversation.session);
    // The row does not say which shell ran it either.
    let readings = [Dialect::Bash, Dialect::PowerShell].map(|dialect| {
        Sources::of_call(&ToolCall::Shell { line: line.clone(), dialect }, None, std::iter::empty(), &site)
    });
    let readings = &readings[..if readings[0].files() == readings[1].files() { 1 } else { 2 }];
    for (sources, (path, text)) in readings.iter().flat_map(|it| it.texts("").map(move |text| (it, text))) {
        let mut findings = Vec::from_iter(guards.iter().flat_map(|guard| guard.find_in_file(&text)));
        findings.retain(|finding| !sources.file_excuses(&path, &text, finding));
        if !findings.is_empty() {
            conversation.ledger.remember(&text, &findings)?;
        }
    }
    Ok(())
}
