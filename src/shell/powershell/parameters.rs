//! Which argument goes to which parameter.

use std::rc::Rc;

use super::value::{Value, Values, is_false, is_true, joined};

/// An argument after evaluation.
#[derive(Clone)]
pub struct Given {
    /// Of `-Name` or `-Name:value`.
    pub name: Option<String>,
    /// `None` only for a bare `-Name`.
    pub values: Option<Values>,
    pub raw: Rc<str>,
}

impl Given {
    pub fn positional(values: Values) -> Given {
        Given { name: None, raw: joined(&values, " ").into(), values: Some(values) }
    }
}

pub struct Signature<'a> {
    pub by_position: Vec<&'a str>,
    pub switches: Vec<&'a str>,
    pub others: Vec<&'a str>,
}

const COMMON_SWITCHES: &str = "WhatIf Confirm Verbose Debug";
const COMMON_OTHERS: &str = "LiteralPath ErrorAction WarningAction InformationAction ProgressAction ErrorVariable \
                             WarningVariable InformationVariable OutVariable OutBuffer PipelineVariable";
const SHORT_NAMES: &str = "wi=WhatIf cf=Confirm vb=Verbose db=Debug lp=LiteralPath pspath=LiteralPath ea=ErrorAction \
                           wa=WarningAction infa=InformationAction ev=ErrorVariable wv=WarningVariable ov=OutVariable \
                           pv=PipelineVariable s=Recurse ad=Directory af=File cn=ComputerName";

impl<'a> Signature<'a> {
    /// The whole name of a parameter that may be shortened, and whether it is a switch.
    pub fn find(&self, short: &str) -> Option<(&'a str, bool)> {
        let all = || {
            let marked = |is_switch| move |name: &'a str| (name, is_switch);
            (self.by_position.iter().copied().map(marked(false)))
                .chain(self.switches.iter().copied().map(marked(true)))
                .chain(self.others.iter().copied().map(marked(false)))
                .chain(COMMON_SWITCHES.split(' ').map(marked(true)))
                .chain(COMMON_OTHERS.split(' ').map(marked(false)))
        };
        let exactly = |wanted: &str| all().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        let mut pairs = SHORT_NAMES.split(' ').filter_map(|pair| pair.split_once('='));
        let fits = |name: &str| name.get(..short.len()).is_some_and(|start| start.eq_ignore_ascii_case(short));
        exactly(short)
            .or_else(|| exactly(pairs.find(|(alias, _)| alias.eq_ignore_ascii_case(short))?.1))
            .or_else(|| all().find(|(name, _)| fits(name)))
    }

    pub fn bind(&self, mut arguments: &[Given]) -> Bound<'a> {
        let (mut bound, mut loose) = (Bound::default(), Vec::new());
        while let Some(Given { name, values, .. }) = arguments.split_off_first() {
            let Some(short) = name else {
                loose.extend(values.clone());
                continue;
            };
            let Some((name, is_switch)) = self.find(short) else {
                bound.has_strays = true;
                continue;
            };
            let takes_next = values.is_none() && !is_switch && arguments.first().is_some_and(|it| it.name.is_none());
            let values =
                if takes_next { arguments.split_off_first().and_then(|it| it.values.clone()) } else { values.clone() };
            let name = if name == "LiteralPath" && self.find("Path").is_some() { "Path" } else { name };
            bound.named.push((name, values.unwrap_or_else(|| vec![Value::Flag(true)])));
        }
        let mut loose = loose.into_iter();
        for name in &self.by_position {
            if !bound.is_given(name) {
                bound.named.extend(loose.next().map(|values| (*name, values)));
            }
        }
        bound.rest = loose.flatten().collect();
        bound.has_strays |= !bound.rest.is_empty();
        bound
    }
}

#[derive(Default)]
pub struct Bound<'a> {
    named: Vec<(&'a str, Values)>,
    /// The values that no parameter takes.
    pub rest: Values,
    /// Some argument does not fit.
    pub has_strays: bool,
}

impl Bound<'_> {
    /// The values of the first of `names` that was given.
    pub fn find(&self, names: &str) -> Option<&[Value]> {
        names.split(' ').find_map(|wanted| self.named.iter().find(|(name, _)| *name == wanted)).map(|it| &it.1[..])
    }

    pub fn values(&self, names: &str) -> &[Value] {
        self.find(names).unwrap_or_default()
    }

    pub fn text(&self, names: &str) -> Option<&str> {
        self.values(names).first().map(Value::text)
    }

    pub fn is_given(&self, names: &str) -> bool {
        self.find(names).is_some()
    }

    /// For a switch that makes a command do more.
    pub fn may_be_on(&self, name: &str) -> bool {
        !is_false(self.values(name))
    }

    /// For a switch that makes it do less.
    pub fn is_on(&self, name: &str) -> bool {
        is_true(self.values(name))
    }
}
