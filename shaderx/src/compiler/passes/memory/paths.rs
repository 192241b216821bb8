//! Finds the parts of memory that are accessed in a way that their type must allow for.

use rustc_hash::FxHashMap;

use super::Config;
use crate::compiler::ir::{Module, Op, StorageClass, Type, ValueId, View};

/// The struct members that lead to a part. Indices into arrays are left out.
type Path = Vec<u32>;

/// The accesses to one variable, or through one device address.
#[derive(Default)]
pub(super) struct Accesses {
    pub atomic: Vec<Path>,
    /// The plain stores that must leave padding alone, since the host sees it.
    pub stored: Vec<Path>,
}

impl Accesses {
    pub fn of(module: &Module, config: &Config) -> FxHashMap<ValueId, Self> {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer};
        let mut accesses = Vec::new();
        module.visit(|inst| match inst.view() {
            View::Atomic { pointer, .. } => accesses.push((inst.op, pointer)),
            View::Store { pointer, .. }
                if config.stores_may_write_padding
                    && matches!(module.class_of(pointer), Some(StorageBuffer | PhysicalStorageBuffer)) =>
            {
                accesses.push((inst.op, pointer));
            }
            _ => {}
        });
        let mut found = FxHashMap::<ValueId, Self>::default();
        if accesses.is_empty() {
            return found;
        }
        let producers = module.producers();
        for (op, pointer) in accesses {
            let (variable, indices) = producers.path(pointer);
            if op == Op::AtomicLoad && module.as_global(variable).is_some_and(|global| global.read_only) {
                continue;
            }
            let own = found.entry(variable).or_default();
            let (paths, path) =
                (if op == Op::Store { &mut own.stored } else { &mut own.atomic }, path(module, variable, indices));
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        found
    }
}

fn path(module: &Module, variable: ValueId, indices: &[ValueId]) -> Path {
    let (mut ty, mut path) = (module.pointee(variable), Vec::new());
    for &index in indices {
        if matches!(module.ty(ty), Type::Struct(_)) {
            path.extend(module.index(index));
        }
        ty = module.indexed(ty, index);
    }
    path
}
