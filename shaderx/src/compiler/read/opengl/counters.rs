//! Makes the atomic counters of each binding a storage buffer.
//!
//! ```text
//! before: layout(binding = 1, offset = 4) uniform atomic_uint hits;          atomicCounterIncrement(hits)
//! after:  buffer AtomicCounters1 { layout(offset = 4) uint hits; };          atomicAdd(hits, 1u)
//! ```

use std::collections::BTreeMap;

use super::outline::Outline;
use crate::compiler::read::preprocessor::Edits;

pub(super) fn lower(outline: &Outline) -> Edits {
    let mut edits = Edits::default();
    // For each binding, the end of its first declaration and the members of its block.
    let mut blocks: BTreeMap<String, (usize, String)> = BTreeMap::new();
    for (_, declaration) in outline.globals().filter(|(_, own)| outline.text(own.type_name) == "atomic_uint") {
        let binding = outline.layout_value(declaration, "binding").unwrap_or_else(|| "0".to_owned());
        let (_, members) = blocks.entry(binding).or_insert((declaration.last, String::new()));
        if let Some(offset) = outline.layout_value(declaration, "offset") {
            *members += &format!("layout(offset = {offset}) ");
        }
        for declarator in &declaration.declarators {
            *members +=
                &format!("uint {}{};", outline.text(declarator.name), outline.dimensions(declaration, declarator));
        }
        edits.replace(declaration.qualifiers.start..declaration.last, "");
    }
    if blocks.is_empty() {
        return edits;
    }
    for (mut binding, (end, members)) in blocks {
        binding.retain(|letter| letter.is_ascii_alphanumeric());
        edits.insert_before(end, &format!("layout(std430) buffer AtomicCounters{binding} {{ {members} }}"));
    }
    for token in (0..outline.tokens.len()).filter(|&token| outline.is_call(token)) {
        if let Some(operation) = outline.text(token).strip_prefix("atomicCounter") {
            respell_call(outline, token, operation.trim_end_matches("ARB"), &mut edits);
        }
    }
    edits
}

fn respell_call(outline: &Outline, name: usize, operation: &str, edits: &mut Edits) {
    let arguments = outline.inside(name + 1);
    let (function, end) = match operation {
        "" => ("atomicAdd".to_owned(), ", 0u)"),
        "Increment" => ("atomicAdd".to_owned(), ", 1u)"),
        // This one alone gives the new value.
        "Decrement" => ("(atomicAdd".to_owned(), ", ~0u) - 1u)"),
        "Subtract" => {
            let Some(comma) = outline.find(arguments.clone(), &[","]) else { return };
            edits.insert_after(comma, "0u - (");
            ("atomicAdd".to_owned(), "))")
        }
        other => (format!("atomic{other}"), ")"),
    };
    edits.replace_one(name, &function);
    edits.replace_one(arguments.end, end);
}
