//! Lowers a module that naga has validated to the IR.
//!
//! The result has SPIR-V's meaning: an index may be out of range and a divisor zero. The passes
//! `bounds` and `defined-arithmetic` then add what WGSL promises beyond that.

mod access;
mod atomics;
mod expressions;
mod globals;
mod images;
mod interface;
mod math;
mod operators;
mod ray_queries;
mod statements;
mod static_uses;
mod subgroups;
mod types;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Arena, Expression, Handle, Span};

pub(super) use self::expressions::literal_value;
pub(super) use self::globals::override_ids;
use self::statements::Jumps;
pub(super) use self::statements::visit;
pub(super) use self::types::scalar;
use super::text::Text;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{BlockId, Builder, Function, FunctionId, Module, Type, TypeId, ValueId};

pub(super) struct Lowered {
    pub module: Module,
    /// Why Metal cannot have the module. The WGSL target does not need what is lacking.
    pub metal_refusal: Option<Diagnostic>,
}

struct Lowerer<'a> {
    b: Builder<'a>,
    source: &'a naga::Module,
    info: &'a ModuleInfo,
    text: &'a Text,
    // These five are indexed by naga's handles.
    types: Vec<Option<TypeId>>,
    overrides: Vec<Option<ValueId>>,
    module_values: Vec<ValueId>,
    globals: Vec<ValueId>,
    functions: Vec<Option<FunctionId>>,
    override_ids: Vec<u32>,
    /// The functions that are called and not lowered yet.
    waiting: Vec<(Handle<naga::Function>, FunctionId)>,
    body: Body<'a>,
    refusal: Option<Diagnostic>,
    metal_refusal: Option<Diagnostic>,
}

/// What is known of the function being lowered, or at first of the module's own expressions.
struct Body<'a> {
    expressions: &'a Arena<Expression>,
    /// The function, unless this is module scope.
    function: Option<(&'a naga::Function, &'a FunctionInfo)>,
    /// By the expression's handle.
    slots: Vec<Slot>,
    arguments: Vec<ValueId>,
    variables: Vec<ValueId>,
    /// In an entry point, where each part of its result is stored.
    outputs: Option<Vec<ValueId>>,
    jumps: Jumps,
}

/// What an expression has become.
#[derive(Clone, Copy, Default)]
struct Slot {
    value: Option<ValueId>,
    /// For a pointer, the access chain that was last made for it, and the block that has it.
    chain: Option<(BlockId, ValueId)>,
    /// It is an array or matrix with an index that is not constant, which only memory can have.
    is_indexed: bool,
    /// Where such a value is kept.
    copy: Option<ValueId>,
}

pub(super) fn lower(source: &naga::Module, info: &ModuleInfo, text: &Text) -> Result<Lowered, Diagnostic> {
    let mut module = Module::new(text.sources().clone());
    // With labels, access chains and what the passes add, there are about two ids for each expression.
    let functions = source.functions.iter().map(|(_, it)| it).chain(source.entry_points.iter().map(|it| &it.function));
    module.reserve(2 * functions.map(|function| function.expressions.len()).sum::<usize>());
    let void = module.intern(Type::Void);
    let scratch = Function::empty(module.new_function(), void);
    let mut lowerer = Lowerer {
        b: Builder::new(&mut module, scratch),
        source,
        info,
        text,
        types: vec![None; source.types.len()],
        overrides: vec![None; source.overrides.len()],
        module_values: Vec::new(),
        globals: Vec::new(),
        functions: vec![None; source.functions.len()],
        override_ids: override_ids(source),
        waiting: Vec::new(),
        body: Body::new(&source.global_expressions, None),
        refusal: None,
        metal_refusal: None,
    };
    lowerer.check_types()?;
    lowerer.module_scope();
    for (index, entry) in source.entry_points.iter().enumerate() {
        lowerer.entry_point(entry, info.get_entry_point(index))?;
    }
    while let Some((handle, id)) = lowerer.waiting.pop() {
        lowerer.function(handle, id);
    }
    let Lowerer { refusal, metal_refusal, .. } = lowerer;
    if let Some(refusal) = refusal {
        return Err(refusal);
    }
    module.verify()?;
    Ok(Lowered { module, metal_refusal })
}

impl<'a> Body<'a> {
    fn new(expressions: &'a Arena<Expression>, function: Option<(&'a naga::Function, &'a FunctionInfo)>) -> Self {
        let mut slots = vec![Slot::default(); expressions.len()];
        for (_, expression) in expressions.iter() {
            if let Expression::Access { base, .. } = expression {
                slots[base.index()].is_indexed = true;
            }
        }
        Self {
            expressions,
            function,
            slots,
            arguments: Vec::new(),
            variables: Vec::new(),
            outputs: None,
            jumps: Jumps::default(),
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Makes `span` the place of the instructions that follow, if naga knows it.
    fn go_to(&mut self, span: Span) {
        if let Some(range) = span.to_range() {
            self.b.line = self.text.line_at(range.start);
        }
    }

    /// Notes that no target has what the current line uses. Lowering goes on, and fails at its end.
    fn refuse(&mut self, feature: &str) {
        if self.refusal.is_none() {
            self.refusal = Some(self.b.refuse_everywhere(self.b.line, feature, "do without the extension that has it"));
        }
    }

    /// The id of a function, which is lowered later if this is its first call.
    fn callee(&mut self, handle: Handle<naga::Function>) -> FunctionId {
        if let Some(id) = self.functions[handle.index()] {
            return id;
        }
        let id = self.b.new_function();
        self.functions[handle.index()] = Some(id);
        self.waiting.push((handle, id));
        id
    }

    fn function(&mut self, handle: Handle<naga::Function>, id: FunctionId) {
        let function = &self.source.functions[handle];
        let result = self.result_type(function);
        self.go_to(self.source.functions.get_span(handle));
        self.start_function(Function::empty(id, result), function, &self.info[handle]);
        for argument in &function.arguments {
            let ty = self.parameter_type(argument.ty);
            let param = self.b.new_value(ty);
            self.b.set_name(param, argument.name.as_deref().map(Into::into));
            self.b.function.params.push(param);
            self.body.arguments.push(param);
        }
        self.finish_function(function);
    }

    fn result_type(&mut self, function: &naga::Function) -> TypeId {
        match &function.result {
            Some(result) => self.ty(result.ty),
            None => self.b.intern(Type::Void),
        }
    }

    fn start_function(&mut self, empty: Function, function: &'a naga::Function, info: &'a FunctionInfo) {
        self.b.set_name(empty.id, function.name.as_deref().map(Into::into));
        self.b.function = empty;
        self.body = Body::new(&function.expressions, Some((function, info)));
        let start = self.b.new_block();
        self.b.start_block(start);
    }

    /// Lowers the body, once the arguments have their values, and adds the function to the module.
    fn finish_function(&mut self, function: &naga::Function) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::FunctionArgument(index) = *expression {
                self.define(handle, self.body.arguments[index as usize]);
            }
        }
        self.local_variables(function);
        if self.block(&function.body) {
            self.leave(None);
        }
        self.name_values(function);
        let empty = Function::empty(self.b.function.id, self.b.function.result);
        let lowered = std::mem::replace(&mut self.b.function, empty);
        self.b.functions.push(lowered);
    }

    /// Gives each `let` its name. Constants are shared, and so have none.
    fn name_values(&mut self, function: &naga::Function) {
        for (handle, name) in &function.named_expressions {
            // naga calls every value that is assigned to `_` this. An argument's name is on its parameter or input.
            if name == "phony" || matches!(function.expressions[*handle], Expression::FunctionArgument(_)) {
                continue;
            }
            if let Some(value) = self.body.slots[handle.index()].value
                && self.b.is_local(value)
                && self.b.name(value).is_none()
            {
                self.b.set_name(value, Some(name.as_str().into()));
            }
        }
    }
}
