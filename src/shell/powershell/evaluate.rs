//! Follows the syntax tree in the order that PowerShell would. Every branch counts as taken.

use std::rc::Rc;

use super::parameters::{Given, Signature};
use super::reader::{Evaluated, Piped, Plumbing, Reader};
use super::restate::Restated;
use super::syntax::parse;
use super::syntax::tree::{Node, Parameter, Step};
use super::value::{Value, Values, as_lines, joined, one, texts, unknown};
use crate::shell::error::Error;
use crate::shell::host::Host;
use crate::shell::output::Printed;
use crate::shell::scope::Scope;
use crate::shell::word::{UNKNOWN, Word};

pub fn read(text: &str, host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let script = parse(text, host.budget())?;
    let argument = |text: &String| match text.strip_prefix('-') {
        Some(name) => Given { name: Some(name.to_owned()), values: None, raw: text.as_str().into() },
        None => Given::positional(one(text)),
    };
    let arguments = scope.get("@").unwrap_or_default().iter().map(argument).collect();
    let (variables, outer_names, functions, aliases) = Default::default();
    let first_folder = scope.cwd.clone();
    let mut reader = Reader {
        host,
        scope,
        first_folder,
        variables,
        outer_names,
        functions,
        aliases,
        arguments: Vec::new(),
        line: 1,
    };
    reader.invoke(&script, arguments, None).map(|values| as_lines(&values))
}

impl Reader<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Evaluated {
        self.host.budget().steps(1)?;
        let values = match node {
            Node::Text(text) => one(text),
            Node::Joined(parts) => one(self.each(parts)?.iter().map(|part| joined(part, " ")).collect::<String>()),
            Node::Variable { name, .. } => self.get(name),
            Node::Type(name) => vec![Value::Type(name.as_str().into())],
            Node::Cast { to, value } => self.cast(to, value)?,
            // Each value has been paid for, so a long script costs no more than its statements.
            Node::Group(nodes) => return self.nested(|reader| Ok(reader.each(nodes)?.concat())),
            Node::Opaque(nodes) => self.each(nodes).map(|_| unknown())?,
            Node::Block(block) => vec![Value::Block(block.clone())],
            Node::Table(entries) => self.table(entries)?,
            Node::Access { target, steps } => self.access(target, steps)?,
            Node::Operation { first, rest } => self.operation(first, rest)?,
            Node::Assignment { target, operator, value } => self.assignment(target, *operator, value)?,
            Node::Call(call) => self.call(call, None)?.values,
            Node::Redirected { value, redirections } => {
                let piped = Some(Piped { values: self.evaluate(value)?, from: None });
                let plumbing = Plumbing { piped, redirects: self.redirects(redirections)? };
                self.run_restated(Restated::write(Vec::new(), false, None), vec![Word::literal("Out-File")], plumbing)?
                    .values
            }
            Node::Pipeline(stages) => self.pipeline(stages)?,
            Node::Chain(pipelines) => return self.chain(pipelines),
            Node::Branches { conditions, bodies } => self.each(conditions).and_then(|_| self.branches(bodies))?,
            Node::ForEach { variable, values, body } => {
                let values = self.evaluate(values)?;
                self.for_each(variable, &values, body)?
            }
            Node::Function { name, body } => {
                self.functions.insert(name.clone(), body.clone());
                Vec::new()
            }
            Node::Parameters(parameters) => self.bind(parameters)?,
        };
        self.paid(values)
    }

    pub fn each(&mut self, nodes: &[Node]) -> Result<Vec<Values>, Error> {
        nodes.iter().map(|node| self.evaluate(node)).collect()
    }

    /// A failed `cd` ends a chain, but not the script.
    fn chain(&mut self, pipelines: &[Node]) -> Evaluated {
        let folder_before = self.scope.cwd.clone();
        let values = self.each(pipelines)?.concat();
        if self.scope.cwd != folder_before && !self.scope.stops_on_error && !stops_on_error(&pipelines[0]) {
            self.scope.cwd_if_cd_failed = Some(folder_before);
        }
        Ok(values)
    }

    fn pipeline(&mut self, stages: &[Node]) -> Evaluated {
        let mut piped = None;
        for stage in stages {
            piped = Some(match stage {
                Node::Call(call) => self.call(call, piped)?,
                value => Piped { values: self.evaluate(value)?, from: None },
            });
        }
        Ok(piped.unwrap_or_default().values)
    }

    /// A variable that the branches leave with different values is unknown after them.
    fn branches(&mut self, bodies: &[Node]) -> Evaluated {
        let scope_before = self.scope.clone();
        let (mut merged, mut merged_scope) = (self.copy_of_variables()?, scope_before.clone());
        let mut values = Vec::new();
        for body in bodies {
            let before = self.copy_of_variables()?;
            values.extend(self.evaluate(body)?);
            merged_scope.merge(&std::mem::replace(self.scope, scope_before.clone()));
            for (name, value) in std::mem::replace(&mut self.variables, before) {
                let kept = merged.entry(name).or_insert_with(|| value.clone());
                if !Rc::ptr_eq(kept, &value) {
                    *kept = unknown().into();
                }
            }
        }
        (self.variables, *self.scope) = (merged, merged_scope);
        // Of several values, only one is meant.
        Ok(if bodies.len() > 1 && values.len() > 1 { unknown() } else { values })
    }

    pub fn for_each(&mut self, variable: &str, values: &[Value], body: &Node) -> Evaluated {
        let (outer, mut results) = (self.get("_"), Vec::new());
        for value in if values.is_empty() { unknown() } else { values.to_vec() } {
            self.set(variable, vec![value]);
            results.extend(self.evaluate(body)?);
        }
        self.set("_", outer);
        Ok(results)
    }

    /// Runs a function or a block among the variables of its caller.
    pub fn invoke(&mut self, body: &Node, arguments: Vec<Given>, input: Option<&[Value]>) -> Evaluated {
        let loose = arguments.iter().flat_map(|it| it.values.clone().unwrap_or_else(|| one(&it.raw)));
        self.set("args", loose.collect());
        self.set("input", input.map_or_else(unknown, <[_]>::to_vec));
        self.arguments = arguments;
        self.evaluate(body)
    }

    /// The same, and then takes back the variables that it has set for itself.
    pub fn invoke_apart(&mut self, body: &Node, arguments: Vec<Given>, input: Option<&[Value]>) -> Evaluated {
        let before = self.copy_of_variables()?;
        let values = self.invoke(body, arguments, input)?;
        let inner = std::mem::replace(&mut self.variables, before);
        self.variables.extend(inner.into_iter().filter(|(name, _)| self.outer_names.contains(name)));
        Ok(values)
    }

    fn bind(&mut self, parameters: &[Parameter]) -> Evaluated {
        self.host.budget().steps(parameters.len() * (1 + self.arguments.len()))?;
        let names =
            |are_switches| parameters.iter().filter(|it| it.is_switch == are_switches).map(|it| &*it.name).collect();
        let signature = Signature { by_position: names(false), switches: names(true), others: Vec::new() };
        let bound = signature.bind(&std::mem::take(&mut self.arguments));
        for Parameter { name, is_switch, default } in parameters {
            let values = match (bound.find(name), default) {
                (Some(values), _) => values.to_vec(),
                (None, Some(default)) => self.evaluate(default)?,
                (None, None) if *is_switch => vec![Value::Flag(false)],
                (None, None) => unknown(),
            };
            self.set(name, values);
        }
        if bound.is_on("WhatIf") {
            self.set("whatifpreference", vec![Value::Flag(true)]);
        }
        Ok(Vec::new())
    }

    fn table(&mut self, entries: &[(Node, Node)]) -> Evaluated {
        let entry =
            |(key, value): &(Node, Node)| Ok((joined(&self.evaluate(key)?, " ").to_lowercase(), self.evaluate(value)?));
        Ok(vec![Value::Table(entries.iter().map(entry).collect::<Result<_, Error>>()?)])
    }

    fn assignment(&mut self, target: &Node, operator: char, value: &Node) -> Evaluated {
        let values = self.evaluate(value)?;
        let values = match operator {
            '=' => values,
            '+' => add(self.evaluate(target)?, values),
            _ => unknown(),
        };
        let values = self.paid(values)?;
        self.assign(target, values).map(|()| Vec::new())
    }

    fn assign(&mut self, target: &Node, values: Values) -> Result<(), Error> {
        match target {
            Node::Variable { name, is_outer } => {
                self.outer_names.extend(is_outer.then(|| name.as_str().into()));
                self.set(name, values);
            }
            Node::Cast { value, .. } => self.assign(value, values)?,
            Node::Group(targets) => targets.iter().try_for_each(|target| self.assign(target, unknown()))?,
            // `$options.Recurse = $true`
            Node::Access { target, steps } if let Node::Variable { name, .. } = &**target => {
                let key = match &steps[..] {
                    [Step::Property(key)] => key.clone(),
                    [Step::Index(key)] => joined(&self.evaluate(key)?, " ").to_lowercase(),
                    _ => return Ok(()),
                };
                let changed = match &self.get(name)[..] {
                    [Value::Table(entries)] => {
                        self.host.budget().steps(entries.iter().map(|(_, values)| 1 + values.len()).sum())?;
                        let others = entries.iter().filter(|(other, _)| *other != key).cloned();
                        vec![Value::Table(others.chain([(key.clone(), values)]).collect())]
                    }
                    _ if matches!(steps[0], Step::Index(_)) => unknown(),
                    _ => return Ok(()),
                };
                self.set(name, changed);
            }
            _ => {}
        }
        Ok(())
    }

    fn operation(&mut self, first: &Node, rest: &[(String, Node)]) -> Evaluated {
        let mut left = self.evaluate(first)?;
        for (operator, right) in rest {
            let right = self.evaluate(right)?;
            let longest = texts(&right).map(str::len).max().unwrap_or(0);
            left = match operator.as_str() {
                "+" => add(left, right),
                "join" => {
                    self.host.budget().bytes(left.len() * longest)?;
                    one(joined(&left, right.first().map_or("", Value::text)))
                }
                "f" => {
                    let format = joined(&left, " ");
                    self.host.budget().bytes(format.matches('{').count() * longest)?;
                    one(formatted(&format, &right))
                }
                _ => unknown(),
            };
            left = self.paid(left)?;
        }
        Ok(left)
    }
}

fn stops_on_error(pipeline: &Node) -> bool {
    let Node::Call(call) = pipeline else { return false };
    call.arguments.iter().any(|it| it.raw.rsplit(':').next().is_some_and(|word| word.eq_ignore_ascii_case("stop")))
}

/// `+` joins two texts, and anything else makes a longer array. A sum of numbers is not worked out.
fn add(left: Values, right: Values) -> Values {
    match (&left[..], &right[..]) {
        ([Value::Text(number)], _) if number.parse::<f64>().is_ok() => unknown(),
        ([Value::Text(start) | Value::Item(start)], [Value::Text(end)]) => one(format!("{start}{end}")),
        _ => [left, right].concat(),
    }
}

/// `'{0}/a' -f $folder`
fn formatted(format: &str, values: &[Value]) -> String {
    let mut parts = format.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (index, after) = part.split_once('}').unwrap_or(("", part));
        match index.parse().ok().and_then(|index: usize| values.get(index)) {
            Some(value) => text += value.text(),
            None => text.push(UNKNOWN),
        }
        text += after;
    }
    text
}
