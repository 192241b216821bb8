//! Preprocessed tokens whose brackets are paired, for the readers to walk over.

use std::ops::Range;

use super::{Files, Position, Token};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;

/// Every index and range here counts tokens.
pub(crate) struct Code {
    pub tokens: Vec<Token>,
    /// For an opening bracket its partner, and for any other token itself.
    closers: Vec<usize>,
}

/// A bracket without a partner.
pub(crate) struct Unbalanced(Position, String);

impl Unbalanced {
    pub fn error(self, files: &Files<'_>) -> Diagnostic {
        files.error(self.0, self.1)
    }
}

impl Code {
    pub fn new(tokens: Vec<Token>) -> Result<Self, Unbalanced> {
        Ok(Self { closers: closers(&tokens)?, tokens })
    }

    /// The text of a token, or nothing past the end.
    pub fn text(&self, index: usize) -> &str {
        match self.tokens.get(index) {
            Some(token) => &token.text,
            None => "",
        }
    }

    /// The text of the token before this one.
    pub fn text_before(&self, index: usize) -> &str {
        self.text(index.wrapping_sub(1))
    }

    pub fn is_identifier(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(Token::is_identifier)
    }

    /// What is inside the brackets that open at `open`.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.closers[open]
    }

    /// The next token, or for an opening bracket the one after its partner.
    pub fn after(&self, index: usize) -> usize {
        self.closers[index] + 1
    }

    /// The innermost bracket that is open at a token.
    pub fn enclosing(&self, token: usize) -> Option<usize> {
        (0..token).rev().find(|&open| self.closers[open] > token)
    }

    /// The tokens of a range that are in none of its brackets. An opening bracket is one of them.
    pub fn outermost(&self, range: Range<usize>) -> Vec<usize> {
        let (mut found, mut index) = (Vec::new(), range.start);
        while index < range.end {
            found.push(index);
            index = self.after(index);
        }
        found
    }

    /// The first of the outermost tokens that is one of `texts`.
    pub fn find(&self, range: Range<usize>, texts: &[&str]) -> Option<usize> {
        let mut index = range.start;
        while index < range.end {
            if texts.contains(&self.text(index)) {
                return Some(index);
            }
            index = self.after(index);
        }
        None
    }
}

fn closers(tokens: &[Token]) -> Result<Vec<usize>, Unbalanced> {
    let mut closers = (0..tokens.len()).collect_vec();
    let mut open: Vec<usize> = Vec::new();
    let never_closed =
        |index: usize| Unbalanced(tokens[index].at, format!("this `{}` is never closed", tokens[index].text));
    for (index, token) in tokens.iter().enumerate() {
        let partner = match token.text.as_bytes() {
            b"(" | b"[" | b"{" => {
                open.push(index);
                continue;
            }
            b")" => "(",
            b"]" => "[",
            b"}" => "{",
            _ => continue,
        };
        match open.pop() {
            Some(opener) if tokens[opener].is(partner) => closers[opener] = index,
            Some(opener) if !tokens[opener].is("{") => return Err(never_closed(opener)),
            _ => return Err(Unbalanced(token.at, format!("this `{}` closes nothing", token.text))),
        }
    }
    match open.pop() {
        Some(opener) => Err(never_closed(opener)),
        None => Ok(closers),
    }
}
