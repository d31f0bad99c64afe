//! All that the client would send along with a prompt. What the mod will not mask, blocks the prompt.

use std::path::Path;

use anyhow::Result;

use super::conversation::{Conversation, READ_INSTRUCTIONS, START_CHECKED, short};
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::leak::{self, Leak};
use super::tags::Tags;
use super::wording::{self, block, names, stop};
use super::{followed_files, inline_shell, shown_files};
use crate::client::attachments::git_status::SETTING_TO_LEAVE_OUT;
use crate::client::attachments::{Attachment, definitions, git_status, instructions, mentions, token_count};
use crate::client::entry::way_out;
use crate::client::version;
use crate::hooks::site::Site;
use crate::messages::{Message, message};
use crate::model::relay::Coverage;
use crate::model::{Prompt, PromptKind, Scope};
use crate::sys::{files, paths};

pub struct Along<'a> {
    pub guards: &'a Guards,
    pub prompt: &'a Prompt,
    pub conversation: &'a Conversation<'a>,
    pub tags: &'a Tags,
    pub coverage: Coverage,
}

impl<'a> Along<'a> {
    /// The block, if there is one.
    pub fn judge(&self) -> Result<Option<Ruling>> {
        let steps = [Self::about_command, Self::about_mentions, Self::about_instructions, Self::about_changes];
        steps.iter().find_map(|step| step(self).transpose()).transpose()
    }

    fn own(&self) -> Vec<&'a Guard> {
        self.tags.heeded(self.guards.own())
    }

    /// What the guards of all scopes find in `attachments`, if this entry's find anything.
    fn leaks(&self, attachments: &[Attachment]) -> Option<Vec<Leak<'a>>> {
        let ledger = &self.conversation.ledger;
        let is_clean = leak::find(&self.own(), attachments, ledger).is_empty();
        (!is_clean).then(|| leak::find(&self.tags.heeded(self.guards.all_or_own()), attachments, ledger))
    }

    /// The same for what this prompt asks for, which its tags cover and the mod may mask.
    fn leaks_of_own(&self, attachments: &[Attachment]) -> Option<Vec<Leak<'a>>> {
        let leaks = (self.coverage < Coverage::All).then(|| self.leaks(attachments)).flatten();
        if leaks.is_none() {
            leak::admit(&self.guards.own(), attachments, &self.conversation.ledger, |guard| self.tags.skip(guard));
        }
        leaks
    }

    fn about_command(&self) -> Result<Option<Ruling>> {
        let PromptKind::Command { name, arguments } = &self.prompt.kind else { return Ok(None) };
        let (session, own) = (self.conversation.session, self.own());
        let mut expansion = definitions::of_command(name, arguments, &session.cwd, self.guards.places())?;
        if let [first, ..] = own.as_slice()
            && self.coverage == Coverage::None
        {
            match inline_shell::outputs(&expansion.commands, &Site::new(&first.setup, session)) {
                Ok(outputs) => expansion.attachments.extend(outputs),
                Err(line) => {
                    let reason = message!("command-runs-shell", guards = names(&own), line);
                    let anyway = wording::tags(&own).map(|tags| message!("run-anyway", tags));
                    return Ok(Some(block(&own, [reason, wording::mod_would_mask()].into_iter().chain(anyway))));
                }
            }
        }
        let reason = |guards, leaks| message!("command-sends-files", guards, leaks);
        Ok(self.leaks_of_own(&expansion.attachments).map(|leaks| block_for_files(&leaks, reason)))
    }

    fn about_mentions(&self) -> Result<Option<Ruling>> {
        let attaches = !matches!(self.prompt.kind, PromptKind::Compaction | PromptKind::TaskNotice(_));
        if !attaches || self.coverage == Coverage::All && self.tags.skipped(self.guards.own()).is_empty() {
            return Ok(None);
        }
        let attached = mentions::attached(&self.prompt.text, &self.conversation.session.cwd, self.guards.places())?;
        Ok(self.leaks_of_own(&attached).map(|leaks| {
            let may_be_sent =
                self.coverage == Coverage::None && leaks.iter().any(|leak| token_count::may_be_counted(&leak.path));
            block_for_files(&leaks, |guards, leaks| match may_be_sent {
                true => message!("large-mention-blocked", guards, leaks),
                false => message!("mention-blocked", guards, leaks),
            })
        }))
    }

    /// Those that the mod will not see.
    fn instructions(&self, is_first_look: bool) -> Result<Vec<Attachment>> {
        let (places, session) = (self.guards.places(), self.conversation.session);
        let mut attachments = Vec::new();
        if !session.agent_name.is_empty() {
            let briefing = definitions::of_agent(&session.agent_name, &session.cwd, places)?;
            attachments.extend(briefing.system_prompt);
            attachments.extend(briefing.skills.attachments.into_iter().filter(|_| self.coverage < Coverage::All));
        }
        if self.coverage < Coverage::All {
            attachments.extend(instructions::at_start(places));
        }
        if self.coverage < Coverage::All && is_first_look {
            attachments.extend(instructions::memory(&session.transcript, places));
            let of_git = git_status::at_start(places);
            let is_sent = self.leaks(&of_git).is_none() || !git_status::is_left_out(places);
            attachments.extend(definitions::listed(places).into_iter().chain(of_git.into_iter().filter(|_| is_sent)));
        }
        Ok(attachments)
    }

    fn about_instructions(&self) -> Result<Option<Ruling>> {
        let (own, notes_of) = (self.own(), |guard| self.conversation.notes_of(guard));
        // There may be hundreds of skills, and git is slow, so once a conversation is enough.
        let is_first_look =
            self.coverage < Coverage::All && own.iter().any(|it| notes_of(it).get(START_CHECKED).is_none());
        let attachments = self.instructions(is_first_look)?;
        let stamp = |it: &Attachment| format!("{} {}", short(&it.text), it.path.display());
        if let Some(leaks) = self.leaks(&attachments) {
            for leak in leaks.iter().take(20) {
                let attachment = attachments.iter().find(|attachment| attachment.path == leak.path);
                let _ = attachment.map(|it| notes_of(leak.guard).put(READ_INSTRUCTIONS, &stamp(it)));
            }
            let is_managed = leaks.iter().any(|leak| leak.guard.setup.scope == Scope::Managed);
            let way_out = way_out(self.conversation.session.client, is_managed);
            let are_files = leaks.iter().all(|leak| leak.path.is_absolute());
            return Ok(Some(block_for_files(&leaks, |guards, leaks| match are_files {
                true => message!("instructions-in-file", guards, leaks, way_out),
                false => message!("instructions-in-git", guards, leaks, way_out, setting = SETTING_TO_LEAVE_OUT),
            })));
        }
        Ok(own.iter().find_map(|guard| {
            let notes = notes_of(guard);
            // What has not changed was allowed. What has, the client still holds as it was.
            if let Some(earlier) =
                notes.get(READ_INSTRUCTIONS).filter(|it| !attachments.iter().any(|now| stamp(now) == *it))
            {
                let path = earlier.split_once(' ').map_or("", |(_, path)| path);
                return Some(stop(&[guard], message!("found-earlier", path)));
            }
            if is_first_look && !self.conversation.session.is_rehearsal {
                notes.forget(READ_INSTRUCTIONS);
                let _ = notes.put(START_CHECKED, "");
            }
            None
        }))
    }

    fn about_changes(&self) -> Result<Option<Ruling>> {
        if self.coverage == Coverage::All {
            return Ok(None);
        }
        if self.prompt.kind == PromptKind::Compaction {
            return Ok(self.about_compaction());
        }
        let leaks = followed_files::leaks(|| self.tags.heeded(self.guards.all_or_own()), self.conversation, true);
        let finders = leak::finders(&leaks);
        let reason = || message!("change-blocked", guards = names(&finders), leaks = leak::list(&leaks));
        Ok((!leaks.is_empty()).then(|| block(&finders, [reason()])))
    }

    /// After a compaction, older clients read the latest files again and send them as they are.
    fn about_compaction(&self) -> Option<Ruling> {
        let version = version::of_transcript(&self.conversation.session.transcript);
        let shown = shown_files::all(self.conversation)
            .into_iter()
            .filter(|_| version < Some(version::COMPACTS_WITHOUT_READING));
        let read = |path| {
            let text = files::read_lossy(Path::new(&path), files::SIZE_LIMIT)?;
            Some(Attachment { is_standing: false, ..Attachment::standing(path, text) })
        };
        let leaks = self.leaks(&Vec::from_iter(shown.filter_map(read)))?;
        Some(block_for_files(&leaks, |guards, leaks| message!("compaction-blocked", guards, leaks)))
    }
}

/// `reason` is given the guards' names and the list of places.
fn block_for_files(leaks: &[Leak], reason: impl FnOnce(Message, Message) -> Message) -> Ruling {
    let finders = leak::finders(leaks);
    let mut lines = vec![reason(names(&finders), leak::list(leaks))];
    lines.extend(wording::tags(&finders).map(|tags| message!("send-anyway", tags)));
    for guard in &finders {
        let own = || leaks.iter().filter(|leak| leak.guard.key() == guard.key());
        lines.extend(wording::how_to_allow(guard, own().map(|leak| leak.fingerprint.clone())));
        lines.extend(own().next().and_then(|leak| how_to_allow_file(guard, &leak.path)));
    }
    block(&finders, lines)
}

fn how_to_allow_file(guard: &Guard, path: &Path) -> Option<Message> {
    path.is_absolute().then_some(())?;
    let inside = paths::as_text(paths::real(path).strip_prefix(paths::real(&guard.setup.project())).ok()?).ok()?;
    let escaped = |letter: char| if r"*?[]{}\,#".contains(letter) { format!("\\{letter}") } else { letter.into() };
    let flags = ["--set".to_owned(), format!("allow_paths+=/{}", inside.chars().map(escaped).collect::<String>())];
    Some(message!("allow-file", command = Message::Command(guard.setup.how_to_change(guard.kind.name, &flags))))
}
