//! What naga's validator lets through, and only the types in its module can show.

use naga::valid::FunctionInfo;
use naga::{AddressSpace, ArraySize, BinaryOperator, Expression, Handle, Span, Statement, TypeInner};

use crate::compiler::read::wgsl::lower::visit;
use crate::compiler::read::wgsl::syntax::{Fault, Tree};
use crate::compiler::read::wgsl::validate::Valid;

const MAX_ARRAY_LENGTH: u32 = 65_535;

/// `tree` is that of the text which naga has read.
pub(in crate::compiler::read::wgsl) fn check(tree: &Tree, Valid { module, info, .. }: &Valid) -> Result<(), Fault> {
    let start = |span: Span| span.to_range().map_or(0, |range| range.start);
    for (handle, expression) in module.global_expressions.iter() {
        let scalar = |operand: Handle<Expression>| info[operand].inner_with(&module.types).scalar();
        if let Expression::Binary { op, left, right } = *expression
            && !matches!(op, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight)
            && scalar(left) != scalar(right)
        {
            let fault = Fault::new(start(module.global_expressions.get_span(handle)), "the operands differ in type");
            return Err(fault.help("convert one of them"));
        }
    }
    for (handle, variable) in module.global_variables.iter() {
        if !matches!(variable.space, AddressSpace::Storage { .. }) && has_long_array(module, variable.ty) {
            let message = format!("browsers take an array of more than {MAX_ARRAY_LENGTH} elements only in storage");
            return Err(Fault::new(start(module.global_variables.get_span(handle)), message));
        }
    }
    if !module.types.iter().any(|(_, ty)| matches!(ty.inner, TypeInner::Atomic(_))) {
        return Ok(());
    }
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entry_points = module.entry_points.iter().enumerate();
    for (function, info) in functions.chain(entry_points.map(|(index, it)| (&it.function, info.get_entry_point(index))))
    {
        for span in atomic_accesses(module, function, info) {
            // To naga, `atomicLoad` and `atomicStore` are a plain load and store.
            let text = &tree.code[start(span)..];
            if !text.starts_with("atomicLoad") && !text.starts_with("atomicStore") {
                let fault = Fault::new(start(span), "an atomic cannot be read or assigned directly");
                return Err(fault.help("use `atomicLoad` or `atomicStore`"));
            }
        }
    }
    Ok(())
}

fn has_long_array(module: &naga::Module, ty: Handle<naga::Type>) -> bool {
    match module.types[ty].inner {
        TypeInner::Array { size: ArraySize::Constant(len), .. } if len.get() > MAX_ARRAY_LENGTH => true,
        TypeInner::Array { base, .. } => has_long_array(module, base),
        TypeInner::Struct { ref members, .. } => members.iter().any(|member| has_long_array(module, member.ty)),
        _ => false,
    }
}

fn atomic_accesses(module: &naga::Module, function: &naga::Function, info: &FunctionInfo) -> Vec<Span> {
    let is_atomic =
        |pointer: Handle<Expression>| info[pointer].ty.inner_with(&module.types).is_atomic_pointer(&module.types);
    let mut spans = Vec::new();
    for (handle, expression) in function.expressions.iter() {
        if matches!(*expression, Expression::Load { pointer } if is_atomic(pointer)) {
            spans.push(function.expressions.get_span(handle));
        }
    }
    visit(&function.body, &mut |statement, span| {
        if matches!(*statement, Statement::Store { pointer, .. } if is_atomic(pointer)) {
            spans.push(span);
        }
    });
    spans.retain(Span::is_defined);
    spans
}
