//! The comments on a shader's members, as the documentation of Rust's fields.

use std::sync::Arc;

use shaderx::compiler::driver::MemberComment;

/// Those of each of a program's source files.
#[derive(Clone, Debug, Default)]
pub struct Comments(pub Vec<Arc<[MemberComment]>>);

impl Comments {
    /// The comment on a member, as one line of Markdown.
    pub(super) fn on(&self, owner: &str, member: &str) -> Option<String> {
        let mut all = self.0.iter().flat_map(|file| file.iter());
        all.find(|comment| comment.member == member && comment.owner == owner).map(|comment| markdown(&comment.text))
    }
}

/// Code spans stay. Nothing else may become a link, HTML or a documentation test.
fn markdown(text: &str) -> String {
    let has_code_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    let (mut escaped, mut is_code) = (String::new(), false);
    for character in text.chars() {
        match character {
            '`' if has_code_spans => is_code = !is_code,
            '\\' | '`' | '[' | ']' | '<' | '>' | '*' | '#' | '~' | '&' if !is_code => escaped.push('\\'),
            // rustc refuses what changes the direction of text.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => continue,
            _ if character.is_control() => continue,
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::markdown;

    #[test]
    fn a_comment_stays_text() {
        assert_eq!(markdown("In [0, 1], as `a[i] * 2` <b>"), r"In \[0, 1\], as `a[i] * 2` \<b\>");
        assert_eq!(markdown("```rust panic!()\u{202e}\0"), r"\`\`\`rust panic!()");
    }
}
