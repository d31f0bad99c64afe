//! One settings file: its exact text, its value, and where in the text each value stands.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use serde_json::Value;

use super::splice;
use crate::sys::files;
use crate::sys::files::Encoding;
use crate::sys::json::{without_comments, without_lone_surrogates};

#[derive(Clone, Debug)]
pub struct Document {
    pub text: String,
    /// `{}` for an empty file, and null for one with a syntax error.
    pub value: Value,
    pub syntax_error: Option<SyntaxError>,
    /// The client reads bytes that are not text as U+FFFD, and so does this; writing it back would lose them.
    pub is_lossy: bool,
    pub allows_comments: bool,
    encoding: Encoding,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

/// A line and a column, both from 1.
pub struct Position(pub usize, pub usize);

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.0, self.1)
    }
}

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Document {
    /// A file that does not exist reads as an empty one.
    pub fn parse(bytes: &[u8]) -> Document {
        Document::parse_as(bytes, false)
    }

    pub fn parse_as(bytes: &[u8], allows_comments: bool) -> Document {
        let (text, charset, malformed) = encoding_rs::UTF_8.decode(bytes);
        let mut document = Document::from_text(text.into_owned(), Encoding::of(bytes), allows_comments);
        document.is_lossy = malformed;
        if charset == encoding_rs::UTF_16BE || document.text.contains('\0') {
            document.reject("this is not UTF-8, nor UTF-16LE with a byte order mark; save the file as UTF-8");
        }
        document
    }

    /// A `value` that was read from `text` in another syntax. It can be examined, but not edited.
    pub fn of_other_syntax(text: String, value: Result<Value, String>) -> Document {
        let syntax_error = value.as_ref().err().map(|cause| SyntaxError { offset: 0, cause: cause.clone() });
        Document {
            text,
            value: value.unwrap_or_default(),
            syntax_error,
            is_lossy: true,
            allows_comments: false,
            encoding: Encoding::Utf8,
        }
    }

    /// Marks the document as one that cannot be read at all.
    pub fn reject(&mut self, cause: &str) {
        self.value = Value::Null;
        self.syntax_error = Some(SyntaxError { offset: 0, cause: cause.to_owned() });
    }

    /// About as many bytes as the file has.
    pub fn size(&self) -> usize {
        self.text.len() * if self.encoding == Encoding::Utf16Le { 2 } else { 1 }
    }

    fn from_text(text: String, encoding: Encoding, allows_comments: bool) -> Document {
        let readable = without_lone_surrogates(&text);
        let readable = if allows_comments { without_comments(&readable).into() } else { readable };
        let parsed = serde_json::from_str(if readable.trim().is_empty() { "{}" } else { &readable });
        let (value, syntax_error) = match parsed {
            Ok(value) => (value, None),
            Err(error) => (Value::Null, Some(explain(&readable, &error))),
        };
        Document { text, value, syntax_error, is_lossy: false, allows_comments, encoding }
    }

    /// The same file with other text.
    pub fn with_text(&self, text: String) -> Document {
        Document::from_text(text, self.encoding, self.allows_comments)
    }

    pub fn is_plain_utf8(&self) -> bool {
        self.encoding == Encoding::Utf8
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    /// Splices `patch` into the text, and checks that the result means what the patch asked for.
    pub fn patched(&self, patch: &[PatchOperation]) -> Result<Document> {
        let mut expected = self.value.clone();
        json_patch::patch_unsafe(&mut expected, patch)?;
        let has_no_value =
            self.text.trim().is_empty() || self.allows_comments && without_comments(&self.text).trim().is_empty();
        let padded = format!("{}\n{{}}\n", self.text.trim_end());
        let text = if has_no_value { padded.trim_start() } else { &self.text };
        let spliced = with_syntax(text, |root| splice::apply(text, root, patch)).flatten();
        let result = self.with_text(spliced.unwrap_or_default());
        ensure!(result.value == expected, "the edit would not give the intended settings; this is a fault in hookctl");
        Ok(result)
    }

    pub fn has_comment_in(&self, pointer: &Pointer) -> bool {
        self.allows_comments
            && self.locate([pointer]).into_iter().any(|at| without_comments(&self.text[at.clone()]) != self.text[at])
    }

    /// Where each of `pointers` stands: a member from its key on, or else the nearest value that holds it.
    pub fn locate<'p>(&self, pointers: impl IntoIterator<Item = &'p Pointer>) -> Vec<Range<usize>> {
        let mut pointers = pointers.into_iter();
        let found = with_syntax(&self.text, |root| pointers.by_ref().map(|pointer| locate(root, pointer)).collect());
        found.unwrap_or_else(|| pointers.map(|pointer| self.search(pointer)).map(|at| at..at).collect())
    }

    /// Where there is no JSON syntax to go by: the offset of each key after the one before, and then of the value.
    fn search(&self, pointer: &Pointer) -> usize {
        let value = self.value.pointer(pointer.as_str()).unwrap_or_default();
        let start = value.as_str().or(value["command"].as_str()).and_then(|text| text.lines().next());
        let keys = pointer.tokens().map(|token| format!("{}:", token.decoded()));
        keys.chain(start.map(str::to_owned)).fold(0, |at, text| at + self.text[at..].find(&text).unwrap_or(0))
    }

    pub fn position(&self, offset: usize) -> Position {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        Position(before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

/// Calls `read` with the syntax tree of `text`, taken leniently. `None` if there is none.
pub fn with_syntax<T>(text: &str, read: impl FnOnce(&ast::Value) -> T) -> Option<T> {
    let readable = without_lone_surrogates(text);
    let root = jsonc_parser::parse_to_ast(&readable, &Default::default(), &ParseOptions::default()).ok()?.value?;
    Some(read(&root))
}

/// The member that counts, which of several with one name is the last.
pub fn member<'a, 'text>(value: &'a ast::Value<'text>, name: &str) -> Option<&'a ast::ObjectProp<'text>> {
    value.as_object()?.properties.iter().rfind(|member| member.name.as_str() == name)
}

fn locate(root: &ast::Value, pointer: &Pointer) -> Range<usize> {
    let (mut value, mut range) = (root, root.range());
    for token in pointer.tokens() {
        let name = token.decoded();
        if let Some(member) = member(value, &name) {
            (value, range) = (&member.value, member.range());
        } else if let Some(item) = value.as_array().and_then(|array| array.elements.get(name.parse::<usize>().ok()?)) {
            (value, range) = (item, item.range());
        } else {
            break;
        }
    }
    range.start..range.end
}

/// serde_json decides what is JSON; the other parser names the causes that people meet, such as comments.
fn explain(text: &str, error: &serde_json::Error) -> SyntaxError {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
    match jsonc_parser::parse_to_ast(text, &Default::default(), &STRICT) {
        Err(named) if named.range().start <= offset + 1 => {
            SyntaxError { offset: named.range().start, cause: named.kind().to_string().to_lowercase() }
        }
        _ => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            SyntaxError { offset, cause: cause.replace("recursion limit exceeded", "nested more than 127 levels deep") }
        }
    }
}

/// A settings file in JSON, comments allowed; null where it cannot be read.
pub fn read_json(path: &Path) -> Value {
    files::read(path, files::SIZE_LIMIT).map(|bytes| Document::parse_as(&bytes, true).value).unwrap_or_default()
}
