//! `hookctl mod`: one question from the mod on standard input, and its answer on standard output.
//!
//! Any failure is an exit code, on which the mod fails closed. It also has the deadline.

use std::io::{self, Write};
use std::time::Instant;
use std::{panic, process};

use anyhow::Result;

use super::failures::failure_reason;
use super::record::{self, Run};
use super::run::read_input;
use crate::client::{Places, Sources, relay};
use crate::hooks::privacy::{self, Ruling};
use crate::model::{Scope, Verdict};
use crate::ui;

pub fn serve() -> Result<()> {
    // A panic's message can quote the text that was being searched.
    panic::set_hook(Box::new(|panic| {
        ui::aside(&format!("it crashed at {}", panic.location().map(ToString::to_string).unwrap_or_default()));
        process::exit(1)
    }));
    let answer = answer(&read_input()?, &Places::of_hook(None)?)?;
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
            let cause = format!("a guard could not do its job: {error:#}");
            let is_managed = cause.contains(&*places.managed.to_string_lossy());
            Ruling::by([], Verdict::block(failure_reason(&cause, is_managed)))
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
