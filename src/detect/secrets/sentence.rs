//! Passwords in sentences: "the password for staging is ...", 「パスワードは…です」, "log in with admin / ...".

use std::ops::Range;

use super::assignment::{LONG_VALUE, read_value};
use super::commands::secret_of_login;
use super::randomness::is_random;
use super::search::{Name, Search};
use super::value::{Role, Syntax, is_credential};
use super::{plain_words, words};
use crate::detect::alphabet::Alphabet;
use crate::detect::text::{at, before, contains_any, is_quote, line_before, skip, skip_back};

const MAX_WORDS: usize = 7;
/// The most Japanese or Korean text between two ASCII words, in bytes.
const MAX_GAP: usize = 36;
/// Three such characters or fewer after a name are a particle.
const MAX_PARTICLE: usize = 10;
/// How far after its cue the slash of `user / password` may stand, in bytes.
const LOGIN_REACH: usize = 48;

/// The first of the words after `name` that could be a password.
pub fn password_after(bytes: &[u8], name: &Name) -> Option<Range<usize>> {
    let (role, name) = (name.role, &name.range);
    if at(bytes, name.end).is_ascii_graphic() && !matches!(bytes[name.end], b'(' | b')' | b'/') {
        return None;
    }
    let mut next = name.end;
    // Whether the words so far lead up to a value, as "is" and は do.
    let mut is_announced = is_in_netrc(bytes, name);
    let mut previous: &[u8] = b"";
    for _ in 0..MAX_WORDS {
        let start = skip(bytes, next, MAX_GAP, |byte| !byte.is_ascii_graphic() && byte != b'\n');
        let gap = &bytes[next..start];
        if !at(bytes, start).is_ascii_graphic() || !gap.is_ascii() && contains_any(gap, "。") {
            return None;
        }
        if next == name.end && !gap.is_ascii() {
            is_announced = gap.len() <= MAX_PARTICLE;
        }
        next = skip(bytes, start, LONG_VALUE, |byte| byte.is_ascii_graphic());
        // No sentence has so long a word, and a run of them would be judged again for each name inside it.
        if next - start == LONG_VALUE {
            return None;
        }
        let first = skip(bytes, start, 2, |byte| is_quote(byte) || matches!(byte, b'(' | b':'));
        let word = first..skip_back(bytes, next, next - first, |byte| is_quote(byte) || b".,?):;".contains(&byte));
        let text = &bytes[word.clone()];
        if text.iter().all(u8::is_ascii_alphabetic) {
            let is_stated = previous == b"is" || previous.is_empty() && !bytes[name.start].is_ascii();
            if role == Role::Password
                && is_announced
                && is_stated
                && let Some(words) = stated_words(bytes, word.clone(), previous.is_empty())
            {
                return Some(words);
            }
        } else if !words::is_preposition(previous) && text != b"-" {
            let is_quoted = is_quote(bytes[start]) || gap.ends_with("「".as_bytes());
            // Japanese and Korean notes often leave the particle out.
            let is_noted = previous.is_empty() && gap == b" " && !bytes[name.start].is_ascii() && is_strong(text);
            let syntax = if is_announced || is_quoted || is_noted { Syntax::Announced } else { Syntax::Loose };
            let sign = skip(text, 0, LONG_VALUE, |byte| Alphabet::Dotted.has(byte) || b"/,:?&".contains(&byte));
            let is_assignment = at(text, sign) == b'=' && sign + 2 < text.len();
            return (!is_assignment && is_credential(text, Role::Password, syntax)).then_some(word);
        } else if text.contains(&b':') && !text.contains(&b'/') {
            return secret_of_login(bytes, word, Syntax::Loose);
        }
        if matches!(bytes[next - 1], b'.' | b'?' | b';') {
            return None;
        }
        is_announced = words::is_announcing(text) || bytes[next - 1] == b':' || text == b"-" && previous.is_empty();
        previous = text;
    }
    None
}

/// The password in "... is my password" or "use ... as the password".
pub fn password_before(bytes: &[u8], name: &Range<usize>) -> Option<Range<usize>> {
    let links = [" is the ", " is my ", " as the ", " as my "];
    let lead = links.iter().find_map(|link| bytes[..name.start].strip_suffix(link.as_bytes()))?;
    let (word, _) = read_value(bytes, skip_back(lead, lead.len(), 40, |byte| byte.is_ascii_graphic()), Syntax::Loose)?;
    is_credential(&bytes[word.clone()], Role::Password, Syntax::Loose).then_some(word)
}

/// The password of plain words that begins with `word`, if the statement ends with it.
fn stated_words(bytes: &[u8], word: Range<usize>, needs_copula: bool) -> Option<Range<usize>> {
    let quote = before(bytes, word.start);
    if let Some(groups) = plain_words::app_password(bytes, word.start) {
        return Some(groups);
    }
    if is_quote(quote) && at(bytes, word.end) == b' ' {
        let phrase = word.start..skip(bytes, word.start, LONG_VALUE, |byte| byte != quote && byte != b'\n');
        return (at(bytes, phrase.end) == quote && plain_words::is_phrase(&bytes[phrase.clone()])).then_some(phrase);
    }
    let rest = &bytes[skip(bytes, word.end, 2, |byte| is_quote(byte) || byte == b' ')..];
    let rest = rest.strip_prefix("」".as_bytes()).unwrap_or(rest);
    let is_last = if needs_copula {
        ["です", "だよ", "입니다", "이에요", "예요", "이야", "야", "이고"]
            .iter()
            .any(|end| rest.starts_with(end.as_bytes()))
    } else {
        // A manual's line may end anywhere, so a break does not end the statement.
        matches!(rest, [] | [b'.' | b',', ..] | [b'\n'])
    };
    (is_last && plain_words::is_word(&bytes[word.clone()])).then_some(word)
}

impl Search<'_> {
    /// Reads the `user / password` that comes soon after `start`.
    pub(super) fn read_login(&mut self, start: usize) {
        let bytes = self.bytes;
        let line = start..skip(bytes, start, LOGIN_REACH, |byte| byte != b'\n');
        if let Some(password) =
            line.filter(|&index| bytes[index] == b'/').find_map(|slash| password_of_pair(bytes, slash))
        {
            self.suspect("password", password);
        }
    }
}

fn password_of_pair(bytes: &[u8], slash: usize) -> Option<Range<usize>> {
    let gap = usize::from(before(bytes, slash) == b' ' && at(bytes, slash + 1) == b' ');
    let user = skip_back(bytes, slash - gap, 40, |byte| Alphabet::Dotted.has(byte) || byte == b'@');
    if slash - gap - user < 2 || !bytes[user].is_ascii_alphabetic() || before(bytes, user) == b'/' {
        return None;
    }
    let (mut password, _) =
        read_value(&bytes[..bytes.len().min(slash + LOGIN_REACH)], slash + 1 + gap, Syntax::Setting)?;
    // Oracle's logins go on with `@database`.
    if contains_any(line_before(bytes, user, 8), "sqlplus,thin:") {
        password.end = password.clone().rfind(|&index| bytes[index] == b'@').unwrap_or(password.end);
    }
    let value = &bytes[password.clone()];
    // With no blanks around the slash, it is more often a path.
    let syntax = if gap == 1 { Syntax::Announced } else { Syntax::Loose };
    let is_another_user = value.starts_with(&bytes[user..user + 2]);
    let is_plausible = is_strong(value) && !is_another_user && !contains_any(value, "/,=");
    (is_plausible && is_credential(value, Role::Password, syntax)).then_some(password)
}

/// Whether `value` meets the usual rules for a password, which names such as `web3auth` do not.
fn is_strong(value: &[u8]) -> bool {
    let others = value.iter().filter(|byte| !byte.is_ascii_alphabetic()).count();
    (8..=24).contains(&value.len()) && value.iter().any(u8::is_ascii_lowercase) && (others >= 2 || is_random(value))
}

/// Whether `name` follows a `login` and its value.
fn is_in_netrc(bytes: &[u8], name: &Range<usize>) -> bool {
    let lead = &bytes[name.start.saturating_sub(60)..name.start];
    lead.rsplit(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).nth(1) == Some(b"login")
}
