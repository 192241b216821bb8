//! The combinations of a program's variant defines.

use std::collections::{BTreeMap, BTreeSet};

use shaderx::compiler::driver::{Dependency, Directive, Syntax, directives, read_text};
use shaderx::compiler::{Diagnostic, Location};

use crate::codegen::Define;
use crate::settings::{Settings, Value};

/// The most combinations that one program may have.
const LIMIT: usize = 1024;

/// One define and the values that it takes.
enum Axis {
    /// Undefined, or 1.
    Flag,
    /// Defined as each in turn.
    Numbers(Vec<String>),
    /// `NAME_VALUE` is defined as the place of each, and `NAME` as one of them.
    Names(Vec<String>),
}

pub struct Variants(Vec<(String, Axis)>);

impl Variants {
    pub fn new(settings: &Settings, program: &str) -> Result<Self, Diagnostic> {
        let mut axes = Vec::new();
        for (name, values) in &settings.variants {
            if settings.defines.contains_key(name) {
                return Err(Diagnostic::new(format!("`{name}` is in both `defines` and `variants` of `{program}`")));
            }
            let axis = Axis::new(values).ok_or_else(|| {
                Diagnostic::new(format!("`{name}` has values that make no variants")).help(
                    "list `[false, true]`, or different numbers, or different names made of letters, digits and `_`",
                )
            })?;
            axes.push((name.clone(), axis));
        }
        let count = axes.iter().map(|(_, axis)| axis.len()).fold(1, usize::saturating_mul);
        if count > LIMIT {
            return Err(Diagnostic::new(format!(
                "`variants` gives `{program}` {count} combinations; the limit is {LIMIT}"
            ))
            .help("make some of the defines specialization constants, which cost nothing at build time"));
        }
        Ok(Self(axes))
    }

    pub fn defines(&self) -> Vec<Define> {
        let values = |axis: &Axis| match axis {
            Axis::Flag => None,
            Axis::Numbers(values) | Axis::Names(values) => Some(values.clone()),
        };
        self.0.iter().map(|(name, axis)| Define { name: name.clone(), values: values(axis) }).collect()
    }

    /// The macros of each variant, the last define changing fastest.
    pub fn combinations(&self) -> Vec<BTreeMap<String, String>> {
        self.0.iter().fold(vec![BTreeMap::new()], |combinations, (name, axis)| {
            let extended = |macros: BTreeMap<_, _>| {
                (0..axis.len()).map(move |choice| macros.clone().into_iter().chain(axis.macros(name, choice)).collect())
            };
            combinations.into_iter().flat_map(extended).collect()
        })
    }

    /// The macros that stand for the values of variants, each with its variant's name.
    pub fn named_values(&self) -> BTreeMap<String, String> {
        let mut macros = BTreeMap::new();
        for (name, axis) in &self.0 {
            if let Axis::Names(values) = axis {
                macros.extend(values.iter().map(|value| (format!("{name}_{value}"), name.clone())));
            }
        }
        macros
    }

    /// Refuses conditions that compile, but that hold for every value of a define or for the wrong one.
    pub fn check_conditions(&self, files: &BTreeSet<Dependency>) -> Vec<Diagnostic> {
        let named = self
            .0
            .iter()
            .filter_map(|(name, axis)| if let Axis::Names(values) = axis { Some((name, values)) } else { None });
        let named: Vec<(&String, &String)> =
            named.flat_map(|(name, values)| values.iter().map(move |value| (name, value))).collect();
        let mut errors = Vec::new();
        for file in files.iter().filter(|_| !named.is_empty()) {
            let text = read_text(&file.path).unwrap_or_default();
            for Directive { name: keyword, operands, line: number, .. } in directives(&text, Syntax::C) {
                let mut words = vec![keyword];
                words
                    .extend(operands.iter().map(|token| token.text).filter(|text| text.starts_with(is_word_character)));
                let mistaken = named.iter().find(|(name, value)| is_mistaken(&words, name, value));
                errors.extend(mistaken.map(|(name, value)| {
                    Diagnostic::new(format!("this does not tell which variant of `{name}` is being compiled"))
                        .at(Location::at_line(&file.path, number))
                        .help(format!("write `#if {name} == {name}_{value}`"))
                }));
            }
        }
        errors
    }
}

/// Whether a directive asks if `NAME_VALUE` is defined, or compares `NAME` with a bare `VALUE`.
fn is_mistaken(words: &[&str], name: &str, value: &str) -> bool {
    let constant = format!("{name}_{value}");
    let is_condition = matches!(words.first(), Some(&("if" | "elif" | "ifdef" | "ifndef")));
    is_condition
        && words.windows(2).any(|pair| match *pair {
            ["ifdef" | "ifndef" | "defined", word] => word == constant,
            _ => pair == [name, value] && !value.starts_with(|c: char| c.is_ascii_digit()),
        })
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl Axis {
    fn new(values: &[Value]) -> Option<Self> {
        if values == [Value::Bool(false), Value::Bool(true)] {
            return Some(Self::Flag);
        }
        let text = |value: &Value| if let Value::Text(text) = value { Some(text.clone()) } else { None };
        let texts: Vec<String> = values.iter().map(text).collect::<Option<_>>()?;
        if texts.is_empty() || BTreeSet::from_iter(&texts).len() < texts.len() {
            None
        } else if values.iter().all(|value| value.as_number().is_some_and(f64::is_finite)) {
            Some(Self::Numbers(texts))
        } else {
            texts
                .iter()
                .all(|text| !text.is_empty() && text.chars().all(is_word_character))
                .then_some(Self::Names(texts))
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Flag => 2,
            Self::Numbers(values) | Self::Names(values) => values.len(),
        }
    }

    fn macros(&self, name: &str, choice: usize) -> Vec<(String, String)> {
        match self {
            Self::Flag if choice == 0 => Vec::new(),
            Self::Flag => vec![(name.to_owned(), "1".to_owned())],
            Self::Numbers(values) => vec![(name.to_owned(), values[choice].clone())],
            // From 1, so that a misspelt name, which the preprocessor takes for 0, equals none of them.
            Self::Names(values) => {
                let constants =
                    values.iter().zip(1..).map(|(value, place)| (format!("{name}_{value}"), format!("{place}")));
                constants.chain([(name.to_owned(), format!("{}", choice + 1))]).collect()
            }
        }
    }
}
