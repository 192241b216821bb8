//! Makes each subroutine uniform a number, which a function switches on.
//!
//! ```text
//! before: subroutine float Fade(float x);   subroutine uniform Fade fade;   y = fade(x);
//! after:  float Fade(uint which, float x);  uniform uint fade;              y = Fade(fade, x);
//! ```
//!
//! A function's number is its `layout(index = N)`, or else the lowest that is free in the order of the source.

use super::names::{PREFIX, as_written};
use super::outline::{Declaration, Kind, Outline};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::preprocessor::Edits;

/// A function that subroutine uniforms can choose.
struct Choice<'o> {
    name: &'o str,
    number: String,
    /// The subroutine types that it has.
    types: Vec<&'o str>,
}

pub(super) fn lower(outline: &Outline) -> Edits {
    let mut edits = Edits::default();
    let (mut types, mut functions) = (Vec::new(), Vec::new());
    for (index, declaration) in outline.globals() {
        let Some(keyword) = outline.qualifier(declaration, &["subroutine"]) else { continue };
        match declaration.kind {
            Kind::Function { .. } if outline.text(keyword + 1) == "(" => {
                edits.replace(declaration.qualifiers.start..outline.after(keyword + 1), "");
                functions.push((declaration, keyword + 1));
            }
            Kind::Function { .. } => types.push(index),
            Kind::Variables => lower_uniforms(outline, declaration, keyword, &mut edits),
            Kind::Struct | Kind::Block => {}
        }
    }
    let choices = number(outline, &functions);
    for index in types {
        add_dispatcher(outline, index, &choices, &mut edits);
    }
    edits
}

/// `functions` has each with the bracket that lists its types.
fn number<'o>(outline: &'o Outline, functions: &[(&Declaration, usize)]) -> Vec<Choice<'o>> {
    let written = functions.iter().filter_map(|(own, _)| outline.layout_value(own, "index")).collect_vec();
    let mut free = (0_u32..).map(|number| number.to_string()).filter(|number| !written.contains(number));
    let mut choices: Vec<Choice<'_>> = Vec::new();
    for &(function, list) in functions {
        let name = outline.text(function.declarators[0].name);
        if choices.iter().all(|known| known.name != name) {
            let number = outline.layout_value(function, "index").or_else(|| free.next()).unwrap_or_default();
            choices.push(Choice {
                name,
                number,
                types: outline.inside(list).map(|token| outline.text(token)).collect_vec(),
            });
        }
    }
    choices
}

fn lower_uniforms(outline: &Outline, declaration: &Declaration, keyword: usize, edits: &mut Edits) {
    edits.replace_one(keyword, "");
    edits.replace_one(declaration.type_name, "uint");
    let dispatcher = format!("{PREFIX}{}(", as_written(outline.text(declaration.type_name)));
    for token in declaration.last..outline.tokens.len() {
        let is_named = declaration.declarators.iter().any(|own| outline.text(own.name) == outline.text(token));
        let open = outline.after_dimensions(token + 1);
        if is_named && outline.text(open) == "(" {
            edits.insert_before(token, &dispatcher);
            edits.replace_one(open, if outline.inside(open).is_empty() { "" } else { "," });
        }
    }
}

/// Declares the function that stands for a subroutine type in its place, and defines it after all that it calls.
fn add_dispatcher(outline: &Outline, index: usize, choices: &[Choice<'_>], edits: &mut Edits) {
    let declaration = &outline.declarations[index];
    let (mut parameters, mut arguments) = ("uint which".to_owned(), Vec::new());
    for (number, parameter) in outline.parts(index).enumerate() {
        let ty = outline.spell(parameter.qualifiers.start..parameter.type_dimensions.end);
        let dimensions = parameter.declarators.first().map(|own| outline.spell(own.dimensions.clone()));
        parameters += &format!(", {ty} argument{number}{}", dimensions.unwrap_or_default());
        arguments.push(format!("argument{number}"));
    }
    let name = as_written(outline.text(declaration.declarators[0].name));
    let result = outline.spell(declaration.type_name..declaration.type_dimensions.end);
    let head = format!("{result} {PREFIX}{name}({parameters})");
    edits.replace(declaration.qualifiers.start..declaration.last, &head);

    let call = |choice: &Choice<'_>| {
        let call = format!("{}({});", choice.name, arguments.join(", "));
        if result == "void" { format!("{{ {call} return; }}") } else { format!("return {call}") }
    };
    let own = choices.iter().filter(|choice| choice.types.iter().any(|ty| as_written(ty) == name)).collect_vec();
    let Some((first, others)) = own.split_first() else { return };
    let mut body = String::new();
    for choice in others {
        body += &format!("if (which == uint({})) {}", choice.number, call(choice));
    }
    edits.insert_after(outline.tokens.len() - 1, &format!("{head} {{ {body} {} }}", call(first)));
}
