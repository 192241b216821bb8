//! Where a module came from, so that errors point at the user's line.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Module, ValueId};
use crate::compiler::{Diagnostic, Location, Target};

/// A line of one of the module's files. Line 0 is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub file: u32,
    pub number: u32,
    /// The character in that line, from 1, or 0 if it is unknown.
    pub column: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    /// `None` for a binary, and for a file that debug information names but that is gone.
    pub text: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Sources {
    /// The first is the file that was read.
    pub files: Vec<SourceFile>,
    /// The reader's way to find the line that declares a name, if its compiler does not say. Only
    /// an error needs that, so it is not done beforehand.
    pub find_declaration: Option<FindDeclaration>,
}

type FindDeclaration = fn(&[SourceFile], &str) -> Option<Line>;

impl Line {
    pub fn is_known(self) -> bool {
        self.number != 0
    }
}

impl Sources {
    pub fn new(path: &Path, text: Option<Arc<str>>) -> Self {
        Self { files: vec![SourceFile { path: path.to_owned(), text }], find_declaration: None }
    }

    /// The file that was read.
    pub fn path(&self) -> &Path {
        &self.files[0].path
    }

    pub fn location(&self, line: Line) -> Location {
        Location {
            path: self.files[line.file as usize].path.clone(),
            line: line.is_known().then_some(line.number),
            column: (line.column != 0).then_some(line.column),
        }
    }
}

impl Module {
    pub fn location(&self, line: Line) -> Location {
        self.sources.location(line)
    }

    /// The line that declares a name, if the reader has left a way to find it.
    pub fn line_of_name(&self, name: &str) -> Option<Line> {
        self.sources.find_declaration?(&self.sources.files, name)
    }

    /// The line that declares a global or specialization constant, or else the first that uses it.
    pub fn declaration_line(&self, id: ValueId) -> Line {
        let global = self.as_global(id);
        let id = global.and_then(|global| global.split_from).unwrap_or(id);
        let by_name = || self.line_of_name(self.display_name(id));
        let by_use = || self.find(|inst| inst.line.is_known() && inst.args.contains(&id)).map(|inst| inst.line);
        global
            .map(|global| global.line)
            .filter(|line| line.is_known())
            .or_else(by_name)
            .or_else(by_use)
            .unwrap_or_default()
    }

    /// A variable's name, or its block's if it has none.
    pub fn display_name(&self, id: ValueId) -> &str {
        let block = self.pointee_of(id).map(|ty| self.innermost(ty));
        match (self.name(id), block) {
            (Some(name), _) => name,
            (None, Some(block)) if !self.members(block).is_empty() => &self.structure(block).name,
            (None, _) => "",
        }
    }

    pub fn error(&self, line: Line, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.location(line))
    }

    /// The error for a feature that one target does not get.
    pub fn refuse(&self, line: Line, feature: &str, target: impl Display, help: &str) -> Diagnostic {
        self.error(line, format!("{feature} cannot be translated to {target}")).help(help)
    }

    /// The error for a feature that no target gets.
    pub fn refuse_everywhere(&self, line: Line, feature: &str, help: &str) -> Diagnostic {
        self.refuse(line, feature, Target::any(), help)
    }

    /// The error for input that breaks SPIR-V's rules.
    pub fn invalid(&self, line: Line, what: impl Display) -> Diagnostic {
        self.error(line, format!("the SPIR-V is not valid: {what}"))
            .help("compile the shader again, and check the result with `spirv-val`")
    }
}
