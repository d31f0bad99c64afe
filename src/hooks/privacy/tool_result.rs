//! The result of a tool call, before the model reads it.

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::Result;
use indexmap::IndexSet;

use super::conversation::Conversation;
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::ledger::List;
use super::message::{self, block, names, stop, summary};
use super::placeholder::ADVICE;
use super::screen::Screen;
use super::{followed_files, leak, shown_files};
use crate::detect::{self, Finding, placeholder};
use crate::hooks::site::Site;
use crate::model::relay::Coverage;
use crate::model::{Rewrite, Text, Tool, ToolCall, ToolResult, Verdict};
use crate::ui;

pub fn redact(guards: &Guards, tool: &Tool, result: &ToolResult, conversation: &Conversation) -> Result<Ruling> {
    let (site, ledger) = (Site::new(&guards.own()[0].setup, conversation.session), &conversation.ledger);
    followed_files::track(&tool.call, result, &site, conversation);
    let path = tool.call.path().map(|path| guards.places().expand(path, &site.cwd));
    let is_allowed = |guard: &Guard| path.as_ref().is_some_and(|path| guard.allows_path(path));
    let mut is_concerned = false;
    for (guard, text) in
        guards.own().into_iter().flat_map(|it| result.texts.iter().map(move |text| (it, text.labelled())))
    {
        match is_allowed(guard) {
            true => ledger.add(List::Allowed, &text, &guard.find_in_file(&text)),
            false => is_concerned = is_concerned || !ledger.unknown(&text, guard.find_in_file(&text)).is_empty(),
        }
    }
    if !is_concerned {
        return Ok(Ruling::pass());
    }
    let all = match guards.all() {
        Ok(all) => Vec::from_iter(all.into_iter().filter(|guard| !is_allowed(guard))),
        Err(error) => return Ok(block(&guards.own(), [format!("hookctl withheld a result: {error:#}")])),
    };
    let mut screen = Screen::new(all.clone(), ledger);
    let hide = |text: &Text| {
        let (mut findings, start) = (screen.find(&text.labelled()), text.label.len());
        findings.retain(|finding| finding.range.end > start);
        findings.iter_mut().for_each(|it| it.range = it.range.start.saturating_sub(start)..it.range.end - start);
        screen.hide(&text.text, &findings)
    };
    let texts: Vec<String> = result.texts.iter().map(hide).collect::<Result<_>>()?;
    shown_files::add(&sources(&tool.call, path, &texts, &site), &all, conversation);
    // Of an edit the model is told little more than that it worked, so there is nothing to report.
    let reports = tool.call.changed_path().is_none() && guards.speaks_for(&screen.finders());
    let verdict = Verdict {
        rewrite: Some(Rewrite::Result(texts)),
        notice: reports.then(|| screen.notice(&format!("the result of {}", tool.name))),
        context: reports.then(|| ADVICE.to_owned()),
        ..Verdict::pass()
    };
    Ok(Ruling::by(screen.finders(), verdict))
}

/// The files that `redacted` may show: those that the call names, and those that a search puts before its lines.
fn sources(call: &ToolCall, path: Option<PathBuf>, redacted: &[String], site: &Site) -> Vec<PathBuf> {
    let mut paths = IndexSet::<PathBuf>::from_iter(path);
    if let ToolCall::Shell { line } = call {
        for command in site.commands(line, &site.cwd).unwrap_or_default() {
            let words = command.arguments().iter().chain(command.redirects.iter().map(|redirect| &redirect.target));
            paths.extend(words.take(64).flat_map(|word| site.with_glob_matches(&command.path(&word.text))).flatten());
        }
    }
    let lines = redacted.iter().flat_map(|text| text.lines()).filter(|line| line.contains(placeholder::OPENING));
    paths.extend(lines.take(200).filter_map(|line| Some(site.cwd.join(line.split_once(':')?.0))));
    paths.into_iter().filter(|path| path.is_file()).take(64).collect()
}

/// No hook can change an error, so the conversation is held. The mod lifts that as it masks the error.
pub fn judge_failure(guards: &Guards, tool: &Tool, error: &str, conversation: &Conversation) -> Result<Ruling> {
    let arguments = LazyCell::new(|| tool.arguments.to_string());
    // An error often quotes the call, which came from the model in the first place.
    let news = |guard: &Guard| -> Vec<Finding> {
        let findings = conversation.ledger.unknown(error, guard.find_in_file(error));
        let is_news = findings.len() > 20 || findings.iter().any(|it| !arguments.contains(&error[it.range.clone()]));
        if is_news { findings } else { Vec::new() }
    };
    let own = guards.own();
    if own.iter().all(|guard| news(guard).is_empty()) {
        return Ok(Ruling::pass());
    }
    let holders: Vec<&Guard> = guards.all_or_own().into_iter().filter(|guard| !news(guard).is_empty()).collect();
    let findings = detect::merge(holders.iter().flat_map(|guard| news(guard)).collect());
    let what = format!("{} in an error of {}", summary(findings.iter().map(|finding| finding.kind)), tool.name);
    holders.iter().try_for_each(|guard| conversation.hold_for_call(guard, &tool.id, &what))?;
    let site = Site::new(&own[0].setup, conversation.session);
    shown_files::add(&sources(&tool.call, None, &[], &site), &holders, conversation);
    let reports = guards.speaks_for(&holders) && conversation.coverage(&own) == Coverage::None;
    let notice = reports.then(|| message::held(&holders, &what));
    Ok(Ruling::by(holders, Verdict { notice, ..Verdict::pass() }))
}

/// The last moment before the results go out, and the only one at which the turn can be halted.
pub fn judge_batch(guards: &Guards, conversation: &Conversation) -> Result<Ruling> {
    let own = guards.own();
    let coverage = conversation.coverage(&own);
    let held = if coverage == Coverage::None { conversation.held(&own) } else { conversation.held_for_agent(&own) };
    if let Some((holders, what)) = held {
        return Ok(stop(&holders, &what));
    }
    let is_masked = coverage == Coverage::All;
    let leaks = if is_masked { Vec::new() } else { followed_files::leaks(|| guards.all_or_own(), conversation, false) };
    if let finders @ [_, ..] = leak::finders(&leaks).as_slice() {
        let reason = format!(
            "{} halted the turn: a file that the model has worked on has changed, and the client was about to send {} \
             with the change.\nSend any prompt. It will be blocked, which makes the client drop the change; then send it again.",
            names(finders),
            leak::list(&leaks)
        );
        return Ok(block(finders, [reason]));
    }
    let damaged = shown_files::review(|| guards.all_or_own(), conversation);
    if damaged.is_empty() {
        return Ok(Ruling::pass());
    }
    let files = ui::enumerate(damaged.iter().take(5).map(|path| path.display().to_string()));
    let notice = format!(
        "hookctl: a secret that the model could not see is no longer in {files} as it was. Check that this was meant."
    );
    let detectors = Vec::from_iter(guards.all_or_own().into_iter().map(|guard| &guard.detector));
    Ok(Ruling::by(own, Verdict { context: Some(detect::masked(&detectors, &notice)), ..Verdict::notice(notice) }))
}
