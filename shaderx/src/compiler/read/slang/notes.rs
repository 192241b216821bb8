//! Passes what Slang would drop or refuse on to its reflection, as an attribute of ours.
//!
//! ```text
//! [[vk::location(N)]] float2 uv : UV;    ->    [[shaderx_note("location", "", N)]] float2 uv : UV;
//! ```
//!
//! So the compiler evaluates the number and says what it belongs to, through any typedef or import.

use std::ops::Range;

use super::outline::{Item, Kind, Outline};
use crate::compiler::read::preprocessor::{Edits, Files};
use crate::compiler::{Diagnostic, Location};

pub(super) const ATTRIBUTE: &str = "shaderx_note";

/// A note's first argument. The second names one variable of a declaration, or is empty for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Note {
    /// The user wrote the binding, or the id of a specialization constant.
    Bound,
    /// The index of the file that declares it.
    File,
    Location,
    BlendSource,
    Offset,
    /// The second argument is the built-in's name.
    BuiltIn,
    CounterBinding,
    /// It is the counter of the buffer that the second argument names.
    CounterOf,
    TextureBuffer,
    /// Which of the probe's values it starts with.
    Initial,
}

impl Note {
    pub fn key(self) -> String {
        format!("{self:?}")
    }

    /// The attribute, without its brackets.
    fn call(self, name: &str, value: impl std::fmt::Display) -> String {
        format!("{ATTRIBUTE}(\"{}\", \"{name}\", {value})", self.key())
    }

    pub fn attribute(self, name: &str, value: impl std::fmt::Display) -> String {
        format!("[{}]", self.call(name, value))
    }
}

/// What DXC has and Slang ignores. To go on without one of them would change the shader's meaning.
const UNSUPPORTED: [&str; 6] = [
    "ext_instruction",
    "ext_decorate",
    "ext_builtin_input",
    "ext_builtin_output",
    "ext_storage_class",
    "post_depth_coverage",
];

pub(super) fn add(files: &Files<'_>, outline: &Outline, is_hlsl: bool, edits: &mut Edits) -> Result<(), Diagnostic> {
    for index in 0..outline.tokens.len() {
        let name = match outline.text(index).as_bytes() {
            b"vk" | b"gl" if outline.text(index + 1) == "::" => index + 2,
            [b'v', b'k', b'_', ..] => index,
            _ => continue,
        };
        if matches!(outline.text_before(index), "[" | ",") && is_in_attribute(outline, index) {
            vulkan_attribute(files, outline, index..name + 1, is_hlsl, edits)?;
        }
    }
    for item in &outline.items {
        match &item.kind {
            &Kind::Buffer { keyword, name } => {
                annotations(files, outline, item, "", name + 1..item.head.end, edits)?;
                if outline.text(keyword) == "tbuffer" {
                    edits.insert_before(item.whole.start, &Note::TextureBuffer.attribute("", 0));
                    edits.replace_one(keyword, "cbuffer");
                    for word in name + 1..item.head.end {
                        if let Some(('t', number)) = register(outline.text(word)) {
                            edits.replace_one(word, &format!("b{number}"));
                        }
                    }
                }
            }
            Kind::Variables(declarators) if !declarators.is_empty() => {
                for declarator in declarators {
                    annotations(
                        files,
                        outline,
                        item,
                        outline.text(declarator.name),
                        declarator.annotations.clone(),
                        edits,
                    )?;
                }
            }
            _ => continue,
        }
        // `struct S { ... } s;` has no place for an attribute.
        if outline.is_global(item) && item.head.len() > 1 {
            let layout = outline.find(item.head.clone(), &["layout"]).filter(|&word| outline.text(word + 1) == "(");
            if layout.is_some_and(|word| outline.find(outline.inside(word + 1), &["binding", "constant_id"]).is_some())
            {
                edits.insert_before(item.whole.start, &Note::Bound.attribute("", 0));
            }
            let file = outline.tokens[item.head.start].at.file;
            if is_hlsl && file != 0 && !outline.has_modifier(item, &["static", "groupshared", "struct", "enum"]) {
                edits.insert_before(item.whole.start, &Note::File.attribute("", file));
            }
        }
    }
    Ok(())
}

/// Whether the nearest bracket around a token is a `[` that indexes nothing.
fn is_in_attribute(outline: &Outline, token: usize) -> bool {
    let Some(open) = outline.enclosing(token) else { return false };
    let follows_name = outline.is_identifier(open.wrapping_sub(1)) && outline.text(token + 1) != "::";
    outline.text(open) == "[" && !follows_name
}

fn vulkan_attribute(
    files: &Files<'_>,
    outline: &Outline,
    name: Range<usize>,
    is_hlsl: bool,
    edits: &mut Edits,
) -> Result<(), Diagnostic> {
    let word = outline.text(name.end - 1).trim_start_matches("vk_");
    let at = outline.tokens[name.start].at;
    if UNSUPPORTED.contains(&word) {
        return Err(Diagnostic::new(format!("`vk::{word}` is DXC's alone, and Slang's compiler does not read it"))
            .at(Location::at_line(files.path(at.file), at.line))
            .help("compile this shader with DXC, and give shaderx the `.spv` file"));
    }
    if outline.text(name.end) != "(" {
        return Ok(());
    }
    let arguments = outline.inside(name.end);
    let (whole, value) = (name.start..arguments.end + 1, edits.spell(&outline.tokens, arguments.clone()));
    match word {
        "binding" | "constant_id" => edits.insert_before(name.start, &(Note::Bound.call("", 0) + ",")),
        // Slang needs the offset too, to place the members that follow.
        "offset" if !is_hlsl => edits.insert_before(name.start, &(Note::Offset.call("", value) + ",")),
        "offset" => edits.replace(whole, &Note::Offset.call("", value)),
        "location" => edits.replace(whole, &Note::Location.call("", value)),
        "index" => edits.replace(whole, &Note::BlendSource.call("", value)),
        "counter_binding" => edits.replace(whole, &Note::CounterBinding.call("", value)),
        "builtin" => {
            let built_in =
                outline.tokens[arguments.start].unquoted().filter(|name| super::facts::built_in(name).is_some());
            let unknown = || files.error(at, format!("`vk::builtin` does not know {}", value.trim()));
            edits.replace(whole, &Note::BuiltIn.call(built_in.ok_or_else(unknown)?, 0));
        }
        _ => {}
    }
    Ok(())
}

/// Reads the `: register(t0, space1)` and `: packoffset(c2.y)` of one name.
fn annotations(
    files: &Files<'_>,
    outline: &Outline,
    item: &Item,
    name: &str,
    range: Range<usize>,
    edits: &mut Edits,
) -> Result<(), Diagnostic> {
    for keyword in outline.outermost(range) {
        if !matches!(outline.text(keyword), "register" | "packoffset") || outline.text(keyword + 1) != "(" {
            continue;
        }
        let operands = outline.inside(keyword + 1);
        let Some((class, number)) = operands.clone().find_map(|operand| register(outline.text(operand))) else {
            continue;
        };
        if class != 'c' {
            edits.insert_before(item.whole.start, &Note::Bound.attribute(name, 0));
            continue;
        }
        let component = match outline.text(operands.start + 2) {
            _ if outline.text(operands.start + 1) != "." => 0,
            "x" | "r" => 0,
            "y" | "g" => 1,
            "z" | "b" => 2,
            "w" | "a" => 3,
            other => return Err(files.error(outline.tokens[keyword].at, format!("`{other}` is not a component"))),
        };
        edits.insert_before(item.whole.start, &Note::Offset.attribute(name, u32::from(number) * 16 + component * 4));
    }
    Ok(())
}

/// The class and number of `t3`.
fn register(word: &str) -> Option<(char, u16)> {
    let class = word.chars().next()?.to_ascii_lowercase();
    let number: u32 = word.get(1..)?.parse().ok()?;
    Some((class, number.try_into().unwrap_or(u16::MAX)))
}
