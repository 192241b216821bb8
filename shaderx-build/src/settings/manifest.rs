//! `[package.metadata.shaderx]`.
//!
//! The manifest is read as TOML. `cargo metadata` would fail in a package that is vendored below
//! another workspace, would not tell which line is wrong, and takes longer than most rebuilds.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use shaderx::compiler::driver::read_text;
use shaderx::compiler::{Diagnostic, Location};

use super::Settings;
use crate::names;

/// A package's `Cargo.toml`.
pub struct Manifest {
    path: PathBuf,
    text: String,
}

#[derive(Deserialize)]
struct File {
    package: Package,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(default)]
    shaderx: Settings,
}

impl Manifest {
    /// The manifest in the folder `root`, with the package's name and its settings.
    pub fn read(root: &Path) -> Result<(Self, String, Settings), Diagnostic> {
        let path = root.join("Cargo.toml");
        let text =
            read_text(&path).map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", path.display())))?;
        let manifest = Self { path, text };
        let File { package } = parse(&manifest.text).map_err(|(error, offset)| manifest.at_offset(*error, offset))?;
        Ok((manifest, package.name, package.metadata.shaderx))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Points the error at the setting that its message names first, in backquotes, unless that was set in code.
    pub fn at_subject(&self, error: Diagnostic) -> Diagnostic {
        let offset = error.message.split('`').nth(1).and_then(|subject| self.find_in_settings(subject));
        self.at_offset(error, offset)
    }

    fn find_in_settings(&self, word: &str) -> Option<usize> {
        let is_word_character = |c: char| c.is_alphanumeric() || "_-/".contains(c);
        let start = self.text.find("metadata.shaderx")?;
        self.text[start..].match_indices(word).map(|(offset, _)| start + offset).find(|&offset| {
            !self.text[..offset].ends_with(is_word_character)
                && !self.text[offset + word.len()..].starts_with(is_word_character)
        })
    }

    fn at_offset(&self, error: Diagnostic, offset: Option<usize>) -> Diagnostic {
        let Some(before) = offset.and_then(|offset| self.text.get(..offset)) else { return error };
        error.at(Location::at_line(&self.path, before.matches('\n').count() as u32 + 1))
    }
}

#[cfg(feature = "cli")]
impl Settings {
    /// Reads settings that are written as they would be under `[package.metadata.shaderx]`.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        parse(text).map_err(|(error, _)| *error)
    }
}

/// The value, or an error with its offset in the text.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, (Box<Diagnostic>, Option<usize>)> {
    toml::from_str(text).map_err(|error| (explain(error.message()).into(), error.span().map(|span| span.start)))
}

/// serde lists what it expected, in backquotes after the name that it did not know.
fn explain(message: &str) -> Diagnostic {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "setting"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match what.zip(quoted.next()) {
        Some(((_, what), name)) => names::suggest(Diagnostic::new(format!("unknown {what} `{name}`")), name, quoted),
        None => Diagnostic::new(format!("cannot read the settings: {message}")),
    }
}
