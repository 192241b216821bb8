//! Keeps the user's names apart from Apple's.
//!
//! Metal's keywords, macros and library grow with each release, so no list of them stays complete.
//! None of them ends in a single underscore, and so every name here does.

use std::sync::LazyLock;

use crate::compiler::text::names::Vocabulary;

/// The names that the printer itself chooses, and that are spelt so in much of the world's Metal code.
const OWN: [&str; 5] = ["in", "out", "vertex_main", "fragment_main", "compute_main"];

pub(crate) fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
        keywords: ["main"].into_iter().collect(),
        library: Default::default(),
        is_keyword: |name| !name.ends_with('_') && !OWN.contains(&name),
    });
    &VOCABULARY
}
