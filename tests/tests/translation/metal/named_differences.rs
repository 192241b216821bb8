//! Where shaderx is meant to differ from SPIRV-Cross, the case says why, and what is expected instead.
//!
//! ```text
//! // differs from SPIRV-Cross: a layer is rounded to even, and is not negative.
//! //   - uint(round($))
//! //   + uint(max(rint($), 0.0))
//! ```
//!
//! The lines with `+` replace the one with `-` in SPIRV-Cross's code, and `$` stands for any expression.
//! Where SPIRV-Cross writes nothing of use, the whole code is in `cases/stand_ins`, with `.metal` added to the name.

use std::fs;
use std::path::Path;

use crate::cases;

const MARK: &str = "differs from SPIRV-Cross: ";

#[derive(Clone)]
pub struct Difference {
    pub reason: String,
    /// Each piece of SPIRV-Cross's code, and what is expected in its place.
    edits: Vec<(String, String)>,
}

pub fn read(case: &Path) -> Vec<Difference> {
    let mut differences: Vec<Difference> = Vec::new();
    for line in fs::read_to_string(case).unwrap().lines() {
        let Some(comment) = line.strip_prefix("//").or(line.strip_prefix(';')) else { continue };
        if let Some(reason) = comment.trim().strip_prefix(MARK) {
            differences.push(Difference { reason: reason.to_owned(), edits: Vec::new() });
        } else if let Some(Difference { edits, .. }) = differences.last_mut() {
            if let Some(theirs) = comment.strip_prefix("   - ") {
                edits.push((theirs.to_owned(), String::new()));
            } else if let Some(expected) = comment.strip_prefix("   + ") {
                edits.last_mut().expect("a `+` follows a `-`").1 += expected;
            }
        }
    }
    differences
}

/// The code that was written for a case, if there is any.
pub fn written_reference(case: &Path) -> Option<String> {
    let text =
        fs::read_to_string(cases::folder("stand_ins").join(cases::name(case)).with_added_extension("metal")).ok()?;
    assert!(!read(case).is_empty(), "{} does not say why it `{MARK}`", case.display());
    Some(text)
}

impl Difference {
    /// An edit that finds nothing does nothing, since a later SPIRV-Cross may agree with shaderx.
    pub fn apply(&self, source: &str) -> String {
        let mut source = source.to_owned();
        for (theirs, expected) in &self.edits {
            source = replace(&source, theirs, expected);
        }
        source
    }
}

fn replace(source: &str, pattern: &str, replacement: &str) -> String {
    let Some((opening, ending)) = pattern.split_once('$') else { return source.replace(pattern, replacement) };
    let mut result = String::new();
    let mut rest = source;
    while let Some((before, after)) = rest.split_once(opening) {
        result += before;
        rest = after;
        match expression_before(ending, after) {
            Some(expression) => {
                result += &replacement.replace('$', expression);
                rest = &after[expression.len() + ending.len()..];
            }
            None => result += opening,
        }
    }
    result + rest
}

/// The expression that `text` starts with, if `ending` follows it.
fn expression_before<'t>(ending: &str, text: &'t str) -> Option<&'t str> {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        if depth == 0 && text[at..].starts_with(ending) {
            return Some(&text[..at]);
        }
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' | ',' | ';' if depth == 0 => return None,
            ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    None
}
