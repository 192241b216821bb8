//! The declarations of preprocessed GLSL, in every scope. What the code means is the compiler's business.
//!
//! Which words are keywords depends on the version, so this needs few of them: no expression has two
//! words in a row, and in such a row the last is a name, the one before a type, and the rest qualifiers.

use std::ops::{Deref, Range};

use crate::compiler::read::preprocessor::{Code, Token, Unbalanced, spell};

/// How deep structs may be defined inside each other.
const MAX_DEPTH: usize = 64;

/// Every index and range here counts tokens.
pub(super) struct Outline {
    code: Code,
    /// In the order in which they start.
    pub declarations: Vec<Declaration>,
}

pub(super) struct Declaration {
    pub kind: Kind,
    pub place: Place,
    pub qualifiers: Range<usize>,
    /// The name of its type, struct or block. For a struct without one, the word `struct`.
    pub type_name: usize,
    /// The brackets in `float[2] a`.
    pub type_dimensions: Range<usize>,
    /// A function has one.
    pub declarators: Vec<Declarator>,
    /// Its last token, which for a statement is its `;` or `}`.
    pub last: usize,
    /// Where its names go out of scope.
    pub scope_end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Variables,
    /// It defines a struct, and may declare variables of it.
    Struct,
    Block,
    /// `body` is its opening brace.
    Function {
        body: Option<usize>,
    },
}

/// An index here is that of a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Global,
    Local,
    Member(usize),
    Parameter(usize),
}

/// One of the names in `float a[2] = float[](1.0, 2.0), b;`.
pub(super) struct Declarator {
    pub name: usize,
    pub dimensions: Range<usize>,
    /// What follows its `=`.
    pub initializer: Option<Range<usize>>,
    /// The token after it.
    pub end: usize,
}

impl Deref for Outline {
    type Target = Code;

    fn deref(&self) -> &Code {
        &self.code
    }
}

impl Declaration {
    pub fn whole(&self) -> Range<usize> {
        self.qualifiers.start..self.last + 1
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Function { .. })
    }
}

impl Outline {
    pub fn of(tokens: Vec<Token>) -> Result<Self, Unbalanced> {
        let mut outline = Self { code: Code::new(tokens)?, declarations: Vec::new() };
        outline.read_list(0..outline.tokens.len(), Place::Global, 0);
        Ok(outline)
    }

    pub fn spell(&self, range: Range<usize>) -> String {
        spell(&self.tokens[range])
    }

    /// The global declarations, each with its index.
    pub fn globals(&self) -> impl Iterator<Item = (usize, &Declaration)> {
        self.declarations.iter().enumerate().filter(|(_, declaration)| declaration.place == Place::Global)
    }

    /// The members of a struct or block, or the parameters of a function.
    pub fn parts(&self, whole: usize) -> impl Iterator<Item = &Declaration> {
        let last = self.declarations[whole].last;
        let inside = self.declarations[whole + 1..].iter().take_while(move |own| own.qualifiers.start < last);
        inside.filter(move |own| own.place == Place::Member(whole) || own.place == Place::Parameter(whole))
    }

    /// Where a declaration has one of these qualifiers.
    pub fn qualifier(&self, declaration: &Declaration, words: &[&str]) -> Option<usize> {
        self.find(declaration.qualifiers.clone(), words)
    }

    /// Where a declaration's `layout(...)` has this name. If it has it twice, the last counts.
    pub fn layout_id(&self, declaration: &Declaration, id: &str) -> Option<usize> {
        declaration.qualifiers.clone().rfind(|&token| self.text(token) == id && self.is_layout_id(token))
    }

    /// Whether a word is one of those that a `layout(...)` lists.
    pub fn is_layout_id(&self, token: usize) -> bool {
        matches!(self.text_before(token), "(" | ",")
            && self
                .enclosing(token)
                .is_some_and(|open| self.text_before(open) == "layout" && self.is_qualifier_list(open))
    }

    /// The `4` in `layout(offset = 4)`.
    pub fn layout_value(&self, declaration: &Declaration, id: &str) -> Option<String> {
        let value = self.layout_id(declaration, id)? + 2;
        Some(self.spell(value..self.find(value..declaration.qualifiers.end, &[",", ")"])?))
    }

    /// All the brackets of a variable's type, from the outermost array.
    pub fn dimensions(&self, declaration: &Declaration, declarator: &Declarator) -> String {
        self.spell(declarator.dimensions.clone()) + &self.spell(declaration.type_dimensions.clone())
    }

    pub fn is_call(&self, token: usize) -> bool {
        self.text(token + 1) == "(" && self.text_before(token) != "."
    }

    /// The definition of the struct that has this name, as an index into the declarations.
    pub fn struct_named(&self, name: &str) -> Option<usize> {
        let is_it = |own: &Declaration| own.kind == Kind::Struct && self.text(own.type_name) == name;
        self.declarations.iter().position(is_it)
    }

    /// Whether a declaration's type is a sampler or an image.
    pub fn is_opaque(&self, declaration: &Declaration) -> bool {
        let name = self.text(declaration.type_name);
        let family = name.strip_prefix(['i', 'u']).unwrap_or(name);
        let is_keyword = [name, family].iter().any(|it| it.starts_with("sampler") || it.starts_with("image"));
        is_keyword && declaration.kind == Kind::Variables && self.struct_named(name).is_none()
    }

    /// Whether the bracket is that of `layout(...)` or `subroutine(...)`, and not of a call.
    fn is_qualifier_list(&self, open: usize) -> bool {
        self.text(open) == "("
            && matches!(self.text_before(open), "layout" | "subroutine")
            && self.is_identifier(self.after(open))
    }

    /// Reads the globals, or the members of a struct or block.
    fn read_list(&mut self, range: Range<usize>, place: Place, depth: usize) {
        let mut start = range.start;
        while start < range.end {
            let last = self.read_declaration(start..range.end, place, range.end, depth);
            start = last.or_else(|| self.find(start..range.end, &[";"])).unwrap_or(range.end) + 1;
        }
    }

    fn read_body(&mut self, brace: usize) {
        let mut open = vec![brace];
        let mut token = brace + 1;
        while let Some(&innermost) = open.last() {
            let end = self.inside(innermost).end;
            let starts_statement = matches!(self.text_before(token), "{" | "}" | ";" | "(" | ")" | ":" | "else" | "do");
            if token >= end {
                open.pop();
            } else if self.after(token) > token + 1 {
                open.push(token);
            } else if starts_statement && self.is_identifier(token) {
                let scope_end = if self.text(innermost) == "(" { self.end_of_statement(end + 1) } else { end };
                token = self.read_declaration(token..end, Place::Local, scope_end, 0).unwrap_or(token);
            }
            token += 1;
        }
    }

    /// Where the body of a loop ends.
    fn end_of_statement(&self, start: usize) -> usize {
        self.find(start..self.tokens.len(), &[";", "{"]).map_or(start, |last| self.after(last))
    }

    /// Reads a declaration if the range starts with one, and returns its last token.
    fn read_declaration(&mut self, range: Range<usize>, place: Place, scope_end: usize, depth: usize) -> Option<usize> {
        if matches!(self.text(range.start), "return" | "else" | "do" | "case" | "precision") {
            return None;
        }
        let (words, next) = self.words(range.clone());
        let (kind, first, type_name, type_end) = match (&words[..], self.text(next)) {
            (&[.., word], "{") if self.text(word) == "struct" => (Kind::Struct, word, word, self.after(next)),
            (&[.., word, name], "{") if self.text(word) == "struct" => (Kind::Struct, word, name, self.after(next)),
            (&[.., _, name], "{") if place == Place::Global => (Kind::Block, name, name, self.after(next)),
            (&[.., ty, _], "(") if !is_qualifier(self.text(ty)) => (Kind::Function { body: None }, ty, ty, ty + 1),
            (&[.., ty, _], ";" | "," | "=" | ")") if !is_qualifier(self.text(ty)) => (Kind::Variables, ty, ty, ty + 1),
            // A parameter needs no name.
            (&[.., ty], "," | ")") if matches!(place, Place::Parameter(_)) => (Kind::Variables, ty, ty, ty + 1),
            _ => return None,
        };
        let type_dimensions = type_end..self.after_dimensions(type_end);
        let (declarators, end) = self.declarators(type_dimensions.end..range.end);
        let index = self.declarations.len();
        let (qualifiers, last) = (range.start..first, if end < range.end { end } else { end - 1 });
        let declaration =
            Declaration { kind, place, qualifiers, type_name, type_dimensions, declarators, last, scope_end };
        self.declarations.push(declaration);
        match kind {
            Kind::Struct | Kind::Block if depth < MAX_DEPTH => {
                self.read_list(self.inside(next), Place::Member(index), depth + 1)
            }
            Kind::Function { .. } if depth == 0 => self.read_function(index, next),
            Kind::Variables | Kind::Struct | Kind::Block | Kind::Function { .. } => {}
        }
        Some(self.declarations[index].last)
    }

    /// Where each word starts in the row at the range's start, and the token after the row.
    fn words(&self, range: Range<usize>) -> (Vec<usize>, usize) {
        let (mut words, mut token) = (Vec::new(), range.start);
        while token < range.end && self.is_identifier(token) {
            words.push(token);
            token = if self.is_qualifier_list(token + 1) {
                self.after(token + 1)
            } else {
                self.after_dimensions(token + 1)
            };
        }
        (words, token)
    }

    /// The first token from this one on that is in no square brackets.
    pub fn after_dimensions(&self, mut token: usize) -> usize {
        while self.text(token) == "[" {
            token = self.after(token);
        }
        token
    }

    /// The declarators at the range's start, and the token after them.
    fn declarators(&self, range: Range<usize>) -> (Vec<Declarator>, usize) {
        let (mut declarators, mut name) = (Vec::new(), range.start);
        while name < range.end && self.is_identifier(name) {
            let dimensions = name + 1..self.after_dimensions(name + 1);
            let initializer = (self.text(dimensions.end) == "=")
                .then(|| dimensions.end + 1..self.find(dimensions.end..range.end, &[",", ";"]).unwrap_or(range.end));
            let end = initializer.as_ref().unwrap_or(&dimensions).end;
            declarators.push(Declarator { name, dimensions, initializer, end });
            if end == range.end || self.text(end) != "," {
                return (declarators, end);
            }
            name = end + 1;
        }
        (declarators, name)
    }

    /// Reads what follows a function's name. `open` starts its parameters.
    fn read_function(&mut self, function: usize, open: usize) {
        let (parameters, after) = (self.inside(open), self.after(open));
        let body = (self.text(after) == "{" && self.declarations[function].place == Place::Global).then_some(after);
        let last = body.map_or(after.min(self.tokens.len() - 1), |brace| self.inside(brace).end);
        (self.declarations[function].kind, self.declarations[function].last) = (Kind::Function { body }, last);

        let mut start = parameters.start;
        while start < parameters.end {
            let end = self.find(start..parameters.end, &[","]).unwrap_or(parameters.end);
            if self.spell(start..end) != "void" {
                self.read_declaration(start..end, Place::Parameter(function), last, 1);
            }
            start = end + 1;
        }
        if let Some(brace) = body {
            self.read_body(brace);
        }
    }
}

/// The qualifiers that may come just before a word that is not a new name, as in `invariant color;` or `in vec2`.
fn is_qualifier(word: &str) -> bool {
    matches!(word, "const" | "in" | "out" | "inout" | "lowp" | "mediump" | "highp" | "invariant" | "precise" | "layout")
        || matches!(word, "readonly" | "writeonly" | "coherent" | "volatile" | "restrict")
}
