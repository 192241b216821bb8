//! Address spaces, names, function constants and argument buffers.

use std::collections::BTreeSet;

use super::{Findings, is_in, is_matrix};
use crate::msl::outline::{ADDRESS_SPACES, Declaration, Function, Outline, STAGES, Struct, threadgroup_variable};
use crate::msl::tokens::{Token, text_at};

const NEEDS_SPACE: &str = "a pointer or reference needs an address space";

pub fn check(outline: &Outline, library_names: &BTreeSet<String>, findings: &mut Findings) {
    check_names(outline, library_names, findings);
    check_program_scope(outline, findings);
    let parameters = outline.functions.iter().flat_map(|function| &function.parameters);
    for it in parameters.chain(outline.structs.iter().flat_map(|it| &it.members)) {
        if it.is_indirect() && !ADDRESS_SPACES.iter().any(|space| it.has(space)) {
            findings.add(it.line, NEEDS_SPACE);
        }
    }
    outline.functions.iter().for_each(|function| check_body(outline, function, findings));
    outline.structs.iter().for_each(|it| check_argument_buffer(outline, it, findings));
}

/// Files are compiled inside a namespace, where a clash with the library would go unnoticed.
fn check_names(outline: &Outline, library_names: &BTreeSet<String>, findings: &mut Findings) {
    if !outline.tokens.iter().any(|token| token.is_directive() && token.text.contains("<metal_stdlib>")) {
        findings.add(1, "the file does not include <metal_stdlib>");
    }
    let structs = outline.structs.iter().map(|it| (it.name, it.line));
    let functions = outline.functions.iter().map(|it| (it.head.name, it.head.line));
    let variables = outline.variables.iter().map(|it| (it.declaration.name, it.declaration.line));
    for (name, line) in structs.chain(functions).chain(variables) {
        if library_names.contains(name) || name == "main" || name == "metal" {
            findings.add(line, format!("the name {name} is taken"));
        }
    }
    let keywords = outline.tokens.iter().filter(|token| STAGES.contains(&token.text));
    for keyword in keywords {
        let starts_entry_point = |(_, function): (_, &Function)| {
            function.head.specifiers.iter().any(|token| std::ptr::eq(token.text, keyword.text))
        };
        if !outline.entry_points().any(starts_entry_point) {
            findings.add(keyword.line, format!("{} is a keyword", keyword.text));
        }
    }
}

fn check_program_scope(outline: &Outline, findings: &mut Findings) {
    for variable in &outline.variables {
        let it = &variable.declaration;
        if !it.has("constant") && it.type_name() != "sampler" {
            findings.add(it.line, "a program-scope variable must be constant");
        }
        if it.attribute("function_constant").is_some() != variable.initializer.is_empty() {
            findings.add(it.line, "a constant needs an initializer, and a function constant may have none");
        }
    }
    let mut indices = BTreeSet::new();
    for (index, it) in outline.function_constants() {
        if !index.parse().is_ok_and(|index: u16| indices.insert(index)) {
            findings.add(it.line, format!("[[function_constant({index})]] is out of range or used twice"));
        }
        let scalar = it.type_name().trim_end_matches(['2', '3', '4']);
        if it.dimension.is_some() || !is_in(scalar, "bool char uchar short ushort int uint long ulong half float") {
            findings.add(it.line, "a function constant must be a scalar or vector");
        }
    }
}

fn check_body(outline: &Outline, function: &Function, findings: &mut Findings) {
    let body = &function.body;
    for (at, token) in body.iter().enumerate() {
        if let Some(variable) = threadgroup_variable(body, at) {
            if function.stage() != Some("kernel") {
                findings.add(token.line, "only a kernel can declare a threadgroup variable");
            }
            if holds_matrix(outline, &Declaration::parse(variable)) {
                findings.gate(token.line, "constructing a matrix in threadgroup memory", (3, 0));
            }
        }
        if matches!(token.text, "&" | "*") && lacks_address_space(body, at) {
            findings.add(token.line, NEEDS_SPACE);
        }
    }
}

/// Whether the `&` or `*` at `at` ends a local's type, or a cast's, that names no address space.
fn lacks_address_space(body: &[Token], at: usize) -> bool {
    let before = body[..at].iter().rposition(|token| !token.is_word() && token.text != "::");
    let (before, words) = before.map_or(("", &body[..at]), |index| (body[index].text, &body[index + 1..at]));
    let is_local = matches!(before, "" | ";" | "{" | "}") && text_at(body, at + 2) == "=";
    let is_cast = matches!((before, text_at(body, at + 1)), ("(", ")") | ("<", ">"));
    let is_exempt = |word: &Token| ADDRESS_SPACES.contains(&word.text) || matches!(word.text, "auto" | "else");
    (is_local || is_cast) && !words.is_empty() && !words.iter().any(is_exempt)
}

fn holds_matrix(outline: &Outline, declaration: &Declaration) -> bool {
    declaration.specifiers.iter().any(|token| {
        let members = outline.members_of(token.text).unwrap_or_default();
        is_matrix(token.text) || members.iter().any(|it| !it.is_indirect() && holds_matrix(outline, it))
    })
}

fn check_argument_buffer(outline: &Outline, buffer: &Struct, findings: &mut Findings) {
    if buffer.members.iter().all(|member| member.attribute("id").is_none()) {
        return;
    }
    findings.gate(buffer.line, "an argument buffer", (2, 0));
    let mut next = 0;
    for member in &buffer.members {
        let id = member.attribute("id").and_then(|id| id.parse().ok()).unwrap_or(next);
        if id < next {
            findings.add(member.line, "[[id]]s must increase, and an array takes one for each element");
        }
        next = id + member.count();
        if outline.members_of(member.type_name()).is_some_and(<[_]>::is_empty) {
            findings.add(member.line, "an argument buffer cannot hold an empty struct");
        }
    }
}
