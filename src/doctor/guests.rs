//! Whether the clients other than Claude Code will run hookctl's hooks.

use indexmap::IndexSet;

use super::check::Check;
use super::checks::open_guard;
use super::exam::Exam;
use super::finding::{Finding, Place};
use crate::client::guest::{self, Protocol};
use crate::client::{Entry, Hook, Places, Source, Sources, entry, guests, thrown};
use crate::engine::layout;
use crate::hooks::{Template, privacy};
use crate::model::Client;
use crate::sys::{process, program};

pub const CHECK: Check = Check {
    name: "other-client",
    about: "Copilot CLI, Codex or Gemini CLI will not run a hook of hookctl's: it cannot read the file, a setting switches \
        hooks off, it waits for your trust or your review, or the hook's entries or options are not sound.",
    bad: "hookctl add secret-guard --client codex",
    good: "hookctl add secret-guard --client codex; codex    # and review the hooks",
    find: |_: &Exam| Vec::new(),
};

/// For the guests' files among `sources`.
pub fn findings<'a>(sources: &Sources, places: &Places) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let hooks = sources.hooks();
    for source in sources.0.iter().filter(|source| source.client != Client::Claude) {
        let own = Vec::from_iter(hooks.iter().filter(|hook| hook.source.path == source.path && hook.own.is_some()));
        findings.extend(of_file(source, &own, &places.for_client(source.client)));
    }
    for client in Client::ALL
        .into_iter()
        .filter(|it| *it != Client::Claude && sources.0.iter().any(|source| source.client == *it))
    {
        findings.extend(rivals_for_context(client, &hooks));
        let places = places.for_client(client);
        let exam = Exam::new(sources, &places);
        for Finding { place, problem, consequence, advice, .. } in open_guard::CHECK.run(&exam) {
            let Place::Line(path, line) = place else { continue };
            let finding = Finding::warning(Place::Line(path, line), format!("{problem}, in {}", client.title()));
            findings.push(finding.so(consequence).advise(advice).urgent());
        }
    }
    findings.into_iter().map(|finding| Finding { check: CHECK.name, ..finding }).collect()
}

/// Other people's prompt hooks, in a client that keeps only the last hook's context.
fn rivals_for_context<'a>(client: Client, hooks: &[Hook]) -> Vec<Finding<'a>> {
    let on_prompts = || hooks.iter().filter(|hook| hook.source.client == client && hook.event() == guest::PROMPT);
    let adds_context = on_prompts().filter_map(Hook::name).any(|name| !privacy::is_guard(name));
    let is_at_risk = adds_context && guests::protocol(client).is_some_and(Protocol::keeps_only_last_context);
    let finding = |hook: &Hook| {
        let problem = format!("{} keeps only the last hook's context for a prompt", client.title());
        Finding::warning(Place::Line(hook.source.path.clone(), 1), problem)
            .so("if the prompt hook in this file adds any, either that or hookctl's is lost")
            .advise("move one of them to the start of a session, as with --set session_start=true")
    };
    on_prompts().filter(|hook| is_at_risk && hook.own.is_none()).map(finding).collect()
}

fn of_file<'a>(source: &Source, own: &[&Hook], places: &Places) -> Vec<Finding<'a>> {
    let (title, here) = (source.client.title(), |line| Place::Line(source.path.clone(), line));
    if let Some(error) = source.document.syntax_error.as_ref().filter(|_| source.document.text.contains("hooks")) {
        let finding = Finding::error(
            here(source.document.position(error.offset).0),
            format!("{title} cannot read this: {}", error.cause),
        );
        return vec![finding.so("none of its hooks runs").advise("mend the file")];
    }
    let mut findings = Vec::new();
    let mut obstacles = Vec::from_iter(own.iter().filter_map(|hook| Some((hook.obstacle(places)?, hook.name()?))));
    while let Some((obstacle, _)) = obstacles.first().cloned() {
        let names = IndexSet::<&str>::from_iter(
            obstacles.extract_if(.., |(other, _)| *other == obstacle).map(|(_, name)| name),
        );
        let place = if obstacle.file.exists() { Place::Line(obstacle.file, 1) } else { here(1) };
        let finding =
            Finding::error(place, obstacle.problem).so(format!("{title} does not run {}", crate::ui::enumerate(names)));
        findings.push(Finding { is_private: true, ..finding.advise(obstacle.advice) });
    }
    if !own.is_empty() && thrown::is_thrown(places) {
        let finding = Finding::error(here(1), "`hookctl disable-all` has switched hooks off");
        findings.push(finding.so(format!("hookctl's hooks do nothing in {title}")).advise("run `hookctl enable-all`"));
    }
    for name in IndexSet::<&str>::from_iter(own.iter().filter_map(|hook| hook.name())) {
        if let Err(error) = check(name, source, own, places) {
            let again = format!("add {name} --client {} --scope {}", source.client.name(), source.origin.name());
            let finding = Finding::error(here(1), format!("{name} is not sound in {title}: {error:#}"));
            findings.push(
                finding
                    .so("it blocks, or misses some of its work")
                    .advise(format!("mend that, or run `{}`", program::command(&again))),
            );
        }
    }
    findings
}

/// `own` are all of hookctl's hooks in `source`.
fn check(name: &str, source: &Source, own: &[&Hook], places: &Places) -> anyhow::Result<()> {
    let is_found = program::link().is_ok_and(|link| link.exists()) || process::find_program("hookctl").is_some();
    anyhow::ensure!(is_found, "`hookctl` is not on PATH");
    let entries = Vec::from_iter(own.iter().filter_map(|hook| hook.entry()).cloned());
    let Some(entry) = entries.iter().find(|entry| entry.has(name)) else { return Ok(()) };
    let template = Template::of(name, entry, places)?;
    let setup = template.setup(entry.scope, source.folder(), places)?;
    template.check(&setup)?;
    let wanted = match layout::is_shared(&template, source.client) {
        true => layout::shared(&Entry { client: source.client, ..layout::joined(&entries, entry.scope) })?,
        false => layout::alone(&template, &Entry { client: source.client, ..entry.clone() }, &setup.options)?,
    };
    for wanted in wanted.iter().filter(|it| it.handler["command"].as_str().is_some_and(|it| it.contains(name))) {
        let is_it = |hook: &&Hook| {
            hook.handler.is_at(&wanted.spec) && entry::differences(hook.handler.value, &wanted.handler).count() == 0
        };
        anyhow::ensure!(own.iter().any(is_it), "its entry on {} is missing, or not this release's", wanted.spec.event);
    }
    Ok(())
}

/// For each guest that has a privacy guard, a sentence on what gets past it.
pub fn open_routes(sources: &Sources) -> Vec<String> {
    let hooks = sources.hooks();
    let guarded = hooks.iter().filter(|hook| hook.name().is_some_and(privacy::is_guard)).map(|hook| hook.source.client);
    let sentence = |client| Some(guests::open_routes(client, guests::settings(client)?));
    Vec::from_iter(IndexSet::<String>::from_iter(guarded.filter_map(sentence)))
}
