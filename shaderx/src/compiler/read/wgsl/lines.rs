//! Carries lines and the names of `let`s through naga's SPIR-V writer.
//!
//! The writer drops those names, and finds a statement's line by counting from the start of the
//! text, which is quadratic. So it is given blank text, in which an offset comes out as a column
//! at little cost, and each statement's offset is made a *mark*: a line, or past the lines, a name.

use naga::{Arena, Block, Expression, Function, Handle, Range, Span, Statement};

use crate::compiler::ir::Line;

/// The offset at which each line starts.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self([0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect())
    }

    /// The line of an offset, from 1.
    pub fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&start| start <= offset) as u32
    }

    pub fn line_of(&self, span: Span) -> Line {
        Line { file: 0, number: self.of_span(span).unwrap_or(0), column: 0 }
    }

    pub fn of_span(&self, span: Span) -> Option<u32> {
        span.to_range().map(|range| self.at(range.start))
    }
}

/// What the column of an `OpLine` stands for.
pub(super) enum Mark<'m> {
    Line(u32),
    /// The name of the instruction just before.
    Name(&'m str),
}

pub(super) struct Marks<'l> {
    lines: &'l Lines,
    names: Vec<String>,
}

impl<'l> Marks<'l> {
    pub fn place(module: &mut naga::Module, lines: &'l Lines) -> Self {
        let mut marks = Self { lines, names: Vec::new() };
        for function in super::functions_mut(module) {
            let mut body = std::mem::take(&mut function.body);
            marks.mark_block(&mut body, function, 0);
            function.body = body;
        }
        marks
    }

    /// The text to give the writer.
    pub fn blank_text(&self) -> String {
        " ".repeat(self.first_name() + self.names.len())
    }

    pub fn read(&self, column: u32) -> Mark<'_> {
        match (column as usize - 1).checked_sub(self.first_name()) {
            Some(index) => Mark::Name(&self.names[index]),
            None => Mark::Line(column - 1),
        }
    }

    fn first_name(&self) -> usize {
        self.lines.0.len() + 1
    }

    fn mark_block(&mut self, block: &mut Block, function: &Function, mut line: u32) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            line = self.lines.of_span(span).unwrap_or(line);
            let span = Span::new(line, line);
            super::blocks_mut(&mut statement).into_iter().for_each(|inner| self.mark_block(inner, function, line));
            match statement {
                Statement::Emit(range) => self.mark_expressions(range, span, block, function),
                Statement::Call { result: Some(result), .. } | Statement::Atomic { result: Some(result), .. } => {
                    block.push(statement, span);
                    self.name(result, block, function);
                }
                _ => block.push(statement, span),
            }
        }
    }

    /// A named expression is emitted alone, since it may turn into no instruction at all.
    fn mark_expressions(&mut self, range: Range<Expression>, span: Span, block: &mut Block, function: &Function) {
        let std::ops::Range { mut start, end } = range.index_range();
        for named in range.filter(|handle| function.named_expressions.contains_key(handle)) {
            let index = named.index() as u32;
            block.push(emit(start..index, &function.expressions), span);
            block.push(emit(index..index + 1, &function.expressions), span);
            self.name(named, block, function);
            start = index + 1;
        }
        if start < end {
            block.push(emit(start..end, &function.expressions), span);
        }
    }

    fn name(&mut self, expression: Handle<Expression>, block: &mut Block, function: &Function) {
        // A value that is only assigned to `_` is called this.
        if let Some(name) = function.named_expressions.get(&expression).filter(|name| *name != "phony") {
            let mark = (self.first_name() + self.names.len()) as u32;
            self.names.push(name.clone());
            block.push(emit(0..0, &function.expressions), Span::new(mark, mark));
        }
    }
}

fn emit(indices: std::ops::Range<u32>, expressions: &Arena<Expression>) -> Statement {
    Statement::Emit(Range::from_index_range(indices, expressions))
}
