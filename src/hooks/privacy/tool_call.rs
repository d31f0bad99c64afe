//! A tool call, before it runs: nothing may be loaded behind the guards' back, and no hidden value may come to harm.

use std::cell::LazyCell;
use std::path::PathBuf;

use anyhow::Result;
use url::{Host, Url};

use super::conversation::Conversation;
use super::guard::Guard;
use super::guards::{Guards, Ruling};
use super::ledger::List;
use super::wording::{block, names};
use super::{commits, damage, inline_shell, leak};
use crate::client::Places;
use crate::client::attachments::definitions::{self, Briefing};
use crate::client::attachments::{instructions, token_count};
use crate::detect::Class;
use crate::hooks::site::Site;
use crate::messages::{Message, kinds, message};
use crate::model::relay::Coverage;
use crate::model::{Session, Tool, ToolCall, Verdict};
use crate::shell::Dialect;
use crate::sys::{json, program};
use crate::{detect, shell};

pub fn judge(guards: &Guards, tool: &Tool, conversation: &Conversation) -> Result<Ruling> {
    let own = guards.own();
    note_what_the_model_wrote(&own, tool, conversation);
    if let Some(denial) = about_loaded(guards, &tool.call, conversation)? {
        return Ok(denial);
    }
    Ok(match &tool.call {
        ToolCall::Fetch { url } if is_private_address(url) => {
            let reason = message!("private-page", guards = names(&own), tool = &tool.name);
            Ruling::by(own, Verdict::ask(reason))
        }
        ToolCall::Read { path, first, limit } => {
            let path = guards.places().expand(path, &conversation.session.cwd);
            let Some(counted) = token_count::counted(path, *first, *limit, conversation.session)? else {
                return Ok(Ruling::pass());
            };
            let Some(leak) = leak::find(&own, &[counted.part], &conversation.ledger).into_iter().next() else {
                return Ok(Ruling::pass());
            };
            let (guards, tool, line, kind) =
                (leak.guard.kind.name, &tool.name, first + leak.line, kinds::name(leak.kind));
            let reason = match counted.safe_lines {
                Some(lines) => message!("large-read-in-parts", guards, tool, line, kind, lines),
                None => message!("large-read-search", guards, tool, line, kind),
            };
            block(&[leak.guard], [reason])
        }
        ToolCall::Shell { line, dialect }
            if let Some(guard) = own.iter().find(|guard| guard.kind.class == Class::Secret) =>
        {
            let of_commits = commits::judge(guard, line, *dialect, &Site::new(&guard.setup, conversation.session));
            Ruling::by(own.clone(), damage::judge(guards, tool, conversation)?.merge(of_commits))
        }
        call if call.may_change_files() => Ruling::by(own, damage::judge(guards, tool, conversation)?),
        _ => Ruling::pass(),
    })
}

/// A listed word is another matter: what must stay private is what is said about it.
fn note_what_the_model_wrote(guards: &[&Guard], tool: &Tool, conversation: &Conversation) {
    let ledger = &conversation.ledger;
    for guard in guards.iter().filter(|guard| guard.kind.class != Class::Word) {
        json::strings(&tool.arguments)
            .for_each(|text| ledger.add(List::Known, text, &guard.detector.find_by_rules(text)));
    }
    // There a value needs no look of a secret to become a known one.
    if json::strings(&tool.arguments).any(|text| text.contains(".env")) {
        let values = Vec::from_iter(json::strings(&tool.arguments).flat_map(detect::stored_secrets));
        ledger.add_digests(
            List::Known,
            values.iter().filter_map(|value| Some(ledger.placeholders().ok()?.digest(value))),
        );
    }
}

/// Denies a call along with which the client would load a finding that the mod will not mask.
fn about_loaded(guards: &Guards, call: &ToolCall, conversation: &Conversation) -> Result<Option<Ruling>> {
    let (own, places, session) = (guards.own(), guards.places(), conversation.session);
    let Briefing { system_prompt: mut loaded, skills: mut expansion } = match call {
        ToolCall::Skill { name, arguments } => {
            Briefing { skills: definitions::of_command(name, arguments, &session.cwd, places)?, ..Briefing::default() }
        }
        ToolCall::Agent { name } => definitions::of_agent(name, &session.cwd, places)?,
        _ => Briefing::default(),
    };
    let touched = touched_paths(call, session, places);
    expansion.attachments.extend(instructions::on_the_way_to(touched.iter().map(PathBuf::as_path), places));
    leak::admit(&own, &expansion.attachments, &conversation.ledger, |_| false);
    // This goes to the model, and a file's name or a command may itself hold a finding.
    let detectors = LazyCell::new(|| Vec::from_iter(guards.all_or_own().into_iter().map(|guard| &guard.detector)));
    let deny = |finders: &[&Guard], reason: Message| {
        Some(block(finders, [reason.with_texts(&|text| detect::masked(&detectors, text))]))
    };
    if !expansion.attachments.is_empty() && conversation.coverage(&own) < Coverage::All {
        match inline_shell::outputs(&expansion.commands, &Site::new(&own[0].setup, session)) {
            Ok(outputs) => loaded.extend(expansion.attachments.into_iter().chain(outputs)),
            Err(line) => return Ok(deny(&own, message!("skill-runs-shell", guards = names(&own), line))),
        }
    }
    let leaks = leak::find(&own, &loaded, &conversation.ledger);
    let finders = leak::finders(&leaks);
    Ok(finders.first().and_then(|first| {
        let show = program::command(&format!("show {}", first.kind.name));
        deny(&finders, message!("call-loads-files", guards = names(&finders), leaks = leak::list(&leaks), show))
    }))
}

/// The client loads a subfolder's instructions when a tool, or a command such as `cat`, names a file in it.
fn touched_paths(call: &ToolCall, session: &Session, places: &Places) -> Vec<PathBuf> {
    let resolve = |path: &str| places.expand(path, &session.cwd);
    match call {
        ToolCall::Shell { line, dialect: dialect @ Dialect::PowerShell } => {
            let context = shell::Context { dialect: *dialect, cwd: session.cwd.clone(), ..shell::Context::default() };
            let commands = shell::analyze(line, &context).unwrap_or_default();
            let paths = commands.iter().flat_map(|it| it.arguments().iter().map(|word| it.path(&word.text)));
            paths.take(64).map(|path| shell::normalize(&path)).filter(|path| path.is_file()).collect()
        }
        ToolCall::Shell { line, .. } => {
            let in_subfolder = session.cwd != places.project;
            let words = (in_subfolder || line.contains('/')).then(|| shell::split(line)).flatten().unwrap_or_default();
            let paths = words.iter().filter(|word| in_subfolder || word.contains('/')).take(64).map(|it| resolve(it));
            paths.filter(|path| path.is_file()).collect()
        }
        ToolCall::Search { .. } => Vec::new(),
        _ => call.path().map(resolve).into_iter().collect(),
    }
}

fn is_private_address(url: &str) -> bool {
    let Ok(url) = Url::parse(url) else { return false };
    match url.host() {
        Some(Host::Ipv4(it)) => it.is_private() || it.is_loopback() || it.is_link_local() || it.is_unspecified(),
        Some(Host::Ipv6(it)) => it.is_loopback() || it.is_unique_local() || it.is_unicast_link_local(),
        Some(Host::Domain(name)) => {
            let last = name.trim_end_matches('.').rsplit_once('.').map(|(_, last)| last);
            matches!(last, None | Some("localhost" | "local" | "internal" | "lan" | "corp"))
        }
        None => false,
    }
}
