//! What must be known of WGSL text before naga reads it, or that naga does not keep.

use std::ops::Range;

use crate::compiler::read::lexer::{self, Syntax};

/// A directive or declaration at the top level.
pub(super) struct Item {
    /// Its first token, such as `const`.
    keyword: Range<usize>,
    pub span: Range<usize>,
    /// The offset of the brace that opens its body.
    pub body: Option<usize>,
}

#[derive(Default)]
pub(super) struct Scan {
    pub items: Vec<Item>,
    /// A bound on the depth of the syntax tree, through which naga recurses.
    pub depth: usize,
    /// The offset where that depth is reached.
    pub deepest_at: usize,
}

/// The operators and `else` branches that chain up between one pair of brackets.
#[derive(Default)]
struct Chain {
    links: usize,
    deepest_operand: usize,
    deepest_before: usize,
}

impl Chain {
    fn depth(&self) -> usize {
        self.deepest_before.max(self.links + self.deepest_operand)
    }

    fn restart(&mut self) {
        *self = Self { deepest_before: self.depth(), ..Self::default() };
    }
}

pub(super) fn scan(text: &str) -> Scan {
    let (mut scan, mut chain, mut outer) = (Scan::default(), Chain::default(), Vec::new());
    let (mut start, mut body, mut previous) = (None, None, 0);
    for token in tokens(text) {
        let first = text.as_bytes()[token.start];
        if previous == b'}' && &text[token.clone()] != "else" {
            chain.restart();
        }
        let keyword = start.get_or_insert_with(|| token.clone());
        if outer.is_empty() && first == b'{' {
            body = Some(token.start);
        }
        match first {
            b'(' | b'[' | b'{' => outer.push(std::mem::take(&mut chain)),
            b')' | b']' | b'}' => {
                let depth = std::mem::replace(&mut chain, outer.pop().unwrap_or_default()).depth();
                chain.deepest_operand = chain.deepest_operand.max(depth);
                chain.links += 1;
            }
            b',' | b';' => chain.restart(),
            _ => chain.links += usize::from(first.is_ascii_punctuation() && first != b'_'),
        }
        let depth = chain.depth() + outer.len();
        if depth > scan.depth {
            (scan.depth, scan.deepest_at) = (depth, token.start);
        }
        if outer.is_empty() && matches!(first, b';' | b'}') {
            scan.items.push(Item { keyword: keyword.clone(), span: keyword.start..token.end, body: body.take() });
            start = None;
        }
        previous = first;
    }
    scan
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    lexer::tokens(text, Syntax::Wgsl).map(|token| token.offset..token.end())
}

impl Item {
    pub fn keyword<'t>(&self, text: &'t str) -> &'t str {
        &text[self.keyword.clone()]
    }

    /// Its tokens after the first.
    pub fn operands<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let rest = &text[self.keyword.end..self.span.end];
        tokens(rest).map(move |token| &rest[token])
    }
}
