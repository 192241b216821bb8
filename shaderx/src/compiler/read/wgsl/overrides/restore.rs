//! Finishes in SPIR-V what the placeholders and the extra entry point began.

use naga::{ArraySize, Expression, Handle, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Purpose;
use crate::compiler::ir::{Constant, Id, Inst, Length, Line, Math, Module, NONE, Op, Rewrite, Type};
use crate::compiler::read::wgsl::lines::Lines;
use crate::compiler::{Diagnostic, Target};
use crate::layout::Scalar;

struct Restorer<'a> {
    module: &'a mut Module,
    source: &'a naga::Module,
    lines: &'a Lines,
    /// What stands for each override.
    values: Vec<Id>,
    /// The constants that have no value until the host sets an override.
    unset: FxHashSet<Id>,
    refusal: Option<Diagnostic>,
}

/// Returns Metal's refusal, if it cannot have an expression. The WGSL needs none of this.
pub fn restore(
    module: &mut Module,
    source: &naga::Module,
    lines: &Lines,
    roots: &[(Purpose, Handle<Expression>)],
) -> Result<Option<Diagnostic>, Diagnostic> {
    // The placeholders were written before anything else that can be specialized.
    let values = module.spec_constants[..source.overrides.len()].to_vec();
    let mut restorer = Restorer { module, source, lines, values, unset: FxHashSet::default(), refusal: None };
    let computed = restorer.hoist_extra_entry_point();
    let value_of = |index: usize| computed.get(&index).copied();
    for (index, &(purpose, expression)) in roots.iter().enumerate() {
        if let Purpose::Default(it) = purpose {
            restorer.set_default(it, value_of(index), expression);
        }
    }
    restorer.sort_constants();
    restorer.find_unset();
    restorer.evaluate_defaults();
    for (index, &(purpose, expression)) in roots.iter().enumerate() {
        restorer.put_in_place(purpose, value_of(index), source.global_expressions.get_span(expression));
    }
    restorer.size_arrays()?;
    Ok(restorer.refusal)
}

impl Restorer<'_> {
    fn refuse(&mut self, span: naga::Span, feature: &str, help: &str) {
        let line = self.lines.line_of(span);
        self.refusal.get_or_insert_with(|| self.module.refuse(line, feature, Target::Msl, help));
    }

    /// Removes the extra entry point, and returns each root's constant unless it needs memory or branches.
    fn hoist_extra_entry_point(&mut self) -> FxHashMap<usize, Id> {
        let module = &mut *self.module;
        let entry = module.entry_points.pop().expect("the extra entry point is the last");
        let function = module.functions.remove(module.function_positions()[&entry.function]);
        let (mut constants, mut roots) = (FxHashMap::default(), FxHashMap::default());
        for mut inst in function.blocks.into_iter().flat_map(|block| block.insts) {
            if inst.op == Op::FunctionCall {
                inst = unchecked_division(module, inst);
            }
            let constant = |id: Id| constants.get(&id).copied().or(module.as_constant(id).map(|_| id));
            if inst.op == Op::Store {
                let index = module.name(inst.args[0]).and_then(|name| name.parse::<usize>().ok());
                roots.extend(index.map(|index| (index, constant(inst.args[1]))));
            } else if let (Some(args), false) = (inst.args.iter().map(|&arg| constant(arg)).collect(), inst.id == NONE)
            {
                let derived = Constant::Derived(Inst { id: NONE, args, ..inst }.into());
                constants.insert(inst.id, module.add_spec_constant(inst.ty, derived));
            }
        }
        module.sort_functions().expect("WGSL has no recursion");
        roots.into_iter().filter_map(|(index, value)| Some((index, value?))).collect()
    }

    fn set_default(&mut self, it: Handle<naga::Override>, default: Option<Id>, expression: Handle<Expression>) {
        let placeholder = self.values[it.index()];
        let ty = self.module.type_of(placeholder);
        let default = self.or_refuse(default, ty, self.source.global_expressions.get_span(expression));
        let module = &mut *self.module;
        let Some(&Constant::Override { id, .. }) = module.as_constant(placeholder) else { return };
        if self.source.overrides[it].name.is_none() {
            module.spec_constants.retain(|&constant| constant != placeholder);
            self.values[it.index()] = default;
        } else if let Some(default) = module.bits(default) {
            module.redefine(placeholder, Constant::Override { id, default });
        } else {
            let given = module.add_spec_constant(ty, Constant::Override { id, default: 0 });
            module.set_name(given, module.name(placeholder).cloned());
            let boolean = module.scalar(Scalar::Bool);
            let is_set = module.add_spec_constant(boolean, Constant::IsSet(given));
            let choice = Inst { ty, ..Inst::statement(Op::Select, &[is_set, given, default], Line::default()) };
            module.redefine(placeholder, Constant::Derived(choice.into()));
        }
    }

    fn or_refuse(&mut self, value: Option<Id>, ty: Id, span: naga::Span) -> Id {
        value.unwrap_or_else(|| {
            self.refuse(span, "indexing by an override at module scope", "do it in a function");
            self.module.zero(ty)
        })
    }

    /// Puts each constant after those that it is derived from.
    fn sort_constants(&mut self) {
        let module = &mut *self.module;
        let mut pending: Vec<_> = module.spec_constants.drain(..).rev().map(|constant| (constant, false)).collect();
        let mut seen = FxHashSet::default();
        while let Some((constant, is_ready)) = pending.pop() {
            if is_ready {
                module.spec_constants.push(constant);
            } else if module.is_specializable(constant) && seen.insert(constant) {
                pending.push((constant, true));
                pending.extend(inputs(module, constant).iter().map(|&input| (input, false)));
            }
        }
    }

    fn find_unset(&mut self) {
        let without_default = self.source.overrides.iter().filter(|(_, it)| it.init.is_none());
        self.module.required_constants = without_default.map(|(handle, _)| self.values[handle.index()]).collect();
        self.unset.extend(&self.module.required_constants);
        for &constant in &self.module.spec_constants {
            if inputs(self.module, constant).iter().any(|input| self.unset.contains(input)) {
                self.unset.insert(constant);
            }
        }
    }

    /// If the linker fixes an override whose default is computed, this is the value that it reports.
    fn evaluate_defaults(&mut self) {
        for &value in &self.values {
            if let [is_set, given, _] = *inputs(self.module, value)
                && let Some(Constant::IsSet(_)) = self.module.as_constant(is_set)
                && let Some(&Constant::Override { id, .. }) = self.module.as_constant(given)
                && let Some(default) = self.module.default_value(value)
            {
                self.module.redefine(given, Constant::Override { id, default });
            }
        }
    }

    fn put_in_place(&mut self, purpose: Purpose, value: Option<Id>, span: naga::Span) {
        match purpose {
            Purpose::Default(_) => {}
            Purpose::Initializer(variable) => {
                let variable = self.module.globals[variable.index()];
                let value = self.or_refuse(value, self.module.global(variable).ty, span);
                self.module.edit_global(variable, |global| global.initializer = Some(value));
            }
            Purpose::WorkgroupSize { entry_point, axis } => {
                let size = self.length(value, span);
                self.module.entry_points[entry_point].workgroup_size.iter_mut().for_each(|sizes| sizes[axis] = size);
            }
        }
    }

    /// A length that is computed may be needed at build time, so it must have a value then.
    fn length(&mut self, value: Option<Id>, span: naga::Span) -> Id {
        let is_known = |&value: &Id| {
            let is_computed = matches!(self.module.as_constant(value), Some(Constant::Derived(_)));
            self.module.default_length(value).is_some() && !(is_computed && self.unset.contains(&value))
        };
        value.filter(is_known).unwrap_or_else(|| {
            let feature = "a size that has no positive default in plain integer arithmetic";
            self.refuse(span, feature, "make it an override of its own, with a literal default or none");
            self.module.uint(1)
        })
    }

    /// Gives workgroup arrays their lengths, and keeps their indices within those.
    fn size_arrays(&mut self) -> Result<(), Diagnostic> {
        let mut lengths = FxHashMap::default();
        for (handle, variable) in self.source.global_variables.iter() {
            let id = self.module.globals[handle.index()];
            if let TypeInner::Array { size: ArraySize::Pending(len), .. } = self.source.types[variable.ty].inner
                && let Type::Array { element, stride, .. } = self.module.ty(self.module.global(id).ty)
            {
                let len = self.length(Some(self.values[len.index()]), self.source.global_variables.get_span(handle));
                let length = self.module.index(len).map_or(Length::Constant(len), Length::Fixed);
                let ty = self.module.intern(Type::Array { element, len: length, stride });
                let zero = self.module.zero(ty);
                self.module.edit_global(id, |global| (global.ty, global.initializer) = (ty, Some(zero)));
                lengths.insert(id, len);
            }
        }
        self.module.rewrite(|b, inst| {
            if inst.op == Op::AccessChain
                && let Some(&len) = lengths.get(&inst.args[0])
            {
                let clamp = b.producer(inst.args[1]).filter(|clamp| clamp.math() == Some(Math::UMin));
                let index = clamp.map_or(inst.args[1], |clamp| clamp.args[0]);
                let [index, len] = [index, len].map(|value| b.bitcast(value, Scalar::U32));
                let last = b.binary_with(Op::ISub, len, 1);
                inst.args[1] = b.math(Math::UMin, &[index, last]);
            }
            Ok(Rewrite::Keep)
        })
    }
}

fn inputs(module: &Module, constant: Id) -> &[Id] {
    match module.as_constant(constant) {
        Some(Constant::Derived(inst)) => &inst.args,
        Some(Constant::IsSet(given)) => std::slice::from_ref(given),
        _ => &[],
    }
}

/// naga calls a function to divide, but WebGPU makes no pipeline if an override-expression divides by zero.
fn unchecked_division(module: &Module, call: Inst) -> Inst {
    let is_remainder = module.name(call.args[0]).is_some_and(|name| &**name == "naga_mod");
    let op = match (module.numeric(call.ty).0.is_signed(), is_remainder) {
        (true, false) => Op::SDiv,
        (true, true) => Op::SRem,
        (false, false) => Op::UDiv,
        (false, true) => Op::UMod,
    };
    Inst { op, args: call.args[1..].to_vec(), ..call }
}
