//! Parses expressions and types.

use super::parser::{Parser, Result};
use super::tokens::Kind;
use super::{BinaryOperator, Expr, ExprId, ExprKind, Fault, Meaning, Span, UnaryOperator};

/// How high the tree of an expression may be in Chrome.
const BROWSER_HEIGHT: usize = 512;

/// The operator with this symbol, and how tightly it binds in C, whose order naga keeps.
pub(super) fn binary_operator(symbol: &[u8]) -> Option<(BinaryOperator, u8)> {
    use BinaryOperator::*;
    Some(match symbol {
        [b'|', b'|'] => (LogicalOr, 1),
        [b'&', b'&'] => (LogicalAnd, 2),
        [b'|'] => (InclusiveOr, 3),
        [b'^'] => (ExclusiveOr, 4),
        [b'&'] => (And, 5),
        [b'=', b'='] => (Equal, 6),
        [b'!', b'='] => (NotEqual, 6),
        [b'<'] => (Less, 7),
        [b'<', b'='] => (LessEqual, 7),
        [b'>'] => (Greater, 7),
        [b'>', b'='] => (GreaterEqual, 7),
        [b'<', b'<'] => (ShiftLeft, 8),
        [b'>', b'>'] => (ShiftRight, 8),
        [b'+'] => (Add, 9),
        [b'-'] | [b'-', b'-'] => (Subtract, 9),
        [b'*'] => (Multiply, 10),
        [b'/'] => (Divide, 10),
        [b'%'] => (Modulo, 10),
        _ => return None,
    })
}

/// Whether WGSL lets `inner` be an operand of `outer` without parentheses.
fn can_mix(outer: BinaryOperator, inner: BinaryOperator) -> bool {
    use BinaryOperator::*;
    let is_arithmetic = matches!(inner, Add | Subtract | Multiply | Divide | Modulo);
    match outer {
        Add | Subtract | Multiply | Divide | Modulo => true,
        ShiftLeft | ShiftRight => false,
        And | InclusiveOr | ExclusiveOr => inner == outer,
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
            is_arithmetic || matches!(inner, ShiftLeft | ShiftRight)
        }
        LogicalAnd | LogicalOr => inner == outer || !matches!(inner, And | InclusiveOr | ExclusiveOr | LogicalAnd),
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Result<ExprId> {
        self.nested(|parser| parser.binary(0))
    }

    fn add(&mut self, kind: ExprKind, start: usize) -> Result<ExprId> {
        let height = |operand: &ExprId| self.heights[operand.0];
        let below = match &kind {
            ExprKind::Number | ExprKind::Bool(_) | ExprKind::String => 0,
            ExprKind::Name { template: operands, .. } | ExprKind::Call { arguments: operands, .. } => {
                operands.iter().map(height).max().unwrap_or(0)
            }
            ExprKind::Parentheses(only) | ExprKind::Unary(_, only) | ExprKind::Member { base: only, .. } => {
                height(only)
            }
            ExprKind::Binary(_, first, second) | ExprKind::Index { base: first, index: second } => {
                height(first).max(height(second))
            }
        };
        self.check_depth(below)?;
        if below == BROWSER_HEIGHT {
            let message = format!("the expression has more than the {BROWSER_HEIGHT} levels that browsers take");
            self.tree.faults.push(Fault::new(start, message).help("split it up with `let`"));
        }
        self.heights.push(below + 1);
        let span = self.span_from(start);
        self.tree.expressions.push(Expr { kind, span });
        Ok(ExprId(self.heights.len() - 1))
    }

    /// An expression whose operators all bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Result<ExprId> {
        let start = self.offset();
        let mut left = self.unary()?;
        while self.peek().kind == Kind::Symbol
            && let Some((operator, strength)) = binary_operator(self.peek().text.as_bytes())
            && strength > floor
        {
            let symbol = self.peek().span;
            self.take_operator();
            let right = self.binary(strength)?;
            self.check_mixing(operator, symbol, left);
            self.check_mixing(operator, symbol, right);
            left = self.add(ExprKind::Binary(operator, left, right), start)?;
        }
        Ok(left)
    }

    /// In an expression, `--` is two minus signs.
    fn take_operator(&mut self) {
        if self.peek().text == "--" {
            self.take_half();
            self.tree.double_minuses.push(self.offset());
        } else {
            self.take();
        }
    }

    fn check_mixing(&mut self, outer: BinaryOperator, symbol: Span, operand: ExprId) {
        let ExprKind::Binary(inner, ..) = self.tree[operand].kind else { return };
        if !can_mix(outer, inner) {
            let (symbol_text, span) = (self.tree.text(symbol), self.tree[operand].span);
            let operand_text = self.tree.text(span);
            let help = if operand_text.len() <= 60 && !operand_text.contains('\n') {
                format!("write `({operand_text})` to keep the meaning that wgpu gives it")
            } else {
                "put the operand in parentheses".to_owned()
            };
            let message = format!("WGSL needs parentheses to mix `{symbol_text}` with the operator beside it");
            self.tree.faults.push(Fault::new(symbol.start, message).help(help));
        }
    }

    pub fn unary(&mut self) -> Result<ExprId> {
        let start = self.offset();
        let operator = match self.peek().text.as_bytes() {
            [b'-'] | [b'-', b'-'] => UnaryOperator::Negate,
            [b'!'] => UnaryOperator::Not,
            [b'~'] => UnaryOperator::Complement,
            [b'&'] => UnaryOperator::AddressOf,
            [b'*'] => UnaryOperator::Dereference,
            _ => return self.postfix(),
        };
        self.take_operator();
        let operand = self.nested(Self::unary)?;
        self.add(ExprKind::Unary(operator, operand), start)
    }

    fn postfix(&mut self) -> Result<ExprId> {
        let start = self.offset();
        let mut base = self.primary()?;
        loop {
            let kind = match self.peek().text.as_bytes() {
                [b'.'] => {
                    self.take();
                    ExprKind::Member { base, name: self.word()?.span }
                }
                [b'['] => {
                    self.take();
                    let index = self.expression()?;
                    self.expect("]")?;
                    ExprKind::Index { base, index }
                }
                _ => return Ok(base),
            };
            base = self.add(kind, start)?;
        }
    }

    fn primary(&mut self) -> Result<ExprId> {
        let start = self.offset();
        let kind = match (self.peek().kind, self.peek().text) {
            (Kind::Number, _) => ExprKind::Number,
            (Kind::String, _) => ExprKind::String,
            (Kind::Word, word @ ("true" | "false")) => ExprKind::Bool(word == "true"),
            (Kind::Word, _) => {
                let callee = self.name()?;
                if !self.take_if("(") {
                    return Ok(callee);
                }
                let arguments = self.list(")", Self::expression)?;
                return self.add(ExprKind::Call { callee, arguments }, start);
            }
            (_, "(") => {
                self.take();
                let inner = self.expression()?;
                self.expect(")")?;
                return self.add(ExprKind::Parentheses(inner), start);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.take();
        self.add(kind, start)
    }

    /// A name with its template list, which is also what a type is.
    pub fn name(&mut self) -> Result<ExprId> {
        let word = self.word()?;
        let template = self.template()?;
        let meaning = self.local(word.text).map_or(Meaning::Predeclared, Meaning::Variable);
        self.add(ExprKind::Name { name: word.span, template, meaning }, word.span.start)
    }

    pub fn template(&mut self) -> Result<Vec<ExprId>> {
        if self.peek().kind != Kind::TemplateStart {
            return Ok(Vec::new());
        }
        self.take();
        if self.peek().kind == Kind::TemplateEnd {
            return Err(self.expected("a type or a value"));
        }
        self.list(">", Self::expression)
    }
}
