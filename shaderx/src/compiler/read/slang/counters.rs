//! Gives an `RWStructuredBuffer` its counter, which Slang's compiler has only for Direct3D.
//!
//! ```text
//! RWStructuredBuffer<T> b;       RWStructuredBuffer<T> b; RWStructuredBuffer<int> shaderx_counter_b;
//! b.IncrementCounter()       ->  shaderx_increment(shaderx_counter_b)
//! ```

use super::notes::Note;
use super::outline::{Kind, Outline};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::preprocessor::Edits;

pub(super) fn declare(outline: &Outline, edits: &mut Edits) {
    let is_call = |&index: &usize| {
        matches!(outline.text(index).as_bytes(), b"IncrementCounter" | b"DecrementCounter")
            && outline.text_before(index) == "."
            && (outline.text(index + 1), outline.text(index + 2)) == ("(", ")")
    };
    let calls = (2..outline.tokens.len()).filter(is_call).collect_vec();
    for item in outline.items.iter().filter(|item| outline.is_global(item)) {
        let Kind::Variables(declarators) = &item.kind else { continue };
        if !outline.has_modifier(item, &["RWStructuredBuffer"]) || outline.has_modifier(item, &["static"]) {
            continue;
        }
        for declarator in declarators.iter().filter(|declarator| declarator.dimensions.is_empty()) {
            let name = outline.text(declarator.name);
            // Where the name may be a parameter's or a member's, the compiler refuses the call.
            let is_own = |&call: &usize| {
                outline.text(call - 2) == name
                    && outline.text_before(call - 2) != "."
                    && !is_shadowed(outline, call - 2)
            };
            let own = calls.iter().copied().filter(is_own).collect_vec();
            if own.is_empty() && outline.attribute(item, "counter_binding").is_none() {
                continue;
            }
            let note = Note::CounterOf.attribute(name, 0);
            edits.insert_after(item.whole.end - 1, &format!("{note} RWStructuredBuffer<int> shaderx_counter_{name};"));
            for call in own {
                let function = if outline.text(call) == "IncrementCounter" { "increment" } else { "decrement" };
                edits.replace(call - 2..call + 3, &format!("shaderx_{function}(shaderx_counter_{name})"));
            }
        }
    }
}

/// Whether the function or struct around a name declares it too.
fn is_shadowed(outline: &Outline, name: usize) -> bool {
    let declares = |index: usize| {
        outline.text(index) == outline.text(name)
            && (matches!(outline.text_before(index), ">" | ">>") || outline.is_identifier(index.wrapping_sub(1)))
            && matches!(outline.text(index + 1), "," | ")" | "=" | ";" | ":")
    };
    let mut around = outline.items.iter().filter(|item| item.whole.contains(&name));
    around.any(|item| !matches!(item.kind, Kind::Namespace { .. }) && item.whole.clone().any(declares))
}
