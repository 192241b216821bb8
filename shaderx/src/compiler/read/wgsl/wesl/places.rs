//! Where the names of a declaration are written. The linker's tree knows that only of expressions and statements.

use wesl::syntax::GlobalDeclarationNode;

use super::walk::{self, Node};
use crate::compiler::read::lexer::Token;
use crate::compiler::read::wgsl::syntax::Span;

/// The span of each name with its path, in the order of the walk. That is the order of the text.
pub fn of_names(declaration: &mut GlobalDeclarationNode, tokens: &[Token<'_>]) -> Vec<Span> {
    let text = |position: usize| tokens.get(position).map_or("", |token| token.text);
    let is_separator = |position: usize| text(position) == ":" && text(position + 1) == ":";
    let (mut places, mut next) = (Vec::new(), 0);
    walk::declaration(declaration, &mut |node| {
        if let Node::At(offset) = node {
            next = tokens.partition_point(|token| token.offset < offset);
        }
        let Some(name) = node.name() else { return };
        let name = name.name();
        let is_it =
            |&at: &usize| text(at) == *name && !is_separator(at + 1) && (at == 0 || !matches!(text(at - 1), "." | "@"));
        let Some(last) = (next..tokens.len()).find(is_it) else { return places.push(Span::default()) };
        let mut first = last;
        while first >= 3 && is_separator(first - 2) {
            first -= 3;
        }
        places.push(Span::new(tokens[first].offset, tokens[last].end()));
        next = last + 1;
    });
    places
}
