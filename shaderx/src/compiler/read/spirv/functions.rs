//! Function bodies.

use super::operands::{Operands, Split};
use super::{Import, Parser, Result};
use crate::compiler::ir::{Block, Function, Id, Inst, Line, NONE, Op, Type};
use crate::compiler::spirv::grammar;

impl Parser<'_> {
    pub(super) fn function_part(&mut self, op: Op, words: &[u32]) -> Result<()> {
        if op == Op::Switch
            && words.first().is_some_and(|&selector| self.declared(selector).is_ok_and(|id| self.is_wide(id)))
        {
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
                let inst = self.inst(op, ty, split, &mut function)?;
                let block = function.blocks.last_mut().ok_or_else(|| self.invalid("an instruction is in no block"))?;
                block.insts.append(&mut self.pending);
                block.insts.extend(inst);
            }
        }
        self.function = Some(function);
        Ok(())
    }

    pub(super) fn is_wide(&self, value: Id) -> bool {
        matches!(self.module.kind(value), Type::Numeric(scalar, _) if scalar.size() == 8)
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
        if !self.addresses.types.is_empty() {
            self.addresses.values.extend(split.ty.map(|ty| (own, ty)));
        }
        if let Some(annotations) = self.annotations.get(&own) {
            self.check_decorations(annotations)?;
            self.module.set_name(id, self.dialect.value_name(&annotations.name));
        }
        Ok(id)
    }

    /// Adds an instruction in front of the one being read.
    pub(super) fn emit(&mut self, op: Op, ty: Id, args: Vec<Id>) -> Id {
        let id = self.module.new_id(ty);
        self.pending.push(Inst { op, ty, id, args, literals: Vec::new(), line: self.line });
        id
    }

    fn inst(&mut self, op: Op, ty: Id, mut split: Split, function: &mut Function) -> Result<Option<Inst>> {
        if matches!(op, Op::ExtInst) && self.imports.get(&split.args.remove(0)) != Some(&Import::StandardFunctions) {
            return Err(self.invalid("it calls a function from a set that it does not import"));
        }
        let has_addresses = !self.addresses.types.is_empty();
        let mut args = if has_addresses { split.args.clone() } else { std::mem::take(&mut split.args) };
        for arg in &mut args {
            *arg = self.referenced(*arg)?;
        }
        let mut inst = Inst { op, ty, id: NONE, args, literals: std::mem::take(&mut split.literals), line: self.line };
        self.canonicalize(&mut inst, function.result)?;
        if has_addresses {
            self.follow_addresses(&mut inst, &split)?;
        }
        inst.id = self.define(&split, inst.ty)?;
        Ok(match op {
            Op::AssumeTrueKHR => None,
            Op::Variable => {
                if self.module.name(inst.id).is_some_and(|name| self.dialect.is_temporary(name)) {
                    self.module.set_name(inst.id, None);
                }
                function.variables.push(inst.id);
                inst.args.first().map(|&initializer| Inst::statement(Op::Store, &[inst.id, initializer], self.line))
            }
            _ => Some(inst),
        })
    }
}
