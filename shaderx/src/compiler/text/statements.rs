//! A function's body.

use super::Writer;
use super::liveness::is_straight;
use super::values::{ALL_MEMORY, Level, Operands};
use crate::compiler::ir::{Case, Function, Id, ImageOp, Inst, Node, Op, Type, sign_extend};

/// Where the statements being written stand.
#[derive(Clone, Copy)]
struct Scope<'s> {
    function: &'s Function,
    /// Inside a switch inside a loop, the flag that leaves both.
    leave_loop: Option<&'s str>,
    /// Nothing follows in the function.
    is_last: bool,
}

impl Scope<'_> {
    fn is_idle(&self, nodes: &[Node]) -> bool {
        nodes.iter().all(|node| matches!(node, Node::Block(block) if self.function.blocks[*block].body().is_empty()))
    }
}

impl Writer<'_> {
    pub(crate) fn body(&mut self, function: &Function) {
        let statements = self.module.statements(function).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Vec::new()
        });
        for id in self.analyze(function, &statements) {
            self.declare_variable(id, None);
        }
        self.nodes(&statements, Scope { function, leave_loop: None, is_last: true });
        if Node::complete(&statements) {
            self.leave(function, true);
        }
    }

    /// Declares a variable, or a hoisted value.
    fn declare_variable(&mut self, id: Id, value: Option<&str>) {
        let name = self.names.local(self.module.name(id).map(|name| &**name));
        let ty = if self.module.is_reference(id) { self.module.pointee(id) } else { self.module.type_of(id) };
        let declaration = self.dialect.local(self, &name, ty, value, true);
        self.put(&declaration);
        self.bind(id, name);
    }

    fn nodes(&mut self, nodes: &[Node], scope: Scope<'_>) {
        let (function, inner) = (scope.function, Scope { is_last: false, ..scope });
        for node in nodes {
            match node {
                Node::Block(block) => {
                    // What an earlier block left over was an operand that the target has no use for.
                    self.pending.clear();
                    function.blocks[*block].body().iter().for_each(|inst| self.instruction(inst));
                }
                Node::If { block, accept, reject } => {
                    self.branch(function.blocks[*block].terminator().args[0], accept, reject, inner)
                }
                Node::Switch { block, chains } => {
                    self.switch(node, function.blocks[*block].terminator().args[0], chains, inner)
                }
                Node::Loop { body, continuing, .. } => {
                    self.repeat(body, continuing, Scope { leave_loop: None, ..inner })
                }
                Node::BreakSwitch => self.put("break;"),
                Node::BreakLoop => self.break_loop(scope),
                Node::Continue => self.put("continue;"),
                Node::Exit(block) => self.exit(function.blocks[*block].terminator(), scope),
            }
            if !matches!(node, Node::Block(_)) && !Node::complete(std::slice::from_ref(node)) {
                return;
            }
        }
    }

    fn instruction(&mut self, inst: &Inst) {
        (self.line, self.operands) = (inst.line, Operands::default());
        match inst.op {
            Op::Store => self.store(inst.args[0], inst.args[1]),
            Op::FunctionCall => self.call_function(inst),
            // Metal orders the whole function's accesses instead.
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {}
            _ if inst.has_effect() => {
                self.settle(ALL_MEMORY);
                self.dialect.effect(self, inst);
            }
            _ if self.module.is_reference(inst.id) => {}
            _ => {
                let expr = self.expression(inst);
                if ImageOp::applies_to(inst.op) || inst.is_ray_query() {
                    self.operands.reads |= self.memory_of(inst.args[0]);
                }
                self.define(inst, expr);
            }
        }
    }

    fn store(&mut self, pointer: Id, value: Id) {
        let value = self.value(value);
        if self.producers.get(pointer).is_none() && self.exprs[pointer as usize].is_none() {
            return self.declare_variable(pointer, Some(&value));
        }
        let place = self.place(pointer).0;
        self.settle(self.memory_of(pointer));
        self.put(&format!("{place} = {value};"));
    }

    fn call_function(&mut self, call: &Inst) {
        let argument = |&arg: &Id| match self.module.kind(arg) {
            Type::Pointer(..) if self.context.is_wgsl() => format!("&{}", self.name_of(arg)),
            _ => self.operand(arg, Level::Loose),
        };
        let mut args: Vec<String> = call.args[1..].iter().map(argument).collect();
        args.extend(self.carried[&call.args[0]].iter().map(|&global| self.carrier_name(global)));
        self.settle(ALL_MEMORY);
        self.finish_effect(call, &format!("{}({})", self.name_of(call.args[0]), args.join(", ")));
    }

    /// Writes a call as a statement, or as a named value if its result is used.
    pub(crate) fn finish_effect(&mut self, inst: &Inst, call: &str) {
        if self.facts[inst.id as usize].uses > 0 { self.declare(inst.id, call) } else { self.put(&format!("{call};")) }
    }

    fn exit(&mut self, end: &Inst, scope: Scope<'_>) {
        match end.op {
            Op::ReturnValue => {
                let value = self.value(end.args[0]);
                return self.put(&format!("return {value};"));
            }
            Op::Kill => self.dialect.effect(self, end),
            _ => {}
        }
        self.leave(scope.function, scope.is_last);
    }

    /// Returns the entry point's outputs, or any value where the source gives none.
    fn leave(&mut self, function: &Function, is_last: bool) {
        let result = match self.module.ty(function.result) {
            Type::Void => self.result.clone(),
            Type::Numeric(..) => Some(format!("{}(0)", self.type_name(function.result))),
            _ => Some(self.dialect.aggregate(self, function.result, "")),
        };
        match result {
            Some(result) => self.put(&format!("return {result};")),
            None if is_last => {}
            None => self.put("return;"),
        }
    }

    fn branch(&mut self, condition: Id, accept: &[Node], reject: &[Node], scope: Scope<'_>) {
        let (condition, first, second) = match (scope.is_idle(accept), scope.is_idle(reject)) {
            (true, true) => return drop(self.value(condition)),
            (true, false) => (format!("!{}", self.operand(condition, Level::Primary)), reject, None),
            (false, is_alone) => (self.value(condition), accept, (!is_alone).then_some(reject)),
        };
        self.put(&format!("if ({condition}) {{"));
        self.indented(|w| w.nodes(first, scope));
        if let Some(second) = second {
            self.put("} else {");
            self.indented(|w| w.nodes(second, scope));
        }
        self.put("}");
    }

    fn flag(&mut self, wanted: &str) -> String {
        let name = self.names.local(Some(wanted));
        self.put(&format!("{} {name} = false;", if self.context.is_wgsl() { "var" } else { "bool" }));
        name
    }

    fn break_loop(&mut self, scope: Scope<'_>) {
        scope.leave_loop.into_iter().for_each(|flag| self.put(&format!("{flag} = true;")));
        self.put("break;");
    }

    fn repeat(&mut self, body: &[Node], continuing: &[Node], scope: Scope<'_>) {
        let head = if self.context.is_wgsl() { "loop" } else { "while (true)" };
        let ends = |jump: &Node| match *jump {
            Node::Exit(block) => scope.function.blocks[block].terminator().op != Op::Unreachable,
            _ => matches!(jump, Node::BreakLoop),
        };
        // WGSL rejects a loop that has no way out, even if it never runs.
        let needs_way_out = self.context.is_wgsl() && !Node::escapes(body, &ends) && !Node::escapes(continuing, &ends);
        let start = |w: &mut Self| needs_way_out.then(|| w.braces("if (false)", |w| w.put("break;")));
        if is_straight(body) || scope.is_idle(continuing) {
            return self.braces(head, |w| {
                start(w);
                [body, continuing].into_iter().for_each(|nodes| w.nodes(nodes, scope));
            });
        }
        // The continuing part comes first in the text, but its values are made after the body's.
        let again = self.flag("again");
        self.braces(head, |w| {
            start(w);
            w.braces(&format!("if ({again})"), |w| w.nodes(continuing, scope));
            w.put(&format!("{again} = true;"));
            w.nodes(body, scope);
        });
    }

    fn switch(&mut self, node: &Node, selector: Id, chains: &[Vec<Case>], outer: Scope<'_>) {
        let leaves_loop = Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::BreakLoop));
        let flag = leaves_loop.then(|| self.flag("leave_loop"));
        let scope = Scope { leave_loop: flag.as_deref(), ..outer };
        let (scalar, name) = (self.module.shape(selector).0, self.named(selector));
        let label = |&value: &u32| {
            if scalar.is_signed() { sign_extend(value.into(), scalar).to_string() } else { format!("{value}u") }
        };
        self.braces(&format!("switch ({name})"), |w| {
            for chain in chains {
                if w.context.is_wgsl() {
                    w.guarded_chain(chain, &name, &label, scope)
                } else {
                    w.falling_chain(chain, &label, scope)
                }
            }
        });
        flag.iter().for_each(|flag| self.braces(&format!("if ({flag})"), |w| w.break_loop(outer)));
    }

    fn falling_chain(&mut self, chain: &[Case], label: &dyn Fn(&u32) -> String, scope: Scope<'_>) {
        for (index, case) in chain.iter().enumerate() {
            let labels = case.values.iter().map(|value| format!("case {}:", label(value)));
            self.braces(
                &labels.chain(case.is_default.then(|| "default:".to_owned())).collect::<Vec<_>>().join(" "),
                |w| {
                    w.nodes(&case.body, scope);
                    if index + 1 == chain.len() && Node::complete(&case.body) {
                        w.put("break;");
                    }
                },
            );
        }
    }

    /// WGSL has no fall-through, so a chain is one case in which each part tests whether it is reached.
    fn guarded_chain(&mut self, chain: &[Case], selector: &str, label: &dyn Fn(&u32) -> String, scope: Scope<'_>) {
        let labels = |cases: &[Case]| cases.iter().flat_map(|case| &case.values).map(label).collect::<Vec<String>>();
        let has_default = |cases: &[Case]| cases.iter().any(|case| case.is_default);
        let all = labels(chain).into_iter().chain(has_default(chain).then(|| "default".to_owned()));
        self.braces(&format!("case {}:", all.collect::<Vec<_>>().join(", ")), |w| {
            for (index, case) in chain.iter().enumerate() {
                let (reached, later) = chain.split_at(index + 1);
                let (values, test, join) =
                    if has_default(reached) { (labels(later), "!=", " && ") } else { (labels(reached), "==", " || ") };
                if later.is_empty() {
                    w.nodes(&case.body, scope);
                } else {
                    let tests: Vec<String> = values.iter().map(|value| format!("{selector} {test} {value}")).collect();
                    w.braces(&format!("if ({})", tests.join(join)), |w| w.nodes(&case.body, scope));
                }
            }
        });
    }

    /// The name by which the current function passes a global on.
    pub(crate) fn carrier_name(&self, global: Id) -> String {
        self.carriers.get(&global).cloned().unwrap_or_else(|| self.name_of(global))
    }
}
