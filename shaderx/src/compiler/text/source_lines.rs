//! Says which line of the user's source the printed code comes from, under the setting `debug-info`.

use std::fmt::Write;
use std::path::Path;

use super::{Dialect, Printer};

impl<D: Dialect> Printer<'_, D> {
    /// Goes before each printed line.
    pub(super) fn mark_source_line(&mut self) {
        let place = (self.line.file, self.line.number);
        if !self.line.is_known() || self.indent == 0 {
            return;
        }
        let path = &self.module.sources.files[self.line.file as usize].path;
        if D::SYNTAX.has_line_directives {
            // The compiler counts on from a directive, so each line needs its own.
            self.out += &format!("#line {} \"{}\"\n", self.line.number, escaped(path));
        } else if self.marked_line.replace(place) != Some(place) {
            self.out += &format!("{}{}\n", "    ".repeat(self.indent), comment(path, self.line.number));
        }
    }
}

pub(crate) fn comment(path: &Path, line: u32) -> String {
    // `*/` or `/*` would matter if the line stood in a block comment.
    format!("// {}:{line}", escaped(path).replace('*', "\\052"))
}

/// The path as C writes it between quotes, with nothing that could end a line.
fn escaped(path: &Path) -> String {
    let mut text = String::new();
    for character in path.to_string_lossy().chars() {
        if matches!(character, '"' | '\\') {
            text.extend(['\\', character]);
        } else if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            for byte in character.to_string().bytes() {
                let _ = write!(text, "\\{byte:03o}");
            }
        } else {
            text.push(character);
        }
    }
    text
}
