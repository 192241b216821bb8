//! Pointers, loads and stores, and indexing of values.

use naga::{Expression, Handle, TypeInner};

use super::Lowerer;
use crate::compiler::ir::{Op, Type, ValueId};

impl Lowerer<'_> {
    /// The pointer that an expression is, or for a texture or sampler the pointer to its variable.
    pub(super) fn pointer(&mut self, expression: Handle<Expression>) -> ValueId {
        let block = self.b.current_block();
        if let Some((owner, chain)) = self.body.slots[expression.index()].chain
            && owner == block
        {
            return chain;
        }
        let mut indices = Vec::new();
        let root = self.path(expression, &mut indices);
        let chain = self.b.chain(root, &indices);
        self.body.slots[expression.index()].chain = Some((block, chain));
        chain
    }

    /// Returns the variable or parameter that a pointer starts at, and adds the indices from there.
    fn path(&mut self, pointer: Handle<Expression>, indices: &mut Vec<ValueId>) -> ValueId {
        match self.body.expressions[pointer] {
            Expression::Access { base, index } => {
                let root = self.path(base, indices);
                indices.push(self.value(index));
                root
            }
            Expression::AccessIndex { base, index } => {
                let root = self.path(base, indices);
                indices.push(self.b.uint(index));
                root
            }
            Expression::GlobalVariable(variable) => {
                if self.is_wrapped(&self.source.global_variables[variable]) {
                    indices.push(self.b.uint(0));
                }
                self.globals[variable.index()]
            }
            Expression::LocalVariable(variable) => self.body.variables[variable.index()],
            Expression::FunctionArgument(index) => self.body.arguments[index as usize],
            ref other => unreachable!("{other:?} is not a pointer"),
        }
    }

    /// A texture, sampler or acceleration structure.
    pub(super) fn handle(&mut self, expression: Handle<Expression>) -> ValueId {
        let pointer = self.pointer(expression);
        self.b.load(pointer)
    }

    fn points_to_atomic(&self, pointer: Handle<Expression>) -> bool {
        matches!(*self.source_type(pointer), TypeInner::Pointer { base, .. }
            if matches!(self.source.types[base].inner, TypeInner::Atomic(_)))
    }

    pub(super) fn load(&mut self, expression: Handle<Expression>) -> ValueId {
        let pointer = self.pointer(expression);
        if self.points_to_atomic(expression) { self.atomic_load(pointer) } else { self.b.load(pointer) }
    }

    pub(super) fn store(&mut self, expression: Handle<Expression>, value: Handle<Expression>) {
        let (pointer, value) = (self.pointer(expression), self.value(value));
        if self.points_to_atomic(expression) { self.atomic_store(pointer, value) } else { self.b.store(pointer, value) }
    }

    /// A runtime-sized array is always the last member of a buffer's struct.
    pub(super) fn array_length(&mut self, array: Handle<Expression>) -> ValueId {
        let mut indices = Vec::new();
        let buffer = self.path(array, &mut indices);
        indices.pop();
        let block = self.b.chain(buffer, &indices);
        self.b.array_length(block)
    }

    /// Copies a value once, where it is made, so that an index in a loop does not copy it each time round.
    pub(super) fn keep_in_memory_if_indexed(&mut self, expression: Handle<Expression>, value: ValueId) {
        let slot = self.body.slots[expression.index()];
        if slot.is_indexed
            && slot.copy.is_none()
            && self.body.function.is_some()
            && self.b.is_local(value)
            && matches!(self.b.kind(value), Type::Array { .. } | Type::Matrix { .. })
        {
            self.body.slots[expression.index()].copy = Some(self.copy_to_memory(expression, value));
        }
    }

    fn copy_to_memory(&mut self, expression: Handle<Expression>, value: ValueId) -> ValueId {
        let name = match (&self.body.expressions[expression], self.body.function) {
            (Expression::Constant(constant), _) => self.source.constants[*constant].name.as_ref(),
            (_, Some((function, _))) => function.named_expressions.get(&expression),
            (_, None) => None,
        };
        let copy = self.b.variable(self.b.type_of(value));
        self.b.set_name(copy, name.map(|name| name.as_str().into()));
        self.b.store(copy, value);
        copy
    }

    /// The value of `part`, which is `base[index]`.
    pub(super) fn index(
        &mut self,
        part: Handle<Expression>,
        base: Handle<Expression>,
        index: Handle<Expression>,
    ) -> ValueId {
        let (whole, index) = (self.value(base), self.value(index));
        let count = self.b.part_count(self.b.type_of(whole)).expect("only a value of fixed size is indexed");
        if let Some(index) = self.b.index(index) {
            return self.b.extract(whole, index.min(count - 1));
        }
        if matches!(self.b.kind(whole), Type::Numeric(..)) {
            return self.b.index_value(whole, &[index]);
        }
        if self.body.function.is_none() {
            return self.choose_part(whole, index, count);
        }
        let copy = match self.body.slots[base.index()].copy {
            Some(copy) => copy,
            None => self.copy_to_memory(base, whole),
        };
        let pointer = self.b.chain(copy, &[index]);
        self.body.slots[part.index()].copy = Some(pointer);
        self.b.load(pointer)
    }

    /// Indexes by an override at module scope, where there is no memory.
    fn choose_part(&mut self, whole: ValueId, index: ValueId, count: u32) -> ValueId {
        let mut chosen = self.b.extract(whole, count - 1);
        for position in 0..count - 1 {
            let is_wanted = self.b.compare_with(Op::IEqual, index, position.into());
            let part = self.b.extract(whole, position);
            chosen = self.b.select(is_wanted, part, chosen);
        }
        chosen
    }
}
