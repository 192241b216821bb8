//! Refuses the types and constants that a short text can make enormous, by doubling them at each declaration.
//! naga and the passes would walk or copy every part.

use rustc_hash::FxHashMap;

use super::evaluate::Constants;
use super::syntax::{ExprId, ExprKind, Fault, Meaning, Tree, VariableKind};
use crate::compiler::system::limits;

const MAX_SCALARS: u64 = 1 << 18;
const MAX_MEMBERS: u64 = 1 << 16;
const MAX_TYPE_DEPTH: u64 = 64;

/// Bounds on the size of a type or a constant. A vector or matrix counts as one scalar.
#[derive(Clone, Copy)]
struct Size {
    scalars: u64,
    /// An array has those of one element.
    members: u64,
    depth: u64,
}

const ONE: Size = Size { scalars: 1, members: 1, depth: 0 };

struct Measurer<'t> {
    tree: &'t Tree,
    constants: &'t Constants,
    sizes: FxHashMap<ExprId, Size>,
    struct_sizes: FxHashMap<usize, Size>,
    /// How many declarations are being measured, each for the one before.
    depth: usize,
}

pub(super) fn check(tree: &Tree, constants: &Constants) -> Result<(), Fault> {
    let mut measurer =
        Measurer { tree, constants, sizes: FxHashMap::default(), struct_sizes: FxHashMap::default(), depth: 0 };
    for position in 0..tree.structs.len() {
        measurer.structure(position)?;
    }
    for expression in tree.expressions() {
        match &tree[expression].kind {
            ExprKind::Call { callee, .. } if is_aggregate(tree, *callee) => _ = measurer.size(expression)?,
            ExprKind::Name { template, .. } if !template.is_empty() => _ = measurer.size(expression)?,
            _ => {}
        }
    }
    Ok(())
}

fn is_aggregate(tree: &Tree, ty: ExprId) -> bool {
    !tree.members(ty).is_empty() || matches!(tree.predeclared(ty), Some(("array", _)))
}

fn check_type(size: Size, offset: usize) -> Result<Size, Fault> {
    if size.depth <= MAX_TYPE_DEPTH && size.members <= MAX_MEMBERS {
        return Ok(size);
    }
    let message =
        format!("the type nests more than {MAX_TYPE_DEPTH} deep, or has more than {MAX_MEMBERS} members in all");
    Err(Fault::new(offset, message).help("use arrays, or a flatter struct"))
}

impl Measurer<'_> {
    fn size(&mut self, expression: ExprId) -> Result<Size, Fault> {
        if let Some(&size) = self.sizes.get(&expression) {
            return Ok(size);
        }
        if self.depth > limits::WGSL_DEPTH {
            let message = format!("declarations refer to each other more than {} deep", limits::WGSL_DEPTH);
            return Err(Fault::new(self.tree[expression].span.start, message));
        }
        // This is what a cycle finds, which naga then refuses.
        self.sizes.insert(expression, ONE);
        self.depth += 1;
        let size = self.measure(expression)?;
        self.depth -= 1;
        self.sizes.insert(expression, size);
        Ok(size)
    }

    fn sum(&mut self, parts: impl IntoIterator<Item = ExprId>) -> Result<Size, Fault> {
        let mut sum = Size { scalars: 0, members: 0, depth: 1 };
        for part in parts {
            let size = self.size(part)?;
            sum.scalars = sum.scalars.saturating_add(size.scalars);
            sum.members = sum.members.saturating_add(size.members);
            sum.depth = sum.depth.max(size.depth + 1);
        }
        Ok(sum)
    }

    fn structure(&mut self, position: usize) -> Result<Size, Fault> {
        if let Some(&size) = self.struct_sizes.get(&position) {
            return Ok(size);
        }
        let (tree, declared) = (self.tree, &self.tree.structs[position]);
        let size = self.sum(declared.members.iter().filter_map(|&member| tree[member].ty))?;
        self.struct_sizes.insert(position, size);
        check_type(size, declared.name.start)
    }

    fn measure(&mut self, expression: ExprId) -> Result<Size, Fault> {
        let (tree, start) = (self.tree, self.tree[expression].span.start);
        match tree[expression].kind {
            ExprKind::Name { meaning: Meaning::Struct(position), .. } => self.structure(position),
            ExprKind::Name { meaning: Meaning::Alias(ty), .. } | ExprKind::Parentheses(ty) => self.size(ty),
            ExprKind::Name { meaning: Meaning::Variable(variable), .. } => match tree[variable].value {
                Some(value) if tree[variable].kind == VariableKind::Const => self.size(value),
                _ => Ok(ONE),
            },
            ExprKind::Name { .. } => {
                let Some(("array", &[element, ref len @ ..])) = tree.predeclared(expression) else { return Ok(ONE) };
                let len = len.first().and_then(|&len| self.constants.value(len)?.scalar().ok());
                let size = self.sum([element])?;
                let scalars = size.scalars.saturating_mul(len.map_or(1, |len| len.to_f64() as u64));
                check_type(Size { scalars, ..size }, start)
            }
            ExprKind::Call { callee, ref arguments } if is_aggregate(tree, callee) => {
                let size = if arguments.is_empty() { self.size(callee)? } else { self.sum(arguments.iter().copied())? };
                if size.scalars > MAX_SCALARS {
                    let message = format!("the constant has more than the limit of {MAX_SCALARS} elements");
                    return Err(Fault::new(start, message).help("put the data in a buffer"));
                }
                check_type(Size { members: 1, ..size }, start)
            }
            ExprKind::Index { index, .. } if self.constants.value(index).is_none() => Ok(ONE),
            ExprKind::Index { base, .. } | ExprKind::Member { base, .. } => match self.constants.value(expression) {
                Some(value) => Ok(Size { scalars: value.size() as u64, ..ONE }),
                None => Ok(Size { scalars: self.size(base)?.scalars, ..ONE }),
            },
            _ => Ok(ONE),
        }
    }
}
