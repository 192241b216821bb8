//! Finds the programs that are up to date.
//!
//! In a large package that takes about as long as compiling one shader, which mostly waits for one outside compiler. So
//! the programs that were just edited are compiled meanwhile.

use std::path::Path;

use rustc_hash::FxHashMap;
use shaderx::compiler::driver::{self, CollectVec, Digest, map_in_chunks, side_by_side, stamp};

use super::Package;
use super::compile::{self, Compiled};
use crate::cache::{Cache, Record};
use crate::plan::Plan;

/// More edited programs than this keep all cores busy by themselves.
const MOST_EDITED: usize = 16;

/// What is known of one program of the plan.
pub enum State {
    UpToDate(Record),
    /// It was out of date, and has been compiled.
    Compiled(Compiled),
    /// It is still to be compiled, under this key.
    Stale(Digest),
}

/// Drops the plan's include-only files, and returns the state of each program that is left.
pub fn states(
    package: &Package,
    plan: &mut Plan,
    cache: &mut Cache<'_>,
    out_dir: &Path,
    keys_of: &dyn Fn(&Plan) -> Vec<Digest>,
) -> Vec<State> {
    let (first_keys, file_count) = (keys_of(plan), plan.files().count());
    let states = first_states(package, plan, &first_keys, cache, out_dir);
    // Only files with entry points get a record, so those of an up-to-date program need not be read to find out.
    let others = (0..states.len()).filter(|&index| !matches!(states[index], State::UpToDate(_))).collect_vec();
    plan.drop_include_only_files(&others, &package.places);
    if plan.files().count() == file_count {
        return states;
    }
    let keys = keys_of(plan);
    let mut by_key: FxHashMap<Digest, State> = first_keys.into_iter().zip(states).collect();
    let new_keys = keys.iter().copied().filter(|key| !by_key.contains_key(key)).collect_vec();
    by_key.extend(new_keys.iter().copied().zip(reuse(cache, &new_keys)));
    keys.into_iter().map(|key| by_key.remove(&key).unwrap_or(State::Stale(key))).collect_vec()
}

fn first_states(package: &Package, plan: &Plan, keys: &[Digest], cache: &mut Cache<'_>, out_dir: &Path) -> Vec<State> {
    let edited = take_edited(package, plan, keys, cache);
    if edited.is_empty() {
        return reuse(cache, keys);
    }
    let work = edited.iter().map(|&index| (&plan.programs[index], keys[index])).collect_vec();
    let (mut results, mut states) = (Vec::new(), Vec::new());
    // An error in the settings leaves them stale, and so comes again.
    let mut compile =
        || results = compile::programs(package, plan, &work, &driver::to_spirv, out_dir).unwrap_or_default();
    side_by_side(&mut compile, &mut || states = reuse(cache, keys));
    for (index, result) in edited.into_iter().zip(results) {
        states[index] = State::Compiled(result);
    }
    states
}

fn reuse(cache: &mut Cache<'_>, keys: &[Digest]) -> Vec<State> {
    let records = cache.reuse(keys).into_iter().zip(keys);
    records.map(|(record, &key)| record.map_or(State::Stale(key), State::UpToDate)).collect_vec()
}

/// The indices of a few programs whose records no longer hold, which are taken out of the cache.
///
/// The files' times only say where to look first. What they miss is found by the check of all.
fn take_edited(package: &Package, plan: &Plan, keys: &[Digest], cache: &mut Cache<'_>) -> Vec<usize> {
    let Some(last_build) = cache.time().filter(|_| package.settings.prebuilt.is_none()) else { return Vec::new() };
    let is_newer = |path: &str| stamp(&package.places.root.join(path)).is_some_and(|(_, time)| time >= last_build);
    let are_saved = map_in_chunks(&plan.programs, |program| program.files.iter().any(|it| is_newer(&it.shader.path)));
    let mut saved = (0..keys.len()).filter(|&index| are_saved[index]).collect_vec();
    if saved.len() > MOST_EDITED {
        return Vec::new();
    }
    saved.retain(|&index| cache.remove_if_stale(keys[index]));
    saved
}
