//! Checks the rules of SPIR-V that the passes rely on, so that bad input is an error.

mod images;
mod math;
mod operations;
mod ray_queries;
mod stages;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    Block, BlockId, Function, FunctionId, Global, Image, Inst, Length, Line, Module, Op, StorageClass, Table, Type,
    TypeId, ValueId, View,
};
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

/// For each local value and label that has been defined so far, its function.
type Owners = Table<Option<FunctionId>>;

impl Module {
    /// Also drops the functions that no entry point reaches, since only the rest must translate.
    pub fn verify(&mut self) -> Result {
        let positions = self.function_positions();
        let mut calls = Vec::new();
        self.visit(|inst| {
            if let Some(callee) = inst.callee {
                calls.push((callee, inst.line));
            }
        });
        self.verify_entry_points(&positions, &calls)?;
        if let Some(&(_, line)) = calls.iter().find(|(callee, _)| !positions.contains_key(callee)) {
            return Err(self.invalid(line, "it calls something that is not a function"));
        }
        if let Err(recursive) = self.sort_functions() {
            return Err(self.refuse_everywhere(self.functions[recursive].line(), "recursion", "use a loop"));
        }
        for &id in &self.globals {
            self.verify_global(id, self.global(id))?;
        }
        let positions = self.function_positions();
        let mut owners = self.table(None);
        for function in &self.functions {
            self.verify_function(function, &positions, &mut owners)?;
        }
        Ok(())
    }

    fn verify_entry_points(&self, positions: &FxHashMap<FunctionId, usize>, calls: &[(FunctionId, Line)]) -> Result {
        if self.entry_points.is_empty() {
            let help = "give it a vertex, fragment or compute entry point";
            return Err(self.error(Default::default(), "the shader has no entry point").help(help));
        }
        for (index, entry) in self.entry_points.iter().enumerate() {
            let function = positions.get(&entry.function).map(|&position| &self.functions[position]);
            let is_sized =
                entry.workgroup_size.is_some_and(|size| size.iter().all(|&len| self.default_length(len).is_some()));
            if !function.is_some_and(|function| function.params.is_empty() && self.ty(function.result) == Type::Void)
                || is_sized != entry.stage.has_workgroups()
                || calls.iter().any(|&(callee, _)| callee == entry.function)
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

    fn verify_global(&self, id: ValueId, global: &Global) -> Result {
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
            (StorageClass::ShaderRecordBufferKHR, ty) => inner == global.ty && matches!(ty, Type::Struct(_)),
            _ => !self.is_unsized(global.ty),
        };
        if !fits || global.initializer.is_some_and(|value| self.type_of(value) != global.ty || global.is_resource()) {
            return Err(self.invalid(global.line, "a variable's type does not fit its storage class or initializer"));
        }
        Ok(())
    }

    fn is_unsized(&self, ty: TypeId) -> bool {
        matches!(self.ty(ty), Type::Array { .. } | Type::Struct(_))
            && self.contains_type(ty, |ty| matches!(ty, Type::Array { len: Length::Runtime, .. }))
    }

    fn verify_function(
        &self,
        function: &Function,
        positions: &FxHashMap<FunctionId, usize>,
        owners: &mut Owners,
    ) -> Result {
        let is_variable = |&id: &ValueId| match self.kind(id) {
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
            owners[id] = Some(function.id);
        }
        // Nothing may branch to the first block.
        for block in &function.blocks[1..] {
            owners[block.label] = Some(function.id);
        }
        let mut phis = Vec::new();
        for block in &function.blocks {
            for inst in &block.insts {
                // Its operands may be defined later.
                if matches!(inst.op, Op::Phi) {
                    phis.push(inst);
                } else {
                    self.verify_inst(inst, function, positions, owners)?;
                }
                if let Some(result) = inst.id {
                    owners[result] = Some(function.id);
                }
            }
            self.verify_block(block)?;
        }
        for phi in phis {
            self.refuse_unsupported_type(phi)?;
            let is_value = |&value: &ValueId| self.is_visible(value, function, owners) && self.type_of(value) == phi.ty;
            let is_block = |&label: &BlockId| owners[label] == Some(function.id) || label == function.blocks[0].label;
            if phi.ty == TypeId::VOID || !phi.args.iter().all(is_value) || !phi.blocks.iter().all(is_block) {
                return Err(self.invalid(phi.line, "OpPhi has wrong operands"));
            }
        }
        Ok(())
    }

    fn verify_block(&self, block: &Block) -> Result {
        let is_control = |inst: &Inst| inst.is_terminator() || inst.is_merge();
        let fits = block.insts.last().is_some_and(Inst::is_terminator)
            && !block.body().iter().any(is_control)
            && match (block.merge().map(|merge| merge.op), block.terminator().op) {
                (Some(Op::LoopMerge), op) => matches!(op, Op::Branch | Op::BranchConditional),
                (Some(_), op) => matches!(op, Op::Switch | Op::BranchConditional),
                (None, op) => op != Op::Switch,
            };
        if fits { Ok(()) } else { Err(self.invalid(Default::default(), "a block does not end as it must")) }
    }

    fn is_visible(&self, value: ValueId, function: &Function, owners: &Owners) -> bool {
        self.type_of(value) != TypeId::VOID && (!self.is_local(value) || owners[value] == Some(function.id))
    }

    fn verify_inst(
        &self,
        inst: &Inst,
        function: &Function,
        positions: &FxHashMap<FunctionId, usize>,
        owners: &Owners,
    ) -> Result {
        for &value in &inst.args {
            if !self.is_visible(value, function, owners) {
                return Err(self.invalid(inst.line, format_args!("Op{:?} uses a value that is not defined", inst.op)));
            }
        }
        for &label in &inst.blocks {
            if owners[label] != Some(function.id) {
                return Err(self.invalid(inst.line, "it branches to something that is not a block"));
            }
        }
        self.refuse_unsupported_type(inst)?;
        let verdict = match inst.view() {
            View::Call { callee, .. } => self.fits_callee(inst, &self.functions[positions[&callee]]).into(),
            View::Return { value } => {
                (value.map_or(TypeId::VOID, |value| self.type_of(value)) == function.result).into()
            }
            View::BranchIf { condition, .. } => (self.kind(condition) == Type::Numeric(Scalar::Bool, 1)).into(),
            View::Switch { selector, values, .. } => self.fits_switch(selector, values).into(),
            _ if !inst.own_stages().is_empty() => self.fits_stage_instruction(inst).into(),
            _ if inst.is_terminator() || inst.is_merge() => Verdict::Fit,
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

    fn refuse_unsupported_type(&self, inst: &Inst) -> Result {
        if !self.has_unsupported_types() {
            return Ok(());
        }
        for &value in inst.args.iter().chain(&inst.id) {
            let held = self.pointee_of(value).unwrap_or(self.type_of(value));
            if let Type::Unsupported(feature) = self.ty(held) {
                let help = "use buffers and textures bound by set and binding";
                return Err(self.refuse_everywhere(inst.line, feature, help));
            }
        }
        Ok(())
    }

    fn fits_callee(&self, call: &Inst, callee: &Function) -> bool {
        let fits = |(&arg, &param): (&ValueId, &ValueId)| match (self.kind(arg), self.kind(param)) {
            (Type::Pointer(StorageClass::StorageBuffer, a), Type::Pointer(StorageClass::Uniform, b)) => a == b,
            (Type::Pointer(StorageClass::UniformConstant, a), Type::Pointer(StorageClass::UniformConstant, b)) => {
                self.is_same_handle(a, b)
            }
            (a, b) => a == b,
        };
        call.ty == callee.result
            && call.args.len() == callee.params.len()
            && call.args.iter().zip(&callee.params).all(fits)
    }

    /// A parameter need not have its argument's format, and whether a texture holds depth is only a hint.
    pub fn is_same_handle(&self, a: TypeId, b: TypeId) -> bool {
        match (self.ty(a), self.ty(b)) {
            (Type::Image(a), Type::Image(b)) => Image { format: b.format, depth: b.depth, ..a } == b,
            (Type::Array { element: a, len, .. }, Type::Array { element: b, len: other, .. }) => {
                len == other && self.is_same_handle(a, b)
            }
            _ => a == b,
        }
    }

    fn fits_switch(&self, selector: ValueId, values: &[u32]) -> bool {
        self.is_index(selector) && FxHashSet::from_iter(values).len() == values.len()
    }
}
