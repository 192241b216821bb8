//! The top-level declarations among the tokens of C-like source.

use super::lexer::Token;

/// Each declaration at the top level: what comes before its `;` or `{`, and what is in its braces.
pub(crate) fn declarations<'a>(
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
pub(crate) fn split_attributes<'a>(head: &'a [Token<'a>]) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut rest = head;
    while rest.first().is_some_and(|token| token.text == "[") {
        rest = split_group(rest, "[", "]").1;
    }
    head.split_at(head.len() - rest.len())
}

/// What is inside the brackets that `tokens` starts with, and what follows them.
pub(crate) fn split_group<'a>(tokens: &'a [Token<'a>], open: &str, close: &str) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token.text == open) - i32::from(token.text == close);
        depth == 0
    });
    end.map_or((&tokens[1..], &[]), |end| (&tokens[1..end], &tokens[end + 1..]))
}
