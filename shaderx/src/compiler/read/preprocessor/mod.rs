//! C's preprocessor, with the file and line of every token.
//!
//! The compilers' own can print their result, but without lines, without the files that they looked for in
//! vain, and only where they are installed.

mod code;
mod condition;
mod edits;
mod files;
mod macros;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use self::code::{Code, Unbalanced};
pub(crate) use self::edits::Edits;
pub(crate) use self::files::{Files, with_files};
use self::macros::Macros;
pub(crate) use self::token::{Position, Token, spell, tokens_at};
use super::includes;
use crate::compiler::read::spaces;
use crate::compiler::system::limits;
use crate::compiler::{Diagnostic, Location};

/// One file with its includes, and with no macro or condition left.
#[derive(Default)]
pub(crate) struct Preprocessed {
    pub tokens: Vec<Token>,
    /// The directives that are for the compiler, without their `#`, each with the index of the token after it.
    pub directives: Vec<(usize, Vec<Token>)>,
    /// Each `#error` that was reached, and each condition that could not be read. A file that is only
    /// meant to be included may well have those.
    pub complaints: Vec<Diagnostic>,
}

/// An error, before its file has a name.
struct Problem {
    at: Position,
    message: String,
}

type Result<T, E = Problem> = std::result::Result<T, E>;

impl Problem {
    fn new(at: Position, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }
}

/// Preprocesses one of the files. The job's defines follow the `predefined` ones.
pub(crate) fn preprocess(
    files: &mut Files<'_>,
    file: usize,
    predefined: &[(&str, &str)],
) -> Result<Preprocessed, Diagnostic> {
    let own = files.job.defines.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    let mut definitions = String::new();
    for (name, value) in predefined.iter().copied().chain(own) {
        definitions.extend([name, " ", value, "\n"]);
    }
    let mut preprocessor = Preprocessor {
        files,
        macros: Macros::default(),
        output: Preprocessed::default(),
        unexpanded: Vec::new(),
        included_once: Vec::new(),
        including: Vec::new(),
        bytes: 0,
    };
    for definition in token::lines(&definitions, file) {
        preprocessor.define(&definition, Position { file, line: 1 })?;
    }
    preprocessor.file(file)?;
    for token in &preprocessor.output.tokens {
        if let Some((_, message)) = spaces::find(&token.text) {
            return Err(preprocessor.files.error(token.at, message).help(spaces::HELP));
        }
    }
    Ok(preprocessor.output)
}

struct Preprocessor<'f, 'j> {
    files: &'f mut Files<'j>,
    macros: Macros,
    output: Preprocessed,
    /// The code since the macros last changed. It is expanded in one piece, since a call may span lines.
    unexpanded: Vec<Token>,
    /// The files that have `#pragma once`.
    included_once: Vec<usize>,
    /// The files being read, from the outermost.
    including: Vec<usize>,
    bytes: usize,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    at: Position,
    /// The arm being read counts.
    is_active: bool,
    /// No later arm can count.
    is_decided: bool,
    has_else: bool,
}

/// What the last `#line` of a file said.
#[derive(Clone, Copy)]
struct Renumbering {
    file: usize,
    added: u32,
}

impl Preprocessor<'_, '_> {
    fn located(&self, problem: Problem) -> Diagnostic {
        self.files.error(problem.at, problem.message)
    }

    fn file(&mut self, file: usize) -> Result<(), Diagnostic> {
        self.including.push(file);
        let mut conditionals: Vec<Conditional> = Vec::new();
        let mut renumbering = None;
        for written in self.files.lines(file)?.iter() {
            let is_active = conditionals.last().is_none_or(|innermost| innermost.is_active);
            if !is_active && !written[0].is("#") {
                continue;
            }
            let mut line = written.clone();
            if let Some(Renumbering { file, added }) = renumbering {
                for token in &mut line {
                    token.at = Position { file, line: token.at.line.wrapping_add(added) };
                }
            }
            if !line[0].is("#") {
                self.unexpanded.append(&mut line);
                continue;
            }
            let Some((name, operands)) = line[1..].split_first() else { continue };
            match &*name.text {
                "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                    self.conditional(name, operands, is_active, &mut conditionals)?;
                }
                _ if !is_active => {}
                "line" => {
                    renumbering = Some(self.renumbering(name.at, operands, written[written.len() - 1].at.line)?)
                }
                _ => self.directive(file, &line[1..])?,
            }
        }
        if let Some(open) = conditionals.last() {
            return Err(self.files.error(open.at, "this `#if` has no `#endif`"));
        }
        self.including.pop();
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let expanded = self.macros.expand(std::mem::take(&mut self.unexpanded), &mut self.output.tokens);
        expanded.map_err(|problem| self.located(problem))
    }

    fn expanded(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>, Diagnostic> {
        let mut output = Vec::new();
        self.macros.expand(tokens, &mut output).map_err(|problem| self.located(problem))?;
        Ok(output)
    }

    fn define(&mut self, operands: &[Token], at: Position) -> Result<(), Diagnostic> {
        self.macros.define(operands, at).map_err(|problem| self.located(problem))
    }

    fn conditional(
        &mut self,
        name: &Token,
        operands: &[Token],
        is_active: bool,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<(), Diagnostic> {
        if name.text.starts_with("if") {
            conditionals.push(Conditional { at: name.at, is_active, is_decided: !is_active, has_else: false });
        }
        let Some(current) = conditionals.last_mut().filter(|current| !current.has_else || name.is("endif")) else {
            return Err(self.files.error(name.at, format!("this `#{}` belongs to no `#if`", name.text)));
        };
        current.has_else = name.is("else");
        current.is_active = match (&*name.text, operands.first()) {
            ("endif", _) => {
                conditionals.pop();
                return Ok(());
            }
            _ if current.is_decided => false,
            ("else", _) => true,
            ("ifdef" | "ifndef", Some(operand)) => self.macros.is_defined(&operand.text) == name.is("ifdef"),
            _ => self.holds(name.at, operands)?,
        };
        current.is_decided |= current.is_active;
        Ok(())
    }

    fn holds(&mut self, at: Position, operands: &[Token]) -> Result<bool, Diagnostic> {
        let answered = self.answer_queries(at, operands)?;
        let expanded = self.expanded(answered)?;
        // A macro may expand to `defined`.
        let expanded = self.answer_queries(at, &expanded)?;
        Ok(condition::holds(&expanded).unwrap_or_else(|cause| {
            self.output.complaints.push(self.files.error(at, format!("cannot read the condition: {cause}")));
            false
        }))
    }

    /// Replaces each `defined(NAME)` and `__has_include("file")` by 0 or 1.
    fn answer_queries(&mut self, at: Position, mut rest: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        let mut answered = Vec::new();
        while let Some(token) = rest.split_off_first() {
            let close = rest.iter().position(|token| token.is(")"));
            let (operand, len) = match (rest.first(), close) {
                (Some(open), Some(close)) if open.is("(") && close > 1 => (&rest[1..close], close + 1),
                _ => (&rest[..rest.len().min(1)], rest.len().min(1)),
            };
            let answer = match (&*token.text, operand) {
                ("defined", [name]) => self.macros.is_defined(&name.text) || name.is("__has_include"),
                ("__has_include", _) => self.look_for(at, operand)?.is_ok(),
                ("__has_feature" | "__has_attribute", _) if !self.macros.is_defined(&token.text) => false,
                _ => {
                    answered.push(token.clone());
                    continue;
                }
            };
            answered.push(Token::new(if answer { "1" } else { "0" }, at));
            rest = &rest[len..];
        }
        Ok(answered)
    }

    /// `line` is where the directive ends in its file.
    fn renumbering(&mut self, at: Position, operands: &[Token], line: u32) -> Result<Renumbering, Diagnostic> {
        self.flush()?;
        let operands = self.expanded(operands.to_vec())?;
        let (name, numbers) = match operands.split_last() {
            Some((last, before)) if last.unquoted().is_some() => (last.unquoted(), before),
            _ => (None, &operands[..]),
        };
        let Some((number, source)) = condition::leading_number(numbers) else {
            return Err(self.files.error(at, "`#line` needs a number"));
        };
        // GLSL's `__FILE__` is a number, which may follow that of the line.
        if let Some((source, _)) = condition::leading_number(source).filter(|_| self.macros.is_defined("__FILE__")) {
            self.define(&tokens_at(&format!("__FILE__ {source}"), at), at)?;
        }
        let file = name.map_or(at.file, |name| self.files.add_name(name));
        Ok(Renumbering { file, added: number.wrapping_sub(line + 1) })
    }

    fn directive(&mut self, file: usize, words: &[Token]) -> Result<(), Diagnostic> {
        let (name, operands) = (&words[0], &words[1..]);
        match (&*name.text, operands) {
            ("warning", _) => {
                self.files.warnings.push(self.files.error(name.at, format!("#warning {}", spell(operands))));
                return Ok(());
            }
            ("error", _) => {
                self.output.complaints.push(self.files.error(name.at, format!("#error {}", spell(operands))));
                return Ok(());
            }
            _ => self.flush()?,
        }
        match (&*name.text, operands) {
            ("define", _) => self.define(operands, name.at)?,
            ("undef", [operand, ..]) => self.macros.undefine(&operand.text),
            ("include", _) => self.include(name.at, operands)?,
            ("pragma", [word]) if word.is("once") => self.included_once.push(file),
            ("pragma" | "language" | "lang" | "version" | "extension", _) => {
                self.output.directives.push((self.output.tokens.len(), words.to_vec()));
            }
            _ => return Err(self.files.error(name.at, format!("`#{}` is not a directive", spell(words)))),
        }
        Ok(())
    }

    fn include(&mut self, at: Position, operands: &[Token]) -> Result<(), Diagnostic> {
        let file = self.look_for(at, operands)??;
        if self.included_once.iter().any(|&once| self.files.is_same(once, file)) {
            return Ok(());
        }
        if self.including.len() > limits::INCLUDE_DEPTH {
            let error = if self.including.contains(&file) {
                includes::cycle(spell(operands).trim_matches(['"', '<', '>']))
            } else {
                includes::too_deep()
            };
            return Err(error.at(Location::at_line(self.files.path(at.file), at.line)));
        }
        // An empty file costs time too.
        self.bytes += self.files.bytes(file).len().max(1024);
        if self.bytes > limits::SOURCE_BYTES {
            return Err(includes::too_large(self.files.path(0)));
        }
        self.files.note_include(file, at);
        self.file(file)
    }

    /// The file that `"name"` or `<name>` stands for. The inner error is that there is none.
    fn look_for(&mut self, at: Position, operands: &[Token]) -> Result<Result<usize, Diagnostic>, Diagnostic> {
        let is_macro = operands.first().is_some_and(Token::is_identifier);
        let operand = if is_macro { spell(&self.expanded(operands.to_vec())?) } else { spell(operands) };
        let between = |open, close| Some(operand.strip_prefix(open)?.split_once(close)?.0.trim());
        let (name, beside) = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => (name, self.including.last().copied()),
            (None, Some(name)) => (name, None),
            (None, None) => return Err(self.files.error(at, "a file's name must be in quotes or in angle brackets")),
        };
        let here = Location::at_line(self.files.path(at.file), at.line);
        let candidates = self.files.candidates(name, beside);
        let found = self.files.find_in_place(&candidates).map_err(|error| error.at(here.clone()))?;
        Ok(found.ok_or_else(|| includes::not_found(name, &candidates).at(here)))
    }
}
