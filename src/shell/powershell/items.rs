//! Which files and processes a listing gives, and which of them a filter leaves. Each is a glob that covers them all.

use std::path::PathBuf;

use super::parameters::Bound;
use super::syntax::tree::{Node, Step};
use super::value::{Value, Values, texts};
use crate::shell::args::is_listed;
use crate::shell::error::Error;
use crate::shell::scope::Scope;
use crate::shell::windows::paths::{self, inside, split_last};
use crate::shell::word::UNKNOWN;
use crate::sys::wildcard::has_wildcard;

/// Bounds the number of paths times the number of names.
const MAX_GLOBS: usize = 1000;

/// The paths on disk among `values`.
pub fn paths(values: &[Value], scope: &Scope) -> Vec<String> {
    let on_disk = texts(values).filter(|text| !text.is_empty() && paths::is_on_disk(text));
    // A path is judged both as written and as a glob, so the mark that tells the two apart can go.
    on_disk.map(|text| paths::path(&text.replace("`[", "[").replace("`]", "]"), scope)).collect()
}

/// An item keeps its place when the working folder changes.
pub fn item(path: &str, scope: &Scope) -> Value {
    let path: PathBuf = scope.path(path).components().collect();
    Value::Item(scope.system.with_slashes(&path.to_string_lossy()).into())
}

/// What `Get-ChildItem` lists in `places`.
pub fn children(places: &[String], bound: &Bound, scope: &Scope) -> Result<Vec<String>, Error> {
    let is_recursive = bound.may_be_on("Recurse") || bound.is_given("Depth");
    let contents = |place: &String| {
        let (folder, name) = split_last(place);
        let is_name = has_wildcard(name) && !scope.path(place).is_dir() || scope.path(place).is_file();
        let (folder, name) = if is_name { (folder, name) } else { (&**place, "*") };
        inside(folder, &if is_recursive { format!("**/{name}") } else { name.to_owned() })
    };
    with_names(places.iter().map(contents).collect(), texts(bound.values("Filter Include")).collect())
}

/// A glob of [`children`] as `-Name` gives it, without the folder that was listed.
pub fn name_in_listing(glob: &str) -> &str {
    glob.rfind("**/").map_or(split_last(glob).1, |search| &glob[search..])
}

/// What a cmdlet such as `Remove-Item` acts on, given its `-Include` or `-Filter`.
pub fn chosen(places: Vec<String>, bound: &Bound, scope: &Scope) -> Result<Vec<String>, Error> {
    match Vec::from_iter(texts(bound.values("Filter Include"))) {
        names if names.is_empty() => Ok(places),
        _ if bound.may_be_on("Recurse") => children(&places, bound, scope),
        names => with_names(places, names),
    }
}

fn with_names(globs: Vec<String>, names: Vec<&str>) -> Result<Vec<String>, Error> {
    if globs.len() * names.len() > MAX_GLOBS {
        return Err(Error::TooComplex);
    }
    Ok(globs.iter().flat_map(|glob| narrowed(glob, &names)).collect())
}

/// A glob that names its files already covers those that are left.
fn narrowed(glob: &str, names: &[&str]) -> Vec<String> {
    let some = format!("*{UNKNOWN}");
    let start =
        glob.strip_suffix(&some).or(glob.strip_suffix('*')).filter(|it| it.is_empty() || it.ends_with(['/', '\\']));
    match start.filter(|_| !names.is_empty()) {
        Some(start) => names.iter().map(|name| format!("{start}{}", if *name == "*.*" { "*" } else { name })).collect(),
        None => vec![glob.to_owned()],
    }
}

/// What `Where-Object` leaves of `values`. `names` are globs for those that pass its test, if it tells.
pub fn filtered(values: &[Value], names: Option<Vec<String>>) -> Result<Values, Error> {
    let names = names.unwrap_or_else(|| vec![format!("*{UNKNOWN}")]);
    let names = Vec::from_iter(names.iter().map(String::as_str));
    if values.len() * names.len() > MAX_GLOBS {
        return Err(Error::TooComplex);
    }
    let left = |value: &Value| match value {
        Value::Item(glob) => narrowed(glob, &names).into_iter().map(|it| Value::Item(it.into())).collect(),
        Value::Process(name) if &**name == "*" => names.iter().map(|it| Value::Process((*it).into())).collect(),
        Value::Process(_) if names == ["*"] => vec![value.clone()],
        // Some of those with the name, as by their port or their command line.
        Value::Process(_) => vec![Value::of(UNKNOWN.to_string())],
        other => vec![other.clone()],
    };
    Ok(values.iter().flat_map(left).collect())
}

/// Globs for the names that pass `PROPERTY -OPERATOR OPERANDS`.
pub fn names_passing(property: &str, operator: &str, operands: &[&str]) -> Option<Vec<String>> {
    let (start, end) = match property.to_lowercase().as_str() {
        "name" | "processname" => ("", ""),
        "extension" => ("*", ""),
        "basename" => ("", "*"),
        "id" if operator.eq_ignore_ascii_case("ne") => ("", ""),
        _ => return None,
    };
    match operator.to_lowercase().as_str() {
        "eq" | "like" | "in" if !operands.is_empty() => {
            Some(operands.iter().map(|name| format!("{start}{name}{end}")).collect())
        }
        "match" if let [regex] = operands => {
            regex.split('|').map(as_glob).map(|it| Some(format!("{start}{}{end}", it?))).collect()
        }
        // All but a few is as bad as all.
        "ne" | "notlike" | "notin" | "notmatch" => Some(vec!["*".to_owned()]),
        _ => None,
    }
}

/// For a regular expression that is plain text, perhaps with anchors.
fn as_glob(regex: &str) -> Option<String> {
    let text = regex.trim_start_matches('^').trim_end_matches('$').replace('.', "?").replace("\\?", ".");
    let is_plain = !regex.contains('?') && text.chars().all(|it| it.is_alphanumeric() || "?._- ".contains(it));
    let any = |is_anchored| if is_anchored { "" } else { "*" };
    is_plain.then(|| [any(regex.starts_with('^')), &text, any(regex.ends_with('$'))].concat())
}

/// The same for a block such as `{ $_.Name -like '*.log' -and $_.Length -gt 9 }`.
pub fn names_passing_block(block: &Node) -> Option<Vec<String>> {
    let Node::Operation { first, rest } = block.alone() else { return None };
    let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, node)| node));
    let tests = Vec::from_iter(lefts.zip(rest));
    let of_test = |(left, (operator, right)): &(&Node, &(String, Node))| match left {
        Node::Access { target, steps } if target.is_current_item() => match &steps[..] {
            [Step::Property(property)] => names_passing(property, operator, &literals(right)?),
            _ => None,
        },
        _ => None,
    };
    let of_alternative = |tests: &[(&Node, &(String, Node))]| {
        let each = Vec::from_iter(tests.iter().filter(|(_, (operator, _))| operator != "and").map(of_test));
        let narrowest = each.iter().flatten().find(|names| **names != ["*"]).cloned();
        narrowest.or_else(|| each.iter().all(Option::is_some).then(|| vec!["*".to_owned()]))
    };
    let alternatives = tests.split(|(_, (operator, _))| is_listed("or xor", operator));
    alternatives.map(of_alternative).collect::<Option<Vec<_>>>().map(|names| names.concat())
}

fn literals(node: &Node) -> Option<Vec<&str>> {
    match node.alone() {
        Node::Text(text) => Some(vec![text]),
        Node::Group(nodes) | Node::Array(nodes) => {
            nodes.iter().map(literals).collect::<Option<Vec<_>>>().map(|lists| lists.concat())
        }
        _ => Some(Vec::new()),
    }
}
