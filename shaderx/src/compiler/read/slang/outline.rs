//! The declarations of preprocessed HLSL or Slang. It finds where each starts and ends, and what it
//! names; what the code means is the compiler's business.

use std::ops::{Deref, Range};

use crate::compiler::read::preprocessor::{Code, Token, Unbalanced};

/// How deep structs and namespaces may nest.
const MAX_DEPTH: usize = 64;

/// Every index and range here counts tokens.
pub(super) struct Outline {
    code: Code,
    /// Each before its members.
    pub items: Vec<Item>,
}

pub(super) struct Item {
    pub kind: Kind,
    /// The namespace, struct or buffer that it is in, as an index into the items.
    pub parent: Option<usize>,
    /// All of it, from its first attribute to its `;` or `}`.
    pub whole: Range<usize>,
    /// What is between its attributes and its `{` or `;`.
    pub head: Range<usize>,
    /// What is between its braces.
    pub body: Option<Range<usize>>,
}

pub(super) enum Kind {
    Namespace {
        name: Range<usize>,
    },
    Struct {
        name: usize,
    },
    /// A `cbuffer` or `tbuffer`.
    Buffer {
        keyword: usize,
        name: usize,
    },
    Function {
        name: usize,
        parameters: Range<usize>,
    },
    Variables(Vec<Declarator>),
    /// An `import`, `__include` or `implementing`.
    Import {
        keyword: usize,
        name: Range<usize>,
    },
    Other,
}

/// One of the names in `float a[2] : TEXCOORD = {1, 2}, b;`.
pub(super) struct Declarator {
    pub name: usize,
    pub dimensions: Range<usize>,
    /// Its semantics, registers and offsets, with their colons.
    pub annotations: Range<usize>,
    /// What follows its `=`.
    pub initializer: Option<Range<usize>>,
}

impl Deref for Outline {
    type Target = Code;

    fn deref(&self) -> &Code {
        &self.code
    }
}

impl Outline {
    pub fn of(tokens: Vec<Token>) -> Result<Self, Unbalanced> {
        let mut outline = Self { code: Code::new(tokens)?, items: Vec::new() };
        outline.read_items(0..outline.tokens.len(), None, 0);
        Ok(outline)
    }

    pub fn has_modifier(&self, item: &Item, modifiers: &[&str]) -> bool {
        let end = self.find(item.head.clone(), &["=", ":"]).unwrap_or(item.head.end);
        self.find(item.head.start..end, modifiers).is_some()
    }

    /// Where an attribute of the item has this name, in any case and any namespace.
    pub fn attribute(&self, item: &Item, name: &str) -> Option<usize> {
        (item.whole.start..item.head.start).find(|&index| {
            let own = self.text(index);
            own.strip_prefix("vk_").unwrap_or(own).eq_ignore_ascii_case(name)
                && matches!(self.text_before(index), "[" | "," | "::")
        })
    }

    pub fn parent(&self, item: &Item) -> Option<&Item> {
        Some(&self.items[item.parent?])
    }

    /// Whether the item is in nothing but namespaces.
    pub fn is_global(&self, item: &Item) -> bool {
        self.parent(item).is_none_or(|parent| matches!(parent.kind, Kind::Namespace { .. }))
    }

    /// How code outside any namespace or struct spells a name that is declared beside the item.
    pub fn qualified(&self, item: &Item, name: &str) -> String {
        let Some(parent) = self.parent(item) else { return name.to_owned() };
        let scope = match parent.kind {
            Kind::Namespace { ref name } => name.clone(),
            Kind::Struct { name } => name..name + 1,
            _ => return self.qualified(parent, name),
        };
        let scope: String = scope.map(|index| self.text(index)).collect();
        self.qualified(parent, &format!("{scope}::{name}"))
    }

    fn read_items(&mut self, range: Range<usize>, parent: Option<usize>, depth: usize) {
        let mut start = range.start;
        while start < range.end {
            let mut head_start = start;
            while head_start < range.end && self.text(head_start) == "[" {
                head_start = self.after(head_start);
            }
            let mut head_end = self.find(head_start..range.end, &[";", "{"]).unwrap_or(range.end);
            while self.text(head_end) == "{" && self.text_before(head_end) == "=" {
                head_end = self.find(self.after(head_end)..range.end, &[";", "{"]).unwrap_or(range.end);
            }
            let body = (self.text(head_end) == "{").then(|| self.inside(head_end));
            let end = if head_end < range.end { self.after(head_end) } else { range.end };
            let kind = self.kind_of(head_start..head_end, body.is_some());
            let has_members = matches!(kind, Kind::Namespace { .. } | Kind::Struct { .. } | Kind::Buffer { .. });
            self.items.push(Item { kind, parent, whole: start..end, head: head_start..head_end, body: body.clone() });
            if let Some(body) = body.filter(|_| has_members && depth < MAX_DEPTH) {
                self.read_items(body, Some(self.items.len() - 1), depth + 1);
            }
            start = end;
        }
    }

    fn kind_of(&self, head: Range<usize>, has_body: bool) -> Kind {
        let mut angles = 0;
        for index in self.outermost(head.clone()) {
            let next = index + 1;
            angles += angle_change(self.text(index));
            match self.text(index) {
                _ if angles > 0 => {}
                "namespace" if has_body => return Kind::Namespace { name: next..head.end },
                "struct" | "class" if has_body && self.is_identifier(next) => return Kind::Struct { name: next },
                "cbuffer" | "tbuffer" if has_body => return Kind::Buffer { keyword: index, name: next },
                "import" | "__import" | "__include" | "implementing"
                    if !has_body && self.is_module_name(next..head.end) =>
                {
                    return Kind::Import { keyword: index, name: next..head.end };
                }
                "typedef" | "typealias" | "using" | "module" if next < head.end && self.is_identifier(next) => {
                    return Kind::Other;
                }
                "(" if self.text_before(index) != "layout" => {
                    let name = self.name_before(index, head.start);
                    return name.map_or(Kind::Other, |name| Kind::Function { name, parameters: self.inside(index) });
                }
                ":" | "=" => break,
                _ => {}
            }
        }
        if has_body { Kind::Other } else { Kind::Variables(self.declarators(head)) }
    }

    /// `a.b` or `"a/b.slang"`.
    fn is_module_name(&self, name: Range<usize>) -> bool {
        let is_part = |token: &Token| token.is_identifier() || token.is(".") || token.unquoted().is_some();
        !name.is_empty() && self.tokens[name].iter().all(is_part)
    }

    /// The name in `f(` or `f<T>(`.
    fn name_before(&self, open: usize, start: usize) -> Option<usize> {
        let mut angles = 0;
        for index in (start..open).rev() {
            angles += angle_change(self.text(index));
            if angles >= 0 && self.text(index) != "<" {
                return self.is_identifier(index).then_some(index);
            }
        }
        None
    }

    /// The names that a declaration or a list of parameters declares.
    pub fn declarators(&self, head: Range<usize>) -> Vec<Declarator> {
        let mut declarators = Vec::new();
        let (mut start, mut angles, mut in_initializer) = (head.start, 0, false);
        for index in self.outermost(head.clone()).into_iter().chain([head.end]) {
            let text = self.text(index);
            // In an expression, `<` is a comparison unless it follows the name of a generic type.
            if angles > 0 || !in_initializer || text == "<" && matches!(self.text_before(index), "vector" | "matrix") {
                angles += angle_change(text);
            }
            in_initializer |= text == "=";
            if index == head.end || text == "," && angles <= 0 {
                declarators.extend(self.declarator(start..index));
                (start, angles, in_initializer) = (index + 1, 0, false);
            }
        }
        declarators
    }

    /// The first of a declaration has the type in front.
    fn declarator(&self, range: Range<usize>) -> Option<Declarator> {
        let equals = self.find(range.clone(), &["="]);
        let end = equals.unwrap_or(range.end);
        let colon = self.find(range.start..end, &[":"]).unwrap_or(end);
        let name = self.outermost(range.start..colon).into_iter().rfind(|&index| self.is_identifier(index))?;
        let initializer = equals.map(|equals| equals + 1..range.end);
        Some(Declarator { name, dimensions: name + 1..colon, annotations: colon..end, initializer })
    }
}

fn angle_change(text: &str) -> i32 {
    match text.as_bytes() {
        b"<" => 1,
        b">" => -1,
        b">>" => -2,
        _ => 0,
    }
}
