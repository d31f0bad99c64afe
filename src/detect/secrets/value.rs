//! Whether a named value is a credential, or only a placeholder, a reference or a word.

use super::randomness::{has_both_cases, is_patterned, is_random, is_wordy, variety};
use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::base64;
use crate::detect::text::{self, at, contains_any};

/// What a name promises, and so how random its value has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Chosen by a person: any word with a digit in it will do.
    Password,
    /// Chosen by a person or by a machine.
    Secret,
    /// Made by a machine.
    Token,
    /// `key` with nothing to say of which kind: as often that of a map or a cache.
    Key,
    /// A word such as `auth` or `session`, which comes before ids and hashes too.
    Hint,
}

/// How a value is tied to its name, which says how much else it could be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `NAME=value`, or the password of a URL or a command: nothing but a literal.
    Setting,
    /// A string literal.
    Quoted,
    /// Unquoted: a literal in YAML, a variable in code.
    Bare,
    /// After `Bearer`, `Basic` or the like.
    Scheme,
    /// Under its name, in a table or on the next line.
    Cell,
    /// In a sentence, after "is" or the like.
    Announced,
    /// Merely next to its name.
    Loose,
}

pub fn is_credential(value: &[u8], role: Role, syntax: Syntax) -> bool {
    if value.len() < if role == Role::Password { 4 } else { 8 } || !value.is_ascii() {
        return false;
    }
    if !matches!(role, Role::Key | Role::Hint) && syntax != Syntax::Loose && is_scrambled(value) {
        return !is_placeholder(value);
    }
    let looks_right = match (role, syntax) {
        (_, Syntax::Scheme) => is_token(value, 10) || is_basic_login(value),
        (Role::Password, _) => is_password(value, syntax),
        (Role::Secret, Syntax::Setting | Syntax::Quoted) => {
            is_token(value, 8) || value.len() >= 10 && is_password(value, syntax)
        }
        (Role::Key | Role::Hint, Syntax::Loose) => false,
        (_, Syntax::Loose) => is_token(value, 16) && !is_uuid(value),
        (Role::Secret | Role::Token, Syntax::Cell) => is_token(value, 12),
        (Role::Token, Syntax::Setting | Syntax::Quoted) if Alphabet::Digit.has_all(value) => {
            value.len() >= 16 && !is_patterned(value)
        }
        (Role::Token, Syntax::Bare) => is_token(value, 8),
        (Role::Secret | Role::Token, _) => is_token(value, 8) || value.len() >= 10 && is_password(value, Syntax::Loose),
        (Role::Key, _) => is_token(value, 16) && !is_lookup_key(value),
        (Role::Hint, _) => {
            is_token(value, 16) && !is_lookup_key(value) && !is_commit_id(value) || is_basic_login(value)
        }
    };
    looks_right && !is_placeholder(value) && !is_reference(value) && !is_public_value(value)
}

/// Whether `value` is made by a machine, or typed to look so.
fn is_token(value: &[u8], min_length: usize) -> bool {
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let is_short_word = value.len() < 16 && !(has_digit && Alphabet::Any64.has_all(value));
    if value.len() < min_length || is_short_word || value.contains(&b' ') || is_camel_case(value) {
        return false;
    }
    let core = value.split(|&byte| !Alphabet::Base64.has(byte)).max_by_key(|part| part.len()).unwrap_or(value);
    let is_mixed = core.iter().any(u8::is_ascii_digit) && core.iter().any(u8::is_ascii_alphabetic);
    let is_typed =
        || is_mixed && (8..60).contains(&variety(core)) && !is_wordy(core) && (core.len() >= 20 || !is_patterned(core));
    let is_word = |part: &&[u8]| part.len() >= 3 && part.iter().all(u8::is_ascii_lowercase) && !is_random(part);
    let is_name = || value.split(|byte| b"-_.".contains(byte)).filter(is_word).count() >= 2 && !has_both_cases(value);
    (core.len() >= 16 && (is_random(core) || is_typed()) || is_random(value) && !is_name()) && !is_code(value)
}

/// Whether `value` was drawn from letters, digits and symbols. Such a password looks like code or a template by chance.
fn is_scrambled(value: &[u8]) -> bool {
    // Expressions are full of brackets and operators, but seldom have two of these.
    let rare_symbols = || b"!@#%^&*~".iter().filter(|symbol| value.contains(symbol)).count();
    (12..=64).contains(&value.len())
        && !Alphabet::Token.has_all(value)
        && rare_symbols() >= 2
        && variety(value) >= (value.len() * 3 / 4).min(26)
        && is_random(value)
        && !contains_any(value, r#" ,\,",',a-z,0-9,://,${"#)
}

/// Whether `value` is a name such as `AwsSdkSigV4Signer`, whose abbreviations read as random until its last word.
fn is_camel_case(value: &[u8]) -> bool {
    let last = text::word_before(value, value.len(), 0);
    value.len() < 32 && Alphabet::Word.has_all(value) && last.len() >= 5 && has_both_cases(last) && is_wordy(last)
}

/// Whether `value` is a UUID, or a hash with a label such as `user:` or `linux-node-`.
pub fn is_lookup_key(value: &[u8]) -> bool {
    let label_end = value.iter().rposition(|byte| b":-/".contains(byte));
    label_end.is_some_and(|end| value.len() - end > 12 && Alphabet::Hex.has_all(&value[end + 1..]))
}

fn is_commit_id(value: &[u8]) -> bool {
    value.len() == 40 && Alphabet::Hex.has_all(value)
}

/// Whether a person could have chosen `value` as a password, given what else it could be.
fn is_password(value: &[u8], syntax: Syntax) -> bool {
    let is_stand_in = words::is_dummy(value.strip_suffix(b"!").unwrap_or(value));
    // `String?` and `String!` are types.
    let is_type =
        matches!(value.split_last(), Some((b'?' | b'!', name)) if syntax == Syntax::Bare && is_type_name(name));
    if is_stand_in || is_type || value.contains(&b' ') || value.len() > 128 && !is_random(value) {
        return false;
    }
    if !value.iter().any(u8::is_ascii_alphabetic) {
        let is_long_enough = match syntax {
            Syntax::Setting | Syntax::Announced => true,
            Syntax::Loose => false,
            _ => value.len() >= 6,
        };
        return is_long_enough && Alphabet::Digit.has_all(value) && !is_patterned(value);
    }
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let has_symbol = value.iter().any(|byte| b"!@#$%^&*+?~".contains(byte));
    let is_name = || !has_symbol && value.iter().any(|byte| b"_.-/:".contains(byte)) && !is_random(value);
    let is_mixed = value.len() >= 6 && (has_digit || has_symbol && (has_both_cases(value) || syntax == Syntax::Quoted));
    let is_drawn = (value.len() >= 12 || value.len() >= 8 && syntax == Syntax::Quoted) && is_random(value);
    let looks_chosen = match syntax {
        Syntax::Setting => {
            let is_word = value.len() >= 6 && !is_name() && !text::words(value).any(words::is_dummy);
            return (is_mixed || is_drawn || is_word) && !is_call(value);
        }
        Syntax::Quoted => {
            let is_phrase = has_both_cases(value) || value.len() >= 10 && value.contains(&b'-');
            let is_word = value.len() >= 8
                && value.iter().all(u8::is_ascii_lowercase)
                && !contains_any(value, "pass,secret,test");
            is_drawn || is_word || is_mixed && (is_phrase || !is_name()) && !is_variable(value)
        }
        Syntax::Loose => {
            let is_jumbled = has_both_cases(value) && (has_digit || is_drawn) && is_random(value);
            value.len() >= 8 && (has_digit && has_symbol || is_jumbled)
        }
        _ => is_drawn || is_mixed && !is_name() && !is_variable(value),
    };
    looks_chosen && !is_code(value)
}

fn is_type_name(name: &[u8]) -> bool {
    name.iter().all(u8::is_ascii_alphabetic)
        && text::words(name).any(|it| words::is_code_word(it) || words::is_password(it))
}

/// Whether `value` is a name such as `password2`, `newPwd1` or `sha256`.
fn is_variable(value: &[u8]) -> bool {
    let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_coded = |word| words::is_password(word) || words::is_credential(word);
    let is_technical = text::words(value).next().is_some_and(words::is_technical);
    Alphabet::Word.has_all(value)
        && (digits == 1 && text::words(value).any(is_coded) || is_technical && (value.len() < 12 || !is_random(value)))
}

/// Whether `value` is an expression: a call, a member or a pattern.
fn is_code(value: &[u8]) -> bool {
    // Keys drawn from all of ASCII hold every operator sooner or later.
    if Alphabet::Url.has_all(value) || variety(value) >= 36 && is_random(value) {
        return false;
    }
    let is_member = value.contains(&b'.')
        && !value[0].is_ascii_digit()
        && Alphabet::Dotted.has_all(&value[1..])
        && value.split(|&byte| byte == b'.').all(|part| part.len() < 40 && !is_random(part));
    is_call(value)
        || is_member
        || contains_any(&value[..value.len().min(64)], r"::,->,=>,a-z],0-9],\d,\w,\s,\x,.*,(),&&,||")
}

/// Whether `value` begins with a name and an opening bracket.
fn is_call(value: &[u8]) -> bool {
    let start = usize::from(matches!(value[0], b'&' | b'*' | b'!' | b'@'));
    let end = text::skip(value, start, 80, |byte| Alphabet::Dotted.has(byte) || byte == b'$');
    matches!(at(value, end), b'(' | b'[' | b'<' | b'{')
        && (end == 0 || end > 2 && (is_wordy(&value[..end]) || is_method(&value[..end])))
}

/// `uuid.Must` or `hkdf.New`, whose first part is no word.
fn is_method(name: &[u8]) -> bool {
    name.contains(&b'.') && name.iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b'.')
}

/// Whether `value` stands in for a credential.
pub fn is_placeholder(value: &[u8]) -> bool {
    let value = &value[..value.len().min(256)];
    let has_run = |fillers: &[u8], length: usize| {
        value.chunk_by(|a, b| a == b).any(|run| run.len() >= length && fillers.contains(&run[0]))
    };
    has_run(b"*.", 3)
        || has_run(b"xX#?", if value.len() < 12 { 3 } else { 5 })
        || has_run(b"0", (value.len() * 2 / 3).max(4))
        || text::words(value)
            .any(|word| words::is_placeholder(word) && (word.len() > 4 || !is_random(value) || value.len() < 24))
        || text::starts_with(value, b"your")
        || value.windows(7).any(|word| word == b"EXAMPLE")
}

/// Whether `value` says where a credential is: a variable, a template, a path or an address.
pub fn is_reference(value: &[u8]) -> bool {
    let is_variable_name =
        |name: &[u8]| Alphabet::Dotted.has_all(name) && !(has_both_cases(name) && name.iter().any(u8::is_ascii_digit));
    let head = &value[..value.len().min(64)];
    let is_path = || {
        value
            .split(|&byte| byte == b'/' || byte == b'\\')
            .filter(|part| {
                part.len() > 2 && Alphabet::Dotted.has_all(part) && !has_both_cases(&part[1..]) && !is_random(part)
            })
            .count()
            >= 2
    };
    match value {
        [b'$', b'{' | b'(', ..] | [b'%', b'(' | b'{' | b's', ..] | [b'{' | b'<' | b'[', ..] | [b'%', .., b'%'] => true,
        [b'$' | b'@' | b':' | b'&' | b'*', name @ ..] if is_variable_name(name) => true,
        [b'$', name @ ..]
            if name.split(|byte| *byte == b'/').all(|part| is_variable_name(part) && !part.is_empty()) =>
        {
            true
        }
        // A password's hash, in the form of crypt(3).
        [b'$', _, b'$', ..] | [b'$', b'2', _, b'$', ..] => true,
        [b'/' | b'.' | b'~', ..] if !is_random(value) => true,
        _ => {
            let is_constant = value.contains(&b'_')
                && value.iter().all(|&byte| Alphabet::Upper.has(byte) || byte == b'_')
                && !is_random(value);
            let has_mark =
                || contains_any(head, "://,@<,${,{{,#{,{},%s,$env:,.env.,arn:,$argon2,pbkdf2,vault:,enc[,enc(");
            is_constant || !Alphabet::Url.has_all(value) && (is_path() || has_mark())
        }
    }
}

/// Whether `value` is meant to be seen: a public key, a digest, a coin's or a file's address, or a date.
pub fn is_public_value(value: &[u8]) -> bool {
    const PREFIXES: &str = "pk_live_ pk_test_ cs_live_ cs_test_ AAAAB3Nza AAAAC3Nza AAAAE2Vj MIIBIjAN MIGfMA0 MFkwEwYH \
        age1 sha1- sha256- sha256: sha384- sha512- SHA256: bafy bafk bc1q bc1p";
    let is_date = value.len() >= 10 && Alphabet::Digit.has_all(&value[..4]) && value[4] == b'-' && value[7] == b'-';
    let is_ipfs_address = value.len() == 46 && value.starts_with(b"Qm");
    let is_ethereum_address = value.strip_prefix(b"0x").is_some_and(is_commit_id);
    is_date
        || is_ipfs_address
        || is_ethereum_address
        || value.len() >= 16 && PREFIXES.split(' ').any(|prefix| value.starts_with(prefix.as_bytes()))
}

/// Whether `value` is `user:password` in base64.
fn is_basic_login(value: &[u8]) -> bool {
    if !(8..=256).contains(&value.len()) || !value.len().is_multiple_of(4) || !has_both_cases(value) {
        return false;
    }
    let Some(login) = base64::decode(value).filter(|login| base64::is_text(login)) else { return false };
    login
        .splitn(2, |&byte| byte == b':')
        .nth(1)
        .is_some_and(|password| password.len() >= 4 && !words::is_dummy(password) && password != b"open sesame")
}

pub fn is_uuid(value: &[u8]) -> bool {
    value.len() == 36 && [8, 13, 18, 23].iter().all(|&dash| value[dash] == b'-') && Alphabet::Hex.has_all(&value[24..])
}
