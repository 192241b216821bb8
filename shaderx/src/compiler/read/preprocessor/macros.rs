//! Macros, expanded by C's rules.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::token::{self, Position, Token};
use super::{Problem, Result};
use crate::compiler::lists::CollectVec;
use crate::compiler::system::limits;

const VARIADIC: &str = "__VA_ARGS__";

struct Macro {
    /// `None` if it takes no parentheses. A variadic macro's last is [`VARIADIC`].
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Macros {
    defined: FxHashMap<Rc<str>, Rc<Macro>>,
    /// Those whose expansion is being read.
    active: Vec<Rc<str>>,
    /// How many tokens have gone into expansions or come out of them.
    work: usize,
}

/// What is left to read, with the next at the end.
enum Pending {
    Token(Token),
    /// The innermost active macro ends here.
    EndOfMacro,
}

impl Macros {
    /// Takes what follows `#define`.
    pub fn define(&mut self, operands: &[Token], at: Position) -> Result<()> {
        let Some((name, mut body)) = operands.split_first().filter(|(name, _)| name.is_identifier()) else {
            return Err(Problem::new(at, "`#define` needs a name"));
        };
        let mut parameters = None;
        if body.first().is_some_and(|open| open.is("(") && !open.follows_space) {
            let malformed = || Problem::new(at, format!("the parameters of `{}` are not a list of names", name.text));
            let close = body.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
            parameters = Some(parameter_names(&body[1..close]).ok_or_else(malformed)?);
            body = &body[close + 1..];
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// Appends `tokens` to `output` with every macro expanded.
    pub fn expand(&mut self, tokens: Vec<Token>, output: &mut Vec<Token>) -> Result<()> {
        self.active.clear();
        self.expand_at(0, tokens, output)
    }

    /// `depth` counts the macro calls whose arguments these tokens are in.
    fn expand_at(&mut self, depth: usize, tokens: Vec<Token>, output: &mut Vec<Token>) -> Result<()> {
        let mut pending = tokens.into_iter().rev().map(Pending::Token).collect_vec();
        while let Some(name) = self.next(&mut pending) {
            let found = if name.is_identifier() && !name.is_final { self.defined.get(&name.text) } else { None };
            let Some(called) = found.cloned() else {
                output.push(if name.is("__LINE__") { Token::new(&name.at.line.to_string(), name.at) } else { name });
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(parameters) = &called.parameters {
                match self.next(&mut pending) {
                    Some(open) if open.is("(") => arguments = self.arguments(&name, parameters, &mut pending)?,
                    other => {
                        pending.extend(other.map(Pending::Token));
                        output.push(name);
                        continue;
                    }
                }
            }
            let replacement = self.substitute(depth, &name, &called, &arguments)?;
            self.work += 1 + replacement.len() + arguments.iter().map(Vec::len).sum::<usize>();
            if self.work > limits::MACRO_TOKENS {
                let message = format!("macros expand to more than the limit of {} tokens", limits::MACRO_TOKENS);
                return Err(Problem::new(name.at, message));
            }
            // `-NEGATIVE` must not become `--1`, at either end.
            if let Some(Pending::Token(next)) = pending.iter_mut().rfind(|item| matches!(item, Pending::Token(_))) {
                next.follows_space = true;
            }
            self.active.push(name.text);
            pending.push(Pending::EndOfMacro);
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(())
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::EndOfMacro => _ = self.active.pop(),
                Pending::Token(mut token) => {
                    token.is_final |= !self.active.is_empty() && self.active.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    /// Reads up to the `)` of a call, and returns one argument for each parameter.
    fn arguments(
        &mut self,
        name: &Token,
        parameters: &[Rc<str>],
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>> {
        let is_variadic = parameters.last().is_some_and(|last| &**last == VARIADIC);
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(token) = self.next(pending) else {
                return Err(Problem::new(name.at, format!("the call of the macro `{}` has no `)`", name.text)));
            };
            let takes_the_rest = is_variadic && arguments.len() + 1 == parameters.len();
            match &*token.text {
                ")" if open == 0 => break,
                "," if open == 0 && !takes_the_rest => arguments.push(std::mem::take(&mut current)),
                text => {
                    open += i32::from(text == "(") - i32::from(text == ")");
                    current.push(token);
                }
            }
        }
        if !(parameters.is_empty() && arguments.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (wanted, given) = (parameters.len(), arguments.len());
            return Err(Problem::new(
                name.at,
                format!("the macro `{}` takes {wanted} arguments, not {given}", name.text),
            ));
        }
        Ok(arguments)
    }

    /// The macro's body with its arguments put in, and `#` and `##` applied.
    fn substitute(
        &mut self,
        depth: usize,
        name: &Token,
        called: &Macro,
        arguments: &[Vec<Token>],
    ) -> Result<Vec<Token>> {
        if depth > limits::MACRO_DEPTH {
            let message = format!("macro calls nest deeper than the limit of {}", limits::MACRO_DEPTH);
            return Err(Problem::new(name.at, message));
        }
        let argument_of = |token: &Token| {
            let index = called.parameters.as_ref()?.iter().position(|parameter| *parameter == token.text)?;
            Some(&arguments[index])
        };
        let mut result: Vec<Token> = Vec::new();
        // Where the left operand of a `##` would start, and whether one is waiting for its right.
        let (mut operand_start, mut is_pasting) = (0, false);
        let mut follows_argument = true;
        let mut body = called.body.iter().peekable();
        while let Some(token) = body.next() {
            if token.is("##") {
                is_pasting = true;
                continue;
            }
            let mut piece = Vec::new();
            let mut argument = argument_of(token);
            if let Some(argument) = argument {
                if is_pasting || body.peek().is_some_and(|next| next.is("##")) {
                    piece.clone_from(argument);
                } else {
                    self.expand_at(depth + 1, argument.clone(), &mut piece)?;
                }
            } else if token.is("#") && body.peek().is_some_and(|next| argument_of(next).is_some()) {
                argument = body.next().and_then(argument_of);
                let text = token::spell(argument.map_or(&[], Vec::as_slice));
                piece.push(Token::new(&format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")), name.at));
            } else {
                piece.push(Token { at: name.at, ..token.clone() });
            }
            if let Some(first) = piece.first_mut() {
                first.follows_space |= follows_argument || argument.is_some();
            }
            follows_argument = argument.is_some();
            if !std::mem::take(&mut is_pasting) {
                operand_start = result.len();
            } else if result.len() > operand_start {
                paste(&mut result, &mut piece, token.is(VARIADIC));
            }
            result.append(&mut piece);
        }
        Ok(result)
    }
}

/// Joins the last token on the left to the first on the right.
fn paste(left: &mut Vec<Token>, right: &mut Vec<Token>, right_is_variadic: bool) {
    let Some(last) = left.pop() else { return };
    // `, ## __VA_ARGS__` keeps its comma only if there are arguments.
    if right_is_variadic && last.is(",") {
        left.extend((!right.is_empty()).then_some(last));
        return;
    }
    if right.is_empty() {
        left.push(last);
        return;
    }
    let joined = [&*last.text, &*right.remove(0).text].concat();
    left.append(&mut token::tokens_at(&joined, last.at));
}

fn parameter_names(list: &[Token]) -> Option<Vec<Rc<str>>> {
    let mut names = Vec::new();
    if list.is_empty() {
        return Some(names);
    }
    for parameter in list.split(|token| token.is(",")) {
        match parameter {
            [dots] if dots.is("...") => names.push(VARIADIC.into()),
            [name] if name.is_identifier() => names.push(name.text.clone()),
            _ => return None,
        }
    }
    Some(names)
}
