//! Emits structured control flow.

use super::{Block, BlockId, Builder, Inst, Op, Rewrite, ValueId};
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

impl Builder<'_> {
    pub fn start_block(&mut self, label: BlockId) {
        self.function.blocks.push(Block { label, insts: Vec::new() });
    }

    fn labels<const N: usize>(&mut self) -> [BlockId; N] {
        std::array::from_fn(|_| self.new_block())
    }

    /// Ends the block with a jump to `target`, and starts the block `next`.
    fn branch(&mut self, target: BlockId, next: BlockId) {
        self.push(Inst::branch(target, self.line));
        self.start_block(next);
    }

    /// `if condition { then }`.
    pub fn when(&mut self, condition: ValueId, then: impl FnOnce(&mut Self)) {
        let [accept, merge] = self.labels();
        self.push(Inst::selection_merge(merge, self.line));
        self.push(Inst::branch_if(condition, accept, merge, self.line));
        self.start_block(accept);
        then(self);
        self.branch(merge, merge);
    }

    /// Takes the place of `inst` with a copy that runs only if the variable `flag` is false.
    pub fn unless_set(&mut self, flag: ValueId, inst: &Inst) -> Rewrite {
        let result = inst.id.map(|_| self.variable(inst.ty));
        let is_set = self.load(flag);
        let runs = self.not(is_set);
        self.when(runs, |b| {
            if let (Some(value), Some(result)) = (b.emit_copy(inst, &inst.args), result) {
                b.store(result, value);
            }
        });
        match result {
            Some(result) => Rewrite::Replace(self.load(result)),
            None => Rewrite::Remove,
        }
    }

    /// Runs `case` with the number that `selector` has. The last case takes all other numbers.
    pub fn switch(&mut self, selector: ValueId, count: u32, mut case: impl FnMut(&mut Self, u32)) {
        let [merge] = self.labels();
        let cases = (0..count).map(|number| (number, self.new_block())).collect_vec();
        let (&(_, default), numbered) = cases.split_last().expect("a switch has a case");
        self.push(Inst::selection_merge(merge, self.line));
        self.push(Inst::switch(selector, default, numbered, self.line));
        for (number, label) in cases {
            self.start_block(label);
            case(self, number);
            self.push(Inst::branch(merge, self.line));
        }
        self.start_block(merge);
    }

    /// Runs `body` with each index below `count`.
    pub fn repeat(&mut self, count: u32, body: impl FnOnce(&mut Self, ValueId)) {
        let range = [0, count, 1].map(|value| self.uint(value));
        self.step_through(range, body);
    }

    /// Runs `body` with `first`, `first + step` and so on, below `end`.
    pub fn step_through(&mut self, [first, end, step]: [ValueId; 3], body: impl FnOnce(&mut Self, ValueId)) {
        let [header, test, inside, next, merge] = self.labels();
        let ty = self.scalar(Scalar::U32);
        let counter = self.variable(ty);
        self.set_name(counter, Some("index".into()));
        self.store(counter, first);
        self.branch(header, header);
        self.push(Inst::loop_merge(merge, next, self.line));
        self.branch(test, test);
        let index = self.load(counter);
        let more = self.compare(Op::ULessThan, index, end);
        self.push(Inst::branch_if(more, inside, merge, self.line));
        self.start_block(inside);
        body(self, index);
        self.branch(next, next);
        let following = self.binary(Op::IAdd, index, step);
        self.store(counter, following);
        self.branch(header, merge);
    }

    /// Puts what `emit` emits in front of the block's merge instruction, which must stay beside the terminator.
    pub fn before_merge<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let merge = self.function.blocks.last_mut().and_then(|block| block.insts.pop_if(|inst| inst.is_merge()));
        let result = emit(self);
        if let Some(merge) = merge {
            self.push(merge);
        }
        result
    }
}
