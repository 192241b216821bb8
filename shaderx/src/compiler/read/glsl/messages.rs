//! Turns shaderc's messages into errors and warnings at the user's lines.

use super::unit::Unit;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::columns::columns_of;
use crate::compiler::read::includes::PROBLEM;
use crate::compiler::read::lexer::{self, Syntax};
use crate::compiler::read::opengl;
use crate::compiler::{Diagnostic, Location};

/// glslang goes on after an error, and what follows the first few is mostly their echo.
const MOST_ERRORS: usize = 10;

/// Parts of glslang's messages that show OpenGL's GLSL, each with how Vulkan's GLSL has it.
const OPENGL: &[(&str, &str)] = &[
    ("non-opaque uniforms outside a block", "put it in a block: `layout(binding = 0) uniform Params { ... };`"),
    ("requires layout(binding=X)", "give it a `layout(binding = N)`"),
    ("requires location for user input/output", "give it a `layout(location = N)`"),
    ("SPIR-V require version", "write Vulkan's GLSL, starting with `#version 450`"),
    ("'gl_FragColor'", "declare `layout(location = 0) out vec4 color;`"),
    ("'gl_VertexID'", "use `gl_VertexIndex`"),
    ("'gl_InstanceID'", "use `gl_InstanceIndex`"),
];

/// The errors of `unit` among the lines that shaderc printed.
pub(super) fn errors<'a>(unit: &Unit, lines: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
    let mut errors: Vec<Diagnostic> = Vec::new();
    for (location, message) in lines.filter_map(|line| parse(unit, line, ": error: ")).take(MOST_ERRORS) {
        // What follows a missing include says nothing new.
        if let Some(problem) = problem(unit, message) {
            errors.push(problem.clone());
            break;
        }
        let is_on_line = |other: &Location| (&other.path, other.line) == (&location.path, location.line);
        if !errors.last().and_then(|last| last.location.as_ref()).is_some_and(is_on_line) {
            let error = explain(unit, &opengl::as_written(message));
            let help = error.help.clone().or_else(|| foreign_character(unit, &location));
            errors.push(Diagnostic { help, ..error.at(location) });
        }
    }
    errors
}

/// Likewise its warnings. Those on no line of the user's are about what shaderx has added.
pub(super) fn warnings<'a>(unit: &Unit, lines: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
    let placed = lines.filter_map(|line| parse(unit, line, ": warning: ")).filter(|(at, _)| at.line.is_some());
    placed.map(|(location, message)| explain(unit, &opengl::as_written(message)).at(location)).collect_vec()
}

/// Reads `file:line: error: message`, where the line is optional, and `level` is what follows it.
fn parse<'a>(unit: &Unit, text: &'a str, level: &str) -> Option<(Location, &'a str)> {
    let (place, message) = text.split_once(level)?;
    let (file_name, line) = place.split_once(':').map_or((place, None), |(name, line)| (name, line.parse().ok()));
    let line = match unit.index_of(file_name)? {
        0 if line == Some(1) || message.contains("version") => unit.tree.version.as_ref().map(|(_, line)| *line),
        0 => None,
        _ => line,
    };
    let (path, message) = (unit.path_of(file_name)?, message.trim());
    // glslang names a token in the place of a column.
    let token = message.strip_prefix('\'').and_then(|rest| rest.split_once("' :")).map(|(token, _)| token);
    let column = match token.zip(line).map(|(token, line)| columns_of(path, line, token)).as_deref() {
        Some(&[only]) => Some(only),
        _ => None,
    };
    Some((Location { path: path.to_owned(), line, column }, message))
}

/// Names a character that only comments may hold, since a pasted one may not even be visible.
fn foreign_character(unit: &Unit, location: &Location) -> Option<String> {
    let copy = unit.tree.copies[1..].iter().find(|copy| copy.path == location.path)?;
    let on_line = lexer::tokens(&copy.text, Syntax::C).filter(|token| Some(token.line) == location.line);
    let character = on_line.flat_map(|token| token.text.chars()).find(|c| !c.is_ascii_graphic() && *c != ' ')?;
    Some(format!("the line has the character U+{:04X}, which is allowed only in comments", u32::from(character)))
}

fn problem<'a>(unit: &'a Unit, message: &str) -> Option<&'a Diagnostic> {
    unit.tree.problems.get(message.split_once(PROBLEM)?.1.parse::<usize>().ok()?)
}

fn explain(unit: &Unit, message: &str) -> Diagnostic {
    let error = Diagnostic::new(match message.strip_prefix('\'').and_then(|rest| rest.split_once("' :")) {
        Some(("", what)) => what.trim().to_owned(),
        Some((token, what)) if what.trim() == "Expected" => format!("expected {token}"),
        Some((token, what)) => format!("`{token}`: {}", what.trim()),
        None if message.starts_with("Linking") && message.to_lowercase().contains("entry point") => {
            "the entry point `main` is not defined".to_owned()
        }
        None => message.to_owned(),
    });
    if message.contains("Missing entry point") {
        return error.help("define `void main()`; a file that is only for including should end in .glsl");
    }
    match OPENGL.iter().find(|(part, _)| unit.opengl.is_none() && message.contains(part)) {
        Some((_, way)) => error.help(format!("this is OpenGL-style GLSL; set `glsl = \"opengl\"`, or {way}")),
        None => error,
    }
}
