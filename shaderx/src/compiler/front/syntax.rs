//! The little that the front end must know of C-like source text.

use std::ops::Range;

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word_character)
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The text with its comments turned into spaces, so that lines and offsets stay.
pub(super) fn without_comments(text: &str) -> String {
    enum In {
        Code,
        String,
        LineComment,
        BlockComment,
    }
    let source = text.as_bytes();
    let mut code = source.to_vec();
    let (mut state, mut rest) = (In::Code, source);
    while !rest.is_empty() {
        let (next, len, is_comment) = match (state, rest) {
            (In::Code, [b'/', b'/', ..]) | (In::LineComment, [b'\\', b'\n', ..]) => (In::LineComment, 2, true),
            (In::Code, [b'/', b'*', ..]) => (In::BlockComment, 2, true),
            (In::String, [b'\\', _, ..]) => (In::String, 2, false),
            (In::String, [b'"' | b'\n', ..]) | (In::LineComment, [b'\n', ..]) => (In::Code, 1, false),
            (In::Code, [b'"', ..]) | (In::String, _) => (In::String, 1, false),
            (In::Code, _) => (In::Code, 1, false),
            (In::BlockComment, [b'*', b'/', ..]) => (In::Code, 2, true),
            (comment, _) => (comment, 1, true),
        };
        if is_comment {
            let start = source.len() - rest.len();
            code[start..start + len].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
        (state, rest) = (next, &rest[len..]);
    }
    String::from_utf8_lossy(&code).into_owned()
}

/// A line that starts with `#`.
pub(super) struct Directive<'a> {
    pub name: &'a str,
    pub operands: &'a str,
    pub line: u32,
    /// From the `#` to the end of the operands.
    pub span: Range<usize>,
}

/// The preprocessor directives of text that has no comments, whether or not `#if` skips them.
pub(super) fn directives(code: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut end_of_line = 0;
    code.split_inclusive('\n').zip(1..).filter_map(move |(text, line)| {
        end_of_line += text.len();
        let text = text.trim_ascii_start();
        let words = text.strip_prefix('#')?.trim_ascii();
        let (name, operands) = words.split_at(words.find(|c| !is_word_character(c)).unwrap_or(words.len()));
        let start = end_of_line - text.len();
        let span = start..start + text.trim_ascii_end().len();
        Some(Directive { name, operands: operands.trim_ascii(), line, span })
    })
}

/// A word, or one other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
    pub offset: usize,
}

/// The tokens of text that has no comments, outside its preprocessor directives.
pub(super) fn tokens(code: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut in_directive, mut end_of_line) = (false, 0);
    for (text, line) in code.split_inclusive('\n').zip(1..) {
        end_of_line += text.len();
        let mut rest = text.trim_ascii_start();
        if in_directive || rest.starts_with('#') {
            in_directive = rest.trim_ascii_end().ends_with('\\');
            continue;
        }
        while let Some(first) = rest.chars().next() {
            let len = rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(Token { text: &rest[..len], line, offset: end_of_line - rest.len() });
            rest = rest[len..].trim_ascii_start();
        }
    }
    tokens
}

/// Each declaration at the top level: what comes before its `;` or `{`, and what is in its braces.
pub(super) fn declarations<'a>(
    mut rest: &'a [Token<'a>],
) -> impl Iterator<Item = (&'a [Token<'a>], Option<&'a [Token<'a>]>)> {
    std::iter::from_fn(move || {
        let (head, tail) = rest.split_at(rest.iter().position(|token| matches!(token.text, ";" | "{"))?);
        let group = (tail[0].text == "{").then(|| split_group(tail, "{", "}"));
        rest = group.map_or(&tail[1..], |(_, after)| after);
        Some((head, group.map(|(body, _)| body)))
    })
}

/// The attributes in square brackets that a declaration starts with, and the rest of it.
pub(super) fn split_attributes<'a>(head: &'a [Token<'a>]) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut rest = head;
    while rest.first().is_some_and(|token| token.text == "[") {
        rest = split_group(rest, "[", "]").1;
    }
    head.split_at(head.len() - rest.len())
}

/// What is inside the brackets that `tokens` starts with, and what follows them.
pub(super) fn split_group<'a>(tokens: &'a [Token<'a>], open: &str, close: &str) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.text == open) - i32::from(token.text == close);
        depth == 0
    });
    end.map_or((&tokens[1..], &[]), |end| (&tokens[1..end], &tokens[end + 1..]))
}
