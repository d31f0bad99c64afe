//! The guards of one entry, and those of the other entries that run beside it.
//!
//! Of two entries that block, the client shows the first to finish; of two that rewrite a result, it takes the last.
//! So an entry that has found something answers for the guards of all scopes. Until then it reads only its own.

use std::cell::OnceCell;

use anyhow::{Context, Result};

use super::guard::Guard;
use super::kinds::KINDS;
use crate::client::{Places, Sources, State};
use crate::hooks::hook::Setup;
use crate::messages::Message;
use crate::model::{Manifest, Verdict};

/// A verdict, and the guards that it comes from.
#[derive(Default)]
pub struct Ruling {
    pub verdict: Verdict,
    pub guards: Vec<&'static str>,
}

impl Ruling {
    pub fn pass() -> Ruling {
        Ruling::default()
    }

    pub fn by<'a>(guards: impl IntoIterator<Item = &'a Guard>, verdict: Verdict) -> Ruling {
        Ruling { verdict, guards: guards.into_iter().map(|guard| guard.kind.name).collect() }
    }
}

pub struct Guards {
    own: Vec<Guard>,
    others: OnceCell<Result<Vec<Guard>>>,
}

impl Guards {
    pub fn new(own: Vec<Guard>) -> Guards {
        Guards { own, others: OnceCell::new() }
    }

    /// Where there are no others.
    pub fn complete(all: Vec<Guard>) -> Guards {
        Guards { own: all, others: OnceCell::from(Ok(Vec::new())) }
    }

    pub fn places(&self) -> &Places {
        &self.own[0].setup.places
    }

    pub fn own(&self) -> Vec<&Guard> {
        self.own.iter().collect()
    }

    /// In an order that every entry agrees on.
    pub fn all(&self) -> Result<Vec<&Guard>> {
        let others =
            self.others.get_or_init(|| configured(&Sources::for_hook(self.places()), self.places(), &self.own));
        let mut all: Vec<&Guard> = self.own.iter().chain(others.as_ref().map_err(Message::from)?).collect();
        all.sort_by_key(|guard| guard.key());
        Ok(all)
    }

    /// For a block, which holds whether or not the others can be loaded.
    pub fn all_or_own(&self) -> Vec<&Guard> {
        self.all().unwrap_or_else(|_| self.own())
    }

    /// Every entry's notice is shown, so only that of the first of the guards concerned gives one.
    pub fn speaks_for(&self, concerned: &[&Guard]) -> bool {
        concerned.first().is_some_and(|first| self.own.iter().any(|own| own.key() == first.key()))
    }
}

/// The guards that settings install, other than `known`. One that cannot be loaded is an error, unless it fails open.
///
/// A switch that seems to turn hooks off is not heeded: the hook that asks is running.
pub fn configured(sources: &Sources, places: &Places, known: &[Guard]) -> Result<Vec<Guard>> {
    let mut guards: Vec<Guard> = Vec::new();
    for hook in sources.hooks().iter().filter(|hook| hook.state != State::Disabled) {
        let Some((name, entry)) = &hook.own else { continue };
        let Some(kind) = KINDS.iter().find(|kind| kind.name == name) else { continue };
        if known.iter().chain(&guards).any(|guard| guard.key() == (kind.class, entry.scope)) {
            continue;
        }
        let folder = places.folder_of(entry.scope, name);
        let setup = Setup::read(name, &Manifest::built_in(name)?, entry.scope, &folder, places);
        match setup.and_then(|setup| Guard::load(kind, setup)) {
            Err(_) if entry.fails_open(name) || hook.state == State::Ignored => {}
            guard => guards.push(guard.context(kind.name)?),
        }
    }
    Ok(guards)
}
