//! The declarations at the top level of a Metal file. Clang judges the syntax; this only finds them.

use std::collections::BTreeSet;

use super::tokens::{Token, closing, enclosed, split, text_at, tokenize};

pub const ADDRESS_SPACES: [&str; 4] = ["device", "constant", "threadgroup", "thread"];
pub const STAGES: [&str; 3] = ["vertex", "fragment", "kernel"];

/// A variable, parameter or member, or a function up to its name.
#[derive(Debug)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub line: usize,
    /// All before the name but attributes.
    pub specifiers: Vec<Token<'a>>,
    /// The length in square brackets after the name, as written.
    pub dimension: Option<&'a str>,
    /// Each attribute with its first argument, which may be empty.
    pub attributes: Vec<(&'a str, &'a str)>,
}

pub struct Struct<'a> {
    pub name: &'a str,
    pub line: usize,
    pub is_template: bool,
    pub members: Vec<Declaration<'a>>,
}

pub struct Function<'a> {
    pub head: Declaration<'a>,
    pub parameters: Vec<Declaration<'a>>,
    pub body: Vec<Token<'a>>,
}

pub struct Variable<'a> {
    pub declaration: Declaration<'a>,
    pub initializer: Vec<Token<'a>>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    pub structs: Vec<Struct<'a>>,
    pub functions: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
}

impl<'a> Declaration<'a> {
    pub fn parse(tokens: &[Token<'a>]) -> Self {
        let (mut specifiers, mut attributes, mut dimension, mut at) = (Vec::new(), Vec::new(), None, 0);
        while at < tokens.len() {
            match tokens[at].text {
                "[[" => attributes.extend(split(enclosed(tokens, at), ",").iter().map(|a| (a[0].text, text_at(a, 2)))),
                "[" => dimension = Some(text_at(tokens, at + 1)),
                _ => specifiers.push(tokens[at]),
            }
            at = if tokens[at].text.starts_with('[') { closing(tokens, at) } else { at } + 1;
        }
        let is_named = specifiers.len() > 1 && specifiers.last().is_some_and(Token::is_word);
        let name = specifiers.pop_if(|_| is_named).map_or("", |token| token.text);
        Self { name, line: tokens.first().map_or(0, |token| token.line), specifiers, dimension, attributes }
    }

    pub fn has(&self, specifier: &str) -> bool {
        self.specifiers.iter().any(|token| token.text == specifier)
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| attribute.1)
    }

    pub fn is_indirect(&self) -> bool {
        self.has("&") || self.has("*")
    }

    /// The name of its type, without qualifiers or template arguments.
    pub fn type_name(&self) -> &'a str {
        let is_qualifier = |text| {
            ["const", "constexpr", "volatile", "coherent", "static", "inline", "metal"].contains(&text)
                || ADDRESS_SPACES.contains(&text)
                || STAGES.contains(&text)
        };
        self.specifiers.iter().find(|token| token.is_word() && !is_qualifier(token.text)).map_or("", |token| token.text)
    }

    /// How many slots or ids it takes, if its length is written as a number.
    pub fn count(&self) -> u32 {
        let template_length = || {
            let comma = self.specifiers.iter().rposition(|token| token.text == ",")?;
            (self.type_name() == "array" && !self.is_indirect()).then(|| text_at(&self.specifiers, comma + 1))
        };
        self.dimension.or_else(template_length).and_then(|text| text.trim_end_matches('u').parse().ok()).unwrap_or(1)
    }
}

impl Function<'_> {
    /// Its stage keyword, if it is an entry point.
    pub fn stage(&self) -> Option<&'static str> {
        STAGES.into_iter().find(|stage| self.head.has(stage))
    }
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut outline = Self { tokens: tokenize(source), ..Self::default() };
        let code: Vec<_> = outline.tokens.iter().copied().filter(|token| !token.is_directive()).collect();
        let mut rest = &code[..];
        let mut is_template = false;
        while let Some(first) = rest.first() {
            rest = &rest[outline.read_item(rest, is_template).min(rest.len())..];
            is_template = first.text == "template";
        }
        outline
    }

    /// Records the item that `tokens` start with, and returns its length.
    fn read_item(&mut self, tokens: &[Token<'a>], is_template: bool) -> usize {
        let find = |marks: &[&str]| {
            let mut at = 0;
            while at < tokens.len() && !marks.contains(&tokens[at].text) {
                at = closing(tokens, at) + 1;
            }
            at
        };
        let (head_end, statement_end) = (find(&["(", "{", "=", ";"]), || find(&[";"]));
        match (tokens[0].text, text_at(tokens, head_end)) {
            ("template", _) => return find(&[">"]) + 1,
            ("using" | "typedef" | "static_assert" | ";", _) | (_, "") => {}
            ("struct", "{") => {
                let members = split(enclosed(tokens, head_end), ";").into_iter().map(Declaration::parse).collect();
                self.structs.push(Struct { name: tokens[1].text, line: tokens[0].line, is_template, members });
            }
            (_, "(") => {
                let body = find(&["{", ";"]);
                if text_at(tokens, body) == "{" {
                    self.functions.push(Function {
                        head: Declaration::parse(&tokens[..head_end]),
                        parameters: split(enclosed(tokens, head_end), ",")
                            .into_iter()
                            .map(Declaration::parse)
                            .collect(),
                        body: enclosed(tokens, body).to_vec(),
                    });
                    return closing(tokens, body) + 1;
                }
            }
            _ => self.variables.push(Variable {
                declaration: Declaration::parse(&tokens[..head_end]),
                initializer: tokens[head_end..statement_end()].to_vec(),
            }),
        }
        statement_end() + 1
    }

    pub fn members_of(&self, type_name: &str) -> Option<&[Declaration<'a>]> {
        self.structs.iter().find(|it| it.name == type_name).map(|it| &it.members[..])
    }

    pub fn entry_points(&self) -> impl Iterator<Item = (&'static str, &Function<'a>)> {
        self.functions.iter().filter_map(|function| Some((function.stage()?, function)))
    }

    pub fn entry_point(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.stage().is_some() && function.head.name == name)
    }

    /// The function constants, each with its index as written.
    pub fn function_constants(&self) -> impl Iterator<Item = (&'a str, &Declaration<'a>)> {
        let declarations = self.variables.iter().map(|variable| &variable.declaration);
        declarations.filter_map(|it| Some((it.attribute("function_constant")?, it)))
    }

    /// The body of `function`, and the bodies and initializers of all that it names, however indirectly.
    pub fn code_reached_from<'o>(&'o self, function: &'o Function<'a>) -> Vec<&'o [Token<'a>]> {
        let functions = self.functions.iter().map(|it| (it.head.name, &it.body[..]));
        let variables = self.variables.iter().map(|it| (it.declaration.name, &it.initializer[..]));
        let mut unreached: Vec<_> = functions.chain(variables).collect();
        let mut reached = vec![&function.body[..]];
        let mut next = 0;
        while let Some(code) = reached.get(next) {
            let names: BTreeSet<_> = code.iter().filter(|token| token.is_word()).map(|token| token.text).collect();
            reached.extend(unreached.extract_if(.., |(name, _)| names.contains(name)).map(|(_, code)| code));
            next += 1;
        }
        reached
    }
}

/// The declaration of a threadgroup variable, without its semicolon, if one starts at `at`.
pub fn threadgroup_variable<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    if tokens[at].text != "threadgroup" || !matches!(text_at(tokens, at.wrapping_sub(1)), "" | ";" | "{" | "}") {
        return None;
    }
    let statement = &tokens[at..at + tokens[at..].iter().position(|token| token.text == ";")?];
    ["=", "&", "*"].iter().all(|mark| split(statement, mark).len() == 1).then_some(statement)
}
