//! Follows the uses of variables that get another type, and converts values between the two.

use rustc_hash::FxHashMap;

use super::{Builder, Inst, Module, Op, Rewrite, Type, TypeId, ValueId, View, Wrapper};
use crate::compiler::Diagnostic;
use crate::layout::{Major, Scalar};

/// A pointer, as its variable and all its indices.
#[derive(Clone)]
pub(crate) struct Path {
    pub variable: ValueId,
    pub indices: Vec<ValueId>,
}

impl Module {
    /// Takes out the access chains into these variables, and shows `on_use` each other instruction
    /// that has such a pointer, with the pointer and its path.
    pub fn follow_pointers(
        &mut self,
        variables: impl IntoIterator<Item = ValueId>,
        mut on_use: impl FnMut(&mut Builder<'_>, &mut Inst, ValueId, &Path) -> Result<Rewrite, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut paths: FxHashMap<ValueId, Path> =
            variables.into_iter().map(|variable| (variable, Path { variable, indices: Vec::new() })).collect();
        if paths.is_empty() {
            return Ok(());
        }
        self.rewrite(|b, inst| {
            let mut pointers = inst.args.iter().filter(|&arg| paths.contains_key(arg));
            let Some(&pointer) = pointers.next() else { return Ok(Rewrite::Keep) };
            if pointers.next().is_some() {
                let help = "branch, and use each buffer in its own arm";
                return Err(b.refuse_everywhere(inst.line, "a choice between buffers at run time", help));
            }
            let indices = match inst.view() {
                View::AccessChain { indices, .. } => indices,
                _ if inst.op == Op::CopyObject => &[],
                _ => return on_use(b, inst, pointer, &paths[&pointer]),
            };
            let mut path = paths[&pointer].clone();
            path.indices.extend(indices);
            paths.insert(inst.result(), path);
            Ok(Rewrite::Remove)
        })
    }

    /// The type inside arrays replaced by `inner`.
    pub fn with_innermost(&mut self, ty: TypeId, inner: TypeId) -> TypeId {
        let Type::Array { element, len, stride } = self.ty(ty) else { return inner };
        let element = self.with_innermost(element, inner);
        self.intern(Type::Array { element, len, stride })
    }

    /// How many arrays a type is inside.
    pub fn array_depth(&self, ty: TypeId) -> usize {
        match self.ty(ty) {
            Type::Array { element, .. } => 1 + self.array_depth(element),
            _ => 0,
        }
    }

    fn wrapper_of(&self, ty: TypeId) -> Option<Wrapper> {
        if matches!(self.ty(ty), Type::Struct(_)) { self.structure(ty).wrapper } else { None }
    }
}

impl Inst {
    /// Puts `new` in the place of each operand `old`.
    pub fn substitute(&mut self, old: ValueId, new: ValueId) {
        for arg in self.args.iter_mut().filter(|arg| **arg == old) {
            *arg = new;
        }
    }
}

impl Builder<'_> {
    /// The same data as another type: with another layout or signedness, with or without wrappers,
    /// a number for a boolean, or a struct of some of the members.
    pub fn convert(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let from = self.type_of(value);
        match (self.ty(from), self.wrapper_of(from), self.ty(ty), self.wrapper_of(ty)) {
            _ if from == ty => value,
            (Type::Numeric(..), _, Type::Numeric(Scalar::Bool, _), _) => self.compare_with(Op::INotEqual, value, 0),
            (Type::Numeric(Scalar::Bool, _), _, Type::Numeric(..), _) => {
                let (one, zero) = (self.splat(ty, 1), self.zero(ty));
                self.select(value, one, zero)
            }
            (Type::Numeric(..), _, Type::Numeric(scalar, _), _) => self.resize(value, scalar),
            _ if self.match_logically(from, ty) => self.op(Op::CopyLogical, ty, &[value]),
            // The source's rows are the IR's columns.
            (_, Some(Wrapper::Matrix(Major::Column)), Type::Matrix { scalar, columns, rows }, _) => {
                let (vectors, transposed) = (self.extract(value, 0), self.matrix(scalar, rows, columns));
                let transposed = self.convert(vectors, transposed);
                self.op(Op::Transpose, ty, &[transposed])
            }
            (Type::Matrix { scalar, columns, rows }, _, _, Some(Wrapper::Matrix(Major::Column))) => {
                let transposed = self.matrix(scalar, rows, columns);
                let transposed = self.op(Op::Transpose, transposed, &[value]);
                self.wrap(transposed, ty)
            }
            (_, Some(_), _, None) => {
                let inner = self.extract(value, 0);
                self.convert(inner, ty)
            }
            (_, None, _, Some(_)) => self.wrap(value, ty),
            _ => self.convert_parts(value, ty),
        }
    }

    fn wrap(&mut self, value: ValueId, wrapper: TypeId) -> ValueId {
        let inner = self.convert(value, self.members(wrapper)[0].ty);
        self.construct(wrapper, &[inner])
    }

    fn convert_parts(&mut self, value: ValueId, ty: TypeId) -> ValueId {
        let from = self.type_of(value);
        let mut parts = Vec::new();
        for index in 0..self.part_count(ty).unwrap_or(0) {
            let name = self.members(ty).get(index as usize).map(|member| &member.name);
            let by_name = (0..).zip(self.members(from)).find(|(_, member)| Some(&member.name) == name);
            let source = by_name.map_or(index, |(source, _)| source);
            let part = self.extract(value, source);
            parts.push(self.convert(part, self.element(ty, index)));
        }
        self.construct(ty, &parts)
    }
}
