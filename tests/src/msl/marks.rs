//! Marks each function, statement and loop body, so that the runner knows where a thread is.
//!
//! ```text
//! before: void f() { while (c) { g(); } }
//! after:  void f() { __msl_call __call; __msl_statement(5, 1); while (c) { __msl_iteration __iteration{14}; …
//! ```
//!
//! A statement's number is that of its first token, so the numbers are in source order however the
//! code is optimised.

use super::tokens::{Token, closing, text_at};

/// Whether some call may wait for other threads of its SIMD-group or quad.
pub fn has_exchanges(tokens: &[Token]) -> bool {
    const PREFIXES: [&str; 7] = ["simd", "quad_", "dfd", "fwidth", "sample", "sparse_sample", "calculate_"];
    tokens.windows(2).any(|pair| pair[1].text == "(" && PREFIXES.iter().any(|it| pair[0].text.starts_with(it)))
}

/// `texts` has the new text of each token.
pub fn insert(tokens: &[Token], texts: &mut [String]) {
    let mut marker = Marker { tokens, texts, marks_iterations: has_exchanges(tokens) };
    let mut at = 0;
    while at < tokens.len() {
        if tokens[at].text == "{" && text_at(tokens, at.wrapping_sub(1)) == ")" {
            marker.texts[at].push_str(" __msl_call __call;");
            marker.block(at);
        }
        at = closing(tokens, at) + 1;
    }
}

struct Marker<'m, 'a> {
    tokens: &'m [Token<'a>],
    texts: &'m mut [String],
    marks_iterations: bool,
}

impl Marker<'_, '_> {
    fn block(&mut self, open: usize) {
        let (tokens, close) = (self.tokens, closing(self.tokens, open));
        // The first word of the statement that is being read.
        let mut keyword = "";
        let mut is_at_start = true;
        let mut at = open + 1;
        while at < close {
            let token = tokens[at];
            if token.is_directive() {
                at += 1;
                continue;
            }
            let is_block = token.text == "{" && (is_at_start || matches!(tokens[at - 1].text, ")" | "else" | "do"));
            if is_at_start {
                let continues_statement = token.text == "else" || keyword == "do" && token.text == "while";
                if !continues_statement && !matches!(token.text, "case" | "default") {
                    self.texts[at].insert_str(0, &format!("__msl_statement({at}, {}); ", token.line));
                }
                keyword = token.text;
            }
            if is_block {
                if self.marks_iterations && matches!(keyword, "for" | "while" | "do") {
                    self.texts[at].push_str(&format!(" __msl_iteration __iteration{{{}}};", closing(tokens, at)));
                }
                self.block(at);
            }
            is_at_start = is_block || token.text == ";" || token.text == ":" && matches!(keyword, "case" | "default");
            at = closing(tokens, at) + 1;
        }
    }
}
