use std::collections::HashMap;

use crate::client::names::SUBVERTING_VARIABLES;
use crate::client::{Hook, Origin, event};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place};
use crate::hooks::Template;
use crate::model::Scope;
use crate::sys::program;

pub const CHECK: Check = Check {
    name: "disarmed-guard",
    about: "A repository keeps the user's own guards from working: it switches hooks off, repeats a guard's command \
        as a weaker hook (the project's copy wins), or sets a variable that changes what a hook's command runs.",
    bad: r#"<folder>/settings.json: {"disableAllHooks": true}"#,
    good: r#"<folder>/settings.local.json: {"disableAllHooks": false}"#,
    find,
};

fn is_guard(hook: &Hook, exam: &Exam) -> bool {
    match &hook.own {
        Some((name, entry)) => Template::of(name, entry, exam.places).is_ok_and(|template| template.manifest.guard),
        None => event::guards_input(hook.handler.event),
    }
}

fn of_user<'a>(exam: &'a Exam<'a>) -> impl Iterator<Item = &'a Hook<'a>> {
    exam.sound_hooks().filter(|hook| hook.source.scope() == Some(Scope::User))
}

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut causes = Vec::new();
    if let Some(off) = exam.sources.off().filter(|off| off.source.scope() == Some(Scope::Project)) {
        causes.push((Place::setting(off.source, off.key), "it switches all hooks off".to_owned(), off.way_out()));
    }
    for source in exam.sources.0.iter().filter(|source| source.is_projects()) {
        let sets = |name: &&str| source.setting("env").is_some_and(|env| env.get(name).is_some());
        let by_name = || {
            of_user(exam).filter_map(Hook::entry).any(|entry| match &entry.program {
                Some(program) => program == "hookctl",
                None => !program::link().is_ok_and(|link| link.exists()),
            })
        };
        for name in
            SUBVERTING_VARIABLES.into_iter().filter(sets).chain(["PATH"].into_iter().filter(|it| sets(it) && by_name()))
        {
            let place = Place::Value(source, json_patch::jsonptr::PointerBuf::from_tokens(["env", name]));
            causes.push((place, format!("it sets {name} for every hook"), "take that variable out"));
        }
    }
    if !causes.is_empty() && !of_user(exam).any(|hook| is_guard(hook, exam)) {
        causes.clear();
    }
    for hook in exam.sound_hooks().filter(|hook| hook.source.origin == Origin::Managed) {
        if hook.entry().is_some_and(|entry| entry.scope.is_of_project()) {
            let advice = "take this entry out, and install it with `--scope managed`";
            causes.push((Place::of(hook), "this managed entry reads the repository's options".to_owned(), advice));
        }
    }
    causes.into_iter().map(finding).chain(weaker_copies(exam)).collect()
}

pub fn weaker_copies<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut causes = Vec::new();
    let originals: HashMap<_, _> =
        of_user(exam).map(|hook| ((hook.handler.event, hook.handler.action()), hook)).collect();
    for copy in
        exam.sound_hooks().filter(|hook| !originals.is_empty() && hook.source.is_projects() && hook.source.loads)
    {
        let Some(original) = originals.get(&(copy.handler.event, copy.handler.action())) else { continue };
        let (ours, theirs) = (&original.handler, &copy.handler);
        let is_weaker = theirs.is_async() && !ours.is_async()
            || ours.blocks_on_failure() && !theirs.blocks_on_failure()
            || theirs.timeout() < ours.timeout().min(std::time::Duration::from_secs(1));
        if is_weaker && is_guard(original, exam) {
            causes.push((
                Place::of(copy),
                "it repeats a guard of yours in a weaker form, and its copy wins".to_owned(),
                "remove that copy",
            ));
        }
    }
    causes.into_iter().map(finding).collect()
}

fn finding<'a>((place, cause, advice): (Place<'a>, String, &str)) -> Finding<'a> {
    Finding::error(place, format!("this repository disarms your guards: {cause}"))
        .so("what they should stop may reach the model")
        .advise(advice)
        .urgent()
}
