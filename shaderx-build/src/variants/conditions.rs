//! Looks at how a program's sources test its variant defines.

use shaderx::compiler::driver::{CollectVec, Dependency, Directive, Syntax, directives, read_text, tokens};
use shaderx::compiler::{Diagnostic, Location};

use super::Variants;
use super::axis::{Axis, is_word_character};
use crate::settings::Settings;

impl Variants {
    /// Refuses conditions that compile, but that hold for every value of a define or for the wrong one.
    pub fn check_conditions(&self, files: &[Dependency]) -> Vec<Diagnostic> {
        let named = self
            .axes
            .iter()
            .filter_map(|(name, axis)| if let Axis::Names(values) = axis { Some((name, values)) } else { None });
        let named = named.flat_map(|(name, values)| values.iter().map(move |value| (name, value))).collect_vec();
        let mut errors = Vec::new();
        for file in files.iter().filter(|_| !named.is_empty()) {
            let text = read_text(&file.path).unwrap_or_default();
            for Directive { name: keyword, operands, line: number, .. } in directives(&text, Syntax::C) {
                let mut words = vec![keyword];
                words
                    .extend(operands.iter().map(|token| token.text).filter(|text| text.starts_with(is_word_character)));
                let mistaken = named.iter().find(|(name, value)| is_mistaken(&words, name, value));
                errors.extend(mistaken.map(|(name, value)| {
                    Diagnostic::new(format!("this does not tell which variant of `{name}` is being compiled"))
                        .at(Location::at_line(&file.path, number))
                        .help(format!("write `#if {name} == {name}_{value}`"))
                }));
            }
        }
        errors
    }

    /// A warning for each define that neither the sources nor the other macros of the program mention.
    pub fn warn_of_untested(&self, program: &str, files: &[Dependency], settings: &Settings) -> Vec<Diagnostic> {
        let mut untested = self.axes.iter().map(|(name, _)| name.as_str()).collect_vec();
        let sources = files.iter().map(|file| read_text(&file.path).unwrap_or_default());
        let mut texts =
            sources.chain(settings.defines.values().filter_map(|value| value.as_macro().map(str::to_owned)));
        while !untested.is_empty()
            && let Some(text) = texts.next()
        {
            for token in tokens(&text, Syntax::C) {
                untested.retain(|&name| name != token.text);
            }
        }
        let warning = |name| {
            let (program, name) = (program.escape_debug(), str::escape_debug(name));
            let message =
                format!("no code of `{program}` tests the variant define `{name}`, so its variants are all alike");
            Diagnostic::new(message).help("check its spelling, or set it only for the shaders that use it")
        };
        untested.into_iter().map(warning).collect_vec()
    }
}

/// Whether a directive asks if `NAME_VALUE` is defined, or compares `NAME` with a bare `VALUE`.
fn is_mistaken(words: &[&str], name: &str, value: &str) -> bool {
    let constant = format!("{name}_{value}");
    let is_condition = matches!(words.first(), Some(&("if" | "elif" | "ifdef" | "ifndef")));
    is_condition
        && words.windows(2).any(|pair| match *pair {
            ["ifdef" | "ifndef" | "defined", word] => word == constant,
            _ => pair == [name, value] && !value.starts_with(|c: char| c.is_ascii_digit()),
        })
}
