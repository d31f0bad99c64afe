//! Email addresses, apart from those that reach no person or that their owners publish.

use std::ops::Range;

use super::credits::Credits;
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{self, after_line_break, at, before, contains_any, line_before, skip_back};

pub fn find(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let credits = Credits::new(bytes);
    addresses(bytes).filter(move |address| !is_lookalike(bytes, address.clone()) && !credits.has(address.start))
}

/// All that reach a person.
pub fn addresses(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'@', bytes).filter_map(move |sign| {
        let start = local_start(bytes, sign)?;
        let end = domain_end(bytes, sign + 1).or_else(|| wrapped_domain_end(bytes, sign + 1))?;
        (!is_impersonal(&bytes[start..sign], &bytes[sign + 1..end])).then_some(start..end)
    })
}

/// Whether the author of a test might have typed `address` without a thought.
pub fn is_stock_address(address: &[u8]) -> bool {
    let (local, domain) = halves(address);
    has_stock_mailbox(local) || contains_any(local, "test,mail,user,valid,dummy,fake") || has_stock_domain(domain)
}

/// Whether it is so in every part.
pub fn is_made_up_address(address: &[u8]) -> bool {
    let (local, domain) = halves(address);
    has_stock_mailbox(local) && (has_stock_domain(domain) || text::words(local).eq([b"test"]))
}

fn halves(address: &[u8]) -> (&[u8], &[u8]) {
    address.split_at(memchr::memchr(b'@', address).unwrap_or(0))
}

fn has_stock_mailbox(local: &[u8]) -> bool {
    let name = local.split(|byte| *byte == b'+').next().unwrap_or(local);
    name.len() <= 2 || text::words(name).all(words::is_stock_mailbox) && name[0].is_ascii_alphabetic()
}

fn has_stock_domain(domain: &[u8]) -> bool {
    let name = domain.strip_prefix(b"@").unwrap_or(domain).split(|byte| *byte == b'.').next().unwrap_or_default();
    name.len() == 1 || words::is_stock_domain(name)
}

/// Accented Latin letters count, but not Japanese or Korean ones, which may touch an address.
fn is_letter(bytes: &[u8], index: usize) -> bool {
    let is_accented = |lead: usize| matches!(at(bytes, lead), 0xc3..=0xc5);
    Alphabet::Alnum.has(at(bytes, index)) || is_accented(index) || is_accented(index.wrapping_sub(1))
}

fn local_start(bytes: &[u8], sign: usize) -> Option<usize> {
    let in_local = |&index: &usize| {
        is_letter(bytes, index)
            || b"._+-%".contains(&bytes[index])
            || bytes[index] == b'\''
                && before(bytes, index) | 0x20 == b'o'
                && !Alphabet::Alnum.has(at(bytes, index.wrapping_sub(2)))
    };
    let first = (sign.saturating_sub(80)..sign).rev().take_while(in_local).last()?;
    (first..sign).find(|&index| is_letter(bytes, index) && !matches!(bytes[index], 0x80..=0xbf))
}

fn domain_end(bytes: &[u8], start: usize) -> Option<usize> {
    let in_domain = |&index: &usize| is_letter(bytes, index) || matches!(bytes[index], b'.' | b'-');
    let last = (start..bytes.len().min(start + 120)).take_while(in_domain).last()?;
    let end = skip_back(bytes, last + 1, 8, |byte| matches!(byte, b'.' | b'-')).max(start);
    let dot = bytes[start..end].iter().rposition(|&byte| byte == b'.')? + start;
    let top = &bytes[dot + 1..end];
    let is_known = words::is_top_level_domain(top) || top.starts_with(b"xn--");
    let is_code =
        matches!(at(bytes, end), b'(' | b'_' | b'@' | 0x80..=0xbf) && !matches!(top, b"com" | b"jp" | b"kr" | b"net");
    (is_known && dot > start && is_letter(bytes, start) && !is_code && !matches!(at(bytes, end), 0x80..=0xbf))
        .then_some(end)
}

/// The end of a domain that goes on in the next line. Only the commonest endings count, as `setup.py` may follow too.
fn wrapped_domain_end(bytes: &[u8], start: usize) -> Option<usize> {
    let line_end = text::skip(bytes, start, 40, |byte| Alphabet::Dotted.has(byte));
    let line = after_line_break(bytes, line_end).filter(|_| text::is_wrapped_at(bytes, line_end))?;
    let end = skip_back(bytes, text::skip(bytes, line, 40, |byte| Alphabet::Dotted.has(byte)), 1, |byte| byte == b'.');
    let domain = [&bytes[start..line_end], bytes.get(line..end)?].concat();
    let is_common = [".com", ".net", ".org", ".jp", ".kr"].iter().any(|top| domain.ends_with(top.as_bytes()));
    (is_common && at(bytes, end) != b'@' && !is_impersonal(b"", &domain)).then_some(end)
}

fn is_impersonal(local: &[u8], domain: &[u8]) -> bool {
    let mut labels = domain.split(|&byte| byte == b'.');
    let is_list = local.contains(&b'-') && text::words(local).any(words::is_list_name);
    words::is_impersonal_mailbox(local)
        || is_list
        || has_stock_mailbox(local) && text::starts_with(domain, b"test.")
        || text::words(local).any(words::is_no_reply)
        || labels.any(words::is_impersonal_domain)
        // OpenSSH names its algorithms like addresses.
        || domain == b"openssh.com"
        || domain == b"libssh.org"
}

/// Whether it only looks like an address, as in `ssh://deploy@host.io` or `scp file deploy@host.io:/srv`.
fn is_lookalike(bytes: &[u8], address: Range<usize>) -> bool {
    let word =
        &bytes[skip_back(bytes, address.start, 80, |byte| byte.is_ascii_graphic() && byte != b'/')..address.start];
    let is_in_url = bytes[..address.start - word.len()].ends_with(b"//")
        && (word.is_empty() || word.contains(&b':'))
        && Alphabet::Token.has_all(word);
    let has_path = at(bytes, address.end) == b':' && matches!(at(bytes, address.end + 1), b'/' | b'~');
    let mut command = line_before(bytes, address.start, 60).split(|&byte| byte == b' ');
    // Archives of mailing lists put a message's id in its address.
    let is_message_id = before(bytes, address.start) == b'/' && bytes[address.start].is_ascii_digit()
        || before(bytes, address.start) == b'<'
            && text::starts_with(line_before(bytes, address.start, 16), b"message-id:");
    // `@name@server` is an account of a social network.
    let is_handle = before(bytes, address.start) == b'@';
    is_in_url
        || is_handle
        || has_path
        || is_message_id
        || command.any(|word| matches!(word, b"ssh" | b"scp" | b"sftp" | b"rsync"))
}
