//! From a value back to the instruction that makes it.

use super::{Inst, Module, Table, ValueId};

pub(crate) struct Producers<'m>(Table<Option<&'m Inst>>);

impl Module {
    pub fn producers(&self) -> Producers<'_> {
        let mut table = self.table(None);
        self.visit(|inst| {
            if let Some(result) = inst.id {
                table[result] = Some(inst);
            }
        });
        Producers(table)
    }
}

impl<'m> Producers<'m> {
    /// `None` for a constant, a variable or a parameter.
    pub fn get(&self, value: ValueId) -> Option<&'m Inst> {
        self.0[value]
    }

    /// A pointer's variable and indices. Access chains must be flat.
    pub fn path(&self, pointer: ValueId) -> (ValueId, &'m [ValueId]) {
        Inst::path(self.get(pointer), pointer)
    }

    /// The variable that a pointer or handle comes from; for a sampled image, the image's.
    pub fn root(&self, mut value: ValueId) -> ValueId {
        while let Some(source) = self.get(value).and_then(Inst::source) {
            value = source;
        }
        value
    }
}
