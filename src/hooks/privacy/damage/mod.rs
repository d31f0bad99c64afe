//! Redaction never costs a value: each call is judged by what it would do to the values that the model cannot see.

mod loss;
mod restore;
mod revision;
mod shell_line;
mod stream_editor;

use std::path::Path;

use anyhow::Result;

use self::revision::{After, Revision};
use super::conversation::Conversation;
use super::guards::Guards;
use super::ledger::List;
use super::placeholder::traces;
use super::screen::Screen;
use super::shown_files;
use super::sources::Sources;
use super::wording::{names, refusal};
use crate::detect::{self, Finding};
use crate::hooks::site::Site;
use crate::messages::{Message, kinds, message};
use crate::model::{Rewrite, Tool, ToolCall, Verdict};
use crate::shell::{self, Effect};
use crate::sys::files::LineCounter;
use crate::sys::{json, paths};

pub fn judge(guards: &Guards, tool: &Tool, conversation: &Conversation) -> Result<Verdict> {
    let ledger = &conversation.ledger;
    let traces = Vec::from_iter(json::strings(&tool.arguments).flat_map(traces));
    if traces.is_empty() && ledger.is_empty(List::Hidden) {
        return Ok(Verdict::pass());
    }
    let own = guards.own();
    let not_the_value = || refusal(&own, [message!("placeholder-denied", guards = names(&own))]);
    let site = Site::new(&own[0].setup, conversation.session);
    let findings_in = |path: &Path, text: &str| -> Result<Vec<Finding>> {
        let heeded = guards.all()?.into_iter().filter(|guard| !guard.allows_path(path));
        Ok(Screen::new(heeded.collect(), ledger).find_every(text))
    };
    let mut verdict = Verdict::pass();
    let revisions = match &tool.call {
        ToolCall::Shell { line, dialect } => {
            let commands = site.commands(*dialect, line, &site.cwd).unwrap_or_default();
            if !traces.is_empty() && !shell_line::only_searches(&commands) {
                return Ok(not_the_value());
            }
            let is_at_stake = |path: &Path, text: &str| {
                findings_in(path, text).is_ok_and(|findings| findings.iter().any(|it| ledger.has_hidden(text, it)))
            };
            let shown = shown_files::all(conversation);
            let moved = commands.iter().flat_map(shell::changes).filter(|change| change.effect == Effect::MoveAway);
            for from in moved.map(|change| paths::real(&shell::normalize(&change.path))) {
                shown
                    .iter()
                    .filter(|path| path.starts_with(&from))
                    .for_each(|it| shown_files::expect_change(it, conversation));
            }
            shell_line::revisions(&commands, &site, &shown, &is_at_stake)
        }
        ToolCall::Other if !traces.is_empty() => return Ok(not_the_value()),
        _ => revision::of_tool(tool, |path| guards.places().expand(path, &site.cwd)),
    };
    for Revision { path, before, mut after } in revisions {
        let mut findings = findings_in(&path, &before)?;
        let mut was_seen = findings.iter().any(|finding| ledger.has_hidden(&before, finding));
        if let After::Written { around, text } = &after {
            let Some(restored) = restore::values(text, &before, &findings, ledger.placeholders()?) else {
                return Ok(not_the_value());
            };
            was_seen |= restored != *text;
            verdict.rewrite = (restored != *text).then(|| Rewrite::Content(restored.clone()));
            after = After::Text([around[0].as_str(), &restored, &around[1]].concat());
        }
        if let After::Text(text) = &after
            && restore::adds_placeholders(&before, text)
        {
            return Ok(not_the_value());
        }
        let sources = Sources::of_files(&[], site.project());
        findings.retain(|it| was_seen && (ledger.has_hidden(&before, it) || !sources.file_excuses(&path, &before, it)));
        findings = ledger.unknown(&before, findings);
        let about = |id: &'static str, finding: &Finding| -> Result<Message> {
            let name = path.strip_prefix(site.project()).unwrap_or(&path).to_string_lossy();
            let path = detect::masked(&Vec::from_iter(guards.all()?.iter().map(|guard| &guard.detector)), &name);
            let line = LineCounter::new(&before).at(finding.range.start);
            Ok(message!(id, guards = names(&own), kind = kinds::name(finding.kind), line, path))
        };
        let question = match (&after, findings.first()) {
            (_, None) => None,
            (After::Text(text), _) => match loss::find(&before, &findings, text)? {
                Some(loss) if loss.is_accident => return Ok(refusal(&own, [about("value-damaged", loss.finding)?])),
                loss => loss.map(|loss| about("value-removed", loss.finding)).transpose()?,
            },
            (After::Deleted, Some(first)) => Some(about("value-deleted", first)?),
            (_, Some(first)) => Some(about("value-may-change", first)?),
        };
        if let Some(question) = question {
            verdict = verdict.merge(Verdict::ask(question));
        }
        shown_files::expect_change(&path, conversation);
    }
    Ok(verdict)
}
