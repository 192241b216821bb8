//! Where shaderx is meant to differ from SPIRV-Cross, a comment in the shader says why, and what is expected instead.
//!
//! ```text
//! // differs from SPIRV-Cross: a layer is rounded to even, and is not negative.
//! //   - uint(round($))
//! //   + uint(max(rint($), 0.0))
//! ```
//!
//! The lines with `+` replace the one with `-` in SPIRV-Cross's code, and `$` stands for any expression.

use super::Reference;

const MARK: &str = "differs from SPIRV-Cross: ";

/// A way in which shaderx is meant to differ.
#[derive(Clone, Debug)]
pub struct NamedDifference {
    /// Why.
    pub reason: String,
    /// Each piece of SPIRV-Cross's code, and what is expected in its place.
    edits: Vec<(String, String)>,
}

impl NamedDifference {
    /// Those in the comments of a shader's source or assembly.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut differences = Vec::new();
        for line in text.lines() {
            let Some(comment) = line.strip_prefix("//").or(line.strip_prefix(';')) else { continue };
            if let Some(reason) = comment.trim().strip_prefix(MARK) {
                differences.push(Self { reason: reason.to_owned(), edits: Vec::new() });
            } else if let Some(Self { edits, .. }) = differences.last_mut() {
                if let Some(theirs) = comment.strip_prefix("   - ") {
                    edits.push((theirs.to_owned(), String::new()));
                } else if let (Some(more), Some((_, expected))) = (comment.strip_prefix("   + "), edits.last_mut()) {
                    *expected += more;
                }
            }
        }
        differences
    }

    /// Puts what is expected into SPIRV-Cross's code. An edit that finds nothing does nothing, since a later
    /// SPIRV-Cross may agree with shaderx.
    pub fn apply(&self, reference: &mut Reference) {
        for (theirs, expected) in &self.edits {
            reference.msl.source = replace(&reference.msl.source, theirs, expected);
        }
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
