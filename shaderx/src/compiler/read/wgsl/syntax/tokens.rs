//! Joins the lexer's tokens into WGSL's numbers and operators, and tells template lists from comparisons.

use super::Span;
use crate::compiler::read::lexer::{self, Syntax};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    String,
    Symbol,
    TemplateStart,
    TemplateEnd,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
}

/// Finds template lists as the standard says: a `<` after a word starts one, if a `>` closes it within the same
/// brackets and before anything that no expression in a list could have.
#[derive(Default)]
struct Templates {
    /// The position of each `<` that may start a list, and the depth of brackets there.
    open: Vec<(usize, usize)>,
    depth: usize,
}

/// The last token is of the kind `End`.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut templates) = (Vec::<Token<'_>>::with_capacity(code.len() / 2), Templates::default());
    let mut end = 0;
    for piece in lexer::tokens(code, Syntax::Wgsl) {
        let (mut start, piece_end) = (piece.offset.max(end), piece.end());
        while start < piece_end {
            let rest = &code.as_bytes()[start..];
            let (kind, len) = match rest {
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_len(rest)),
                [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => (Kind::Word, piece_end - start),
                [b'"', ..] => (Kind::String, piece_end - start),
                [b'>', ..] if templates.close(&mut tokens) => (Kind::TemplateEnd, 1),
                _ => (Kind::Symbol, symbol_len(rest)),
            };
            end = start + len;
            if kind == Kind::Symbol {
                templates.note(&rest[..len], &tokens);
            }
            tokens.push(Token { kind, text: &code[start..end], span: Span::new(start, end) });
            start = end;
        }
    }
    tokens.push(Token { kind: Kind::End, text: "", span: Span::new(end, end) });
    tokens
}

/// Takes all that may belong to a number. naga says whether it is a sound one.
fn number_len(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let mut rest = text;
    loop {
        rest = match rest {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', after @ ..] if !is_hexadecimal => after,
            [b'p' | b'P', b'+' | b'-', b'0'..=b'9', after @ ..] if is_hexadecimal => after,
            [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'.', after @ ..] => after,
            _ => return text.len() - rest.len(),
        };
    }
}

fn symbol_len(text: &[u8]) -> usize {
    match text {
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!', b'=', ..]
        | [b'<', b'<', ..]
        | [b'>', b'>', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..]
        | [b'+', b'+', ..]
        | [b'-', b'-' | b'>', ..] => 2,
        _ => 1,
    }
}

impl Templates {
    /// Whether a `>` here ends a list, whose start is then marked.
    fn close(&mut self, tokens: &mut [Token<'_>]) -> bool {
        let Some((start, _)) = self.open.pop_if(|(_, depth)| *depth == self.depth) else { return false };
        tokens[start].kind = Kind::TemplateStart;
        true
    }

    fn note(&mut self, symbol: &[u8], before: &[Token<'_>]) {
        match symbol {
            [b'<'] if before.last().is_some_and(|token| token.kind == Kind::Word) => {
                self.open.push((before.len(), self.depth));
            }
            [b'(' | b'['] => self.depth += 1,
            [b')' | b']'] => {
                self.give_up_within_brackets();
                self.depth = self.depth.saturating_sub(1);
            }
            [b'&', b'&'] | [b'|', b'|'] => self.give_up_within_brackets(),
            [b'=' | b'!' | b'<' | b'>', b'='] => {}
            [b';' | b'{' | b':'] | [.., b'='] => {
                self.open.clear();
                self.depth = 0;
            }
            _ => {}
        }
    }

    fn give_up_within_brackets(&mut self) {
        while self.open.pop_if(|(_, depth)| *depth >= self.depth).is_some() {}
    }
}
