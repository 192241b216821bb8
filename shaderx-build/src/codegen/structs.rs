//! Writes a `repr(C)` struct whose fields are at given offsets.

use rustc_hash::FxHashMap;
use shaderx::compiler::driver::CollectVec;

use super::draft::Draft;
use super::names::{Names, quoted};
use super::{Comments, RustSettings};

/// A struct above this size gets `boxed`.
const LARGE: u32 = 4 << 10;
/// One above this size cannot be made by value, since Windows and WebAssembly give a whole stack no more.
const TOO_LARGE_FOR_THE_STACK: u32 = 1 << 20;

/// A Rust type with the bytes of a shader's.
#[derive(Clone)]
pub struct RustType {
    /// How the module spells it.
    pub text: String,
    /// Equal for types that may be one, in any module.
    pub key: String,
    pub size: u32,
    pub align: u32,
    pub source: Source,
    /// It is or holds a type of the user's, which need not be `Debug` or `PartialEq`.
    pub holds_replaced: bool,
    /// It is an array of more elements than serde's own implementations take.
    pub is_long_array: bool,
}

/// Where a type, or the element of an array, comes from. That decides how it is proven to be plain data.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Own,
    /// The setting `vectors`.
    Vector,
    /// The setting `types`.
    Replaced,
}

impl RustType {
    /// A type that every module spells alike.
    pub fn builtin(text: String, size: u32, align: u32) -> Self {
        Self { key: text.clone(), text, size, align, source: Source::Own, holds_replaced: false, is_long_array: false }
    }

    /// A type made from this one. `spell` gets this one's text.
    pub fn wrapped(&self, size: u32, spell: impl Fn(&str) -> String) -> Self {
        Self { text: spell(&self.text), key: spell(&self.key), size, is_long_array: false, ..*self }
    }

    pub fn array(&self, len: u32) -> Self {
        let array = self.wrapped(self.size.saturating_mul(len), |element| format!("[{element}; {len}]"));
        Self { is_long_array: len > 32, ..array }
    }
}

pub struct Field {
    /// A Rust identifier that does not start with `_pad`.
    pub name: String,
    /// What the shader's author says of it.
    pub comment: Option<String>,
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
    pub settings: RustSettings,
    pub comments: Comments,
    /// The name of each struct and alias so far, by its key.
    defined: FxHashMap<String, String>,
}

impl Scope {
    pub fn new(names: Names) -> Self {
        Self::with_settings(names, RustSettings::default(), Comments::default())
    }

    pub fn with_settings(names: Names, settings: RustSettings, comments: Comments) -> Self {
        Self { names, settings, comments, defined: FxHashMap::default() }
    }

    /// Adds the struct unless the module has it. `more` gives further items for it, from its name.
    pub fn define(&mut self, item: &Struct<'_>, draft: &mut Draft, more: impl FnOnce(&str) -> String) -> RustType {
        self.define_as(item.name, item, draft, more)
    }

    /// The same under another name than the one that tells it from other structs.
    pub fn define_as(
        &mut self,
        name: &str,
        item: &Struct<'_>,
        draft: &mut Draft,
        more: impl FnOnce(&str) -> String,
    ) -> RustType {
        let (key, align) = (item.key(&self.settings.derives), item.align());
        let text = self.defined.entry(key.clone()).or_insert_with(|| {
            let name = self.names.verbatim(name);
            draft.shared(&name, &key, &(item.definition(&name, align, &self.settings.derives) + &more(&name)));
            name
        });
        RustType { key, holds_replaced: item.holds_replaced(), ..RustType::builtin(text.clone(), item.size, align) }
    }

    /// Gives the type `target` a further name, unless it has that one. Returns the name, which may be numbered.
    pub fn alias(&mut self, name: &str, target: &str, draft: &mut Draft) -> String {
        if name == target {
            return name.to_owned();
        }
        let alias = self.defined.entry(format!("{name} = {target}")).or_insert_with(|| {
            let alias = self.names.verbatim(name);
            draft.item(&format!("/// The type of {}.\npub type {alias} = {target};\n", quoted(name)));
            alias
        });
        alias.clone()
    }

    /// Whether `name` is free, or already stands for `target`.
    pub fn can_name(&self, name: &str, target: &str) -> bool {
        !self.names.is_taken(name) || name == target || self.defined.contains_key(&format!("{name} = {target}"))
    }
}

impl Struct<'_> {
    fn key(&self, derives: &[String]) -> String {
        let initial = self.fields.iter().map(|field| &field.initial).collect_vec();
        format!("{} {} {initial:?} {derives:?}", self.members_key(), self.size)
    }

    /// Equal for structs whose buffers have the same bytes, since a buffer is padded to 16.
    pub fn members_key(&self) -> String {
        let mut key = format!("{:?} {} {}{{", self.name, self.size.next_multiple_of(16), self.distinction);
        for field in self.fields {
            put!(key, "{} {} {}", field.name, field.offset, field.ty.key);
        }
        key + "}"
    }

    fn holds_replaced(&self) -> bool {
        self.fields.iter().any(|field| field.ty.holds_replaced)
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

    fn definition(&self, name: &str, align: u32, derives: &[String]) -> String {
        let mut all = vec!["Clone", "Copy"];
        if !self.holds_replaced() {
            all.extend(["Debug", "PartialEq"]);
        }
        for derive in derives {
            let own = derive.rsplit("::").next().unwrap_or(derive);
            if !all.contains(&own) && !["Default", "Pod", "Zeroable", "ShaderLayout"].contains(&own) {
                all.push(derive);
            }
        }
        let has_serde = all.iter().any(|derive| matches!(*derive, "::serde::Serialize" | "::serde::Deserialize"));
        let packed = if align < self.natural_align() { format!(", packed({align})") } else { String::new() };

        let mut body = Body { text: String::new(), offsets: Vec::new(), end: 0, pads: 0, has_serde };
        put!(body.text, "/// {} It takes {} bytes.", self.doc, self.size);
        put!(body.text, "#[derive({})]\n#[repr(C{packed})]\npub struct {name} {{", all.join(", "));
        for field in self.fields {
            body.pad_to(field.offset);
            if let Some(comment) = &field.comment {
                put!(body.text, "    /// {comment}\n    ///");
            }
            put!(body.text, "    /// {}, at offset {}.", field.doc, field.offset);
            body.field(&field.name, &field.ty);
        }
        body.pad_to(self.size);

        let Body { mut text, offsets, .. } = body;
        put!(text, "}}\n");
        self.put_implementations(&mut text, name, &offsets);
        if has_serde && self.fields.iter().any(|field| field.ty.text.contains("host::") || field.ty.is_long_array) {
            put!(text, "host::require_serde!();");
        }
        text
    }

    fn put_implementations(&self, text: &mut String, name: &str, offsets: &[String]) {
        let mut initial = Vec::new();
        for field in self.fields {
            if let Some(value) = &field.initial {
                initial.push(format!("{}: {value}", field.name));
            }
        }
        let default = if initial.is_empty() { String::new() } else { format!(", default {}", braced(&initial)) };
        let layout = format!("{name}, size {} {}", self.size, braced(offsets));
        if self.size > TOO_LARGE_FOR_THE_STACK {
            put!(text, "host::pod_struct!({layout});");
        } else {
            put!(text, "host::plain_struct!({layout}{default});");
        }
        if self.size > LARGE {
            put!(text, "host::boxed_struct!({name}{default});");
        }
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
    has_serde: bool,
}

impl Body {
    fn field(&mut self, name: &str, ty: &RustType) {
        if self.has_serde && ty.is_long_array {
            put!(self.text, "    #[serde(with = \"host::long_array\")]");
        }
        put!(self.text, "    pub {name}: {},", ty.text);
        let proof = match ty.source {
            Source::Own => "",
            Source::Vector => " as vector",
            Source::Replaced => " as replaced",
        };
        self.offsets.push(format!("{name}: {}{proof}", self.end));
        self.end += ty.size;
    }

    /// Padding is public because `..Default::default()` needs every field to be.
    fn pad_to(&mut self, offset: u32) {
        if offset > self.end {
            let size = offset - self.end;
            put!(self.text, "    #[doc(hidden)]");
            if self.has_serde {
                put!(self.text, "    #[serde(skip)]");
            }
            self.field(&format!("_pad{}", self.pads), &RustType::builtin(format!("host::Padding<{size}>"), size, 1));
            self.pads += 1;
        }
    }
}
