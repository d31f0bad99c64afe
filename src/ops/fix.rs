//! `doctor --fix`: the findings that have one safe answer, as a plan.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use json_patch::jsonptr::Pointer;

use super::install::write_entries;
use super::mod_files;
use super::options::anchored;
use super::target::Target;
use crate::client::{Entry, Places, Sources};
use crate::doctor::{Exam, Finding, Fix, all_checks};
use crate::hooks::{Template, privacy};
use crate::model::Scope;
use crate::store::{Plan, edit};
use crate::sys::paths::mode_of;
use crate::sys::program::Program;

/// Mending one thing uncovers the next, as a trailing comma hides a flat entry.
const MOST_ROUNDS: usize = 40;

pub fn plan(places: &Places) -> Result<Plan> {
    let mut plan = Plan::default();
    // Checks come in an order in which no fix brings back what an earlier one mended.
    let mut checks = all_checks().peekable();
    for _ in 0..MOST_ROUNDS {
        let sources = Sources::after(&plan, places);
        let exam = Exam::new(&sources, places);
        let mut edited = false;
        while let Some(check) = checks.peek().filter(|_| !edited) {
            edited = apply(&check.run(&exam), &mut plan, places)?;
            checks.next_if(|_| !edited);
        }
        if !edited {
            break;
        }
    }
    Ok(plan)
}

/// Returns whether a settings file changed, so that the findings no longer fit it.
fn apply(findings: &[Finding], plan: &mut Plan, places: &Places) -> Result<bool> {
    let mut edited = false;
    let fixable: Vec<&Finding> = findings.iter().filter(|finding| finding.fix.is_some()).collect();
    for findings in fixable.chunk_by(|one, other| one.source().map(|it| &it.path) == other.source().map(|it| &it.path))
    {
        let (mut patch, mut doomed, mut text) = (Vec::new(), Vec::<&Pointer>::new(), None);
        let mut touched = HashSet::new();
        for fix in findings.iter().flat_map(|finding| &finding.fix) {
            match fix {
                // A second fix of the same value waits for the next round.
                Fix::Patch(operation) => patch.extend(touched.insert(operation.path()).then(|| operation.clone())),
                Fix::Patches(operations) if patch.is_empty() => patch.clone_from(operations),
                Fix::Patches(_) => {}
                Fix::RemoveHandler(pointer) => doomed.push(pointer),
                Fix::Text(new) => text = Some(new.clone()),
                Fix::Link => plan.program = Some(Program::find()?).filter(|program| !program.is_linked()),
                Fix::Update(name, entry) => {
                    let Some(source) = findings[0].source() else { continue };
                    update(plan, name, entry, (source.scope().unwrap_or(entry.scope), &source.path), places)?;
                    edited = true;
                }
                Fix::Reinstall(settings, name, entry) => {
                    update(plan, name, entry, (entry.scope, settings), places)?;
                    edited = true;
                }
                // Whoever may read it may run it.
                Fix::MakeExecutable(path) => {
                    plan.file(path)?.mode = mode_of(path).map(|mode| mode | (mode & 0o444) >> 2)
                }
                Fix::UnixLineEnds(path) => {
                    let bytes = plan.file(path)?.after.get_or_insert_default();
                    let lines = bytes.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
                    *bytes = lines.collect::<Vec<_>>().join(&b'\n');
                }
            }
        }
        let Some(source) = findings[0].source().filter(|_| text.is_some() || !patch.is_empty() || !doomed.is_empty())
        else {
            continue;
        };
        plan.depend_on(&source.path, &source.document)?;
        if let Some(text) = text {
            plan.file(&source.path)?.after = Some(source.document.with_text(text).to_bytes());
        } else {
            plan.patch(&source.path, |document| Ok([patch, edit::remove_handlers(document, &doomed)].concat()))?;
        }
        edited = true;
    }
    Ok(edited)
}

/// Gives a hook the entries that `add` would.
fn update(
    plan: &mut Plan,
    name: &str,
    entry: &Entry,
    (scope, settings): (Scope, &Path),
    places: &Places,
) -> Result<()> {
    let (template, fail_open) = (Template::of(name, entry, places)?, entry.fails_open(name).then_some(true));
    let setup = template.setup(scope, settings.parent().unwrap_or(settings), places)?;
    let is_absolute = |path: &&String| Path::new(path).is_absolute();
    let portable = entry.template.as_ref().filter(is_absolute).map(|path| anchored(path, &setup)).transpose()?;
    let entry = Entry { template: portable.or(entry.template.clone()), ..Entry::new(vec![name.to_owned()], scope) };
    plan.program = Some(Program::find()?).filter(|program| !program.is_linked());
    write_entries(plan, &template, entry, fail_open, (&Target::in_folder(scope, &setup.folder), &setup))?;
    if privacy::is_guard(name) { mod_files::sync(plan, scope, settings).map(drop) } else { Ok(()) }
}
