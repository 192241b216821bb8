//! Keeps a fragment from storing once its `discard` has only set a flag. What leads to a derivative still runs.
//!
//! ```text
//! before: log[i] = 1;                       if atomicAdd(&n, 1) < 9 { }
//! after:  if !is_discarded { log[i] = 1; }  if atomicAdd(&n, select(1, atomicLoad(&n) & 0, is_discarded)) < 9 { }
//! ```

use super::Names;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::wgsl::evaluate::Constants;
use crate::compiler::read::wgsl::rules;
use crate::compiler::read::wgsl::syntax::{
    ExprId, ExprKind, Fault, Function, Span, Statement, StatementKind, Tree, UnaryOperator,
};
use crate::compiler::read::wgsl::text::Edit;

pub(super) fn edits<'t>(
    tree: &'t Tree,
    functions: impl Iterator<Item = &'t Function>,
    flag: String,
    names: Names,
) -> Result<Vec<Edit>, Fault> {
    let mut guards = Guards { tree, constants: None, flag, names, edits: Vec::new(), stores: Vec::new() };
    for function in functions {
        guards.function(function).map_err(|offset| {
            Fault::new(offset, "wgpu cannot keep this store from a fragment that goes on after `discard`").help(
                "take the derivatives and texture samples before the `discard`, \
                 or make the store a statement of its own, such as `let old = atomicMax(&depth, z);`",
            )
        })?;
    }
    Ok(guards.edits)
}

struct Guards<'t> {
    tree: &'t Tree,
    /// Evaluated when they are first needed.
    constants: Option<Constants>,
    flag: String,
    names: Names,
    edits: Vec<Edit>,
    /// The calls that store and have no guard yet, in the function at hand.
    stores: Vec<ExprId>,
}

impl Guards<'_> {
    /// The error is the offset of a store that can have no guard.
    fn function(&mut self, function: &Function) -> Result<(), usize> {
        let tree = self.tree;
        self.stores = function.expressions().filter(|&it| is_storing_call(tree, it)).collect_vec();
        let mut unguarded = None;
        function.body.visit(&mut |statement| {
            if !self.statement(statement) {
                unguarded.get_or_insert(statement.span.start);
            }
        });
        for call in std::mem::take(&mut self.stores) {
            if self.neutralize(call).is_none() {
                unguarded.get_or_insert(tree[call].span.start);
            }
        }
        unguarded.map_or(Ok(()), Err)
    }

    /// Gives an atomic inside an expression an operand that changes nothing.
    fn neutralize(&mut self, call: ExprId) -> Option<()> {
        let (tree, span) = (self.tree, self.tree[call].span);
        let (name, &[ref repeated @ .., value]) = tree.built_in_call(call)? else { return None };
        let overlaps = |edit: &Edit| edit.span.start < span.end && span.start < edit.span.end;
        if self.edits.iter().any(overlaps) || repeated.iter().any(|&it| self.has_effect(it)) {
            return None;
        }
        // The load gives the zero its type.
        let zero = format!("atomicLoad({}) & 0", tree.text_of(*repeated.first()?));
        let neutral = match (name, repeated) {
            ("atomicAdd" | "atomicSub" | "atomicOr" | "atomicXor", _) => zero,
            ("atomicAnd", _) => format!("~({zero})"),
            ("atomicCompareExchangeWeak", &[_, expected]) => format!("({zero}) | ({})", tree.text_of(expected)),
            _ => return None,
        };
        self.edits.push(Edit::insert(tree[value].span.start, "select("));
        self.edits.push(Edit::insert(tree[value].span.end, format!(", {neutral}, {})", self.flag)));
        Some(())
    }

    /// Returns whether it needs no guard, or has got one.
    fn statement(&mut self, statement: &Statement) -> bool {
        let tree = self.tree;
        // In the head of a `for` there is no room for more.
        let has_room = tree.text(statement.span).ends_with(';');
        match statement.kind {
            StatementKind::Assign { target, value, .. } if is_in_storage(tree, target) => {
                if !has_room {
                    return false;
                }
                if self.has_call(target) || value.is_some_and(|value| self.has_call(value)) {
                    self.guard_assignment(statement, target);
                } else {
                    self.guard_whole(statement);
                }
            }
            _ if !has_room => {}
            StatementKind::Evaluate(call) if is_storing_call(tree, call) && !self.has_call(call) => {
                self.guard_whole(statement);
            }
            StatementKind::Evaluate(call) if is_storing_call(tree, call) => {
                let Hoisted { lets, text } = self.hoist_arguments(call);
                self.edits.push(Edit::replace(statement.span, format!("{{ {lets}if !{} {{ {text}; }} }}", self.flag)));
            }
            StatementKind::Assign { target, value, .. } if !self.has_effect(target) => {
                self.guard_result(statement, value)
            }
            StatementKind::Declare(variable) => self.guard_result(statement, tree[variable].value),
            _ => {}
        }
        true
    }

    fn guard_whole(&mut self, statement: &Statement) {
        let tree = self.tree;
        self.stores.retain(|&call| !statement.span.contains(tree[call].span.start));
        self.edits
            .push(Edit::replace(statement.span, format!("if !{} {{ {} }}", self.flag, tree.text(statement.span))));
    }

    /// `let x = atomicMax(p, 1);` becomes `var old = atomicLoad(p); if !is_discarded { old = atomicMax(p, 1); } let x = old;`
    fn guard_result(&mut self, statement: &Statement, value: Option<ExprId>) {
        let tree = self.tree;
        let Some(call) = value.filter(|&value| is_storing_call(tree, value)) else { return };
        let Some((name, &[pointer, ..])) = tree.built_in_call(call) else { return };
        // The result of the first has a type that cannot be named.
        if name == "atomicCompareExchangeWeak" || self.has_effect(pointer) {
            return;
        }
        let (Hoisted { lets, text }, old) = (self.hoist_arguments(call), self.names.fresh("old"));
        let (flag, pointer) = (&self.flag, tree.text_of(pointer));
        let before = format!("{lets}var {old} = atomicLoad({pointer}); if !{flag} {{ {old} = {text}; }} ");
        self.edits.extend([Edit::insert(statement.span.start, before), Edit::replace(tree[call].span, old)]);
    }

    /// `a[f()] += g();` becomes `{ let i = f(); var v = a[i]; v += g(); if !is_discarded { a[i] = v; } }`
    fn guard_assignment(&mut self, statement: &Statement, target: ExprId) {
        let tree = self.tree;
        let mut indices = Vec::new();
        let mut part = target;
        loop {
            part = match tree[part].kind {
                ExprKind::Index { base, index } => {
                    indices.insert(0, index);
                    base
                }
                ExprKind::Member { base, .. }
                | ExprKind::Parentheses(base)
                | ExprKind::Unary(UnaryOperator::AddressOf | UnaryOperator::Dereference, base) => base,
                _ => break,
            };
        }
        let (Hoisted { lets, text: place }, new) = (self.hoist(target, &indices), self.names.fresh("value"));
        let (flag, rest) = (&self.flag, tree.text(Span::new(tree[target].span.end, statement.span.end)));
        let text = format!("{{ {lets}var {new} = {place}; {new}{rest} if !{flag} {{ {place} = {new}; }} }}");
        self.edits.push(Edit::replace(statement.span, text));
    }

    /// Takes a storing call off the list, with what must still be computed when it is skipped.
    fn hoist_arguments(&mut self, call: ExprId) -> Hoisted {
        self.stores.retain(|&other| other != call);
        let arguments = self.tree.built_in_call(call).map_or(&[][..], |(_, arguments)| arguments);
        let has_call = arguments.iter().any(|&argument| self.has_call(argument));
        self.hoist(call, if has_call { arguments } else { &[] })
    }

    fn hoist(&mut self, whole: ExprId, parts: &[ExprId]) -> Hoisted {
        let tree = self.tree;
        let (mut hoisted, mut copied) = (Hoisted::default(), tree[whole].span.start);
        for &part in parts {
            let is_texture =
                tree.variable(part).is_some_and(|it| match tree[it].ty.and_then(|ty| tree.predeclared(ty)) {
                    Some((name, _)) => name.starts_with("texture_"),
                    None => false,
                });
            if !is_texture && self.constants.get_or_insert_with(|| Constants::of(tree)).known(part).is_none() {
                let name = self.names.fresh("operand");
                hoisted.lets += &format!("let {name} = {}; ", tree.text_of(part));
                hoisted.text.extend([tree.text(Span::new(copied, tree[part].span.start)), &name]);
                copied = tree[part].span.end;
            }
        }
        hoisted.text += tree.text(Span::new(copied, tree[whole].span.end));
        hoisted
    }

    /// Whether it calls something that a discarded fragment must run too.
    fn has_call(&self, expression: ExprId) -> bool {
        let tree = self.tree;
        parts(tree, expression).any(|part| {
            tree.function_call(part).is_some()
                || tree.built_in_call(part).is_some_and(|(name, _)| rules::needs_uniform_flow(name))
        })
    }

    /// Whether it must not be evaluated twice.
    fn has_effect(&self, expression: ExprId) -> bool {
        self.has_call(expression) || parts(self.tree, expression).any(|part| is_storing_call(self.tree, part))
    }
}

/// `let`s for some parts of an expression, and its text with their names.
#[derive(Default)]
struct Hoisted {
    lets: String,
    text: String,
}

fn is_in_storage(tree: &Tree, target: ExprId) -> bool {
    matches!(tree.view(target).and_then(|view| tree.address_space(view.root)), Some(("storage", _)))
}

fn is_storing_call(tree: &Tree, expression: ExprId) -> bool {
    tree.built_in_call(expression).is_some_and(|(name, _)| {
        name == "textureStore"
            || name.starts_with("textureAtomic")
            || name.starts_with("atomic") && name != "atomicLoad"
    })
}

/// An expression and all that is in it, which comes just before it in the tree.
fn parts(tree: &Tree, expression: ExprId) -> impl Iterator<Item = ExprId> {
    let earlier = tree.expressions().take(expression.index() + 1).rev();
    earlier.take_while(move |&part| tree[expression].span.contains(tree[part].span.start))
}
