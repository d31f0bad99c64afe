//! The result of a tool call, before the model reads it.

use std::cell::LazyCell;

use anyhow::{Result, anyhow};

use super::conversation::{Conversation, REDACTED};
use super::guard::Reading;
use super::placeholder::{self, ADVICE, Placeholders};
use super::{Guard, edited_files, file_scan, prompt, summary};
use crate::detect::{self, Finding};
use crate::protocol::{Payload, Verdict, tool_response};

pub fn redact(guard: Guard, payload: &Payload) -> Result<Verdict> {
    edited_files::track(&Conversation::of(guard.kind, payload), payload);
    let is_free_form = payload.tool_name.starts_with("mcp__");
    let has_finding = |text: &str| !guard.detector.find(text).is_empty();
    if !tool_response::any_text(&payload.tool_response, is_free_form, &has_finding) {
        return Ok(Verdict::Pass);
    }
    let searched = payload.file_argument().or(payload.tool_argument("path")).filter(|_| !is_free_form);
    let path = searched.map(|path| guard.setup.places.expand(path, &payload.cwd));
    let detectors = guard.with_all_others(Reading::Found, path.as_deref())?;
    let placeholders = LazyCell::new(Placeholders::load);
    let mut kinds = Vec::new();
    let response = tool_response::map_texts(&payload.tool_response, is_free_form, &mut |text, label_length| {
        let mut findings: Vec<Finding> = detect::find_all(&detectors, text);
        findings.retain(|finding| finding.range.end > label_length);
        findings
            .iter_mut()
            .for_each(|it| it.range = it.range.start.saturating_sub(label_length)..it.range.end - label_length);
        kinds.extend(findings.iter().map(|finding| finding.kind));
        let text = &text[label_length..];
        if findings.is_empty() {
            text.to_owned()
        } else {
            placeholders.as_ref().map(|it| it.redact(text, &findings)).unwrap_or_default()
        }
    });
    if kinds.is_empty() {
        return Ok(Verdict::Pass);
    }
    placeholders.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    let _ = Conversation::of(guard.kind, payload).write(REDACTED, "");
    // Of an edit the model is told little more than that it worked, so there is nothing to report.
    let reports = !matches!(payload.tool_name.as_str(), "Write" | "Edit" | "MultiEdit");
    Ok(Verdict::ReplaceOutput {
        response,
        notice: reports.then(|| notice(&guard, &payload.tool_name, kinds)),
        context: reports.then(|| ADVICE.to_owned()),
    })
}

fn notice<'a>(guard: &Guard, tool: &str, kinds: impl IntoIterator<Item = &'a str>) -> String {
    format!("{} hid {} in the result of {tool} from the model.", guard.kind.name, summary(kinds))
}

/// No hook can change an error. A command's output was redacted as it ended; anything else stops the conversation.
pub fn judge_failure(guard: &Guard, payload: &Payload) -> Result<Verdict> {
    let mut findings = guard.detector.find(&payload.error);
    let arguments = LazyCell::new(|| payload.tool_input.to_string());
    // An error often quotes the call, which came from the model in the first place.
    let is_news = findings.len() > 20
        || findings.iter().any(|finding| !arguments.contains(&payload.error[finding.range.clone()]));
    findings.retain(|_| is_news);
    if !findings.is_empty() {
        let what =
            format!("{} in an error of {}", summary(findings.iter().map(|finding| finding.kind)), payload.tool_name);
        Conversation::of(guard.kind, payload).hold(&what)?;
        return Ok(Verdict::Notice(prompt::held(guard.kind, &what)));
    }
    let hidden: Vec<_> = placeholder::find(&payload.error).map(|placeholder| placeholder.kind).collect();
    if hidden.is_empty() || payload.tool_name != "Bash" {
        return Ok(Verdict::Pass);
    }
    let _ = Conversation::of(guard.kind, payload).write(REDACTED, "");
    Ok(Verdict::Context { text: ADVICE.to_owned(), notice: Some(notice(guard, "Bash", hidden)) })
}

/// The last moment before the results go out, and the only one at which the turn can be halted.
pub fn judge_batch(guard: &Guard, payload: &Payload) -> Result<Verdict> {
    let conversation = Conversation::of(guard.kind, payload);
    if let Some(what) = conversation.held() {
        return Ok(Verdict::Block(prompt::held(guard.kind, &what)));
    }
    let leaks = edited_files::leaks(guard, &conversation, payload, false);
    if leaks.is_empty() {
        return Ok(Verdict::Pass);
    }
    Ok(Verdict::Block(format!(
        "{} halted the turn: a file that the model edited has changed, and the client was about to send {} with the \
         change.\nTell the model to go on, twice: the first prompt is blocked, which makes the client drop the change.",
        guard.kind.name,
        file_scan::list(&leaks)
    )))
}
