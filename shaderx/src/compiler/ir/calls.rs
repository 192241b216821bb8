//! Who calls whom.

use rustc_hash::FxHashMap;

use super::{Function, FunctionId, Module, Table};
use crate::compiler::lists::CollectVec;

impl Function {
    pub fn callees(&self) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        self.visit(|inst| {
            if let Some(callee) = inst.callee {
                callees.push(callee);
            }
        });
        callees
    }
}

impl Module {
    /// The position of each function in `functions`.
    pub fn function_positions(&self) -> FxHashMap<FunctionId, usize> {
        self.functions.iter().enumerate().map(|(position, function)| (function.id, position)).collect()
    }

    /// The positions of the functions that `roots` reach, each after its callees.
    ///
    /// # Errors
    /// With a function that calls itself, directly or not.
    pub fn call_order(&self, roots: &[FunctionId]) -> Result<Vec<usize>, usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }
        if self.functions.len() == 1 && self.functions[0].callees().is_empty() {
            return Ok(vec![0]);
        }
        let positions = self.function_positions();
        let mut states = vec![State::New; self.functions.len()];
        let mut order = Vec::new();
        let mut stack = roots.iter().rev().map(|root| (positions[root], false)).collect_vec();
        while let Some((position, leaving)) = stack.pop() {
            match states[position] {
                _ if leaving => {
                    states[position] = State::Done;
                    order.push(position);
                }
                State::New => {
                    states[position] = State::Open;
                    stack.push((position, true));
                    stack.extend(self.functions[position].callees().iter().rev().map(|id| (positions[id], false)));
                }
                State::Open => return Err(position),
                State::Done => {}
            }
        }
        Ok(order)
    }

    /// The functions that an entry point's function reaches, each after its callees.
    pub fn reachable(&self, root: FunctionId) -> Vec<&Function> {
        if self.entry_points.len() == 1 {
            return self.functions.iter().collect_vec();
        }
        self.call_order(&[root]).unwrap_or_default().into_iter().map(|position| &self.functions[position]).collect_vec()
    }

    /// For each value, whether it is an operand in the functions that `root` reaches.
    pub fn used_from(&self, root: FunctionId) -> Table<bool> {
        self.used_in(self.reachable(root))
    }

    /// For each value, whether it is an operand anywhere.
    pub fn used_values(&self) -> Table<bool> {
        self.used_in(&self.functions)
    }

    fn used_in<'m>(&self, functions: impl IntoIterator<Item = &'m Function>) -> Table<bool> {
        let mut is_used = self.table(false);
        for function in functions {
            function.visit(|inst| {
                for &arg in &inst.args {
                    is_used[arg] = true;
                }
            });
        }
        is_used
    }

    /// Drops the functions that no entry point reaches, and puts each of the rest after its callees.
    ///
    /// # Errors
    /// With a recursive function.
    pub fn sort_functions(&mut self) -> Result<(), usize> {
        let roots = self.entry_points.iter().map(|entry| entry.function).collect_vec();
        let order = self.call_order(&roots)?;
        let mut functions = self.functions.drain(..).map(Some).collect_vec();
        self.functions = order.into_iter().filter_map(|position| functions[position].take()).collect_vec();
        Ok(())
    }
}
