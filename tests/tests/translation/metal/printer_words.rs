//! Finds the words that the Metal printer can write, in the string literals of its source.
//!
//! A word may have holes, as `atomic_{name}_explicit` has. A hole stands for any literal of the same file
//! that makes the word a name in Metal's library.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};

/// What these take is said to the user, or documents the source.
const MESSAGES: [&str; 6] = ["refuse", "No", "unreachable", "expect", "panic", "doc"];

/// The words of one Rust file.
pub struct Words {
    /// Each is the text around its holes. It is a whole literal, or is called or is an attribute in one.
    patterns: BTreeSet<Vec<String>>,
    /// The literals that are one word with no hole.
    fillers: BTreeSet<String>,
}

impl Words {
    pub fn of(source: &str) -> Self {
        let mut words = Self { patterns: BTreeSet::new(), fillers: BTreeSet::new() };
        words.read_tokens(source.parse().expect("the printer is valid Rust"));
        words
    }

    /// The parts of its words. Each must be part of something that is written.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().flatten().map(String::as_str).filter(|piece| !piece.is_empty())
    }

    /// Whether some word can be `name`.
    pub fn can_spell(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| self.matches(pattern, name))
    }

    fn matches(&self, pattern: &[String], name: &str) -> bool {
        let Some(rest) = name.strip_prefix(&pattern[0]) else { return false };
        if pattern.len() == 1 {
            return rest.is_empty();
        }
        let mut after_fillers = self.fillers.iter().filter_map(|filler| rest.strip_prefix(filler));
        after_fillers.any(|rest| self.matches(&pattern[1..], rest))
    }

    fn read_tokens(&mut self, tokens: TokenStream) {
        let mut is_message = false;
        for token in tokens {
            match token {
                TokenTree::Ident(name) => is_message = MESSAGES.iter().any(|it| name == it),
                TokenTree::Punct(mark) => is_message &= matches!(mark.as_char(), '!' | '='),
                TokenTree::Group(_) | TokenTree::Literal(_) if is_message => is_message = false,
                TokenTree::Group(group) => self.read_tokens(group.stream()),
                TokenTree::Literal(literal) => {
                    if let Some(text) = literal.to_string().strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                        self.read_literal(text);
                    }
                }
            }
        }
    }

    fn read_literal(&mut self, literal: &str) {
        let text = with_plain_holes(literal);
        let is_in_word = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '$');
        if text.chars().all(is_in_word) && !text.contains('$') {
            self.fillers.insert(text.clone());
        }
        let mut start = 0;
        for word in text.split(|character| !is_in_word(character)) {
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            start += word.len() + 1;
            let is_alone = matches!(before, "" | ", " | "(") && matches!(after, "" | ")");
            let is_used = after.starts_with(['(', '<', ']']) || before.ends_with("::") || before.ends_with("[[");
            if !word.is_empty() && (is_alone || is_used) {
                self.patterns.insert(word.split('$').map(str::to_owned).collect());
            }
        }
    }
}

/// A format string with `$` for each hole, and a space for each escape.
fn with_plain_holes(literal: &str) -> String {
    let text = literal.replace("{{", " ").replace("}}", " ").replace("\\n", " ");
    let text: String = text.chars().filter(char::is_ascii).collect();
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + "$" + part.split_once('}').map_or(part, |(_, after)| after))
}
