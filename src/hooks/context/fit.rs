//! Cutting context to the room that the client gives a hook. Sizes are in UTF-16 units, as the client counts them.

use crate::ui;

/// Room for a line that says how much was left out.
const NOTE: usize = 60;

/// Rather than cut parts shorter than this, the last ones are left out.
const LEAST_SHARE: usize = 400;

/// The `parts`, one after another, in at most `room`. `mask` comes before any cut, which could hide a secret from it.
pub fn fit(parts: &[String], room: usize, mask: impl Fn(&str) -> String) -> String {
    let room = room - NOTE;
    let mut kept = Vec::new();
    let mut needed = 0;
    for part in parts.iter().map(|part| mask(part)) {
        needed += size(&part).min(LEAST_SHARE) + 1;
        if needed > room {
            break;
        }
        kept.push(part);
    }
    let share = share(kept.iter().map(|part| size(part)).collect(), room - kept.len());
    let mut lines: Vec<String> = kept.iter().map(|part| cut(part, share)).collect();
    if kept.len() < parts.len() {
        lines.push(left_out(parts.len() - kept.len(), "more item"));
    }
    lines.join("\n")
}

pub fn left_out(number: usize, noun: &str) -> String {
    format!("... {} left out", ui::count(number, noun))
}

fn size(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// The most that one part may take. What short parts do not use goes to the long ones.
fn share(mut sizes: Vec<usize>, mut room: usize) -> usize {
    sizes.sort_unstable();
    for (index, size) in sizes.iter().enumerate() {
        let even = room / (sizes.len() - index);
        if *size > even {
            return even;
        }
        room -= size;
    }
    usize::MAX
}

/// Cuts after a line; failing that, after a sentence or a word. It never gives up more than half the room for that.
pub fn cut(text: &str, room: usize) -> String {
    if size(text) <= room {
        return text.to_owned();
    }
    let mut used = NOTE;
    let overflows = |letter: char| {
        used += letter.len_utf16();
        used > room
    };
    let head = &text[..text.find(overflows).unwrap_or(text.len())];
    let after_last = |ends: &[char]| {
        head.rmatch_indices(ends).next().map(|(at, end)| at + end.len()).filter(|end| *end > head.len() / 2)
    };
    if let Some(end) = after_last(&['\n']) {
        return format!("{}{}", &text[..end], left_out(text[end..].lines().count(), "more line"));
    }
    let end = after_last(&['。', '.', ';']).or_else(|| after_last(&['、', ' '])).unwrap_or(head.len());
    format!("{}\n{}", &text[..end], left_out(text[end..].chars().count(), "more character"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_overflows_and_every_loss_is_told() {
        let mut random = fastrand::Rng::with_seed(5);
        let letters = ['a', 'a', 'a', ' ', '\n', '。', '鶏', '🍝'];
        for _ in 0..200 {
            let longest = [5, 300, 3000][random.usize(..3)];
            let count = random.usize(1..40);
            let mut part = || (0..random.usize(1..longest)).map(|_| letters[random.usize(..letters.len())]).collect();
            let parts: Vec<String> = (0..count).map(|_| part()).collect();
            let fitted = fit(&parts, 2000, str::to_owned);
            assert!(fitted.encode_utf16().count() <= 2000);
            assert!(fitted == parts.join("\n") || fitted.contains(" left out"));
        }
    }

    #[test]
    fn a_text_without_lines_is_cut_after_a_sentence() {
        let fitted = fit(&["短く答えて。".repeat(200)], 1000, str::to_owned);
        assert_eq!(fitted, format!("{}\n... 324 more characters left out", "短く答えて。".repeat(146)));
    }
}
