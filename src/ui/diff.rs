//! A planned write as a unified diff, with secrets masked.

use std::fmt::Write;
use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, TextDiff};

use super::masking::masked;
use super::print::{BOLD, CYAN, GREEN, RED, printable};
use crate::store::plan::{Change, Plan, Role};
use crate::sys::files;

pub fn render(plan: &Plan) -> String {
    plan.changes().filter(|change| change.role != Role::Private).map(render_file).collect()
}

fn render_file(change: &Change) -> String {
    let path = change.path.to_string_lossy();
    let mut output = String::new();
    let mut line = |style: Style, text: &str| {
        let _ = writeln!(output, "{style}{}{style:#}", printable(text));
    };
    for (sign, side) in [("---", &change.before), ("+++", &change.after)] {
        line(BOLD, &format!("{sign} {}", if side.is_some() { &path } else { "/dev/null" }));
    }
    if let Some(mode) = change.mode {
        line(CYAN, &format!("new mode {mode:o}"));
    }
    let [before, after] =
        [&change.before, &change.after].map(|side| files::decode_lossy(side.as_deref().unwrap_or_default()));
    // The real lines are compared, so that a change to a masked value shows; the masked ones are printed.
    let [masked_before, masked_after] = [&before, &after].map(|text| masked(text));
    let [old, new, shown_old, shown_new] =
        [&*before, &after, &masked_before, &masked_after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    // Past the timeout the diff is still right, only not the shortest.
    let diff = TextDiff::configure().timeout(Duration::from_millis(300)).diff_slices(&old, &new);
    let shows_line_ends = before.contains('\r') && !after.is_empty() && !after.contains('\r');
    for hunk in diff.unified_diff().context_radius(if change.is_confidential { 0 } else { 3 }).iter_hunks() {
        line(CYAN, &hunk.header().to_string());
        for row in hunk.iter_changes() {
            let style = match row.tag() {
                ChangeTag::Delete => RED,
                ChangeTag::Insert => GREEN,
                ChangeTag::Equal => Style::new(),
            };
            let ends: &[char] = if shows_line_ends { &['\n'] } else { &['\r', '\n'] };
            let shown = row.new_index().map_or_else(|| shown_old.get(row.old_index()?), |index| shown_new.get(index));
            line(style, &format!("{}{}", row.tag(), shown.map_or("", |text| text.trim_end_matches(ends))));
            if !row.value().ends_with('\n') {
                line(Style::new(), r"\ No newline at end of file");
            }
        }
    }
    output
}
