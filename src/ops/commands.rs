//! Planning the installation of any command, or other handler, as a hook.

use anyhow::{Result, bail};
use serde_json::Value;

use super::target::Target;
use crate::client::handler::{self, Handler};
use crate::client::{Places, Sources, State, event, matcher, parked};
use crate::detect::Detector;
use crate::doctor;
use crate::model::Scope;
use crate::store::{Plan, edit};
use crate::sys::json::child;

/// Whether two handlers do the same on the same occasions, whatever their timeouts and the like.
pub fn is_same(one: &Handler, other: &Handler) -> bool {
    let runs = one.loads || !event::is_known(one.event);
    let deed = |it: &Handler| (it.action(), it.args().is_some(), it.text("if").to_owned());
    runs && one.event == other.event && matcher::same(one.matcher, other.matcher) && deed(one) == deed(other)
}

/// Installs `wanted`, or enables the handler that is the same and gives it these fields.
pub fn add(plan: &mut Plan, target: &Target, wanted: &Handler, force: bool, places: &Places) -> Result<()> {
    let secret = Detector::secrets(&[], &[])?.find(&wanted.action()).into_iter().find(|finding| finding.certain);
    if let Some(secret) = secret.filter(|_| matches!(target.scope, Scope::Project | Scope::Managed) && !force) {
        let (kind, scope) = (secret.kind, target.scope);
        bail!("the command holds a secret ({kind}), and others read {scope} settings; read it from a variable");
    }
    target.prepare(plan, force)?;
    let (settings, before) = (target.settings(), Sources::after(plan, places));
    let mut disabled =
        before.hooks().into_iter().filter(|it| it.state == State::Disabled && it.source.path == settings);
    let disabled = disabled.find(|hook| is_same(&hook.handler, wanted));
    parked::unpark(plan, &settings, &Vec::from_iter(disabled.as_ref().map(|hook| &hook.handler)))?;
    plan.patch(&settings, |document| {
        let Some(old) = handler::all(&document.value).into_iter().find(|it| is_same(it, wanted)) else {
            let group = edit::group(wanted.matcher, wanted.value.clone());
            return Ok(vec![edit::append_group(document, wanted.event, group)?]);
        };
        let is_equal = |old: &Value, new: &Value| old == new || old.as_f64().is_some_and(|it| new.as_f64() == Some(it));
        let changed =
            wanted.value.as_object().into_iter().flatten().filter(|(key, new)| !is_equal(&old.value[key], new));
        Ok(changed.map(|(key, new)| edit::add(child(&old.pointer, key), new.clone())).collect())
    })?;
    if target.scope == Scope::Managed && !force {
        let after = Sources::after(plan, places);
        let hooks = after.hooks().into_iter().filter(|it| it.source.path == settings && is_same(&it.handler, wanted));
        if let Some(script) =
            hooks.flat_map(|hook| doctor::scripts(&hook, places)).find(|it| it.starts_with(&places.home))
        {
            let advice = "move it to a folder such as /opt that only administrators write";
            bail!("{} is not there for every user; {advice}", script.display());
        }
    }
    target.finish(plan, force)
}
