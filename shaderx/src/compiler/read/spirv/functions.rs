//! Function bodies.

use rspirv::spirv::MemoryAccess;

use super::operands::{Operands, Split};
use super::{Entity, Import, Parser, Result};
use crate::compiler::ir::{
    Block, BlockId, Coherence, Function, FunctionId, Id, Inst, Line, Module, Op, Type, TypeId, ValueId,
};
use crate::compiler::spirv::grammar;
use crate::layout::Scalar;

impl Parser<'_> {
    pub(super) fn function_part(&mut self, op: Op, words: &[u32]) -> Result<()> {
        if let (Op::Switch, &[selector, default, ref cases @ ..]) = (op, words)
            && let Ok(selector) = self.declared_value(selector)
            && self.is_wide(selector)
        {
            return self.wide_switch(selector, default, cases);
        }
        let Some(split) = Operands(words).split(grammar(op)) else {
            return Err(self.invalid(format_args!("Op{op:?} has the wrong number of operands")));
        };
        let mut function = match (self.function.take(), op) {
            (None, _) => {
                let result = self.declared_type(split.ty.unwrap_or_default())?;
                let id = self.define(&split, Self::function_id)?;
                self.function = Some(Function::empty(id, result));
                return Ok(());
            }
            (Some(_), Op::Function) => return Err(self.invalid("a function starts inside another")),
            (Some(function), Op::FunctionEnd) => {
                self.module.functions.push(function);
                self.line = Line::default();
                return Ok(());
            }
            (Some(function), _) => function,
        };
        let ty = split.ty.map_or(Ok(TypeId::VOID), |ty| self.declared_type(ty))?;
        match op {
            Op::FunctionParameter => function.params.push(self.define_value(&split, ty)?),
            Op::Label => function.blocks.push(Block { label: self.define(&split, Self::block_id)?, insts: Vec::new() }),
            _ => {
                let inst = self.inst(op, ty, split, &mut function)?;
                let block = function.blocks.last_mut().ok_or_else(|| self.invalid("an instruction is in no block"))?;
                if !self.pending.is_empty() {
                    block.insts.append(&mut self.pending);
                }
                if let Some(inst) = inst {
                    block.insts.push(inst);
                }
            }
        }
        self.function = Some(function);
        Ok(())
    }

    /// A switch on 64 bits becomes one on the number of the case that matches, counted from 1.
    fn wide_switch(&mut self, selector: ValueId, default: u32, words: &[u32]) -> Result<()> {
        let (cases, []) = words.as_chunks() else { return Err(self.invalid("a case of a switch is cut short")) };
        let (boolean, word) = (self.module.scalar(Scalar::Bool), self.module.scalar(Scalar::U32));
        let (mut chosen, mut numbered) = (self.module.uint(0), Vec::new());
        for (number, &[low, high, target]) in (1..).zip(cases) {
            let label = self.module.splat(self.module.type_of(selector), u64::from(high) << 32 | u64::from(low));
            let (is_match, own) = (self.emit(Op::IEqual, boolean, &[selector, label]), self.module.uint(number));
            chosen = self.emit(Op::Select, word, &[is_match, own, chosen]);
            numbered.push((number, self.block_id(target)?));
        }
        let switch = Inst::switch(chosen, self.block_id(default)?, &numbered, self.line);
        let Some(block) = self.function.as_mut().and_then(|function| function.blocks.last_mut()) else {
            return Err(self.invalid("an instruction is in no block"));
        };
        // The merge instruction stays beside the switch.
        let merge = block.insts.pop_if(|inst| inst.is_merge());
        block.insts.extend(self.pending.drain(..).chain(merge).chain([switch]));
        Ok(())
    }

    pub(super) fn is_wide(&self, value: ValueId) -> bool {
        matches!(self.module.kind(value), Type::Numeric(scalar, _) if scalar.size() == 8)
    }

    /// What `id` stands for. The binary may define it later, and `new` makes it if this is its first mention.
    fn referenced(&mut self, id: u32, new: fn(&mut Module) -> Entity) -> Result<Entity> {
        match self.ids.get_mut(id as usize) {
            Some(known) => Ok(*known.get_or_insert_with(|| new(&mut self.module))),
            None => Err(self.invalid("it uses an id past its bound")),
        }
    }

    fn value_id(&mut self, id: u32) -> Result<ValueId> {
        match self.referenced(id, |module| Entity::Value(module.new_value(TypeId::VOID)))? {
            Entity::Value(value) => Ok(value),
            _ => Err(self.invalid("something else stands where a value is needed")),
        }
    }

    fn block_id(&mut self, id: u32) -> Result<BlockId> {
        match self.referenced(id, |module| Entity::Block(module.new_block()))? {
            Entity::Block(block) => Ok(block),
            _ => Err(self.invalid("it branches to something that is not a block")),
        }
    }

    fn function_id(&mut self, id: u32) -> Result<FunctionId> {
        match self.referenced(id, |module| Entity::Function(module.new_function()))? {
            Entity::Function(function) => Ok(function),
            _ => Err(self.invalid("it calls something that is not a function")),
        }
    }

    /// Defines an instruction's result as the kind of id that `look_up` gives, with its name.
    fn define<I: Id>(&mut self, split: &Split, look_up: fn(&mut Self, u32) -> Result<I>) -> Result<I> {
        let own = split.id.ok_or_else(|| self.invalid("an instruction lacks its result"))?;
        self.mark_defined(own)?;
        let id = look_up(self, own)?;
        if let Some(annotations) = self.annotations.get(own) {
            self.check_decorations(annotations)?;
            self.module.set_name(id, self.dialect.value_name(&annotations.name));
        }
        Ok(id)
    }

    fn define_value(&mut self, split: &Split, ty: TypeId) -> Result<ValueId> {
        let value = self.define(split, Self::value_id)?;
        self.module.set_type_of(value, ty);
        if !self.addresses.types.is_empty() {
            self.addresses.values.extend(split.id.zip(split.ty));
        }
        Ok(value)
    }

    /// Adds an instruction in front of the one being read.
    pub(super) fn emit(&mut self, op: Op, ty: TypeId, args: &[ValueId]) -> ValueId {
        self.emit_with_literals(op, ty, args, &[])
    }

    pub(super) fn emit_with_literals(&mut self, op: Op, ty: TypeId, args: &[ValueId], literals: &[u32]) -> ValueId {
        let result = self.module.new_value(ty);
        self.pending.push(Inst { id: Some(result), ..Inst::operation(op, ty, args, literals, self.line) });
        result
    }

    /// `None` for an instruction that leaves nothing in the block.
    fn inst(&mut self, op: Op, ty: TypeId, mut split: Split, function: &mut Function) -> Result<Option<Inst>> {
        let mut import = None;
        if matches!(op, Op::ExtInst) {
            import = self.imports.get(&split.args[0]).copied();
            if import.is_none() {
                return Err(self.invalid("it calls a function from a set that it does not import"));
            }
            split.args = split.args[1..].into();
        }
        let mut inst = Inst::operation(op, ty, &[], &split.literals, self.line);
        inst.is_precise = split.id.and_then(|id| self.annotations.get(id)).is_some_and(|it| it.is_precise);
        inst.coherence = coherence(split.memory_access);
        for (position, &id) in split.args.iter().enumerate() {
            match (op, position) {
                (Op::FunctionCall, 0) => inst.callee = Some(self.function_id(id)?),
                (Op::Branch | Op::SelectionMerge | Op::LoopMerge, _) | (Op::BranchConditional | Op::Switch, 1..) => {
                    inst.blocks.push(self.block_id(id)?);
                }
                (Op::Phi, _) if position % 2 == 1 => inst.blocks.push(self.block_id(id)?),
                _ => inst.args.push(self.value_id(id)?),
            }
        }
        if import == Some(Import::TrinaryMinMax) {
            self.expand_trinary(&mut inst)?;
        }
        self.canonicalize(&mut inst, function.result)?;
        if !self.addresses.types.is_empty() {
            self.follow_addresses(&mut inst, &split)?;
        }
        if split.id.is_some() {
            inst.id = Some(self.define_value(&split, inst.ty)?);
        }
        Ok(match op {
            Op::AssumeTrueKHR => None,
            Op::Variable => {
                let variable = inst.result();
                if self.module.name(variable).is_some_and(|name| self.dialect.is_temporary(name)) {
                    self.module.set_name(variable, None);
                }
                function.variables.push(variable);
                inst.args.first().map(|&initializer| Inst::statement(Op::Store, &[variable, initializer], self.line))
            }
            _ => Some(inst),
        })
    }
}

fn coherence(memory_access: u32) -> Coherence {
    if memory_access == 0 {
        return Coherence::None;
    }
    let access = MemoryAccess::from_bits_truncate(memory_access);
    if access.contains(MemoryAccess::VOLATILE) {
        Coherence::Volatile
    } else if access.intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE) {
        Coherence::Coherent
    } else {
        Coherence::None
    }
}
