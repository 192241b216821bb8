//! Copies `out` and `inout` arguments in and out, as HLSL does. Slang passes a reference, so the callee
//! would see the argument change under its other name. Only functions where that can show are changed.
//!
//! ```text
//! int bump(inout int x) { x++; return g; }    ->    int bump(inout int shaderx_x) { int x = shaderx_x; defer shaderx_x = x; ... }
//! bump(g)
//! ```

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::outline::{Declarator, Kind, Outline};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::preprocessor::Edits;

/// A function that has a body and an `out` or `inout` parameter.
struct Function<'o> {
    name: &'o str,
    body: Range<usize>,
    outputs: Vec<Output>,
}

struct Output {
    /// Which of the parameters it is.
    place: usize,
    /// Where its modifiers and its type start.
    start: usize,
    declarator: Declarator,
}

pub(super) fn copy_where_aliased(outline: &Outline, edits: &mut Edits) {
    for function in functions(outline) {
        let mut calls = (1..outline.tokens.len()).filter(|&open| {
            outline.text(open) == "(" && outline.text_before(open) == function.name && is_in_a_body(outline, open)
        });
        // An atomic needs the variable itself.
        let has_atomic = function.body.clone().any(|word| outline.text(word).starts_with("Interlocked"));
        let mentioned = mentioned_globals(outline, &function);
        if !has_atomic && calls.any(|open| may_alias(outline, &function, open, &mentioned)) {
            copy(outline, &function, edits);
        }
    }
}

/// Whether an argument that starts at this token may be written to by the function that gets it.
pub(super) fn is_out_argument(outline: &Outline, argument: usize) -> bool {
    let Some(open) = outline.enclosing(argument).filter(|&open| outline.text(open) == "(") else { return false };
    let Some(place) = arguments(outline, open).iter().position(|&start| start == argument) else { return false };
    let callee = outline.text_before(open);
    matches!((callee, place), ("sincos", 1 | 2) | ("modf" | "frexp", 1))
        || functions(outline)
            .iter()
            .any(|own| own.name == callee && own.outputs.iter().any(|output| output.place == place))
}

fn functions(outline: &Outline) -> Vec<Function<'_>> {
    let mut functions = Vec::new();
    for item in &outline.items {
        let (Kind::Function { name, parameters }, Some(body)) = (&item.kind, &item.body) else { continue };
        let (mut start, mut outputs) = (parameters.start, Vec::new());
        if outline.find(parameters.clone(), &["out", "inout"]).is_none() {
            continue;
        }
        for (place, declarator) in outline.declarators(parameters.clone()).into_iter().enumerate() {
            let end = declarator.initializer.as_ref().map_or(declarator.annotations.end, |value| value.end);
            if outline.find(start..declarator.name, &["out", "inout"]).is_some() {
                outputs.push(Output { place, start, declarator });
            }
            start = end + 1;
        }
        functions.push(Function { name: outline.text(*name), body: body.clone(), outputs });
    }
    functions
}

fn is_in_a_body(outline: &Outline, token: usize) -> bool {
    let mut functions = outline.items.iter().filter(|item| matches!(item.kind, Kind::Function { .. }));
    functions.any(|item| item.body.as_ref().is_some_and(|body| body.contains(&token)))
}

/// The first token of each argument of a call.
fn arguments(outline: &Outline, open: usize) -> Vec<usize> {
    let tokens = outline.outermost(outline.inside(open));
    tokens.into_iter().filter(|&token| token == open + 1 || outline.text_before(token) == ",").collect_vec()
}

/// The globals and members that a function names, or that those do which it may call.
fn mentioned_globals<'o>(outline: &'o Outline, function: &Function<'_>) -> FxHashSet<&'o str> {
    let (mut words, mut bodies) = (FxHashSet::default(), vec![function.body.clone()]);
    while let Some(body) = bodies.pop() {
        for token in body.filter(|&token| outline.is_identifier(token)) {
            if words.insert(outline.text(token)) {
                let is_it = |kind: &Kind| matches!(kind, Kind::Function { name, .. } if outline.text(*name) == outline.text(token));
                bodies
                    .extend(outline.items.iter().filter(|item| is_it(&item.kind)).filter_map(|item| item.body.clone()));
            }
        }
    }
    let mut globals = FxHashSet::default();
    for item in &outline.items {
        if let Kind::Variables(declarators) = &item.kind {
            globals.extend(declarators.iter().map(|own| outline.text(own.name)).filter(|name| words.contains(name)));
        }
    }
    globals
}

/// Whether a call writes to a variable that the callee names, or that another of its arguments is in.
fn may_alias(outline: &Outline, function: &Function<'_>, open: usize, mentioned: &FxHashSet<&str>) -> bool {
    let mut roots = Vec::new();
    for mut token in arguments(outline, open) {
        while matches!(outline.text(token), "(" | "::") || outline.text(token + 1) == "::" {
            token += 1;
        }
        roots.push(outline.text(token));
    }
    let mut written = function.outputs.iter().filter_map(|output| roots.get(output.place));
    written.any(|root| mentioned.contains(root) || roots.iter().filter(|&other| other == root).count() > 1)
}

fn copy(outline: &Outline, function: &Function<'_>, edits: &mut Edits) {
    // What is deferred last runs first, and the arguments are written back from left to right.
    for Output { start, declarator, .. } in function.outputs.iter().rev() {
        let mut ty = String::new();
        for word in (*start..declarator.name).filter(|&word| !matches!(outline.text(word), "in" | "out" | "inout")) {
            ty += &edits.spell(&outline.tokens, word..word + 1);
        }
        let (name, dimensions) =
            (outline.text(declarator.name), edits.spell(&outline.tokens, declarator.dimensions.clone()));
        edits.replace_one(declarator.name, &format!("shaderx_{name}"));
        edits.insert_after(
            function.body.start - 1,
            &format!("{ty} {name}{dimensions} = shaderx_{name}; defer shaderx_{name} = {name};"),
        );
    }
}
