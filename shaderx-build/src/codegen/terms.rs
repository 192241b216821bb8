//! The parts of a descriptor set's layout that all the programs which share it have a say in.
//!
//! A term is written into the set's text between two marks, and is spelled as Rust once all of them are known.

use std::fmt;

use shaderx::compiler::driver::CollectVec;
use shaderx::host::Stages;

use super::draft::stages_expression;

/// No generated text has control characters: names and paths are escaped.
const MARK: char = '\x1a';

#[derive(Clone, Copy, PartialEq)]
pub enum Term<'a> {
    /// The stages that see a binding, and those that do under hot reload.
    Visibility(Stages, Stages),
    /// The largest wins.
    Size(u32),
    /// It holds if it does for any program.
    Flag(bool),
    /// An expression that this program depends on. Programs with different ones do not share.
    Fixed(&'a str),
    /// An expression that gives way to any other.
    Open(&'a str),
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Visibility(built, reloaded) => write!(f, "{MARK}V{}{}{MARK}", built.bits(), reloaded.bits()),
            Self::Size(size) => write!(f, "{MARK}S{size}{MARK}"),
            Self::Flag(holds) => write!(f, "{MARK}B{holds}{MARK}"),
            Self::Fixed(text) => write!(f, "{MARK}F{text}{MARK}"),
            Self::Open(text) => write!(f, "{MARK}O{text}{MARK}"),
        }
    }
}

impl<'a> Term<'a> {
    fn parse(text: &'a str) -> Self {
        let stages = |index: usize| Stages::from_bits(text.as_bytes()[index] - b'0');
        match text.split_at(1) {
            ("V", _) => Self::Visibility(stages(1), stages(2)),
            ("S", size) => Self::Size(size.parse().unwrap_or(0)),
            ("B", holds) => Self::Flag(holds == "true"),
            ("F", text) => Self::Fixed(text),
            (_, text) => Self::Open(text),
        }
    }

    fn merge(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Visibility(a, b), Self::Visibility(c, d)) => Some(Self::Visibility(a | c, b | d)),
            (Self::Size(a), Self::Size(b)) => Some(Self::Size(a.max(b))),
            (Self::Flag(a), Self::Flag(b)) => Some(Self::Flag(a || b)),
            (_, Self::Open(_)) => Some(self),
            (Self::Open(_), _) => Some(other),
            _ => (self == other).then_some(self),
        }
    }

    fn expression(self) -> String {
        match self {
            Self::Visibility(built, reloaded) if built.contains(reloaded) => stages_expression(built).to_owned(),
            Self::Visibility(built, reloaded) => {
                format!("{}.or_reloaded({})", stages_expression(built), stages_expression(reloaded))
            }
            Self::Size(size) => size.to_string(),
            Self::Flag(holds) => holds.to_string(),
            Self::Fixed(text) | Self::Open(text) => text.to_owned(),
        }
    }
}

/// The terms in a text.
pub fn of(text: &str) -> Vec<Term<'_>> {
    text.split(MARK).skip(1).step_by(2).map(Term::parse).collect_vec()
}

/// A text without its terms.
pub fn without(text: &str) -> String {
    text.split(MARK).step_by(2).collect()
}

/// The terms that serve two programs, if they can agree.
pub fn merge<'a>(ours: &[Term<'a>], theirs: &[Term<'a>]) -> Option<Vec<Term<'a>>> {
    ours.iter().zip(theirs).map(|(&our, &their)| our.merge(their)).collect()
}

/// A text with `terms` in the place of its own, as Rust.
pub fn spell(text: &str, terms: &[Term<'_>]) -> String {
    let (mut spelled, mut terms) = (String::new(), terms.iter());
    for between in text.split(MARK).step_by(2) {
        spelled.push_str(between);
        spelled.extend(terms.next().map(|term| term.expression()));
    }
    spelled
}
