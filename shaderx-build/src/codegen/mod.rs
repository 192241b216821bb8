//! Writes the Rust that `include_shader!` includes.
//!
//! [`write_program`] runs for each program that changed, on any thread. [`write_index`] runs once
//! in every build, and does little unless a program's interface changed.
//!
//! Build scripts are unoptimised, so the code is written as text that is already formatted, never
//! as tokens to be parsed and printed again.

/// Appends a formatted line to a `String`.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        writeln!($text, $($format)*).expect("a string takes any text");
    }};
}

mod clashes;
mod comments;
mod constants;
mod contents;
mod draft;
mod entry_points;
mod families;
mod foreign;
mod groups;
mod index;
mod initial;
mod input;
mod metal;
mod names;
mod needs;
mod pairs;
mod pipelines;
mod printer;
mod program;
mod setters;
mod store;
mod structs;
mod terms;
#[cfg(test)]
mod tests;
mod texts;
mod types;
mod variants;
mod vertex;
mod vertex_sharing;
mod visibility;
mod vulkan;

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shaderx::compiler::driver::{CollectVec, Digest};
use shaderx::compiler::{Diagnostic, Location};

pub use self::comments::Comments;
pub use self::index::write_index;
pub use self::input::{AttributeSettings, Define, ProgramInput, RustSettings, Selection, Vectors, VertexSource};
use self::store::Store;
use self::texts::Texts;

/// What [`write_index`] needs to know about a program that was written, in this build or an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Written {
    path: String,
    files: Vec<String>,
    /// What its generated files' names start with.
    stem: String,
    /// What they end with, apart by spaces.
    endings: String,
    /// Changes when any of them does.
    stamp: Option<Digest>,
    /// Changes when the program's Rust does, which an edit to a function body leaves alone.
    draft: Digest,
    /// What [`write_index`] repeats in every build.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
    /// The names that the setting `types` can speak of. They are not kept for later builds.
    #[serde(skip)]
    pub type_names: BTreeSet<String>,
}

impl Written {
    /// Whether the program's files are still as they were written.
    pub fn is_intact(&self, out_dir: &Path) -> bool {
        self.stamp.is_some() && self.stamp == Store::new(out_dir).stamp(&self.stem, self.endings.split(' '))
    }
}

/// Writes one program's Rust and shader text under `out_dir`, which is Cargo's `OUT_DIR`.
///
/// # Errors
/// If the settings do not fit the program, or a file cannot be written.
pub fn write_program(out_dir: &Path, input: &ProgramInput<'_>) -> Result<Written, Diagnostic> {
    let stem = store::stem(input.path);
    let texts = Texts::collect(input.variants);
    let source = input.files.first().map_or(input.path, String::as_str);
    let draft = program::draft(input, &texts, &stem).map_err(|error| error.at(Location::in_file(source.as_ref())))?;
    let rust = printer::render(&draft, input.path);

    let store = Store::new(out_dir);
    let own = [(store::RUST.to_owned(), rust.as_bytes()), (store::DRAFT.to_owned(), draft.as_str().as_bytes())];
    let files = texts.files().chain(own).collect_vec();
    for (ending, contents) in &files {
        store.write(&stem, ending, contents)?;
    }
    let endings = files.iter().map(|(ending, _)| &**ending).collect_vec();
    Ok(Written {
        path: input.path.to_owned(),
        files: input.files.to_vec(),
        stamp: store.stamp(&stem, endings.iter().copied()),
        endings: endings.join(" "),
        draft: Digest::of_bytes(draft.as_str().as_bytes()),
        stem,
        warnings: Vec::new(),
        type_names: draft.type_names,
    })
}
