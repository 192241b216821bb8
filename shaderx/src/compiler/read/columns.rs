//! Finds a token of an outside compiler's message in the user's own line. The compiler has seen an edited copy.

use std::path::Path;

use super::lexer::{self, Syntax};
use crate::compiler::lists::CollectVec;
use crate::compiler::system::files::read_text;

/// The columns, from 1, at which a line of a file has this token.
pub(super) fn columns_of(path: &Path, line: u32, token: &str) -> Vec<u32> {
    let text = read_text(path).unwrap_or_default();
    let line = text.lines().nth(line.saturating_sub(1) as usize).unwrap_or_default();
    tokens_with_columns(line).filter(|&(_, text)| text == token).map(|(column, _)| column).collect_vec()
}

/// The user's column for one in the compiler's copy of a line, if both have the token there equally often.
pub(super) fn users_column(path: &Path, line: u32, copy: &str, column: u32) -> Option<u32> {
    let (_, token) = tokens_with_columns(copy).find(|&(start, _)| start == column)?;
    let in_copy = tokens_with_columns(copy).filter(|&(_, text)| text == token).map(|(at, _)| at).collect_vec();
    let own = columns_of(path, line, token);
    let index = in_copy.iter().position(|&start| start == column)?;
    (own.len() == in_copy.len()).then(|| own[index])
}

fn tokens_with_columns(line: &str) -> impl Iterator<Item = (u32, &str)> {
    let (mut column, mut counted) = (1, 0);
    lexer::tokens(line, Syntax::C).map(move |token| {
        column += line[counted..token.offset].chars().count() as u32;
        counted = token.offset;
        (column, token.text)
    })
}
