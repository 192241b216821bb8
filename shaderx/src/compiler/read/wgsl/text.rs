//! The text that is being read, and where each part of it stands in the user's files.

use std::path::Path;

use naga::Span;

use crate::compiler::ir::{Line, Sources};
use crate::compiler::{Diagnostic, Location};

pub(super) struct Text {
    pub code: String,
    sources: Sources,
    /// The offset at which each line starts.
    line_starts: Vec<usize>,
    is_ascii: bool,
}

impl Text {
    pub fn new(code: &str, path: &Path) -> Self {
        let mut line_starts = vec![0];
        line_starts.extend(code.match_indices('\n').map(|(offset, _)| offset + 1));
        let sources = Sources::new(path, Some(code.into()));
        Self { code: code.to_owned(), sources, line_starts, is_ascii: code.is_ascii() }
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn line_at(&self, offset: usize) -> Line {
        let number = self.line_starts.partition_point(|&start| start <= offset);
        let start = self.line_starts[number - 1];
        let before = if self.is_ascii { offset - start } else { self.code[start..offset].chars().count() };
        Line { file: 0, number: number as u32, column: before as u32 + 1 }
    }

    pub fn line_of(&self, span: Span) -> Line {
        span.to_range().map(|range| self.line_at(range.start)).unwrap_or_default()
    }

    pub fn location(&self, span: Span) -> Location {
        self.sources.location(self.line_of(span))
    }

    pub fn error(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.sources.location(self.line_at(offset)))
    }
}
