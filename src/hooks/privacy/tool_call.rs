//! A tool call, before it runs: nothing may be loaded behind the guards' back, and no placeholder may reach the disk.

use std::path::PathBuf;

use anyhow::Result;
use url::{Host, Url};

use super::conversation::Conversation;
use super::guards::{Guards, Ruling};
use super::message::names;
use super::{leak, restore, shell_output};
use crate::client::Places;
use crate::client::attachments::{definitions, instructions, token_count};
use crate::model::{Session, Tool, ToolCall, Verdict};
use crate::sys::program;
use crate::{detect, shell};

pub fn judge(guards: &Guards, tool: &Tool, conversation: &Conversation) -> Result<Ruling> {
    let (own, places, session) = (guards.own(), guards.places(), conversation.session);
    let mut loaded =
        instructions::on_the_way_to(touched_paths(&tool.call, session, places).iter().map(PathBuf::as_path), places);
    match &tool.call {
        ToolCall::Skill { name, arguments } => {
            let skill = definitions::of_command(name, arguments, &session.cwd, places)?;
            if skill.iter().any(definitions::runs_shell) {
                shell_output::screen_every_command(conversation)?;
            }
            loaded.extend(skill);
        }
        ToolCall::Agent { name } => loaded.extend(definitions::of_agent(name, places)),
        ToolCall::Shell { .. } => shell_output::screen_only_failures(conversation),
        _ => {}
    }
    let leaks = leak::find(&own, &loaded);
    if let finders @ [first, ..] = leak::finders(&leaks).as_slice() {
        // This goes to the model, and a file's name may itself be a finding.
        let detectors: Vec<_> = guards.all_or_own().iter().map(|guard| &guard.detector).collect();
        let reason = format!(
            "{} denied this call: the client would load {} along with it, unredacted. Ask the user to take that out of \
             the file, or to allow it (`{}`).",
            names(finders),
            detect::masked(&detectors, &leak::list(&leaks)),
            program::command(&format!("show {}", first.kind.name))
        );
        return Ok(Ruling::by(finders.iter().copied(), Verdict::block(reason)));
    }
    Ok(match &tool.call {
        ToolCall::Fetch { url } if is_private_address(url) => {
            let reason = format!(
                "{}: this page is on a private network, and {} hands it to a model before it can be redacted. The \
                 output of curl would be redacted.",
                names(&own),
                tool.name
            );
            Ruling::by(own, Verdict::ask(reason))
        }
        ToolCall::Read { path, first, limit } => {
            let counted = token_count::counted(places.expand(path, &session.cwd), *first, *limit, session);
            let Some((part, safe_lines)) = counted else { return Ok(Ruling::pass()) };
            let Some(leak) = leak::find(&own, &[part]).into_iter().next() else { return Ok(Ruling::pass()) };
            let reason = format!(
                "{} denied this {}: line {} holds a private value ({}), and the client would send a part this large \
                 unredacted, to count its tokens. Read it in parts of about {safe_lines} lines, with offset and limit, \
                 or search it, or use a shell command; those results are redacted.",
                leak.guard.kind.name, tool.name, leak.line, leak.kind,
            );
            Ruling::by([leak.guard], Verdict::block(reason))
        }
        call if call.may_change_files() => {
            Ruling::by(own, restore::keep_placeholders_off_disk(guards, tool, conversation)?)
        }
        _ => Ruling::pass(),
    })
}

/// The client loads a subfolder's instructions when a tool, or a command such as `cat`, names a file in it.
fn touched_paths(call: &ToolCall, session: &Session, places: &Places) -> Vec<PathBuf> {
    let resolve = |path: &str| places.expand(path, &session.cwd);
    match call {
        ToolCall::Shell { line } => {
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
