//! The text that is being read, and where each part of it stands in the user's files.

use std::rc::Rc;

use super::syntax::{Fault, Span};
use crate::compiler::ir::{Line, Sources};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::{Diagnostic, Location};

#[derive(Clone)]
pub(super) struct Text {
    pub code: Rc<str>,
    pieces: Rc<[Piece]>,
    files: Rc<Files>,
}

/// The text from `start` up to the next piece.
#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    file: u32,
    /// Where in that file it is copied from, or what it stands for.
    offset: usize,
    is_copied: bool,
}

struct Files {
    sources: Sources,
    /// For each file, the offset at which each line starts.
    line_starts: Vec<Vec<usize>>,
    is_ascii: bool,
}

/// Other text in place of a span, which may be empty.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub span: Span,
    pub text: String,
}

/// Puts a text together from parts of another.
pub(super) struct TextBuilder<'a> {
    from: &'a Text,
    code: String,
    pieces: Vec<Piece>,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::new(offset, offset), text)
    }

    pub fn remove(span: Span) -> Self {
        Self::replace(span, "")
    }
}

impl Text {
    /// These parts of the files, one after the other. Each starts on a line of its own.
    pub fn new(sources: Sources, parts: &[(u32, Span)]) -> Self {
        let texts = sources.files.iter().map(|file| file.text.as_deref().unwrap_or_default()).collect_vec();
        let (mut code, mut pieces) = (String::new(), Vec::new());
        for &(file, span) in parts {
            if !code.is_empty() && !code.ends_with('\n') {
                code.push('\n');
            }
            pieces.push(Piece { start: code.len(), file, offset: span.start, is_copied: true });
            code.push_str(&texts[file as usize][span.start..span.end]);
        }
        let line_starts =
            |text: &&str| [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect_vec();
        let (line_starts, is_ascii) =
            (texts.iter().map(line_starts).collect_vec(), texts.iter().all(|it| it.is_ascii()));
        Self { code: code.into(), pieces: pieces.into(), files: Rc::new(Files { sources, line_starts, is_ascii }) }
    }

    pub fn sources(&self) -> &Sources {
        &self.files.sources
    }

    /// Where one of the parts starts that [`Self::new`] was given.
    #[cfg(feature = "wesl")]
    pub fn start_of_part(&self, part: usize) -> usize {
        self.pieces[part].start
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.code.len())
    }

    pub fn edited(&self, edits: Vec<Edit>) -> Self {
        let mut builder = self.builder();
        builder.copy_with(self.whole(), edits);
        builder.finish()
    }

    pub fn builder(&self) -> TextBuilder<'_> {
        TextBuilder { from: self, code: String::new(), pieces: Vec::new() }
    }

    /// The position of the piece that has `offset`.
    fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.start <= offset).saturating_sub(1)
    }

    /// What is left of a piece from `offset` on.
    fn origin(&self, offset: usize) -> Piece {
        let Some(&piece) = self.pieces.get(self.piece_at(offset)) else {
            return Piece { start: offset, file: 0, offset: 0, is_copied: false };
        };
        let skipped = if piece.is_copied { offset - piece.start } else { 0 };
        Piece { start: offset, offset: piece.offset + skipped, ..piece }
    }

    pub fn line_at(&self, offset: usize) -> Line {
        let Piece { file, offset, .. } = self.origin(offset);
        let starts = &self.files.line_starts[file as usize];
        let number = starts.partition_point(|&start| start <= offset);
        let start = starts[number - 1];
        let before = match &self.files.sources.files[file as usize].text {
            Some(text) if !self.files.is_ascii => text.get(start..offset).map_or(0, |before| before.chars().count()),
            _ => offset - start,
        };
        Line { file, number: number as u32, column: before as u32 + 1 }
    }

    /// The start of each line of the text that does not follow the one before it in the user's files.
    pub fn jumps(&self) -> Vec<(usize, Line)> {
        let (mut jumps, mut expected) = (Vec::new(), None);
        // Where the last piece starts, and how many lines come before that.
        let (mut counted, mut lines) = (0, 0);
        for piece in self.pieces.iter().filter(|piece| piece.is_copied && piece.start < self.code.len()) {
            lines += self.code[counted..piece.start].matches('\n').count() as i64;
            counted = piece.start;
            let line = self.line_at(piece.start);
            let shift = Some((line.file, i64::from(line.number) - lines));
            let before = self.code[..piece.start].trim_end_matches([' ', '\t']);
            if shift != expected && (before.is_empty() || before.ends_with('\n')) {
                jumps.push((before.len(), line));
                expected = shift;
            }
        }
        jumps
    }

    pub fn location(&self, offset: usize) -> Location {
        self.sources().location(self.line_at(offset))
    }

    pub fn explain(&self, fault: Fault) -> Diagnostic {
        let mut error = Diagnostic::new(fault.message).at(self.location(fault.offset));
        for (offset, remark) in fault.related {
            error = error.and_at(self.location(offset), remark);
        }
        error.help = fault.help;
        error
    }
}

impl TextBuilder<'_> {
    pub fn copy(&mut self, span: Span) {
        let moved = |piece: Piece| Piece { start: self.code.len() + piece.start - span.start, ..piece };
        self.pieces.push(moved(self.from.origin(span.start)));
        let later = self.from.pieces.iter().skip(self.from.piece_at(span.start) + 1);
        self.pieces.extend(later.take_while(|piece| piece.start < span.end).copied().map(moved));
        self.code.push_str(&self.from.code[span.start..span.end]);
    }

    /// Adds new text, whose errors are reported at `offset`.
    pub fn write(&mut self, text: &str, offset: usize) {
        self.pieces.push(Piece { start: self.code.len(), is_copied: false, ..self.from.origin(offset) });
        self.code.push_str(text);
    }

    /// An edit inside a span that another replaces is dropped.
    pub fn copy_with(&mut self, span: Span, mut edits: Vec<Edit>) {
        sort_by_key(&mut edits, |Edit { span, .. }| (span.start, span.end != span.start, std::cmp::Reverse(span.end)));
        let mut copied = span.start;
        for edit in edits {
            if edit.span.start >= copied {
                self.copy(Span::new(copied, edit.span.start));
                self.write(&edit.text, edit.span.start);
                copied = edit.span.end;
            }
        }
        self.copy(Span::new(copied, span.end));
    }

    pub fn finish(self) -> Text {
        Text { code: self.code.into(), pieces: self.pieces.into(), files: Rc::clone(&self.from.files) }
    }
}
