//! Words such as "phone" or マイナンバー, which say what an unformatted number beside or below them is.

use std::cell::OnceCell;
use std::ops::Range;

use super::words;
use crate::detect::alphabet::Alphabet;
use crate::detect::keywords::Keywords;
use crate::detect::table::Tables;
use crate::detect::text::{self, is_word_break, skip, skip_back};

/// How far after its label a number may begin, in bytes.
const REACH: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Phone,
    Card,
    Iban,
    Ssn,
    MyNumber,
    Rrn,
}

static WORDS: Keywords<Label, 7> = Keywords::new([
    (
        Label::Phone,
        "phone,phones,phonenumber,telephone,cellphone,tel,mobile,cell,fax,call me,call us,\
         reached on,reached at,reach me,contact,whatsapp,sms,msisdn",
    ),
    (Label::Phone, "電話,携帯,連絡先,전화,휴대폰,핸드폰,연락처"),
    (Label::Card, "card,creditcard,cardnumber,cc_num,cc_number,ccn,pan,visa,mastercard,amex,カード,クレカ,카드"),
    (Label::Iban, "iban"),
    (
        Label::Ssn,
        "ssn,social is,tax id,tax_id,taxid,taxpayer,tin,social security,social_security,socialsecurity,社会保障,사회보장",
    ),
    (
        Label::MyNumber,
        "my number,my_number,my-number,mynumber,individual number,individual_number,マイナンバー,個人番号,마이넘버",
    ),
    (Label::Rrn, "rrn,resident,jumin,주민,외국인등록,住民登録"),
]);

/// The labels of a text. They are looked for only once a number needs one.
pub struct Labels<'a> {
    bytes: &'a [u8],
    /// Where a labelled number may begin, in order.
    places: OnceCell<Vec<(Range<usize>, Label)>>,
}

impl<'a> Labels<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, places: OnceCell::new() }
    }

    /// Whether the number that begins at `start` has `label`.
    pub fn has(&self, start: usize, label: Label) -> bool {
        let places = self.places.get_or_init(|| find_places(self.bytes));
        let earlier = &places[..places.partition_point(|(place, _)| place.start <= start)];
        earlier.iter().rev().take(3).any(|(place, found)| *found == label && place.contains(&start))
    }
}

fn find_places(bytes: &[u8]) -> Vec<(Range<usize>, Label)> {
    let mut places = Vec::new();
    let mut tables = Tables::default();
    WORDS.find(bytes, |label, word| {
        if bytes[word.start].is_ascii() && !(is_word_break(bytes, word.start) && is_word_break(bytes, word.end)) {
            return;
        }
        let in_name = |byte: u8| Alphabet::Word.has(byte) || !byte.is_ascii() && byte != 0xe2;
        let name = skip_back(bytes, word.start, 24, in_name)..skip(bytes, word.end, 24, in_name);
        // In a name, `cell` is more often that of a table.
        let is_cell = bytes[word.clone()].eq_ignore_ascii_case(b"cell");
        if is_cell
            && text::words(&bytes[name.clone()]).count() > 1
            && !text::contains_any(&bytes[name.clone()], "phone,num,_no")
        {
            return;
        }
        // A label reaches the first number after it, on its own line or at the start of the next.
        let line_end = skip(bytes, word.end, REACH, |byte| !byte.is_ascii_digit() && byte != b'\n');
        let end = skip(bytes, line_end, 16, |byte| byte.is_ascii_whitespace());
        if text::words(&bytes[word.end..end]).any(words::is_other_number) {
            return;
        }
        places.push((word.end..end + 2, label));
        places.extend(tables.cells_under(bytes, name).into_iter().map(|cell| (cell, label)));
    });
    places.sort_by_key(|(place, _)| place.start);
    places
}
