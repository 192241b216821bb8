//! The text of values and places, and when a value needs a name.
//!
//! A value with one use in its own block is written into that use. Until then it is pending, and
//! it gets a name after all if something is about to change the memory that it reads.

use super::Writer;
use crate::compiler::ir::{Constant, Id, Inst, Length, Op, Qualifier, StorageClass, Type};

/// Past these a value gets a name, which keeps lines readable and the targets' parsers shallow.
const MAX_DEPTH: u32 = 16;
const MAX_LENGTH: usize = 160;
/// Constants can share their parts, and so be far larger as text.
const MAX_CONSTANT_BYTES: usize = 1 << 24;

pub(crate) const ALL_MEMORY: u64 = u64::MAX;
pub(crate) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// WGSL would take its `<` for the start of a template, if a `>` follows in the same list.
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
    pub level: Level,
    /// WGSL evaluates it before the shader runs, when overflow is an error.
    pub is_const: bool,
    pub is_inline: bool,
    pub reads: u64,
    pub depth: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    pub reads: u64,
    pub depth: u32,
    pub any_at_run_time: bool,
}

impl Expr {
    pub fn new(text: String, level: Level) -> Self {
        Self { text, level, is_const: false, is_inline: false, reads: 0, depth: 0 }
    }

    pub fn primary(text: String) -> Self {
        Self::new(text, Level::Primary)
    }
}

impl Writer<'_> {
    pub(crate) fn bind(&mut self, id: Id, name: String) {
        self.exprs[id as usize] = Some(Expr::primary(name));
    }

    /// The name that a global, function or parameter is bound to.
    pub(crate) fn name_of(&self, id: Id) -> String {
        self.exprs[id as usize].as_ref().map(|expr| expr.text.clone()).unwrap_or_default()
    }

    pub(crate) fn is_const(&self, id: Id) -> bool {
        self.exprs[id as usize].as_ref().map_or_else(|| self.module.as_constant(id).is_some(), |expr| expr.is_const)
    }

    fn take(&mut self, id: Id) -> Expr {
        let expr = match &mut self.exprs[id as usize] {
            slot @ Some(Expr { is_inline: true, .. }) => slot.take(),
            slot => slot.clone(),
        };
        let expr = expr.unwrap_or_else(|| self.constant(id));
        self.operands.reads |= expr.reads;
        self.operands.depth = self.operands.depth.max(expr.depth);
        self.operands.any_at_run_time |= !expr.is_const;
        expr
    }

    /// A value's text, in parentheses unless it holds together at least as tightly as `level`.
    pub(crate) fn operand(&mut self, id: Id, level: Level) -> String {
        let expr = self.take(id);
        if expr.level < level { format!("({})", expr.text) } else { expr.text }
    }

    pub(crate) fn value(&mut self, id: Id) -> String {
        self.take(id).text
    }

    pub(crate) fn list(&mut self, ids: &[Id]) -> String {
        let mut list = String::new();
        for &id in ids {
            list.push_str(if list.is_empty() { "" } else { ", " });
            list.push_str(&self.operand(id, if ids.len() > 1 { Level::Loose } else { Level::Less }));
        }
        list
    }

    pub(crate) fn call(&mut self, function: &str, args: &[Id]) -> Expr {
        Expr::primary(format!("{function}({})", self.list(args)))
    }

    /// A value's text, which may be written more than once.
    pub(crate) fn named(&mut self, id: Id) -> String {
        if let Some(expr) = self.exprs[id as usize].take_if(|expr| expr.is_inline) {
            self.declare_as(id, &expr.text, expr.is_const);
        }
        self.operand(id, Level::Primary)
    }

    /// A variable that holds a value, which hides it from WGSL's constant evaluation.
    pub(crate) fn at_run_time(&mut self, id: Id) -> String {
        let (value, name) = (self.value(id), self.names.local(None));
        let declaration = self.dialect.local(self, &name, self.module.type_of(id), Some(&value), true);
        self.put(&declaration);
        self.operands.any_at_run_time = true;
        name
    }

    /// Gives a value a name here.
    pub(crate) fn declare(&mut self, id: Id, value: &str) {
        self.declare_as(id, value, false);
    }

    /// naga goes on folding through a `let`, so what is constant so far gets a `var`.
    fn declare_as(&mut self, id: Id, value: &str, is_const: bool) {
        if self.facts[id as usize].is_hoisted {
            return self.put(&format!("{} = {value};", self.name_of(id)));
        }
        let name = self.names.local(self.module.name(id).map(|name| &**name));
        let declaration = self.dialect.local(self, &name, self.module.type_of(id), Some(value), is_const);
        self.put(&declaration);
        self.bind(id, name);
    }

    /// Makes `expr` the text of the current instruction's result.
    pub(crate) fn define(&mut self, inst: &Inst, expr: Expr) {
        let (facts, Operands { reads, depth, any_at_run_time }) = (self.facts[inst.id as usize], self.operands);
        let is_alias = matches!(inst.op, Op::Load) && reads == 0 && self.producers.get(inst.args[0]).is_none();
        let is_unnamed = self.module.name(inst.id).is_none();
        if is_alias && is_unnamed && !facts.is_hoisted && !matches!(self.module.ty(inst.ty), Type::Struct(_)) {
            return self.bind(inst.id, expr.text);
        }
        // These must run where they stand, not only when the expression around them gets to them.
        let is_pinned = inst.takes_derivatives() || inst.is_subgroup() || matches!(inst.op, Op::IsHelperInvocationEXT);
        if facts.uses != 1
            || facts.leaves_block
            || is_pinned
            || !is_unnamed
            || depth >= MAX_DEPTH
            || expr.text.len() > MAX_LENGTH
        {
            return self.declare_as(inst.id, &expr.text, !any_at_run_time);
        }
        self.pending.extend((reads != 0).then_some(inst.id));
        self.exprs[inst.id as usize] =
            Some(Expr { is_const: !any_at_run_time, is_inline: true, reads, depth: depth + 1, ..expr });
    }

    /// Names the pending values that read any of `memory`.
    pub(crate) fn settle(&mut self, memory: u64) {
        for id in std::mem::take(&mut self.pending) {
            match self.exprs[id as usize].take_if(|expr| expr.is_inline && expr.reads & memory != 0) {
                Some(expr) => self.declare(id, &expr.text),
                None => self.pending.extend(self.exprs[id as usize].as_ref().filter(|expr| expr.is_inline).map(|_| id)),
            }
        }
    }

    /// A bit that stands for the memory behind a pointer or handle. Resources may alias, so they share one.
    pub(crate) fn memory_of(&self, reference: Id) -> u64 {
        let variable = self.producers.root(reference);
        match self.module.as_global(variable) {
            Some(global) if global.class == StorageClass::UniformConstant => 1,
            Some(global) if global.is_immutable() => 0,
            Some(global) if global.is_resource() => 1,
            None if self.module.class_of(variable) == Some(StorageClass::PhysicalStorageBuffer) => 1,
            _ => 2 << (variable % 63),
        }
    }

    /// The text of what a pointer points to, or of a handle, and its qualifier.
    pub(crate) fn place(&mut self, reference: Id) -> (String, Qualifier) {
        self.operands.any_at_run_time = true;
        if let Some(handle) =
            self.producers.get(reference).filter(|inst| !matches!(inst.op, Op::AccessChain | Op::ConvertUToPtr))
        {
            return self.place(handle.args[0]);
        }
        let (module, (variable, indices)) = (self.module, self.producers.path(reference));
        let (mut text, mut ty) = (self.start_of_place(variable), module.pointee(variable));
        let mut qualifier = module.as_global(variable).map_or(Qualifier::Plain, |global| global.qualifier);
        for (position, &index) in indices.iter().enumerate() {
            match module.index(index) {
                Some(index) if qualifier != Qualifier::Packed && !matches!(module.ty(ty), Type::Array { .. }) => {
                    self.push_part(&mut text, ty, index);
                    qualifier = module.members(ty).get(index as usize).map_or(qualifier, |member| member.qualifier);
                }
                known => {
                    let index = known.map_or_else(|| self.index(index), |index| index.to_string());
                    let element = (position == 0).then(|| self.dialect.resource_element(self, variable, &text, &index));
                    text = element.flatten().unwrap_or_else(|| format!("{text}[{index}]"));
                }
            }
            ty = module.indexed(ty, index);
        }
        (text, qualifier)
    }

    /// A variable, or what a device address leads to, which only Metal has.
    fn start_of_place(&mut self, root: Id) -> String {
        let Some(conversion) = self.producers.get(root) else { return self.name_of(root) };
        self.require((3, 0));
        self.in_buffer = true;
        let ty = self.type_name(self.module.pointee(root));
        self.in_buffer = false;
        format!("(*reinterpret_cast<device {ty}*>({}))", self.value(conversion.args[0]))
    }

    /// An index that is not a plain constant. WGSL rejects one that it can tell is out of bounds.
    pub(crate) fn index(&mut self, index: Id) -> String {
        if self.context.is_wgsl() && self.is_const(index) { self.at_run_time(index) } else { self.value(index) }
    }

    /// Appends what selects one part of a composite.
    pub(crate) fn push_part(&mut self, text: &mut String, ty: Id, index: u32) {
        match self.module.ty(ty) {
            Type::Numeric(..) => text.extend([".", COMPONENTS[index as usize]]),
            Type::Struct(_) => {
                self.type_name(ty);
                text.extend([".", &self.member_names[&ty][index as usize]]);
            }
            _ => text.push_str(&format!("[{index}]")),
        }
    }

    fn constant(&mut self, id: Id) -> Expr {
        let (module, ty) = (self.module, self.module.type_of(id));
        let text = match (module.as_constant(id), module.ty(ty)) {
            (Some(&Constant::Scalar(bits)), Type::Numeric(scalar, _)) => {
                self.dialect.scalar_literal(self, scalar, bits)
            }
            (Some(Constant::Composite(parts)), Type::Numeric(..)) => {
                let is_splat = parts.iter().all(|&part| module.bits(part) == module.bits(parts[0]));
                format!("{}({})", self.type_name(ty), self.list(if is_splat { &parts[..1] } else { parts }))
            }
            (Some(Constant::Composite(parts)), _) if self.error.is_none() => {
                let parts = self.list(parts);
                self.dialect.aggregate(self, ty, &parts)
            }
            (Some(_), _) => self.dialect.aggregate(self, ty, ""),
            (None, _) => {
                self.error
                    .get_or_insert_with(|| module.invalid(self.line, "a value is used where it may not be defined"));
                String::new()
            }
        };
        if text.len() > MAX_CONSTANT_BYTES {
            self.refuse("a constant this large", "put it in a buffer");
            return Expr::primary(String::new());
        }
        let level = if text.starts_with('-') { Level::Unary } else { Level::Primary };
        let expr = Expr { is_const: true, ..Expr::new(text, level) };
        self.exprs[id as usize] = Some(expr.clone());
        expr
    }

    /// An array's length. `leaf` spells a specialization constant.
    pub(crate) fn length(&self, len: Length, leaf: &dyn Fn(Id) -> String) -> String {
        let id = match len {
            Length::Fixed(len) => return len.to_string(),
            Length::Runtime => return "1".to_owned(),
            Length::Constant(id) => self.module.resolved_part(id).unwrap_or(id),
        };
        match self.module.as_constant(id) {
            Some(&Constant::Scalar(bits)) => format!("({})", bits as i32),
            Some(Constant::Derived(inst)) => {
                let [a, b] = [0, 1].map(|index| self.length(Length::Constant(inst.args[index]), leaf));
                format!("({a} {} {b})", super::expressions::operator(inst.op).map_or("", |(symbol, _)| symbol))
            }
            _ => leaf(id),
        }
    }
}
