//! The module of ours that a shader imports. It gets only the sections of `support.slang` that the
//! shader names, since the compiler checks all of it for each shader.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::outline::{Kind, Outline};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::preprocessor::Edits;

pub(super) const MODULE: &str = "shaderx_support";

/// What our own names start with.
const PREFIX: &str = "shaderx_";

struct Section {
    /// Any of these in a shader calls for it.
    words: Vec<&'static str>,
    is_for_hlsl_only: bool,
    text: &'static str,
}

/// Each starts with a line `//# hlsl: words` or `//# both: words`. The one that starts `//# retry:` has no words.
static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let mut sections = Vec::new();
    for section in include_str!("support.slang").split("//# ").skip(1) {
        let Some((heading, text)) = section.split_once('\n') else { continue };
        let words = heading.split_whitespace().skip(1).collect_vec();
        sections.push(Section { words, is_for_hlsl_only: !heading.starts_with("both:"), text });
    }
    sections
});

/// Sends each call of an intrinsic that `support.slang` replaces there, unless the user has a function of that name.
pub(super) fn redirect_calls(outline: &Outline, is_hlsl: bool, edits: &mut Edits) {
    let sections = SECTIONS.iter().filter(|section| is_hlsl || !section.is_for_hlsl_only);
    let mut replaced: FxHashSet<&str> = sections
        .flat_map(|section| &section.words)
        .filter_map(|word| word.strip_prefix("shaderx_intrinsic_"))
        .collect();
    for item in &outline.items {
        if let Kind::Function { name, .. } = item.kind {
            replaced.remove(outline.text(name));
        }
    }
    for (index, pair) in outline.tokens.windows(2).enumerate() {
        if pair[1].is("(") && replaced.contains(&*pair[0].text) && !matches!(outline.text_before(index), "." | "::") {
            edits.replace_one(index, &format!("{PREFIX}intrinsic_{}", pair[0].text));
        }
    }
}

/// Keeps the compiler from folding a `switch` that branches inside its cases, which leaves control flow that does not nest.
pub(super) fn hide_selectors(outline: &Outline, edits: &mut Edits) {
    for (keyword, token) in outline.tokens.iter().enumerate() {
        if token.is("switch") && outline.text(keyword + 1) == "(" && outline.text(outline.after(keyword + 1)) == "{" {
            let body = outline.after(keyword + 1);
            if outline.inside(body).any(|word| matches!(outline.text(word), "if" | "switch" | "for" | "while")) {
                edits.insert_after(keyword + 1, "shaderx_opaque(");
                edits.insert_before(body - 1, ")");
            }
        }
    }
}

/// Whether the text has an operator, or a name that is no part of a longer one.
fn mentions(text: &str, word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole =
        |(at, _): (usize, &str)| !text[..at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name);
    if word.starts_with(is_in_name) { text.match_indices(word).any(is_whole) } else { text.contains(word) }
}

/// The indices of the sections that a unit needs.
#[derive(Default)]
pub(super) struct Needed(BTreeSet<usize>);

impl Needed {
    /// Returns whether this text needs any. A section too many does no harm.
    pub fn add(&mut self, text: &str, is_hlsl: bool, is_retry: bool) -> bool {
        let mut needs_any = false;
        for (index, section) in SECTIONS.iter().enumerate() {
            let is_named =
                is_retry && section.words.is_empty() || section.words.iter().any(|word| mentions(text, word));
            if is_named && (is_hlsl || !section.is_for_hlsl_only) {
                self.0.insert(index);
                needs_any = true;
            }
        }
        needs_any
    }

    pub fn text(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| self.0.iter().map(|&index| SECTIONS[index].text).collect())
    }
}
