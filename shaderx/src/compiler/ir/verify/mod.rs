//! Checks the rules of SPIR-V that the passes rely on, so that bad input is an error.

mod images;
mod math;
mod operations;
mod ray_queries;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Function, Global, Id, Image, Inst, Length, Module, NONE, Op, StorageClass, Type};
use crate::compiler::Diagnostic;
use crate::compiler::model::Stage;
use crate::layout::Scalar;

type Result = std::result::Result<(), Diagnostic>;

/// What is known of an instruction's operands.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Fit,
    Unfit,
    /// The opcode is not on the list of those that shaderx translates.
    Unknown,
}

impl From<bool> for Verdict {
    fn from(fit: bool) -> Self {
        if fit { Self::Fit } else { Self::Unfit }
    }
}

/// For each local id, the function where it is a value or a label so far.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Not,
    Value(Id),
    Label(Id),
}

impl Module {
    /// Also drops the functions that no entry point reaches, since only the rest must translate.
    pub fn verify(&mut self) -> Result {
        let positions = self.function_positions();
        self.verify_entry_points(&positions)?;
        if let Some(call) = self.find(|inst| inst.op == Op::FunctionCall && !positions.contains_key(&inst.args[0])) {
            return Err(self.invalid(call.line, "it calls something that is not a function"));
        }
        if let Err(recursive) = self.sort_functions() {
            return Err(self.refuse_everywhere(self.functions[recursive].line(), "recursion", "use a loop"));
        }
        self.globals.iter().try_for_each(|&id| self.verify_global(id, self.global(id)))?;
        let positions = self.function_positions();
        let mut seen = vec![Seen::Not; self.bound()];
        self.functions.iter().try_for_each(|function| self.verify_function(function, &positions, &mut seen))
    }

    fn verify_entry_points(&self, positions: &FxHashMap<Id, usize>) -> Result {
        if self.entry_points.is_empty() {
            let help = "give it a vertex, fragment or compute entry point";
            return Err(self.error(Default::default(), "the shader has no entry point").help(help));
        }
        let called: FxHashSet<Id> = self.functions.iter().flat_map(Function::callees).collect();
        for (index, entry) in self.entry_points.iter().enumerate() {
            let function = positions.get(&entry.function).map(|&position| &self.functions[position]);
            let is_sized =
                entry.workgroup_size.is_some_and(|size| size.iter().all(|&len| self.default_length(len).is_some()));
            if !function.is_some_and(|function| function.params.is_empty() && self.ty(function.result) == Type::Void)
                || is_sized != (entry.stage == Stage::Compute)
                || called.contains(&entry.function)
            {
                return Err(self.invalid(Default::default(), format_args!("`{}` cannot be an entry point", entry.name)));
            }
            if self.entry_points[..index].iter().any(|earlier| earlier.function == entry.function) {
                let feature = "one function as two entry points";
                return Err(self.refuse_everywhere(Default::default(), feature, "give each a function of its own"));
            }
        }
        Ok(())
    }

    fn verify_global(&self, id: Id, global: &Global) -> Result {
        let inner = self.innermost(global.ty);
        let fits = match (global.class, self.ty(inner)) {
            (_, Type::Unsupported(_)) => true,
            (StorageClass::UniformConstant, _) if !self.is_handle(inner) => {
                let help = "put it in a block: `layout(binding = 0) uniform Name { ... };`";
                return Err(self.refuse_everywhere(self.declaration_line(id), "a uniform outside a block", help));
            }
            (StorageClass::UniformConstant, _) => true,
            (StorageClass::PushConstant, ty) => inner == global.ty && matches!(ty, Type::Struct(_)),
            (StorageClass::Uniform | StorageClass::StorageBuffer, ty) => matches!(ty, Type::Struct(_)),
            _ => !self.is_unsized(global.ty),
        };
        if !fits || global.initializer.is_some_and(|value| self.type_of(value) != global.ty || global.is_resource()) {
            return Err(self.invalid(global.line, "a variable's type does not fit its storage class or initializer"));
        }
        Ok(())
    }

    fn is_unsized(&self, ty: Id) -> bool {
        let mut test = |ty| matches!(ty, Type::Array { len: Length::Runtime, .. }).then_some(());
        matches!(self.ty(ty), Type::Array { .. } | Type::Struct(_)) && self.find_in_type(ty, &mut test).is_some()
    }

    fn verify_function(&self, function: &Function, positions: &FxHashMap<Id, usize>, seen: &mut [Seen]) -> Result {
        let is_variable = |&id: &Id| match self.kind(id) {
            Type::Pointer(class, pointee) => class == StorageClass::Function && !self.is_unsized(pointee),
            other => matches!(other, Type::Unsupported(_)),
        };
        if function.blocks.is_empty()
            || !function.variables.iter().all(is_variable)
            || function.params.iter().any(|&id| self.kind(id) == Type::Void)
        {
            return Err(self.invalid(function.line(), "a function has no body, or a variable of a wrong type"));
        }
        for &id in function.params.iter().chain(&function.variables) {
            seen[id as usize] = Seen::Value(function.id);
        }
        // Nothing may branch to the first block.
        for block in &function.blocks[1..] {
            seen[block.label as usize] = Seen::Label(function.id);
        }
        for block in &function.blocks {
            for inst in &block.insts {
                self.verify_inst(inst, function, positions, seen)?;
                seen[inst.id as usize] = Seen::Value(function.id);
            }
            self.verify_block(block)?;
        }
        let mut phis = Vec::new();
        function.visit(|inst| phis.extend(Some(inst).filter(|inst| matches!(inst.op, Op::Phi))));
        let is_incoming = |phi: &Inst, pair: &[Id]| {
            self.is_visible(pair[0], function, seen)
                && self.type_of(pair[0]) == phi.ty
                && (seen[pair[1] as usize] == Seen::Label(function.id) || pair[1] == function.blocks[0].label)
        };
        match phis.into_iter().find(|phi| !phi.args.chunks(2).all(|pair| is_incoming(phi, pair))) {
            Some(phi) => Err(self.invalid(phi.line, "OpPhi has wrong operands")),
            None => Ok(()),
        }
    }

    fn verify_block(&self, block: &Block) -> Result {
        let is_control = |inst: &Inst| inst.is_terminator() || matches!(inst.op, Op::SelectionMerge | Op::LoopMerge);
        let fits = block.insts.last().is_some_and(Inst::is_terminator)
            && !block.body().iter().any(is_control)
            && match (block.merge().map(|merge| merge.op), block.terminator().op) {
                (Some(Op::LoopMerge), op) => matches!(op, Op::Branch | Op::BranchConditional),
                (Some(_), op) => matches!(op, Op::Switch | Op::BranchConditional),
                (None, op) => op != Op::Switch,
            };
        if fits { Ok(()) } else { Err(self.invalid(Default::default(), "a block does not end as it must")) }
    }

    fn is_visible(&self, value: Id, function: &Function, seen: &[Seen]) -> bool {
        self.kind(value) != Type::Void && (!self.is_local(value) || seen[value as usize] == Seen::Value(function.id))
    }

    fn verify_inst(&self, inst: &Inst, function: &Function, positions: &FxHashMap<Id, usize>, seen: &[Seen]) -> Result {
        let (values, labels) = match inst.op {
            Op::Phi => (&[][..], &[][..]),
            Op::FunctionCall => (&inst.args[1..], &[][..]),
            Op::Branch | Op::SelectionMerge | Op::LoopMerge => inst.args.split_at(0),
            Op::BranchConditional | Op::Switch => inst.args.split_at(1),
            _ => (&inst.args[..], &[][..]),
        };
        for &value in values {
            if !self.is_visible(value, function, seen) {
                return Err(self.invalid(inst.line, format_args!("Op{:?} uses a value that is not defined", inst.op)));
            }
        }
        if labels.iter().any(|&label| seen[label as usize] != Seen::Label(function.id)) {
            return Err(self.invalid(inst.line, "it branches to something that is not a block"));
        }
        self.refuse_unsupported_type(inst, values)?;
        let verdict = match inst.op {
            Op::FunctionCall => self.fits_callee(inst, &self.functions[positions[&inst.args[0]]]).into(),
            Op::Return => (self.ty(function.result) == Type::Void).into(),
            Op::ReturnValue => (self.type_of(inst.args[0]) == function.result).into(),
            Op::BranchConditional => (self.kind(inst.args[0]) == Type::Numeric(Scalar::Bool, 1)).into(),
            Op::Switch => self.fits_switch(inst).into(),
            Op::Phi => (self.ty(inst.ty) != Type::Void).into(),
            Op::Branch | Op::SelectionMerge | Op::LoopMerge | Op::Kill | Op::Unreachable => Verdict::Fit,
            _ => self.check_operation(inst),
        };
        match verdict {
            Verdict::Fit => Ok(()),
            Verdict::Unfit => {
                Err(self.invalid(inst.line, format_args!("Op{:?} has operands of the wrong types", inst.op)))
            }
            Verdict::Unknown => {
                let (feature, help) = operations::describe_unknown(inst);
                Err(self.refuse_everywhere(inst.line, &feature, help))
            }
        }
    }

    fn refuse_unsupported_type(&self, inst: &Inst, values: &[Id]) -> Result {
        let feature_of = |ty: Type| match ty {
            Type::Pointer(_, pointee) => self.ty(pointee),
            other => other,
        };
        for &value in values.iter().chain(Some(&inst.id).filter(|&&id| id != NONE)) {
            if let Type::Unsupported(feature) = feature_of(self.kind(value)) {
                return Err(self.refuse_everywhere(
                    inst.line,
                    feature,
                    "use buffers and textures bound by set and binding",
                ));
            }
        }
        Ok(())
    }

    fn fits_callee(&self, call: &Inst, callee: &Function) -> bool {
        let fits = |(&arg, &param): (&Id, &Id)| match (self.kind(arg), self.kind(param)) {
            (Type::Pointer(StorageClass::StorageBuffer, a), Type::Pointer(StorageClass::Uniform, b)) => a == b,
            (Type::Pointer(StorageClass::UniformConstant, a), Type::Pointer(StorageClass::UniformConstant, b)) => {
                self.is_same_handle(a, b)
            }
            (a, b) => a == b,
        };
        call.ty == callee.result
            && call.args.len() == callee.params.len() + 1
            && call.args[1..].iter().zip(&callee.params).all(fits)
    }

    /// glslang gives a parameter no format, and marks some textures as depth after it has used them.
    pub fn is_same_handle(&self, a: Id, b: Id) -> bool {
        match (self.ty(a), self.ty(b)) {
            (Type::Image(a), Type::Image(b)) => Image { format: b.format, depth: b.depth, ..a } == b,
            (Type::Array { element: a, len, .. }, Type::Array { element: b, len: other, .. }) => {
                len == other && self.is_same_handle(a, b)
            }
            _ => a == b,
        }
    }

    fn fits_switch(&self, switch: &Inst) -> bool {
        let mut values = switch.literals.clone();
        values.sort_unstable();
        values.dedup();
        self.is_index(switch.args[0]) && values.len() == switch.literals.len()
    }
}
