//! From a name to its value, in whichever syntax: settings, code, markup and command lines.

use std::ops::Range;

use super::value::Syntax;
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{
    after_line_break, at, before, is_blank, is_quote, line_before, skip, skip_back, skip_blanks, starts_with,
    word_before,
};

/// A value is first read this far, and further only if it is one plain token.
pub const LONG_VALUE: usize = 96;

/// The value that is given to `name`.
pub fn value_after(bytes: &[u8], name: &Range<usize>) -> Option<(Range<usize>, Syntax)> {
    let closed = skip(bytes, name.end, 3, |byte| is_quote(byte) || matches!(byte, b']' | b'*'));
    let next = skip_blanks(bytes, closed);
    // `Unseal Key 2: ...`
    let next = next + usize::from(next > closed && at(bytes, next).is_ascii_digit() && at(bytes, next + 1) == b':');
    if let Some(end) = operator_end(bytes, next) {
        return assigned_value(bytes, name, end);
    }
    if let Some(start) = paired_value(bytes, next).or_else(|| after_type(bytes, next)) {
        return read_value(bytes, start, Syntax::Bare);
    }
    match at(bytes, next) {
        b'>' => element_text(bytes, next),
        _ if before(bytes, name.start) == b'<' && next > closed => element_text(bytes, next),
        b',' if closed > name.end => argument(bytes, next + 1),
        // In a template, a bar leads to a filter.
        b'|' if closed == name.end && at(bytes, next + 1) == b' ' && !is_in_template(bytes, name.start) => {
            read_value(bytes, skip_blanks(bytes, next + 1), Syntax::Cell)
        }
        b',' if matches!(before(bytes, name.start), 0 | b'\n') => read_value(bytes, next + 1, Syntax::Loose),
        b')' if closed > name.end => typed_text(bytes, next),
        b'{' if closed > name.end => terraform_default(bytes, next),
        b'(' if next == name.end => argument(bytes, next + 1),
        b'\r' | b'\n' if !before(bytes, name.start).is_ascii_graphic() => {
            let (range, _) = read_value(bytes, skip_blanks(bytes, after_line_break(bytes, next)?), Syntax::Loose)?;
            Some((range, if bytes[name.start].is_ascii() { Syntax::Loose } else { Syntax::Cell }))
        }
        _ if next == closed => None,
        _ if bytes[name.clone()].eq_ignore_ascii_case(b"bearer") => read_value(bytes, next, Syntax::Scheme),
        _ if &bytes[name.clone()] == b"requirepass" => read_value(bytes, next, Syntax::Bare),
        first if bytes[name.start] == b'-' && first != b'-' => read_value(bytes, next, Syntax::Bare),
        _ => read_value(bytes, next, Syntax::Loose).map(|(range, _)| (range, Syntax::Loose)),
    }
}

fn is_in_template(bytes: &[u8], index: usize) -> bool {
    let lead = line_before(bytes, index, 160);
    let last = |pair: &[u8; 2]| lead.array_windows().rposition(|it| it == pair);
    last(b"{{").max(last(b"{%")) > last(b"}}").max(last(b"%}"))
}

/// The value after the operator that ends at `end`.
fn assigned_value(bytes: &[u8], name: &Range<usize>, end: usize) -> Option<(Range<usize>, Syntax)> {
    let is_capitals = bytes[name.clone()].iter().all(|&byte| Alphabet::Upper.has(byte) || byte == b'_');
    if is_capitals && &bytes[name.end..end] == b"=" && !is_blank(at(bytes, end)) {
        return read_value(bytes, end, Syntax::Setting);
    }
    let start = value_start(bytes, end);
    // Code has no variables after a Japanese or Korean name.
    if !bytes[name.start].is_ascii() && !bytes[end..start].contains(&b'\n') {
        return read_value(bytes, start, Syntax::Setting);
    }
    let start = after_type(bytes, start).filter(|_| bytes[end - 1] == b':').unwrap_or(start);
    let is_on_later_line = bytes[end..start].contains(&b'\n');
    let is_header = bytes[name.clone()].eq_ignore_ascii_case(b"authorization");
    let scheme_end = skip(bytes, start, 24, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    if is_header && scheme_end > start && at(bytes, scheme_end) == b' ' {
        return read_value(bytes, scheme_end + 1, Syntax::Scheme);
    }
    read_value(bytes, after_wrapper(bytes, start), if is_on_later_line { Syntax::Cell } else { Syntax::Bare })
}

/// The literal in `read("NAME") || "..."`, where the first operand was read up to `end`.
pub fn fallback_after(bytes: &[u8], end: usize) -> Option<Range<usize>> {
    let operator = skip(bytes, end, 48, |byte| byte.is_ascii_graphic());
    let is_fallback = matches!(bytes.get(operator..operator + 4)?, b" || " | b" ?? " | b" or " | b" ?: ");
    (is_fallback && is_quote(at(bytes, operator + 4)))
        .then(|| read_value(bytes, operator + 4, Syntax::Bare))?
        .map(|(range, _)| range)
}

/// The `default` in the block of `variable "name" {`.
fn terraform_default(bytes: &[u8], open: usize) -> Option<(Range<usize>, Syntax)> {
    let block = open..skip(bytes, open, 200, |byte| byte != b'}');
    let start = block.filter(|&index| bytes[index] == b'\n').find_map(|line| paired_value(bytes, line))?;
    read_value(bytes, start, Syntax::Bare)
}

/// What a browser test types into a field: `find("password").fill("...")`.
fn typed_text(bytes: &[u8], close: usize) -> Option<(Range<usize>, Syntax)> {
    let methods = [").fill(", ").type(", ").send_keys(", ").sendKeys("];
    let method = methods.iter().find(|method| bytes[close..].starts_with(method.as_bytes()))?;
    argument(bytes, close + method.len())
}

/// The text of the XML element whose opening tag goes on at `inside`.
fn element_text(bytes: &[u8], inside: usize) -> Option<(Range<usize>, Syntax)> {
    let close = skip(bytes, inside, 80, |byte| byte != b'>' && byte != b'\n');
    let start = (at(bytes, close) == b'>').then(|| skip(bytes, close + 1, 80, |byte| byte.is_ascii_whitespace()))?;
    let data = if bytes[start..].starts_with(b"<![CDATA[") { "<![CDATA[".len() } else { 0 };
    read_value(bytes, start + data, Syntax::Bare)
}

/// The literal in `put("token", "...")` or `setToken("...")`. If more follow, it may be one of a list of names.
fn argument(bytes: &[u8], after: usize) -> Option<(Range<usize>, Syntax)> {
    let start = value_start(bytes, after);
    let (range, _) = is_quote(at(bytes, start)).then(|| read_value(bytes, start, Syntax::Bare))??;
    let is_last = at(bytes, skip(bytes, range.end, 4, |byte| is_quote(byte) || byte == b' ')) == b')';
    Some((range, if is_last { Syntax::Cell } else { Syntax::Loose }))
}

/// Where `=`, `:`, `:=`, `=>`, `?=` or the like ends.
fn operator_end(bytes: &[u8], start: usize) -> Option<usize> {
    if bytes[start..].starts_with("→".as_bytes()) {
        return Some(start + "→".len());
    }
    let end = skip(bytes, start, 4, |byte| b"=:>?.+|-<!".contains(&byte));
    let length = match &bytes[start..end] {
        [b':', b':', b':', b'=', ..] => 4,
        [b':', b':', b'=', ..] | [b'|', b'|', b'=', ..] | [b'?', b'?', b'=', ..] | [b'=' | b'!', b'=', b'=', ..] => 3,
        [b':', b':', ..] => return None,
        [b':' | b'?' | b'.' | b'+' | b'=' | b'!', b'=', ..] | [b'=', b'>', ..] | [b'<', b'-', ..] => 2,
        [b'-', b'>', ..] if is_blank(at(bytes, start + 2)) => 2,
        // The default in a shell's `${NAME:-value}`.
        [b':', b'-', ..] => 2,
        [b'=' | b':', ..] => 1,
        _ => return None,
    };
    Some(start + length)
}

/// Passes blanks, Markdown's stars, YAML's block marks and one line break.
fn value_start(bytes: &[u8], after: usize) -> usize {
    let after = if bytes[after..].starts_with(b"** ") { after + 2 } else { after };
    let start = skip_blanks(bytes, after);
    let marks = skip(bytes, start, 2, |byte| b"|>-\\([".contains(&byte));
    let Some(line) = after_line_break(bytes, marks) else { return start };
    let first = skip(bytes, line, 80, |byte| byte.is_ascii_whitespace());
    let first = if bytes[first..].starts_with(b"- ") { first + 2 } else { first };
    paired_value(bytes, first).unwrap_or(first)
}

/// The value in `name="token" value="..."`, `name: TOKEN\n value: ...` and `<key>token</key><string>...`.
fn paired_value(bytes: &[u8], start: usize) -> Option<usize> {
    let is_gap = |byte: u8| byte.is_ascii_whitespace() || is_quote(byte) || matches!(byte, b',' | b'{');
    let mut label = skip(bytes, start, 80, is_gap);
    if bytes[label..].starts_with(b"</") {
        label = skip(bytes, label, 12, |byte| byte != b'>');
        label = skip(bytes, label, 80, |byte| is_gap(byte) || matches!(byte, b'>' | b'<'));
    }
    let label_end = skip(bytes, label, 16, |byte| byte.is_ascii_alphabetic());
    let sign = skip(bytes, label_end, 12, |byte| is_quote(byte) || byte == b' ');
    (matches!(at(bytes, sign), b'=' | b':' | b'>') && words::is_value_label(&bytes[label..label_end]))
        .then(|| skip_blanks(bytes, sign + 1))
}

/// The value in `token: &str = "..."` and `token string = "..."`.
fn after_type(bytes: &[u8], start: usize) -> Option<usize> {
    let end = skip(bytes, start, 24, |byte| Alphabet::Word.has(byte) || b"&'[]<>?".contains(&byte));
    let end = if bytes[end..].starts_with(b" str") { end + " str".len() } else { end };
    let value = bytes[end..].starts_with(b" = ").then(|| after_wrapper(bytes, end + 3))?;
    (end > start && is_quote(at(bytes, value))).then_some(value)
}

/// Passes what wraps a string literal: `b`, `@`, `[`, `Some(` and the like.
fn after_wrapper(bytes: &[u8], start: usize) -> usize {
    let call = skip(bytes, start, 24, |byte| Alphabet::Word.has(byte) || b":.[]@".contains(&byte));
    let name = &bytes[start..call];
    match at(bytes, call) {
        b'(' if is_quote(at(bytes, call + 1))
            && (name.is_empty() || words::is_wrapper(word_before(bytes, call, 0))) =>
        {
            call + 1
        }
        b' ' if name == b"[" && is_quote(at(bytes, call + 1)) => call + 1,
        b'"' | b'\'' if matches!(name, b"b" | b"r" | b"u" | b"L" | b"@" | b"[") => call,
        _ => start,
    }
}

/// The value at `start`, without its quotes and without a scheme such as `Bearer`.
pub fn read_value(bytes: &[u8], start: usize, syntax: Syntax) -> Option<(Range<usize>, Syntax)> {
    let quote = at(bytes, start);
    let first = if is_quote(quote) { skip(bytes, start, 3, |byte| byte == quote) } else { start };
    if first == start + 2 {
        return None;
    }
    let first = if bytes[first..].starts_with("「".as_bytes()) { first + "「".len() } else { first };
    let word_end = skip(bytes, first, 12, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    if at(bytes, word_end) == b' ' && words::is_scheme(&bytes[first..word_end]) {
        return bare_value(bytes, word_end + 1).map(|range| (range, Syntax::Scheme));
    }
    if is_quote(quote) {
        // A quote that a letter follows was escaped, and is part of the value.
        let closes =
            |end: &usize| bytes[*end] == quote && !at(bytes, end + 1).is_ascii_alphanumeric() || bytes[*end] == b'\n';
        let end = (first..bytes.len().min(first + LONG_VALUE)).find(closes);
        if let Some(end) = end.filter(|&end| bytes[end] == quote) {
            return Some((first..end, if syntax == Syntax::Setting { syntax } else { Syntax::Quoted }));
        }
    }
    bare_value(bytes, first).map(|range| (range, syntax))
}

fn bare_value(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    let mut end = skip(bytes, start, LONG_VALUE, |byte| Alphabet::Token.has(byte));
    while end - start < LONG_VALUE && !ends_bare_value(bytes, end) {
        end += 1;
    }
    if end - start == LONG_VALUE {
        end = skip(bytes, end, usize::MAX, |byte| Alphabet::Token.has(byte) || byte == b'%');
    }
    let end = skip_back(bytes, end, end - start, |byte| b".,;:)]}\\".contains(&byte));
    (end > start).then_some(start..end)
}

/// A password may hold `&`, `,` or `;`. They end it where another `name=` follows.
fn ends_bare_value(bytes: &[u8], index: usize) -> bool {
    match at(bytes, index) {
        sign @ (b'&' | b',' | b';') => {
            // A connection string has names such as `User Id`.
            let name_end =
                skip(bytes, index + 1, 32, |byte| Alphabet::Dotted.has(byte) || byte == b' ' && sign == b';');
            matches!(at(bytes, name_end), b'=' | b':') || is_quote(at(bytes, index + 1))
        }
        b'<' => at(bytes, index + 1) == b'/' || starts_with(&bytes[index..], b"<br"),
        b']' => at(bytes, index + 1) == b']',
        byte => !byte.is_ascii_graphic() || is_quote(byte),
    }
}
