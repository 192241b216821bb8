//! Parses directives, attributes and declarations.

use super::parser::{Parser, Result};
use super::tokens::Kind;
use super::{Attribute, Directive, Fault, Filter, Function, Meaning, Span, Struct, Variable, VariableId, VariableKind};
use crate::compiler::lists::CollectVec;

impl<'t> Parser<'t> {
    pub fn module_item(&mut self) -> Result<()> {
        let start = self.offset();
        if matches!(self.peek().text, "enable" | "requires" | "diagnostic") {
            return self.directive();
        }
        self.tree.first_declaration.get_or_insert(start);
        let first_filter = self.tree.filters.len();
        let attributes = self.attributes()?;
        if self.offset() > start && !matches!(self.peek().text, "fn" | "var" | "override") {
            self.tree.faults.push(Fault::new(start, "this declaration can have no attribute").help("remove it"));
        }
        match self.peek().text {
            "fn" => {
                let own_filters = first_filter..self.tree.filters.len();
                self.scoped(|parser| parser.function(attributes, start))?;
                self.set_range(own_filters, start);
                return Ok(());
            }
            "struct" => return self.structure(),
            "var" | "const" | "override" => {
                let (name, variable) = self.variable(attributes, start, true)?;
                self.tree.globals.push(variable);
                self.module_scope.insert(name, Meaning::Variable(variable));
            }
            "alias" => {
                self.take();
                let name = self.word()?.text;
                self.expect("=")?;
                let ty = self.name()?;
                self.tree.alias_count += 1;
                self.module_scope.insert(name, Meaning::Alias(ty));
            }
            "const_assert" => {
                self.take();
                self.expression()?;
            }
            ";" => {}
            "import" => return Err(self.expected("a declaration").help("`import` is WESL's: end the name in .wesl")),
            "let" => return Err(self.expected("a declaration").help("write `const` at module scope")),
            _ => return Err(self.expected("a declaration")),
        }
        self.expect(";")
    }

    fn directive(&mut self) -> Result<()> {
        let keyword = self.take();
        let names = if keyword.text == "diagnostic" {
            self.filter(keyword.span.start, Span::new(0, self.tree.code.len()))?;
            self.expect(";")?;
            Vec::new()
        } else if self.peek().kind == Kind::Word {
            self.list(";", |parser| Ok(parser.word()?.span))?
        } else {
            return Err(self.expected("a name"));
        };
        let span = self.span_from(keyword.span.start);
        self.tree.directives.push(Directive { keyword: keyword.span, names, span });
        Ok(())
    }

    /// What follows the word `diagnostic`.
    fn filter(&mut self, start: usize, range: Span) -> Result<()> {
        self.expect("(")?;
        let severity = self.word()?.span;
        self.expect(",")?;
        if naga::keywords::wgsl::RESERVED.contains(&self.peek().text) {
            return Err(self.expected("the name of a rule"));
        }
        let mut rule = self.word()?.span;
        if self.take_if(".") {
            rule.end = self.word()?.span.end;
        }
        self.take_if(",");
        self.expect(")")?;
        let span = self.span_from(start);
        self.tree.filters.push(Filter { severity, rule, span, range });
        Ok(())
    }

    /// Makes these filters hold for the text from `start` to here.
    pub fn set_range(&mut self, filters: std::ops::Range<usize>, start: usize) {
        let range = self.span_from(start);
        for filter in &mut self.tree.filters[filters] {
            filter.range = range;
        }
    }

    /// A `@diagnostic` among them goes to the tree's filters, and holds for nothing until it is given a range.
    pub fn attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.peek().text == "@" {
            let start = self.take().span.start;
            let name = self.word()?;
            if name.text == "diagnostic" {
                self.filter(start, Span::default())?;
                continue;
            }
            let arguments = if self.take_if("(") { self.list(")", Self::expression)? } else { Vec::new() };
            attributes.push(Attribute { name: name.span, arguments, span: self.span_from(start) });
        }
        Ok(attributes)
    }

    /// A `var`, `let`, `const` or `override`. Its name is not yet in scope.
    pub fn variable(
        &mut self,
        attributes: Vec<Attribute>,
        start: usize,
        is_global: bool,
    ) -> Result<(&'t str, VariableId)> {
        let kind = match self.take().text {
            "var" => VariableKind::Var,
            "let" => VariableKind::Let,
            "const" => VariableKind::Const,
            _ => VariableKind::Override,
        };
        let template = if kind == VariableKind::Var { self.template()? } else { Vec::new() };
        let name = self.word()?;
        let ty = if self.take_if(":") { Some(self.name()?) } else { None };
        let value = if self.take_if("=") { Some(self.expression()?) } else { None };
        if value.is_none() && matches!(kind, VariableKind::Let | VariableKind::Const) {
            return Err(self.expected("`=`"));
        }
        let span = self.span_from(start);
        let variable = Variable { kind, is_global, attributes, template, name: name.span, ty, value, span };
        Ok((name.text, self.add_variable(variable)))
    }

    /// A parameter or a member.
    fn typed_name(&mut self, kind: VariableKind) -> Result<(&'t str, VariableId)> {
        let start = self.offset();
        let (attributes, name) = (self.attributes()?, self.word()?);
        self.expect(":")?;
        let (ty, span) = (Some(self.name()?), self.span_from(start));
        let template = Vec::new();
        let variable =
            Variable { kind, is_global: false, attributes, template, name: name.span, ty, value: None, span };
        Ok((name.text, self.add_variable(variable)))
    }

    fn structure(&mut self) -> Result<()> {
        self.take();
        let name = self.word()?;
        self.expect("{")?;
        let members = self.list("}", |parser| Ok(parser.typed_name(VariableKind::Member)?.1))?;
        self.module_scope.insert(name.text, Meaning::Struct(self.tree.structs.len()));
        self.tree.structs.push(Struct { name: name.span, members });
        Ok(())
    }

    fn function(&mut self, attributes: Vec<Attribute>, start: usize) -> Result<()> {
        let (first_expression, first_variable) = (self.tree.expressions.len(), self.tree.variables.len());
        self.take();
        let name = self.word()?;
        self.expect("(")?;
        let list_start = self.span_from(start).end;
        let parameters = self.list(")", |parser| parser.typed_name(VariableKind::Parameter))?;
        let parameter_list = Span::new(list_start, self.span_from(start).end - 1);
        let (mut result_attributes, mut result) = (Vec::new(), None);
        if self.take_if("->") {
            (result_attributes, result) = (self.attributes()?, Some(self.name()?));
        }
        for &(name, parameter) in &parameters {
            self.bring_into_scope(name, parameter);
        }
        let body = self.block()?;
        self.module_scope.insert(name.text, Meaning::Function(self.tree.functions.len()));
        let function = Function {
            attributes,
            name: name.span,
            parameters: parameters.into_iter().map(|(_, parameter)| parameter).collect_vec(),
            parameter_list,
            result,
            result_attributes,
            body,
            span: self.span_from(start),
            expressions: first_expression..self.tree.expressions.len(),
            variables: first_variable..self.tree.variables.len(),
        };
        self.tree.functions.push(function);
        Ok(())
    }
}
