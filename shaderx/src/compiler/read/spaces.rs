//! Text that is pasted from a web page may hold spaces that no shading language knows, and that nobody can see.
//!
//! The lexer takes them for a part of a word.

use std::path::Path;

use super::lexer::{self, Syntax};
use crate::compiler::lists::CollectVec;
use crate::compiler::{Diagnostic, Location};

pub(super) const HELP: &str = "replace it with an ordinary space";

pub(super) fn is_foreign(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}')
}

/// Where a token has such a space, and the message about it. A string may have any.
pub(super) fn find(token: &str) -> Option<(usize, String)> {
    if token.is_ascii() || token.starts_with('"') {
        return None;
    }
    let (index, space) = token.char_indices().find(|&(_, c)| is_foreign(c))?;
    Some((index, format!("the character U+{:04X} is allowed only in comments", u32::from(space))))
}

/// In code such a space is a syntax error. But after `#ifdef NAME` or before `#else` it would silently choose other code.
pub(super) fn check_directives(text: &str, syntax: Syntax, path: &Path) -> Result<(), Diagnostic> {
    if text.is_ascii() {
        return Ok(());
    }
    let tokens = lexer::tokens(text, syntax).collect_vec();
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        // Such spaces may be the indentation.
        let Some(hash) = line.iter().position(|token| token.text.bytes().any(|byte| byte.is_ascii())) else { continue };
        let is_prose = hash == 0 && line.get(1).is_some_and(|name| matches!(name.text, "error" | "warning"));
        if line[hash].text != "#" || is_prose {
            continue;
        }
        for token in line {
            if let Some((_, message)) = find(token.text) {
                return Err(Diagnostic::new(message).at(Location::at_line(path, token.line)).help(HELP));
            }
        }
    }
    Ok(())
}
