//! Gives a binding to each HLSL resource that has no register.
//!
//! glslang would number only those that one entry point uses, so two stages would disagree.

use std::collections::BTreeSet;

use crate::compiler::read::declarations;
use crate::compiler::read::includes::FileCopy;
use crate::compiler::read::lexer::{self, Syntax, Token};

const RESOURCE_TYPES: [&str; 12] = [
    "cbuffer",
    "tbuffer",
    "Buffer",
    "ByteAddressBuffer",
    "ConstantBuffer",
    "StructuredBuffer",
    "AppendStructuredBuffer",
    "ConsumeStructuredBuffer",
    "SamplerState",
    "SamplerComparisonState",
    "SubpassInput",
    "SubpassInputMS",
];

const TEXTURE_TYPES: [&str; 4] = ["Texture1D", "Texture2D", "Texture3D", "TextureCube"];

/// Numbers them in the order of their declarations, around the numbers that the source states.
/// Included files come first, since stages in different files share them.
pub(super) fn assign(copies: &mut [FileCopy]) {
    let codes: Vec<String> = copies.iter().map(|copy| copy.text.clone()).collect();
    let tokens: Vec<Vec<Token<'_>>> = codes.iter().map(|code| lexer::code_tokens(code, Syntax::C).collect()).collect();
    let stated: BTreeSet<u32> = tokens.iter().flat_map(|tokens| tokens.windows(3)).filter_map(stated_number).collect();
    let mut free = (0..).filter(|number| !stated.contains(number));

    for index in (2..copies.len()).chain([1]) {
        let heads = declarations::declarations(&tokens[index]).map(|(head, _)| head);
        let (old, mut text, mut copied) = (&copies[index].text, String::new(), 0);
        for (head, number) in heads.filter(|head| needs_number(head)).zip(&mut free) {
            text.extend([&old[copied..head[0].offset], &format!("[[vk::binding({number})]] ")]);
            copied = head[0].offset;
        }
        copies[index].text = text + &old[copied..];
    }
}

/// The number in `register(t3` or `binding(3`.
fn stated_number(tokens: &[Token<'_>]) -> Option<u32> {
    let is_stated = matches!(tokens[0].text, "register" | "binding") && tokens[1].text == "(";
    tokens[2].text.trim_start_matches(char::is_alphabetic).parse().ok().filter(|_| is_stated)
}

fn needs_number(head: &[Token<'_>]) -> bool {
    let (attributes, rest) = declarations::split_attributes(head);
    let mut words = rest
        .iter()
        .map(|token| token.text)
        .skip_while(|word| matches!(*word, "uniform" | "const" | "globallycoherent"));
    let is_resource = words
        .next()
        .map(|ty| ty.trim_start_matches("RW"))
        .is_some_and(|ty| RESOURCE_TYPES.contains(&ty) || TEXTURE_TYPES.iter().any(|texture| ty.starts_with(texture)));
    // A bracket is a register's or a function's, and one attribute cannot serve a list of names.
    let after_type = rest.rsplit(|token| token.text == ">").next().unwrap_or(rest);
    is_resource
        && !attributes.iter().any(|token| matches!(token.text, "binding" | "push_constant"))
        && !rest.iter().any(|token| token.text == "(")
        && !after_type.iter().any(|token| token.text == ",")
}
