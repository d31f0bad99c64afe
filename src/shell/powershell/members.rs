//! Properties, methods, indexes and casts.

use super::dotnet;
use super::items;
use super::parameters::Given;
use super::reader::{Evaluated, Plumbing, Reader};
use super::restate::Restated;
use super::syntax::parse;
use super::syntax::tree::{Node, Step};
use super::value::{Value, Values, joined, one, texts, unknown};
use crate::shell::windows::paths::split_last;
use crate::shell::word::{UNKNOWN, Word};

impl Reader<'_> {
    pub fn access(&mut self, target: &Node, steps: &[Step]) -> Evaluated {
        let mut values = self.evaluate(target)?;
        for step in steps {
            let next = match step {
                Step::Property(name) => self.property(&values, name)?,
                Step::Method(name, arguments) => {
                    let arguments = self.each(arguments)?;
                    // A list that grows.
                    if let (Node::Variable { name: list, .. }, "add" | "addrange", [added]) =
                        (target, &**name, &arguments[..])
                    {
                        self.set(list, [self.get(list), added.clone()].concat());
                    }
                    self.method(&values, name, &arguments)?
                }
                Step::Index(index) => {
                    let key = joined(&self.evaluate(index)?, " ");
                    match (&values[..], key.parse::<usize>()) {
                        ([Value::Table(_)], _) => self.property(&values, &key)?,
                        ([Value::Item(_)], _) => items::filtered(&values, None)?,
                        (_, Ok(index)) => values.get(index).map_or_else(unknown, |value| vec![value.clone()]),
                        _ => unknown(),
                    }
                }
            };
            values = self.paid(next)?;
        }
        Ok(values)
    }

    pub fn cast(&mut self, to: &str, value: &Node) -> Evaluated {
        let values = self.evaluate(value)?;
        Ok(match to {
            "io.fileinfo" | "io.directoryinfo" => dotnet::static_value(to, "new", &[values], self.scope),
            "void" => Vec::new(),
            "char" | "int" | "byte" => unknown(),
            _ => values,
        })
    }

    /// That of an array is that of each of its values.
    pub fn property(&mut self, targets: &[Value], name: &str) -> Evaluated {
        let mut values = Vec::new();
        for target in targets {
            let found = match (target, name) {
                (Value::Type(kind), _) => dotnet::static_value(kind, name, &[], self.scope),
                (Value::Table(entries), _) => {
                    self.host.budget().steps(entries.len())?;
                    match (entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)), name) {
                        (Some((_, values)), _) => values.clone(),
                        (None, "keys") => entries.iter().map(|(key, _)| Value::of(key)).collect(),
                        (None, "values") => entries.iter().flat_map(|(_, values)| values.clone()).collect(),
                        _ => unknown(),
                    }
                }
                (Value::Item(_) | Value::Text(_), "fullname" | "path" | "pspath" | "providerpath" | "source") => {
                    one(target.text())
                }
                (Value::Process(_), "id" | "name" | "processname") => vec![target.clone()],
                (Value::Item(path), "name") => one(split_last(path).1),
                (Value::Item(path), "parent" | "directory" | "directoryname") if !path.ends_with(UNKNOWN) => {
                    vec![Value::Item(split_last(path).0.into())]
                }
                _ => unknown(),
            };
            values.extend(self.paid(found)?);
        }
        Ok(values)
    }

    pub fn method(&mut self, targets: &[Value], name: &str, arguments: &[Values]) -> Evaluated {
        let first = arguments.first().map_or(&[][..], |values| values);
        match (targets, name, first) {
            (_, "foreach", [Value::Block(block)]) => self.for_each("_", targets, block),
            (_, "where", [Value::Block(block)]) => self.where_block(targets, block),
            ([Value::Type(kind)], ..) => self.static_method(kind, name, arguments),
            ([Value::Block(block)], "invoke" | "invokereturnasis", _) => {
                self.invoke_apart(block, arguments.iter().cloned().map(Given::positional).collect(), None)
            }
            (_, "invokescript" | "addscript", [Value::Text(text)]) => {
                let script = parse(text, self.host.budget())?;
                self.invoke_apart(&script, Vec::new(), None)
            }
            ([Value::Table(entries)], "getenumerator", _) => {
                let pair = |(key, values): &(String, Values)| {
                    Ok(Value::table([("Key", one(key)), ("Name", one(key)), ("Value", self.paid(values.clone())?)]))
                };
                entries.iter().map(pair).collect()
            }
            // As of an XML document or a picture.
            (_, "save", [_]) => self.static_method("io.file", "create", &arguments[..1]),
            ([Value::Block(_)], "getnewclosure", _) | (_, "tostring" | "trim", []) => Ok(targets.to_vec()),
            ([only], "trimend", _) if texts(first).all(|it| matches!(it, "/" | "\\")) => {
                Ok(one(only.text().trim_end_matches(['/', '\\'])))
            }
            _ => {
                let mut values = Vec::new();
                for target in targets {
                    self.paid(first.to_vec())?;
                    values.extend(match dotnet::command(target, name, arguments, self.scope) {
                        Some(restated) => self.run_method(restated)?,
                        None => unknown(),
                    });
                }
                Ok(values)
            }
        }
    }

    pub fn where_block(&mut self, values: &[Value], block: &Node) -> Evaluated {
        self.for_each("_", values, block)?;
        items::filtered(values, items::names_passing_block(block))
    }

    pub fn static_method(&mut self, kind: &str, name: &str, arguments: &[Values]) -> Evaluated {
        let text = |index: usize| arguments.get(index).map_or(String::new(), |values| joined(values, " "));
        match (kind.trim_start_matches("management.automation."), name) {
            ("scriptblock", "create") => return Ok(vec![Value::Block(parse(&text(0), self.host.budget())?.into())]),
            ("text.encoding", "getstring") => return Ok(one(text(0))),
            ("diagnostics.process", "start") => {
                return self.start(&text(0), &text(1), &Plumbing::default()).map(|_| unknown());
            }
            _ => {}
        }
        let mut at_start = self.scope.clone();
        at_start.cwd.clone_from(&self.first_folder);
        match dotnet::static_command(kind, name, arguments, &at_start) {
            Some(restated) => self.run_method(restated),
            None => Ok(dotnet::static_value(kind, name, arguments, &at_start)),
        }
    }

    /// A method has no words of its own, so a message shows the command that does the same.
    fn run_method(&mut self, restated: Restated) -> Evaluated {
        let written = restated.words.iter().map(|text| Word::literal(text)).collect();
        Ok(self.run_restated(restated, written, Plumbing::default())?.values)
    }
}
