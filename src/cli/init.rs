//! `hookctl init`

use anyhow::{Result, ensure};

use super::{add, write};
use crate::client::Places;
use crate::hooks::{Template, catalog};
use crate::messages::message;
use crate::model::manifest::{Kind, OptionSpec};
use crate::model::{Client, Scope};
use crate::ops::install;
use crate::ops::request::Request;
use crate::ops::target::Target;
use crate::store::option_file::Assignment;
use crate::sys::process;
use crate::ui::{self, ask, table};

const FIRST_HOOK: &str = "secret-guard";

#[derive(clap::Args)]
pub struct Args {
    /// Where to install, instead of being asked
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    flags: write::Flags,
}

pub fn run(args: &Args, client: Option<Client>, places: &Places) -> Result<()> {
    let requests = if args.flags.yes || !ask::is_possible() {
        vec![Request { client, ..Request::plain(Template::built_in(FIRST_HOOK)?, args.scope.or(Some(Scope::User))) }]
    } else {
        let clients = client.map_or_else(|| ask_clients(places), |client| Ok(vec![client]))?;
        let scope = args.scope.map_or_else(|| ask_scope(&clients, places), Ok)?;
        let mut requests = Vec::new();
        for template in ask_hooks(&clients)? {
            let asked = ask_options(Request::plain(template, Some(scope)), places)?;
            for client in clients.iter().filter(|client| install::refuse_unserved(&asked.template, **client).is_ok()) {
                let request = Request::plain(Template::built_in(&asked.template.name)?, Some(scope));
                requests.push(Request { client: Some(*client), set: asked.set.clone(), ..request });
            }
        }
        requests
    };
    add::install(&requests, args.flags, false, places)
}

/// Nothing is asked where no client other than Claude Code is on this machine.
fn ask_clients(places: &Places) -> Result<Vec<Client>> {
    let is_found = |client: &Client| {
        let folder = places.for_client(*client).entries_file(Scope::User, &places.config).with_file_name("");
        let folder = if folder.ends_with("hooks") { folder.with_file_name("") } else { folder };
        folder.exists() || process::find_program(client.name()).is_some()
    };
    let found = Vec::from_iter(Client::ALL.into_iter().filter(|it| *it == Client::Claude || is_found(it)));
    if found.len() == 1 {
        return Ok(found);
    }
    let labels = Vec::from_iter(found.iter().map(|client| client.title().to_owned()));
    let picked = ask::some_of(message!("ask-clients"), &labels, &Vec::from_iter(found.iter().map(is_found)))?;
    ensure!(!picked.is_empty(), message!("no-client-picked"));
    Ok(picked.into_iter().map(|index| found[index]).collect())
}

fn ask_scope(clients: &[Client], places: &Places) -> Result<Scope> {
    let project = places.project.as_path();
    let mut choices = vec![
        (Scope::User, message!("choice-user").for_user()),
        (Scope::Project, message!("choice-project", project).for_user()),
        (Scope::Local, message!("choice-local", project).for_user()),
    ];
    choices.retain(|(scope, _)| clients.iter().all(|client| Target::new(*scope, &places.for_client(*client)).is_ok()));
    let (scopes, labels): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    Ok(scopes[ask::one_of(message!("ask-scope"), &labels, 0)?])
}

fn ask_hooks(clients: &[Client]) -> Result<Vec<Template>> {
    let mut templates = catalog::all()?;
    templates.retain(|template| clients.iter().any(|client| install::refuse_unserved(template, *client).is_ok()));
    let labels = table::labelled(&Vec::from_iter(templates.iter().map(|it| (it.name.clone(), it.description()))));
    let checked: Vec<_> = templates.iter().map(|template| template.name == FIRST_HOOK).collect();
    let picked = ask::some_of(message!("ask-hooks"), &labels, &checked)?;
    ensure!(!picked.is_empty(), message!("no-hook-picked"));
    Ok(templates.into_iter().enumerate().filter(|(index, _)| picked.contains(index)).map(|(_, it)| it).collect())
}

/// Asks what the manifest marks, and then for what the hook needs until it has some of it.
fn ask_options(mut request: Request, places: &Places) -> Result<Request> {
    let Template { name, manifest, .. } = &request.template;
    let proposed = request.template.propose(&places.project);
    proposed.iter().for_each(|assignment| ui::say(&format!("{name}: {assignment}")));
    if !proposed.is_empty() && ask::confirm(message!("ask-proposed"), true)? {
        request.set = proposed.iter().map(|text| Assignment::parse(text)).collect::<Result<_>>()?;
        return Ok(request);
    }
    for (key, spec) in &manifest.options {
        let has_enough = request.set.iter().any(|assignment| manifest.needs_one_of.contains(&assignment.key));
        if spec.ask || !has_enough && manifest.needs_one_of.contains(key) {
            ui::say(&format!("{name}: {}", request.template.help(key)));
            request.set.extend(ask_option(key, spec)?);
        }
    }
    Ok(request)
}

fn ask_option(key: &str, spec: &OptionSpec) -> Result<Vec<Assignment>> {
    let assign =
        |value: &str| Assignment::parse(&format!("{key}{}{value}", if spec.kind == Kind::Map { "." } else { "=" }));
    let question = match spec.kind {
        Kind::Bool => {
            let default = spec.default == Some(true.into());
            let answer = ask::confirm(key, default)?;
            return (answer != default).then(|| assign(&answer.to_string())).into_iter().collect();
        }
        Kind::Text | Kind::Number => message!("ask-value", option = key),
        Kind::List => message!("ask-list", option = key),
        Kind::Map => message!("ask-map", option = key),
    };
    let mut answers = Vec::new();
    while let Some(answer) = ask::text(&question)? {
        match assign(&answer).and_then(|assignment| assignment.typed(spec).map(|_| assignment)) {
            Ok(assignment) => answers.push(assignment),
            Err(error) => ui::warn(&format!("{error:#}")),
        }
        if !answers.is_empty() && matches!(spec.kind, Kind::Text | Kind::Number) {
            break;
        }
    }
    Ok(answers)
}
