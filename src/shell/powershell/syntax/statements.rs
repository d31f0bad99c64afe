//! Statements that start with a keyword.

use super::parser::{Parsed, Parser, ends_word, split_name};
use super::tree::{Node, Parameter};
use crate::shell::args::is_listed;
use crate::shell::budget::Budget;

pub fn parse(text: &str, budget: &mut Budget) -> Parsed<Node> {
    let mut parser = Parser { rest: text, line: 1, budget };
    let mut parts = Vec::new();
    while !parser.rest.is_empty() {
        // Each round ends at a closer that nothing has opened.
        parts.push(parser.statements("}")?);
        parser.eat(")");
    }
    Ok(Node::Group(parts))
}

/// The word that `text` starts with, in lower case, if it may be a keyword.
fn keyword(text: &str) -> String {
    let (name, rest) = split_name(text);
    let stands_alone = rest.chars().next().is_none_or(|next| ends_word(next) || "[$\"'@".contains(next));
    if stands_alone { name.to_ascii_lowercase() } else { String::new() }
}

impl Parser<'_> {
    pub fn statements(&mut self, closer: &str) -> Parsed<Node> {
        self.items_until(closer, Self::statement).map(Node::Group)
    }

    pub fn statement_after_lines(&mut self) -> Parsed<Node> {
        self.skip_lines();
        self.statement()
    }

    fn statement(&mut self) -> Parsed<Node> {
        // A loop's label.
        if self.eat(":") {
            self.take(split_name(self.rest).0.len());
            self.skip_blanks();
        }
        let (before, word) = ((self.rest, self.line), keyword(self.rest));
        self.take(word.len());
        Ok(match word.as_str() {
            "if" | "elseif" => self.branches()?,
            "else" | "catch" | "trap" => {
                while self.reach(|rest| rest.starts_with(['[', ','])) {
                    if !self.eat(",") {
                        self.type_name()?;
                    }
                }
                Node::Branches { conditions: Vec::new(), bodies: vec![self.body()?] }
            }
            "switch" => self.switch()?,
            "foreach" if self.reach_past("(") => self.for_each()?,
            // The whole head comes first, so that a counter is unknown in the body.
            "for" | "while" | "until" => Node::Group(vec![Node::Opaque(vec![self.condition()?]), self.body()?]),
            "process" if self.reach(|rest| rest.starts_with('{')) => for_each_input(self.body()?),
            _ if is_listed("try finally do begin end clean dynamicparam", &word)
                && self.reach(|rest| rest.starts_with('{')) =>
            {
                self.body()?
            }
            "function" | "filter" => self.function(word == "filter")?,
            "param" if self.reach_past("(") => self.parameters()?,
            "return" | "throw" | "exit" | "break" | "continue" => {
                self.skip_blanks();
                if self.at_end_of_command() { Node::Group(Vec::new()) } else { self.nested(Self::statement)? }
            }
            _ => {
                (self.rest, self.line) = before;
                self.chain()?
            }
        })
    }

    fn condition(&mut self) -> Parsed<Node> {
        if self.reach_past("(") { self.statements(")") } else { Ok(Node::Group(Vec::new())) }
    }

    fn body(&mut self) -> Parsed<Node> {
        if self.reach_past("{") { self.statements("}") } else { Ok(Node::Group(Vec::new())) }
    }

    fn branches(&mut self) -> Parsed<Node> {
        let (mut conditions, mut bodies) = (Vec::new(), Vec::new());
        loop {
            self.budget.steps(1)?;
            conditions.push(self.condition()?);
            bodies.push(self.body()?);
            if !self.reach(|rest| is_listed("else elseif", &keyword(rest))) {
                return Ok(Node::Branches { conditions, bodies });
            }
            self.take(keyword(self.rest).len());
        }
    }

    fn switch(&mut self) -> Parsed<Node> {
        self.take_while(|it| !"({;\n".contains(it));
        let values = self.condition()?.into();
        // Patterns and bodies alike, since a pattern may be a block.
        let arm = |parser: &mut Self| {
            if parser.eat("{") { parser.statements("}") } else { parser.word().map(|it| Node::Opaque(vec![it])) }
        };
        let bodies = if self.reach_past("{") { self.items_until("}", arm)? } else { Vec::new() };
        let body = Node::Branches { conditions: Vec::new(), bodies }.into();
        Ok(Node::ForEach { variable: "_".to_owned(), values, body })
    }

    fn for_each(&mut self) -> Parsed<Node> {
        self.skip_lines();
        while self.rest.starts_with('[') {
            self.type_name()?;
        }
        let variable = self.variable_name();
        if self.reach(|rest| keyword(rest) == "in") {
            self.take(2);
        }
        Ok(Node::ForEach { variable, values: self.statements(")")?.into(), body: self.body()?.into() })
    }

    fn variable_name(&mut self) -> String {
        self.skip_blanks();
        if let Node::Variable { name, .. } = self.variable() { name } else { String::new() }
    }

    fn function(&mut self, is_filter: bool) -> Parsed<Node> {
        self.skip_blanks();
        let name = self.take_while(|it| !ends_word(it)).rsplit(':').next().unwrap_or_default().to_lowercase();
        let parameters = self.reach_past("(").then(|| self.parameters()).transpose()?;
        let body = if is_filter { for_each_input(self.body()?) } else { self.body()? };
        Ok(Node::Function { name, body: Node::Group(parameters.into_iter().chain([body]).collect()).into() })
    }

    fn parameters(&mut self) -> Parsed<Node> {
        let parameter = |parser: &mut Self| {
            let mut is_switch = false;
            while parser.reach(|rest| rest.starts_with('[')) {
                is_switch |= parser.type_name()? == "switch";
            }
            parser.skip_lines();
            let name = parser.variable_name();
            let default = parser.reach_past("=").then(|| parser.expression(false)).transpose()?;
            Ok(Parameter { name, is_switch, default })
        };
        self.items_until(")", parameter).map(Node::Parameters)
    }
}

fn for_each_input(body: Node) -> Node {
    Node::ForEach { variable: "_".to_owned(), values: Node::variable("input").into(), body: body.into() }
}
