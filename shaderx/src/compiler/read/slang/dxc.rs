//! Spells HLSL so that Slang's compiler reads it as DXC does.
//!
//! ```text
//! linear noperspective half2 uv : UV;    ->    noperspective float2 uv : UV;
//! ```

use super::facts::RENAMED_SEMANTIC;
use super::outline::{Kind, Outline};
use crate::compiler::Diagnostic;
use crate::compiler::read::preprocessor::{Edits, Files, Token};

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

pub(super) fn respell(files: &Files<'_>, outline: &Outline, edits: &mut Edits) -> Result<(), Diagnostic> {
    for (index, token) in outline.tokens.iter().enumerate() {
        if token.is_number() {
            respell_number(outline, index, edits);
        } else if token.is_identifier() {
            respell_word(files, outline, index, edits)?;
        }
    }
    Ok(())
}

fn respell_number(outline: &Outline, index: usize, edits: &mut Edits) {
    let number = outline.text(index);
    if let Some(digits) = number.strip_suffix(['h', 'H']) {
        edits.replace_one(index, &format!("{digits}f"));
    }
    // Slang would make 64 bits of it, and of all that it meets.
    let is_least_int = number == "2147483648" && outline.text_before(index) == "-";
    if number.parse::<u32>().is_ok_and(|value| value > i32::MAX as u32) && !number.starts_with('0') && !is_least_int {
        edits.replace_one(index, &format!("{number}u"));
    }
    // Slang folds `1 << 33` to zero, before the count can be masked as any other is.
    if matches!(outline.text_before(index), "<<" | ">>")
        && !matches!(outline.text(index + 1), "*" | "/" | "%" | "+" | "-")
        && let Ok(count @ 32..) = number.trim_end_matches(['u', 'U']).parse::<u32>()
        && !outline.tokens.iter().any(is_64_bit)
    {
        edits.replace_one(index, &(count % 32).to_string());
    }
}

fn is_64_bit(token: &Token) -> bool {
    let is_long = token.text.contains(['l', 'L']) || token.text.len() > 11;
    token.text.contains("int64_t") || token.is_number() && is_long && !token.text.contains('.')
}

fn respell_word(files: &Files<'_>, outline: &Outline, index: usize, edits: &mut Edits) -> Result<(), Diagnostic> {
    let (word, next) = (outline.text(index), outline.text(index + 1));
    match word.as_bytes() {
        // It is the default, and Slang takes it to contradict `noperspective`.
        b"linear" if outline.is_identifier(index + 1) => edits.replace_one(index, ""),
        b"class" if outline.text_before(index) != "enum" => edits.replace_one(index, "struct"),
        b"EvaluateAttributeCentroid" => edits.replace_one(index, "EvaluateAttributeAtCentroid"),
        b"template" if next == "<" => {
            let error = files.error(outline.tokens[index].at, "Slang's compiler does not read HLSL's templates");
            return Err(error.help(
                "write an overload for each type, or compile this shader with DXC and give shaderx the `.spv` file",
            ));
        }
        [b's' | b'S', b'v' | b'V', b'_', ..] if outline.text_before(index) == ":" && is_renamed(word) => {
            edits.replace_one(index, &format!("{RENAMED_SEMANTIC}{word}"));
        }
        b"unsigned" => match next.strip_prefix("int") {
            Some(shape) => edits.replace(index..index + 2, &format!("uint{shape}")),
            None => edits.replace_one(index, "uint"),
        },
        [b'h', b'a', ..] | [b'm', b'i', ..] | [b'd', b'w', ..] | [.., b'x', b'1'..=b'4'] => {
            if let Some(spelled) = numeric_type(word) {
                edits.replace_one(index, &spelled);
            }
        }
        _ => {}
    }
    Ok(())
}

/// Slang's spelling of a scalar, vector or matrix type, if that is another.
fn numeric_type(word: &str) -> Option<String> {
    let unchanged = ["float", "int", "uint"].map(|scalar| (scalar, scalar));
    let shape_of = |name: &str| word.strip_prefix(name).filter(|shape| is_shape(shape));
    let (scalar, shape) =
        WIDENED.into_iter().chain(unchanged).find_map(|(name, scalar)| Some((scalar, shape_of(name)?)))?;
    match shape.split_once('x') {
        Some(("1", columns)) => Some(format!("shaderx_Row<{scalar}, {columns}>")),
        Some((rows, "1")) => Some(format!("shaderx_Column<{scalar}, {rows}>")),
        _ => Some(format!("{scalar}{shape}")).filter(|spelled| spelled != word),
    }
}

fn is_renamed(semantic: &str) -> bool {
    SYSTEM_VALUES.contains(&semantic.to_ascii_uppercase().trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// What follows the scalar in the name of a scalar, vector or matrix type.
fn is_shape(text: &str) -> bool {
    matches!(text.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4'])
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

/// Lets `float x = vector` take the first component.
pub(super) fn truncate_to_scalars(outline: &Outline, edits: &mut Edits) {
    for function in outline.items.iter().filter(|item| matches!(item.kind, Kind::Function { .. })) {
        let body = function.body.clone().unwrap_or_default();
        for ty in body.clone().filter(|&ty| matches!(outline.text(ty), "float" | "half")) {
            let is_initialized =
                outline.is_identifier(ty + 1) && outline.text(ty + 2) == "=" && outline.text(ty + 3) != "{";
            if is_initialized && let Some(end) = outline.find(ty..body.end, &[";", ","]) {
                edits.insert_after(ty + 2, "shaderx_first(");
                edits.insert_before(end, ")");
            }
        }
    }
}
