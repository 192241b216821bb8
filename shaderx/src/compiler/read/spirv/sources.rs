//! The source files that a module's debug information names.

use crate::compiler::ir::{Line, SourceFile, Sources};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::lexer::{self, Syntax};
use crate::compiler::system::files::read_text;

/// Reads the files that are still there. The first is the binary itself.
pub(super) fn load(sources: &mut Sources) {
    for index in 1..sources.files.len() {
        let (previous, file) = (&sources.files[index - 1], &sources.files[index]);
        // GLSL has its own file twice in a row: once for the defines, and once for its text.
        let is_repeated = index > 1 && previous.path == file.path;
        sources.files[index].text =
            if is_repeated { previous.text.clone() } else { read_text(&file.path).ok().map(Into::into) };
    }
    sources.find_declaration = Some(first_mention);
}

/// Most compilers give a declaration no line. In these languages nothing is used before it is declared.
fn first_mention(files: &[SourceFile], name: &str) -> Option<Line> {
    // A flattened member is called `input.position`.
    let name = name.rsplit('.').next()?;
    (0..).zip(files).find_map(|(file, source)| {
        let token = lexer::tokens(source.text.as_deref()?, Syntax::C).find(|token| token.text == name)?;
        Some(Line { file, number: token.line, column: 0 })
    })
}

/// Whether HLSL source has a `vk::location`. Its SPIR-V looks the same either way.
pub(super) fn has_explicit_locations(sources: &Sources) -> bool {
    sources.files.iter().filter_map(|file| file.text.as_deref()).any(|text| {
        let words = lexer::tokens(text, Syntax::C).map(|token| token.text).collect_vec();
        words.windows(4).any(|words| words == ["vk", ":", ":", "location"])
    })
}
