//! Copies a function for each set of resources and globals that it is called with.
//!
//! ```text
//! before: fn tint(t: texture) { sample(t) }   tint(albedo); tint(detail);
//! after:  fn tint() { sample(albedo) }   fn tint_1() { sample(detail) }   tint(); tint_1();
//! ```
//!
//! Afterwards every use of a resource leads back to its declaration, and a pointer parameter is always
//! a whole local variable that no other parameter aliases.

use rustc_hash::FxHashMap;

use super::{Result, pointers};
use crate::compiler::ir::{
    Builder, Function, FunctionId, Inst, Line, Module, Op, Rewrite, StorageClass, TypeId, ValueId, View,
};
use crate::compiler::lists::CollectVec;

/// Copies can multiply with each level of calls, so their instructions are bounded: by this many, and
/// by this many more for each id of the module.
const SPARE_INSTRUCTIONS: usize = 1 << 16;
const INSTRUCTIONS_FOR_EACH_ID: usize = 32;

/// How a copy of a function gets one of the original's parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    /// From its own parameter at this position.
    Parameter(usize),
    /// It is a global or a constant.
    Fixed(ValueId),
    Computed(Op, TypeId, Vec<Source>),
}

struct Specializer {
    originals: FxHashMap<FunctionId, Function>,
    copies: FxHashMap<(FunctionId, Vec<Source>), FunctionId>,
    /// Copies whose own calls have not been looked at.
    fresh: Vec<Function>,
    /// How many more instructions may be copied.
    budget: usize,
}

pub(super) fn run(module: &mut Module) -> Result {
    if module.functions.len() == 1 || !needs_copies(module) {
        return Ok(());
    }
    let originals = module.functions.iter().map(|function| (function.id, function.clone())).collect();
    let budget = SPARE_INSTRUCTIONS + INSTRUCTIONS_FOR_EACH_ID * module.bound() as usize;
    let mut specializer = Specializer { originals, copies: FxHashMap::default(), fresh: Vec::new(), budget };
    let functions = std::mem::take(&mut module.functions);
    let is_callable = |function: &Function| {
        function.params.iter().all(|&id| !module.is_reference(id) || is_local_pointer(module, id))
    };
    module.functions = functions.into_iter().filter(is_callable).collect_vec();
    let mut done = Vec::new();
    while !module.functions.is_empty() {
        module.rewrite(|b, inst| match inst.view() {
            View::AccessChain { .. } => Ok(pointers::flatten(b, inst)),
            View::Call { callee, .. } => specializer.call(b, callee, inst),
            _ => Ok(Rewrite::Keep),
        })?;
        done.append(&mut module.functions);
        module.functions = std::mem::take(&mut specializer.fresh);
    }
    module.functions = done;
    module.sort_functions().map_err(|_| module.invalid(Line::default(), "it is recursive"))
}

fn is_local_pointer(module: &Module, value: ValueId) -> bool {
    module.class_of(value) == Some(StorageClass::Function)
}

fn needs_copies(module: &Module) -> bool {
    let producers = module.producers();
    let is_plain = |args: &[ValueId], index: usize| {
        let arg = args[index];
        !module.is_reference(arg)
            || is_local_pointer(module, arg) && producers.get(arg).is_none() && !args[..index].contains(&arg)
    };
    module
        .find(|inst| {
            matches!(inst.op, Op::FunctionCall) && !(0..inst.args.len()).all(|index| is_plain(&inst.args, index))
        })
        .is_some()
}

/// Adds what must be passed for `value` to `args`.
fn source_of(b: &Builder<'_>, value: ValueId, is_operand: bool, args: &mut Vec<ValueId>) -> Source {
    if b.as_global(value).is_some() || is_operand && b.as_constant(value).is_some() {
        return Source::Fixed(value);
    }
    if let (true, Some(inst)) = (b.is_reference(value), b.producer(value)) {
        let operands = inst.args.iter().map(|&operand| source_of(b, operand, true, args)).collect_vec();
        return Source::Computed(inst.op, inst.ty, operands);
    }
    let known = args.iter().position(|&arg| arg == value && (is_operand || b.is_reference(value)));
    Source::Parameter(known.unwrap_or_else(|| {
        args.push(value);
        args.len() - 1
    }))
}

impl Specializer {
    fn call(&mut self, b: &mut Builder<'_>, callee: FunctionId, call: &mut Inst) -> Result<Rewrite> {
        let mut args = Vec::new();
        let sources = call.args.iter().map(|&arg| source_of(b, arg, false, &mut args)).collect_vec();
        if sources.iter().enumerate().all(|(position, source)| *source == Source::Parameter(position)) {
            return Ok(Rewrite::Keep);
        }
        let key = (callee, sources);
        if !self.copies.contains_key(&key) {
            let copy = copy(b, &self.originals[&callee], &key.1, &args);
            self.budget = self.budget.saturating_sub(copy.blocks.iter().map(|block| block.insts.len()).sum());
            if self.budget == 0 {
                let feature = "calls that pass this many different resources";
                return Err(b.refuse_everywhere(call.line, feature, "index an array of resources instead"));
            }
            self.copies.insert(key.clone(), copy.id);
            self.fresh.push(copy);
        }
        (call.callee, call.args) = (Some(self.copies[&key]), args.into());
        Ok(Rewrite::Keep)
    }
}

fn copy(module: &mut Module, original: &Function, sources: &[Source], args: &[ValueId]) -> Function {
    let mut copy = original.clone();
    copy.params = args.iter().map(|&arg| module.new_value(module.type_of(arg))).collect_vec();
    let mut renamed = FxHashMap::default();
    let mut prologue = Vec::new();
    for (&param, source) in original.params.iter().zip(sources) {
        let value = follow(module, source, &copy.params, original.line(), &mut prologue);
        module.inherit_name(value, param);
        renamed.insert(param, value);
    }
    let mut labels = FxHashMap::default();
    let mut renew = |module: &mut Module, value: &mut ValueId| {
        let new = module.new_value(module.type_of(*value));
        module.inherit_name(new, *value);
        renamed.insert(std::mem::replace(value, new), new);
    };
    for block in &mut copy.blocks {
        for result in block.insts.iter_mut().filter_map(|inst| inst.id.as_mut()) {
            renew(module, result);
        }
        let label = module.new_block();
        labels.insert(std::mem::replace(&mut block.label, label), label);
    }
    for variable in &mut copy.variables {
        renew(module, variable);
    }
    copy.id = module.new_function();
    module.set_name(copy.id, module.name(original.id).cloned());
    for inst in copy.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        for arg in &mut inst.args {
            *arg = *renamed.get(arg).unwrap_or(arg);
        }
        for label in &mut inst.blocks {
            *label = labels[label];
        }
    }
    copy.blocks[0].insts.splice(0..0, prologue);
    copy
}

fn follow(module: &mut Module, source: &Source, params: &[ValueId], line: Line, insts: &mut Vec<Inst>) -> ValueId {
    match *source {
        Source::Parameter(position) => params[position],
        Source::Fixed(id) => id,
        Source::Computed(op, ty, ref operands) => {
            let args = operands.iter().map(|operand| follow(module, operand, params, line, insts)).collect_vec();
            let id = module.new_value(ty);
            insts.push(Inst { id: Some(id), ..Inst::operation(op, ty, &args, &[], line) });
            id
        }
    }
}
