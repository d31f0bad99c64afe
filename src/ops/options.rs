//! Planning what `--set` and `--unset` do to a hook's option file.

use std::path::Path;

use anyhow::{Result, bail};

use super::request::Request;
use super::target::Target;
use crate::client::Places;
use crate::detect::{self, Detector};
use crate::hooks::{Setup, privacy};
use crate::model::{Options, Scope};
use crate::shell;
use crate::store::Plan;
use crate::store::option_file::{self, Assignment};
use crate::sys::paths;

/// Returns the hook as it will be set up.
pub fn plan_options(request: &Request, target: &Target, places: &Places, plan: &mut Plan) -> Result<Setup> {
    let manifest = &request.template.manifest;
    let path = Places::options_file(target.scope, &target.folder, &request.template.name);
    let mut setup = Setup {
        scope: target.scope,
        options: Options::default(),
        places: places.clone(),
        folder: target.folder.clone(),
    };
    let mut set = request.set.clone();
    for assignment in &mut set {
        if manifest.options.get(&assignment.key).is_some_and(|spec| spec.path) && !assignment.value.is_empty() {
            assignment.value = anchored(&assignment.value, &setup)?;
        }
        plan.notes.extend(keep_secret_out(assignment, &request.template.name)?);
    }
    let file = plan.file(&path)?;
    // After `!` in the client, the diff goes to the model.
    file.is_confidential = privacy::is_guard(&request.template.name);
    if !set.is_empty() || !request.unset.is_empty() {
        file.after =
            option_file::edit(manifest, &path, file.after.as_deref().unwrap_or_default(), &set, &request.unset)?;
    }
    setup.options = Options::parse(manifest, file.after.as_deref(), &path)?;
    Ok(setup)
}

/// A path typed in the working folder, written so that the hook finds it from anywhere, and on another machine.
pub fn anchored(typed: &str, setup: &Setup) -> Result<String> {
    let (path, home) = (shell::normalize(&setup.places.expand(typed, &setup.places.project)), &setup.places.home);
    let in_home = path.strip_prefix(home).or_else(|_| path.strip_prefix(paths::real(home)));
    match (path.strip_prefix(setup.project()), in_home) {
        _ if typed.starts_with('~') => Ok(typed.to_owned()),
        (Ok(inside), _) if setup.scope != Scope::User => {
            paths::as_text(if inside == "" { Path::new(".") } else { inside })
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
