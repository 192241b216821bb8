//! A walk over the linker's syntax tree, which keeps its own private.

use wesl::syntax::{
    Attribute, AttributeNode, CaseSelector, CompoundStatement, Declaration, Expression, ExpressionNode, FunctionCall,
    GlobalDeclaration, GlobalDeclarationNode, Ident, Statement, StatementNode, TypeExpression,
};

pub enum Node<'a> {
    /// What comes next is written at this offset or after it.
    At(usize),
    /// A use of a type, a function or a value.
    Use(&'a mut TypeExpression),
    /// The declaration of a parameter or of a function's variable.
    Local(&'a Ident),
    /// The declaration of anything else.
    Declared(&'a Ident),
}

impl Node<'_> {
    pub fn name(&self) -> Option<&Ident> {
        match self {
            Self::At(_) => None,
            Self::Use(used) => Some(&used.ident),
            Self::Local(name) | Self::Declared(name) => Some(name),
        }
    }
}

pub fn name_of(declaration: &GlobalDeclaration) -> Option<&Ident> {
    match declaration {
        GlobalDeclaration::Declaration(variable) => Some(&variable.ident),
        GlobalDeclaration::TypeAlias(alias) => Some(&alias.ident),
        GlobalDeclaration::Struct(structure) => Some(&structure.ident),
        GlobalDeclaration::Function(function) => Some(&function.ident),
        GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => None,
    }
}

pub fn is_entry_point(declaration: &GlobalDeclaration) -> bool {
    let is_stage =
        |it: &AttributeNode| matches!(it.node(), Attribute::Vertex | Attribute::Fragment | Attribute::Compute);
    matches!(declaration, GlobalDeclaration::Function(function) if function.attributes.iter().any(is_stage))
}

/// Visits the parts of a declaration in the order of its text.
pub fn declaration(declaration: &mut GlobalDeclarationNode, visit: &mut dyn FnMut(Node<'_>)) {
    visit(Node::At(declaration.span().start));
    let mut walk = Walk(visit);
    match declaration.node_mut() {
        GlobalDeclaration::Void => {}
        GlobalDeclaration::Declaration(variable) => {
            walk.attributes(&mut variable.attributes);
            walk.0(Node::Declared(&variable.ident));
            walk.type_and_value(variable);
        }
        GlobalDeclaration::TypeAlias(alias) => {
            walk.0(Node::Declared(&alias.ident));
            walk.name(&mut alias.ty);
        }
        GlobalDeclaration::ConstAssert(assertion) => walk.expression(&mut assertion.expression),
        GlobalDeclaration::Struct(structure) => {
            walk.0(Node::Declared(&structure.ident));
            for member in &mut structure.members {
                walk.0(Node::At(member.span().start));
                walk.attributes(&mut member.attributes);
                walk.0(Node::Declared(&member.ident));
                walk.name(&mut member.ty);
            }
        }
        GlobalDeclaration::Function(function) => {
            walk.attributes(&mut function.attributes);
            walk.0(Node::Declared(&function.ident));
            for parameter in &mut function.parameters {
                walk.attributes(&mut parameter.attributes);
                walk.0(Node::Local(&parameter.ident));
                walk.name(&mut parameter.ty);
            }
            walk.attributes(&mut function.return_attributes);
            if let Some(ty) = &mut function.return_type {
                walk.name(ty);
            }
            walk.block(&mut function.body);
        }
    }
}

struct Walk<'v>(&'v mut dyn FnMut(Node<'_>));

impl Walk<'_> {
    fn type_and_value(&mut self, variable: &mut Declaration) {
        if let Some(ty) = &mut variable.ty {
            self.name(ty);
        }
        self.expressions(&mut variable.initializer);
    }

    fn attributes(&mut self, attributes: &mut [AttributeNode]) {
        for attribute in attributes {
            match attribute.node_mut() {
                Attribute::Align(value)
                | Attribute::Binding(value)
                | Attribute::BlendSrc(value)
                | Attribute::Group(value)
                | Attribute::Id(value)
                | Attribute::Location(value)
                | Attribute::Size(value) => self.expression(value),
                Attribute::WorkgroupSize(size) => {
                    self.expressions([&mut size.x].into_iter().chain(&mut size.y).chain(&mut size.z));
                }
                _ => {}
            }
            self.0(Node::At(attribute.span().end));
        }
    }

    fn block(&mut self, block: &mut CompoundStatement) {
        for statement in &mut block.statements {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &mut StatementNode) {
        self.0(Node::At(statement.span().start));
        match statement.node_mut() {
            Statement::Void | Statement::Break(_) | Statement::Continue(_) | Statement::Discard(_) => {}
            Statement::Compound(block) => self.block(block),
            Statement::Assignment(it) => self.expressions([&mut it.lhs, &mut it.rhs]),
            Statement::Increment(it) => self.expression(&mut it.expression),
            Statement::Decrement(it) => self.expression(&mut it.expression),
            Statement::Return(it) => self.expressions(&mut it.expression),
            Statement::ConstAssert(it) => self.expression(&mut it.expression),
            Statement::FunctionCall(it) => self.call(&mut it.call),
            Statement::Declaration(variable) => {
                self.0(Node::Local(&variable.ident));
                self.type_and_value(variable);
            }
            Statement::If(it) => {
                self.expression(&mut it.if_clause.expression);
                self.block(&mut it.if_clause.body);
                for clause in &mut it.else_if_clauses {
                    self.expression(&mut clause.expression);
                    self.block(&mut clause.body);
                }
                if let Some(clause) = &mut it.else_clause {
                    self.block(&mut clause.body);
                }
            }
            Statement::Switch(it) => {
                self.expression(&mut it.expression);
                for clause in &mut it.clauses {
                    for selector in &mut clause.case_selectors {
                        if let CaseSelector::Expression(value) = selector {
                            self.expression(value);
                        }
                    }
                    self.block(&mut clause.body);
                }
            }
            Statement::Loop(it) => {
                self.block(&mut it.body);
                if let Some(continuing) = &mut it.continuing {
                    self.block(&mut continuing.body);
                    self.expressions(continuing.break_if.as_mut().map(|it| &mut it.expression));
                }
            }
            Statement::For(it) => {
                if let Some(initializer) = &mut it.initializer {
                    self.statement(initializer);
                }
                self.expressions(&mut it.condition);
                if let Some(update) = &mut it.update {
                    self.statement(update);
                }
                self.block(&mut it.body);
            }
            Statement::While(it) => {
                self.expression(&mut it.condition);
                self.block(&mut it.body);
            }
        }
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e mut ExpressionNode>) {
        for expression in expressions {
            self.expression(expression);
        }
    }

    fn expression(&mut self, expression: &mut ExpressionNode) {
        self.0(Node::At(expression.span().start));
        match expression.node_mut() {
            Expression::Literal(_) => {}
            Expression::Parenthesized(it) => self.expression(&mut it.expression),
            Expression::NamedComponent(it) => self.expression(&mut it.base),
            Expression::Indexing(it) => self.expressions([&mut it.base, &mut it.index]),
            Expression::Unary(it) => self.expression(&mut it.operand),
            Expression::Binary(it) => self.expressions([&mut it.left, &mut it.right]),
            Expression::FunctionCall(call) => self.call(call),
            Expression::TypeOrIdentifier(name) => self.name(name),
        }
    }

    fn call(&mut self, call: &mut FunctionCall) {
        self.name(&mut call.ty);
        self.expressions(&mut call.arguments);
    }

    fn name(&mut self, name: &mut TypeExpression) {
        self.0(Node::Use(name));
        self.expressions(name.template_args.iter_mut().flatten().map(|argument| &mut argument.expression));
    }
}
