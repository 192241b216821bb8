//! `@if`, `@elif` and `@else`.
//!
//! The crate's own pass is not used: its releases that this Rust can build know no conditional blocks, and it
//! would not say which text it removed.

use std::collections::HashMap;

use wesl::syntax::{BinaryOperator, Expression, LiteralExpression, UnaryOperator};

use crate::compiler::lists::sort_by_key;
use crate::compiler::read::job::Job;
use crate::compiler::read::lexer::Token;
use crate::compiler::read::wgsl::syntax::{Fault, Span};

/// Positions in a list of tokens.
type Range = std::ops::Range<usize>;

/// The parts of `code` that do not count: each condition, what a false one governs, and the braces of a true one's block.
pub fn dropped(code: &str, tokens: &[Token<'_>], job: &Job) -> Result<Vec<Span>, Fault> {
    let text = Tokens(tokens);
    let mut dropped: Vec<Range> = Vec::new();
    // Where each `@if` or `@elif` ends with what it governs, and whether it or one before it held.
    let mut chains: HashMap<usize, bool> = HashMap::new();
    let mut next = 0;
    while next < tokens.len() {
        let (start, attributes) = (next, text.attributes(next));
        let body = attributes.last().map_or(start, |last| last.end);
        next = body.max(start + 1);
        let mut conditions = attributes.into_iter().filter(|attribute| text.is_condition(attribute));
        let Some(condition) = conditions.next() else { continue };
        let (offset, keyword) = (tokens[condition.start].offset, text.at(condition.start + 1));
        if conditions.next().is_some() {
            return Err(Fault::new(offset, "this has two conditions").help("join them with `&&`"));
        }
        let is_settled = match chains.get(&start) {
            _ if keyword == "if" => false,
            Some(&is_settled) => is_settled,
            None => return Err(Fault::new(offset, format!("`@{keyword}` does not follow an `@if` or an `@elif`"))),
        };
        let test = &code[tokens[condition.start + 1].end()..tokens[condition.end - 1].end()];
        let is_true = if keyword == "else" { test.is_empty().then_some(true) } else { evaluate(test, job) };
        let is_true = is_true.ok_or_else(|| {
            Fault::new(
                offset,
                "a condition is made of names, `true`, `false`, `!`, `&&` and `||`, and `@else` has none",
            )
        })?;
        let end = text.end_of_node(body);
        if keyword != "else" {
            chains.insert(end, is_settled || is_true);
        }
        if is_settled || !is_true {
            dropped.push(start..end.max(body));
            next = next.max(end);
        } else if text.at(body) == "{" {
            dropped.extend([start..body + 1, end - 1..end]);
        } else {
            dropped.push(condition);
        }
    }
    // With the white space after it, so that no empty line is left.
    let span = |range: Range| {
        let after = code[tokens[range.end - 1].end()..].trim_start();
        Span::new(tokens[range.start].offset, code.len() - after.len())
    };
    sort_by_key(&mut dropped, |range| range.start);
    Ok(dropped.into_iter().map(span).collect())
}

fn evaluate(condition: &str, job: &Job) -> Option<bool> {
    let inside = condition.trim().strip_prefix('(')?.strip_suffix(')')?;
    holds(&inside.trim_end().trim_end_matches(',').parse().ok()?, job)
}

fn holds(condition: &Expression, job: &Job) -> Option<bool> {
    match condition {
        Expression::Literal(LiteralExpression::Bool(value)) => Some(*value),
        Expression::Parenthesized(inner) => holds(&inner.expression, job),
        Expression::Unary(it) if it.operator == UnaryOperator::LogicalNegation => Some(!holds(&it.operand, job)?),
        Expression::Binary(it) => match (it.operator, holds(&it.left, job)?, holds(&it.right, job)?) {
            (BinaryOperator::ShortCircuitAnd, left, right) => Some(left && right),
            (BinaryOperator::ShortCircuitOr, left, right) => Some(left || right),
            _ => None,
        },
        Expression::TypeOrIdentifier(it) if it.path.is_none() && it.template_args.is_none() => {
            Some(is_set(&it.ident.name(), job))
        }
        _ => None,
    }
}

/// A define holds unless it is 0. One that names a variant's value holds in that variant.
fn is_set(name: &str, job: &Job) -> bool {
    let Some(value) = job.defines.get(name) else { return false };
    match job.variant_values.get(name) {
        Some(variant) => job.defines.get(variant) == Some(value),
        None => !matches!(value.as_str(), "0" | "false"),
    }
}

struct Tokens<'a, 't>(&'a [Token<'t>]);

impl Tokens<'_, '_> {
    fn at(&self, position: usize) -> &str {
        self.0.get(position).map_or("", |token| token.text)
    }

    fn is_condition(&self, attribute: &Range) -> bool {
        matches!(self.at(attribute.start + 1), "if" | "elif" | "else")
    }

    /// The attributes that follow each other from here.
    fn attributes(&self, mut position: usize) -> Vec<Range> {
        let mut attributes = Vec::new();
        while self.at(position) == "@" && position + 1 < self.0.len() {
            let has_arguments = self.at(position + 2) == "(" && self.at(position + 1) != "else";
            let end = if has_arguments { self.after_group(position + 2) } else { position + 2 };
            attributes.push(position..end);
            position = end;
        }
        attributes
    }

    /// The position after this token, or after the bracket that closes it.
    fn after_group(&self, mut position: usize) -> usize {
        let mut depth = 0;
        while position < self.0.len() {
            match self.at(position) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            position += 1;
            if depth <= 0 {
                break;
            }
        }
        position
    }

    /// The position after the import, directive, declaration, member, parameter, statement or clause that starts here.
    fn end_of_node(&self, start: usize) -> usize {
        let first = self.at(start);
        let ends_in_block = matches!(
            first,
            "{" | "fn"
                | "struct"
                | "if"
                | "else"
                | "switch"
                | "case"
                | "default"
                | "loop"
                | "for"
                | "while"
                | "continuing"
        );
        let is_in_list = !ends_in_block && self.at(start + 1) == ":" && self.at(start + 2) != ":";
        let (mut position, mut templates) = (start, 0);
        loop {
            let token = self.at(position);
            if matches!(token, "" | ")" | "]" | "}") {
                return position;
            }
            position = self.after_group(position);
            match token {
                "<" => templates += 1,
                ">" => templates -= 1,
                "," if is_in_list && templates <= 0 => return position,
                ";" => return position,
                "{" if ends_in_block && !(first == "if" && self.is_else_clause(position)) => return position,
                _ => {}
            }
        }
    }

    fn is_else_clause(&self, position: usize) -> bool {
        self.at(self.attributes(position).last().map_or(position, |last| last.end)) == "else"
    }
}
