//! Which routes to the model the privacy guards close on this machine.

use serde_json::{Value, json};

use crate::client::routes::{Fate, ROUTES};
use crate::client::{Places, Sources, State, mod_files};
use crate::hooks::privacy;
use crate::model::Client;
use crate::model::relay::Coverage;
use crate::ui;

pub struct Routes {
    pub coverage: Coverage,
    /// Why the mod covers no more.
    obstacle: String,
}

impl Routes {
    /// `None` where no privacy guard is active.
    pub fn here(sources: &Sources, places: &Places) -> Option<Routes> {
        sources.hooks().iter().find(|hook| {
            hook.state == State::Active
                && hook.source.client == Client::Claude
                && hook.name().is_some_and(privacy::is_guard)
        })?;
        let (coverage, obstacle) = mod_files::expected_coverage(sources, places);
        let seen = mod_files::written(places).and_then(|since| privacy::last_coverage(&places.project, since));
        let cause = "so it was in the latest conversation here; restart the client, and see `claude plugin list`";
        Some(match seen.filter(|seen| *seen < coverage) {
            Some(coverage) => Routes { coverage, obstacle: cause.to_owned() },
            None => Routes { coverage, obstacle },
        })
    }

    pub fn state_of_mod(&self) -> String {
        match self.coverage {
            Coverage::All => "The mod is on.".to_owned(),
            Coverage::Rows => format!("The mod is on in part: {}.", self.obstacle),
            Coverage::None => format!("The mod is off: {}.", self.obstacle),
        }
    }

    pub fn summary(&self) -> String {
        let named = |fate| Vec::from_iter(ROUTES.iter().filter(|it| it.fate(self.coverage) == fate).map(|it| it.name));
        let (open, stopping) = (named(Fate::Open), named(Fate::Stopped));
        let stops =
            (!stopping.is_empty()).then(|| format!("\nClosed by stopping the conversation: {}.", stopping.join("; ")));
        format!(
            "{} {} of {} to the model are closed here.\nOpen: {}.{}",
            self.state_of_mod(),
            ROUTES.len() - open.len(),
            ui::count(ROUTES.len(), "route"),
            open.join("; "),
            stops.unwrap_or_default()
        )
    }

    pub fn rows(&self) -> impl Iterator<Item = [String; 2]> {
        ROUTES.iter().map(|route| [route.name, route.fate(self.coverage).name()].map(str::to_owned))
    }

    pub fn to_json(&self) -> Value {
        self.rows()
            .map(|[route, state]| json!({"route": route, "closed": state != Fate::Open.name(), "state": state}))
            .collect()
    }
}
