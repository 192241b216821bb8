//! The access that a module's code declares for a storage texture.

use crate::compiler::ir::{Module, ValueId};
use crate::compiler::model::{Access, ResourceKind, StorageFormat};

/// A variable's kind as its own module needs it, given its `kind` in the whole program.
///
/// Few formats can be read and written by one function. Any may be written by one file and read by another.
pub(super) fn own_kind(module: &Module, variable: ValueId, kind: &ResourceKind) -> ResourceKind {
    let mut own = kind.clone();
    if let (ResourceKind::StorageTexture { access, .. }, Some(_)) = (&mut own, lacking_format(kind)) {
        let (producers, mut is_read, mut is_written) = (module.producers(), false, false);
        module.visit(|inst| {
            if inst.image().is_some_and(|image| producers.root(image) == variable) && !inst.is_image_query() {
                is_written |= inst.writes();
                is_read |= !inst.writes();
            }
        });
        *access = match (is_read, is_written) {
            (true, true) => Access::ReadWrite,
            (false, true) => Access::Write,
            (_, false) => Access::Read,
        };
    }
    own
}

/// The format of a read-write texture, if Metal cannot do both in it. Its two tiers of formats are the same as WebGPU's.
pub(super) fn lacking_format(kind: &ResourceKind) -> Option<StorageFormat> {
    let ResourceKind::StorageTexture { access: Access::ReadWrite, format, .. } = *kind else { return None };
    format.filter(|format| format.read_write_tier().is_none())
}
