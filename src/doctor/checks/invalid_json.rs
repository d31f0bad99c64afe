use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::client::{Origin, Source};
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Fix, Place};
use crate::store::document::with_syntax;

pub const CHECK: Check = Check {
    name: "invalid-json",
    about: "The file is not JSON as the client reads it: no comments, no trailing commas, no single quotes; UTF-8, \
        or UTF-16LE with a byte order mark.",
    bad: r#"{"model": "opus", /* mine */ "hooks": {},}"#,
    good: r#"{"model": "opus", "hooks": {}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let finding = |source: &'a Source| {
        let error = source.document.syntax_error.as_ref()?;
        let position = source.document.position(error.offset);
        let finding = Finding::error(Place::Offset(source, error.offset), format!("{} ({position})", error.cause));
        if matches!(source.origin, Origin::Definition(_)) {
            return Some(finding.so("its hooks do not run").advise("check the indentation, and quote each command"));
        }
        Some(
            finding
                .drops_file(source)
                .advise("make it plain JSON")
                .fixed_by(without_trailing_commas(source).map(Fix::Text)),
        )
    };
    exam.sources.0.iter().filter_map(finding).collect()
}

/// `None` unless that alone makes the file valid.
fn without_trailing_commas(source: &Source) -> Option<String> {
    let text = &source.document.text;
    let mut commas = Vec::new();
    with_syntax(text, |root| collect(root, text, &mut commas))?;
    let starts = [0].into_iter().chain(commas.iter().map(|comma| comma + 1));
    let mended: String =
        starts.zip(commas.iter().copied().chain([text.len()])).map(|(start, end)| &text[start..end]).collect();
    (!commas.is_empty() && source.document.with_text(mended.clone()).value.is_object()).then_some(mended)
}

fn collect(value: &ast::Value, text: &str, commas: &mut Vec<usize>) {
    let children: Vec<&ast::Value> = match value {
        ast::Value::Object(object) => object.properties.iter().map(|member| &member.value).collect(),
        ast::Value::Array(array) => array.elements.iter().collect(),
        _ => return,
    };
    children.iter().for_each(|child| collect(child, text, commas));
    commas.extend(children.last().and_then(|last| Some(last.end() + text[last.end()..value.end()].find(',')?)));
}
