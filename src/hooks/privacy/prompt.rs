//! A prompt, and all that the client would send along with it.

use std::path::Path;

use anyhow::Result;

use super::conversation::{Conversation, READ_INSTRUCTIONS};
use super::file_scan::{self, Leak};
use super::guard::{Kind, Reading};
use super::large_read::NEVER_COUNTED;
use super::{
    Guard, KINDS, clipboard, custom_command, edited_files, instruction_files, mentions, shell_output, summary,
};
use crate::catalog::entry::way_out;
use crate::detect::{self, Finding, MASK};
use crate::files;
use crate::hooks::Setup;
use crate::protocol::{Payload, Verdict, event};

pub fn judge(kind: &'static Kind, setup: &Setup, payload: &Payload) -> Result<Verdict> {
    let text = payload.custom_instructions.as_deref().unwrap_or(payload.prompt());
    let guard = Guard::load(kind, setup, Reading::Typed)?;
    let conversation = Conversation::of(kind, payload);
    if payload.event == event::PROMPT_SUBMIT {
        shell_output::screen_only_failures(payload);
    }
    if kind.tag.is_some_and(|tag| leading_tags(text).any(|typed| typed == tag)) {
        conversation.release();
        if payload.event == event::PROMPT_SUBMIT {
            edited_files::leaks(&guard, &conversation, payload, true);
        }
        return Ok(Verdict::Pass);
    }
    let findings = guard.detector.find(text);
    let reason = if !findings.is_empty() {
        Some(about_text(&guard, text, &findings, payload, &conversation))
    } else if let Some(what) = conversation.held() {
        Some(held(kind, &what))
    } else {
        about_files(&guard.into_found()?, text, payload, &conversation)?
    };
    Ok(reason.map_or(Verdict::Pass, Verdict::Block))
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

fn about_text(
    guard: &Guard,
    text: &str,
    findings: &[Finding],
    payload: &Payload,
    conversation: &Conversation,
) -> String {
    let (name, found) = (guard.kind.name, summary(findings.iter().map(|finding| finding.kind)));
    if payload.is_task_notification() {
        let task = text.split_once("<task-id>").and_then(|(_, rest)| rest.split_once('<')).map_or("", |(id, _)| id);
        let task: String = task.chars().take_while(char::is_ascii_alphanumeric).take(20).collect();
        return format!(
            "{name} withheld the notice of the background task {task}: it holds {found}.\n\
             The model has not heard that the task ended. Ask it to read the task's output, which will be redacted."
        );
    }
    // The client has already put these two commands into the conversation, block or no block.
    if payload.event == event::PRE_COMPACT || text.starts_with("/goal ") {
        let what = format!("{found} in the text of a command");
        let _ = conversation.hold(&what);
        return held(guard.kind, &what);
    }
    let mut lines = vec![format!("{name} blocked this prompt, and nothing was sent. It holds {found}.")];
    lines.push(
        match (guard.setup.options.flag("clipboard") && !payload.is_rehearsal()).then(|| copy_masked(guard, text)) {
            Some(Ok(())) => {
                format!("The prompt is on your clipboard with {MASK} in place of each: paste it and send it.")
            }
            Some(Err(cause)) => {
                format!("Take that out and send it again. No masked copy is on the clipboard: {cause:#}.")
            }
            None => "Take that out and send it again.".to_owned(),
        },
    );
    lines.extend(guard.kind.tag.map(|tag| format!("To send it as it is, start the prompt with {tag}.")));
    lines.extend(how_to_allow(guard, findings.iter().map(|finding| detect::fingerprint(&text[finding.range.clone()]))));
    lines.join("\n")
}

fn copy_masked(guard: &Guard, text: &str) -> Result<()> {
    clipboard::copy(|| Ok(detect::masked(&guard.with_all_others(Reading::Typed, None)?, &without_paste_markers(text))))
}

/// The client wraps a large paste in lines of its own, which the user never typed.
fn without_paste_markers(text: &str) -> String {
    let is_marker = |line: &&str| {
        let tag = line.trim().strip_prefix('<').and_then(|tag| tag.strip_suffix('>')).filter(|tag| !tag.contains('>'));
        tag.is_some_and(|tag| tag.trim_start_matches('/').starts_with("pasted_content"))
    };
    text.split_inclusive('\n').filter(|line| !is_marker(line)).collect()
}

fn how_to_allow(guard: &Guard, fingerprints: impl Iterator<Item = String>) -> Option<String> {
    // A listed word is allowed by taking it off the list, and so has no tag either.
    guard.kind.tag?;
    let mut assignments: Vec<String> =
        fingerprints.take(3).map(|fingerprint| format!("allow+={fingerprint}")).collect();
    assignments.dedup();
    Some(format!("If it is a false alarm for good: {}", guard.how_to_set(&assignments.join(" --set "))))
}

pub fn held(kind: &Kind, what: &str) -> String {
    let anyway = kind.tag.map(|tag| format!(", or start a prompt with {tag} to send it anyway")).unwrap_or_default();
    format!(
        "{} stopped this conversation: it now holds {what}, which cannot be redacted and would go out with the next \
         request. Nothing of it was sent.\nRun /clear to start afresh{anyway}.",
        kind.name
    )
}

fn about_files(guard: &Guard, text: &str, payload: &Payload, conversation: &Conversation) -> Result<Option<String>> {
    let name = guard.kind.name;
    let blocked = |leaks: &[Leak], what: &str, advice: &str| {
        let mut lines =
            vec![format!("{name} blocked this prompt. {what}: {}.", file_scan::list(leaks)), advice.to_owned()];
        lines.extend(guard.kind.tag.map(|tag| format!("To send it anyway, start the prompt with {tag}.")));
        lines.extend(how_to_allow(guard, leaks.iter().map(|leak| leak.fingerprint.clone())));
        lines.push(format!("For test fixtures: {}", guard.how_to_set("allow_paths+=FOLDER/")));
        Some(lines.join("\n"))
    };
    if payload.event == event::PROMPT_EXPANSION {
        let leaks = custom_command::leaks(guard, &payload.command_name, &payload.command_args, payload)?;
        if !leaks.is_empty() {
            return Ok(blocked(
                &leaks,
                "The command would send",
                "Take that out of the file, or the mention out of the command.",
            ));
        }
    }
    if payload.event != event::PRE_COMPACT && !payload.is_task_notification() {
        let leaks = mentions::leaks(guard, text, &payload.cwd)?;
        if !leaks.is_empty() {
            let mut advice = "Name the file without the @, and the model reads a redacted copy.".to_owned();
            if leaks.iter().any(|leak| leak.path.metadata().is_ok_and(|it| it.len() > NEVER_COUNTED as u64)) {
                advice += " The client may have sent a file this large to the API already, to count its tokens; \
                    no hook can stop that, so replace any key in it.";
            }
            return Ok(blocked(&leaks, "It would attach", &advice));
        }
    }
    let mut leaks = instruction_files::leaks(guard, &payload.transcript_path);
    leaks.extend(custom_command::leaks_in_listings(guard, conversation));
    if let Some(first) = leaks.first() {
        let _ = conversation.write(READ_INSTRUCTIONS, &stamp(&first.path));
        let advice =
            format!("Take that out of the file, then run /clear so that the client reads it again. {}", way_out());
        return Ok(blocked(&leaks, "The client would send instructions that hold", &advice));
    }
    if let Some(earlier) = conversation.read(READ_INSTRUCTIONS) {
        let path = earlier.split_once(' ').map_or("", |(_, path)| path);
        if stamp(Path::new(path)) != earlier {
            return Ok(Some(held(guard.kind, &format!("the text that {path} had before it was mended"))));
        }
        conversation.forget(READ_INSTRUCTIONS);
    }
    let leaks = edited_files::leaks(guard, conversation, payload, true);
    Ok((!leaks.is_empty()).then(|| {
        format!(
            "{name} blocked this prompt: a file that the model edited has changed, and the client was about to send \
             {} with the change.\nThe client has now dropped that. Send the prompt again.",
            file_scan::list(&leaks)
        )
    }))
}

/// Tells a file that was mended from one whose finding was allowed.
fn stamp(path: &Path) -> String {
    format!("{:08x} {}", crc32fast::hash(&files::read(path, files::SIZE_LIMIT).unwrap_or_default()), path.display())
}
