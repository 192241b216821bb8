//! Repairs an array of arrays of buffers, which the compiler writes as pointers to buffers in other memory.
//!
//! ```text
//! var<private> streams: array<array<ptr<storage, Block>, 2>, 3>    ->    var<storage> streams: array<array<Block, 2>, 3>
//! *streams[i][j]                                                   ->    streams[i][j]
//! ```

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::spirv::words::{self, HEADER_WORDS};

/// What a type is, if it has to do with a pointer to a buffer. Each has the buffer's storage class.
#[derive(Clone, Copy)]
enum Kind {
    Pointer {
        class: u32,
        pointee: u32,
    },
    /// An array of those, or of such arrays.
    Array {
        class: u32,
    },
    /// The type of a variable or access chain that leads to either.
    Indirect {
        class: u32,
    },
}

/// The repaired binary, if it needs that.
pub(super) fn repair(bytes: &[u8]) -> Option<Vec<u8>> {
    let old = words::from_bytes(bytes)?;
    let (header, mut rest) = old.split_at(HEADER_WORDS);
    let (mut new, mut is_needed) = (header.to_vec(), false);
    let mut kinds: FxHashMap<u32, Kind> = FxHashMap::default();
    while let Some((opcode, operands)) = words::take_instruction(&mut rest) {
        let (mut op, mut operands) = (Op::from_u32(opcode)?, operands.to_vec());
        let kind_of = |ty: &u32| kinds.get(ty).copied();
        match (op, &mut operands[..]) {
            (Op::Function, _) if !is_needed => return None,
            (Op::TypePointer, [id, class, pointee]) => match kind_of(pointee) {
                Some(Kind::Pointer { class: own, pointee: block }) => {
                    (*class, *pointee) = (own, block);
                    kinds.insert(*id, Kind::Indirect { class: own });
                }
                Some(Kind::Array { class: own }) => {
                    *class = own;
                    kinds.insert(*id, Kind::Indirect { class: own });
                }
                _ if [StorageClass::StorageBuffer as u32, StorageClass::Uniform as u32].contains(class) => {
                    kinds.insert(*id, Kind::Pointer { class: *class, pointee: *pointee });
                }
                _ => {}
            },
            (Op::TypeArray | Op::TypeRuntimeArray, [id, element, ..]) => match kind_of(element) {
                Some(Kind::Pointer { class, pointee }) => {
                    (*element, is_needed) = (pointee, true);
                    kinds.insert(*id, Kind::Array { class });
                }
                Some(array @ Kind::Array { .. }) => _ = kinds.insert(*id, array),
                Some(Kind::Indirect { .. }) | None => {}
            },
            (Op::Variable, [ty, _, class, ..]) => {
                if let Some(Kind::Indirect { class: own }) = kind_of(ty) {
                    *class = own;
                }
            }
            (Op::Load, [ty, ..]) if matches!(kind_of(ty), Some(Kind::Pointer { .. })) => {
                op = Op::CopyObject;
                operands.truncate(3);
            }
            _ => {}
        }
        words::push_instruction(&mut new, op, &[&operands]);
    }
    is_needed.then(|| words::to_bytes(&new))
}
