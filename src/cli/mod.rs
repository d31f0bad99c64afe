//! Arguments in, exit code out: 0 for success, 1 for a refusal or a finding, 2 for wrong usage.

mod add;
mod apply;
mod arguments;
mod audit;
mod disable;
mod disable_all;
mod doctor;
mod export;
mod field;
mod init;
mod leaks;
mod list;
mod log;
mod new;
mod prove;
mod remove;
mod restore;
mod scan;
mod show;
mod test;
mod undo;
mod uninstall;
mod write;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser, Subcommand};

use self::arguments::{Usage, usage};
use crate::client::{Places, language};
use crate::messages::Message;
use crate::model::Client;
use crate::{engine, ui};

/// Installs, checks and switches off the hooks of Claude Code
#[derive(Parser)]
#[command(name = "hookctl", version, after_help = "Start with `hookctl init`. Locked out? `hookctl disable-all`.")]
pub struct Cli {
    /// Act as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    /// The client to install for [default: claude], or the only one to look at [default: all]
    #[arg(long, global = true)]
    client: Option<Client>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Choose a scope, hooks and their options, step by step
    Init(init::Args),
    /// Install hooks or any command, or bring installed hooks up to date
    Add(add::Args),
    /// Remove hooks
    Remove(remove::Args),
    /// List every hook that applies here, whoever installed it
    List(list::Args),
    /// Show what a hook does, and its options
    Show(show::Args),
    /// Turn one hook off, keeping its place
    Disable(disable::Args),
    /// Turn a disabled hook on again
    Enable(disable::Args),
    /// Emergency switch: turn all hooks off, without asking
    DisableAll(disable_all::Args),
    /// Put back what disable-all changed
    EnableAll(disable_all::Args),
    /// Take back the last write
    Undo(undo::Args),
    /// Give back what a command deleted or overwrote
    Restore(restore::Args),
    /// Find out why hooks do not work, and mend what is safe to mend
    Doctor(doctor::Args),
    /// List what a repository would run or redirect if you trusted it, running nothing
    Audit(audit::Args),
    /// Run the configured hooks as the client would, and say what it would do
    Test(test::Args),
    /// Show recent runs of hookctl's hooks, or what they have stopped
    Log(log::Args),
    /// Search files or standard input for what the guards would stop
    Scan(scan::Args),
    /// List the secrets that the client has already sent or stored
    Leaks(leaks::Args),
    /// Print a scope's hooks and their options as one TOML document
    Export(export::Args),
    /// Install the hooks of a document that `export` wrote
    Apply(apply::Args),
    /// Take out all that hookctl has put on this machine, but for the program. This cannot be undone
    Uninstall(uninstall::Args),
    /// Start a template of your own
    New(new::Args),
    /// Print a field of the event on standard input, for shell scripts
    Field(field::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page, or write one for each command into DIR
    Man { dir: Option<PathBuf> },
    /// What the installed entries call: the hook protocol on standard input and output
    #[command(
        override_usage = "hookctl run <NAME>... --scope <SCOPE> [--client <CLIENT>] [--template <DIR>] [--fail-open[=<NAMES>]]"
    )]
    Run {
        /// The hooks' names and the flags of their entry
        #[arg(allow_hyphen_values = true)]
        entry: Vec<String>,
    },
}

pub fn main() -> ExitCode {
    let words: Vec<String> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match words.as_slice() {
        // Past clap: it costs time on every prompt, and its exit code for wrong usage means "block" to the client.
        [verb, entry @ ..] if verb == "run" && !entry.iter().any(|word| word == "-h" || word == "--help") => run(entry),
        [verb] if verb == "mod" => engine::relay::serve().map(|()| ExitCode::SUCCESS),
        [verb] if verb == "save" => restore::save().map(|()| ExitCode::SUCCESS),
        _ => dispatch(Cli::parse()),
    };
    result.unwrap_or_else(|error| {
        ui::error(&ui::masked(&Message::from(&error).for_user()));
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}

fn run(entry: &[String]) -> Result<ExitCode> {
    match engine::run::run(entry)? {}
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    if let Some(directory) = &cli.directory {
        env::set_current_dir(directory).with_context(|| format!("cannot go to {}", directory.display()))?;
    }
    let places = || Places::discover(env::current_dir().context("cannot tell the working folder; name one with -C")?);
    places().iter().for_each(language::follow_setting);
    let client = cli.client;
    let is_claudes = matches!(cli.command, Command::Test(_) | Command::Audit(_) | Command::Leaks(_));
    ensure!(!is_claudes || client.unwrap_or_default() == Client::Claude, usage("this command is for Claude Code only"));
    ensure!(
        !matches!(cli.command, Command::DisableAll(_) | Command::EnableAll(_)) || client.is_none(),
        usage("this switch is for every client at once; leave out --client")
    );
    ensure!(
        !matches!(cli.command, Command::Uninstall(_)) || client.is_none(),
        usage("uninstall covers every client; for one, use `hookctl remove --all` with --client")
    );
    let done = match cli.command {
        Command::Init(args) => init::run(&args, client, &places()?),
        Command::Add(args) => add::run(&args, client, &places()?),
        Command::Remove(args) => remove::run(&args, client, &places()?),
        Command::List(args) => list::run(&args, client, &places()?),
        Command::Show(args) => show::run(&args, client, &places()?),
        Command::Disable(args) => disable::disable(&args, client, &places()?),
        Command::Enable(args) => disable::enable(&args, client, &places()?),
        Command::DisableAll(args) => disable_all::disable(&args, &places()?),
        Command::EnableAll(args) => disable_all::enable(&args, &places()?),
        Command::Undo(args) => undo::run(&args),
        Command::Restore(args) => restore::run(&args, &places()?),
        Command::Doctor(args) => return doctor::run(&args, client, &places()?),
        Command::Audit(args) => return audit::run(&args, &places()?),
        Command::Leaks(args) => return leaks::run(&args, &places()?),
        Command::Test(args) => test::run(&args, &places()?),
        Command::Export(args) => export::run(&args, client, &places()?),
        Command::Apply(args) => apply::run(&args, client, &places()?),
        Command::Uninstall(args) => uninstall::run(&args, &places()?),
        Command::New(args) => new::run(&args, &places()?),
        Command::Field(args) => field::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hookctl", &mut script);
            ui::print_bytes(&script)
        }
        Command::Man { dir: None } => {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            ui::print_bytes(&page)
        }
        Command::Man { dir: Some(dir) } => {
            clap_mangen::generate_to(Cli::command(), &dir).with_context(|| format!("cannot write in {}", dir.display()))
        }
        Command::Log(args) => log::run(&args),
        Command::Scan(args) => return scan::run(&args, places().ok().as_ref()),
        Command::Run { entry } => return run(&entry),
    };
    done.map(|()| ExitCode::SUCCESS)
}
