//! HLSL and Slang, through Slang's compiler.
//!
//! 1. `unit` preprocesses the shader and its imports, and `outline` finds their declarations.
//! 2. `dxc`, `structs`, `parameters`, `notes`, `counters`, `constants`, `probe` and `support` change the tokens where the compiler would
//!    lose something, or read HLSL otherwise than DXC.
//! 3. The compiler writes SPIR-V and its reflection, from which come the `facts`. If it fails, `repairs` may help.
//! 4. When the binary is read, perhaps from a `prebuilt` folder, `apply` makes the module agree with them.

mod apply;
mod assignments;
mod constants;
mod counters;
mod dxc;
mod entry_points;
mod facts;
mod invocation;
mod messages;
mod notes;
mod outline;
mod parameters;
mod probe;
mod reflection;
mod repairs;
mod structs;
mod support;
mod unit;

use std::collections::BTreeMap;

pub(crate) use self::apply::read;
pub use self::facts::Declarations;
use self::invocation::Shared;
use self::outline::Outline;
use self::unit::Unit;
use super::preprocessor::{Files, with_files};
use super::{Job, Outcome};
use crate::compiler::Diagnostic;
use crate::compiler::system::parallel::parallel_map;
use crate::compiler::system::session::Warm;

/// Below this many shaders, another session of the compiler costs more than it saves.
const SMALLEST_BATCH: usize = 12;

/// What the compiler made of one file.
pub(crate) struct Compiled {
    pub spirv: Vec<u8>,
    /// The descriptor sets of its parameter blocks.
    pub argument_buffers: Vec<u32>,
    pub declarations: Declarations,
}

pub(crate) fn compile(jobs: &[&Job]) -> Vec<Outcome<Compiled>> {
    let _warm = Warm::up_to(jobs.len() / SMALLEST_BATCH);
    let shared = Shared::default();
    parallel_map(jobs.to_vec(), |job| with_files(job, |files| compile_one(files, &shared)))
}

fn compile_one(files: &mut Files<'_>, shared: &Shared) -> Result<Compiled, Vec<Diagnostic>> {
    let mut unit = Unit::load(files).map_err(|error| vec![error])?;
    if !unit.complaints.is_empty() {
        return Err(unit.complaints);
    }
    let entry_points = unit.entry_points().map_err(|error| vec![error])?;
    unit.edit(0).map_err(|error| vec![error])?;
    invocation::compile(&mut unit, entry_points, shared)
}

/// Whether it is certain that the file has no entry point: not with any of these further defines,
/// and not in any arm of its own `#if`s.
pub(crate) fn has_no_entry_points(job: &Job, variants: &[BTreeMap<String, String>]) -> bool {
    // Most shaders show at once that they are, without their includes.
    let shows_one = with_files(job, |files| {
        let mut lines = files.lines(0).map_err(|error| vec![error])?.to_vec();
        lines.retain(|line| !line[0].is("#"));
        Ok(Outline::of(lines.concat()).is_ok_and(|outline| entry_points::has_any(&[&outline])))
    });
    if shows_one.module != Ok(false) {
        return false;
    }
    // A define that none of the files mentions cannot matter, which spares most variants.
    let mut tried: Vec<(&BTreeMap<String, String>, String)> = Vec::new();
    for defines in variants {
        let is_alike = |(other, text): &(&BTreeMap<String, String>, String)| {
            defines.keys().chain(other.keys()).all(|name| defines.get(name) == other.get(name) || !text.contains(name))
        };
        if tried.iter().any(is_alike) {
            continue;
        }
        let mut job = job.clone();
        job.defines.extend(defines.clone());
        let outcome = with_files(&job, |files| {
            let has_none = Unit::load(files).is_ok_and(|unit| !unit.has_entry_points());
            Ok(has_none.then(|| files.all_text()))
        });
        let Ok(Some(text)) = outcome.module else { return false };
        tried.push((defines, job.defines.into_values().fold(text, |text, value| text + &value)));
    }
    true
}
