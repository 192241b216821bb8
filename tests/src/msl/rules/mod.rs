//! Metal's rules that clang knows nothing of.

mod declarations;
mod entry_points;
mod versions;

use std::collections::BTreeSet;

use super::outline::Outline;

/// A language version, as major and minor.
type Version = (u8, u8);

/// The rules that a file breaks.
struct Findings {
    version: Version,
    messages: Vec<String>,
}

impl Findings {
    fn add(&mut self, line: usize, message: impl std::fmt::Display) {
        self.messages.push(format!("shader.metal:{line}: error: {message}"));
    }

    /// Notes a use of something that arrived in version `since`.
    fn gate(&mut self, line: usize, what: &str, since: Version) {
        let (major, minor) = self.version;
        if self.version < since {
            self.add(line, format!("{what} needs Metal {}.{}, but the file is for {major}.{minor}", since.0, since.1));
        }
    }
}

/// `library_names` is what the namespace `metal` declares.
pub fn check(outline: &Outline, version: Version, library_names: &BTreeSet<String>) -> Result<(), String> {
    let mut findings = Findings { version, messages: Vec::new() };
    declarations::check(outline, library_names, &mut findings);
    entry_points::check(outline, &mut findings);
    versions::check(outline, &mut findings);
    if findings.messages.is_empty() { Ok(()) } else { Err(findings.messages.join("\n")) }
}

/// Whether `word` is one of the space-separated `words`.
fn is_in(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

fn is_matrix(type_name: &str) -> bool {
    let shape = type_name.strip_prefix("float").or(type_name.strip_prefix("half"));
    type_name == "matrix" || matches!(shape.map(str::as_bytes), Some([b'2'..=b'4', b'x', b'2'..=b'4']))
}
