use std::collections::HashSet;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use crate::client::Source;
use crate::doctor::check::Check;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity};
use crate::store::document::with_syntax;

pub const CHECK: Check = Check {
    name: "duplicate-key",
    about: "An object has two members of one name. The client keeps the last and says nothing.",
    bad: r#"{"hooks": {"Stop": [A], "Stop": [B]}}"#,
    good: r#"{"hooks": {"Stop": [A, B]}}"#,
    find,
};

fn find<'a>(exam: &'a Exam<'a>) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for source in exam.sources.0.iter().filter(|source| source.document.syntax_error.is_none()) {
        with_syntax(&source.document.text, |root| search(root, source, &mut findings));
    }
    findings
}

fn search<'a>(value: &ast::Value, source: &'a Source, findings: &mut Vec<Finding<'a>>) {
    value.as_array().iter().flat_map(|array| &array.elements).for_each(|item| search(item, source, findings));
    let mut later = HashSet::new();
    for member in value.as_object().iter().flat_map(|object| object.properties.iter().rev()) {
        let name = member.name.as_str();
        if later.insert(name) {
            search(&member.value, source, findings);
            continue;
        }
        let lost = &source.document.text[member.value.start()..member.value.end()];
        let loses_hooks = (name == "hooks" || crate::client::event::is_known(name)) && lost.contains("\"type\"");
        let finding = Finding::new(
            Severity::error_if(loses_hooks),
            Place::Offset(source, member.start()),
            format!("`{name}` is written again further down"),
        );
        let consequence = if loses_hooks { "the hooks under this one never run" } else { "this value is ignored" };
        findings.push(finding.so(consequence).advise("merge the two into one"));
    }
}
