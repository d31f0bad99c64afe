//! `hookctl doctor`

use std::collections::HashSet;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde_json::{Map, json};

use super::arguments::usage;
use super::write::{self, Outcome};
use crate::client::{Places, Sources, State, event, names, rehearsal, sample};
use crate::doctor::report::{self, Row};
use crate::doctor::{self, Exam, Finding, Routes, Severity, probe, required};
use crate::messages::choice;
use crate::model::Client;
use crate::ops::{fix, select};
use crate::sys::{program, suggest};
use crate::ui::{self, ask};

#[derive(clap::Args)]
pub struct Args {
    /// Mend what has one safe answer, after showing the diff
    #[arg(long, conflicts_with = "json")]
    fix: bool,
    /// Also run each prompt hook once with a harmless prompt, after asking
    #[arg(long)]
    probe: bool,
    /// Try a made-up key in the installed client, against a stand-in on this machine; exit with 1 on a leak
    #[arg(long, conflicts_with_all = ["fix", "probe", "dry_run"])]
    prove: bool,
    /// Exit with 1 unless this hook is active and sound here. Repeat it for several
    #[arg(long, value_name = "NAME", conflicts_with = "prove")]
    require: Vec<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Explain one check, with a bad and a good example
    #[arg(long, value_name = "CHECK")]
    explain: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<ExitCode> {
    if let Some(name) = &args.explain {
        return explain(name).map(|()| ExitCode::SUCCESS);
    }
    let is_for_claude = client.unwrap_or_default() == Client::Claude;
    ensure!(
        is_for_claude || !(args.prove || args.fix || args.probe),
        usage("--prove, --fix and --probe are for Claude Code only")
    );
    if args.prove {
        return super::prove::run(args.flags, args.json, places);
    }
    if args.fix {
        match write::write(args.flags, || fix::plan(places))? {
            Outcome::Written => ui::say("Mended. `hookctl undo` takes this back.\n"),
            Outcome::Unchanged => ui::say("Nothing here has one safe answer, so nothing was changed.\n"),
            Outcome::DryRun => {}
        }
    }
    let every = Sources::of_clients(client, places);
    let sources = if is_for_claude { Sources::read_all(places) } else { Sources(Vec::new()) };
    let exam = Exam::new(&sources, places);
    let mut hooks = every.hooks_in(places);
    let active =
        hooks.iter().filter(|hook| hook.state == State::Active).map(|it| (&it.source.path, &it.handler.pointer));
    let active = HashSet::<_>::from_iter(active).len();
    hooks.retain(|hook| hook.source.client == client.unwrap_or_default());
    let unmet =
        |name: &String| required::finding(name, &select::select(&hooks, name, places).unwrap_or_default(), &exam);
    let mut findings = Vec::from_iter(
        args.require
            .iter()
            .filter_map(unmet)
            .chain(is_for_claude.then(|| doctor::examine(&exam)).into_iter().flatten()),
    );
    findings.extend(doctor::guests::findings(&every, places));
    if args.probe {
        findings.extend(run_probe(&exam, args.flags)?);
    }
    let rows = report::rows(&findings);
    let routes = Routes::here(&sources, places);
    if args.json {
        ui::print_json(&json!({"findings": rows, "routes": routes.as_ref().map(Routes::to_json)}))?;
    } else {
        print(&rows, active, is_for_claude, places);
        doctor::guests::open_routes(&every).iter().for_each(|sentence| ui::say(sentence));
        routes.inspect(|routes| ui::say(&format!("\n{}", routes.summary())));
    }
    let worst_allowed = if args.strict { Severity::Note } else { Severity::Warning };
    Ok(ExitCode::from(u8::from(rows.iter().any(|row| row.severity < worst_allowed))))
}

fn explain(name: &str) -> Result<()> {
    let unknown = || {
        usage(format!("there is no check `{name}`; {}", suggest::hint(name, doctor::all_checks().map(|it| it.name))))
    };
    let check = doctor::all_checks().find(|check| check.name == name).ok_or_else(unknown)?;
    let [bad, good] = [check.bad, check.good].map(|example| names::fill_in(example).replace('\n', "\n  "));
    ui::say(&format!("{name}\n\n{}\n\nBad:\n  {bad}\n\nGood:\n  {good}", names::fill_in(check.about)));
    Ok(())
}

fn run_probe<'a>(exam: &'a Exam<'a>, flags: write::Flags) -> Result<Vec<Finding<'a>>> {
    let given = Map::from_iter([("prompt".to_owned(), probe::HARMLESS_PROMPT.into())]);
    let payload = sample::payload(event::PROMPT_SUBMIT, given, exam.places);
    let mut hooks = rehearsal::matching(exam.each_name(), &payload, exam.places);
    hooks.retain(|hook| hook.handler.command().is_some());
    if hooks.is_empty() {
        return Ok(Vec::new());
    }
    // Not on standard output, which may be JSON.
    ui::aside(&format!("The probe runs each of these once, with the prompt \"{}\":", probe::HARMLESS_PROMPT));
    hooks.iter().for_each(|hook| ui::aside(&format!("  {}", ui::masked(&hook.handler.action()))));
    if flags.dry_run {
        return Ok(Vec::new());
    }
    ensure!(flags.yes || ask::is_possible(), "nothing was run: there is no terminal to confirm on; pass --yes");
    ensure!(flags.yes || ask::confirm("Run them?", false)?, "nothing was run");
    let variables = [exam.variables.clone(), vec![choice::english_for_hooks()]].concat();
    Ok(rehearsal::run(&hooks, &payload, variables, exam.places).iter().flat_map(probe::findings).collect())
}

fn print(rows: &[Row], active: usize, is_for_claude: bool, places: &Places) {
    let mut output = String::new();
    rows.iter().for_each(|row| row.render(&mut output));
    ui::print(&output);
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|it| rows.iter().filter(|row| row.severity == it).count());
    if errors + warnings == 0 {
        let active = ui::count(active, "active hook");
        ui::say(&format!(
            "All is well: no problems in {active}, for a client that starts in {}.",
            places.project.display()
        ));
        if is_for_claude {
            ui::say("Claude Code skips hooks under --bare and --safe-mode, and until you trust the folder.");
        }
        return;
    }
    let fixable = rows.iter().filter(|row| row.fixable).count();
    let offer =
        if fixable > 0 { format!(" `{}` mends {fixable}.", program::command("doctor --fix")) } else { String::new() };
    ui::say(&format!(
        "{}, {}.{offer} `hookctl doctor --explain CHECK` says more.",
        ui::count(errors, "error"),
        ui::count(warnings, "warning")
    ));
}
