//! The preprocessor's tokens. It joins the lexer's into whole numbers and operators.

use std::borrow::Cow;
use std::rc::Rc;

use crate::compiler::read::lexer::{self, SPLICE, Syntax};

/// The operators of more than one character that anything here must tell apart.
const OPERATORS: [&str; 24] = [
    "##", "::", "..", "...", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "++", "--", "->", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "=>",
];

/// A line of one of the [`Files`](super::Files).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: usize,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub text: Rc<str>,
    pub at: Position,
    /// It does not touch the token before it.
    pub follows_space: bool,
    /// It named a macro inside that macro's own expansion, and so is never expanded.
    pub(super) is_final: bool,
}

impl Token {
    pub(super) fn new(text: &str, at: Position) -> Self {
        Self { text: text.into(), at, follows_space: true, is_final: false }
    }

    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    pub fn is_identifier(&self) -> bool {
        matches!(self.text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..])
    }

    pub fn is_number(&self) -> bool {
        is_number(&self.text)
    }

    /// What is between the quotes of a string.
    pub fn unquoted(&self) -> Option<&str> {
        self.text.strip_prefix('"')?.strip_suffix('"')
    }
}

/// The tokens of each line that has any. A backslash or a block comment joins two lines.
pub(crate) fn lines(text: &str, file: usize) -> Vec<Vec<Token>> {
    let mut lines: Vec<Vec<Token>> = Vec::new();
    let (mut start, mut end) = (0, 0);
    for piece in lexer::tokens(text, Syntax::C) {
        if piece.starts_line {
            lines.push(Vec::new());
        }
        let Some(line) = lines.last_mut() else { continue };
        // A backslash may split a token anywhere.
        let is_split = text.as_bytes()[end] == b'\\' && piece.offset > end;
        let touches = piece.offset == end || is_split && text[end..piece.offset].split(SPLICE).all(str::is_empty);
        let joined = if touches { unsplit(&text[start..piece.end()]) } else { Cow::Borrowed("") };
        match line.last_mut() {
            Some(last)
                if touches
                    && (is_split && lexer::is_identifier(&joined) || continues(&joined, &last.text, piece.text)) =>
            {
                last.text = joined.into();
            }
            _ => {
                start = piece.offset;
                let at = Position { file, line: piece.line };
                line.push(Token {
                    follows_space: !touches || piece.starts_line,
                    ..Token::new(&unsplit(piece.text), at)
                });
            }
        }
        end = piece.end();
    }
    lines
}

fn unsplit(text: &str) -> Cow<'_, str> {
    if text.as_bytes().contains(&b'\n') { text.replace(SPLICE, "").into() } else { text.into() }
}

/// The tokens of a text that is in no file, all at one position.
pub(crate) fn tokens_at(text: &str, at: Position) -> Vec<Token> {
    let mut tokens = lines(text, at.file).concat();
    for token in &mut tokens {
        token.at = at;
    }
    tokens
}

fn is_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

/// Whether `next` belongs to the token `last`, with which it makes `joined`.
fn continues(joined: &str, last: &str, next: &str) -> bool {
    match (last.as_bytes(), next.as_bytes()) {
        ([b'0', b'x' | b'X', .., b'e' | b'E'], [b'+' | b'-']) => false,
        ([.., b'e' | b'E' | b'p' | b'P'], [b'+' | b'-']) => is_number(last),
        (_, [b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) if is_number(joined) => true,
        ([b'\''] | [b'\'', b'\\'], _) | ([b'\'', _] | [b'\'', b'\\', _], [b'\'']) => true,
        ([b'<', b'<'] | [b'>', b'>'], [b'=']) => true,
        ([b'!'..=b'/' | b':'..=b'>' | b'^' | b'|', ..], [b'#'..=b'.' | b':' | b'<'..=b'>' | b'|']) => {
            OPERATORS.contains(&joined)
        }
        _ => false,
    }
}

/// The tokens as one line of text.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
