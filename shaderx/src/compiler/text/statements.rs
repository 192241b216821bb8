//! A function's body.

use super::liveness::is_straight;
use super::values::{ALL_MEMORY, Operands, Precedence};
use super::{Dialect, Printer, nesting};
use crate::compiler::ir::{Function, FunctionId, Inst, Node, Op, Type, ValueId, View};

/// Where the statements being written stand.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub function: &'s Function,
    /// Inside a switch inside a loop, the flag that leaves both.
    pub leave_loop: Option<&'s str>,
    /// Nothing follows in the function.
    pub is_last: bool,
}

impl Scope<'_> {
    fn does_nothing(&self, nodes: &[Node]) -> bool {
        nodes.iter().all(|node| node.does_nothing(self.function))
    }
}

impl<D: Dialect> Printer<'_, D> {
    pub(crate) fn body(&mut self, function: &Function) {
        let statements = self.module.statements(function).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Vec::new()
        });
        let statements = nesting::flatten(function, statements);
        self.line = function.line();
        for id in self.analyze(function, &statements) {
            self.declared = Some(id);
            self.declare_variable(id, None);
        }
        self.declared = None;
        self.nodes(&statements, Scope { function, leave_loop: None, is_last: true });
        if Node::complete(&statements) {
            self.leave(function, true);
        }
    }

    /// Declares a variable, or a hoisted value.
    fn declare_variable(&mut self, id: ValueId, value: Option<&str>) {
        let name = self.names.local(self.module.name(id).map(|name| &**name));
        let ty = if self.module.is_reference(id) { self.module.pointee(id) } else { self.module.type_of(id) };
        let declaration = D::local(self, &name, ty, value, true);
        self.put(&declaration);
        self.bind(id, name);
    }

    pub(super) fn nodes(&mut self, nodes: &[Node], scope: Scope<'_>) {
        let (function, inner) = (scope.function, Scope { is_last: false, ..scope });
        for node in nodes {
            match node {
                Node::Block(block) => {
                    // What an earlier block left over was an operand that the target has no use for.
                    self.pending.clear();
                    for inst in function.blocks[*block].body() {
                        self.instruction(inst);
                    }
                }
                Node::If { block, accept, reject } => {
                    let [condition] = function.blocks[*block].terminator().operands();
                    self.branch(condition, accept, reject, inner);
                }
                Node::Switch { block, chains } => {
                    let [selector] = function.blocks[*block].terminator().operands();
                    self.switch(node, selector, chains, inner);
                }
                Node::Loop { body, continuing, .. } => {
                    self.print_loop(body, continuing, Scope { leave_loop: None, ..inner })
                }
                Node::BreakSwitch => self.put("break;"),
                Node::BreakLoop => self.break_loop(scope),
                Node::Continue => self.put("continue;"),
                Node::Exit(block) => self.exit(function.blocks[*block].terminator(), scope),
                Node::DeclareFlag(flag) => {
                    let name = self.flag("go_on");
                    self.flags.insert(*flag, name);
                }
                Node::SetFlag(flag) => self.put(&format!("{} = true;", self.flags[flag])),
                Node::IfFlag { flag, body } => {
                    self.braces(&format!("if ({})", self.flags[flag]), |p| p.nodes(body, inner));
                }
            }
            if !matches!(node, Node::Block(_)) && !Node::complete(std::slice::from_ref(node)) {
                return;
            }
        }
    }

    fn instruction(&mut self, inst: &Inst) {
        (self.line, self.operands) = (inst.line, Operands::default());
        match inst.view() {
            View::Store { pointer, value } => self.store(pointer, value),
            View::Call { callee, arguments } => self.call_function(inst, callee, arguments),
            // A target that has interlock orders the whole function's accesses.
            _ if matches!(inst.op, Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT) => {}
            _ if inst.has_effect() => {
                self.name_pending(ALL_MEMORY);
                D::effect(self, inst);
            }
            // A pointer or handle is spelled out where it is used.
            _ if self.module.makes_reference(inst) => {}
            _ => {
                let expr = self.expression(inst);
                if let Some(read) = inst.ray_query().or(inst.image()).filter(|_| !inst.is_image_query()) {
                    self.operands.reads |= self.memory_of(read);
                }
                self.define(inst, expr);
            }
        }
    }

    fn store(&mut self, pointer: ValueId, value: ValueId) {
        let value = self.value(value);
        if self.producers.get(pointer).is_none() && self.exprs[pointer].is_none() {
            return self.declare_variable(pointer, Some(&value));
        }
        let place = self.place(pointer).0;
        self.name_pending(self.memory_of(pointer));
        self.put_parts(&[&place, " = ", &value, ";"]);
    }

    fn call_function(&mut self, call: &Inst, callee: FunctionId, arguments: &[ValueId]) {
        let mut texts = Vec::new();
        for &argument in arguments {
            texts.push(match self.module.pointee_of(argument) {
                Some(_) => format!("{}{}", D::SYNTAX.address_of, self.name_of(argument)),
                None => self.operand(argument, Precedence::Loose),
            });
        }
        texts.extend(self.passed_globals[&callee].iter().map(|&global| self.parameter_for(global)));
        self.name_pending(ALL_MEMORY);
        self.finish_effect(call, &format!("{}({})", self.name_of(callee), texts.join(", ")));
    }

    /// Writes a call as a statement, or as a named value if its result is used.
    pub(crate) fn finish_effect(&mut self, inst: &Inst, call: &str) {
        if self.is_result_used(inst) { self.declare(inst.result(), call) } else { self.put(&format!("{call};")) }
    }

    pub(crate) fn is_result_used(&self, inst: &Inst) -> bool {
        inst.id.is_some_and(|result| self.liveness[result].uses > 0)
    }

    fn exit(&mut self, end: &Inst, scope: Scope<'_>) {
        if let View::Return { value: Some(value) } = end.view() {
            let value = self.value(value);
            return self.put_parts(&["return ", &value, ";"]);
        }
        if end.op == Op::Kill {
            D::effect(self, end);
        }
        self.leave(scope.function, scope.is_last);
    }

    /// Returns the entry point's outputs, or any value where the source gives none.
    fn leave(&mut self, function: &Function, is_last: bool) {
        let result = match self.module.ty(function.result) {
            Type::Void => self.result.clone(),
            Type::Numeric(..) => Some(format!("{}(0)", self.type_name(function.result))),
            _ => Some(D::aggregate(self, function.result, "")),
        };
        match result {
            Some(result) => self.put_parts(&["return ", &result, ";"]),
            None if is_last => {}
            None => self.put("return;"),
        }
    }

    fn branch(&mut self, condition: ValueId, accept: &[Node], reject: &[Node], scope: Scope<'_>) {
        let (condition, first, second) = match (scope.does_nothing(accept), scope.does_nothing(reject)) {
            (true, true) => return drop(self.value(condition)),
            (true, false) => (format!("!{}", self.operand(condition, Precedence::Primary)), reject, None),
            (false, is_alone) => (self.value(condition), accept, (!is_alone).then_some(reject)),
        };
        self.put_parts(&["if (", &condition, ") {"]);
        self.indented(|p| p.nodes(first, scope));
        if let Some(second) = second {
            self.put("} else {");
            self.indented(|p| p.nodes(second, scope));
        }
        self.put("}");
    }

    pub(super) fn flag(&mut self, wanted: &str) -> String {
        let name = self.names.local(Some(wanted));
        self.put(&format!("{} {name} = false;", D::SYNTAX.boolean_variable));
        name
    }

    pub(super) fn break_loop(&mut self, scope: Scope<'_>) {
        if let Some(flag) = scope.leave_loop {
            self.put(&format!("{flag} = true;"));
        }
        self.put("break;");
    }

    fn print_loop(&mut self, body: &[Node], continuing: &[Node], scope: Scope<'_>) {
        let head = D::SYNTAX.endless_loop;
        let ends = |jump: &Node| match *jump {
            Node::Exit(block) => scope.function.blocks[block].terminator().op != Op::Unreachable,
            _ => matches!(jump, Node::BreakLoop),
        };
        let needs_way_out =
            D::SYNTAX.loops_need_exit && !Node::escapes(body, &ends) && !Node::escapes(continuing, &ends);
        let start = |p: &mut Self| {
            if needs_way_out {
                p.braces("if (false)", |p| p.put("break;"));
            }
        };
        if is_straight(body) || scope.does_nothing(continuing) {
            return self.braces(head, |p| {
                start(p);
                p.nodes(body, scope);
                p.nodes(continuing, scope);
            });
        }
        // The continuing part comes first in the text, but its values are made after the body's.
        let again = self.flag("again");
        self.braces(head, |p| {
            start(p);
            p.braces(&format!("if ({again})"), |p| p.nodes(continuing, scope));
            p.put(&format!("{again} = true;"));
            p.nodes(body, scope);
        });
    }

    /// The name by which the current function passes a global on.
    pub(crate) fn parameter_for(&self, global: ValueId) -> String {
        self.renamed_parameters.get(&global).cloned().unwrap_or_else(|| self.name_of(global))
    }
}
