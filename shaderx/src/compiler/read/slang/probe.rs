//! An entry point of ours, which makes the compiler write what the shader's own do not need. It is
//! taken out again when the result is read.
//!
//! ```text
//! float gain = 2 * HALF;    ->    float gain; void shaderx_initial_0() { float value = 2 * HALF; shaderx_keep(0, value); }
//! ```

use rustc_hash::FxHashSet;

use super::notes::Note;
use super::outline::{Declarator, Item, Kind, Outline};
use super::reflection::{Reflection, Type, Variable};
use super::unit::Part;
use crate::compiler::read::lexer::is_identifier;

pub(super) const ENTRY_POINT: &str = "shaderx_probe";

/// The modifiers of a uniform that a local variable cannot have.
const OF_UNIFORMS: [&str; 8] = ["uniform", "const", "extern", "shared", "public", "internal", "private", "volatile"];

/// The compiler drops a uniform's initial value, so the probe computes it. `count` numbers them.
pub(super) fn add_initial_values(part: &mut Part, is_hlsl: bool, count: &mut usize) {
    let Part { outline, edits, probed, .. } = part;
    for item in &outline.items {
        let Kind::Variables(declarators) = &item.kind else { continue };
        if !declarators.iter().any(|declarator| has_initial_value(outline, declarator))
            || !is_uniform(outline, item, is_hlsl)
        {
            continue;
        }
        let mut ty = String::new();
        for word in item.head.start..declarators[0].name {
            match outline.text(word) {
                // To DXC, a global `const` without `static` is a uniform like any other.
                "const" => edits.replace_one(word, ""),
                modifier if OF_UNIFORMS.contains(&modifier) => {}
                _ => ty += &edits.spell(&outline.tokens, word..word + 1),
            }
        }
        // A `cbuffer` cannot hold a function.
        let last = outline.parent(item).filter(|_| !outline.is_global(item)).unwrap_or(item).whole.end - 1;
        let last = if outline.text(last) == "}" && outline.text(last + 1) == ";" { last + 1 } else { last };
        for declarator in declarators {
            let Some(initializer) = declarator.initializer.clone() else { continue };
            let dimensions = edits.spell(&outline.tokens, declarator.dimensions.clone());
            let value = edits.spell(&outline.tokens, initializer.clone());
            let function = format!("shaderx_initial_{count}");
            let body = format!("{ty} shaderx_value{dimensions} = {value}; shaderx_keep({count}, shaderx_value);");
            edits.insert_after(last, &format!("void {function}() {{ {body} }}"));
            edits.insert_before(item.whole.start, &Note::Initial.attribute(outline.text(declarator.name), *count));
            // An array may take its length from the value.
            if !dimensions.replace(' ', "").contains("[]") {
                edits.replace(initializer.start - 1..initializer.end, "");
            }
            probed.push(format!("{}();", outline.qualified(item, &function)));
            *count += 1;
        }
    }
}

fn has_initial_value(outline: &Outline, declarator: &Declarator) -> bool {
    declarator.initializer.as_ref().is_some_and(|value| outline.text(value.start) != "sampler_state")
}

fn is_uniform(outline: &Outline, item: &Item, is_hlsl: bool) -> bool {
    let is_in_buffer = outline.parent(item).is_some_and(|parent| matches!(parent.kind, Kind::Buffer { .. }));
    let is_constant = ["constant_id", "SpecializationConstant", "specialization_constant"]
        .iter()
        .any(|name| outline.attribute(item, name).is_some());
    (is_in_buffer || outline.is_global(item))
        && !is_constant
        && !outline.has_modifier(item, &["static", "groupshared", "export", "layout", "let", "var", "struct"])
        && (is_hlsl || !outline.has_modifier(item, &["const", "extern"]))
}

/// Makes the probe use every global in the reflection, for when the compiler cannot be asked to keep them.
pub(super) fn use_everything(parts: &mut [Part], reflection: &Reflection) {
    let mut globals: Vec<&Variable> = Vec::new();
    for parameter in &reflection.parameters {
        match parameter.ty.element_type.as_deref() {
            // The members of a `cbuffer` are globals.
            Some(block) if parameter.ty.kind == "constantBuffer" && block.kind == "struct" && block.name.is_none() => {
                globals.extend(&block.fields);
            }
            _ => globals.push(parameter),
        }
    }
    for Part { outline, probed, .. } in parts {
        for item in &outline.items {
            let Kind::Variables(declarators) = &item.kind else { continue };
            if outline.parent(item).is_some_and(|parent| matches!(parent.kind, Kind::Struct { .. })) {
                continue;
            }
            for name in declarators.iter().map(|declarator| outline.text(declarator.name)) {
                let counter = format!("shaderx_counter_{name}");
                for global in globals.iter().filter(|global| global.name == name || global.name == counter) {
                    add_uses(&outline.qualified(item, &global.name), &global.ty, probed);
                }
            }
        }
    }
}

fn add_uses(path: &str, ty: &Type, statements: &mut Vec<String>) {
    match (ty.kind.as_str(), ty.base_shape.as_str(), ty.access.as_str(), &ty.element_type) {
        ("array", .., Some(element)) => add_uses(&format!("{path}[0]"), element, statements),
        ("constantBuffer" | "parameterBlock", .., Some(element)) => add_uses(path, element, statements),
        ("struct", ..) => {
            for field in ty.fields.iter().filter(|field| is_identifier(&field.name) && field.name != "base") {
                add_uses(&format!("{path}.{}", field.name), &field.ty, statements);
            }
        }
        (_, "byteAddressBuffer", ..) => statements.push(format!("shaderx_keep(-1, {path}.Load(0));")),
        (_, "structuredBuffer", "append", _) => statements.push(format!("{path}.Append({{}});")),
        (_, "structuredBuffer", "consume", _) => statements.push(format!("{path}.Consume();")),
        (_, "structuredBuffer", ..) => statements.push(format!("shaderx_keep(-1, {path}[0]);")),
        _ => statements.push(format!("shaderx_keep(-1, {path});")),
    }
}

pub(super) fn is_needed(parts: &[Part]) -> bool {
    has_work(parts, 0, &mut FxHashSet::default())
}

fn has_work(parts: &[Part], index: usize, seen: &mut FxHashSet<usize>) -> bool {
    let part = &parts[index];
    seen.insert(index) && (!part.probed.is_empty() || part.imports.iter().any(|&import| has_work(parts, import, seen)))
}

/// What to add to a part. Each module probes itself and then its imports, since no other may see them.
pub(super) fn functions(parts: &[Part], index: usize) -> String {
    if !has_work(parts, index, &mut FxHashSet::default()) {
        return String::new();
    }
    let mut statements = parts[index].probed.concat();
    for &import in &parts[index].imports {
        if has_work(parts, import, &mut FxHashSet::from_iter([index])) {
            statements += &format!("{ENTRY_POINT}_{import}();");
        }
    }
    match index {
        0 => format!("[numthreads(1, 1, 1)] void {ENTRY_POINT}() {{ {statements} }}\n"),
        _ if states_visibility(&parts[index].outline) => {
            format!("public void {ENTRY_POINT}_{index}() {{ {statements} }}\n")
        }
        _ => format!("void {ENTRY_POINT}_{index}() {{ {statements} }}\n"),
    }
}

/// All of a module that says nothing of visibility is public, and one `public` would end that.
fn states_visibility(outline: &Outline) -> bool {
    let words = ["public", "internal", "private", "implementing", "__include"];
    outline.text(0) == "module" || outline.tokens.iter().any(|token| words.contains(&&*token.text))
}
