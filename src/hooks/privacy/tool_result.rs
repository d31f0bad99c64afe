//! The result of a tool call, before the model reads it.

use std::borrow::Cow;
use std::cell::LazyCell;

use anyhow::Result;

use super::conversation::Conversation;
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::ledger::List;
use super::placeholder::advice;
use super::screen::Screen;
use super::sources::Sources;
use super::wording::{self, block, names, stop, summary};
use super::{followed_files, leak, shapes, shown_files};
use crate::detect::{self, Class, Finding};
use crate::hooks::site::Site;
use crate::messages::{Message, message};
use crate::model::relay::Coverage;
use crate::model::{Rewrite, Text, Tool, ToolResult, Verdict};

pub fn redact(guards: &Guards, tool: &Tool, result: &ToolResult, conversation: &Conversation) -> Result<Ruling> {
    let (own, ledger) = (guards.own(), &conversation.ledger);
    let site = Site::new(&own[0].setup, conversation.session);
    followed_files::track(&tool.call, result, &site, conversation);
    let path = tool.call.path().map(|path| guards.places().expand(path, &site.cwd));
    let is_allowed = |guard: &&Guard| path.as_ref().is_some_and(|path| guard.allows_path(path));
    let texts = Vec::from_iter(result.texts.iter().map(Text::labelled));
    for (guard, text) in own.iter().flat_map(|guard| texts.iter().map(move |text| (guard, text))) {
        if is_allowed(guard) {
            ledger.add(List::Allowed, text, &[guard.find_in_file(text), guard.recognise(text, ledger)].concat());
        } else if guard.kind.class == Class::Personal {
            ledger.add(List::Known, text, &detect::commit_authors(text));
        }
    }
    let sources = Sources::of_call(&tool.call, path.clone(), texts.iter().map(Cow::as_ref), &site);
    let longest = texts.iter().max_by_key(|text| text.len()).map_or("", Cow::as_ref);
    let search = |guards: Vec<_>| {
        let mut screen = Screen::new(guards.into_iter().filter(|guard| !is_allowed(guard)).collect(), ledger)
            .showing(&sources, longest);
        result.outline.iter().for_each(|outline| screen.add_values(outline, &screen.find_every(outline)));
        for json in result.outline.iter().chain(result.texts.iter().map(|text| &text.text)) {
            let pairs = detect::distant_pairs(json);
            let mut findings = if pairs.is_empty() { Vec::new() } else { screen.find_every(&pairs) };
            findings.retain(|finding| !sources.excuses(&pairs, finding));
            screen.add_values(&pairs, &findings);
        }
        let findings = Vec::from_iter(texts.iter().map(|text| screen.find(text)));
        (screen, findings)
    };
    let (mut screen, mut findings) = search(own.clone());
    if findings.iter().all(Vec::is_empty) {
        return Ok(Ruling::pass());
    }
    let all = match guards.all() {
        Ok(all) => all,
        Err(error) => return Ok(block(&own, [message!("result-withheld", cause = error)])),
    };
    if all.len() > own.len() {
        (screen, findings) = search(all.clone());
    }
    let hide = |(text, mut findings): (&Text, Vec<Finding>)| {
        let start = text.label.len();
        findings.retain(|finding| finding.range.end > start);
        findings.iter_mut().for_each(|it| it.range = it.range.start.saturating_sub(start)..it.range.end - start);
        screen.hide(&text.text, &findings)
    };
    let texts: Vec<String> = result.texts.iter().zip(findings).map(hide).collect::<Result<_>>()?;
    shown_files::add(&sources.files(), &all, conversation);
    // Of an edit the model is told little more than that it worked, so there is nothing to report.
    let reports = tool.call.changed_path().is_none() && guards.speaks_for(&screen.finders());
    let verdict = Verdict {
        rewrite: Some(Rewrite::Result(texts)),
        notice: reports.then(|| screen.notice(message!("place-result", tool = &tool.name))),
        context: reports.then(|| advice(conversation.session.client)),
        ..Verdict::pass()
    };
    Ok(Ruling::by(screen.finders(), verdict))
}

/// No hook can change an error, so the conversation is held. The mod lifts that as it masks the error.
pub fn judge_failure(guards: &Guards, tool: &Tool, error: &str, conversation: &Conversation) -> Result<Ruling> {
    let (own, ledger, arguments) = (guards.own(), &conversation.ledger, LazyCell::new(|| tool.arguments.to_string()));
    let sources =
        Sources::of_call(&tool.call, None, [error].into_iter(), &Site::new(&own[0].setup, conversation.session));
    // An error often quotes the call, which came from the model in the first place.
    let news = |guards| {
        let findings = Screen::new(guards, ledger).showing(&sources, error).find(error);
        let is_news = findings.len() > 20 || findings.iter().any(|it| !arguments.contains(&error[it.range.clone()]));
        if is_news { findings } else { Vec::new() }
    };
    if news(own.clone()).is_empty() {
        return Ok(Ruling::pass());
    }
    let mut holders = guards.all_or_own();
    let findings = news(holders.clone());
    holders.retain(|guard| findings.iter().any(|finding| finding.class == guard.kind.class));
    let kinds = summary(findings.iter().map(|finding| finding.kind));
    let what = message!("found-in", kinds, place = message!("place-error", tool = &tool.name));
    // The mod does not know where the error came from, and would miss what only its files gave away.
    let mut lines = String::new();
    for finding in findings.iter().filter(|finding| finding.class != Class::Word) {
        let pieces = detect::pieces(error, finding.range.clone());
        lines
            .extend(pieces.filter_map(|piece| Some(shapes::line(&error[piece], finding, ledger.placeholders().ok()?))));
    }
    holders.iter().try_for_each(|guard| conversation.hold_for_call(guard, &tool.id, &what, &lines))?;
    shown_files::add(&sources.files(), &holders, conversation);
    let reports = guards.speaks_for(&holders) && conversation.coverage(&own) == Coverage::None;
    let notice = reports.then(|| wording::held(&holders, what));
    Ok(Ruling::by(holders, Verdict { notice, ..Verdict::pass() }))
}

/// The last moment before the results go out, and the only one at which the turn can be halted.
pub fn judge_batch(guards: &Guards, conversation: &Conversation) -> Result<Ruling> {
    let own = guards.own();
    let coverage = conversation.coverage(&own);
    let held = if coverage == Coverage::None { conversation.held(&own) } else { conversation.held_for_agent(&own) };
    if let Some((holders, what)) = held {
        return Ok(stop(&holders, what));
    }
    let is_masked = coverage == Coverage::All;
    let leaks = if is_masked { Vec::new() } else { followed_files::leaks(|| guards.all_or_own(), conversation, false) };
    if let finders @ [_, ..] = leak::finders(&leaks).as_slice() {
        let reason = message!("change-halted", guards = names(finders), leaks = leak::list(&leaks));
        return Ok(block(finders, [reason]));
    }
    let damaged = shown_files::review(|| guards.all_or_own(), conversation);
    if damaged.is_empty() {
        return Ok(Ruling::pass());
    }
    let notice = message!("value-gone", files = Message::first_of(5, damaged.iter().map(|path| path.as_path())));
    let detectors = Vec::from_iter(guards.all_or_own().into_iter().map(|guard| &guard.detector));
    Ok(Ruling::by(
        own,
        Verdict { context: Some(detect::masked(&detectors, &notice.to_string())), ..Verdict::notice(notice) },
    ))
}
