//! `hookctl doctor --prove`

use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::json;

use super::write;
use crate::client::proof::{Stage, TRIALS};
use crate::client::{Origin, Places, Sources, State, mod_files};
use crate::hooks::privacy;
use crate::model::relay::Coverage;
use crate::ui::{self, ask};

pub fn run(flags: write::Flags, is_json: bool, places: &Places) -> Result<ExitCode> {
    let sources = Sources::read(places);
    let hooks = Vec::from_iter(sources.hooks().into_iter().filter(|hook| hook.state == State::Active));
    let managed = Vec::from_iter(
        hooks
            .iter()
            .filter(|hook| hook.source.origin == Origin::Managed && !hook.name().is_some_and(privacy::is_guard)),
    );
    if !managed.is_empty() && !flags.yes {
        ui::aside("The client always runs these managed hooks, which would see a made-up key:");
        managed.iter().for_each(|hook| ui::aside(&format!("  {}", ui::masked(&hook.handler.action()))));
        ensure!(ask::is_possible(), "nothing was run: there is no terminal to confirm on; read them, and pass --yes");
        ensure!(ask::confirm("Go on?", false)?, "nothing was run");
    }
    let guards = Vec::from_iter(hooks.iter().filter(|hook| hook.name().is_some_and(privacy::is_guard)));
    let has_mod = !guards.is_empty() && mod_files::expected_coverage(&sources, places).0 > Coverage::None;
    let (stage, key) = (Stage::new(&guards, has_mod)?, made_up_key()?);
    let mut rows = Vec::new();
    for trial in &TRIALS {
        // A route that carries no harmless text either has proved nothing.
        let outcome = match stage.sends(trial, &key)? {
            true => "leaked",
            false if stage.sends(trial, "harmless-marker")? => "held",
            false => "untested",
        };
        (!is_json).then(|| ui::say(&format!("{outcome:9} {}", trial.route)));
        rows.push(json!({"route": trial.route, "outcome": outcome}));
    }
    let count = |outcome: &str| rows.iter().filter(|row| row["outcome"] == outcome).count();
    if is_json {
        ui::print_json(&json!({"proof": rows}))?;
    } else if count("held") == rows.len() {
        ui::say(
            "A made-up key was kept off each of these routes. Routes that need a terminal or a server were not tried.",
        );
    } else {
        ui::say(&format!(
            "{} leaked; {} carried no harmless text either. `hookctl doctor` says why.",
            count("leaked"),
            count("untested")
        ));
    }
    Ok(ExitCode::from(u8::from(count("held") < rows.len())))
}

fn made_up_key() -> Result<String> {
    let mut bytes = [0; 36];
    getrandom::fill(&mut bytes)?;
    let letters = Vec::from_iter(('0'..='z').filter(char::is_ascii_alphanumeric));
    Ok("ghp_".chars().chain(bytes.map(|byte| letters[usize::from(byte) % letters.len()])).collect())
}
