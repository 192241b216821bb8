//! Has the probe compute each `static const` and each enumerator, for the host.
//!
//! ```text
//! static const uint TILE = 2 * HALF;    ->    ...; void shaderx_constant_0() { shaderx_keep(FIRST + 0, TILE); }
//! ```

use super::outline::{Item, Kind, Outline};
use super::unit::Part;
use crate::compiler::lists::CollectVec;

/// The probe numbers the constants from here, and the uniforms' initial values from 0.
pub(super) const FIRST: u32 = 1 << 20;
/// What the functions that compute them start with.
pub(super) const FUNCTION: &str = "shaderx_constant_";

/// Adds to `names` what the user calls each constant of this part.
pub(super) fn probe(part: &mut Part, is_hlsl: bool, names: &mut Vec<String>) {
    let Part { outline, edits, probed, .. } = part;
    for item in outline.items.iter().filter(|item| outline.is_global(item)) {
        let last = item.whole.end - 1;
        let last = if outline.text(last) == "}" && outline.text(last + 1) == ";" { last + 1 } else { last };
        for name in constants(outline, item, is_hlsl).into_iter().chain(enumerators(outline, item, is_hlsl)) {
            let (function, number) = (format!("{FUNCTION}{}", names.len()), FIRST as usize + names.len());
            edits.insert_after(last, &format!("void {function}() {{ shaderx_keep({number}, {name}); }}"));
            probed.push(format!("{}();", outline.qualified(item, &function)));
            names.push(outline.qualified(item, &name));
        }
    }
}

fn constants(outline: &Outline, item: &Item, is_hlsl: bool) -> Vec<String> {
    let Kind::Variables(declarators) = &item.kind else { return Vec::new() };
    // One with an attribute or a layout may be a specialization constant, and another may be set when linking.
    let is_constant = outline.has_modifier(item, &["const"])
        && (!is_hlsl || outline.has_modifier(item, &["static"]))
        && item.whole.start == item.head.start
        && !outline.has_modifier(item, &["extern", "uniform", "layout", "struct", "__generic"]);
    let holds_numbers = |name: usize| (item.head.start..name).any(|word| is_numeric(outline, outline.text(word)));
    if !is_constant || !declarators.first().is_some_and(|first| holds_numbers(first.name)) {
        return Vec::new();
    }
    let valued = declarators.iter().filter(|declarator| declarator.initializer.is_some());
    valued.map(|declarator| outline.text(declarator.name).to_owned()).collect_vec()
}

/// Whether it names a scalar, vector or matrix, or an enum. A struct may hold what cannot be copied.
fn is_numeric(outline: &Outline, ty: &str) -> bool {
    let scalar = ty.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x').trim_end_matches("_t");
    let scalar = scalar.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_enum = |item: &Item| enum_name(outline, item).is_some_and(|(name, _)| outline.text(name) == ty);
    matches!(scalar, "bool" | "int" | "uint" | "dword" | "half" | "float" | "double" | "vector")
        || outline.items.iter().any(is_enum)
}

/// Its name, and whether it is an `enum class`.
fn enum_name(outline: &Outline, item: &Item) -> Option<(usize, bool)> {
    let keyword = outline.find(item.head.clone(), &["enum"]).filter(|_| item.body.is_some())?;
    let is_class = matches!(outline.text(keyword + 1), "class" | "struct");
    let name = keyword + 1 + usize::from(is_class);
    (outline.is_identifier(name) && outline.text(name + 1) != "<").then_some((name, is_class))
}

fn enumerators(outline: &Outline, item: &Item, is_hlsl: bool) -> Vec<String> {
    let (Some(body), Some(_)) = (item.body.clone(), outline.find(item.head.clone(), &["enum"])) else {
        return Vec::new();
    };
    let scope = match enum_name(outline, item) {
        Some((name, is_class)) if is_class || !is_hlsl => format!("{}::", outline.text(name)),
        None if outline.find(item.head.clone(), &["<"]).is_some() => return Vec::new(),
        _ => String::new(),
    };
    let is_name = |&word: &usize| {
        outline.is_identifier(word)
            && matches!(outline.text_before(word), "{" | ",")
            && matches!(outline.text(word + 1), "=" | "," | "}")
    };
    outline
        .outermost(body)
        .into_iter()
        .filter(is_name)
        .map(|word| format!("{scope}{}", outline.text(word)))
        .collect_vec()
}
