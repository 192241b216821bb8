//! Gets the value of each `const` outside the functions of GLSL from the compiler, which otherwise folds it away.
//!
//! ```text
//! const uint TILE = 2 * HALF;    ->    const uint TILE = 2 * HALF; uint shaderxConstantTILE = TILE;
//! ```
//!
//! The variable stands on the same line and under the same `#if`s. It is taken out when the result is read.

use crate::compiler::Diagnostic;
use crate::compiler::input::{Facts, Input};
use crate::compiler::ir::{Constant, Module, Rewrite, StorageClass, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::lexer::{self, Syntax, Token};

/// It has no `_`, since GLSL reserves the names with two in a row.
pub(super) const PREFIX: &str = "shaderxConstant";

/// The text with a variable after each constant.
pub(super) fn with_probes(text: String) -> String {
    if !text.contains("const") {
        return text;
    }
    let (mut result, mut copied) = (String::new(), 0);
    // The tokens of the declaration at hand, and how many `#if`s were open at its start.
    let mut declaration: Option<(Vec<Token<'_>>, usize)> = None;
    // How many brackets are open, and were at each open `#if`. Each arm of that may open its own.
    let (mut depth, mut conditions) = (0_i32, Vec::new());
    let mut tokens = lexer::tokens(&text, Syntax::C).peekable();
    while let Some(token) = tokens.next() {
        match token.text.as_bytes() {
            b"#" if token.starts_line => {
                let name = tokens.next_if(|next| !next.starts_line).map_or("", |name| name.text);
                while tokens.next_if(|next| !next.starts_line).is_some() {}
                // Only the elements of a table may depend on a directive.
                declaration.take_if(|(_, open)| depth == 0 || name.starts_with('e') && conditions.len() <= *open);
                match name {
                    "if" | "ifdef" | "ifndef" => conditions.push(depth),
                    "elif" | "else" => depth = conditions.last().copied().unwrap_or(depth),
                    "endif" => _ = conditions.pop(),
                    _ => {}
                }
                continue;
            }
            b"const" if depth == 0 => {
                declaration = Some((Vec::new(), conditions.len()));
                continue;
            }
            b";" if depth == 0 => {
                if let Some((tokens, _)) = declaration.take() {
                    result.extend([&text[copied..token.end()], &probes(&tokens).unwrap_or_default()]);
                    copied = token.end();
                }
            }
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth -= 1,
            _ => {}
        }
        if let Some((tokens, _)) = &mut declaration {
            tokens.push(token);
        }
    }
    result + &text[copied..]
}

/// The variables for what stands between a `const` and its `;`.
fn probes(tokens: &[Token<'_>]) -> Option<String> {
    let (mut text, mut ty) = (String::new(), None);
    // Where the declarator at hand starts, and the last word in it that is in no brackets.
    let (mut start, mut name, mut depth) = (0, None, 0);
    let mut is_in_value = false;
    for (position, token) in tokens.iter().enumerate() {
        match token.text {
            // A struct that is declared here cannot be declared again, and a qualifier with arguments is no type.
            "{" | "(" if depth == 0 && !is_in_value => return None,
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ if depth > 0 => {}
            "," => (start, name, is_in_value) = (position + 1, None, false),
            "=" if !is_in_value => {
                let name: usize = name?;
                let ty = ty.get_or_insert_with(|| spell(&tokens[start..name]));
                let (dimensions, name) = (spell(&tokens[name + 1..position]), tokens[name].text);
                if ty.is_empty() {
                    return None;
                }
                text += &format!(" {ty} {PREFIX}{name}{dimensions} = {name};");
                is_in_value = true;
            }
            word if !is_in_value && lexer::is_identifier(word) => name = Some(position),
            _ => {}
        }
    }
    Some(text)
}

/// The tokens on one line, with a space wherever they were apart.
fn spell(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for (position, token) in tokens.iter().enumerate() {
        let is_apart = position > 0 && tokens[position - 1].end() != token.offset;
        text.extend([if is_apart { " " } else { "" }, token.text]);
    }
    text
}

/// Moves the values from the module to its facts.
pub(super) fn take(Input { module, facts }: &mut Input) -> Result<(), Diagnostic> {
    let is_probe = |module: &Module, variable: ValueId| {
        module.as_global(variable).is_some_and(|global| global.class == StorageClass::Private)
            && module.name(variable).is_some_and(|name| name.starts_with(PREFIX))
    };
    let probes = module.globals.iter().copied().filter(|&it| is_probe(module, it)).collect_vec();
    if probes.is_empty() {
        return Ok(());
    }
    // Some releases of glslang give the variable an initializer, and others store to it.
    for &probe in &probes {
        if let Some(value) = module.global(probe).initializer {
            add(module, probe, value, facts);
        }
    }
    module.rewrite(|b, inst| match inst.view() {
        View::Store { pointer, value } if is_probe(b, pointer) => {
            add(b, pointer, value, facts);
            Ok(Rewrite::Remove)
        }
        _ => Ok(Rewrite::Keep),
    })?;
    module.globals.retain(|variable| !probes.contains(variable));
    for entry in &mut module.entry_points {
        entry.interface.retain(|variable| !probes.contains(variable));
    }
    Ok(())
}

/// Leaves out structs, and what depends on a specialization constant.
fn add(module: &Module, probe: ValueId, value: ValueId, facts: &mut Facts) -> Option<()> {
    let (scalar, lengths) = module.dimensions(module.type_of(value))?;
    let count = lengths.iter().try_fold(1_usize, |count, &len| count.checked_mul(len as usize))?;
    let mut bits = Vec::new();
    if count <= Facts::MAX_CONSTANT_BYTES {
        flatten(module, value, &mut bits)?;
        facts.add_constant(module.name(probe)?.strip_prefix(PREFIX)?, scalar, lengths, bits);
    }
    Some(())
}

fn flatten(module: &Module, value: ValueId, bits: &mut Vec<u64>) -> Option<()> {
    match module.as_constant(value)? {
        Constant::Scalar(own) => bits.push(*own),
        Constant::Composite(parts) => return parts.iter().try_for_each(|&part| flatten(module, part, bits)),
        Constant::Zero => {
            let count: u32 = module.dimensions(module.type_of(value))?.1.iter().product();
            bits.resize(bits.len() + count as usize, 0);
        }
        Constant::Override { .. } | Constant::IsSet(_) | Constant::Derived(_) => return None,
    }
    Some(())
}
