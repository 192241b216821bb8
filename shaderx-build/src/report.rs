//! Errors as people read them.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use shaderx::compiler::driver::read_text;
use shaderx::compiler::{Diagnostic, Location};

const SNIPPET_CHARACTERS: usize = 160;

/// All that is wrong with a build. It displays each error with the line that it is about.
#[derive(Clone)]
pub struct Report {
    errors: Vec<Diagnostic>,
    /// Paths are shown from here.
    root: PathBuf,
}

impl Report {
    /// Joins equal errors, which a shared file or a missing compiler gives many shaders.
    pub(crate) fn new(all: impl IntoIterator<Item = Diagnostic>, root: &Path) -> Self {
        let (mut errors, mut indices, mut remarks) = (Vec::new(), HashMap::new(), HashSet::new());
        for mut error in all {
            let related = std::mem::take(&mut error.related);
            let index = *indices.entry((error.message.clone(), error.location.clone())).or_insert_with(|| {
                errors.push(error);
                errors.len() - 1
            });
            errors[index].related.extend(related.into_iter().filter(|remark| remarks.insert((index, remark.clone()))));
        }
        Self { errors, root: root.to_owned() }
    }

    /// The errors.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    pub(crate) fn render(&self, color: bool) -> String {
        let mut renderer = Renderer { root: &self.root, color, files: HashMap::new(), text: String::new() };
        for error in &self.errors {
            renderer.error(error);
        }
        renderer.text
    }
}

impl From<Diagnostic> for Report {
    fn from(error: Diagnostic) -> Self {
        Self::new([error], Path::new(""))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render(false).trim_end())
    }
}

// This is what a `main` that returns the error prints.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

struct Renderer<'a> {
    root: &'a Path,
    color: bool,
    files: HashMap<PathBuf, Vec<String>>,
    text: String,
}

const RED: &str = "1;31";
const BLUE: &str = "1;34";
const BOLD: &str = "1";

impl Renderer<'_> {
    fn error(&mut self, error: &Diagnostic) {
        let (headline, details) = error.message.split_once('\n').unwrap_or((&error.message, ""));
        self.line(&[(RED, "error"), (BOLD, ": "), (BOLD, headline)]);
        let lines = error.location.iter().chain(error.related.iter().map(|(location, _)| location));
        let width = lines.filter_map(|location| location.line).max().unwrap_or(0).to_string().len();
        if let Some(location) = &error.location {
            self.place(location, width, (RED, "^"), "");
        }
        for (location, remark) in &error.related {
            self.place(location, width, (BLUE, "-"), remark);
        }
        let margin = format!("{:width$} = ", "");
        for detail in details.lines() {
            self.line(&[(BLUE, &margin), ("", detail)]);
        }
        if let Some(help) = &error.help {
            self.line(&[(BLUE, &margin), (BOLD, "help: "), ("", help)]);
        }
        self.text.push('\n');
    }

    fn place(&mut self, location: &Location, width: usize, (style, mark): (&str, &str), remark: &str) {
        let mut relative = location.clone();
        relative.path = location.path.strip_prefix(self.root).unwrap_or(&location.path).into();
        let place = relative.to_string();
        let arrow = format!("{:width$}--> ", "");
        let Some((number, (source, indent))) = location.line.zip(self.source_line(location)) else {
            return self.line(&[
                (BLUE, &arrow),
                ("", &place),
                ("", if remark.is_empty() { "" } else { ": " }),
                ("", remark),
            ]);
        };
        let margin = format!("{:width$} | ", "");
        self.line(&[(BLUE, &arrow), ("", &place)]);
        self.line(&[(BLUE, margin.trim_end())]);
        self.line(&[(BLUE, &format!("{number:width$} | ")), ("", &source)]);
        let (start, len) =
            marked_part(&source, location.column.and_then(|column| (column as usize).checked_sub(indent + 1)));
        self.line(&[(BLUE, &margin), (style, format!("{:start$}{} {remark}", "", mark.repeat(len)).trim_end())]);
    }

    /// The line without the white space around it, and how many characters that takes off its start.
    fn source_line(&mut self, location: &Location) -> Option<(String, usize)> {
        let read = || read_text(&location.path).unwrap_or_default().lines().map(str::to_owned).collect();
        let lines = self.files.entry(location.path.clone()).or_insert_with(read);
        let line = lines.get(location.line?.checked_sub(1)? as usize)?;
        let (indent, line) = (line.chars().take_while(|c| c.is_whitespace()).count(), line.trim());
        let cut = line.char_indices().nth(SNIPPET_CHARACTERS);
        Some((cut.map_or_else(|| line.to_owned(), |(end, _)| format!("{} ...", &line[..end])), indent))
    }

    /// Users' text must not steer the terminal, or start a line of its own.
    fn line(&mut self, pieces: &[(&str, &str)]) {
        for (style, piece) in pieces {
            let piece = piece.replace('\t', " ").replace(char::is_control, "\u{fffd}");
            if self.color && !style.is_empty() {
                let _ = write!(self.text, "\x1b[{style}m{piece}\x1b[0m");
            } else {
                self.text.push_str(&piece);
            }
        }
        self.text.push('\n');
    }
}

/// Where the marks under a line start, and how many there are: the word at `position`, or else the whole line.
fn marked_part(line: &str, position: Option<usize>) -> (usize, usize) {
    let len = line.chars().count();
    match position.filter(|&start| start < len) {
        Some(start) => {
            (start, line.chars().skip(start).take_while(|&c| c.is_alphanumeric() || c == '_').count().max(1))
        }
        None => (0, len),
    }
}
