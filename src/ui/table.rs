//! Columns that line up, also with Japanese and Korean in them.

use unicode_width::UnicodeWidthStr;

use super::print::{BOLD, print, printable};

/// Spaces fill it up to `width` columns. `format!` would count characters instead.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Each name with what is said of it, the latter all starting in one column.
pub fn labelled(rows: &[(String, String)]) -> Vec<String> {
    const NARROWEST: usize = 15;
    let width = rows.iter().map(|(name, _)| name.width()).fold(NARROWEST, usize::max);
    rows.iter().map(|(name, text)| format!("{} {text}", padded(name, width))).collect()
}

pub fn print_table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    let one_line = |cell: String| printable(&cell).replace('\n', r"\n").replace('\t', " ");
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).map(|row| row.map(one_line)).collect();
    // One very long cell would otherwise pad every row.
    let width_of = |column: usize| rows.iter().map(|row| row[column].width()).filter(|width| *width <= 60).max();
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).unwrap_or_default());
    let mut lines = rows.iter().map(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| padded(cell, width) + "  ");
        cells.collect::<String>().trim_end().to_owned() + "\n"
    });
    print(&format!("{BOLD}{}{BOLD:#}", lines.next().unwrap_or_default()));
    print(&lines.collect::<String>());
}
