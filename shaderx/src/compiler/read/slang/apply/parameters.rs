//! Copies an `out` or `inout` argument in and out, as the language says, where the compiler's pointer
//! would let the callee see it change under another name.
//!
//! ```text
//! static int g; int bump(inout int x) { x++; return g; }
//! bump(g)    ->    copy = g; bump(copy); g = copy;
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::Diagnostic;
use crate::compiler::ir::{FunctionId, Global, Module, Rewrite, StorageClass, Type, ValueId, View};

pub(super) fn apply(module: &mut Module) -> Result<(), Diagnostic> {
    let mut globals_of: FxHashMap<FunctionId, FxHashSet<ValueId>> = FxHashMap::default();
    for function in
        module.functions.iter().filter(|own| own.params.iter().any(|&param| module.class_of(param).is_some()))
    {
        let globals = globals_of.entry(function.id).or_default();
        for reached in module.reachable(function.id) {
            reached.visit(|inst| globals.extend(inst.args.iter().filter(|&&arg| module.as_global(arg).is_some())));
        }
    }
    if globals_of.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let View::Call { callee, arguments } = inst.view() else { return Ok(Rewrite::Keep) };
        let Some(globals) = globals_of.get(&callee) else { return Ok(Rewrite::Keep) };
        let root_of = |&argument: &ValueId| b.class_of(argument).map(|_| b.root(argument));
        let roots: Vec<Option<ValueId>> = arguments.iter().map(root_of).collect();
        let (mut arguments, mut copies) = (arguments.to_vec(), Vec::new());
        for (index, root) in roots.iter().enumerate() {
            let Some(root) = root else { continue };
            let is_shared = globals.contains(root) || roots.iter().flatten().filter(|&other| other == root).count() > 1;
            let (pointer, ty) = (arguments[index], b.pointee(arguments[index]));
            let copy = match b.class_of(pointer) {
                _ if !is_shared || b.contains_type(ty, |part| matches!(part, Type::RayQuery)) => continue,
                Some(StorageClass::Function) => b.variable(ty),
                Some(StorageClass::Private) => b.add_global(None, Global::new(StorageClass::Private, ty)),
                _ => continue,
            };
            let value = b.load(pointer);
            b.store(copy, value);
            arguments[index] = copy;
            copies.push((copy, pointer));
        }
        if copies.is_empty() {
            return Ok(Rewrite::Keep);
        }
        let result = b.emit_copy(inst, arguments);
        for (copy, pointer) in copies {
            let value = b.load(copy);
            b.store(pointer, value);
        }
        Ok(result.map_or(Rewrite::Remove, Rewrite::Replace))
    })
}
