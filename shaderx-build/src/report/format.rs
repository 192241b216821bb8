//! The forms in which a diagnostic is printed.

use std::path::Path;

use serde_json::{Value, json};
use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::{Diagnostic, Location};

use super::snippets::Snippets;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command line has a choice"))]
pub enum Format {
    /// With the lines of source that it is about.
    Human { color: bool },
    /// `file:line:column: error: message` on one line, as editors match it.
    Short,
    /// One object on each line.
    Json,
    /// Its places and its help on a line each. Cargo puts `warning:` before those.
    Cargo,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub enum Severity {
    Error,
    Warning,
}

impl Format {
    /// Whole lines, with paths from `root`.
    pub fn render(self, severity: Severity, diagnostics: &[Diagnostic], root: &Path) -> String {
        let level = if severity == Severity::Error { "error" } else { "warning" };
        let (mut snippets, mut text) = (Snippets::new(root), String::new());
        for diagnostic in diagnostics {
            match self {
                Self::Human { color } => text += &snippets.render(severity, diagnostic, color),
                Self::Short => text += &(short(level, diagnostic, root) + "\n"),
                Self::Json => text += &format!("{}\n", object(level, diagnostic, root)),
                Self::Cargo => text += &for_cargo(diagnostic, root),
            }
        }
        text
    }
}

fn short(level: &str, diagnostic: &Diagnostic, root: &Path) -> String {
    let Diagnostic { message, location, help, .. } = diagnostic;
    let place = location.as_ref().map_or_else(String::new, |location| format!("{}: ", relative(location, root)));
    let message = message.lines().map(str::trim).collect_vec().join("; ");
    let help = help.as_ref().map_or_else(String::new, |help| format!(" (help: {help})"));
    printable(&format!("{place}{level}: {message}{help}"))
}

fn object(level: &str, diagnostic: &Diagnostic, root: &Path) -> Value {
    let at = |location: Option<&Location>, message: &str| {
        let file = location.map(|location| relative(location, root).path.to_string_lossy().into_owned());
        let (line, column) = (location.and_then(|it| it.line), location.and_then(|it| it.column));
        json!({ "message": message, "file": file, "line": line, "column": column })
    };
    let mut object = at(diagnostic.location.as_ref(), &diagnostic.message);
    object["severity"] = level.into();
    object["help"] = diagnostic.help.clone().into();
    object["related"] = diagnostic.related.iter().map(|(location, remark)| at(Some(location), remark)).collect();
    object
}

fn for_cargo(diagnostic: &Diagnostic, root: &Path) -> String {
    let mut diagnostic = diagnostic.clone();
    for location in diagnostic.location.iter_mut().chain(diagnostic.related.iter_mut().map(|(location, _)| location)) {
        *location = relative(location, root);
    }
    diagnostic.to_string().lines().map(|line| printable(line) + "\n").collect()
}

pub(super) fn relative(location: &Location, root: &Path) -> Location {
    let mut relative = location.clone();
    relative.path = location.path.strip_prefix(root).unwrap_or(&location.path).into();
    relative
}

/// Users' text must not steer the terminal, or start a line of its own.
pub(super) fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
