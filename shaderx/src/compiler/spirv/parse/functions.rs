//! Function bodies.

use rspirv::spirv::Scope;

use super::operands::{Operands, Split, grammar};
use super::{Import, Parser, Result, names};
use crate::compiler::spirv::{Block, Function, Id, Inst, Line, NONE, Op, StorageClass, Type};

impl Parser<'_> {
    pub(super) fn function_part(&mut self, op: Op, words: &[u32]) -> Result<()> {
        if op == Op::Switch && words.first().is_some_and(|&selector| self.is_64_bit(selector)) {
            return Err(self.refuse("a switch on a 64-bit integer", "switch on a 32-bit integer, or use `if`"));
        }
        let Some(split) = Operands(words).split(grammar(op)) else {
            return Err(self.invalid(format_args!("Op{op:?} has the wrong number of operands")));
        };
        let mut function = match (self.function.take(), op) {
            (None, _) => {
                let result = self.declared_type(split.ty.unwrap_or(NONE))?;
                let id = self.define(&split, NONE)?;
                self.function =
                    Some(Function { id, result, params: Vec::new(), variables: Vec::new(), blocks: Vec::new() });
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
        let ty = split.ty.map_or(Ok(NONE), |ty| self.declared_type(ty))?;
        match op {
            Op::FunctionParameter => function.params.push(self.define(&split, ty)?),
            Op::Label => function.blocks.push(Block { label: self.define(&split, NONE)?, insts: Vec::new() }),
            _ => {
                let inst = self.inst(op, ty, split, &mut function.variables)?;
                let block = function.blocks.last_mut().ok_or_else(|| self.invalid("an instruction is in no block"))?;
                block.insts.extend(inst);
            }
        }
        self.function = Some(function);
        Ok(())
    }

    fn is_64_bit(&self, value: u32) -> bool {
        self.declared(value)
            .is_ok_and(|id| matches!(self.module.kind(id), Type::Numeric(scalar, _) if scalar.size() == 8))
    }

    /// The module's id for one that the binary may define later.
    fn referenced(&mut self, id: u32) -> Result<Id> {
        if id as usize >= self.ids.len() {
            return Err(self.invalid("it uses an id past its bound"));
        }
        if self.ids[id as usize] == NONE {
            self.ids[id as usize] = self.module.new_id(NONE);
        }
        Ok(self.ids[id as usize])
    }

    fn define(&mut self, split: &Split, ty: Id) -> Result<Id> {
        let Some(own) = split.id else { return Ok(NONE) };
        self.mark_defined(own)?;
        let id = self.referenced(own)?;
        self.module.set_type_of(id, ty);
        if let Some(annotations) = self.annotations.get(&own) {
            self.check_decorations(annotations)?;
            self.module.set_name(id, names::value_name(&annotations.name));
        }
        Ok(id)
    }

    /// Reads an instruction in the one form that the passes know.
    fn inst(&mut self, mut op: Op, mut ty: Id, mut split: Split, variables: &mut Vec<Id>) -> Result<Option<Inst>> {
        if op == Op::ExtInst && self.imports.get(&split.args.remove(0)) != Some(&Import::StandardFunctions) {
            return Err(self.invalid("it calls a function from a set that it does not import"));
        }
        let mut args = std::mem::take(&mut split.args);
        for arg in &mut args {
            *arg = self.referenced(*arg)?;
        }
        if let Some(core) = core_subgroup_op(op) {
            op = core;
            args.insert(0, self.module.uint(Scope::Subgroup as u32));
        }
        match op {
            Op::InBoundsAccessChain => op = Op::AccessChain,
            Op::TerminateInvocation => op = Op::Kill,
            Op::AtomicCompareExchangeWeak => op = Op::AtomicCompareExchange,
            Op::BranchConditional => split.literals.clear(),
            Op::AssumeTrueKHR => return Ok(None),
            Op::ExpectKHR => (op, args) = (Op::CopyObject, vec![args[0]]),

            Op::Undef => (op, args) = (Op::CopyObject, vec![self.zero(ty)?]),
            _ => {}
        }
        // A pointer into a `BufferBlock` says `Uniform`, but its variable is a storage buffer here.
        if let (Op::AccessChain | Op::CopyObject, Type::Pointer(StorageClass::Uniform, pointee)) =
            (op, self.module.ty(ty))
        {
            ty = self.module.pointer(self.module.class_of(args[0]).unwrap_or(StorageClass::Uniform), pointee);
        }
        let id = self.define(&split, ty)?;
        if op == Op::Variable {
            variables.push(id);
            return Ok(args.first().map(|&initializer| Inst::statement(Op::Store, &[id, initializer], self.line)));
        }
        Ok(Some(Inst { op, ty, id, args, literals: split.literals, line: self.line }))
    }
}

/// The core twin of an instruction from the older vote and ballot extensions.
fn core_subgroup_op(op: Op) -> Option<Op> {
    Some(match op {
        Op::SubgroupAllKHR => Op::GroupNonUniformAll,
        Op::SubgroupAnyKHR => Op::GroupNonUniformAny,
        Op::SubgroupAllEqualKHR => Op::GroupNonUniformAllEqual,
        Op::SubgroupBallotKHR => Op::GroupNonUniformBallot,
        Op::SubgroupFirstInvocationKHR => Op::GroupNonUniformBroadcastFirst,
        Op::SubgroupReadInvocationKHR => Op::GroupNonUniformBroadcast,
        _ => return None,
    })
}
