//! What earlier builds wrote, and from what.
//!
//! Nothing here is trusted. A record counts only if its checksum holds, its sources have the same
//! contents, and its outputs are as they were left. So a build may die at any moment.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{Dependency, Digest, map_in_chunks};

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
        Self { out_dir, old_lines: text.lines().filter_map(keyed).collect(), new_text: String::new() }
    }

    fn path(out_dir: &Path) -> PathBuf {
        out_dir.join("shaderx/cache")
    }

    /// The record under each key, if it still holds. It is then kept for the next build.
    pub fn reuse(&mut self, keys: &[Digest]) -> Vec<Option<Record>> {
        let mut records = map_in_chunks(keys, |key| self.intact_record(key));
        // Many shaders include the same files, so each is read once.
        let dependencies = records.iter().flatten().flat_map(|record| &record.dependencies);
        let paths = Vec::from_iter(dependencies.map(|file| file.path.as_os_str()).collect::<HashSet<_>>());
        let current = map_in_chunks(&paths, |path| (path.to_os_string(), Dependency::on(Path::new(path)).digest));
        let current: HashMap<OsString, Option<Digest>> = current.into_iter().collect();

        for (record, key) in records.iter_mut().zip(keys) {
            let is_stale = |file: &Dependency| current[file.path.as_os_str()] != file.digest;
            record.take_if(|record| record.dependencies.iter().any(is_stale));
            if record.is_some() {
                self.new_text.extend([self.old_lines[key], "\n"]);
            }
        }
        records
    }

    /// The record under `key`, if its line and its outputs are as they were written.
    fn intact_record(&self, key: &Digest) -> Option<Record> {
        let (checksum, rest) = self.old_lines.get(key)?.split_at_checked(FIELD)?;
        if checksum.trim_end().parse() != Ok(Digest::of_bytes(rest.as_bytes())) {
            return None;
        }
        let record: Record = serde_json::from_str(rest.get(FIELD..)?).ok()?;
        record.written.is_intact(self.out_dir).then_some(record)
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
