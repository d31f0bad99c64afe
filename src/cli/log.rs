//! `hookctl log`

use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;

use crate::engine::record::{Record, Run};
use crate::model::Client;
use crate::ui::{self, table};

#[derive(clap::Args)]
pub struct Args {
    /// Only this hook's runs
    name: Option<String>,
    /// The lasting record of blocks, redactions, questions and uses of allow tags
    #[arg(long)]
    blocked: bool,
    /// Only since this long ago, such as 12h or 30d, or since a date
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Timestamp>,
    /// How many runs to show [default: 50; with --since, all]
    #[arg(long, short = 'n')]
    limit: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (record, limit) = (Record::of(args.blocked), args.limit.unwrap_or(args.since.map_or(50, |_| usize::MAX)));
    let recent = record.runs(args.name.as_deref()).filter(|run| args.since.is_none_or(|since| time(run) >= since));
    let mut runs: Vec<Run> = recent.take(limit).collect();
    runs.reverse();
    if args.json {
        return ui::print_json(&json!({"runs": runs.iter().map(to_json).collect::<Vec<_>>()}));
    }
    if args.blocked {
        print_blocked(runs);
        return Ok(());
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
            if run.client == Client::Claude {
                run.scope.to_string()
            } else {
                format!("{} {}", run.client.name(), run.scope)
            },
            if run.test { format!("{} (test)", run.event) } else { run.event },
            format!("{:.1} ms", run.duration_ms),
            verdict,
        ]
    };
    table::print_table(["WHEN", "HOOK", "SCOPE", "EVENT", "TOOK", "VERDICT"], runs.into_iter().map(row));
    Ok(())
}

fn print_blocked(runs: Vec<Run>) {
    if runs.is_empty() {
        return ui::say("Nothing of that kind is on record.");
    }
    let row = |run: Run| {
        let (when, occasion) = (ui::time(time(&run)), run.occasion?);
        Some([
            when,
            run.hook,
            run.event,
            run.verdict,
            occasion.kinds.join(", "),
            occasion.conversation,
            occasion.project,
        ])
    };
    table::print_table(
        ["WHEN", "HOOK", "EVENT", "VERDICT", "KIND", "CONVERSATION", "PROJECT"],
        runs.into_iter().filter_map(row),
    );
}

fn since(text: &str) -> Result<Timestamp, &'static str> {
    let now = jiff::ZonedDateTime::now();
    let ago = text.parse::<jiff::Span>().and_then(|span| now.checked_sub(span.abs()));
    let start = ago.or_else(|_| text.parse::<jiff::civil::Date>()?.to_zoned_datetime(now.time_zone().clone()));
    start.map(|it| it.timestamp()).map_err(|_| "write it as 12h, 30d, 6mo or 2026-05-01")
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
