//! The directives in a file of Vulkan's GLSL that shaderc cannot be left to handle.

use std::ops::Range;
use std::path::Path;

use crate::compiler::Diagnostic;
use crate::compiler::read::lexer::{self, Directive, Syntax};
use crate::compiler::read::{glsl_constants, spaces};

pub(super) struct Parsed {
    pub text: String,
    pub edits: Vec<Edit>,
    /// It has a `#pragma once`, which glslang ignores.
    pub once: bool,
    /// It may have an include guard.
    pub has_conditions: bool,
}

pub(super) struct Edit {
    pub span: Range<usize>,
    pub line: u32,
    pub kind: EditKind,
}

pub(super) enum EditKind {
    Version,
    PragmaOnce,
    Include {
        name: String,
        quoted: bool,
    },
    /// A `#line` that names a file. `number` may be an expression.
    NamedLine {
        number: String,
        file: String,
    },
    /// A `#line` that may give a number to the source, in the place of its name.
    NumberedLine,
    /// `#extension all`, which also turns off the extension that includes need.
    AllExtensions,
}

impl Parsed {
    pub fn new(text: String, path: &Path) -> Result<Self, Diagnostic> {
        lexer::check_comments(&text, path)?;
        spaces::check_directives(&text, Syntax::C, path)?;
        let text = glsl_constants::with_probes(text);
        let (mut edits, mut once, mut has_conditions) = (Vec::new(), false, false);
        for directive in lexer::directives(&text, Syntax::C) {
            let (span, line) = (directive.span.clone(), directive.line);
            has_conditions |= directive.name.starts_with("if");
            // A backslash may split a directive anywhere, even in a word.
            let kind = if text[span.clone()].contains(lexer::SPLICE) {
                let joined = text[span.clone()].replace(lexer::SPLICE, "");
                lexer::directives(&joined, Syntax::C).first().and_then(|directive| EditKind::of(directive, &joined))
            } else {
                EditKind::of(&directive, &text)
            };
            once |= matches!(kind, Some(EditKind::PragmaOnce));
            edits.extend(kind.map(|kind| Edit { span, line, kind }));
        }
        Ok(Self { text, edits, once, has_conditions })
    }
}

impl EditKind {
    fn of(directive: &Directive<'_>, text: &str) -> Option<Self> {
        let unquoted = |string: &str| Some(string.strip_prefix('"')?.strip_suffix('"')?.to_owned());
        match (directive.name, &directive.operands[..]) {
            ("version", _) => Some(Self::Version),
            ("pragma", [word]) if word.text == "once" => Some(Self::PragmaOnce),
            ("extension", [name, ..]) if name.text == "all" => Some(Self::AllExtensions),
            ("include", [name]) => Some(Self::Include { name: unquoted(name.text)?, quoted: true }),
            ("include", [open, .., close]) if (open.text, close.text) == ("<", ">") => {
                Some(Self::Include { name: text[open.end()..close.offset].to_owned(), quoted: false })
            }
            ("line", [first, .., last]) => Some(match unquoted(last.text) {
                Some(file) => Self::NamedLine { number: text[first.offset..last.offset].to_owned(), file },
                None => Self::NumberedLine,
            }),
            _ => None,
        }
    }
}
