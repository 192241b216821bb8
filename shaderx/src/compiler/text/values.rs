//! The text of values, and when a value needs a name.
//!
//! A value with one use in its own block is written into that use. Until then it is pending, and
//! it gets a name after all if something is about to change the memory that it reads.

use super::{Dialect, Printer, SPARE_BYTES, join};
use crate::compiler::ir::{Id, Inst, Op, Type, ValueId, View};

/// Past these a value gets a name, which keeps lines readable and the targets' parsers shallow.
const MAX_DEPTH: u32 = 16;
const MAX_LENGTH: usize = 160;

pub(crate) const ALL_MEMORY: u64 = u64::MAX;
pub(crate) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    /// A target may take its `<` for the start of a template, if a `>` follows in the same list.
    Less,
    Loose,
    Sum,
    Product,
    Unary,
    Primary,
}

#[derive(Clone)]
pub(crate) struct Expr {
    pub text: String,
    pub precedence: Precedence,
    /// The target's compiler may evaluate it, and then overflow is an error.
    pub is_const: bool,
    /// It has no name, and is written into its one use.
    pub is_inline: bool,
    /// A set of the bits that `memory_of` gives.
    pub reads: u64,
    pub depth: u32,
}

/// What is known of the operands that have been printed for one instruction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    pub reads: u64,
    pub depth: u32,
    pub any_at_run_time: bool,
}

impl Expr {
    pub fn new(text: String, precedence: Precedence) -> Self {
        Self { text, precedence, is_const: false, is_inline: false, reads: 0, depth: 0 }
    }

    pub fn primary(text: String) -> Self {
        Self::new(text, Precedence::Primary)
    }
}

impl<D: Dialect> Printer<'_, D> {
    pub(crate) fn bind(&mut self, id: impl Id, name: String) {
        self.exprs[id] = Some(Expr::primary(name));
    }

    /// The name that a global, function or parameter is bound to.
    pub(crate) fn name_of(&self, id: impl Id) -> String {
        match &self.exprs[id] {
            Some(expr) => join(&[&expr.text]),
            None => String::new(),
        }
    }

    pub(crate) fn is_const(&self, id: ValueId) -> bool {
        self.exprs[id].as_ref().map_or_else(|| self.module.as_constant(id).is_some(), |expr| expr.is_const)
    }

    /// Appends a value's text, in parentheses unless it holds together at least as tightly as `precedence`.
    pub(crate) fn push_operand(&mut self, text: &mut String, id: ValueId, precedence: Precedence) {
        if self.exprs[id].is_none() {
            self.exprs[id] = Some(self.constant(id));
        }
        let Some(expr) = &mut self.exprs[id] else { unreachable!("it has just been given one") };
        self.operands.reads |= expr.reads;
        self.operands.depth = self.operands.depth.max(expr.depth);
        self.operands.any_at_run_time |= !expr.is_const;
        if expr.precedence < precedence {
            text.extend(["(", &expr.text, ")"]);
        } else if expr.is_inline && text.capacity() == 0 {
            std::mem::swap(text, &mut expr.text);
        } else {
            text.reserve(expr.text.len() + if text.is_empty() { SPARE_BYTES } else { 0 });
            text.push_str(&expr.text);
        }
        if expr.is_inline {
            self.exprs[id] = None;
        }
    }

    pub(crate) fn operand(&mut self, id: ValueId, precedence: Precedence) -> String {
        let mut text = String::new();
        self.push_operand(&mut text, id, precedence);
        text
    }

    pub(crate) fn value(&mut self, id: ValueId) -> String {
        self.operand(id, Precedence::Less)
    }

    fn push_list(&mut self, text: &mut String, ids: &[ValueId]) {
        let (precedence, mut separator) = (if ids.len() > 1 { Precedence::Loose } else { Precedence::Less }, "");
        for &id in ids {
            text.push_str(separator);
            self.push_operand(text, id, precedence);
            separator = ", ";
        }
    }

    pub(crate) fn list(&mut self, ids: &[ValueId]) -> String {
        let mut list = String::new();
        self.push_list(&mut list, ids);
        list
    }

    pub(crate) fn call(&mut self, function: &str, args: &[ValueId]) -> Expr {
        let mut text = join(&[function, "("]);
        self.push_list(&mut text, args);
        text.push(')');
        Expr::primary(text)
    }

    /// A value's text, which may be written more than once.
    pub(crate) fn named(&mut self, id: ValueId) -> String {
        if let Some(expr) = self.exprs[id].take_if(|expr| expr.is_inline) {
            self.declare_as(id, &expr.text, expr.is_const);
        }
        self.operand(id, Precedence::Primary)
    }

    /// A variable that holds a value, which hides it from the target's constant evaluation.
    pub(crate) fn at_run_time(&mut self, id: ValueId) -> String {
        let (value, name) = (self.value(id), self.names.local(None));
        let declaration = D::local(self, &name, self.module.type_of(id), Some(&value), true);
        self.put(&declaration);
        self.operands.any_at_run_time = true;
        name
    }

    /// Gives a value a name here.
    pub(crate) fn declare(&mut self, id: ValueId, value: &str) {
        self.declare_as(id, value, false);
    }

    /// A compiler may go on folding through an immutable name, so what is constant so far gets a variable.
    fn declare_as(&mut self, id: ValueId, value: &str, is_const: bool) {
        if self.liveness[id].is_hoisted {
            return self.put(&format!("{} = {value};", self.name_of(id)));
        }
        let name = self.names.local(self.module.name(id).map(|name| &**name));
        let declaration = D::local(self, &name, self.module.type_of(id), Some(value), is_const);
        self.put(&declaration);
        self.bind(id, name);
    }

    /// Makes `expr` the text of the current instruction's result.
    pub(crate) fn define(&mut self, inst: &Inst, expr: Expr) {
        let (liveness, Operands { reads, depth, any_at_run_time }) = (self.liveness[inst.result()], self.operands);
        let is_alias =
            reads == 0 && matches!(inst.view(), View::Load { pointer } if self.producers.get(pointer).is_none());
        let is_unnamed = self.module.name(inst.result()).is_none();
        if is_alias && is_unnamed && !liveness.is_hoisted && !matches!(self.module.ty(inst.ty), Type::Struct(_)) {
            return self.bind(inst.result(), expr.text);
        }
        // These must run where they stand, not only when the expression around them gets to them.
        let is_pinned = inst.takes_derivatives() || inst.is_subgroup() || matches!(inst.op, Op::IsHelperInvocationEXT);
        if liveness.uses != 1
            || liveness.leaves_block
            || is_pinned
            || !is_unnamed
            || depth >= MAX_DEPTH
            || expr.text.len() > MAX_LENGTH
        {
            return self.declare_as(inst.result(), &expr.text, !any_at_run_time);
        }
        if reads != 0 {
            self.pending.push(inst.result());
        }
        self.exprs[inst.result()] =
            Some(Expr { is_const: !any_at_run_time, is_inline: true, reads, depth: depth + 1, ..expr });
    }

    /// Names the pending values that read any of `memory`.
    pub(crate) fn name_pending(&mut self, memory: u64) {
        let mut pending = std::mem::take(&mut self.pending);
        pending.retain(|&id| {
            if let Some(expr) = self.exprs[id].take_if(|expr| expr.is_inline && expr.reads & memory != 0) {
                self.declare(id, &expr.text);
            }
            matches!(self.exprs[id], Some(Expr { is_inline: true, .. }))
        });
        self.pending = pending;
    }
}
