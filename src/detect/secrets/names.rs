//! Which names announce a credential, and following one to its value.

use std::ops::Range;

use super::commands::secret_of_login;
use super::randomness::{has_both_cases, is_random};
use super::search::{Name, Search};
use super::value::{Role, Syntax, is_credential, is_uuid};
use super::{assignment, plain_words, sentence, words};
use crate::detect::alphabet::Alphabet;
use crate::detect::table::Tables;
use crate::detect::text::{self, at, before, is_word_break, skip, skip_back, word_before};

const MAX_NAME: usize = 48;

impl Role {
    /// What a name promises once `word` is added to it.
    fn followed_by(self, word: &[u8]) -> Self {
        match self {
            _ if words::is_stage(word) => self,
            _ if words::is_password(word) => Self::Password,
            Self::Secret if words::is_credential(word) => Self::Secret,
            _ if words::is_credential(word) => Self::Token,
            Self::Password | Self::Secret => Self::Token,
            Self::Token | Self::Key => Self::Key,
            Self::Hint => Self::Hint,
        }
    }
}

impl Search<'_> {
    /// Looks for the value of the name that holds `keyword`, and says how far it got.
    pub(super) fn follow_name(&mut self, role: Role, keyword: Range<usize>, tables: &mut Tables) -> usize {
        let bytes = self.bytes;
        let name = if bytes[keyword.start].is_ascii() {
            name_around(bytes, role, keyword.clone())
        } else {
            cjk_name(self.text, role, keyword.clone())
        };
        let Some(name) = name else { return keyword.end };
        let kind = if name.role == Role::Password { "password" } else { "generic-secret" };
        let is_verb = role == Role::Password && text::starts_with(&bytes[name.range.start..], b"pass ");
        if role == Role::Password && text::starts_with(&bytes[keyword.start..], b"pin") {
            return self.read_pin(&name);
        }
        let (mut read, mut has_value) = (name.range.end, false);
        if let Some((range, syntax)) = assignment::value_after(bytes, &name.range) {
            if let Some(secret) =
                secret_in(bytes, &name, range.clone(), syntax).filter(|_| !is_verb || syntax != Syntax::Loose)
            {
                let end = self.wrapped_end(&secret);
                self.suspect(if syntax == Syntax::Scheme { "authorization-header" } else { kind }, secret.start..end);
                return end;
            }
            has_value = syntax != Syntax::Loose && range.len() >= 16;
            // A long value may hold names of its own, but reading it again for each would take too long.
            if range.len() + 4 >= assignment::LONG_VALUE {
                read = range.end;
            }
        }
        for cell in tables.cells_under(bytes, name.range.clone()) {
            let value = &bytes[cell.clone()];
            let is_word =
                || name.role == Role::Password && value[0].is_ascii_lowercase() && plain_words::is_word(value);
            if is_credential(value, name.role, Syntax::Cell) || !value.is_empty() && is_word() {
                self.suspect(kind, cell);
            }
        }
        if matches!(name.role, Role::Password | Role::Secret)
            && !is_verb
            && let Some(range) =
                sentence::password_after(bytes, &name).or_else(|| sentence::password_before(bytes, &name.range))
        {
            self.suspect(kind, range);
        } else if name.role == Role::Password && !is_verb
            || name.role == Role::Token && words::is_login(&bytes[name.range.clone()])
        {
            self.read_login(name.range.end);
        }
        if !has_value {
            self.mentions.push_back(name);
        }
        read
    }

    /// Circuits have pins too, but those have small numbers or bit masks.
    fn read_pin(&mut self, name: &Name) -> usize {
        let nearby = &self.bytes[..self.bytes.len().min(name.range.end + 24)];
        if let Some((range, Syntax::Setting | Syntax::Quoted | Syntax::Bare)) =
            assignment::value_after(nearby, &name.range)
            && let value = &self.bytes[range.clone()]
            && value.len() <= 8
            && Alphabet::Digit.has_all(value)
            && !self.text[range.clone()].parse().is_ok_and(u32::is_power_of_two)
            && is_credential(value, Role::Password, Syntax::Setting)
        {
            self.suspect("password", range);
        }
        name.range.end
    }
}

/// The secret in what is given to `name`: all of it, the fallback after it, or the password of a login.
fn secret_in(bytes: &[u8], name: &Name, value: Range<usize>, syntax: Syntax) -> Option<Range<usize>> {
    if is_credential(&bytes[value.clone()], name.role, syntax) {
        return Some(value);
    }
    if name.role == Role::Password
        && let Some(words) = plain_words::assigned(bytes, &name.range, value.clone(), syntax)
    {
        return Some(words);
    }
    // Braces hold a template's variable, unless what they hold is random.
    if bytes[value.clone()].starts_with(b"{") {
        let inside = value.start + 1..Alphabet::Any64.run_end(&bytes[..value.end], value.start + 1);
        let is_drawn = inside.len() >= 16 && is_random(&bytes[inside.clone()]);
        return (is_drawn && is_credential(&bytes[inside.clone()], name.role, syntax)).then_some(inside);
    }
    // A UUID is the key of a record in `key` or `order_key`, and of a service in `acme_key`.
    let is_services_key = name.role == Role::Key && syntax != Syntax::Loose && name.range.len() > "key".len() + 2;
    if is_services_key && bytes[value.clone()].get(..36).is_some_and(is_uuid) {
        let is_records = text::words(&bytes[name.range.clone()]).any(words::is_thing);
        return (!is_records && Alphabet::Hex.has(bytes[value.end - 1]) && is_random(&bytes[value.clone()]))
            .then_some(value);
    }
    if let Some(fallback) = assignment::fallback_after(bytes, value.end) {
        return is_credential(&bytes[fallback.clone()], name.role, Syntax::Quoted).then_some(fallback);
    }
    let is_login = syntax != Syntax::Loose
        && bytes[value.clone()].contains(&b':')
        && text::words(&bytes[name.range.clone()]).last().is_some_and(words::is_login);
    is_login.then(|| secret_of_login(bytes, value, Syntax::Loose))?
}

/// The whole name that holds `keyword`, unless its other words say that it names something harmless.
pub fn name_around(bytes: &[u8], role: Role, keyword: Range<usize>) -> Option<Name> {
    // The cues for `code` and `appid` begin with the character before the word.
    let start = keyword.start + usize::from(!bytes[keyword.start].is_ascii_alphabetic());
    // The name of a folder or a domain has no value.
    let is_place = at(bytes, keyword.end) == b'/' && (role == Role::Hint || before(bytes, start) == b'.');
    if !is_word_break(bytes, keyword.end) || is_place {
        return None;
    }
    let (word, qualifier) = (&bytes[start..keyword.end], word_before(bytes, start, 1));
    let is_short = word.len() <= 4;
    // Few words end in "key", and a key's value has to be long and random anyway.
    let may_be_glued = || role == Role::Key && qualifier.len() >= 4 || words::is_glued(qualifier);
    if is_short && !is_word_break(bytes, start) && !may_be_glued() {
        return None;
    }
    let in_name = |byte: u8| Alphabet::Url.has(byte);
    let range = skip_back(bytes, start, MAX_NAME, in_name)..skip(bytes, keyword.end, MAX_NAME, in_name);
    let is_endless = in_name(before(bytes, range.start)) || in_name(at(bytes, range.end));
    let is_badge_or_verdict = bytes[..start].ends_with(b".svg?") || bytes[range.start..].starts_with(b"PASS: ");
    if is_endless || has_other_sense(role, word, qualifier) || is_badge_or_verdict {
        return None;
    }
    let mut role = match role {
        Role::Key if words::is_secret_key(qualifier) || words::is_provider(qualifier) => Role::Token,
        role => role,
    };
    for later in text::words(&bytes[keyword.end..range.end]) {
        if words::is_about(later) || words::is_identifier(later) && !words::is_secret_id(word) {
            return None;
        }
        role = role.followed_by(later);
    }
    let is_public = text::words(&bytes[range.start..start]).any(|word| text::starts_with(word, b"publi"));
    (!(is_public || is_short && is_in_random_data(bytes, start))).then_some(Name { range, role })
}

fn has_other_sense(role: Role, word: &[u8], qualifier: &[u8]) -> bool {
    match role {
        Role::Password => word.eq_ignore_ascii_case(b"pass") && words::is_other_pass(qualifier),
        Role::Secret => false,
        Role::Token => words::is_other_token(qualifier),
        Role::Key | Role::Hint => words::is_other_key(qualifier) || words::is_public(qualifier),
    }
}

/// Base64 spells short words by chance.
fn is_in_random_data(bytes: &[u8], index: usize) -> bool {
    let in_data = |byte: u8| Alphabet::Any64.has(byte);
    let around = &bytes[skip_back(bytes, index, 32, in_data)..skip(bytes, index, 32, in_data)];
    around.len() >= 32 && has_both_cases(around) && is_random(around)
}

fn cjk_name(text: &str, role: Role, keyword: Range<usize>) -> Option<Name> {
    let (lead, rest) = (text[..keyword.start].trim_end_matches(' '), &text[keyword.end..]);
    let is_part_of_word = match &text[keyword.clone()] {
        "キー" => rest.starts_with(|c| matches!(c, 'ァ'..='ヶ')),
        "키" => text[..keyword.start].ends_with(['쿠', '위', '패', '스']),
        "암호" => rest.starts_with('화'),
        _ => false,
    };
    if is_part_of_word || lead.ends_with("公開") || lead.ends_with("공개") {
        return None;
    }
    let is_qualified = words::is_secret_key(word_before(text.as_bytes(), keyword.start, 1))
        || ["アクセス", "シークレット", "認証", "액세스", "시크릿"].iter().any(|qualifier| lead.ends_with(qualifier));
    Some(Name { range: keyword, role: if role == Role::Key && is_qualified { Role::Token } else { role } })
}
