//! What earlier builds wrote, and from what.
//!
//! Nothing here is trusted. A record counts only if its checksum holds, its sources have the same
//! contents, and its outputs are as they were left. So a build may die at any moment.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use shaderx::compiler::Diagnostic;
use shaderx::compiler::driver::{Dependency, Digest, map_in_chunks, stamp};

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
    /// By the text of their key, since printing a digest is much quicker than parsing one.
    old_lines: FxHashMap<&'a str, &'a str>,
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
        let keyed = |line: &'a str| Some((line.get(FIELD..2 * FIELD - 1)?, line));
        Self {
            out_dir,
            old_lines: text.lines().filter_map(keyed).collect(),
            new_text: String::with_capacity(text.len()),
        }
    }

    fn path(out_dir: &Path) -> PathBuf {
        out_dir.join("shaderx/cache")
    }

    /// When the last build ended.
    pub fn time(&self) -> Option<SystemTime> {
        Some(stamp(&Self::path(self.out_dir))?.1)
    }

    /// Returns whether there was a record under `key`, and it no longer held.
    pub fn remove_if_stale(&mut self, key: Digest) -> bool {
        let is_current = |(record, _): (Record, _)| record.dependencies.iter().all(Dependency::is_current);
        !self.intact_record(&key).is_some_and(is_current) && self.old_lines.remove(&*key.to_string()).is_some()
    }

    /// The record under each key, if it still holds. It is then kept for the next build.
    pub fn reuse(&mut self, keys: &[Digest]) -> Vec<Option<Record>> {
        let intact = map_in_chunks(keys, |key| self.intact_record(key));
        let current = have_current_sources(&intact);
        let mut records = Vec::with_capacity(keys.len());
        for (found, is_current) in intact.into_iter().zip(current) {
            let found = found.filter(|_| is_current);
            if let Some((_, line)) = found {
                self.new_text.push_str(line);
                self.new_text.push('\n');
            }
            records.push(found.map(|(record, _)| record));
        }
        records
    }

    /// The record under `key` with its line, if that and its outputs are as they were written.
    fn intact_record(&self, key: &Digest) -> Option<(Record, &'a str)> {
        let line = *self.old_lines.get(&*key.to_string())?;
        let (checksum, rest) = line.split_at_checked(FIELD)?;
        if checksum != format!("{} ", Digest::of_bytes(rest.as_bytes())) {
            return None;
        }
        let record: Record = serde_json::from_str(rest.get(FIELD..)?).ok()?;
        record.written.is_intact(self.out_dir).then_some((record, line))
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

/// Many shaders include the same files, so each is read once.
fn have_current_sources(records: &[Option<(Record, &str)>]) -> Vec<bool> {
    let mut files: Vec<(&Dependency, Vec<usize>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for (index, found) in records.iter().enumerate() {
        let Some((record, _)) = found else { continue };
        for file in &record.dependencies {
            let position = *positions.entry((file.path.as_os_str(), file.digest)).or_insert(files.len());
            if position == files.len() {
                files.push((file, Vec::new()));
            }
            files[position].1.push(index);
        }
    }
    let mut are_current = vec![true; records.len()];
    for ((_, users), is_current) in files.iter().zip(map_in_chunks(&files, |(file, _)| file.is_current())) {
        for &user in users {
            are_current[user] &= is_current;
        }
    }
    are_current
}
