//! The parser's state, and the names in scope.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tokens::{Kind, Token, tokens};
use super::{ExprKind, Fault, Meaning, Span, Tree, Variable, VariableId};
use crate::compiler::system::limits;

pub(super) type Result<T> = std::result::Result<T, Fault>;

pub(super) struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    position: usize,
    pub tree: Tree,
    /// The local names in scope.
    locals: FxHashMap<&'t str, VariableId>,
    /// Each local name that is declared, with what it stood for before.
    shadowed: Vec<(&'t str, Option<VariableId>)>,
    pub module_scope: FxHashMap<&'t str, Meaning>,
    /// The height of each expression's tree.
    pub heights: Vec<usize>,
    /// How many statements and expressions are being read, one inside the other.
    depth: usize,
}

pub(in crate::compiler::read::wgsl) fn parse(code: &Rc<str>) -> Result<Tree> {
    let tokens = tokens(code);
    let expressions = Vec::with_capacity(tokens.len() / 2);
    let mut parser = Parser {
        tokens,
        position: 0,
        tree: Tree { code: Rc::clone(code), expressions, ..Tree::default() },
        locals: FxHashMap::default(),
        shadowed: Vec::new(),
        module_scope: FxHashMap::default(),
        heights: Vec::new(),
        depth: 0,
    };
    while parser.peek().kind != Kind::End {
        parser.module_item()?;
    }
    // A name at module scope can be used before its declaration.
    let Parser { mut tree, module_scope, .. } = parser;
    for expression in &mut tree.expressions {
        if let ExprKind::Name { name, meaning: meaning @ Meaning::Predeclared, .. } = &mut expression.kind
            && let Some(&declared) = module_scope.get(&code[name.start..name.end])
        {
            *meaning = declared;
        }
    }
    tree.find_views();
    Ok(tree)
}

impl<'t> Parser<'t> {
    pub fn peek(&self) -> &Token<'t> {
        &self.tokens[self.position]
    }

    pub fn offset(&self) -> usize {
        self.peek().span.start
    }

    /// From `start` to the end of the last token that was taken.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.tokens[self.position.saturating_sub(1)].span.end.max(start))
    }

    pub fn take(&mut self) -> Token<'t> {
        let token = *self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    /// Takes the first character of a symbol, and leaves the other.
    pub fn take_half(&mut self) {
        let token = &mut self.tokens[self.position];
        (token.text, token.span.start) = (&token.text[1..], token.span.start + 1);
    }

    pub fn take_if(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take_if(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self) -> Result<Token<'t>> {
        if self.peek().kind == Kind::Word { Ok(self.take()) } else { Err(self.expected("a name")) }
    }

    pub fn expected(&self, what: &str) -> Fault {
        let found = match self.peek() {
            Token { kind: Kind::End, .. } => "the end of the text".to_owned(),
            Token { text, .. } => format!("`{text}`"),
        };
        Fault::new(self.offset(), format!("expected {what}, found {found}"))
    }

    /// Items with commas between them, up to and including `end`.
    pub fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take_if(end) {
            items.push(item(self)?);
            if !self.take_if(",") && self.peek().text != end {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    /// Reads something that can hold its own kind. The limit keeps every walk over the tree within the stack.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(self.depth)?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub fn check_depth(&self, depth: usize) -> Result<()> {
        if depth <= limits::WGSL_DEPTH {
            return Ok(());
        }
        let message = format!("an expression or `else if` chain is longer than the limit of {}", limits::WGSL_DEPTH);
        Err(Fault::new(self.offset(), message).help("split it up with `let`, or use `switch`"))
    }

    pub fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.shadowed.len();
        let result = read(self);
        for (name, before) in self.shadowed.drain(outer..).rev() {
            match before {
                Some(variable) => self.locals.insert(name, variable),
                None => self.locals.remove(name),
            };
        }
        result
    }

    pub fn add_variable(&mut self, variable: Variable) -> VariableId {
        self.tree.variables.push(variable);
        VariableId(self.tree.variables.len() - 1)
    }

    pub fn bring_into_scope(&mut self, name: &'t str, variable: VariableId) {
        let before = self.locals.insert(name, variable);
        self.shadowed.push((name, before));
    }

    pub fn local(&self, name: &str) -> Option<VariableId> {
        self.locals.get(name).copied()
    }
}
