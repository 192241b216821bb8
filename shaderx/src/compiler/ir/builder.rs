//! Rewrites functions one instruction at a time.

use std::ops::{Deref, DerefMut};

use super::{
    Block, BlockId, BuiltIn, Constant, Function, FunctionId, Inst, Line, List, Math, Module, Op, StorageClass, Table,
    Type, TypeId, ValueId,
};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// What becomes of an instruction, after whatever the pass has emitted in front of it.
pub(crate) enum Rewrite {
    Keep,
    /// It goes, and this value takes the place of its result.
    Replace(ValueId),
    Remove,
}

type Pass<'p> = dyn FnMut(&mut Builder<'_>, &mut Inst) -> Result<Rewrite, Diagnostic> + 'p;

/// Emits instructions at the current place. It may split the block, since there are no `OpPhi`.
pub(crate) struct Builder<'m> {
    module: &'m mut Module,
    /// The function so far.
    pub function: Function,
    pub line: Line,
    /// For each value so far, the block of its instruction and its index there.
    positions: Table<Option<(u32, u32)>>,
}

impl Deref for Builder<'_> {
    type Target = Module;

    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

impl Module {
    /// Shows `pass` every instruction, with earlier replacements applied to its operands.
    ///
    /// Functions that the pass adds come first in the module, and are not shown to it.
    pub fn rewrite(
        &mut self,
        mut pass: impl FnMut(&mut Builder<'_>, &mut Inst) -> Result<Rewrite, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.rewrite_with(&mut pass)
    }

    /// Not generic, so that rustc compiles it once and not for each pass.
    fn rewrite_with(&mut self, pass: &mut Pass<'_>) -> Result<(), Diagnostic> {
        let mut functions = std::mem::take(&mut self.functions);
        let Some(first) = functions.first() else { return Ok(()) };
        let mut replacements = self.table(None);
        let mut any_replaced = false;
        let mut builder = Builder::new(self, Function::empty(first.id, first.result));
        for function in &mut functions {
            let blocks = std::mem::take(&mut function.blocks);
            std::mem::swap(function, &mut builder.function);
            for block in blocks {
                builder
                    .function
                    .blocks
                    .push(Block { label: block.label, insts: Vec::with_capacity(block.insts.len()) });
                for mut inst in block.insts {
                    if any_replaced {
                        replace_operands(&mut inst, &replacements);
                    }
                    builder.line = inst.line;
                    match pass(&mut builder, &mut inst)? {
                        Rewrite::Keep => builder.push(inst),
                        Rewrite::Remove => {}
                        Rewrite::Replace(value) => {
                            builder.inherit_name(value, inst.result());
                            replacements[inst.result()] = Some(value);
                            any_replaced = true;
                        }
                    }
                }
            }
            std::mem::swap(function, &mut builder.function);
        }
        self.functions.append(&mut functions);
        Ok(())
    }

    /// Adds a function that returns what `body` makes of its parameters.
    pub fn add_function(
        &mut self,
        name: &str,
        params: &[(&str, TypeId)],
        result: TypeId,
        body: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> ValueId,
    ) -> FunctionId {
        let id = self.new_function();
        self.set_name(id, Some(name.into()));
        let mut function = Function::empty(id, result);
        for &(name, ty) in params {
            let param = self.new_value(ty);
            self.set_name(param, Some(name.into()));
            function.params.push(param);
        }
        let params = function.params.clone();
        let mut builder = Builder::new(self, function);
        let start = builder.new_block();
        builder.start_block(start);
        let value = body(&mut builder, &params);
        builder.statement(Op::ReturnValue, &[value]);
        let function = builder.function;
        self.functions.insert(0, function);
        id
    }

    /// Names an unnamed value after another.
    pub fn inherit_name(&mut self, value: ValueId, from: ValueId) {
        if self.name(from).is_some() && self.is_local(value) && self.name(value).is_none() {
            self.set_name(value, self.name(from).cloned());
        }
    }
}

fn replace_operands(inst: &mut Inst, replacements: &Table<Option<ValueId>>) {
    for arg in &mut inst.args {
        if let Some(&Some(replacement)) = replacements.get(*arg) {
            *arg = replacement;
        }
    }
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, function: Function) -> Self {
        let positions = module.table(None);
        Self { module, function, line: Line::default(), positions }
    }

    pub fn push(&mut self, inst: Inst) {
        let block = self.function.blocks.len() - 1;
        let insts = &mut self.function.blocks[block].insts;
        if let Some(result) = inst.id {
            if self.positions.get(result).is_none() {
                self.positions.0.resize(result.0 as usize + 16, None);
            }
            self.positions[result] = Some((block as u32, insts.len() as u32));
        }
        insts.push(inst);
    }

    /// The block that is being filled.
    pub fn current_block(&self) -> BlockId {
        self.function.blocks[self.function.blocks.len() - 1].label
    }

    /// The instruction of this function that made a value.
    pub fn producer(&self, value: ValueId) -> Option<&Inst> {
        let Some(&Some((block, index))) = self.positions.get(value) else { return None };
        self.function.blocks.get(block as usize)?.insts.get(index as usize)
    }

    /// A pointer's variable and indices. Access chains must be flat.
    pub fn path(&self, pointer: ValueId) -> (ValueId, &[ValueId]) {
        Inst::path(self.producer(pointer), pointer)
    }

    /// The variable that a pointer or handle comes from; for a sampled image, the image's.
    pub fn root(&self, mut value: ValueId) -> ValueId {
        while let Some(source) = self.producer(value).and_then(Inst::source) {
            value = source;
        }
        value
    }

    /// Whether nothing has been emitted in this function yet.
    pub fn is_at_start(&self) -> bool {
        matches!(&self.function.blocks[..], [only] if only.insts.is_empty())
    }

    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[ValueId], literals: &[u32]) -> ValueId {
        let result = self.new_value(ty);
        self.push(Inst { id: Some(result), ..Inst::operation(op, ty, args, literals, self.line) });
        result
    }

    /// Emits `inst` again with other operands. Returns the copy's result, if it has one.
    pub fn emit_copy(&mut self, inst: &Inst, args: &[ValueId]) -> Option<ValueId> {
        let id = inst.id.map(|_| self.new_value(inst.ty));
        self.push(Inst { id, args: args.into(), line: self.line, ..inst.clone() });
        id
    }

    pub fn op(&mut self, op: Op, ty: TypeId, args: &[ValueId]) -> ValueId {
        self.emit(op, ty, args, &[])
    }

    pub fn statement(&mut self, op: Op, args: &[ValueId]) {
        self.push(Inst::statement(op, args, self.line));
    }

    /// A call. Its result has an id even if the function returns nothing.
    pub fn call(&mut self, callee: FunctionId, result: TypeId, arguments: &[ValueId]) -> ValueId {
        let id = self.new_value(result);
        let call = Inst::operation(Op::FunctionCall, result, arguments, &[], self.line);
        self.push(Inst { id: Some(id), callee: Some(callee), ..call });
        id
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, a: ValueId, b: ValueId) -> ValueId {
        self.op(op, self.type_of(a), &[a, b])
    }

    /// An operation between a scalar or vector and an integer constant in each component.
    pub fn binary_with(&mut self, op: Op, a: ValueId, bits: u64) -> ValueId {
        let ty = self.type_of(a);
        let b = self.splat(ty, bits);
        self.binary(op, a, b)
    }

    pub fn compare(&mut self, op: Op, a: ValueId, b: ValueId) -> ValueId {
        let ty = self.like(a, Scalar::Bool);
        self.op(op, ty, &[a, b])
    }

    pub fn compare_with(&mut self, op: Op, a: ValueId, bits: u64) -> ValueId {
        let ty = self.type_of(a);
        let b = self.splat(ty, bits);
        self.compare(op, a, b)
    }

    pub fn select(&mut self, condition: ValueId, accept: ValueId, reject: ValueId) -> ValueId {
        self.op(Op::Select, self.type_of(accept), &[condition, accept, reject])
    }

    /// A standard function whose result has the type of its first operand.
    pub fn math(&mut self, function: Math, args: &[ValueId]) -> ValueId {
        self.math_as(function, self.type_of(args[0]), args)
    }

    /// A standard function whose result has another type.
    pub fn math_as(&mut self, function: Math, ty: TypeId, args: &[ValueId]) -> ValueId {
        self.emit(Op::ExtInst, ty, args, &[function as u32])
    }

    /// The opposite of a boolean scalar or vector.
    pub fn not(&mut self, value: ValueId) -> ValueId {
        self.op(Op::LogicalNot, self.type_of(value), &[value])
    }

    /// The type with the length of `value` and other components.
    pub fn like(&mut self, value: ValueId, scalar: Scalar) -> TypeId {
        let len = self.shape(value).1;
        self.vector(scalar, len)
    }

    /// The same bits as another scalar type of the same size.
    pub fn bitcast(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        if self.shape(value).0 == scalar {
            return value;
        }
        let ty = self.like(value, scalar);
        if let Some(components) = self.components(value) {
            let component = self.scalar(scalar);
            let parts = components.into_iter().map(|bits| self.splat(component, bits)).collect_vec();
            return self.construct(ty, &parts);
        }
        match self.producer(value).filter(|inst| inst.op == Op::Bitcast).map(Inst::operands) {
            Some([original]) if self.type_of(original) == ty => original,
            _ => self.op(Op::Bitcast, ty, &[value]),
        }
    }

    /// The same number in a scalar type of the same kind, integer or float.
    pub fn resize(&mut self, value: ValueId, scalar: Scalar) -> ValueId {
        let from = self.shape(value).0;
        if from.size() == scalar.size() {
            return self.bitcast(value, scalar);
        }
        if from.is_float() {
            let ty = self.like(value, scalar);
            return self.op(Op::FConvert, ty, &[value]);
        }
        let ty = self.like(value, scalar.to_integer(from.is_signed()));
        let resized = self.op(if from.is_signed() { Op::SConvert } else { Op::UConvert }, ty, &[value]);
        self.bitcast(resized, scalar)
    }

    /// A part of a composite. A scalar is its own only part.
    pub fn extract(&mut self, composite: ValueId, index: u32) -> ValueId {
        let Some(ty) = self.part_type(self.type_of(composite), index) else { return composite };
        match self.as_constant(composite) {
            Some(Constant::Composite(parts)) => return parts[index as usize],
            Some(Constant::Zero) => return self.zero(ty),
            _ => {}
        }
        match self.producer(composite) {
            Some(Inst { op: Op::CompositeConstruct, args, ty, .. })
                if self.part_count(*ty) == Some(args.len() as u32) =>
            {
                args[index as usize]
            }
            _ => self.emit(Op::CompositeExtract, ty, &[composite], &[index]),
        }
    }

    /// The components `first..first + len` of a vector.
    pub fn slice(&mut self, vector: ValueId, first: u32, len: u32) -> ValueId {
        let (scalar, whole) = self.shape(vector);
        if len == whole {
            return vector;
        }
        if len == 1 {
            return self.extract(vector, first);
        }
        let ty = self.vector(scalar, len);
        self.emit(Op::VectorShuffle, ty, &[vector, vector], &List::from_iter(first..first + len))
    }

    pub fn construct(&mut self, ty: TypeId, parts: &[ValueId]) -> ValueId {
        if parts.len() == 1 && self.type_of(parts[0]) == ty {
            return parts[0];
        }
        let is_plain = |&part: &ValueId| self.as_constant(part).is_some() && !self.is_specializable(part);
        if parts.iter().all(is_plain) && self.part_count(ty) == Some(parts.len() as u32) {
            return self.constant(ty, Constant::Composite(parts.into()));
        }
        self.op(Op::CompositeConstruct, ty, parts)
    }

    /// One vector from scalars and vectors.
    pub fn concatenate(&mut self, parts: &[ValueId]) -> ValueId {
        let (scalar, len) = (self.shape(parts[0]).0, parts.iter().map(|&part| self.shape(part).1).sum());
        let ty = self.vector(scalar, len);
        self.construct(ty, parts)
    }

    /// A scalar in each of `len` components.
    pub fn broadcast(&mut self, scalar: ValueId, len: u32) -> ValueId {
        self.concatenate(&vec![scalar; len as usize])
    }

    /// A scalar or vector widened to four components, with zeros and a final one.
    pub fn widen(&mut self, value: ValueId) -> ValueId {
        let (scalar, len) = self.shape(value);
        let ty = self.scalar(scalar);
        let one = if scalar.is_float() { self.float(ty, 1.0) } else { self.splat(ty, 1) };
        let fill = [value, self.zero(ty), self.zero(ty), one];
        self.concatenate(&[&fill[..1], &fill[len as usize..]].concat())
    }

    pub fn variable(&mut self, ty: TypeId) -> ValueId {
        let pointer = self.pointer(StorageClass::Function, ty);
        let id = self.new_value(pointer);
        self.function.variables.push(id);
        id
    }

    /// A flat access chain that goes on from `pointer`.
    pub fn chain(&mut self, pointer: ValueId, indices: &[ValueId]) -> ValueId {
        let (Type::Pointer(class, base), false) = (self.kind(pointer), indices.is_empty()) else { return pointer };
        let pointee = indices.iter().fold(base, |ty, &index| self.indexed(ty, index));
        let (root, earlier) = self.path(pointer);
        let mut args = List::from([root]);
        args.extend_from_slice(earlier);
        args.extend_from_slice(indices);
        let ty = self.pointer(class, pointee);
        self.op(Op::AccessChain, ty, &args)
    }

    pub fn chain_at(&mut self, pointer: ValueId, indices: &[u32]) -> ValueId {
        let indices: List<ValueId> = indices.iter().map(|&index| self.uint(index)).collect();
        self.chain(pointer, &indices)
    }

    pub fn load(&mut self, pointer: ValueId) -> ValueId {
        self.op(Op::Load, self.pointee(pointer), &[pointer])
    }

    /// Loads a built-in of `len` unsigned words.
    pub fn read_built_in(&mut self, built_in: BuiltIn, len: u32) -> ValueId {
        let ty = self.vector(Scalar::U32, len);
        let variable = self.add_built_in(built_in, ty);
        self.load(variable)
    }

    pub fn store(&mut self, pointer: ValueId, value: ValueId) {
        self.statement(Op::Store, &[pointer, value]);
    }

    /// A part of a value, by indices that need not be constant.
    pub fn index_value(&mut self, mut value: ValueId, indices: &[ValueId]) -> ValueId {
        for (position, &index) in indices.iter().enumerate() {
            value = match (self.index(index), self.kind(value)) {
                (Some(index), _) => self.extract(value, index),
                (None, Type::Numeric(..)) => {
                    self.op(Op::VectorExtractDynamic, self.element(self.type_of(value), 0), &[value, index])
                }
                (None, _) => {
                    let copy = self.variable(self.type_of(value));
                    self.store(copy, value);
                    let part = self.chain(copy, &indices[position..]);
                    return self.load(part);
                }
            };
        }
        value
    }
}
