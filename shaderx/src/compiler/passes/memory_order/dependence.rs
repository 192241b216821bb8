//! Finds what depends on the results of some instructions, through values, memory and control flow.

use rustc_hash::FxHashMap;

use crate::compiler::ir::{
    Function, FunctionId, Global, Id, Inst, Module, Node, Producers, Table, TypeId, ValueId, View,
};

pub(super) struct Dependence {
    /// For a value, itself; for a function, its result; for a loop's label, whether it goes on.
    values: Table<bool>,
    /// What a variable that is not a resource holds; for a function, whether it is called.
    contents: Table<bool>,
    /// By an instruction's result, whether it runs, or an operand of it.
    decided: Table<bool>,
}

struct Walker<'a, 'm> {
    module: &'a Module,
    producers: &'a Producers<'m>,
    params: FxHashMap<FunctionId, &'m [ValueId]>,
    is_source: &'a dyn Fn(&Inst) -> bool,
    found: Dependence,
    changed: bool,
}

impl Dependence {
    /// `trees` are the statements of `functions`.
    pub fn on<'m>(
        producers: &Producers<'m>,
        module: &Module,
        functions: &[&'m Function],
        trees: &[Vec<Node>],
        is_source: &dyn Fn(&Inst) -> bool,
    ) -> Self {
        let found = Self { values: module.table(false), contents: module.table(false), decided: module.table(false) };
        let params = functions.iter().map(|function| (function.id, &function.params[..])).collect();
        let mut walker = Walker { module, producers, params, is_source, found, changed: true };
        while std::mem::take(&mut walker.changed) {
            for (function, tree) in functions.iter().zip(trees).rev() {
                walker.walk(function, tree, walker.found.contents[function.id]);
            }
        }
        walker.found
    }

    /// Whether the sources decide if a read happens, or where.
    pub fn decides(&self, read: &Inst) -> bool {
        read.id.is_some_and(|result| self.decided[result])
    }
}

impl Walker<'_, '_> {
    fn mark_value(&mut self, id: impl Id, depends: bool) {
        self.changed |= depends && !self.found.values[id];
        self.found.values[id] |= depends;
    }

    fn mark_contents(&mut self, id: impl Id, depends: bool) {
        self.changed |= depends && !self.found.contents[id];
        self.found.contents[id] |= depends;
    }

    /// `flow` says whether reaching the statements depends on a source. Returns the same for their end.
    fn walk(&mut self, function: &Function, nodes: &[Node], mut flow: bool) -> bool {
        for node in nodes {
            let depends = |block: usize| {
                function.blocks[block].terminator().args.iter().any(|&operand| self.found.values[operand])
            };
            match *node {
                Node::Block(block) => {
                    for inst in function.blocks[block].body() {
                        flow |= self.step(inst, flow);
                    }
                }
                Node::Exit(block) => self.mark_value(function.id, flow || depends(block)),
                Node::If { block, .. } | Node::Switch { block, .. } => {
                    let (inside, mut after) = (flow || depends(block), false);
                    for arm in node.children() {
                        after |= self.walk(function, arm, inside);
                    }
                    flow |= after && Node::escapes(std::slice::from_ref(node), &|_| true);
                }
                // What follows a loop waits for it, so that depends on what the loop does.
                Node::Loop { block, ref body, ref continuing } => {
                    let label = function.blocks[block].label;
                    flow = self.walk(function, body, flow || self.found.values[label]);
                    flow = self.walk(function, continuing, flow);
                    self.mark_value(label, flow);
                }
                _ => {}
            }
        }
        flow
    }

    /// Returns whether it may wait for a source.
    fn step(&mut self, inst: &Inst, flow: bool) -> bool {
        let is_decided = flow || inst.args.iter().any(|&arg| self.found.values[arg]);
        let variable = inst.accessed().map(|accessed| self.producers.root(accessed));
        // One buffer holds too many unrelated things to be followed as a whole.
        let is_resource = |variable| self.module.as_global(variable).is_some_and(Global::is_resource);
        if let Some(variable) = variable.filter(|&variable| inst.writes() && !is_resource(variable)) {
            self.mark_contents(variable, is_decided);
        }
        let Some(result) = inst.id else { return false };
        self.found.decided[result] |= is_decided;
        let View::Call { callee, arguments } = inst.view() else {
            let is_read = variable.is_some_and(|variable| self.found.contents[variable]);
            self.mark_value(result, is_decided || is_read || (self.is_source)(inst));
            return false;
        };
        self.mark_contents(callee, flow);
        for (&argument, &param) in arguments.iter().zip(self.params[&callee]) {
            self.mark_value(param, self.found.values[argument]);
            self.mark_contents(param, self.found.contents[argument]);
            self.mark_contents(argument, self.found.contents[param]);
        }
        self.mark_value(result, is_decided || self.found.values[callee]);
        // A function that returns nothing, and whose return depends on a source, is a wait.
        inst.ty == TypeId::VOID && self.found.values[callee] && !self.found.contents[callee]
    }
}
