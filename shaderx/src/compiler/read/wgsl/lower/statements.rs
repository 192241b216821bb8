//! Local variables, statements and control flow.

use naga::{Block, Expression, Handle, Span, Statement, SwitchCase, SwitchValue};

use super::Lowerer;
use crate::compiler::ir::{BlockId, Inst, Op, Type, ValueId};
use crate::compiler::lists::CollectVec;

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
    has_continued: bool,
}

/// Calls `visitor` with every statement in a block, at any depth.
pub(in crate::compiler::read::wgsl) fn visit<'b>(block: &'b Block, visitor: &mut impl FnMut(&'b Statement, Span)) {
    for (statement, span) in block.span_iter() {
        visitor(statement, *span);
        match statement {
            Statement::Block(inner) => visit(inner, visitor),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                visit(first, visitor);
                visit(second, visitor);
            }
            Statement::Switch { cases, .. } => {
                for case in cases {
                    visit(&case.body, visitor);
                }
            }
            _ => {}
        }
    }
}

impl Lowerer<'_> {
    /// A variable starts as its initializer, or as zero.
    ///
    /// naga makes a declaration a store if it is in a loop or its value is not constant. That store has
    /// the variable's own span, and needs no zero before it.
    pub(super) fn local_variables(&mut self, function: &naga::Function) {
        let mut is_stored = vec![false; function.local_variables.len()];
        visit(&function.body, &mut |statement, span| {
            if let Statement::Store { pointer, .. } = *statement
                && let Expression::LocalVariable(variable) = function.expressions[pointer]
                && function.local_variables.get_span(variable) == span
            {
                is_stored[variable.index()] = true;
            }
        });
        for (handle, declared) in function.local_variables.iter() {
            let ty = self.ty(declared.ty);
            let variable = self.b.variable(ty);
            self.b.set_name(variable, declared.name.as_deref().map(Into::into));
            self.body.variables.push(variable);
            let value = match declared.init {
                Some(init) => self.value(init),
                None if is_stored[handle.index()] || self.b.ty(ty) == Type::RayQuery => continue,
                None => self.b.zero(ty),
            };
            self.go_to(function.local_variables.get_span(handle));
            self.b.store(variable, value);
        }
    }

    /// Returns whether control goes on after the block. What follows a jump is left out.
    pub(super) fn block(&mut self, block: &Block) -> bool {
        for (statement, span) in block.span_iter() {
            self.go_to(*span);
            if !self.statement(statement) {
                return false;
            }
        }
        true
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match *statement {
            Statement::Emit(ref range) => {
                for expression in range.clone() {
                    if !self.is_reference(expression) {
                        self.value(expression);
                    }
                }
            }
            Statement::Block(ref block) => return self.block(block),
            Statement::If { condition, ref accept, ref reject } => return self.if_else(condition, accept, reject),
            Statement::Switch { selector, ref cases } => self.switch(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if),
            Statement::Break => {
                self.jump(self.body.jumps.on_break.expect("`break` is in a loop or a switch"));
                return false;
            }
            Statement::Continue => {
                self.jump(self.body.jumps.on_continue.expect("`continue` is in a loop"));
                self.body.jumps.has_continued = true;
                return false;
            }
            Statement::Return { value } => {
                let value = value.map(|value| self.value(value));
                self.leave(value);
                return false;
            }
            // The invocation goes on, as a helper for its neighbours' derivatives.
            Statement::Kill => self.b.statement(Op::DemoteToHelperInvocation, &[]),
            Statement::ControlBarrier(barrier) => self.control_barrier(barrier),
            Statement::MemoryBarrier(barrier) => self.memory_barrier(barrier),
            Statement::Store { pointer, value } => self.store(pointer, value),
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.image_store(image, coordinate, array_index, value);
            }
            Statement::Atomic { pointer, fun, value, result } => self.atomic(pointer, fun, value, result),
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let texel = self.texel_pointer(image, coordinate, array_index);
                self.read_modify_write(texel, fun, value);
            }
            Statement::WorkGroupUniformLoad { pointer, result } => self.workgroup_uniform_load(pointer, result),
            Statement::Call { function, ref arguments, result } => self.call(function, arguments, result),
            Statement::RayQuery { query, ref fun } => self.ray_query(query, fun),
            Statement::SubgroupBallot { result, predicate } => self.ballot(predicate, result),
            Statement::SubgroupGather { mode, argument, result } => self.gather(mode, argument, result),
            Statement::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                self.collective(op, collective_op, argument, result);
            }
            Statement::SubgroupBallotFindBit { order, argument, result } => self.find_bit(order, argument, result),
            // Only a debugging layer would print it.
            Statement::DebugPrintf { .. } => {}
            Statement::RayPipelineFunction(_) | Statement::HitObject { .. } => self.refuse("a ray tracing pipeline"),
            Statement::CooperativeStore { .. } => self.refuse("a cooperative matrix"),
        }
        true
    }

    pub(super) fn leave(&mut self, value: Option<ValueId>) {
        match (value, self.body.outputs.clone()) {
            (Some(value), Some(outputs)) => {
                self.write_outputs(&outputs, value);
                self.b.statement(Op::Return, &[]);
            }
            (Some(value), None) => self.b.statement(Op::ReturnValue, &[value]),
            (None, _) if self.b.ty(self.b.function.result) == Type::Void => self.b.statement(Op::Return, &[]),
            (None, _) => self.b.statement(Op::Unreachable, &[]),
        }
    }

    fn call(
        &mut self,
        function: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) {
        let arguments = arguments.iter().map(|&argument| self.argument(argument)).collect_vec();
        let (callee, ty) = (self.callee(function), self.result_type(&self.source.functions[function]));
        let value = self.b.call(callee, ty, &arguments);
        if let Some(result) = result {
            self.define(result, value);
        }
    }

    fn jump(&mut self, target: BlockId) {
        self.b.push(Inst::branch(target, self.b.line));
    }

    /// Lowers `block` at `label`, and then goes to `next`. Returns whether it gets that far.
    fn arm(&mut self, label: BlockId, block: &Block, next: BlockId) -> bool {
        self.b.start_block(label);
        let goes_on = self.block(block);
        if goes_on {
            self.jump(next);
        }
        goes_on
    }

    fn if_else(&mut self, condition: Handle<Expression>, accept: &Block, reject: &Block) -> bool {
        let condition = self.value(condition);
        let (on_true, merge) = (self.b.new_block(), self.b.new_block());
        let on_false = if reject.is_empty() { merge } else { self.b.new_block() };
        self.b.push(Inst::selection_merge(merge, self.b.line));
        self.b.push(Inst::branch_if(condition, on_true, on_false, self.b.line));
        let accept_goes_on = self.arm(on_true, accept, merge);
        let reject_goes_on = reject.is_empty() || self.arm(on_false, reject, merge);
        self.b.start_block(merge);
        if !accept_goes_on && !reject_goes_on {
            self.b.statement(Op::Unreachable, &[]);
        }
        accept_goes_on || reject_goes_on
    }

    /// naga spells `case 1, 2` as an empty case that falls through to the next. WGSL has no other fall-through.
    fn switch(&mut self, selector: Handle<Expression>, cases: &[SwitchCase]) {
        let selector = self.value(selector);
        let merge = self.b.new_block();
        let (mut default, mut numbered, mut bodies) = (merge, Vec::new(), Vec::new());
        for selectors in cases.split_inclusive(|case| !case.fall_through) {
            let label = self.b.new_block();
            for case in selectors {
                match case.value {
                    SwitchValue::I32(value) => numbered.push((value.cast_unsigned(), label)),
                    SwitchValue::U32(value) => numbered.push((value, label)),
                    SwitchValue::Default => default = label,
                }
            }
            bodies.push((label, &selectors[selectors.len() - 1].body));
        }
        self.b.push(Inst::selection_merge(merge, self.b.line));
        self.b.push(Inst::switch(selector, default, &numbered, self.b.line));
        let outer = self.body.jumps.on_break.replace(merge);
        for (label, body) in bodies {
            self.arm(label, body, merge);
        }
        self.body.jumps.on_break = outer;
        self.b.start_block(merge);
    }

    fn repeat(&mut self, body: &Block, continuing: &Block, break_if: Option<Handle<Expression>>) {
        let [header, inside, next, merge] = std::array::from_fn(|_| self.b.new_block());
        self.jump(header);
        self.b.start_block(header);
        self.b.push(Inst::loop_merge(merge, next, self.b.line));
        self.jump(inside);
        let jumps = Jumps { on_break: Some(merge), on_continue: Some(next), has_continued: false };
        let outer = std::mem::replace(&mut self.body.jumps, jumps);
        let goes_round = self.arm(inside, body, next) || self.body.jumps.has_continued;
        self.b.start_block(next);
        if goes_round {
            self.block(continuing);
        }
        match break_if.filter(|_| goes_round) {
            Some(condition) => {
                let condition = self.value(condition);
                self.b.push(Inst::branch_if(condition, merge, header, self.b.line));
            }
            None => self.jump(header),
        }
        self.body.jumps = outer;
        self.b.start_block(merge);
    }
}
