//! Follows the syntax tree in the order that PowerShell would. Every branch counts as taken.

use std::rc::Rc;

use super::parameters::{Given, Signature};
use super::reader::{Evaluated, Piped, Plumbing, Reader};
use super::restate::Restated;
use super::syntax::parse;
use super::syntax::tree::{Node, Parameter};
use super::value::{Value, Values, as_lines, joined, one, unknown};
use crate::shell::error::Error;
use crate::shell::host::Host;
use crate::shell::output::Printed;
use crate::shell::scope::Scope;
use crate::shell::word::Word;

pub fn read(text: &str, host: &mut dyn Host, scope: &mut Scope) -> Printed {
    let script = parse(text, host.budget())?;
    let argument = |text: &String| match text.strip_prefix('-') {
        Some(name) => Given { name: Some(name.to_owned()), values: None, raw: text.as_str().into() },
        None => Given::positional(one(text)),
    };
    let arguments = scope.get("@").unwrap_or_default().iter().map(argument).collect();
    let (variables, outer_names, arrays, functions, aliases) = Default::default();
    let first_folder = scope.cwd.clone();
    let mut reader = Reader {
        host,
        scope,
        first_folder,
        variables,
        outer_names,
        arrays,
        functions,
        aliases,
        arguments: Vec::new(),
        line: 1,
    };
    // Set from the start, so that it is unknown after a branch that sets it.
    reader.set("whatifpreference", vec![Value::Flag(false)]);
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
            Node::Group(nodes) | Node::Array(nodes) => return self.nested(|reader| Ok(reader.each(nodes)?.concat())),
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
        Ok(Vec::new())
    }
}

fn stops_on_error(pipeline: &Node) -> bool {
    let Node::Call(call) = pipeline else { return false };
    call.arguments.iter().any(|it| it.raw.rsplit(':').next().is_some_and(|word| word.eq_ignore_ascii_case("stop")))
}
