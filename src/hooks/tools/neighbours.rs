//! The client runs the entries of an event side by side. Hooks whose order matters find each other here.

use crate::client::{Places, Sources, State};
use crate::hooks::hook::Setup;
use crate::model::Manifest;

/// Named here because notify, which check calls, must not import it.
pub const CHECK: &str = "check";

/// The installations of the built-in `name` that the client runs on `event`. One with bad options reports those itself.
pub fn active(name: &str, event: &str, places: &Places) -> Vec<Setup> {
    let sources = Sources::for_hook(places);
    let mut hooks = sources.hooks();
    hooks.retain(|hook| hook.name() == Some(name) && hook.event() == event && hook.state == State::Active);
    let scopes = hooks.iter().filter_map(|hook| Some(hook.entry()?.scope));
    let read = |scope| Setup::read(name, &Manifest::built_in(name)?, scope, &places.folder_of(scope, name), places);
    scopes.flat_map(read).collect()
}
