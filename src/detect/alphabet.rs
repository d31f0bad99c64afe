//! Sets of ASCII characters. The build script reads this file too.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Digit,
    Hex,
    /// Capitals and digits.
    Upper,
    /// Small letters and digits.
    Lower,
    Alnum,
    /// Letters, digits and `_`.
    Word,
    /// Letters, digits, `_` and `-`.
    Url,
    /// Letters, digits, `_`, `-` and `.`.
    Dotted,
    /// Letters, digits, `+` and `/`.
    Base64,
    /// Both kinds of base64 together.
    Any64,
    /// All that may occur inside a provider's token.
    Token,
}

/// For each byte, a bit for each alphabet that holds it.
static MEMBERS: [u16; 256] = {
    let mut members = [0; 256];
    let mut cell = 0;
    while cell < 256 * Alphabet::ALL.len() {
        let (alphabet, byte) = (Alphabet::ALL[cell / 256], cell % 256);
        members[byte] |= (alphabet.defines(byte as u8) as u16) << alphabet as u16;
        cell += 1;
    }
    members
};

impl Alphabet {
    pub const ALL: [Self; 11] = {
        use Alphabet::*;
        [Digit, Hex, Upper, Lower, Alnum, Word, Url, Dotted, Base64, Any64, Token]
    };

    const fn defines(self, byte: u8) -> bool {
        match self {
            Self::Digit => byte.is_ascii_digit(),
            Self::Hex => byte.is_ascii_hexdigit(),
            Self::Upper => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::Lower => byte.is_ascii_lowercase() || byte.is_ascii_digit(),
            Self::Alnum => byte.is_ascii_alphanumeric(),
            Self::Word => byte.is_ascii_alphanumeric() || byte == b'_',
            Self::Url => Self::Word.defines(byte) || byte == b'-',
            Self::Dotted => Self::Url.defines(byte) || byte == b'.',
            Self::Base64 => byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/',
            Self::Any64 => Self::Url.defines(byte) || Self::Base64.defines(byte),
            Self::Token => Self::Any64.defines(byte) || matches!(byte, b'.' | b':' | b'=' | b'~' | b'$' | b'!' | b'|'),
        }
    }

    #[inline]
    pub fn has(self, byte: u8) -> bool {
        MEMBERS[usize::from(byte)] & (1 << self as u16) != 0
    }

    pub fn has_all(self, bytes: &[u8]) -> bool {
        bytes.iter().all(|&byte| self.has(byte))
    }

    /// Where the run of this alphabet that begins at `start` ends.
    #[inline]
    pub fn run_end(self, bytes: &[u8], start: usize) -> usize {
        start + bytes[start..].iter().take_while(|&&byte| self.has(byte)).count()
    }
}

/// A word in any case as a number, by which the lists of `words.toml` are sorted. No listed word is 32 bytes long.
#[inline]
pub fn word_key(word: &[u8]) -> u64 {
    let mix = |key: u64, byte: &u8| (key ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0000_0100_0000_01b3);
    word.iter().take(32).fold(0xcbf2_9ce4_8422_2325, mix)
}
