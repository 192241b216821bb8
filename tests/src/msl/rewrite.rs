//! Turns Metal into C++ for OpenCL where macros cannot, and keeps its line numbers.

use std::collections::BTreeMap;

use shaderx::compiler::model::Value;

use super::marks;
use super::outline::{Declaration, Outline, STAGES, threadgroup_variable};
use super::tokens::{Token, closing, enclosed, join, nesting, text_at};

/// The value of a function constant that is not set.
const POISON: u64 = 0xCDCD_CDCD_CDCD_CD01;

/// The new text of each token.
struct Rewriter<'o, 'a> {
    tokens: &'o [Token<'a>],
    texts: Vec<String>,
}

/// `constants` are the function constants that are set, by index. Code that is to be run may need [`marks`].
pub fn to_opencl(outline: &Outline, constants: &BTreeMap<u32, Value>, has_marks: bool) -> String {
    let tokens = &outline.tokens[..];
    let mut rewriter = Rewriter { tokens, texts: tokens.iter().map(|token| token.text.to_owned()).collect() };
    let value_of = |index: &str| constants.get(&index.parse().ok()?);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "[[" if text_at(tokens, at + 1) == "function_constant" => {
                let bits = value_of(text_at(tokens, at + 3)).map_or(POISON, |value| value.bits);
                let ty = text_at(tokens, at.wrapping_sub(2));
                rewriter.replace_through(at, closing(tokens, at), format!("= __msl_function_constant<{ty}>({bits}ul)"));
            }
            "[[" => rewriter.replace_through(at, closing(tokens, at), String::new()),
            "is_function_constant_defined" => {
                let name = join(enclosed(tokens, at + 1));
                if let Some((index, _)) = outline.function_constants().find(|(_, it)| it.name == name) {
                    let text = format!("__msl_function_constant<bool>({})", value_of(index).is_some());
                    rewriter.replace_through(at, closing(tokens, at + 1), text);
                }
            }
            "threadgroup" => rewriter.share_variable(at),
            text if STAGES.contains(&text) || text.starts_with("#include") => rewriter.texts[at].clear(),
            _ => {}
        }
    }
    rewriter.wrap_conditional_arms();
    if has_marks {
        marks::insert(tokens, &mut rewriter.texts);
    }
    tokens.iter().zip(&rewriter.texts).flat_map(|(token, text)| [token.gap, text]).collect()
}

impl Rewriter<'_, '_> {
    fn replace_through(&mut self, first: usize, last: usize, text: String) {
        self.texts[first..=last].iter_mut().for_each(String::clear);
        self.texts[first] = text;
    }

    /// Makes a threadgroup variable a reference to memory that the runner holds.
    fn share_variable(&mut self, at: usize) {
        let Some(variable) = threadgroup_variable(self.tokens, at) else { return };
        let name = Declaration::parse(variable).name;
        let Some(offset) = variable.iter().rposition(|token| token.text == name) else { return };
        let ty = format!("__type_of_{name}");
        self.texts[at] = "typedef".into();
        self.texts[at + offset].clone_from(&ty);
        self.texts[at + variable.len()] =
            format!("; threadgroup {ty} &{name} = *(threadgroup {ty} *)__msl_threadgroup({at}, sizeof({ty}));");
    }

    /// `c ? a : b` becomes `c ? __msl_value(a) : __msl_value(b)`.
    fn wrap_conditional_arms(&mut self) {
        // For each conditional that has not ended: its bracket depth, and whether its colon has passed.
        let mut open: Vec<(i32, bool)> = Vec::new();
        let mut depth = 0;
        for (at, (token, text)) in self.tokens.iter().zip(&mut self.texts).enumerate() {
            let is_before_array_length = token.text == "," && text_at(self.tokens, at + 2) == ">";
            let ends_operand =
                matches!(token.text, ":" | ";" | ",") && !is_before_array_length || nesting(token.text) < 0;
            while ends_operand && open.pop_if(|it| *it == (depth, true)).is_some() {
                text.insert(0, ')');
            }
            depth += nesting(token.text);
            match (token.text, open.last_mut()) {
                ("?", _) => {
                    text.push_str("__msl_value(");
                    open.push((depth, false));
                }
                (":", Some(conditional)) if conditional.0 == depth => {
                    text.pop();
                    text.push_str("):__msl_value(");
                    conditional.1 = true;
                }
                _ => {}
            }
        }
    }
}
