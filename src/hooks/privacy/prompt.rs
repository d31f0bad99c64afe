//! A prompt, and all that the client would send along with it.

use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;

use super::conversation::{Conversation, LISTINGS_CHECKED, READ_INSTRUCTIONS};
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::kinds::KINDS;
use super::leak::{self, Leak};
use super::message::{self, names, summary};
use super::{clipboard, edited_files, shell_output};
use crate::client::attachments::token_count::NEVER_COUNTED;
use crate::client::attachments::{Attachment, definitions, instructions, mentions};
use crate::client::entry::way_out;
use crate::client::payload::paste_markers;
use crate::detect::{self, Finding, MASK};
use crate::model::{Prompt, PromptKind, Verdict};
use crate::sys::files::{self, LineCounter};
use crate::sys::paths;
use crate::ui;

pub fn judge(guards: &Guards, prompt: &Prompt, conversation: &Conversation) -> Result<Ruling> {
    let case = Case { guards, prompt, conversation, tags: leading_tags(&prompt.text).collect() };
    if !matches!(prompt.kind, PromptKind::Command { .. } | PromptKind::Compaction) {
        shell_output::screen_only_failures(conversation);
    }
    guards.own().into_iter().filter(|guard| case.skips(guard)).for_each(|guard| conversation.release(guard));
    let own = case.heeded(guards.own());
    if own.iter().any(|guard| !guard.detector.find(&prompt.text).is_empty()) {
        return Ok(case.about_text());
    }
    if let Some((holders, what)) = conversation.held(&own) {
        return Ok(stop(&holders, &what));
    }
    Ok(case.about_files(&own)?.unwrap_or_else(|| case.about_changes()))
}

/// The allow tags at the very start of a prompt, or of a slash command's arguments.
fn leading_tags(prompt: &str) -> impl Iterator<Item = &'static str> {
    let is_name = |letter: char| letter.is_alphanumeric() || "-_:.".contains(letter);
    let arguments =
        prompt.strip_prefix('/').and_then(|rest| rest.trim_start_matches(is_name).strip_prefix([' ', '\u{3000}']));
    let mut rest = arguments.map_or(prompt, |arguments| arguments.trim_start_matches(' '));
    std::iter::from_fn(move || {
        let tag = KINDS.iter().filter_map(|kind| kind.tag).find(|tag| rest.starts_with(tag))?;
        rest = rest[tag.len()..].trim_start_matches([' ', '\u{3000}']);
        Some(tag)
    })
}

fn block(guards: &[&Guard], lines: impl IntoIterator<Item = String>) -> Ruling {
    Ruling::by(guards.iter().copied(), Verdict::block(Vec::from_iter(lines).join("\n")))
}

fn stop(guards: &[&Guard], what: &str) -> Ruling {
    block(guards, [message::held(guards, what)])
}

struct Case<'a> {
    guards: &'a Guards,
    prompt: &'a Prompt,
    conversation: &'a Conversation<'a>,
    tags: Vec<&'static str>,
}

impl<'a> Case<'a> {
    fn skips(&self, guard: &Guard) -> bool {
        guard.kind.tag.is_some_and(|tag| self.tags.contains(&tag))
    }

    fn heeded(&self, guards: Vec<&'a Guard>) -> Vec<&'a Guard> {
        guards.into_iter().filter(|guard| !self.skips(guard)).collect()
    }

    fn about_text(&self) -> Ruling {
        let (text, all) = (&self.prompt.text, self.heeded(self.guards.all_or_own()));
        let mut found: Vec<(&Guard, Vec<Finding>)> =
            all.iter().map(|guard| (*guard, guard.detector.find(text))).collect();
        found.retain(|(_, findings)| !findings.is_empty());
        let finders: Vec<&Guard> = found.iter().map(|(guard, _)| *guard).collect();
        let findings = detect::merge(found.iter().flat_map(|(_, findings)| findings.clone()).collect());
        let (names, kinds) = (names(&finders), summary(findings.iter().map(|finding| finding.kind)));
        let mut lines = Vec::new();
        match &self.prompt.kind {
            PromptKind::TaskNotice(task) => lines.push(format!(
                "{names} withheld the notice of the background task {task}: it holds {kinds}.\n\
                 The model has not heard that the task ended. Ask it to read the task's output, which will be redacted."
            )),
            PromptKind::Goal | PromptKind::Compaction => {
                let what = format!("{kinds} in the text of a command");
                finders.iter().for_each(|guard| drop(self.conversation.hold(guard, &what)));
                return stop(&finders, &what);
            }
            PromptKind::Typed | PromptKind::Command { .. } => {
                let places = where_found(text, &findings).unwrap_or_default();
                lines.push(format!("{names} blocked this prompt, and nothing was sent. It holds {kinds}.{places}"));
                lines.push(self.offer_masked_copy(&finders, &all));
                lines.extend(
                    message::tags(&finders).map(|it| format!("To send it as it is, start the prompt with {it}.")),
                );
                lines.extend(found.iter().filter_map(|(guard, findings)| {
                    message::how_to_allow(guard, findings.iter().map(|it| detect::fingerprint(&text[it.range.clone()])))
                }));
            }
        }
        block(&finders, lines)
    }

    fn offer_masked_copy(&self, finders: &[&Guard], all: &[&Guard]) -> String {
        let masked = || {
            self.guards.all()?;
            let typed = detect::replace(&self.prompt.text, paste_markers(&self.prompt.text).map(|marker| (marker, "")));
            Ok(detect::masked(&Vec::from_iter(all.iter().map(|guard| &guard.detector)), &typed))
        };
        let copies = finders.iter().any(|guard| guard.options.clipboard) && !self.conversation.session.is_rehearsal;
        match copies.then(|| clipboard::copy(masked)) {
            Some(Ok(())) => {
                format!("The prompt is on your clipboard with {MASK} in place of each: paste it and send it.")
            }
            Some(Err(cause)) => {
                format!("Take that out and send it again. No masked copy is on the clipboard: {cause:#}.")
            }
            None => "Take that out and send it again.".to_owned(),
        }
    }

    /// What the guards of all scopes find in `attachments`, if this entry's find anything.
    fn leaks(&self, own: &[&Guard], attachments: &[Attachment]) -> Option<Vec<Leak<'a>>> {
        let is_clean = leak::find(own, attachments).is_empty();
        (!is_clean).then(|| leak::find(&self.heeded(self.guards.all_or_own()), attachments))
    }

    fn about_files(&self, own: &[&Guard]) -> Result<Option<Ruling>> {
        let (places, session) = (self.guards.places(), self.conversation.session);
        if let PromptKind::Command { name, arguments } = &self.prompt.kind {
            let attachments = definitions::of_command(name, arguments, &session.cwd, places)?;
            if attachments.iter().any(definitions::runs_shell) {
                shell_output::screen_every_command(self.conversation)?;
            }
            if let Some(leaks) = self.leaks(own, &attachments) {
                let advice = "Take that out of the file, or the mention out of the command.";
                return Ok(Some(block_for_files(&leaks, "The command would send", advice)));
            }
        }
        let attaches =
            !matches!(self.prompt.kind, PromptKind::Compaction | PromptKind::TaskNotice(_)) && !own.is_empty();
        if attaches && let Some(leaks) = self.leaks(own, &mentions::attached(&self.prompt.text, &session.cwd, places)?)
        {
            let mut advice = "Name the file without the @, and the model reads a redacted copy.".to_owned();
            if leaks.iter().any(|leak| leak.path.metadata().is_ok_and(|it| it.len() > NEVER_COUNTED as u64)) {
                advice += " The client may have sent a file this large to the API already, to count its tokens; \
                    no hook can stop that, so replace any key in it.";
            }
            return Ok(Some(block_for_files(&leaks, "It would attach", &advice)));
        }
        Ok(self.about_instructions(own))
    }

    fn about_instructions(&self, own: &[&Guard]) -> Option<Ruling> {
        let (places, notes_of) = (self.guards.places(), |guard| self.conversation.notes_of(guard));
        let mut attachments = instructions::at_start(&self.conversation.session.transcript, places);
        // There may be hundreds of skills, so once a conversation is enough.
        let is_checked = own.iter().all(|guard| notes_of(guard).get(LISTINGS_CHECKED).is_some());
        let listed = if is_checked { Vec::new() } else { definitions::listed(places) };
        let has_listings = !listed.is_empty();
        attachments.extend(listed);
        if let Some(leaks) = self.leaks(own, &attachments) {
            leaks
                .iter()
                .take(20)
                .for_each(|leak| drop(notes_of(leak.guard).put(READ_INSTRUCTIONS, &stamp(&leak.path))));
            let advice =
                format!("Take that out of the file, then run /clear so that the client reads it again. {}", way_out());
            return Some(block_for_files(&leaks, "The client would send instructions that hold", &advice));
        }
        own.iter().find_map(|guard| {
            let notes = notes_of(guard);
            let _ = has_listings.then(|| notes.put(LISTINGS_CHECKED, ""));
            let earlier = notes.get(READ_INSTRUCTIONS)?;
            let path = earlier.split_once(' ').map_or("", |(_, path)| path);
            if stamp(Path::new(path)) != earlier {
                return Some(stop(&[guard], &format!("the text that {path} had before it was mended")));
            }
            notes.forget(READ_INSTRUCTIONS);
            None
        })
    }

    fn about_changes(&self) -> Ruling {
        let leaks = edited_files::leaks(|| self.heeded(self.guards.all_or_own()), self.conversation, true);
        let finders = leak::finders(&leaks);
        let reason = format!(
            "{} blocked this prompt: a file that the model edited has changed, and the client was about to send {} with \
             the change.\nThe client has now dropped that. Send the prompt again.",
            names(&finders),
            leak::list(&leaks)
        );
        if leaks.is_empty() { Ruling::pass() } else { block(&finders, [reason]) }
    }
}

/// " See line 212 (github-token).", for a prompt of several lines. Those of a paste count from its start.
fn where_found(text: &str, findings: &[Finding]) -> Option<String> {
    text.trim().contains('\n').then_some(())?;
    let mut markers = paste_markers(text).enumerate().peekable();
    let (mut lines, mut lines_before, mut is_in_paste) = (LineCounter::new(text), 0, false);
    let mut places: IndexMap<String, &str> = IndexMap::new();
    for finding in findings {
        while let Some((index, marker)) = markers.next_if(|(_, marker)| marker.start < finding.range.start) {
            is_in_paste = index % 2 == 0;
            lines_before = if is_in_paste { lines.at(marker.start) } else { 0 };
        }
        let line = lines.at(finding.range.start) - lines_before;
        places.entry(format!("line {line}{}", if is_in_paste { " of the paste" } else { "" })).or_insert(finding.kind);
        if places.len() > 5 {
            break;
        }
    }
    let shown = places.iter().take(5).map(|(place, kind)| format!("{place} ({kind})"));
    Some(format!(" See {}.", ui::enumerate(shown.chain((places.len() > 5).then(|| "more".to_owned())))))
}

fn block_for_files(leaks: &[Leak], what: &str, advice: &str) -> Ruling {
    let finders = leak::finders(leaks);
    let mut lines =
        vec![format!("{} blocked this prompt. {what}: {}.", names(&finders), leak::list(leaks)), advice.to_owned()];
    lines.extend(message::tags(&finders).map(|tags| format!("To send it anyway, start the prompt with {tags}.")));
    for guard in &finders {
        let own = || leaks.iter().filter(|leak| leak.guard.key() == guard.key());
        lines.extend(message::how_to_allow(guard, own().map(|leak| leak.fingerprint.clone())));
        lines.extend(own().next().and_then(|leak| how_to_allow_file(guard, &leak.path)));
    }
    block(&finders, lines)
}

fn how_to_allow_file(guard: &Guard, path: &Path) -> Option<String> {
    let inside = paths::as_text(paths::real(path).strip_prefix(paths::real(&guard.setup.project())).ok()?).ok()?;
    let escaped = |letter: char| if r"*?[]{}\,#".contains(letter) { format!("\\{letter}") } else { letter.into() };
    let flags = ["--set".to_owned(), format!("allow_paths+=/{}", inside.chars().map(escaped).collect::<String>())];
    Some(format!("If it is a test fixture: {}", guard.setup.how_to_change(guard.kind.name, &flags)))
}

/// Tells a file that was mended from one whose finding was allowed.
fn stamp(path: &Path) -> String {
    format!("{:08x} {}", crc32fast::hash(&files::read(path, files::SIZE_LIMIT).unwrap_or_default()), path.display())
}
