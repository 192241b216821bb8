//! Spells what HLSL does with structs so that Slang's compiler reads it as DXC does.
//!
//! ```text
//! struct S { int n; void next() { n++; } };    ->    struct S { int n; [mutating] void next() { n++; } };
//! struct S { Light Light; Light fill; };       ->    struct S { ::Light Light; ::Light fill; };
//! (S)1                                         ->    shaderx_cast_S(1)
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Item, Kind, Outline};
use super::parameters::is_out_argument;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::preprocessor::Edits;

const ASSIGNMENTS: [&str; 13] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"];

pub(super) fn respell(outline: &Outline, edits: &mut Edits) {
    mark_mutating_methods(outline, edits);
    respell_casts(outline, edits);
    qualify_hidden_types(outline, edits);
}

/// In Slang a member hides a struct of its name from the other members.
fn qualify_hidden_types(outline: &Outline, edits: &mut Edits) {
    let mut structs: FxHashMap<&str, Vec<&Item>> = FxHashMap::default();
    for item in outline.items.iter().filter(|item| outline.is_global(item)) {
        if let Kind::Struct { name } = item.kind {
            structs.entry(outline.text(name)).or_default().push(item);
        }
    }
    for member in outline.items.iter().filter(|item| !outline.is_global(item)) {
        let Kind::Variables(declarators) = &member.kind else { continue };
        let Some(first) = declarators.first() else { continue };
        for token in (member.head.start..first.name).filter(|&token| outline.text_before(token) != "::") {
            let word = outline.text(token);
            // Of several in different namespaces, only the compiler knows which is meant.
            if let Some([hidden]) = structs.get(word).map(Vec::as_slice)
                && fields_beside(outline, member).contains(&word)
            {
                edits.replace_one(token, &format!("::{}", outline.qualified(hidden, word)));
            }
        }
    }
}

/// The names of the fields of the struct that an item is in.
fn fields_beside<'o>(outline: &'o Outline, member: &Item) -> Vec<&'o str> {
    let mut fields = Vec::new();
    for item in outline.items.iter().filter(|item| item.parent == member.parent) {
        if let Kind::Variables(declarators) = &item.kind {
            fields.extend(declarators.iter().map(|declarator| outline.text(declarator.name)));
        }
    }
    fields
}

/// Any method of HLSL may change its object, and one of Slang only if it is `[mutating]`. If this
/// misses one or marks too many, the compiler reports it: the result is never different.
fn mark_mutating_methods(outline: &Outline, edits: &mut Edits) {
    let mut mutating = FxHashSet::default();
    let mut methods = outline.items.iter().filter(|item| is_method(outline, item)).collect_vec();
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

fn changes_its_object(outline: &Outline, method: &Item, mutating: &FxHashSet<&str>) -> bool {
    let mut fields = fields_beside(outline, method);
    fields.push("this");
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
        let is_assigned = ASSIGNMENTS.contains(&outline.text(end)) || matches!(before, "++" | "--");
        if is_assigned || calls_mutating || is_out_argument(outline, index) {
            return true;
        }
    }
    false
}

/// In HLSL a scalar that is cast to a struct fills all of it. Slang would set only the first member.
fn respell_casts(outline: &Outline, edits: &mut Edits) {
    let mut needed = FxHashSet::default();
    for name in 1..outline.tokens.len() {
        if outline.text(name + 1) != ")" || !matches!(outline.text_before(name), "(" | "::") {
            continue;
        }
        let (Some(open), Some(end)) = (outline.enclosing(name), operand_end(outline, name + 2)) else { continue };
        let follows_name = outline.is_identifier(open.wrapping_sub(1)) && outline.text_before(open) != "return";
        let is_plain_zero = outline.text(name + 2) == "0" && end == name + 3;
        if let Some(item) = struct_named(outline, outline.text(name)).filter(|_| !follows_name && !is_plain_zero) {
            edits.replace(open..name + 2, &format!("{}(", cast_function(item)));
            edits.insert_after(end - 1, ")");
            define_cast(outline, item, &mut needed, edits);
        }
    }
}

/// The struct that has this name, or that a `typedef` gives it to.
fn struct_named<'o>(outline: &'o Outline, name: &str) -> Option<&'o Item> {
    let is_alias =
        |item: &&Item| outline.text(item.head.start) == "typedef" && outline.text_before(item.head.end) == name;
    let name = outline.items.iter().find(is_alias).map_or(name, |alias| outline.text(alias.head.end.saturating_sub(2)));
    outline.items.iter().find(|item| matches!(item.kind, Kind::Struct { name: own } if outline.text(own) == name))
}

/// Where the operand of a cast ends, if one starts at `index`.
fn operand_end(outline: &Outline, mut index: usize) -> Option<usize> {
    while matches!(outline.text(index), "-" | "+" | "!" | "~" | "++" | "--") {
        index += 1;
    }
    let starts_value = |index: usize| {
        outline.text(index) == "("
            || outline.tokens.get(index).is_some_and(|own| own.is_identifier() || own.is_number())
    };
    if !starts_value(index) {
        return None;
    }
    // A value after a bracket is the operand of another cast.
    while starts_value(index) || outline.text(index) == "[" {
        index = outline.after(index);
        index += usize::from(matches!(outline.text(index), "." | "::" | "++" | "--"));
    }
    Some(index)
}

/// Each struct's has a name of its own, and is outside any namespace.
fn cast_function(item: &Item) -> String {
    format!("shaderx_cast_{}", item.whole.start)
}

/// Declares the functions that cast to a struct, and to those that it holds.
fn define_cast(outline: &Outline, item: &Item, defined: &mut FxHashSet<usize>, edits: &mut Edits) {
    let Kind::Struct { name } = item.kind else { return };
    if !defined.insert(name) {
        return;
    }
    let mut statements = String::new();
    let mut holder = Some(item);
    while let Some(current) = holder {
        for member in
            outline.items.iter().filter(|member| outline.parent(member).is_some_and(|own| std::ptr::eq(own, current)))
        {
            statements += &fill(outline, member, defined, edits);
        }
        let base = outline
            .find(current.head.clone(), &[":"])
            .and_then(|_| struct_named(outline, outline.text_before(current.head.end)));
        holder = base.filter(|base| base.whole.start < current.whole.start);
    }
    let (ty, function) = (outline.qualified(item, outline.text(name)), cast_function(item));
    let mut text = format!("{ty} {function}({ty} same) {{ return same; }}");
    for scalar in ["float", "int", "uint"] {
        text += &format!("{ty} {function}({scalar} scalar) {{ {ty} all; {statements} return all; }}");
    }
    edits.insert_after(outline.tokens.len() - 1, &text);
}

/// The statements that set each part of a member of `all` to `scalar`.
fn fill(outline: &Outline, member: &Item, defined: &mut FxHashSet<usize>, edits: &mut Edits) -> String {
    let Kind::Variables(declarators) = &member.kind else { return String::new() };
    let Some(first) = declarators.first().filter(|_| !outline.has_modifier(member, &["static"])) else {
        return String::new();
    };
    let inner = struct_named(outline, outline.text_before(first.name));
    let value = inner.map_or("scalar".to_owned(), |inner| format!("{}(scalar)", cast_function(inner)));
    if let Some(inner) = inner {
        define_cast(outline, inner, defined, edits);
    }
    let mut statements = String::new();
    for declarator in declarators {
        let mut part = format!("all.{}", outline.text(declarator.name));
        for depth in 0..outline.outermost(declarator.dimensions.clone()).len() {
            statements += &format!("for (int i{depth} = 0; i{depth} < {part}.getCount(); i{depth}++) ");
            part += &format!("[i{depth}]");
        }
        statements += &format!("{part} = {value};");
    }
    statements
}
