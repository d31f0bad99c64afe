//! The catalogues agree with each other, with the source, and with the templates.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use hookctl::detect::PERSONAL_KINDS;
use hookctl::hooks::catalog;
use hookctl::messages::{Language, Message, catalogue, kinds};
use regex::Regex;

use crate::is_translated;

type Names = BTreeSet<String>;

/// Each message by its id, an attribute as `ID.NAME`, and a term with its `-`.
struct Catalogue(BTreeMap<String, Pattern<&'static str>>);

impl Catalogue {
    fn of(language: Language) -> Catalogue {
        let resource = fluent_syntax::parser::parse(catalogue::source(language));
        let mut patterns = BTreeMap::new();
        for entry in resource.unwrap_or_else(|(_, errors)| panic!("{language:?}: {errors:?}")).body {
            let (id, value, attributes) = match entry {
                Entry::Message(it) => (it.id.name.to_owned(), it.value.unwrap(), it.attributes),
                Entry::Term(it) => (format!("-{}", it.id.name), it.value, it.attributes),
                _ => continue,
            };
            patterns.extend(attributes.into_iter().map(|it| (format!("{id}.{}", it.id.name), it.value)));
            assert!(patterns.insert(id.clone(), value).is_none(), "{language:?} has {id} twice");
        }
        Catalogue(patterns)
    }

    /// Its variables, each with its `$`, and the messages that it includes, through any number of steps.
    fn needs(&self, id: &str) -> Names {
        self.needs_of(self.0.get(id).unwrap_or_else(|| panic!("there is no message {id}")))
    }

    fn needs_of(&self, pattern: &Pattern<&str>) -> Names {
        let with_its_needs = |id: String| self.needs(&id).into_iter().chain([id]).collect();
        let of_inline = |inline: &InlineExpression<&str>| match inline {
            InlineExpression::VariableReference { id } => Names::from([format!("${}", id.name)]),
            InlineExpression::TermReference { id, .. } => with_its_needs(format!("-{}", id.name)),
            InlineExpression::MessageReference { id, attribute: None } => with_its_needs(id.name.to_owned()),
            InlineExpression::MessageReference { id, attribute: Some(it) } => {
                with_its_needs(format!("{}.{}", id.name, it.name))
            }
            _ => Names::new(),
        };
        let of_element = |element: &PatternElement<&str>| match element {
            PatternElement::TextElement { .. } => Names::new(),
            PatternElement::Placeable { expression: Expression::Inline(inline) } => of_inline(inline),
            PatternElement::Placeable { expression: Expression::Select { variants, .. } } => {
                variants.iter().flat_map(|variant| self.needs_of(&variant.value)).collect()
            }
        };
        pattern.elements.iter().flat_map(of_element).collect()
    }

    /// Those that show in its text. One that only picks a plural does not.
    fn variables(&self, id: &str) -> Names {
        self.needs(id).iter().filter_map(|name| name.strip_prefix('$')).map(str::to_owned).collect()
    }
}

/// The text of all files under `path`, without their comments and unit tests.
fn source(path: &str) -> String {
    let files = ignore::Walk::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    let texts = files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok());
    let left_out = Regex::new(r"(?m)^ *//.*|(?s)\nmod tests \{.*").unwrap();
    texts.map(|text| left_out.replace_all(&text, "").into_owned()).collect()
}

fn captures(pattern: &str, text: &str) -> Names {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Each built-in's description, and the help of each option that `init` may ask for.
fn of_manifests() -> Names {
    let mut ids = Names::new();
    for template in catalog::all().unwrap() {
        let (name, manifest) = (template.name, template.manifest);
        let asked = manifest.options.iter().filter(|(key, spec)| spec.ask || manifest.needs_one_of.contains(key));
        ids.extend(asked.map(|(key, _)| format!("hook-{name}.{key}")).chain([format!("hook-{name}")]));
    }
    ids
}

fn all_kinds() -> Names {
    let formats: toml::Table = source("templates/secret-guard/formats.toml").parse().unwrap();
    let lines = captures(r#"(?m)((?:suspect\(|kind: "|let kind = ).*)$"#, &source("src/detect"));
    let by_rule = captures(r#""([a-z-]+)""#, &String::from_iter(lines));
    let others = PERSONAL_KINDS.iter().map(|kind| kind.to_string()).chain(by_rule);
    formats.keys().cloned().chain(others).collect()
}

#[test]
fn every_message_is_in_every_language_with_the_same_variables() {
    let english = Catalogue::of(Language::English);
    let expected = Names::from_iter(english.0.keys().cloned().chain(of_manifests()));
    for language in [Language::Japanese, Language::Korean] {
        let other = Catalogue::of(language);
        let ids = Names::from_iter(other.0.keys().cloned());
        assert_eq!(Vec::from_iter(ids.symmetric_difference(&expected)), [""; 0], "{language:?}");
        for id in &ids {
            let variables = if english.0.contains_key(id) { english.variables(id) } else { Names::new() };
            assert_eq!(other.variables(id), variables, "{language:?} {id}");
        }
    }
}

#[test]
fn every_call_names_a_message_and_gives_it_its_variables() {
    let (english, code) = (Catalogue::of(Language::English), source("src"));
    let calls = Vec::from_iter(Regex::new(r#"message!\(\s*"([^"]+)""#).unwrap().captures_iter(&code));
    assert!(calls.len() > 150);
    for call in calls {
        let (mut depth, rest) = (0, &code[call.get(0).unwrap().end()..]);
        let with_depth = rest.chars().map(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            (letter, depth)
        });
        let outermost = with_depth.take_while(|(_, depth)| *depth >= 0).filter(|(_, depth)| *depth == 0);
        let given = captures(r",\s*(\w+)", &String::from_iter(outermost.map(|(letter, _)| letter)));
        assert!(given.is_superset(&english.variables(&call[1])), "{} is given only {given:?}", &call[1]);
    }
}

#[test]
fn every_harm_has_its_messages_and_no_message_is_unused() {
    let (english, code) = (Catalogue::of(Language::English), source("src"));
    let mut used = captures(r#"(?:message!|about)\(\s*"([a-z-]+)""#, &code);
    let harms = captures(r"\b(harm-[a-z-]+)", &(code + &source("templates/command-guard/commands.txt")));
    used.extend(harms.into_iter().flat_map(|id| [format!("{id}.safer"), id]));
    used.extend(all_kinds().iter().filter_map(|kind| match kinds::name(kind) {
        Message::Entry { id, .. } => Some(id.into_owned()),
        _ => None,
    }));
    let included = Names::from_iter(used.iter().flat_map(|id| english.needs(id)));
    let unused = english.0.keys().filter(|id| !used.contains(*id) && !included.contains(*id));
    assert_eq!(Vec::from_iter(unused), [""; 0]);
}

#[test]
fn every_kind_has_a_readable_name() {
    let mut nameless = all_kinds();
    nameless.retain(|kind| !matches!(kinds::name(kind), Message::Entry { .. }));
    assert_eq!(nameless, Names::new(), "add the provider to providers.txt, or a `kind-` message");
    for (kind, name) in [
        ("kr-rrn", "Korean resident registration number"),
        ("github-fine-grained-token", "GitHub token"),
        ("aws-bedrock-api-key", "AWS Bedrock API key"),
        ("onepassword-secret-key", "1Password secret key"),
        ("crates-io-token", "crates.io token"),
    ] {
        assert_eq!(kinds::name(kind).to_string(), name);
    }
}

#[test]
fn no_korean_particle_depends_on_a_variable() {
    let particle = r#"(\{ \$\w+ \}`?(?:은|는|이|가|을|를|과|와|으로|로)\b)"#;
    assert_eq!(captures(particle, catalogue::source(Language::Korean)), Names::new());
    assert!(!is_translated(catalogue::source(Language::English)));
}
