//! Emits structured control flow.

use super::{Block, Builder, Id, Inst, NONE, Op};
use crate::layout::Scalar;

impl Builder<'_> {
    pub fn start_block(&mut self, label: Id) {
        self.function.blocks.push(Block { label, insts: Vec::new() });
    }

    fn labels<const N: usize>(&mut self) -> [Id; N] {
        std::array::from_fn(|_| self.new_id(NONE))
    }

    fn branch(&mut self, target: Id, next: Id) {
        self.statement(Op::Branch, &[target]);
        self.start_block(next);
    }

    /// `if condition { then }`.
    pub fn when(&mut self, condition: Id, then: impl FnOnce(&mut Self)) {
        let [accept, merge] = self.labels();
        self.emit(Op::SelectionMerge, NONE, vec![merge], vec![0]);
        self.statement(Op::BranchConditional, &[condition, accept, merge]);
        self.start_block(accept);
        then(self);
        self.branch(merge, merge);
    }

    /// Runs `case` with the number that `selector` has. The last case takes all other numbers.
    pub fn switch(&mut self, selector: Id, count: u32, mut case: impl FnMut(&mut Self, u32)) {
        let [merge] = self.labels();
        let cases: Vec<Id> = (0..count).map(|_| self.new_id(NONE)).collect();
        let (numbered, default) = cases.split_at(cases.len() - 1);
        self.emit(Op::SelectionMerge, NONE, vec![merge], vec![0]);
        self.emit(Op::Switch, NONE, [&[selector], default, numbered].concat(), (0..count - 1).collect());
        for (number, label) in (0..).zip(cases) {
            self.start_block(label);
            case(self, number);
            self.statement(Op::Branch, &[merge]);
        }
        self.start_block(merge);
    }

    /// Runs `body` with each index below `count`.
    pub fn repeat(&mut self, count: u32, body: impl FnOnce(&mut Self, Id)) {
        let range = [0, count, 1].map(|value| self.uint(value));
        self.step_through(range, body);
    }

    /// Runs `body` with `first`, `first + step` and so on, below `end`.
    pub fn step_through(&mut self, [first, end, step]: [Id; 3], body: impl FnOnce(&mut Self, Id)) {
        let [header, test, inside, next, merge] = self.labels();
        let ty = self.scalar(Scalar::U32);
        let counter = self.variable(ty);
        self.set_name(counter, Some("index".into()));
        self.store(counter, first);
        self.branch(header, header);
        self.emit(Op::LoopMerge, NONE, vec![merge, next], vec![0]);
        self.branch(test, test);
        let index = self.load(counter);
        let more = self.compare(Op::ULessThan, index, end);
        self.statement(Op::BranchConditional, &[more, inside, merge]);
        self.start_block(inside);
        body(self, index);
        self.branch(next, next);
        let following = self.binary(Op::IAdd, index, step);
        self.store(counter, following);
        self.branch(header, merge);
    }

    /// Puts what `emit` emits in front of the block's merge instruction, which must stay beside the terminator.
    pub fn before_merge<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let is_merge = |inst: &mut Inst| matches!(inst.op, Op::SelectionMerge | Op::LoopMerge);
        let merge = self.function.blocks.last_mut().and_then(|block| block.insts.pop_if(is_merge));
        let result = emit(self);
        merge.into_iter().for_each(|merge| self.push(merge));
        result
    }
}
