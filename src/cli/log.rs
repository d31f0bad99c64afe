//! `hookctl log`

use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;

use crate::engine::record::{Record, Run};
use crate::ui::{self, table};

#[derive(clap::Args)]
pub struct Args {
    /// Only this hook's runs
    name: Option<String>,
    /// How many runs to show
    #[arg(long, short = 'n', default_value_t = 50)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut runs: Vec<Run> = Record::read().runs(args.name.as_deref()).take(args.limit).collect();
    runs.reverse();
    if args.json {
        return ui::print_json(&json!({"runs": runs.iter().map(to_json).collect::<Vec<_>>()}));
    }
    if runs.is_empty() {
        ui::say("No runs on record. If you expected some, try `hookctl doctor`.");
        return Ok(());
    }
    let row = |run: Run| {
        let when = ui::time(time(&run));
        let verdict =
            run.failure.map_or(run.verdict.clone(), |failure| format!("{}: {}", run.verdict, ui::masked(&failure)));
        [
            when,
            run.hook,
            run.scope.to_string(),
            if run.test { format!("{} (test)", run.event) } else { run.event },
            format!("{:.1} ms", run.duration_ms),
            verdict,
        ]
    };
    table::print_table(["WHEN", "HOOK", "SCOPE", "EVENT", "TOOK", "VERDICT"], runs.into_iter().map(row));
    Ok(())
}

fn time(run: &Run) -> Timestamp {
    Timestamp::from_millisecond(run.time).unwrap_or_default()
}

pub fn to_json(run: &Run) -> serde_json::Value {
    let mut value = json!(run);
    value["time"] = time(run).to_string().into();
    value
}

/// "3 min ago: pass, 0.4 ms".
pub fn summary(run: &Run) -> String {
    let ago = match Timestamp::now().duration_since(time(run)).as_secs().max(0) {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds @ ..86_400 => format!("{} h", seconds / 3600),
        seconds => format!("{} d", seconds / 86_400),
    };
    let occasion = if run.test { " in a test" } else { "" };
    format!("{ago} ago{occasion}: {}, {:.1} ms", run.verdict, run.duration_ms)
}
