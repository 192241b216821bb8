//! Spells HLSL so that Slang's compiler reads it as DXC does.
//!
//! ```text
//! linear noperspective half2 uv : UV;    ->    noperspective float2 uv : UV;
//! ```

use std::collections::BTreeSet;

use super::edits::Edits;
use super::facts::RENAMED_SEMANTIC;
use super::outline::{Item, Kind, Outline};
use crate::compiler::Diagnostic;
use crate::compiler::read::preprocessor::{Files, Token};

/// Without `-enable-16bit-types`, DXC gives each of these 32 bits. `float16_t` and its kin always have 16.
const WIDENED: [(&str, &str); 7] = [
    ("half", "float"),
    ("min16float", "float"),
    ("min10float", "float"),
    ("min16int", "int"),
    ("min12int", "int"),
    ("min16uint", "uint"),
    ("dword", "uint"),
];

/// Slang gives these another value than DXC, or takes them in fewer types or stages. So they reach
/// it as plain varyings, and become built-ins afterwards.
const SYSTEM_VALUES: [&str; 6] =
    ["SV_POSITION", "SV_VERTEXID", "SV_INSTANCEID", "SV_CLIPDISTANCE", "SV_CULLDISTANCE", "SV_ISFRONTFACE"];

const ASSIGNMENTS: [&str; 13] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"];

pub(super) fn respell(files: &Files<'_>, outline: &Outline, edits: &mut Edits) -> Result<(), Diagnostic> {
    for (index, token) in outline.tokens.iter().enumerate() {
        if token.is_number() {
            respell_number(index, token, edits);
        } else if token.is_identifier() {
            respell_word(files, outline, index, edits)?;
        }
    }
    mark_mutating_methods(outline, edits);
    Ok(())
}

fn respell_number(index: usize, token: &Token, edits: &mut Edits) {
    if let Some(digits) = token.text.strip_suffix(['h', 'H']) {
        edits.replace_one(index, &format!("{digits}f"));
    }
}

fn respell_word(files: &Files<'_>, outline: &Outline, index: usize, edits: &mut Edits) -> Result<(), Diagnostic> {
    let (word, next) = (outline.text(index), outline.text(index + 1));
    match word.as_bytes() {
        // It is the default, and Slang takes it to contradict `noperspective`.
        b"linear" if outline.is_identifier(index + 1) => edits.replace_one(index, ""),
        b"template" if next == "<" => {
            let error = files.error(outline.tokens[index].at, "Slang's compiler does not read HLSL's templates");
            return Err(error.help(
                "write an overload for each type, or compile this shader with DXC and give shaderx the `.spv` file",
            ));
        }
        [b's' | b'S', b'v' | b'V', b'_', ..] if outline.text_before(index) == ":" && is_renamed(word) => {
            edits.replace_one(index, &format!("{RENAMED_SEMANTIC}{word}"));
        }
        [b'h', b'a', ..] | [b'm', b'i', ..] | [b'd', b'w', ..] => {
            for (narrow, wide) in WIDENED {
                if let Some(shape) = word.strip_prefix(narrow).filter(|shape| is_shape(shape)) {
                    edits.replace_one(index, &format!("{wide}{shape}"));
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn is_renamed(semantic: &str) -> bool {
    SYSTEM_VALUES.contains(&semantic.to_ascii_uppercase().trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// What follows the scalar in the name of a scalar, vector or matrix type.
fn is_shape(text: &str) -> bool {
    matches!(text.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4'])
}

/// Any method of HLSL may change its object, and one of Slang only if it is `[mutating]`. If this
/// misses one or marks too many, the compiler reports it: the result is never different.
fn mark_mutating_methods(outline: &Outline, edits: &mut Edits) {
    let mut mutating = BTreeSet::new();
    let mut methods: Vec<&Item> = outline.items.iter().filter(|item| is_method(outline, item)).collect();
    while let Some(found) = methods.iter().position(|method| changes_its_object(outline, method, &mutating)) {
        let method = methods.remove(found);
        edits.insert_before(method.whole.start, "[mutating]");
        if let Kind::Function { name, .. } = method.kind {
            mutating.insert(outline.text(name));
        }
    }
}

fn is_method(outline: &Outline, item: &Item) -> bool {
    matches!(item.kind, Kind::Function { .. })
        && outline.parent(item).is_some_and(|parent| matches!(parent.kind, Kind::Struct { .. }))
        && !outline.has_modifier(item, &["static"])
        && outline.attribute(item, "mutating").is_none()
}

fn changes_its_object(outline: &Outline, method: &Item, mutating: &BTreeSet<&str>) -> bool {
    let mut fields = vec!["this"];
    for item in outline.items.iter().filter(|item| item.parent == method.parent) {
        if let Kind::Variables(declarators) = &item.kind {
            fields.extend(declarators.iter().map(|declarator| outline.text(declarator.name)));
        }
    }
    for index in method.body.clone().unwrap_or_default() {
        let (word, before) = (outline.text(index), outline.text_before(index));
        if before != "." && mutating.contains(word) {
            return true;
        }
        let is_declared_here = outline.is_identifier(index - 1) && !matches!(before, "else" | "return" | "do");
        if before == "." || is_declared_here || !fields.contains(&word) {
            continue;
        }
        // Go to the end of `field.part[i]`.
        let mut end = index + 1;
        while matches!(outline.text(end), "." | "[") {
            end = if outline.text(end) == "." { end + 2 } else { outline.after(end) };
        }
        let calls_mutating = outline.text(end) == "(" && mutating.contains(outline.text_before(end));
        if ASSIGNMENTS.contains(&outline.text(end)) || matches!(before, "++" | "--") || calls_mutating {
            return true;
        }
    }
    false
}

/// Applies each `#pragma pack_matrix` to the members and uniforms after it that state no order themselves.
pub(super) fn apply_pack_matrix(outline: &Outline, directives: &[(usize, Vec<Token>)], edits: &mut Edits) {
    let mut pragmas = Vec::new();
    for (start, words) in directives {
        if let [_, name, _, order, _] = &words[..]
            && name.is("pack_matrix")
        {
            pragmas.push((*start, &*order.text));
        }
    }
    for item in &outline.items {
        let Some(&(_, order)) = pragmas.iter().rfind(|(start, _)| *start <= item.whole.start) else { continue };
        let is_variable = matches!(&item.kind, Kind::Variables(declarators) if !declarators.is_empty());
        if is_variable && item.head.len() > 1 && !outline.has_modifier(item, &["row_major", "column_major", "static"]) {
            edits.insert_before(item.head.start, order);
        }
    }
}
