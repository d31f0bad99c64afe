//! The result of a tool call, before the model reads it.

use std::cell::LazyCell;

use anyhow::Result;

use super::conversation::{Conversation, REDACTED};
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::message::{self, names, summary};
use super::placeholder::{ADVICE, Placeholders};
use super::{edited_files, leak};
use crate::detect::{self, Class, Finding, PERSONAL_KINDS, placeholder};
use crate::model::{Rewrite, Text, Tool, ToolCall, ToolResult, Verdict};

pub fn redact(guards: &Guards, tool: &Tool, result: &ToolResult, conversation: &Conversation) -> Result<Ruling> {
    edited_files::track(&tool.call, result, conversation);
    let finds = |guard: &Guard| result.texts.iter().any(|text| guard.finds_in_file(&text.labelled()));
    let path = tool.call.path().map(|path| guards.places().expand(path, &conversation.session.cwd));
    let is_concerned = |guard: &&Guard| finds(guard) && !path.as_ref().is_some_and(|path| guard.allows_path(path));
    if !guards.own().iter().any(is_concerned) {
        return Ok(Ruling::pass());
    }
    let mut all = match guards.all() {
        Ok(all) => all,
        Err(error) => {
            return Ok(Ruling::by(guards.own(), Verdict::block(format!("hookctl withheld a result: {error:#}"))));
        }
    };
    all.retain(|guard| !path.as_ref().is_some_and(|path| guard.allows_path(path)));
    let detectors: Vec<_> = all.iter().map(|guard| guard.detector_for_files()).collect();
    let (placeholders, mut hidden) = (Placeholders::load()?, Vec::new());
    let redact_one = |text: &Text| {
        let (mut findings, start) = (detect::find_all(&detectors, &text.labelled()), text.label.len());
        findings.retain(|finding| finding.range.end > start);
        findings.iter_mut().for_each(|it| it.range = it.range.start.saturating_sub(start)..it.range.end - start);
        let redacted = placeholders.redact(&text.text, &findings);
        hidden.extend(findings.into_iter().map(|finding| (finding.class, finding.kind)));
        redacted
    };
    let rewrite = Some(Rewrite::Result(result.texts.iter().map(redact_one).collect()));
    let finders: Vec<&Guard> = all.iter().copied().filter(|guard| all.len() == 1 || finds(guard)).collect();
    // Of an edit the model is told little more than that it worked, so there is nothing to report.
    let is_edit = matches!(tool.call, ToolCall::Write { .. } | ToolCall::Edit { .. });
    let report = report(guards, &finders, &tool.name, &hidden, conversation);
    Ok(Ruling::by(finders, Verdict { rewrite, ..if is_edit { Verdict::pass() } else { report } }))
}

/// Tells the user what was hidden, and the model what placeholders are.
fn report(
    guards: &Guards,
    finders: &[&Guard],
    tool: &str,
    hidden: &[(Class, &str)],
    conversation: &Conversation,
) -> Verdict {
    let _ = conversation.notes.put(REDACTED, "");
    if !guards.speaks_for(finders) {
        return Verdict::pass();
    }
    let named: Vec<&Guard> =
        finders.iter().copied().filter(|it| hidden.iter().any(|(class, _)| *class == it.kind.class)).collect();
    let kinds = summary(hidden.iter().map(|(_, kind)| *kind));
    let notice = format!("{} hid {kinds} in the result of {tool} from the model.", names(&named));
    Verdict { context: Some(ADVICE.to_owned()), ..Verdict::notice(notice) }
}

/// No hook can change an error. A command's output was redacted as it ended; anything else stops the conversation.
pub fn judge_failure(guards: &Guards, tool: &Tool, error: &str, conversation: &Conversation) -> Result<Ruling> {
    let arguments = LazyCell::new(|| tool.arguments.to_string());
    // An error often quotes the call, which came from the model in the first place.
    let news = |guard: &Guard| -> Vec<Finding> {
        let findings = guard.detector_for_files().find(error);
        let is_news = findings.len() > 20 || findings.iter().any(|it| !arguments.contains(&error[it.range.clone()]));
        if is_news { findings } else { Vec::new() }
    };
    if guards.own().iter().any(|guard| !news(guard).is_empty()) {
        let holders: Vec<&Guard> = guards.all_or_own().into_iter().filter(|guard| !news(guard).is_empty()).collect();
        let findings = detect::merge(holders.iter().flat_map(|guard| news(guard)).collect());
        let what = format!("{} in an error of {}", summary(findings.iter().map(|finding| finding.kind)), tool.name);
        holders.iter().try_for_each(|guard| conversation.hold(guard, &what))?;
        let notice = guards.speaks_for(&holders).then(|| message::held(&holders, &what));
        return Ok(Ruling::by(holders, Verdict { notice, ..Verdict::pass() }));
    }
    let hidden: Vec<_> = placeholder::find(error).map(|it| (class_of(it.kind), it.kind)).collect();
    if hidden.is_empty() || !matches!(tool.call, ToolCall::Shell { .. }) {
        return Ok(Ruling::pass());
    }
    let mut finders = guards.all_or_own();
    finders.retain(|guard| hidden.iter().any(|(class, _)| *class == guard.kind.class));
    let verdict = report(guards, &finders, &tool.name, &hidden, conversation);
    Ok(Ruling::by(finders, verdict))
}

fn class_of(kind: &str) -> Class {
    match kind {
        "listed-word" => Class::Word,
        _ if PERSONAL_KINDS.contains(&kind) => Class::Personal,
        _ => Class::Secret,
    }
}

/// The last moment before the results go out, and the only one at which the turn can be halted.
pub fn judge_batch(guards: &Guards, conversation: &Conversation) -> Result<Ruling> {
    if let Some((holders, what)) = conversation.held(&guards.own()) {
        let verdict = Verdict::block(message::held(&holders, &what));
        return Ok(Ruling::by(holders, verdict));
    }
    let leaks = edited_files::leaks(|| guards.all_or_own(), conversation, false);
    let finders = leak::finders(&leaks);
    let reason = format!(
        "{} halted the turn: a file that the model edited has changed, and the client was about to send {} with the \
         change.\nSend any prompt. It will be blocked, which makes the client drop the change; then send it again.",
        names(&finders),
        leak::list(&leaks)
    );
    Ok(if leaks.is_empty() { Ruling::pass() } else { Ruling::by(finders, Verdict::block(reason)) })
}
