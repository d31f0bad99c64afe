//! Tables, assignments and operators.

use super::reader::{Evaluated, Reader};
use super::syntax::tree::{Node, Step};
use super::value::{Value, Values, joined, one, texts, unknown};
use crate::shell::error::Error;
use crate::shell::word::UNKNOWN;

impl Reader<'_> {
    pub fn table(&mut self, entries: &[(Node, Node)]) -> Evaluated {
        let entry = |(key, value): &(Node, Node)| Ok((joined(&self.evaluate(key)?, " "), self.evaluate(value)?));
        Ok(vec![Value::Table(entries.iter().map(entry).collect::<Result<_, Error>>()?)])
    }

    pub fn assignment(&mut self, target: &Node, operator: char, value: &Node) -> Evaluated {
        let values = self.evaluate(value)?;
        let values = match operator {
            '=' => values,
            '+' => add(self.evaluate(target)?, values, self.is_array(target)),
            _ => unknown(),
        };
        let variable = if let Node::Cast { value, .. } = target { value } else { target };
        match variable {
            Node::Variable { name, .. } if self.is_array(value) => drop(self.arrays.insert(name.clone())),
            Node::Variable { name, .. } if operator == '=' => drop(self.arrays.remove(name)),
            _ => {}
        }
        let values = self.paid(values)?;
        self.assign(target, values).map(|()| Vec::new())
    }

    fn is_array(&self, node: &Node) -> bool {
        match node.alone() {
            Node::Array(_) => true,
            Node::Variable { name, .. } => self.arrays.contains(name),
            Node::Cast { value, .. } => self.is_array(value),
            Node::Operation { first, rest } => rest.iter().all(|(operator, _)| operator == "+") && self.is_array(first),
            _ => false,
        }
    }

    fn assign(&mut self, target: &Node, values: Values) -> Result<(), Error> {
        match target {
            Node::Variable { name, is_outer } => {
                self.outer_names.extend(is_outer.then(|| name.as_str().into()));
                self.set(name, values);
            }
            Node::Cast { value, .. } => self.assign(value, values)?,
            Node::Array(targets) => targets.iter().try_for_each(|target| self.assign(target, unknown()))?,
            // `$options.Recurse = $true`
            Node::Access { target, steps } if let Node::Variable { name, .. } = &**target => {
                let key = match &steps[..] {
                    [Step::Property(key)] => key.clone(),
                    [Step::Index(key)] => joined(&self.evaluate(key)?, " "),
                    _ => return Ok(()),
                };
                let changed = match &self.get(name)[..] {
                    [Value::Table(entries)] => {
                        self.host.budget().steps(entries.iter().map(|(_, values)| 1 + values.len()).sum())?;
                        let others = entries.iter().filter(|(other, _)| !other.eq_ignore_ascii_case(&key)).cloned();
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

    pub fn operation(&mut self, first: &Node, rest: &[(String, Node)]) -> Evaluated {
        let mut left = self.evaluate(first)?;
        for (index, (operator, right)) in rest.iter().enumerate() {
            let right = self.evaluate(right)?;
            let longest = texts(&right).map(str::len).max().unwrap_or(0);
            left = match operator.as_str() {
                "+" => add(left, right, index == 0 && self.is_array(first)),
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

/// `+` joins two texts, and anything else makes a longer array. A sum of numbers is not worked out.
fn add(left: Values, right: Values, is_array: bool) -> Values {
    match (&left[..], &right[..]) {
        _ if is_array => [left, right].concat(),
        ([Value::Text(number)], _) if number.parse::<f64>().is_ok() => unknown(),
        ([Value::Text(start)], [end]) => one(format!("{start}{}", end.text())),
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
