//! Shows a diagnostic with its lines of source, through `codespan-reporting`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Chars, Config};
use rustc_hash::FxHashMap;
use shaderx::compiler::driver::{CollectVec, read_text};
use shaderx::compiler::{Diagnostic, Location};

use super::format::{Severity, printable, relative};

/// A longer line is cut down to the part around its column.
const MOST_CHARACTERS: usize = 160;
/// Further places are only named.
const MOST_SNIPPETS: usize = 6;

pub struct Snippets<'a> {
    root: &'a Path,
    /// The lines of each file that has been shown.
    files: FxHashMap<PathBuf, Vec<String>>,
}

/// A part of one line.
struct Excerpt {
    file: String,
    line: usize,
    column: usize,
    text: String,
}

/// Each is a file of one line to the library.
struct Excerpts(Vec<Excerpt>);

impl<'a> Snippets<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, files: FxHashMap::default() }
    }

    pub fn render(&mut self, severity: Severity, diagnostic: &Diagnostic, color: bool) -> String {
        let (headline, details) = diagnostic.message.split_once('\n').unwrap_or((&diagnostic.message, ""));
        let start =
            if severity == Severity::Error { codespan::Diagnostic::error } else { codespan::Diagnostic::warning };
        let mut shown = start().with_message(printable(headline));

        let mut excerpts = Excerpts(Vec::new());
        let own = diagnostic.location.iter().map(|location| (LabelStyle::Primary, location, ""));
        let related = diagnostic.related.iter().map(|(location, remark)| (LabelStyle::Secondary, location, &**remark));
        for (style, location, remark) in own.chain(related) {
            let place = relative(location, self.root);
            match self.excerpt(location).filter(|_| excerpts.0.len() < MOST_SNIPPETS) {
                Some((excerpt, marked)) => {
                    shown.labels.push(Label::new(style, excerpts.0.len(), marked).with_message(printable(remark)));
                    excerpts.0.push(excerpt);
                }
                None if remark.is_empty() => shown.notes.push(printable(&format!("in {place}"))),
                None => shown.notes.push(printable(&format!("{place}: {remark}"))),
            }
        }
        shown.notes.extend(details.lines().map(|detail| printable(detail.trim_start())));
        shown.notes.extend(diagnostic.help.iter().map(|help| printable(&format!("help: {help}"))));

        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        let config = Config { chars: Chars::ascii(), ..Config::default() };
        term::emit_to_write_style(&mut buffer, &config, &excerpts, &shown).expect("each label is within its excerpt");
        String::from_utf8_lossy(buffer.as_slice()).into_owned()
    }

    /// The line of a place, and the bytes to mark in it: the word at its column, or else all.
    fn excerpt(&mut self, location: &Location) -> Option<(Excerpt, Range<usize>)> {
        let read = || read_text(&location.path).unwrap_or_default().lines().map(printable).collect_vec();
        let lines = self.files.entry(location.path.clone()).or_insert_with(read);
        let number = location.line? as usize;
        let line = lines.get(number.checked_sub(1)?)?.trim_end().chars().collect_vec();

        let indent = line.iter().take_while(|character| character.is_whitespace()).count();
        let position = location.column.map(|column| column.saturating_sub(1) as usize);
        let position = position.filter(|position| (indent..line.len()).contains(position));
        let start = position.unwrap_or(indent);
        let first = if line.len() - indent > MOST_CHARACTERS { indent.max(start.saturating_sub(40)) } else { indent };
        let last = line.len().min(first + MOST_CHARACTERS);
        let word = line[start..last].iter().take_while(|&&it| it.is_alphanumeric() || it == '_').count();
        let end = if position.is_some() { start + word.max(1) } else { last };

        let text_of = |range: Range<usize>| String::from_iter(&line[range]);
        let text = text_of(first..last) + if last < line.len() { " ..." } else { "" };
        let file = printable(&relative(location, self.root).path.to_string_lossy());
        let excerpt = Excerpt { file, line: number, column: start + 1, text };
        Some((excerpt, text_of(first..start).len()..text_of(first..end).len()))
    }
}

impl<'a> Files<'a> for Excerpts {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].file)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, _: usize, _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, id: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].line)
    }

    fn column_number(&'a self, id: usize, _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].column)
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        if index == 0 { Ok(0..self.0[id].text.len()) } else { Err(Error::LineTooLarge { given: index, max: 0 }) }
    }
}
