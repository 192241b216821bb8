//! Where a module came from, so that errors point at the user's line.

use std::path::PathBuf;

use super::{Id, Module};
use crate::compiler::front::read_text;
use crate::compiler::{Diagnostic, Location, Target};

/// A line of one of the module's files. Line 0 is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Line {
    pub file: u32,
    pub number: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    /// The first is the module itself.
    pub files: Vec<PathBuf>,
    /// The source is HLSL or Slang, whose rows are SPIR-V's columns and whose registers can collide.
    pub is_hlsl: bool,
    /// The module says what language it came from. A stripped one does not.
    pub has_language: bool,
    /// The source is WGSL, whose declarations and names reach that target as they are.
    pub is_wgsl: bool,
}

impl Line {
    pub fn is_known(self) -> bool {
        self.number != 0
    }
}

impl Sources {
    /// The text of each file that the debug information names and that is still there.
    fn texts(&self) -> impl Iterator<Item = (u32, String)> {
        (0..).zip(&self.files).skip(1).filter_map(|(file, path)| Some((file, read_text(path).ok()?)))
    }

    /// The first line of code that has `name` as a word. Most compilers give a declaration no line.
    fn first_mention(&self, name: &str) -> Option<Line> {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let mentions =
            |line: &str| line.split("//").take(1).flat_map(|code| code.split(is_separator)).any(|w| w == name);
        let mut texts = self.texts().filter(|_| !name.is_empty());
        texts.find_map(|(file, text)| Some(Line { file, number: text.lines().position(mentions)? as u32 + 1 }))
    }

    /// Whether HLSL source numbers its varyings itself. The SPIR-V looks the same either way.
    pub fn states_locations(&self) -> bool {
        self.texts().any(|(_, text)| text.contains("vk::location"))
    }
}

impl Module {
    pub fn location(&self, line: Line) -> Location {
        Location { path: self.sources.files[line.file as usize].clone(), line: line.is_known().then_some(line.number) }
    }

    /// The line that declares a global or specialization constant, or else the first that uses it.
    pub fn declaration_line(&self, id: Id) -> Line {
        let global = self.as_global(id);
        let id = global.and_then(|global| global.split_from).unwrap_or(id);
        let by_name = || {
            let name = self.display_name(id);
            self.sources.first_mention(name.rsplit('.').next()?)
        };
        let by_use = || self.find(|inst| inst.line.is_known() && inst.args.contains(&id)).map(|inst| inst.line);
        global
            .map(|global| global.line)
            .filter(|line| line.is_known())
            .or_else(by_name)
            .or_else(by_use)
            .unwrap_or_default()
    }

    /// A variable's name, or its block's if it has none.
    pub fn display_name(&self, id: Id) -> &str {
        let block = self.innermost(self.pointee(id));
        match self.name(id) {
            Some(name) => name,
            None if !self.members(block).is_empty() => &self.structure(block).name,
            None => "",
        }
    }

    pub fn error(&self, line: Line, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.location(line))
    }

    /// The error for a feature that one target does not get.
    pub fn refuse(&self, line: Line, feature: &str, target: Target, help: &str) -> Diagnostic {
        self.error(line, format!("{feature} cannot be translated to {target}")).help(help)
    }

    /// The error for a feature that no target gets.
    pub fn refuse_everywhere(&self, line: Line, feature: &str, help: &str) -> Diagnostic {
        self.error(line, format!("{feature} cannot be translated to WGSL or Metal")).help(help)
    }

    /// The error for input that breaks SPIR-V's rules.
    pub fn invalid(&self, line: Line, what: impl std::fmt::Display) -> Diagnostic {
        self.error(line, format!("the SPIR-V is not valid: {what}"))
            .help("compile the shader again, and check the result with `spirv-val`")
    }
}
