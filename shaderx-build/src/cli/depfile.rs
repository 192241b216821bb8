//! The rule for Make and Ninja that `--depfile` writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shaderx::compiler::Diagnostic;

use super::outputs::{existing, not_ours};
use crate::files;

pub fn write<'a>(
    path: &Path,
    outputs: impl Iterator<Item = &'a PathBuf>,
    sources: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Diagnostic> {
    if existing(path)?.is_some_and(|old| !is_ours(&String::from_utf8_lossy(&old))) {
        return Err(not_ours(path));
    }
    let (outputs, sources) = (words(outputs)?, words(sources)?);
    let mut text = format!("{}: {}\n", list(&outputs), list(&sources));
    // A rule with nothing to do lets Make go on when its file has been deleted.
    for source in sources.chunks(1) {
        text += &format!("{}:\n", list(source));
    }
    files::write(path, text.as_bytes())
}

/// Whether it is empty, as a build system may leave it, or a rule whose last target is one of the outputs.
fn is_ours(text: &str) -> bool {
    let mut lines = text.lines();
    let Some(rule) = lines.next() else { return true };
    let is_output =
        |targets: &str| [".json", ".metal", ".metallib", ".spv", ".wgsl"].iter().any(|end| targets.ends_with(end));
    rule.split_once(": ").is_some_and(|(targets, _)| targets.is_empty() || is_output(targets))
        && lines.all(|line| line.ends_with(':'))
}

/// Sorted, but with those last that have a `=`.
fn words<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<String>, Diagnostic> {
    let mut words: Vec<String> =
        BTreeSet::from_iter(paths).into_iter().map(|path| word(path)).collect::<Result<_, _>>()?;
    words.sort_by_key(|word| word.contains('='));
    Ok(words)
}

/// Make takes a list for an assignment if its first word has a `=`. Only Make reads the way around that.
fn list(words: &[String]) -> String {
    match words {
        [first, ..] if first.contains('=') => words.join(" ").replace('=', "$(strip =)"),
        _ => words.join(" "),
    }
}

fn word(path: &Path) -> Result<String, Diagnostic> {
    let text = path.to_string_lossy();
    if text.contains(char::is_control) {
        return Err(Diagnostic::new(format!("a dependency file cannot hold the name {text:?}")));
    }
    let text = text.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#");
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
