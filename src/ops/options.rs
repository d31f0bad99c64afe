//! Planning what `--set` and `--unset` do to a hook's option file.

use std::path::Path;

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use serde_json::Value;

use super::carried::{self, Carried};
use super::request::Request;
use super::target::Target;
use crate::client::Places;
use crate::detect::{self, Detector};
use crate::hooks::{Setup, Template, privacy};
use crate::messages::message;
use crate::model::{Options, Scope};
use crate::shell;
use crate::store::Plan;
use crate::store::option_file::{self, Assignment};
use crate::sys::paths;

/// Returns the hook as it will be set up, having checked that it would work.
pub fn plan_options(request: &Request, target: &Target, places: &Places, plan: &mut Plan) -> Result<Setup> {
    let Template { name, manifest, .. } = &request.template;
    let path = Places::options_file(target.scope, &target.folder, name);
    let (scope, folder) = (target.scope, target.folder.clone());
    let mut setup = Setup { scope, options: Options::default(), places: places.clone(), folder };
    let (mut set, mut files) = (request.set.clone(), request.files.clone());
    if set.is_empty() && request.is_typed && scope.is_of_project() && plan.file(&path)?.after.is_none() {
        let proposed = request.template.propose(&setup.project());
        set = proposed.iter().map(|text| Assignment::parse(text)).collect::<Result<_>>()?;
        plan.notes.extend((!set.is_empty()).then(|| message!("note-proposed", hook = name).for_user()));
    }
    for assignment in &mut set {
        let names_path = manifest.options.get(&assignment.key).is_some_and(|spec| spec.path);
        if names_path && request.is_typed && !assignment.value.is_empty() {
            assignment.value = anchored(&assignment.value, &setup)?;
        }
        // Other users may not be able to read the original.
        if scope == Scope::Managed && request.is_typed && carried::is_input(&request.template, &assignment.key) {
            files.extend(Carried::read(&assignment.value, &setup)?.map(|file| (assignment.key.clone(), file)));
        }
        plan.notes.extend(keep_secret_out(assignment, name)?);
    }
    set.retain(|assignment| !files.contains_key(&assignment.key));
    let current = Options::read(manifest, &path).unwrap_or_default();
    for (key, file) in &files {
        let present = current.all().get(key).and_then(|it| Carried::read(it.as_str()?, &setup).ok()?);
        if present.is_none_or(|present| present.text != file.text) {
            let copy = file.path(&path, key);
            let earlier = current.all().get(key).and_then(Value::as_str).filter(|it| setup.path(it) != copy);
            plan.notes
                .extend(earlier.map(|it| format!("{name} will no longer read {it}, but a copy: {}.", copy.display())));
            let change = plan.file(&copy)?;
            (change.after, change.is_confidential) = (Some(file.text.clone().into()), privacy::is_guard(name));
            set.push(Assignment::parse(&format!("{key}={}", as_option(&copy, &setup)?))?);
        }
    }
    let file = plan.file(&path)?;
    // After `!` in the client, the diff goes to the model.
    file.is_confidential = privacy::is_guard(name);
    if !set.is_empty() || !request.unset.is_empty() {
        let bytes = file.after.as_deref().unwrap_or_default();
        file.after = option_file::edit(manifest, &path, bytes, &set, &request.unset)?;
    }
    setup.options = Options::parse(manifest, file.after.as_deref(), &path)?;
    plan.notes.extend(check(&request.template, &setup, &files).with_context(|| format!("{name} would not work"))?);
    Ok(setup)
}

/// `files` are not written yet, so the hook is shown copies of them.
fn check(template: &Template, setup: &Setup, files: &IndexMap<String, Carried>) -> Result<Vec<String>> {
    let (mut setup, scratch) = (setup.clone(), (!files.is_empty()).then(tempfile::tempdir).transpose()?);
    for (scratch, (key, file)) in scratch.iter().cycle().zip(files) {
        let copy = file.path(&scratch.path().join(&template.name), key);
        std::fs::write(&copy, &file.text)?;
        setup.options.set(key, paths::as_text(&copy)?.into());
    }
    let without_scratch =
        |note: String| scratch.iter().fold(note, |note, it| note.replace(&format!("{}/", it.path().display()), ""));
    Ok(template.check(&setup)?.iter().map(|note| without_scratch(note.for_user())).collect())
}

/// How an option names `file`, which lies beside the option file.
fn as_option(file: &Path, setup: &Setup) -> Result<String> {
    match setup.scope {
        Scope::User | Scope::Managed => paths::as_text(file.file_name().unwrap_or_default().as_ref()),
        Scope::Project | Scope::Local => paths::as_text(file.strip_prefix(setup.folder.parent().unwrap_or(file))?),
    }
}

/// A path typed in the working folder, written so that the hook finds it from anywhere, and on another machine.
pub fn anchored(typed: &str, setup: &Setup) -> Result<String> {
    let (path, home) = (shell::normalize(&setup.places.expand(typed, &setup.places.project)), &setup.places.home);
    let in_home = path.strip_prefix(home).or_else(|_| path.strip_prefix(paths::real(home)));
    match (path.strip_prefix(setup.project()), in_home) {
        _ if typed.starts_with('~') => Ok(typed.to_owned()),
        (Ok(inside), _) if setup.scope.is_of_project() => {
            paths::as_text(if inside.as_os_str().is_empty() { Path::new(".") } else { inside })
        }
        (_, Ok(inside)) => paths::as_text(&Path::new("~").join(inside)),
        _ => paths::as_text(&path),
    }
}

/// Option files hold no secret: one that is to be allowed is stored as its fingerprint, and any other is refused.
fn keep_secret_out(assignment: &mut Assignment, hook: &str) -> Result<Option<String>> {
    let Assignment { key, value, .. } = assignment;
    let secrets = Detector::secrets(&[], &[])?.find(value);
    let is_whole = |finding: &detect::Finding| finding.range == (0..value.len());
    if key == "allow"
        && privacy::is_guard(hook)
        && (secrets.iter().any(is_whole) || Detector::personal(&[], &[])?.find(value).iter().any(is_whole))
    {
        *value = detect::fingerprint(value);
        return Ok(Some(format!("The value to allow is stored as its fingerprint, {value}.")));
    }
    if let Some(finding) = secrets.iter().find(|finding| finding.certain) {
        bail!(
            "`{key}` holds a secret ({}), and option files must not; have a command read it from a variable",
            finding.kind
        );
    }
    Ok(None)
}
