//! Copies a function for each set of resources and globals that it is called with.
//!
//! Afterwards a pointer parameter is always a whole local variable that no other parameter
//! aliases, as WGSL demands, and every use of a resource leads back to its declaration.

use rustc_hash::FxHashMap;

use super::{Result, pointers};
use crate::compiler::ir::{Builder, Function, Id, Inst, Line, Module, NONE, Op, Rewrite, StorageClass};

/// Copies multiply with each level of calls, so their total is bounded.
const MAX_COPIED_INSTRUCTIONS: usize = 1 << 21;

/// How a copy of a function gets one of the original's parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Recipe {
    /// From its own parameter at this position.
    Parameter(usize),
    /// It is a global or a constant.
    Fixed(Id),
    Computed(Op, Id, Vec<Recipe>),
}

struct Specializer {
    originals: FxHashMap<Id, Function>,
    copies: FxHashMap<(Id, Vec<Recipe>), Id>,
    /// Copies whose own calls have not been looked at.
    fresh: Vec<Function>,
    copied_instructions: usize,
}

pub(super) fn run(module: &mut Module) -> Result {
    if module.functions.len() == 1 || !needs_copies(module) {
        return Ok(());
    }
    let originals = module.functions.iter().map(|function| (function.id, function.clone())).collect();
    let mut specializer =
        Specializer { originals, copies: FxHashMap::default(), fresh: Vec::new(), copied_instructions: 0 };
    let functions = std::mem::take(&mut module.functions);
    let is_callable = |function: &Function| {
        function.params.iter().all(|&id| !module.is_reference(id) || is_local_pointer(module, id))
    };
    module.functions = functions.into_iter().filter(is_callable).collect();
    let mut done = Vec::new();
    while !module.functions.is_empty() {
        module.rewrite(|b, inst| match inst.op {
            Op::AccessChain => Ok(pointers::flatten(b, inst)),
            Op::FunctionCall => specializer.call(b, inst),
            _ => Ok(Rewrite::Keep),
        })?;
        done.append(&mut module.functions);
        module.functions = std::mem::take(&mut specializer.fresh);
    }
    module.functions = done;
    module.sort_functions().map_err(|_| module.invalid(Line::default(), "it is recursive"))
}

fn is_local_pointer(module: &Module, value: Id) -> bool {
    module.class_of(value) == Some(StorageClass::Function)
}

fn needs_copies(module: &Module) -> bool {
    let producers = module.producers();
    let is_plain = |args: &[Id], index: usize| {
        let arg = args[index];
        !module.is_reference(arg)
            || is_local_pointer(module, arg) && producers.get(arg).is_none() && !args[..index].contains(&arg)
    };
    module
        .find(|inst| {
            matches!(inst.op, Op::FunctionCall) && !(1..inst.args.len()).all(|index| is_plain(&inst.args, index))
        })
        .is_some()
}

/// Adds what must be passed for `value` to `args`.
fn recipe(b: &Builder<'_>, value: Id, is_operand: bool, args: &mut Vec<Id>) -> Recipe {
    if b.as_global(value).is_some() || is_operand && b.as_constant(value).is_some() {
        return Recipe::Fixed(value);
    }
    if let (true, Some(inst)) = (b.is_reference(value), b.producer(value)) {
        let operands = inst.args.iter().map(|&operand| recipe(b, operand, true, args)).collect();
        return Recipe::Computed(inst.op, inst.ty, operands);
    }
    let known = args.iter().position(|&arg| arg == value && (is_operand || b.is_reference(value)));
    Recipe::Parameter(known.unwrap_or_else(|| {
        args.push(value);
        args.len() - 1
    }))
}

impl Specializer {
    fn call(&mut self, b: &mut Builder<'_>, call: &mut Inst) -> Result<Rewrite> {
        let mut args = Vec::new();
        let recipes = call.args[1..].iter().map(|&arg| recipe(b, arg, false, &mut args)).collect::<Vec<_>>();
        if recipes.iter().enumerate().all(|(position, recipe)| *recipe == Recipe::Parameter(position)) {
            return Ok(Rewrite::Keep);
        }
        let key = (call.args[0], recipes);
        if !self.copies.contains_key(&key) {
            let copy = copy(b, &self.originals[&key.0], &key.1, &args);
            self.copied_instructions += copy.blocks.iter().map(|block| block.insts.len()).sum::<usize>();
            if self.copied_instructions > MAX_COPIED_INSTRUCTIONS {
                let feature = "calls that pass this many different resources";
                return Err(b.refuse_everywhere(call.line, feature, "index an array of resources instead"));
            }
            self.copies.insert(key.clone(), copy.id);
            self.fresh.push(copy);
        }
        call.args = [vec![self.copies[&key]], args].concat();
        Ok(Rewrite::Keep)
    }
}

fn copy(module: &mut Module, original: &Function, recipes: &[Recipe], args: &[Id]) -> Function {
    let mut copy = original.clone();
    copy.params = args.iter().map(|&arg| module.new_id(module.type_of(arg))).collect();
    let mut renamed = FxHashMap::default();
    let mut prologue = Vec::new();
    for (&param, recipe) in original.params.iter().zip(recipes) {
        let value = follow(module, recipe, &copy.params, original.line(), &mut prologue);
        module.inherit_name(value, param);
        renamed.insert(param, value);
    }
    let blocks = copy
        .blocks
        .iter_mut()
        .flat_map(|block| block.insts.iter_mut().map(|inst| &mut inst.id).chain([&mut block.label]));
    for id in blocks.chain(&mut copy.variables).chain([&mut copy.id]).filter(|id| **id != NONE) {
        let new = module.new_id(module.type_of(*id));
        module.inherit_name(new, *id);
        renamed.insert(std::mem::replace(id, new), new);
    }
    for arg in copy.blocks.iter_mut().flat_map(|block| &mut block.insts).flat_map(|inst| &mut inst.args) {
        *arg = *renamed.get(arg).unwrap_or(arg);
    }
    copy.blocks[0].insts.splice(0..0, prologue);
    copy
}

fn follow(module: &mut Module, recipe: &Recipe, params: &[Id], line: Line, insts: &mut Vec<Inst>) -> Id {
    match *recipe {
        Recipe::Parameter(position) => params[position],
        Recipe::Fixed(id) => id,
        Recipe::Computed(op, ty, ref operands) => {
            let args = operands.iter().map(|operand| follow(module, operand, params, line, insts)).collect();
            let id = module.new_id(ty);
            insts.push(Inst { op, ty, id, args, literals: Vec::new(), line });
            id
        }
    }
}
