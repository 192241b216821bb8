//! Cuts source text into tokens. Whatever looks into a shader's text goes through here, so that
//! nothing in a comment or a string is taken for code.

use std::ops::Range;
use std::path::Path;

use crate::compiler::lists::CollectVec;
use crate::compiler::{Diagnostic, Location};

/// What joins two lines in [`Syntax::C`]. Between tokens it counts as a space here.
pub(crate) const SPLICE: &str = "\\\n";

pub(crate) const UNCLOSED_COMMENT: &str = "this comment has no `*/`";

/// How a language writes what is not code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// GLSL, HLSL and Slang. A backslash joins two lines.
    C,
    /// Block comments nest, and some spaces and ends of lines are not ASCII.
    Wgsl,
}

/// A word or number, a string with its quotes, or one other character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The token as it is written.
    pub text: &'a str,
    /// Where it starts, in bytes.
    pub offset: usize,
    /// Its line, from 1.
    pub line: u32,
    /// No token comes before it on its line, as the preprocessor counts lines.
    pub starts_line: bool,
}

impl Token<'_> {
    /// Where the text after it starts.
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

/// The tokens of a text, in order.
#[derive(Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    syntax: Syntax,
    /// What has not been cut into tokens yet.
    rest: &'a [u8],
    line: u32,
    is_at_line_start: bool,
    /// Where a block comment starts that has run to the end of the text.
    unclosed_comment: Option<usize>,
}

/// Cuts `text` into tokens.
pub fn tokens(text: &str, syntax: Syntax) -> Tokens<'_> {
    Tokens { text, syntax, rest: text.as_bytes(), line: 1, is_at_line_start: true, unclosed_comment: None }
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
}

// These loops match on slices, which stays fast in an unoptimised build script.
impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let start = self.skip_space(self.rest);
        let mut rest = start;
        loop {
            rest = match rest {
                [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', after @ ..] => after,
                [0x80..=0xff, after @ ..] if self.after_wide_space(rest).is_none() => after,
                _ => break,
            };
        }
        let line = self.line;
        if rest.len() == start.len() {
            rest = match rest {
                [] => return None,
                [b'"', inside @ ..] => self.skip_string(inside),
                [_, after @ ..] => after,
            };
        }
        let len = self.text.len();
        let (offset, starts_line) = (len - start.len(), self.is_at_line_start);
        (self.rest, self.is_at_line_start) = (rest, false);
        Some(Token { text: &self.text[offset..len - rest.len()], offset, line, starts_line })
    }
}

impl<'a> Tokens<'a> {
    /// Goes on to the end, and returns the offset of a block comment that is never closed.
    pub(crate) fn find_unclosed_comment(mut self) -> Option<usize> {
        while self.next().is_some() {}
        self.unclosed_comment
    }

    /// Skips white space and comments.
    fn skip_space(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        loop {
            rest = match (rest, self.syntax) {
                ([b'\n', after @ ..], _) => {
                    self.line += 1;
                    self.is_at_line_start = true;
                    after
                }
                ([b' ' | b'\t'..=b'\r', after @ ..], _) => after,
                ([b'\\', b'\n', after @ ..], Syntax::C) => {
                    self.line += 1;
                    after
                }
                ([b'/', b'/', inside @ ..], _) => self.skip_line_comment(inside),
                ([b'/', b'*', inside @ ..], _) => self.skip_block_comment(inside),
                ([0x80..=0xff, ..], _) => match self.after_wide_space(rest) {
                    Some(after) => after,
                    None => return rest,
                },
                _ => return rest,
            };
        }
    }

    /// What follows one of WGSL's spaces that are not ASCII: U+0085, U+200E, U+200F, U+2028 or U+2029.
    fn after_wide_space(&self, rest: &'a [u8]) -> Option<&'a [u8]> {
        match (rest, self.syntax) {
            ([0xc2, 0x85, after @ ..] | [0xe2, 0x80, 0x8e | 0x8f | 0xa8 | 0xa9, after @ ..], Syntax::Wgsl) => {
                Some(after)
            }
            _ => None,
        }
    }

    fn skip_line_comment(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        loop {
            rest = match (rest, self.syntax) {
                ([] | [b'\n', ..], _) | ([b'\n'..=b'\r', ..], Syntax::Wgsl) => return rest,
                // U+0085, U+2028 and U+2029.
                ([0xc2, 0x85, ..] | [0xe2, 0x80, 0xa8 | 0xa9, ..], Syntax::Wgsl) => return rest,
                ([b'\\', b'\n', after @ ..], Syntax::C) => {
                    self.line += 1;
                    after
                }
                ([_, after @ ..], _) => after,
            };
        }
    }

    fn skip_block_comment(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        let (mut depth, start) = (1, self.text.len() - rest.len() - "/*".len());
        while depth > 0 {
            rest = match (rest, self.syntax) {
                ([], _) => {
                    self.unclosed_comment = Some(start);
                    break;
                }
                ([b'*', b'/', after @ ..], _) => {
                    depth -= 1;
                    after
                }
                ([b'/', b'*', after @ ..], Syntax::Wgsl) => {
                    depth += 1;
                    after
                }
                ([b'\n', after @ ..], _) => {
                    self.line += 1;
                    after
                }
                ([_, after @ ..], _) => after,
            };
        }
        rest
    }

    /// A string that is not closed ends with its line.
    fn skip_string(&mut self, mut rest: &'a [u8]) -> &'a [u8] {
        loop {
            rest = match rest {
                [] | [b'\n', ..] => return rest,
                [b'"', after @ ..] => return after,
                [b'\\', b'\n', after @ ..] if self.syntax == Syntax::C => {
                    self.line += 1;
                    after
                }
                [b'\\', b'"' | b'\\', after @ ..] | [_, after @ ..] => after,
            };
        }
    }
}

/// Refuses a text in [`Syntax::C`] whose code depends on its encoding, which is not UTF-8.
///
/// In Shift-JIS, GBK and Big5 a character's second byte may be a backslash. At the end of a `//` comment, only the
/// author knows whether it joins the next line.
pub(crate) fn check_comments(text: &str, path: &Path) -> Result<(), Diagnostic> {
    if !text.contains(char::REPLACEMENT_CHARACTER) {
        return Ok(());
    }
    let splices = text.match_indices(SPLICE).map(|(offset, _)| offset);
    let doubtful = splices.filter(|&offset| text[..offset].ends_with(|c: char| !c.is_ascii())).collect_vec();
    let mut unjoined = text.to_owned();
    for &offset in &doubtful {
        unjoined.replace_range(offset..=offset, " ");
    }
    let mut joined = tokens(text, Syntax::C);
    let differs = |token: &Token<'_>| {
        joined.next().is_none_or(|other| (other.offset, other.starts_line) != (token.offset, token.starts_line))
    };
    let Some(token) = tokens(&unjoined, Syntax::C).find(differs) else { return Ok(()) };
    let comment_end = doubtful.iter().copied().rfind(|&offset| offset < token.offset).unwrap_or(0);
    Err(Diagnostic::new(
        "this comment is not UTF-8 and ends in the byte of a backslash, which would comment out the next line",
    )
    .at(Location::after(path, &text[..comment_end]))
    .help("save the file as UTF-8"))
}

/// A line that starts with `#`.
#[derive(Clone, Debug)]
pub struct Directive<'a> {
    /// The word after the `#`.
    pub name: &'a str,
    /// The tokens after that.
    pub operands: Vec<Token<'a>>,
    /// The line of the `#`.
    pub line: u32,
    /// From the `#` to the end of the operands.
    pub span: Range<usize>,
}

/// The preprocessor directives of a text, whether or not an `#if` skips them.
pub fn directives(text: &str, syntax: Syntax) -> Vec<Directive<'_>> {
    let mut directives: Vec<Directive<'_>> = Vec::new();
    let Some(last_hash) = text.rfind('#') else { return directives };
    let mut is_in_directive = false;
    for token in tokens(text, syntax) {
        if token.starts_line {
            if token.offset > last_hash {
                break;
            }
            is_in_directive = token.text == "#";
            if is_in_directive {
                let span = token.offset..token.end();
                directives.push(Directive { name: "", operands: Vec::new(), line: token.line, span });
            }
        } else if is_in_directive && let Some(directive) = directives.last_mut() {
            if directive.name.is_empty() {
                directive.name = token.text;
            } else {
                directive.operands.push(token);
            }
            directive.span.end = token.end();
        }
    }
    directives
}

#[cfg(test)]
mod tests {
    use super::{Syntax, directives, tokens};

    fn cut(text: &str, syntax: Syntax) -> Vec<(&str, u32)> {
        tokens(text, syntax).map(|token| (token.text, token.line)).collect()
    }

    #[test]
    fn comments_end_as_each_language_says() {
        let text = "a /* /* \n */ b */ // c \\\n d\né";
        assert_eq!(cut(text, Syntax::C), [("a", 1), ("b", 2), ("*", 2), ("/", 2), ("é", 4)]);
        assert_eq!(cut(text, Syntax::Wgsl), [("a", 1), ("d", 3), ("é", 4)]);
    }

    #[test]
    fn wgsl_has_spaces_and_line_ends_beyond_ascii() {
        let text = "é\u{200e}b\u{85}// c\u{200f}d\u{2028}e // f\u{85}g\u{2029}…";
        assert_eq!(cut(text, Syntax::Wgsl), [("é", 1), ("b", 1), ("e", 1), ("g", 1), ("…", 1)]);
        assert_eq!(cut(text, Syntax::C), [("é\u{200e}b\u{85}", 1)]);
    }

    #[test]
    fn a_string_is_one_token() {
        let expected = [(r#""a // \" b""#, 1), ("\"open", 1), ("c", 2)];
        assert_eq!(cut("\"a // \\\" b\" \"open\nc", Syntax::C), expected);
    }

    #[test]
    fn a_directive_takes_its_whole_line_and_no_comment() {
        let text = "/*\n#hidden\n*/ # if \\\n A /* b */ > 1 // c\nx # y\n#endif";
        let found: Vec<_> =
            directives(text, Syntax::C).iter().map(|found| (found.name, found.operands.len(), found.line)).collect();
        assert_eq!(found, [("if", 3, 3), ("endif", 0, 6)]);
    }
}
