//! Changes to preprocessed tokens, and the text that the compiler gets.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::token::{self, Position, Token};

/// A gap of more lines than this gets a `#line`.
const LONGEST_GAP: u32 = 8;

/// Each is kept under the index of its token, so that no edit disturbs another.
#[derive(Clone, Default)]
pub(crate) struct Edits(BTreeMap<usize, Edit>);

#[derive(Clone, Default)]
struct Edit {
    before: String,
    replacement: Option<String>,
    after: String,
}

impl Edits {
    pub fn insert_before(&mut self, token: usize, text: &str) {
        self.0.entry(token).or_default().before.extend([" ", text]);
    }

    pub fn insert_after(&mut self, token: usize, text: &str) {
        self.0.entry(token).or_default().after.extend([text, " "]);
    }

    pub fn replace(&mut self, tokens: Range<usize>, text: &str) {
        for token in tokens.clone() {
            let text = if token == tokens.start { text } else { "" };
            self.0.entry(token).or_default().replacement = Some(text.to_owned());
        }
    }

    pub fn replace_one(&mut self, token: usize, text: &str) {
        self.replace(token..token + 1, text);
    }

    /// Some of the tokens as they are now, on one line.
    pub fn spell(&self, tokens: &[Token], range: Range<usize>) -> String {
        let mut text = String::new();
        for index in range {
            push(&mut text, &tokens[index], self.0.get(&index));
        }
        text
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The tokens with the changes made. What is new has the line of the token that it was put at.
    pub fn apply(&self, tokens: &[Token]) -> Vec<Token> {
        let (mut result, mut copied) = (Vec::with_capacity(tokens.len()), 0);
        for index in self.0.keys().copied().chain([tokens.len()]) {
            let first = result.len();
            result.extend_from_slice(&tokens[copied..index]);
            // It must not join what was put before it.
            if let Some(token) = result.get_mut(first) {
                token.follows_space = true;
            }
            if let Some(edited) = tokens.get(index) {
                result.append(&mut token::tokens_at(&self.spell(tokens, index..index + 1), edited.at));
            }
            copied = index + 1;
        }
        result
    }

    /// Appends all tokens, each on the line that it has in the user's file, which is called what `file_name` says.
    pub fn print(&self, tokens: &[Token], file_name: &dyn Fn(usize) -> String, text: &mut String) {
        let mut edits = self.0.iter().peekable();
        let mut at = Position { file: usize::MAX, line: 0 };
        for (index, token) in tokens.iter().enumerate() {
            let gap = token.at.line.wrapping_sub(at.line);
            if token.at.file != at.file || gap > LONGEST_GAP {
                let _ = writeln!(text, "\n#line {} \"{}\"", token.at.line, file_name(token.at.file));
            } else if gap > 0 {
                text.push_str(&"\n".repeat(gap as usize));
            }
            at = token.at;
            push(text, token, edits.next_if(|&(&edited, _)| edited == index).map(|(_, edit)| edit));
        }
        text.push('\n');
    }
}

fn push(text: &mut String, token: &Token, edit: Option<&Edit>) {
    if token.follows_space {
        text.push(' ');
    }
    match edit {
        Some(Edit { before, replacement, after }) => {
            text.extend([before, " ", replacement.as_deref().unwrap_or(&token.text), " ", after]);
        }
        None => text.push_str(&token.text),
    }
}
