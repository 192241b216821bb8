//! Turns the compiler's messages into errors and warnings at the user's lines.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;

use super::entry_points::HOW_TO_NAME_THEM;
use super::unit::Unit;
use crate::compiler::lists::CollectVec;
use crate::compiler::read::columns::users_column;
use crate::compiler::{Diagnostic, Location};

/// A part of one of the compiler's messages, and the way out.
const HELP: &[(&str, &str)] = &[
    ("the entry point `", HOW_TO_NAME_THEM),
    ("matrices with 1 column or row", "use a vector or an array in place of such a matrix"),
    ("must be l-value", "pass a variable of exactly the parameter's type"),
    ("cannot open file", "add its folder to the setting `include-dirs`, or depend on the library that exports it"),
    ("left of '=' is not an l-value", "a uniform cannot change; a method that changes its object needs `[mutating]`"),
];

/// The warnings that are about how shaderx uses the compiler, and not about the shader.
const NOT_THE_USERS: &[&str] = &[
    // Registers and shared bindings, which are the linker's to judge.
    "E39001", "E39029", // No profile is asked for.
    "E41012", // What later versions of Slang will do with HLSL's inheritance.
    "E30816",
];

/// One line of the machine-readable form: a code, a level, a file, two positions and a text.
struct Line<'m> {
    code: &'m str,
    level: &'m str,
    file: &'m str,
    number: Option<u32>,
    column: Option<u32>,
    text: &'m str,
}

fn parse(line: &str) -> Option<Line<'_>> {
    let fields = line.splitn(8, '\t').collect_vec();
    let [code, level, file, number, column, _, _, text] = fields[..] else { return None };
    let [number, column] = [number, column].map(|field| field.parse().ok().filter(|&number| number > 0));
    Some(Line { code, level, file, number, column, text: text.trim() })
}

/// Gives the user's place for that of a message.
fn locator<'u>(unit: &'u Unit<'_, '_>) -> impl Fn(&Line<'_>) -> Option<Location> + 'u {
    let printed = LazyCell::new(|| printed_lines(unit));
    move |line| {
        let path = unit.users_path(line.file)?;
        let column = line.number.zip(line.column).and_then(|(number, column)| {
            let name = Path::new(line.file).file_name()?.to_str()?.to_owned();
            users_column(path, number, printed.get(&(name, number))?, column)
        });
        Some(Location { path: path.to_owned(), line: line.number, column })
    }
}

/// The lines of the copies, by the file's name and the number that a `#line` gives them.
fn printed_lines(unit: &Unit<'_, '_>) -> HashMap<(String, u32), String> {
    let mut lines = HashMap::new();
    for (_, contents) in unit.copies() {
        let (mut name, mut number) = (String::new(), 0_u32);
        for line in String::from_utf8_lossy(&contents).lines() {
            if let Some((next, file)) = line.strip_prefix("#line ").and_then(|operands| operands.split_once(' ')) {
                (name, number) = (file.trim_matches('"').to_owned(), next.parse().unwrap_or(0));
            } else {
                lines.entry((name.clone(), number)).or_insert_with(|| line.to_owned());
                number = number.wrapping_add(1);
            }
        }
    }
    lines
}

/// The warnings about tokens that the user wrote.
pub(super) fn warnings(unit: &Unit<'_, '_>, messages: &str) -> Vec<Diagnostic> {
    let location = locator(unit);
    let mut warnings = Vec::new();
    let mut lines = messages.lines().filter_map(parse).peekable();
    while let Some(line) = lines.next() {
        if line.level != "warning" || line.number.is_none() || NOT_THE_USERS.contains(&line.code) {
            continue;
        }
        let detail = lines.next_if(|next| next.level == "span" && !next.text.is_empty());
        let message = detail.map_or(line.text.to_owned(), |it| with_detail(line.text, it.text.trim_end_matches('.')));
        if let Some(place) = location(&line).filter(|_| !message.contains("shaderx_")) {
            warnings.push(Diagnostic::new(message).at(place));
        }
    }
    warnings
}

pub(super) fn errors(unit: &Unit<'_, '_>, messages: &str) -> Vec<Diagnostic> {
    let location = locator(unit);
    let mut errors: Vec<Diagnostic> = Vec::new();
    // The last line began an error, whose details may follow. Its notes come after those.
    let (mut is_fresh, mut is_in_error) = (false, false);
    for line in messages.lines().filter_map(parse) {
        let is_error = line.level.contains("error");
        match errors.last_mut() {
            // The first error is the cause of giving up.
            Some(_) if is_error && line.text.starts_with("compilation ceased") => break,
            Some(error) if line.level == "span" && is_fresh && !line.text.is_empty() => {
                error.message = with_detail(&error.message, line.text.trim_end_matches('.'));
            }
            Some(error) if line.level == "note" && is_in_error => match location(&line) {
                Some(place) if error.location.is_none() => error.location = Some(place),
                Some(place) if line.text.starts_with("see using") => *error = error.clone().and_at(place, line.text),
                Some(_) | None => {}
            },
            _ if is_error => errors.push(Diagnostic { location: location(&line), ..Diagnostic::new(line.text) }),
            _ => {}
        }
        is_fresh = is_error;
        is_in_error = is_error || is_in_error && line.level != "warning";
    }
    errors.dedup();
    errors.into_iter().map(|error| finish(error, unit.path())).collect_vec()
}

fn with_detail(message: &str, detail: &str) -> String {
    if detail.starts_with(message.trim_end_matches('.')) { detail.to_owned() } else { format!("{message}: {detail}") }
}

fn finish(mut error: Diagnostic, path: &Path) -> Diagnostic {
    // Only the command line has names that are on no line.
    if let (None, Some(name)) = (&error.location, error.message.strip_prefix("undefined identifier ")) {
        error.message = format!("the entry point `{}` is not defined", name.trim_matches('\''));
    }
    error.location.get_or_insert_with(|| Location::in_file(path));
    error.message = error.message.replace(super::facts::RENAMED_SEMANTIC, "").replace("shaderx_intrinsic_", "");
    match HELP.iter().find(|(part, _)| error.message.contains(part)) {
        Some((_, help)) => error.help(*help),
        None => error,
    }
}

/// Whether the compiler gave up for a fault of its own.
pub(super) fn is_internal(error: &Diagnostic) -> bool {
    error.message.starts_with("Slang compilation aborted")
}
