//! Cutting a failed command's output to what helps, and recognising a failure that comes again.

use std::collections::BTreeSet;

use regex::Regex;

use crate::hooks::context::fit::left_out;
use crate::hooks::context::user_command::plain_text;
use crate::sys::notes;

/// In characters. It stays in the conversation, so it is well below the client's cap.
const ROOM: usize = 4000;
const LONGEST_LINE: usize = 400;
/// The summary is at the end, and gets this much of the room first.
const ROOM_FOR_END: usize = 1000;
/// In bytes. Of longer output only the two ends are looked at.
const LONGEST_OUTPUT: usize = 4 * 1024 * 1024;

const TROUBLE: &str = "error fail panic assert exception traceback expected fatal ✗ ✘ ✖ × ● エラー 失敗 오류 실패";
/// How lines of progress start. They differ between a first run and a second.
const PROGRESS: &str =
    "Compiling Checking Downloading Downloaded Updating Locking Blocking Finished Resolved Installed";

pub fn readable(printed: &[u8]) -> String {
    let text = plain_text(printed);
    if text.len() <= LONGEST_OUTPUT {
        return text;
    }
    // Words stay whole, since a part of a secret would not be recognised.
    let start = text[..text.floor_char_boundary(LONGEST_OUTPUT / 2)].trim_end_matches(|it: char| !it.is_whitespace());
    let end = text[text.ceil_char_boundary(text.len() - LONGEST_OUTPUT / 2)..]
        .trim_start_matches(|it: char| !it.is_whitespace());
    format!("{start}\n...\n{end}")
}

fn is_routine(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    let has_failed = ["FAIL", " failed", " error:"].iter().any(|word| line.contains(word));
    PROGRESS.split(' ').chain(["ok", "PASS", "✓", "✔"]).any(|word| word == first) && !has_failed
        || line.ends_with("... ok")
        || line.contains(" PASSED")
        || line.contains("--- PASS")
}

fn names_trouble(line: &str) -> bool {
    let lower = line.to_lowercase();
    TROUBLE.split(' ').any(|word| lower.contains(word)) && !is_routine(line)
        || line.contains(" not ok ")
        || line.starts_with("not ok ")
}

/// All of a short text. Of a long one: its end, then the first errors with the lines around them, then its start.
pub fn useful_part(text: &str) -> String {
    let shortened = |line: &str| match line.char_indices().nth(LONGEST_LINE) {
        Some((at, _)) if text.len() > ROOM => format!("{} ...", &line[..at]),
        _ => line.to_owned(),
    };
    let lines: Vec<String> = text.lines().map(shortened).collect();
    if text.len() <= ROOM {
        return lines.join("\n");
    }
    let (mut kept, mut used) = (BTreeSet::new(), 0);
    let mut keep = |indices: &mut dyn Iterator<Item = usize>, room: usize| {
        for index in indices.filter(|index| lines.get(*index).is_some_and(|line| !is_routine(line))) {
            // A gap costs a line of its own.
            let gap = if index > 0 && !kept.contains(&(index - 1)) && !kept.contains(&(index + 1)) { 30 } else { 0 };
            let size = if kept.contains(&index) { 0 } else { lines[index].encode_utf16().count() + 1 + gap };
            if used + size > room {
                break;
            }
            used += size;
            kept.insert(index);
        }
    };
    keep(&mut (0..lines.len()).rev().take(20), ROOM_FOR_END);
    let troubles = (0..lines.len()).filter(|index| names_trouble(&lines[*index]));
    keep(&mut troubles.flat_map(|index| index.saturating_sub(2)..index + 9), ROOM);
    keep(&mut (0..lines.len()).take(20), ROOM);
    let (mut result, mut next) = (Vec::new(), 0);
    for index in kept.into_iter().chain([lines.len()]) {
        result.extend((index > next).then(|| left_out(index - next, "line")));
        result.extend(lines.get(index).cloned());
        next = index + 1;
    }
    result.join("\n")
}

/// Times, addresses, seeds, process IDs, temporary names and the order of lines do not count. Other numbers do.
pub fn fingerprint(command: &str, text: &str) -> String {
    const PASSING: &str = concat!(
        r"[0-9][0-9.,]* ?(?:[nµμum]?s|secs?|seconds?|m|mins?|minutes?|秒|초)(?:[^a-zA-Z]|$)",
        r"|[0-9]{4}-[0-9]{2}-[0-9]{2}\S*|(?:^|[ \[(])[0-9]+:[0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)?(?:[ \]),]|$)",
        r"|0x[0-9a-fA-F]{6,}|[0-9]{9,}|' \([0-9]+\)",
        r"|(?i-u:seed|pid|duration|duration_ms|elapsed|time|took)[ :=]+[0-9.]+",
        r"|/(?:tmp|var/folders)/[^\s:]+|\\Temp\\[^\s:]+",
    );
    let passing = Regex::new(PASSING).expect("a valid pattern");
    // Runners pad their summaries to a width, and mark only the slow tests with a time.
    let essence = |line| String::from_iter(passing.replace_all(line, "").chars().filter(|it| it.is_alphanumeric()));
    let lines: BTreeSet<String> = text.lines().filter(|line| !is_routine(line)).map(essence).collect();
    notes::name_for(format!("{command}\0{}", Vec::from_iter(lines).join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_failed_counts_towards_the_same_failure() {
        let same = [
            ("   Compiling a v0.1.0\n1 failed; finished in 0.52s", "1 failed; finished in 12.00s"),
            ("thread 'a' (4411) panicked at a.rs:3:5", "thread 'a' (98) panicked at a.rs:3:5"),
            ("===== 1 failed in 9.1s =====", "==== 1 failed in 61.20s (0:01:01) ===="),
            ("✕ adds (3 ms)\nTime: 0.4 s", "✕ adds\nTime: 1.25 s"),
            ("a failed\nb failed", "b failed\na failed"),
            ("Start at 10:01:02\nduration_ms: 3.1", "Start at 10:01:09\nduration_ms: 41.07"),
            ("<A at 0x7f00aa10> in /tmp/x1/a", "<A at 0x7f11bb20> in /tmp/y2/a"),
            ("2026-01-02T03:04:05Z failed, seed 12", "2026-01-02T03:04:59Z failed, seed 977"),
        ];
        for (one, other) in same {
            assert_eq!(fingerprint("test", one), fingerprint("test", other), "{one}");
        }
        for (one, other) in [
            ("3 failed", "2 failed"),
            ("Checking a: FAILED", "Checking b: FAILED"),
            ("/tmp/p/a.c:3: bad", "/tmp/p/a.c:9: bad"),
            ("a.py:10:12 E1", "a.py:11:12 E1"),
            ("got 4 stars", "got 5 stars"),
        ] {
            assert_ne!(fingerprint("test", one), fingerprint("test", other), "{one}");
        }
    }
}
