//! Makes one text of a shader and the files that it names: `#include`, `#import`, conditions and defines.

use std::collections::BTreeMap;

use super::Source;
use super::syntax::{Meaning, Span};
use super::text::{Edit, Text};
use crate::compiler::ir::{SourceFile, Sources};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::includes;
use crate::compiler::read::job::{self, Job};
use crate::compiler::read::lexer::{self, Directive, Syntax};
use crate::compiler::read::preprocessor::{Files, Position, preprocess};
use crate::compiler::read::spaces;
use crate::compiler::system::{files, limits};
use crate::compiler::{Diagnostic, Location};

type Defines = BTreeMap<String, String>;

/// How often the value of a define may name another.
const MAX_DEFINE_DEPTH: usize = 16;

pub(super) struct Composer<'a> {
    pub files: Files<'a>,
    /// The texts of those files, in the same order.
    sources: Sources,
    parts: Vec<(u32, Span)>,
    bytes: usize,
    pub defines: Defines,
}

/// An `#if` whose `#endif` has not come yet.
struct Condition {
    line: u32,
    /// The text that follows counts.
    is_active: bool,
    /// No later branch can count: one has, or the whole is in text that does not.
    is_settled: bool,
    has_else: bool,
}

impl<'a> Composer<'a> {
    /// `code` is the text of the job's file.
    pub fn new(job: &'a Job, code: &str) -> Self {
        let (files, sources) = (Files::new(job, code), Sources::new(&job.path, Some(code.into())));
        Self { files, sources, parts: Vec::new(), bytes: code.len(), defines: job.defines.clone() }
    }

    pub fn compose(&mut self) -> Result<Text, Diagnostic> {
        self.files.job.check_defines()?;
        self.file(0, 0)?;
        Ok(Text::new(self.sources.clone(), &self.parts))
    }

    fn file(&mut self, file: u32, depth: usize) -> Result<(), Diagnostic> {
        let SourceFile { path, text } = self.sources.files[file as usize].clone();
        let code = text.unwrap_or_default();
        spaces::check_directives(&code, Syntax::Wgsl, &path)?;
        let (mut open, mut copied) = (Vec::<Condition>::new(), 0);
        for directive in lexer::directives(&code, Syntax::Wgsl) {
            let (span, is_active) = (whole_line(&code, &directive), open.last().is_none_or(|it| it.is_active));
            if is_active && copied < span.start {
                self.parts.push((file, Span::new(copied, span.start)));
            }
            copied = span.end;
            let here = |error: Diagnostic| match error.location {
                Some(_) => error,
                None => error.at(Location::at_line(&path, directive.line)),
            };
            let operands = directive.operands.first().map_or("", |first| &code[first.offset..directive.span.end]);
            if !self.condition(&directive, operands, &mut open).map_err(here)? && is_active {
                self.command(&directive, operands, file, depth).map_err(here)?;
            }
        }
        if let Some(condition) = open.last() {
            return Err(Diagnostic::new("this condition has no `#endif`").at(Location::at_line(&path, condition.line)));
        }
        self.parts.push((file, Span::new(copied, code.len())));
        Ok(())
    }

    /// Returns whether the directive is a part of a condition.
    fn condition(
        &self,
        directive: &Directive<'_>,
        operands: &str,
        open: &mut Vec<Condition>,
    ) -> Result<bool, Diagnostic> {
        let name = directive.name;
        if matches!(name, "if" | "ifdef" | "ifndef") {
            let is_settled = open.last().is_some_and(|outer| !outer.is_active);
            open.push(Condition { line: directive.line, is_active: false, is_settled, has_else: false });
        } else if !matches!(name, "elif" | "else" | "endif") {
            return Ok(false);
        }
        let Some(condition) = open.last_mut() else { return Err(Diagnostic::new(format!("`#{name}` has no `#if`"))) };
        if matches!(name, "else" | "endif") && !operands.is_empty() {
            let error = Diagnostic::new(format!("`#{name}` is followed by `{operands}`"));
            return Err(error.help("for another condition write `#elif`, as in `#elif defined(NAME)`"));
        }
        if name == "endif" {
            open.pop();
            return Ok(true);
        }
        if std::mem::replace(&mut condition.has_else, name == "else") {
            return Err(Diagnostic::new(format!("`#{name}` comes after `#else`")));
        }
        condition.is_active = match (name, &directive.operands[..]) {
            _ if condition.is_settled => false,
            ("else", _) => true,
            ("ifdef" | "ifndef", [word]) => self.defines.contains_key(word.text) == (name == "ifdef"),
            ("ifdef" | "ifndef", _) => return Err(Diagnostic::new(format!("`#{name}` takes one name"))),
            _ => self.holds(operands)?,
        };
        condition.is_settled |= condition.is_active;
        Ok(true)
    }

    /// A condition is C's, and so is left to C's preprocessor.
    fn holds(&self, condition: &str) -> Result<bool, Diagnostic> {
        let (job, test) = (Job::default(), format!("#if {condition}\nholds\n#endif\n"));
        let defines = self.defines.iter().map(|(name, value)| (&**name, &**value)).collect_vec();
        let unplaced = |error: Diagnostic| Diagnostic::new(error.message);
        let mut result = preprocess(&mut Files::new(&job, &test), 0, &defines).map_err(unplaced)?;
        result.complaints.pop().map_or(Ok(!result.tokens.is_empty()), |error| Err(unplaced(error)))
    }

    fn command(
        &mut self,
        directive: &Directive<'_>,
        operands: &str,
        file: u32,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        match (directive.name, &directive.operands[..]) {
            ("include" | "import", _) => {
                let at = Position { file: file as usize, line: directive.line };
                let between = |open: char, close: char| operands.strip_prefix(open)?.strip_suffix(close);
                match (between('"', '"'), between('<', '>')) {
                    (Some(name), _) => self.include(name, true, at, depth + 1),
                    (_, Some(name)) => self.include(name, false, at, depth + 1),
                    _ if directive.name == "import" => self.include(&imported_file(operands)?, true, at, depth + 1),
                    _ => Err(Diagnostic::new("`#include` takes a file's name, in quotes or in angle brackets")),
                }
            }
            ("define", [name, ..]) if lexer::is_identifier(name.text) => {
                let value = &operands[name.text.len()..];
                if value.starts_with('(') {
                    return Err(Diagnostic::new("a define of WGSL cannot have parameters").help("write a function"));
                }
                match self.defines.insert(name.text.to_owned(), value.trim().to_owned()) {
                    Some(old) if old != value.trim() => {
                        let error = Diagnostic::new(format!("`{}` is already defined, as `{old}`", name.text));
                        Err(error.help(format!("put this inside `#ifndef {}`", name.text)))
                    }
                    _ => Ok(()),
                }
            }
            ("error", _) => Err(Diagnostic::new(format!("#error {operands}"))),
            (name, _) => Err(Diagnostic::new(format!("`#{name}` is not a directive of WGSL here")).help(
                "there are `#include`, `#import`, `#define NAME`, `#error`, \
                 `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`",
            )),
        }
    }

    /// A file comes in once, however often it is named. A quoted name is first looked for beside the file that has it.
    fn include(&mut self, name: &str, is_quoted: bool, at: Position, depth: usize) -> Result<(), Diagnostic> {
        let candidates = self.files.candidates(name, is_quoted.then_some(at.file));
        let file = self.files.find(&candidates)?.ok_or_else(|| includes::not_found(name, &candidates))?;
        if file < self.sources.files.len() {
            return Ok(());
        }
        self.files.note_include(file, at);
        let text = files::text_of(self.files.bytes(file))
            .map_err(|error| Diagnostic::new(format!("cannot read `{name}`: {error}")))?;
        self.bytes += text.len();
        if depth > limits::INCLUDE_DEPTH {
            return Err(includes::too_deep());
        }
        if self.bytes > limits::SOURCE_BYTES {
            return Err(Diagnostic::new(includes::too_large(self.files.path(0)).message));
        }
        self.files.asks_for_target |= job::asks_for_target(&text);
        self.sources.files.push(SourceFile { path: self.files.path(file).to_owned(), text: Some(text.into()) });
        self.file(file as u32, depth)
    }
}

/// A directive with the white space around it, up to the end of its line.
fn whole_line(code: &str, directive: &Directive<'_>) -> Span {
    let start = code[..directive.span.start].trim_end_matches([' ', '\t']).len();
    let rest = code[directive.span.end..].trim_start_matches([' ', '\t', '\r']);
    Span::new(start, code.len() - rest.strip_prefix('\n').unwrap_or(rest).len())
}

/// `#import lighting::shadows` names `lighting/shadows.wgsl`.
fn imported_file(operands: &str) -> Result<String, Diagnostic> {
    let path = operands.trim_end_matches(';').trim_end().replace("::", "/");
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if path.split('/').all(is_name) {
        return Ok(format!("{path}.wgsl"));
    }
    Err(Diagnostic::new("`#import` takes the name of one file, without `.wgsl`")
        .help("write `#import name` or `#import folder::name`, which brings in all of that file"))
}

/// Puts the value of a define in place of each name that the shader uses and does not declare.
pub(super) fn apply_defines(mut source: Source, defines: &Defines) -> Result<Source, Diagnostic> {
    for _ in 0..if defines.is_empty() { 0 } else { MAX_DEFINE_DEPTH } {
        let (tree, mut edits, mut bytes) = (&source.tree, Vec::new(), source.tree.code.len());
        for expression in tree.expressions().filter(|&it| tree.meaning(it) == Some(Meaning::Predeclared)) {
            let name = tree.text_of(expression);
            if let Some(value) = defines.get(name).filter(|value| !value.is_empty() && *value != name) {
                // A comment in the value would swallow the rest of the line.
                let value = value.split("//").next().unwrap_or_default();
                bytes += value.len();
                edits.push(Edit::replace(tree[expression].span, value));
            }
        }
        if edits.is_empty() || bytes > limits::SOURCE_BYTES {
            break;
        }
        source = Source::parse(source.text.edited(edits))?;
    }
    Ok(source)
}
