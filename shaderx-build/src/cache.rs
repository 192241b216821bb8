//! What earlier builds wrote, and from what.
//!
//! Nothing here is trusted. A record counts only if its checksum holds, its sources have the same
//! contents, and its outputs are as they were left. So a build may die at any moment.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{Dependency, Digest};

use crate::codegen::Written;
use crate::files;
use crate::names::Declared;

/// One program that was built.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub dependencies: Vec<Dependency>,
    pub written: Written,
    /// Kept only if settings name something in the program.
    pub declared: Option<Declared>,
}

/// A file with a line for each record: a checksum, a key and JSON.
pub struct Cache<'a> {
    out_dir: &'a Path,
    old_lines: HashMap<Digest, &'a str>,
    new_text: String,
    /// What each file holds now. Many shaders include the same ones.
    current: HashMap<PathBuf, Option<Digest>>,
}

/// The characters of a digest and the space after it.
const FIELD: usize = 33;

impl<'a> Cache<'a> {
    pub fn read(out_dir: &Path) -> String {
        fs::read_to_string(Self::path(out_dir)).unwrap_or_default()
    }

    /// `text` is what [`Self::read`] gave.
    pub fn new(out_dir: &'a Path, text: &'a str) -> Self {
        let keyed = |line: &'a str| Some((line.get(FIELD..2 * FIELD - 1)?.parse().ok()?, line));
        Self {
            out_dir,
            old_lines: text.lines().filter_map(keyed).collect(),
            new_text: String::new(),
            current: HashMap::new(),
        }
    }

    fn path(out_dir: &Path) -> PathBuf {
        out_dir.join("shaderx/cache")
    }

    /// The record under `key`, if it still holds. It is then kept for the next build.
    pub fn reuse(&mut self, key: Digest) -> Option<Record> {
        let line = *self.old_lines.get(&key)?;
        let (checksum, rest) = line.split_at_checked(FIELD)?;
        if checksum.trim_end().parse() != Ok(Digest::of_bytes(rest.as_bytes())) {
            return None;
        }
        let record: Record = serde_json::from_str(rest.get(FIELD..)?).ok()?;
        let holds =
            record.dependencies.iter().all(|file| self.is_current(file)) && record.written.is_intact(self.out_dir);
        holds.then(|| {
            self.new_text.extend([line, "\n"]);
            record
        })
    }

    fn is_current(&mut self, file: &Dependency) -> bool {
        *self.current.entry(file.path.clone()).or_insert_with(|| Dependency::on(&file.path).digest) == file.digest
    }

    /// The line that stores a record. Any thread may make it.
    pub fn line(key: Digest, record: &Record) -> Result<String, Diagnostic> {
        let rest = format!("{key} {}", files::json(record)?);
        Ok(format!("{} {rest}\n", Digest::of_bytes(rest.as_bytes())))
    }

    pub fn add(&mut self, line: &str) {
        self.new_text.push_str(line);
    }

    /// Stores the records that were reused or added, and no others.
    pub fn save(self) -> Result<(), Diagnostic> {
        files::write(&Self::path(self.out_dir), self.new_text.as_bytes())
    }
}
