//! Tells a library, which only other files import, from a shader.
//!
//! A library is not compiled by itself. So a file that may be meant as a shader counts as one, and gets its error.

use super::compose::Composer;
use super::syntax::STAGES;
use crate::compiler::read::lexer::{self, Syntax};
use crate::compiler::read::{Job, Language, spaces};
use crate::compiler::system::files::read_text;

/// Whether a file has no entry point under any condition, and includes none.
pub(crate) fn is_library(job: &Job) -> bool {
    let Ok(code) = read_text(&job.path) else { return false };
    if code.trim_ascii().is_empty() || may_have_entry_point(&code) {
        return false;
    }
    let includes_one = || Composer::new(job, &code).compose().is_ok_and(|text| may_have_entry_point(&text.code));
    job.language() == Some(Language::Wesl) || !includes_one()
}

fn may_have_entry_point(code: &str) -> bool {
    let mut last_three = ["", "", ""];
    let mut tokens = lexer::tokens(code, Syntax::Wgsl);
    for token in &mut tokens {
        // The lexer takes a pasted space for a part of a word.
        for word in token.text.split(spaces::is_foreign).filter(|word| !word.is_empty()) {
            last_three = [last_three[1], last_three[2], word];
            if marks_entry_point(last_three) {
                return true;
            }
        }
    }
    tokens.find_unclosed_comment().is_some()
}

fn marks_entry_point(words: [&str; 3]) -> bool {
    match words {
        // `stage` is from the drafts of WGSL.
        [_, "@", "workgroup_size" | "stage"] | ["[", "[", "stage"] => true,
        [_, "@", name] => STAGES.contains(&name),
        // A misspelt stage.
        ["@", name, "fn"] => !matches!(name, "must_use" | "const" | "else"),
        _ => false,
    }
}
