//! Turns valid WGSL that naga refuses or misreads into text with the same meaning that it reads right.
//!
//! wgpu reads its shaders with naga too, so the WGSL target gets the rewritten text. As little is changed as
//! will do: first only what naga would get wrong without a word, and more only if it refuses that.

mod constants;
mod directives;
mod discards;
mod entry_points;
mod guarded_stores;
mod pointers;
mod statements;

use rustc_hash::FxHashSet;

pub(super) use self::directives::check_features;
pub(super) use self::discards::defer_discards;
pub(super) use self::entry_points::flip_y;
pub(super) use self::pointers::specialize;
use super::Source;
use super::evaluate::Constants;
use super::syntax::Tree;
use super::text::Edit;
use crate::compiler::read::lexer::{self, Syntax};

/// How much is rewritten. Each step includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// What naga takes, but gets wrong.
    Corrections,
    /// What it is known to refuse.
    KnownGaps,
    /// Every constant that it has to compute.
    AllConstants,
}

pub(super) fn edits(source: &Source, constants: &Constants, effort: Effort) -> Vec<Edit> {
    let tree = &source.tree;
    let mut edits = directives::edits(source, effort);
    entry_points::drop_default_sampling(tree, &mut edits);
    statements::zero_in_loops(tree, &mut edits);
    constants::fold(tree, constants, effort, &mut edits);
    constants::hide_lets(tree, constants, effort, &mut edits);
    if effort >= Effort::KnownGaps {
        let mut names = Names::of(tree);
        directives::hoist_filters(tree, &mut edits);
        statements::edits(tree, constants, &mut names, &mut edits);
        entry_points::edits(tree, &mut names, &mut edits);
    }
    edits
}

/// Makes up names that the text does not have.
struct Names(FxHashSet<String>);

impl Names {
    fn of(tree: &Tree) -> Self {
        let words: FxHashSet<&str> = lexer::tokens(&tree.code, Syntax::Wgsl).map(|token| token.text).collect();
        Self(words.into_iter().map(str::to_owned).collect())
    }

    fn fresh(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 0);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
