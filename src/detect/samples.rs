//! Values that somebody made up for a test or a manual.

use super::finding::{Class, Finding};
use super::text::{before, contains_any, is_quote};
use super::{personal, secrets};

/// How far from a value the signs of a test count, in bytes.
const REACH: usize = 1200;

const SIGNS_OF_A_TEST: &str = "assert,expect(,require.,func test,def test,describe(,describe ',describe \", it(, it ', it \",\
    \tit(, test(,\ntest(, test ', test \",#[test],@test,testing.t,pytest,fixture,t.run(,t.fatal,t.error,mock,fill_in ,rspec";

/// Whether the value is so weak that nothing is lost where a test or a manual shows it.
pub fn is_guessable(text: &str, finding: &Finding) -> bool {
    let value = text[finding.range.clone()].as_bytes();
    match finding.class {
        Class::Secret => !finding.certain && secrets::is_guessable(value),
        Class::Personal => finding.kind == "email" && personal::is_stock_address(value),
        Class::Word => false,
    }
}

/// Whether it is a sample in any file or output. What the user types is still stopped, since it is theirs to say.
pub fn is_made_up(text: &str, finding: &Finding) -> bool {
    finding.kind == "email" && personal::is_made_up_address(text[finding.range.clone()].as_bytes())
}

/// Whether it is weak, and the text itself shows that it belongs to a test.
pub(super) fn is_of_a_test(text: &str, finding: &Finding) -> bool {
    let (bytes, range) = (text.as_bytes(), &finding.range);
    let (value, around) =
        (&bytes[range.clone()], &bytes[range.start.saturating_sub(REACH)..bytes.len().min(range.end + REACH)]);
    let is_literal = is_quote(before(bytes, range.start));
    let names_itself = || contains_any(value, "pass,secret,token") && !value.iter().any(u8::is_ascii_uppercase);
    let says_so =
        || ["test", "new", "old", "wrong", "invalid", "mock"].iter().any(|it| value.starts_with(it.as_bytes()));
    is_guessable(text, finding)
        && (names_itself() && (says_so() || is_literal && contains_any(around, "@example."))
            || is_literal && contains_any(around, SIGNS_OF_A_TEST))
}
