//! One define of a program's variants, and the values that it takes.

use rustc_hash::FxHashSet;
use shaderx::compiler::driver::CollectVec;

use crate::settings::Value;

pub enum Axis {
    /// Undefined, or 1.
    Flag,
    /// Defined as each in turn.
    Numbers(Vec<String>),
    /// `NAME_VALUE` is defined as the place of each, and `NAME` as one of them.
    Names(Vec<String>),
}

impl Axis {
    pub fn new(values: &[Value]) -> Option<Self> {
        if values == [Value::Bool(false), Value::Bool(true)] {
            return Some(Self::Flag);
        }
        let text = |value: &Value| if let Value::Text(text) = value { Some(text.clone()) } else { None };
        let texts: Vec<String> = values.iter().map(text).collect::<Option<_>>()?;
        if texts.is_empty() || FxHashSet::from_iter(&texts).len() < texts.len() {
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

    pub fn len(&self) -> usize {
        match self {
            Self::Flag => 2,
            Self::Numbers(values) | Self::Names(values) => values.len(),
        }
    }

    pub fn value(&self, choice: usize) -> Value {
        match self {
            Self::Flag => Value::Bool(choice > 0),
            Self::Numbers(values) | Self::Names(values) => Value::Text(values[choice].clone()),
        }
    }

    /// The place of a value among its own.
    pub fn position(&self, value: &Value) -> Option<usize> {
        match (self, value) {
            (Self::Flag, &Value::Bool(on)) => Some(on.into()),
            (Self::Numbers(values) | Self::Names(values), Value::Text(text)) => values.iter().position(|it| it == text),
            (Self::Flag, Value::Text(_)) | (Self::Numbers(_) | Self::Names(_), Value::Bool(_)) => None,
        }
    }

    pub fn macros(&self, name: &str, choice: usize) -> Vec<(String, String)> {
        match self {
            Self::Flag if choice == 0 => Vec::new(),
            Self::Flag => vec![(name.to_owned(), "1".to_owned())],
            Self::Numbers(values) => vec![(name.to_owned(), values[choice].clone())],
            // From 1, so that a misspelt name, which the preprocessor takes for 0, equals none of them.
            Self::Names(values) => {
                let constants =
                    values.iter().zip(1..).map(|(value, place)| (format!("{name}_{value}"), format!("{place}")));
                constants.chain([(name.to_owned(), format!("{}", choice + 1))]).collect_vec()
            }
        }
    }
}

pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
