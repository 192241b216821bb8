//! Splits Metal source into tokens.

/// A word, a number, a string, a mark or a whole preprocessor line.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The white space and comments before it.
    pub gap: &'a str,
    pub line: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    pub fn is_directive(&self) -> bool {
        self.text.starts_with('#')
    }
}

pub fn tokenize(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), source, 1);
    let mut in_attribute = false;
    loop {
        let (gap, after_gap) = rest.split_at(gap_len(rest));
        if after_gap.is_empty() {
            return tokens;
        }
        line += gap.bytes().filter(|&byte| byte == b'\n').count();
        let (text, after) = after_gap.split_at(token_len(after_gap, in_attribute));
        in_attribute = text == "[[" || in_attribute && text != "]]";
        tokens.push(Token { text, gap, line });
        rest = after;
    }
}

fn gap_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        at += match bytes[at..] {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => 1,
            [b'/', b'/', ..] => text[at..].find('\n').unwrap_or(text.len() - at),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map_or(text.len() - at, |end| end + 4),
            _ => return at,
        };
    }
}

fn token_len(text: &str, in_attribute: bool) -> usize {
    let run = |part: fn(u8) -> bool| text.bytes().position(|byte| !part(byte)).unwrap_or(text.len());
    match text.as_bytes() {
        [b'#', ..] => run(|byte| byte != b'\n'),
        [b'"', ..] => text[1..].find('"').map_or(text.len(), |end| end + 2),
        [b'0'..=b'9', ..] => run(|byte| byte.is_ascii_alphanumeric() || byte == b'.'),
        [b']', b']', ..] if in_attribute => 2,
        [b'[', b'[', ..] | [b':', b':', ..] | [b'&', b'&', ..] | [b'-', b'>', ..] => 2,
        _ => run(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()).max(1),
    }
}

/// How a token changes the depth of brackets.
pub fn nesting(text: &str) -> i32 {
    match text.as_bytes() {
        [b'(' | b'[' | b'{', ..] => 1,
        [b')' | b']' | b'}', ..] => -1,
        _ => 0,
    }
}

/// The index of the bracket that closes the one at `open`, or of the last token if none does.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += nesting(token.text);
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len() - 1, |offset| open + offset)
}

/// The tokens between the bracket at `open` and the one that closes it.
pub fn enclosed<'t, 'a>(tokens: &'t [Token<'a>], open: usize) -> &'t [Token<'a>] {
    tokens.get(open + 1..closing(tokens, open)).unwrap_or_default()
}

/// The parts between separators that are outside all brackets, angle brackets included.
pub fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: &str) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let separates = |token: &Token| {
        depth += nesting(token.text) + i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0 && token.text == separator
    };
    tokens.split(separates).filter(|part| !part.is_empty()).collect()
}

/// The text of the token at `index`, or nothing outside the list.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

pub fn join(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" ")
}
