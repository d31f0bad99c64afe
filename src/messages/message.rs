//! Something to say, before it is known who will read it.

use std::borrow::Cow;
use std::path::Path;
use std::{fmt, io};

use fluent_bundle::{FluentArgs, FluentValue};
use serde::{Deserialize, Serialize};

use super::language::Language;
use super::{catalogue, choice};

/// `message!("id", path, count = files.len())`: the catalogue's message with these variables.
macro_rules! message {
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::messages::Message::Entry {
            id: $id.into(),
            variables: vec![$((stringify!($name).into(), $crate::messages::message!(@value $name $($value)?))),*],
        }
    };
    (@value $name:ident) => { $crate::messages::Message::from($name) };
    (@value $name:ident $value:expr) => { $crate::messages::Message::from($value) };
}
pub(crate) use message;

/// It displays in English, as the model, JSON and the record get it. [`Message::for_user`] translates it.
///
/// Making one looks nothing up. It can also be an error, and stays translatable as one.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Message {
    /// A path, a name or somebody else's words: the same in every language, and never read as Fluent.
    Text(String),
    Number(usize),
    /// Text for the user alone. It may name what is private, so it is left out where the model could read it.
    Private(String),
    /// A command for the user to paste, at the end of a line.
    Command(String),
    Entry {
        id: Cow<'static, str>,
        variables: Vec<(Cow<'static, str>, Message)>,
    },
    /// A text of a manifest, which the catalogue has only in the other languages.
    Translated {
        id: String,
        english: String,
    },
    Lines(Vec<Message>),
    /// With commas between them.
    Items(Vec<Message>),
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    English,
    ForUser,
    ForUserOnOneLine,
}

impl Style {
    fn language(self) -> Language {
        if self == Style::English { Language::English } else { choice::of_user() }
    }
}

impl Message {
    pub fn lines(lines: impl IntoIterator<Item = Message>) -> Message {
        Message::Lines(lines.into_iter().collect())
    }

    /// "a, b and c".
    pub fn all_of(items: impl IntoIterator<Item = impl Into<Message>>) -> Message {
        let mut items = Vec::from_iter(items.into_iter().map(Into::into));
        match items.pop() {
            Some(last) if !items.is_empty() => message!("list-and", items = Message::Items(items), last),
            last => Message::Items(Vec::from_iter(last)),
        }
    }

    /// The same for at most `limit` of them: "a, b and more".
    pub fn first_of(limit: usize, items: impl IntoIterator<Item = impl Into<Message>>) -> Message {
        let mut items = Vec::from_iter(items.into_iter().take(limit + 1).map(Into::into));
        if items.len() <= limit {
            return Message::all_of(items);
        }
        items.pop();
        message!("list-and-more", items = Message::Items(items))
    }

    /// With `change` made to each text that is not the catalogue's, as masking needs.
    pub fn with_texts(self, change: &impl Fn(&str) -> String) -> Message {
        let each = |parts: Vec<Message>| parts.into_iter().map(|part| part.with_texts(change)).collect();
        match self {
            Message::Text(text) => Message::Text(change(&text)),
            Message::Entry { id, variables } => {
                let variables = variables.into_iter().map(|(name, value)| (name, value.with_texts(change))).collect();
                Message::Entry { id, variables }
            }
            Message::Lines(lines) => Message::Lines(each(lines)),
            Message::Items(items) => Message::Items(each(items)),
            other => other,
        }
    }

    pub fn for_user(&self) -> String {
        self.written(Style::ForUser)
    }

    pub fn for_user_on_one_line(&self) -> String {
        self.written(Style::ForUserOnOneLine).replace('\n', " ")
    }

    /// What the user needs to be shown beside the English: nothing, if that is what they read.
    pub fn translation(&self) -> Option<Message> {
        Some(self.for_user()).filter(|text| *text != self.to_string()).map(Message::Text)
    }

    fn written(&self, style: Style) -> String {
        let joined = |parts: &[Message], gap: &str| {
            let texts = parts.iter().map(|part| part.written(style)).filter(|text| !text.is_empty());
            Vec::from_iter(texts).join(gap)
        };
        match self {
            Message::Private(_) if style == Style::English => String::new(),
            Message::Text(text) | Message::Private(text) => text.clone(),
            Message::Number(number) => number.to_string(),
            // Where more follows on the line, its end must be plain to see.
            Message::Command(command) if style == Style::ForUserOnOneLine => format!("`{command}`."),
            Message::Command(command) => command.clone(),
            Message::Entry { id, variables } => {
                let value = |message: &Message| match message {
                    Message::Number(number) => FluentValue::from(*number),
                    other => FluentValue::from(other.written(style)),
                };
                let arguments = FluentArgs::from_iter(variables.iter().map(|(name, it)| (&**name, value(it))));
                // A message that another release has left in a note may be unknown to this one.
                catalogue::format(style.language(), id, &arguments).unwrap_or_else(|| id.to_string())
            }
            Message::Translated { id, english } => {
                catalogue::format(style.language(), id, &FluentArgs::new()).unwrap_or_else(|| english.clone())
            }
            Message::Lines(lines) => joined(lines, "\n"),
            Message::Items(items) => joined(items, &message!("list-comma").written(style)),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.written(Style::English))
    }
}

impl std::error::Error for Message {}

/// With all its causes. Those that are messages are translated, and the others stay English.
impl From<&anyhow::Error> for Message {
    fn from(error: &anyhow::Error) -> Message {
        let links = error.chain().map(|link| link.downcast_ref().cloned().unwrap_or(Message::Text(link.to_string())));
        links.reduce(|problem, cause| message!("with-cause", problem, cause)).unwrap_or(Message::Items(Vec::new()))
    }
}

impl From<anyhow::Error> for Message {
    fn from(error: anyhow::Error) -> Message {
        Message::from(&error)
    }
}

impl From<usize> for Message {
    fn from(number: usize) -> Message {
        Message::Number(number)
    }
}

impl From<&Path> for Message {
    fn from(path: &Path) -> Message {
        Message::Text(path.display().to_string())
    }
}

macro_rules! as_text {
    ($($source:ty),*) => {$(
        impl From<$source> for Message {
            fn from(text: $source) -> Message {
                Message::Text(text.to_string())
            }
        }
    )*};
}
as_text!(&str, String, &String, Cow<'_, str>, io::Error);
