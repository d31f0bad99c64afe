//! Columns that line up, also with Japanese and Korean in them.

use unicode_width::UnicodeWidthStr;

use super::print::{BOLD, print, printable};

pub fn print_table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    let one_line = |cell: String| printable(&cell).replace('\n', r"\n").replace('\t', " ");
    let rows: Vec<_> = [header.map(str::to_owned)].into_iter().chain(rows).map(|row| row.map(one_line)).collect();
    // One very long cell would otherwise pad every row.
    let width_of = |column: usize| rows.iter().map(|row| row[column].width()).filter(|width| *width <= 60).max();
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).unwrap_or_default());
    let mut lines = rows.iter().map(|row| {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width.saturating_sub(cell.width()))));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    });
    print(&format!("{BOLD}{}{BOLD:#}", lines.next().unwrap_or_default()));
    print(&lines.collect::<String>());
}
