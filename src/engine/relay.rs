//! `hookctl mod`: one question from the mod on standard input, and its answer on standard output.
//!
//! Any failure is an exit code, on which the mod fails closed. It also has the deadline.

use std::io::{self, Write};
use std::time::Instant;
use std::{panic, process};

use anyhow::Result;

use super::failures;
use super::record::{self, Run};
use super::run::read_input;
use crate::client::{Places, Sources, entry, language, relay};
use crate::hooks::privacy::{self, Ruling};
use crate::messages::message;
use crate::model::{Client, Scope};
use crate::ui;

pub fn serve() -> Result<()> {
    panic::set_hook(Box::new(|panic| {
        ui::aside(&failures::crash(panic).to_string());
        process::exit(1)
    }));
    let (request, places) = (read_input()?, Places::of_hook(None)?);
    language::follow_setting(&places);
    let answer = answer(&request, &places)?;
    Ok(io::stdout().lock().write_all(answer.as_bytes())?)
}

pub fn answer(request: &[u8], places: &Places) -> Result<String> {
    let (started, mut sources) = (Instant::now(), Sources::for_hook(places));
    let (event, session, relayed) = relay::parse(request, places)?;
    let managed_guards = privacy::KINDS.iter().map(|kind| (kind.name, Scope::Managed));
    relay::note_presence(&event, &session.id, || relay::covers(&session.id, managed_guards));
    // A mod stays loaded for a while after hooks are switched off, and a managed one for good.
    sources.drop_switched_off();
    let guards = privacy::configured(&sources, places, &[]);
    let names = Vec::from_iter(guards.iter().flatten().map(|guard| (guard.kind.name, guard.setup.scope)));
    let Ruling { verdict, guards } = match guards {
        Ok(guards) if guards.is_empty() => Ruling::pass(),
        Ok(guards) => privacy::judge_relayed(guards, &relayed, &session)?,
        Err(error) => {
            let is_managed = format!("{error:#}").contains(&*places.managed.to_string_lossy());
            let way_out = entry::way_out(Client::Claude, is_managed);
            Ruling::by([], failures::lockout(message!("guard-failed", cause = error), way_out))
        }
    };
    let run = |(name, scope): &(&str, _)| {
        Run::new(name, *scope, &event, verdict.label(), started.elapsed()).in_session(
            &session,
            &places.project,
            &verdict.kinds,
        )
    };
    // The record is a convenience: a full disk must not change a verdict.
    let _ = record::append(&Vec::from_iter(names.iter().filter(|(name, _)| guards.contains(name)).map(run)));
    Ok(relay::render(verdict, &relayed, relay::covers(&session.id, names.into_iter())))
}
