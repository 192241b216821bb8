//! WGSL's syntax tree, with every name resolved.
//!
//! naga keeps its own tree private, and its module has lost what the browsers' rules and the rewriting of text
//! are about: parentheses, `let`, attributes of blocks, and the operands of constants.

mod declarations;
mod expressions;
mod parser;
mod queries;
mod statements;
mod tokens;
mod views;

use std::ops::{BitOr, Index, Range};
use std::rc::Rc;

pub(super) use naga::BinaryOperator;

pub(super) use self::parser::parse;
pub(super) use self::queries::STAGES;
pub(super) use self::views::View;
use crate::compiler::lists::CollectVec;

/// A part of the text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub start: usize,
    pub end: usize,
}

/// A breach of WGSL's rules.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ExprId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct VariableId(usize);

#[derive(Default)]
pub(super) struct Tree {
    pub code: Rc<str>,
    /// Each comes after its operands.
    expressions: Vec<Expr>,
    /// For each expression, the memory that it refers or points to.
    views: Vec<Option<View>>,
    variables: Vec<Variable>,
    /// The variables, constants and overrides at module scope.
    pub globals: Vec<VariableId>,
    pub functions: Vec<Function>,
    pub structs: Vec<Struct>,
    alias_count: usize,
    pub directives: Vec<Directive>,
    pub filters: Vec<Filter>,
    /// Where the first declaration starts.
    pub first_declaration: Option<usize>,
    /// The middle of each `--` that is two minus signs.
    pub double_minuses: Vec<usize>,
    /// What naga reads, and the standard's grammar or limits do not allow.
    pub faults: Vec<Fault>,
}

pub(super) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Types are expressions too.
pub(super) enum ExprKind {
    Number,
    Bool(bool),
    /// Only wgpu's `debugPrintf` takes one.
    String,
    Name {
        name: Span,
        template: Vec<ExprId>,
        meaning: Meaning,
    },
    Call {
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    Parentheses(ExprId),
    Unary(UnaryOperator, ExprId),
    Binary(BinaryOperator, ExprId, ExprId),
    Index {
        base: ExprId,
        index: ExprId,
    },
    Member {
        base: ExprId,
        name: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UnaryOperator {
    Negate,
    Not,
    Complement,
    AddressOf,
    Dereference,
}

/// What a name stands for. Numbers are positions in the tree's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Variable(VariableId),
    Function(usize),
    Struct(usize),
    Alias(ExprId),
    /// The shader does not declare it.
    Predeclared,
}

/// Anything that is declared with a name and a type or value.
pub(super) struct Variable {
    pub kind: VariableKind,
    pub is_global: bool,
    pub attributes: Vec<Attribute>,
    /// The address space and the access mode.
    pub template: Vec<ExprId>,
    pub name: Span,
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    /// From its first attribute to its end, without a `;` or `,`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VariableKind {
    Var,
    Let,
    Const,
    Override,
    Parameter,
    Member,
}

pub(super) struct Attribute {
    pub name: Span,
    pub arguments: Vec<ExprId>,
    pub span: Span,
}

pub(super) struct Struct {
    pub name: Span,
    pub members: Vec<VariableId>,
}

pub(super) struct Function {
    pub attributes: Vec<Attribute>,
    pub name: Span,
    pub parameters: Vec<VariableId>,
    /// What is between the parentheses.
    pub parameter_list: Span,
    pub result: Option<ExprId>,
    pub result_attributes: Vec<Attribute>,
    pub body: Block,
    pub span: Span,
    expressions: Range<usize>,
    variables: Range<usize>,
}

/// `enable`, `requires` or `diagnostic`.
pub(super) struct Directive {
    pub keyword: Span,
    pub names: Vec<Span>,
    pub span: Span,
}

/// A `diagnostic` directive or attribute.
pub(super) struct Filter {
    pub severity: Span,
    pub rule: Span,
    pub span: Span,
    /// The text that it holds for.
    pub range: Span,
}

#[derive(Default)]
pub(super) struct Block {
    pub statements: Vec<Statement>,
    pub behavior: Behavior,
    /// From its opening brace.
    pub span: Span,
}

pub(super) struct Statement {
    pub kind: StatementKind,
    pub behavior: Behavior,
    pub span: Span,
}

pub(super) enum StatementKind {
    Block(Block),
    Declare(VariableId),
    /// `++` and `--` have an operator and no value.
    Assign {
        target: ExprId,
        operator: Option<BinaryOperator>,
        value: Option<ExprId>,
    },
    /// A call, or an assignment to `_`.
    Evaluate(ExprId),
    If {
        condition: ExprId,
        accept: Block,
        reject: Block,
    },
    Switch {
        selector: ExprId,
        cases: Vec<Block>,
    },
    /// `loop`, `for` or `while`. The first part of a `for` is `start`, and its last is `continuing`.
    Loop {
        start: Block,
        condition: Option<ExprId>,
        body: Block,
        continuing: Block,
    },
    Break,
    BreakIf(ExprId),
    Continue,
    Return(Option<ExprId>),
    Discard,
    ConstAssert,
}

/// The ways in which control can leave a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Behavior(u8);

impl Behavior {
    pub const NEXT: Self = Self(1);
    pub const BREAK: Self = Self(2);
    pub const CONTINUE: Self = Self(4);
    pub const RETURN: Self = Self(8);

    pub fn has_any(self, ways: Self) -> bool {
        self.0 & ways.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn without(self, ways: Self) -> Self {
        Self(self.0 & !ways.0)
    }
}

impl Default for Behavior {
    fn default() -> Self {
        Self::NEXT
    }
}

impl BitOr for Behavior {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }
}

impl Fault {
    pub fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), help: None, related: Vec::new() }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn and_at(mut self, offset: usize, remark: impl Into<String>) -> Self {
        self.related.push((offset, remark.into()));
        self
    }
}

impl ExprId {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Index<ExprId> for Tree {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.expressions[id.0]
    }
}

impl Index<VariableId> for Tree {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0]
    }
}

impl Function {
    pub fn expressions(&self) -> impl Iterator<Item = ExprId> + use<> {
        self.expressions.clone().map(ExprId)
    }

    /// Its parameters, and all that it declares.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> + use<> {
        self.variables.clone().map(VariableId)
    }
}

impl Block {
    /// Calls `visitor` with every statement in it, at any depth.
    pub fn visit<'b>(&'b self, visitor: &mut impl FnMut(&'b Statement)) {
        for statement in &self.statements {
            visitor(statement);
            for block in statement.blocks() {
                block.visit(visitor);
            }
        }
    }
}

impl Statement {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StatementKind::Block(block) => vec![block],
            StatementKind::If { accept, reject, .. } => vec![accept, reject],
            StatementKind::Switch { cases, .. } => cases.iter().collect_vec(),
            StatementKind::Loop { start, body, continuing, .. } => vec![start, body, continuing],
            _ => Vec::new(),
        }
    }
}
