//! Values and operators.

use super::parser::{Parsed, Parser, ends_word, is_dash, is_in_name, is_quote, split_name};
use super::tree::{Node, Step};

impl Parser<'_> {
    /// Whether a pipeline that starts here starts with a value, not with the name of a command such as `7z`.
    pub fn at_expression(&self) -> bool {
        let (name, rest) = split_name(self.rest);
        let unit = name.trim_start_matches(|it: char| it.is_ascii_digit()).to_lowercase();
        let is_number = unit.len() < name.len() && (matches!(&*unit, "" | "kb" | "mb" | "gb") || unit.starts_with('x'));
        is_number && !rest.starts_with('\\')
            || self.at_operand()
            || self.rest.starts_with(|it| is_dash(it) || "!+,".contains(it))
    }

    fn at_operand(&self) -> bool {
        self.rest.starts_with(|next| is_quote(next) || "$(@[{".contains(next))
    }

    /// Among a method's arguments, a comma ends it and makes no list.
    pub fn expression(&mut self, takes_commas: bool) -> Parsed<Node> {
        let first = self.list(takes_commas)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.operator() {
            self.skip_lines();
            rest.push((operator, self.list(takes_commas)?));
        }
        Ok(if rest.is_empty() { first } else { Node::Operation { first: first.into(), rest } })
    }

    fn operator(&mut self) -> Option<String> {
        self.skip_blanks();
        if self.assignment_operator().is_some() || self.at_redirection() {
            return None;
        } else if self.eat_if(is_dash) {
            return Some(self.take_while(|it| it.is_ascii_alphabetic()).to_lowercase());
        }
        ["..", "??", "+", "*", "/", "%", "?", ":"].into_iter().find(|mark| self.eat(mark)).map(str::to_owned)
    }

    pub fn assignment_operator(&self) -> Option<&'static str> {
        ["=", "+=", "-=", "*=", "/=", "%=", "??="].into_iter().find(|mark| self.rest.starts_with(mark))
    }

    fn list(&mut self, takes_commas: bool) -> Parsed<Node> {
        if takes_commas { self.with_commas(Self::unary) } else { self.unary() }
    }

    /// One `item`, or several with commas between them.
    pub fn with_commas(&mut self, item: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        let mut items = vec![item(self)?];
        self.skip_blanks();
        while self.eat(",") {
            self.skip_lines();
            items.push(item(self)?);
            self.skip_blanks();
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Node::Array(items) })
    }

    fn unary(&mut self) -> Parsed<Node> {
        self.budget.steps(1)?;
        self.skip_blanks();
        if self.eat(",") {
            return Ok(Node::Array(vec![self.nested(Self::unary)?]));
        } else if self.eat("++") || self.eat("--") {
            return Ok(counted(self.nested(Self::unary)?));
        } else if self.eat_if(is_dash) || self.eat("!") || self.eat("+") {
            self.take_while(|it| it.is_ascii_alphabetic());
            return Ok(Node::Opaque(vec![self.nested(Self::unary)?]));
        } else if !self.rest.starts_with('[') {
            let value = self.operand()?;
            return Ok(if self.eat("++") || self.eat("--") { counted(value) } else { value });
        }
        let name = self.type_name()?;
        self.skip_blanks();
        if self.at_operand() || self.rest.starts_with(|it: char| it.is_ascii_digit()) {
            return Ok(Node::Cast { to: name, value: self.nested(Self::unary)?.into() });
        }
        self.with_steps(Node::Type(name))
    }

    /// `[System.IO.File]` as `io.file`. An attribute's arguments are left out.
    pub fn type_name(&mut self) -> Parsed<String> {
        let (mut name, mut depth) = (String::new(), 0);
        while let Some(next) = self.peek().filter(|next| !matches!(next, '\n' | ';' | ')' | '}' | '|')) {
            self.take_char();
            match next {
                '[' => depth += 1,
                ']' => depth -= 1,
                '(' => drop(self.statements(")")?),
                _ if depth == 1 && next != ' ' => name.extend(next.to_lowercase()),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
        Ok(name.trim_start_matches("system.").to_owned())
    }

    /// A value with its properties, methods and indexes.
    pub fn operand(&mut self) -> Parsed<Node> {
        let value = if self.eat("(") || self.eat("$(") {
            self.statements(")")?
        } else if self.eat("@(") {
            Node::Array(vec![self.statements(")")?])
        } else if self.eat("@{") {
            Node::Table(self.items_until("}", Self::table_entry)?)
        } else if self.eat("{") {
            Node::Block(self.statements("}")?.into())
        } else if self.at_string() {
            self.string()?
        } else if self.at_variable() {
            self.variable()
        } else {
            Node::Text(self.take_while(is_in_name).to_owned())
        };
        self.with_steps(value)
    }

    fn table_entry(&mut self) -> Parsed<(Node, Node)> {
        let key = match self.at_operand() {
            true => self.unary()?,
            false => Node::Text(self.take_while(|it| it != '=' && !ends_word(it)).to_owned()),
        };
        let value = if self.reach_past("=") { self.statement_after_lines()? } else { Node::Group(Vec::new()) };
        Ok((key, value))
    }

    pub fn at_step(&self) -> bool {
        let member = [".", "::", "?."].iter().find_map(|mark| self.rest.strip_prefix(mark));
        self.rest.starts_with('[')
            || member.is_some_and(|rest| rest.starts_with(|it| is_in_name(it) || is_quote(it) || "$(\r\n".contains(it)))
    }

    pub fn with_steps(&mut self, target: Node) -> Parsed<Node> {
        let mut steps = Vec::new();
        while self.at_step() {
            self.budget.steps(1)?;
            if self.eat("[") {
                steps.push(Step::Index(Node::Group(self.items_until("]", |parser| parser.expression(true))?)));
                continue;
            }
            self.take_while(|it| ".:?".contains(it));
            self.skip_lines();
            let name = match self.peek() {
                Some('$') if self.at_variable() => self.variable(),
                Some(_) if self.at_string() => self.string()?,
                _ if self.eat("(") || self.eat("$(") => self.statements(")")?,
                _ => Node::Text(self.take_while(is_in_name).to_owned()),
            };
            let name = if let Node::Text(name) = name { name.to_lowercase() } else { String::new() };
            steps.push(if self.eat("(") {
                Step::Method(name, self.items_until(")", |parser| parser.expression(false))?)
            } else if matches!(&*name, "foreach" | "where") && self.eat("{") {
                Step::Method(name, vec![Node::Block(self.statements("}")?.into())])
            } else {
                Step::Property(name)
            });
        }
        Ok(if steps.is_empty() { target } else { Node::Access { target: target.into(), steps } })
    }
}

/// `$i++`, after which the variable is not known.
fn counted(target: Node) -> Node {
    Node::Assignment { target: target.into(), operator: '-', value: Node::Group(Vec::new()).into() }
}
