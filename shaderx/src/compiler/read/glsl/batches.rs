//! Shares shaders out among starts of the compiler, so that all cores finish together.

use super::unit::Unit;
use super::{Compiled, backend};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::system::parallel::{cores, parallel_map};

/// Below this many shaders, another start of the compiler costs more than it saves.
const SMALLEST: usize = 12;
/// Keeps the command line within what Windows allows.
const LARGEST: usize = 400;
/// A compiler declares the built-in functions anew for each version that it meets, which takes as long as this many shaders.
const VERSION_COST: usize = 60;

/// The results are in the units' order.
pub(super) fn compile(units: &[&Unit]) -> Vec<Compiled> {
    let mut order = (0..units.len()).collect_vec();
    let versions = units.iter().map(|unit| (unit.opengl.is_some(), unit.version())).collect_vec();
    sort_by_key(&mut order, |&index| versions[index]);
    let sorted = order.iter().map(|&index| versions[index]).collect_vec();

    let mut rest = &order[..];
    let batches = lengths(&sorted, cores()).into_iter().filter_map(|len| rest.split_off(..len)).collect_vec();
    let compile = |batch: &[usize]| backend::compile(&batch.iter().map(|&index| units[index]).collect_vec());
    let mut results = order.iter().zip(parallel_map(batches, compile).into_iter().flatten()).collect_vec();
    sort_by_key(&mut results, |(index, _)| **index);
    results.into_iter().map(|(_, result)| result).collect_vec()
}

/// How many shaders each batch takes from the front of a list that is sorted by version.
fn lengths<V: PartialEq>(mut versions: &[V], cores: usize) -> Vec<usize> {
    let mut batches_left = (versions.len() / SMALLEST).clamp(1, cores).max(versions.len().div_ceil(LARGEST));
    let mut lengths = Vec::new();
    while !versions.is_empty() {
        // Every batch pays for its first version, so only the changes tell them apart.
        let cost = |at: usize| if at > 0 && versions[at] != versions[at - 1] { VERSION_COST + 1 } else { 1 };
        let share = (0..versions.len()).map(cost).sum::<usize>().div_ceil(batches_left);
        let (mut len, mut spent) = (1, 1);
        while len < versions.len().min(LARGEST) && spent + cost(len) <= share {
            spent += cost(len);
            len += 1;
        }
        lengths.push(len);
        versions = &versions[len..];
        batches_left = (batches_left - 1).max(1);
    }
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cost_alike_and_fit_a_command_line() {
        assert!(lengths::<u32>(&[], 4).is_empty());
        assert_eq!(lengths(&[310, 450, 460], 4), [3]);
        assert_eq!(lengths(&[450; 100], 4), [25; 4]);
        assert_eq!(lengths(&[450; 900], 2), [300; 3]);
        assert_eq!(lengths(&[&[450; 199][..], &[460]].concat(), 2), [130, 70]);
        assert_eq!(lengths(&[[450; 20], [460; 20]].concat(), 2), [20, 20]);
        assert_eq!(lengths(&[&[450; 799][..], &[460]].concat(), 2), [400, 400]);
    }
}
