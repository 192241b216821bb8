//! Writes a `repr(C)` struct whose fields are at given offsets.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::names::Names;

/// A Rust type with the bytes of a shader's.
#[derive(Clone)]
pub struct RustType {
    /// How the module spells it.
    pub text: String,
    /// Equal for types that may be one, in any module.
    pub key: String,
    pub size: u32,
    pub align: u32,
}

impl RustType {
    /// A type that every module spells alike.
    pub fn builtin(text: String, size: u32, align: u32) -> Self {
        Self { key: text.clone(), text, size, align }
    }

    /// A type made from this one. `spell` gets this one's text.
    pub fn wrapped(&self, size: u32, spell: impl Fn(&str) -> String) -> Self {
        Self { text: spell(&self.text), key: spell(&self.key), size, align: self.align }
    }

    pub fn array(&self, len: u32) -> Self {
        self.wrapped(self.size.saturating_mul(len), |element| format!("[{element}; {len}]"))
    }
}

pub struct Field {
    /// A Rust identifier that does not start with `_pad`.
    pub name: String,
    pub doc: String,
    pub offset: u32,
    pub ty: RustType,
    /// An expression for what `Default` gives it, if that is not zero.
    pub initial: Option<String>,
}

pub struct Struct<'a> {
    /// The name that it should have.
    pub name: &'a str,
    /// Its comment's first sentence.
    pub doc: &'a str,
    pub size: u32,
    /// By rising offset, without overlaps.
    pub fields: &'a [Field],
    /// What else must agree for two such structs to be one.
    pub distinction: &'a str,
}

/// The types of one generated module.
pub struct Scope {
    pub names: Names,
    /// The name of each struct so far, by its key.
    defined: BTreeMap<String, String>,
}

impl Scope {
    pub fn new(names: Names) -> Self {
        Self { names, defined: BTreeMap::new() }
    }

    /// Adds the struct unless the module has it. `more` gives further items for it, from its name.
    pub fn define(&mut self, item: &Struct<'_>, draft: &mut Draft, more: impl FnOnce(&str) -> String) -> RustType {
        let (key, align) = (item.key(), item.align());
        let text = self.defined.entry(key.clone()).or_insert_with(|| {
            let name = self.names.verbatim(item.name);
            draft.shared(&name, &key, &[], &(item.definition(&name, align) + &more(&name)));
            name
        });
        RustType { text: text.clone(), key, size: item.size, align }
    }
}

impl Struct<'_> {
    fn key(&self) -> String {
        let mut key = format!("{:?} {} {}{{", self.name, self.size, self.distinction);
        for field in self.fields {
            put!(key, "{} {} {} {:?}", field.name, field.offset, field.ty.key, field.initial);
        }
        key + "}"
    }

    fn natural_align(&self) -> u32 {
        self.fields.iter().map(|field| field.ty.align).max().unwrap_or(1)
    }

    /// Less than natural where scalar layout or a following member cuts the struct short.
    fn align(&self) -> u32 {
        let fits = |align: u32| {
            self.size.is_multiple_of(align)
                && self.fields.iter().all(|f| f.offset.is_multiple_of(f.ty.align.min(align)))
        };
        let mut align = self.natural_align();
        while !fits(align) {
            align /= 2;
        }
        align
    }

    fn definition(&self, name: &str, align: u32) -> String {
        let packed = if align < self.natural_align() { format!(", packed({align})") } else { String::new() };
        let mut body = Body { text: String::new(), offsets: Vec::new(), end: 0, pads: 0 };
        put!(body.text, "/// {} It takes {} bytes.", self.doc, self.size);
        put!(body.text, "#[derive(Clone, Copy, Debug, PartialEq)]\n#[repr(C{packed})]\npub struct {name} {{");
        for field in self.fields {
            body.pad_to(field.offset);
            put!(body.text, "    /// {}, at offset {}.", field.doc, field.offset);
            body.field(&field.name, &field.ty.text, field.ty.size);
        }
        body.pad_to(self.size);

        let Body { mut text, offsets, .. } = body;
        let mut arguments = format!("{name}, size {} {}", self.size, braced(&offsets));
        let mut initial = Vec::new();
        for field in self.fields {
            if let Some(value) = &field.initial {
                initial.push(format!("{}: {value}", field.name));
            }
        }
        if !initial.is_empty() {
            arguments += &format!(", default {}", braced(&initial));
        }
        put!(text, "}}\n\nhost::plain_struct!({arguments});");
        text
    }
}

/// A list in braces, on one line if it is short.
fn braced(items: &[String]) -> String {
    let one_line = items.join(", ");
    if one_line.len() <= 60 { format!("{{ {one_line} }}") } else { format!("{{\n    {},\n}}", items.join(",\n    ")) }
}

struct Body {
    text: String,
    /// `name: offset` for each field.
    offsets: Vec<String>,
    end: u32,
    pads: usize,
}

impl Body {
    fn field(&mut self, name: &str, ty: &str, size: u32) {
        put!(self.text, "    pub {name}: {ty},");
        self.offsets.push(format!("{name}: {}", self.end));
        self.end += size;
    }

    /// Padding is public because `..Default::default()` needs every field to be.
    fn pad_to(&mut self, offset: u32) {
        if offset > self.end {
            let size = offset - self.end;
            put!(self.text, "    #[doc(hidden)]");
            self.field(&format!("_pad{}", self.pads), &format!("host::Padding<{size}>"), size);
            self.pads += 1;
        }
    }
}
