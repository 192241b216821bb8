//! Numbers, for the whole program, the resources that the user did not.
//!
//! A compiler numbers each file by itself, so its numbers say nothing about what two files share:
//!
//! ```text
//! x.frag.hlsl  albedo 0, smp 1     =>    albedo 0, smp 1
//! x.vert.hlsl  heights 0, smp 1          heights 2, smp 1
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::merge;
use crate::compiler::link::Unit;
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::ResourceKind;
use crate::compiler::reflect::Declaration;

/// A set and a binding.
type Place = (u32, u32);

/// A place as one unit numbers it. Several views of a buffer have the same one, and move together.
type LocalPlace = (usize, Place);

/// The place of each declaration of each unit. Push constants have none.
pub(super) fn places(units: &[Unit]) -> Vec<Vec<Option<Place>>> {
    let moves = if units.len() > 1 { moves(units) } else { FxHashMap::default() };
    let mut places = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        let place_of = |declaration: &Declaration| {
            let place = declaration.place?;
            let moved = moves.get(&(index, place)).filter(|_| declaration.has_implicit_binding);
            Some(*moved.unwrap_or(&place))
        };
        places.push(unit.declarations.iter().map(place_of).collect_vec());
    }
    places
}

/// The final place for each provisional one.
fn moves(units: &[Unit]) -> FxHashMap<LocalPlace, Place> {
    let (mut written, mut implicit) = (Vec::new(), Vec::new());
    for (index, unit) in units.iter().enumerate() {
        for declaration in &unit.declarations {
            let Some(place) = declaration.place else { continue };
            let list = if declaration.has_implicit_binding { &mut implicit } else { &mut written };
            list.push(((index, place), declaration));
        }
    }
    sort_by_key(&mut implicit, |&(local, _)| local);

    let mut taken: FxHashSet<Place> = written.iter().map(|&((_, place), _)| place).collect();
    let mut moves = FxHashMap::default();
    // First the numbers that collide with nothing are kept, and then the others fill the gaps.
    for may_renumber in [false, true] {
        for &(local, declaration) in &implicit {
            if moves.contains_key(&local) {
                continue;
            }
            let (unit, (set, binding)) = local;
            let is_twin = |&&((other_unit, _), other): &&(LocalPlace, &Declaration)| {
                other_unit != unit && is_same_resource(declaration, other)
            };
            let written_twin = written.iter().find(is_twin).map(|&((_, place), _)| place);
            let numbered_twin = implicit.iter().filter(is_twin).find_map(|(other, _)| moves.get(other).copied());
            let place = match written_twin.or(numbered_twin) {
                Some(place) => place,
                None if !taken.contains(&(set, binding)) => (set, binding),
                None if may_renumber => lowest_free(&taken, set),
                None => continue,
            };
            taken.insert(place);
            moves.insert(local, place);
        }
    }
    moves
}

fn lowest_free(taken: &FxHashSet<Place>, set: u32) -> Place {
    let mut binding = 0;
    while taken.contains(&(set, binding)) {
        binding += 1;
    }
    (set, binding)
}

/// Without a number, only the name and the type tell. Equal bytes do not: two files' loose uniforms often have those.
fn is_same_resource(a: &Declaration, b: &Declaration) -> bool {
    let set = |declaration: &Declaration| declaration.place.map(|(set, _)| set);
    if (&a.name, a.count, set(a)) != (&b.name, b.count, set(b)) {
        return false;
    }
    if let (ResourceKind::Buffer { ty, .. }, ResourceKind::Buffer { ty: other, .. }) = (&a.kind, &b.kind)
        && ty != other
    {
        return false;
    }
    merge(&a.kind, &b.kind).is_some()
}
