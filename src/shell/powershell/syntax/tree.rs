//! The syntax tree. Statements and expressions are one type, since each can stand for the other.
//!
//! Names are in lower case. What may be long is a list and not a nest, so that depth stays within the budget.

use std::rc::Rc;

use crate::shell::command::RedirectKind;

pub enum Node {
    /// A literal string, a number or a bare word.
    Text(String),
    /// A string or a word with variables or `$(...)` in it.
    Joined(Vec<Node>),
    /// `is_outer` is for `$script:name` and `$global:name`.
    Variable {
        name: String,
        is_outer: bool,
    },
    Type(String),
    Cast {
        to: String,
        value: Box<Node>,
    },
    /// Statements: all that they give, in order.
    Group(Vec<Node>),
    /// `@(...)`, or values between commas.
    Array(Vec<Node>),
    /// Runs these, but its value is not worked out.
    Opaque(Vec<Node>),
    Block(Block),
    Table(Vec<(Node, Node)>),
    Access {
        target: Box<Node>,
        steps: Vec<Step>,
    },
    /// Operators from left to right, whatever their precedence. Those that are words have no dash.
    Operation {
        first: Box<Node>,
        rest: Vec<(String, Node)>,
    },
    Assignment {
        target: Box<Node>,
        operator: char,
        value: Box<Node>,
    },
    Call(Call),
    /// An expression whose value is sent to a file.
    Redirected {
        value: Box<Node>,
        redirections: Vec<Redirection>,
    },
    Pipeline(Vec<Node>),
    /// Pipelines joined by `&&` and `||`.
    Chain(Vec<Node>),
    Branches {
        conditions: Vec<Node>,
        bodies: Vec<Node>,
    },
    ForEach {
        variable: String,
        values: Box<Node>,
        body: Box<Node>,
    },
    Function {
        name: String,
        body: Block,
    },
    Parameters(Vec<Parameter>),
}

pub type Block = Rc<Node>;

impl Node {
    pub fn variable(name: &str) -> Node {
        Node::Variable { name: name.to_owned(), is_outer: false }
    }

    /// Without the parentheses around it.
    pub fn alone(&self) -> &Node {
        match self {
            Node::Group(nodes) | Node::Chain(nodes) if nodes.len() == 1 => nodes[0].alone(),
            _ => self,
        }
    }

    pub fn is_current_item(&self) -> bool {
        matches!(self, Node::Variable { name, .. } if name == "_")
    }
}

pub enum Step {
    /// The name is empty if it is computed.
    Property(String),
    Method(String, Vec<Node>),
    Index(Node),
}

pub struct Call {
    pub name: Box<Node>,
    /// After `.`, which keeps the variables that it sets.
    pub is_dotted: bool,
    pub arguments: Vec<Argument>,
    pub redirections: Vec<Redirection>,
    pub line: usize,
}

pub struct Argument {
    pub raw: Rc<str>,
    pub form: Form,
}

pub enum Form {
    Value(Node),
    /// `-Name`, or `-Name:value`. The name keeps its case.
    Named(String, Option<Node>),
    /// `@name`
    Splat(String),
    /// The rest of the line after `--%`.
    Verbatim(String),
}

pub struct Redirection {
    pub kind: RedirectKind,
    pub descriptor: i32,
    pub target: Node,
}

pub struct Parameter {
    pub name: String,
    pub is_switch: bool,
    pub default: Option<Node>,
}
