//! Leaves no array that is built from more elements at once than a target allows.
//!
//! ```text
//! before: int table[3000] = {...};   x = table[i];
//! after:  int table[3][1024] = {{...}, {...}, {...}};   x = table[i / 1024][i % 1024];
//! ```
//!
//! Any other such array is filled in a variable, one element after another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use crate::compiler::ir::{Builder, Constant, Length, Module, Op, Rewrite, StorageClass, Type, TypeId, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

pub(crate) struct Config {
    pub max_elements: u32,
}

struct Splitter {
    max_elements: u32,
    /// What each constant of a table has become.
    split: FxHashMap<ValueId, ValueId>,
}

pub(crate) fn run(module: &mut Module, config: &Config) -> Result {
    let mut splitter = Splitter { max_elements: config.max_elements, split: FxHashMap::default() };
    if !module.type_ids().iter().any(|&ty| splitter.is_long(module.ty(ty))) {
        return Ok(());
    }
    let tables = splitter.split_tables(module);
    module.rewrite(|b, inst| {
        match inst.view() {
            View::AccessChain { base, indices } if tables.contains_key(&base) => {
                let indices = splitter.split_indices(b, tables[&base], indices);
                return Ok(Rewrite::Replace(b.chain(base, &indices)));
            }
            View::Construct { parts } if splitter.is_long(b.ty(inst.ty)) => {
                return Ok(Rewrite::Replace(build(b, inst.ty, parts)));
            }
            View::Store { pointer, value } => {
                if let Some(parts) = splitter.long_constant(b, value) {
                    fill(b, pointer, &parts);
                    return Ok(Rewrite::Remove);
                }
            }
            _ => {}
        }
        for operand in &mut inst.args {
            if let Some(parts) = splitter.long_constant(b, *operand) {
                *operand = build(b, b.type_of(*operand), &parts);
            }
        }
        Ok(Rewrite::Keep)
    })
}

impl Splitter {
    fn is_long(&self, ty: Type) -> bool {
        matches!(ty, Type::Array { len: Length::Fixed(len), .. } if len > self.max_elements)
    }

    fn has_long(&self, module: &Module, ty: TypeId) -> bool {
        module.contains_type(ty, |ty| self.is_long(ty))
    }

    /// A power of two, so that an index is split by a shift and a mask.
    fn row_length(&self) -> u32 {
        1 << self.max_elements.ilog2()
    }

    /// The elements of a constant that is a long array.
    fn long_constant(&self, module: &Module, value: ValueId) -> Option<Vec<ValueId>> {
        let Some(Constant::Composite(parts)) = module.as_constant(value) else { return None };
        if self.is_long(module.kind(value)) { Some(parts.to_vec()) } else { None }
    }

    /// Splits the tables of which only short parts are read. Returns the type that each had.
    fn split_tables(&mut self, module: &mut Module) -> FxHashMap<ValueId, TypeId> {
        let mut read_whole = FxHashSet::default();
        let producers = module.producers();
        module.visit(|inst| {
            if let View::Load { pointer } = inst.view()
                && self.has_long(module, inst.ty)
            {
                read_whole.insert(producers.root(pointer));
            }
        });
        let mut tables = FxHashMap::default();
        for id in module.globals.clone() {
            let global = module.global(id);
            let is_table = global.class == StorageClass::Private && global.read_only && !read_whole.contains(&id);
            let can_split = self.has_long(module, global.ty) && !self.has_long(module, module.innermost(global.ty));
            let Some(value) = global.initializer.filter(|_| is_table && can_split) else {
                continue;
            };
            tables.insert(id, global.ty);
            let value = self.split_constant(module, value);
            let ty = module.type_of(value);
            module.edit_global(id, |global| (global.ty, global.initializer) = (ty, Some(value)));
        }
        tables
    }

    fn split_type(&self, module: &mut Module, ty: TypeId) -> TypeId {
        let Type::Array { element, len: Length::Fixed(len), .. } = module.ty(ty) else { return ty };
        if !self.has_long(module, ty) {
            return ty;
        }
        let element = self.split_type(module, element);
        if len <= self.max_elements {
            return array(module, element, len);
        }
        let row = array(module, element, self.row_length());
        array(module, row, len.div_ceil(self.row_length()))
    }

    fn split_constant(&mut self, module: &mut Module, value: ValueId) -> ValueId {
        let own = module.type_of(value);
        if !self.has_long(module, own) {
            return value;
        }
        if let Some(&known) = self.split.get(&value) {
            return known;
        }
        let ty = self.split_type(module, own);
        let Some(Constant::Composite(parts)) = module.as_constant(value).cloned() else { return module.zero(ty) };
        let mut parts = parts.iter().map(|&part| self.split_constant(module, part)).collect_vec();
        if self.is_long(module.ty(own)) {
            let (row, row_length) = (module.element(ty, 0), self.row_length() as usize);
            parts.resize(parts.len().next_multiple_of(row_length), module.zero(module.element(row, 0)));
            parts =
                parts.chunks(row_length).map(|it| module.constant(row, Constant::Composite(it.into()))).collect_vec();
        }
        let split = module.constant(ty, Constant::Composite(parts.into()));
        self.split.insert(value, split);
        split
    }

    fn split_indices(&self, b: &mut Builder<'_>, mut ty: TypeId, indices: &[ValueId]) -> Vec<ValueId> {
        let mut split = Vec::new();
        for &index in indices {
            if !self.is_long(b.ty(ty)) {
                split.push(index);
            } else if let Some(index) = b.index(index) {
                split.extend([b.uint(index / self.row_length()), b.uint(index % self.row_length())]);
            } else {
                let index = b.resize(index, Scalar::U32);
                split.push(b.binary_with(Op::ShiftRightLogical, index, self.row_length().ilog2().into()));
                split.push(b.binary_with(Op::BitwiseAnd, index, (self.row_length() - 1).into()));
            }
            ty = b.indexed(ty, index);
        }
        split
    }
}

fn array(module: &mut Module, element: TypeId, len: u32) -> TypeId {
    module.intern(Type::Array { element, len: Length::Fixed(len), stride: None })
}

fn fill(b: &mut Builder<'_>, array: ValueId, elements: &[ValueId]) {
    for (index, &element) in (0..).zip(elements) {
        let pointer = b.chain_at(array, &[index]);
        b.store(pointer, element);
    }
}

fn build(b: &mut Builder<'_>, ty: TypeId, elements: &[ValueId]) -> ValueId {
    let variable = b.variable(ty);
    fill(b, variable, elements);
    b.load(variable)
}
