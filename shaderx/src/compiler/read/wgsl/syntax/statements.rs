//! Parses statements, and works out how control can leave each.

use super::expressions::binary_operator;
use super::parser::{Parser, Result};
use super::{Behavior, BinaryOperator, Block, ExprKind, Fault, Span, Statement, StatementKind};

impl Block {
    fn new(statements: Vec<Statement>, span: Span) -> Self {
        let mut behavior = Behavior::NEXT;
        for statement in &statements {
            if behavior.has_any(Behavior::NEXT) {
                behavior = behavior.without(Behavior::NEXT) | statement.behavior;
            }
        }
        Self { statements, behavior, span }
    }

    /// A statement that stands without braces where a block could.
    fn of(statement: Statement) -> Self {
        let span = statement.span;
        Self::new(vec![statement], span)
    }
}

fn behavior(kind: &StatementKind) -> Behavior {
    let after_breaks = |inside: Behavior| {
        if inside.has_any(Behavior::BREAK) { inside.without(Behavior::BREAK) | Behavior::NEXT } else { inside }
    };
    match kind {
        StatementKind::Block(block) => block.behavior,
        StatementKind::If { accept, reject, .. } => accept.behavior | reject.behavior,
        StatementKind::Switch { cases, .. } => {
            after_breaks(cases.iter().map(|case| case.behavior).reduce(|all, one| all | one).unwrap_or_default())
        }
        StatementKind::Loop { condition, body, continuing, .. } => {
            let body = if condition.is_some() { body.behavior | Behavior::BREAK } else { body.behavior };
            if body == Behavior::RETURN {
                return body;
            }
            after_breaks((body | continuing.behavior).without(Behavior::NEXT | Behavior::CONTINUE))
        }
        StatementKind::Break => Behavior::BREAK,
        StatementKind::BreakIf(_) => Behavior::BREAK | Behavior::NEXT,
        StatementKind::Continue => Behavior::CONTINUE,
        StatementKind::Return(_) => Behavior::RETURN,
        StatementKind::Declare(_)
        | StatementKind::Assign { .. }
        | StatementKind::Evaluate(_)
        | StatementKind::Discard
        | StatementKind::ConstAssert => Behavior::NEXT,
    }
}

impl Parser<'_> {
    /// Reads something that may start with `@diagnostic`, the only attribute that a statement can have.
    fn filtered<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (start, first) = (self.offset(), self.tree.filters.len());
        if let Some(attribute) = self.attributes()?.first() {
            return Err(Fault::new(attribute.span.start, "a statement can have no attribute but `@diagnostic`"));
        }
        let own = first..self.tree.filters.len();
        let result = read(self)?;
        self.set_range(own, start);
        Ok(result)
    }

    pub fn block(&mut self) -> Result<Block> {
        self.filtered(|parser| {
            let start = parser.offset();
            parser.expect("{")?;
            let statements = parser.scoped(|parser| parser.statements("}"))?;
            parser.expect("}")?;
            Ok(Block::new(statements, parser.span_from(start)))
        })
    }

    /// The statements before a closing brace or `end`.
    fn statements(&mut self, end: &str) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while self.peek().text != "}" && self.peek().text != end {
            if !self.take_if(";") {
                statements.push(self.statement(Self::any_statement)?);
            }
        }
        Ok(statements)
    }

    fn statement(&mut self, read: fn(&mut Self) -> Result<StatementKind>) -> Result<Statement> {
        let start = self.offset();
        let kind = self.nested(read)?;
        Ok(Statement { behavior: behavior(&kind), kind, span: self.span_from(start) })
    }

    fn any_statement(&mut self) -> Result<StatementKind> {
        let kind = match self.peek().text {
            "@" => return self.filtered(Self::compound_statement),
            "{" | "if" | "switch" | "loop" | "for" | "while" => return self.compound_statement(),
            "break" | "continue" | "return" | "discard" | "const_assert" => self.keyword_statement()?,
            _ => self.simple_statement()?,
        };
        self.expect(";")?;
        Ok(kind)
    }

    fn compound_statement(&mut self) -> Result<StatementKind> {
        match self.peek().text {
            "{" => Ok(StatementKind::Block(self.block()?)),
            "if" => self.if_else(),
            "switch" => self.switch(),
            "loop" => self.scoped(Self::plain_loop),
            "for" => self.scoped(Self::for_loop),
            "while" => {
                self.take();
                let (condition, body) = (Some(self.expression()?), self.block()?);
                Ok(StatementKind::Loop { start: Block::default(), condition, body, continuing: Block::default() })
            }
            _ => Err(self.expected("a block, `if`, `switch` or a loop")),
        }
    }

    fn keyword_statement(&mut self) -> Result<StatementKind> {
        Ok(match self.take().text {
            "break" if self.take_if("if") => StatementKind::BreakIf(self.expression()?),
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "return" if self.peek().text == ";" => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.expression()?)),
            "discard" => StatementKind::Discard,
            _ => {
                self.expression()?;
                StatementKind::ConstAssert
            }
        })
    }

    /// A declaration, an assignment or a call.
    fn simple_statement(&mut self) -> Result<StatementKind> {
        if matches!(self.peek().text, "var" | "let" | "const") {
            let (name, variable) = self.variable(Vec::new(), self.offset(), false)?;
            self.bring_into_scope(name, variable);
            return Ok(StatementKind::Declare(variable));
        }
        if self.take_if("_") {
            self.expect("=")?;
            return Ok(StatementKind::Evaluate(self.expression()?));
        }
        let target = self.unary()?;
        let (operator, has_value) = match self.peek().text.as_bytes() {
            [b'='] => (None, true),
            [b'+', b'+'] => (Some(BinaryOperator::Add), false),
            [b'-', b'-'] => (Some(BinaryOperator::Subtract), false),
            [b'<' | b'>' | b'=' | b'!', b'='] => return Err(self.expected("an assignment")),
            [symbol @ .., b'='] => (binary_operator(symbol).map(|(operator, _)| operator), true),
            _ if matches!(self.tree[target].kind, ExprKind::Call { .. }) => return Ok(StatementKind::Evaluate(target)),
            _ => return Err(self.expected("an assignment")),
        };
        self.take();
        let value = if has_value { Some(self.expression()?) } else { None };
        Ok(StatementKind::Assign { target, operator, value })
    }

    fn if_else(&mut self) -> Result<StatementKind> {
        self.take();
        let (condition, accept) = (self.expression()?, self.block()?);
        let reject = match (self.take_if("else"), self.peek().text) {
            (true, "if") => Block::of(self.statement(Self::if_else)?),
            (true, _) => self.block()?,
            (false, _) => Block::default(),
        };
        Ok(StatementKind::If { condition, accept, reject })
    }

    fn switch(&mut self) -> Result<StatementKind> {
        self.take();
        let selector = self.expression()?;
        let cases = self.filtered(|parser| {
            parser.expect("{")?;
            let mut cases = Vec::new();
            while !parser.take_if("}") {
                parser.case_selectors()?;
                cases.push(parser.block()?);
            }
            Ok(cases)
        })?;
        Ok(StatementKind::Switch { selector, cases })
    }

    fn case_selectors(&mut self) -> Result<()> {
        if !self.take_if("default") {
            if !self.take_if("case") {
                return Err(self.expected("`case` or `default`"));
            }
            loop {
                if !self.take_if("default") {
                    self.expression()?;
                }
                if !self.take_if(",") || matches!(self.peek().text, ":" | "{" | "@") {
                    break;
                }
            }
        }
        self.take_if(":");
        Ok(())
    }

    /// What the body declares is in scope in `continuing`.
    fn plain_loop(&mut self) -> Result<StatementKind> {
        self.take();
        self.filtered(|parser| {
            let start = parser.offset();
            parser.expect("{")?;
            let body = Block::new(parser.statements("continuing")?, parser.span_from(start));
            let continuing = if parser.take_if("continuing") { parser.block()? } else { Block::default() };
            parser.expect("}")?;
            Ok(StatementKind::Loop { start: Block::default(), condition: None, body, continuing })
        })
    }

    fn for_loop(&mut self) -> Result<StatementKind> {
        self.take();
        self.expect("(")?;
        let start = self.part_of_for(";")?;
        let condition = if self.peek().text == ";" { None } else { Some(self.expression()?) };
        self.expect(";")?;
        let continuing = self.part_of_for(")")?;
        Ok(StatementKind::Loop { start, condition, body: self.block()?, continuing })
    }

    fn part_of_for(&mut self, end: &str) -> Result<Block> {
        let is_empty = self.peek().text == end;
        let part = if is_empty { Block::default() } else { Block::of(self.statement(Self::simple_statement)?) };
        self.expect(end)?;
        Ok(part)
    }
}
