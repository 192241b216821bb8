//! The comments on the members of structs and blocks, which become the documentation of Rust's fields.
//!
//! They mean nothing to the shader, so conditions and macros are not applied.

use super::lexer::{self, Syntax, Token, Tokens};
use crate::compiler::lists::CollectVec;

/// What the source says of one member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberComment {
    /// The name of its struct or block.
    pub owner: String,
    /// Its own name.
    pub member: String,
    /// The comment, on one line and without its markers.
    pub text: String,
}

/// The comment just before each member, and the one after it on its line.
pub fn member_comments(code: &str, syntax: Syntax) -> Vec<MemberComment> {
    let mut found = Vec::new();
    let mut tokens = lexer::tokens(code, syntax);
    while let Some(token) = tokens.next() {
        if matches!(token.text.as_bytes(), b"struct" | b"uniform" | b"buffer" | b"cbuffer" | b"tbuffer") {
            let mut rest = tokens.clone();
            let Some(owner) = rest.clone().next() else { break };
            let end_of_head = rest.by_ref().take(31).find(|token| matches!(token.text, "{" | ";" | "="));
            if let Some(open) = end_of_head.filter(|token| token.text == "{") {
                add_members(code, &body(open, rest), owner.text, syntax, &mut found);
            }
        }
    }
    found
}

/// The tokens from an opening brace to the one after its closing brace.
fn body<'c>(open: Token<'c>, rest: Tokens<'c>) -> Vec<Token<'c>> {
    let (mut body, mut depth) = (vec![open], 1);
    for token in rest {
        body.push(token);
        match token.text.as_bytes() {
            _ if depth == 0 => break,
            b"{" => depth += 1,
            b"}" => depth -= 1,
            _ => {}
        }
    }
    body
}

/// `tokens` start with the opening brace.
fn add_members(code: &str, tokens: &[Token<'_>], owner: &str, syntax: Syntax, found: &mut Vec<MemberComment>) {
    let separator = if syntax == Syntax::Wgsl { "," } else { ";" };
    let gap_after = |at: usize| &code[tokens[at].end()..tokens.get(at + 1).map_or(code.len(), |next| next.offset)];
    let (mut start, mut depth, mut names) = (1, 0, Vec::new());
    // What follows the name, up to the next: its type, semantic or value.
    let (mut is_past_name, mut directive_line) = (false, None);
    for (at, token) in tokens.iter().enumerate().skip(1) {
        if token.text == "#" && token.starts_line {
            directive_line = Some(token.line);
        }
        if directive_line == Some(token.line) {
            start += usize::from(start == at);
            continue;
        }
        let is_last = depth == 0 && token.text == "}";
        if depth == 0 && !is_past_name && matches!(token.text, ":" | "=" | "[" | "," | ";") && at > start {
            is_past_name = lexer::is_identifier(tokens[at - 1].text);
            names.extend(is_past_name.then_some(tokens[at - 1].text));
        }
        match token.text {
            "(" | "[" | "{" | "<" => depth += 1,
            ")" | "]" | "}" | ">" if depth > 0 => depth -= 1,
            "," if depth == 0 => is_past_name = false,
            _ => {}
        }
        if depth == 0 && (token.text == separator || token.text == "}") {
            let after = gap_after(if is_last { at - 1 } else { at });
            let is_alone = is_last || after.contains('\n') || tokens.get(at + 1).is_some_and(|next| next.text == "}");
            let trailing = if is_alone { after.lines().next().unwrap_or_default() } else { "" };
            let text = words(&[leading(gap_after(start - 1)), trailing].join("\n"));
            for member in names.drain(..).filter(|_| !text.is_empty()) {
                found.push(MemberComment { owner: owner.to_owned(), member: member.to_owned(), text: text.clone() });
            }
            (start, is_past_name) = (at + 1, false);
        }
        if is_last {
            return;
        }
    }
}

/// The part of the gap before a member that is about it: not the end of the line before, nor what an empty line sets apart.
fn leading(gap: &str) -> &str {
    let Some((_, own_lines)) = gap.split_once('\n') else { return gap };
    let (mut start, mut offset) = (0, 0);
    for line in own_lines.split_inclusive('\n') {
        offset += line.len();
        // A line of code that is commented out says nothing of the next.
        if line.ends_with('\n') && (line.trim().is_empty() || line.trim_end().ends_with(';')) {
            start = offset;
        }
    }
    &own_lines[start..]
}

fn words(comments: &str) -> String {
    let lines = comments
        .lines()
        .map(|line| line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '!']).trim_start_matches("< "));
    lines.flat_map(str::split_whitespace).collect_vec().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comments(code: &str, syntax: Syntax) -> Vec<String> {
        member_comments(code, syntax).iter().map(|it| format!("{}.{}: {}", it.owner, it.member, it.text)).collect()
    }

    #[test]
    fn a_comment_belongs_to_the_member_below_it_or_on_its_line() {
        let code = "uniform sampler2D image; // No member's.
            layout(binding = 0) uniform Scene { // The block's.
                // A heading.

                /** In
                 *  stops. */
                layout(offset = 0) float exposure; ///< From -8.
                vec2 a[N], b; // Both.
                // float old;
                float plain;
            #ifdef FOG
                // Per metre.
                float fog;
            #endif
            };
            cbuffer Frame : register(b0) { vector<float, 2> at : packoffset(c0); /* Where. */ };
            struct Light { float f() { return 1; }
                [[vk::offset(16)]] float range = 2; // How far.
            };";
        let expected = [
            "Scene.exposure: In stops. From -8.",
            "Scene.a: Both.",
            "Scene.b: Both.",
            "Scene.fog: Per metre.",
            "Frame.at: Where.",
            "Light.range: How far.",
        ];
        assert_eq!(comments(code, Syntax::C), expected);

        let code = "struct A { /** First. */ x: f32, y: array<f32, 2>, // Second.\n @size(16) z: u32 // Last.\n }";
        assert_eq!(comments(code, Syntax::Wgsl), ["A.x: First.", "A.y: Second.", "A.z: Last."]);
    }
}
