//! Rust identifiers for the names in shaders and paths, which may be any text.

use rustc_hash::FxHashSet;
use unicode_ident::{is_xid_continue, is_xid_start};

/// The identifiers of one scope. Each request gets a new one, numbered if the name is taken.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.to_owned()).collect())
    }

    pub fn reserve(&mut self, name: String) {
        self.0.insert(name);
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// `name` as it is, as far as Rust allows.
    pub fn verbatim(&mut self, name: &str) -> String {
        let name: String = name.chars().map(|c| if is_xid_continue(c) { c } else { '_' }).collect();
        // A struct called `f32` would hide the primitive.
        self.claim(if is_primitive(&name) { name + "_" } else { name })
    }

    /// `name` in `snake_case`.
    pub fn snake(&mut self, name: &str) -> String {
        self.claim(words(name).join("_").to_lowercase())
    }

    /// `name` in `SCREAMING_SNAKE_CASE`.
    pub fn screaming(&mut self, name: &str) -> String {
        self.claim(words(name).join("_").to_uppercase())
    }

    /// `name` in `UpperCamelCase`.
    pub fn camel(&mut self, name: &str) -> String {
        let capitalized = |word: &str| {
            let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            first.to_uppercase() + &rest.to_lowercase()
        };
        self.claim(words(name).into_iter().map(capitalized).collect())
    }

    fn claim(&mut self, mut name: String) -> String {
        match name.chars().next() {
            None => name.push_str("unnamed"),
            Some(first) if first != '_' && !is_xid_start(first) => name.insert(0, '_'),
            Some(_) if matches!(&*name, "_" | "crate" | "self" | "Self" | "super") => name.push('_'),
            Some(_) => {}
        }
        if self.is_taken(&name) {
            let separator = if name.ends_with('_') { "" } else { "_" };
            let mut numbered = (2..).map(|number| format!("{name}{separator}{number}"));
            name = numbered.find(|name| !self.is_taken(name)).expect("numbers do not run out");
        }
        self.0.insert(name.clone());
        if is_keyword(&name) { format!("r#{name}") } else { name }
    }
}

/// Cuts at anything but letters and digits, and where a capital starts a word: `in|UV`, `MVP|Matrix`, `pos3D`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let (mut start, mut previous) = (0, '_');
    for (at, c) in name.char_indices() {
        let after = at + c.len_utf8();
        if c == '_' || !is_xid_continue(c) {
            words.push(&name[start..at]);
            start = after;
        } else if c.is_uppercase() && (previous.is_lowercase() || name[after..].starts_with(char::is_lowercase)) {
            words.push(&name[start..at]);
            start = at;
        }
        previous = c;
    }
    words.push(&name[start..]);
    words.retain(|word| !word.is_empty());
    words
}

/// `text` as a code span for a comment, which it cannot leave.
pub fn quoted(text: &str) -> String {
    let plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'`');
    if plain { ["`", text, "`"].concat() } else { format!("`{}`", text.replace('`', "'").escape_debug()) }
}

#[rustfmt::skip]
fn is_keyword(name: &str) -> bool {
    matches!(
        name,
        "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue" | "do" | "dyn"
            | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "gen" | "if" | "impl" | "in" | "let"
            | "loop" | "macro" | "match" | "mod" | "move" | "mut" | "override" | "priv" | "pub" | "ref" | "return"
            | "static" | "struct" | "trait" | "true" | "try" | "type" | "typeof" | "unsafe" | "unsized" | "use"
            | "virtual" | "where" | "while" | "yield"
    )
}

fn is_primitive(name: &str) -> bool {
    matches!(name, "bool" | "str" | "usize")
        || matches!(name.split_at_checked(1), Some(("f" | "i" | "u", "8" | "16" | "32" | "64")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snake_case() {
        let cases = [
            ("inUV", "in_uv"),
            ("MVPMatrix", "mvp_matrix"),
            ("light0Pos", "light0_pos"),
            ("pos3D", "pos3d"),
            ("_MainTex", "main_tex"),
            ("my shader-v2", "my_shader_v2"),
            ("2d", "_2d"),
            ("Größe", "größe"),
            ("type", "r#type"),
            ("Self", "self_"),
            ("\"*/\n", "unnamed"),
        ];
        for (name, expected) in cases {
            assert_eq!(Names::default().snake(name), expected);
        }
    }

    #[test]
    fn collisions_are_numbered() {
        let mut names = Names::default();
        let claimed = ["fooBar", "foo_bar", "foo_bar_2", "fn", "Fn"].map(|name| names.snake(name));
        assert_eq!(claimed, ["foo_bar", "foo_bar_2", "foo_bar_2_2", "r#fn", "fn_2"]);
    }

    #[test]
    fn other_cases() {
        let mut names = Names::default();
        assert_eq!(names.camel("VERY_HIGH"), "VeryHigh");
        assert_eq!(names.screaming("maxLights"), "MAX_LIGHTS");
        assert_eq!(names.verbatim("type.UBO"), "type_UBO");
        assert_eq!(names.verbatim("f32"), "f32_");
    }

    #[test]
    fn quoted_text_stays_in_its_comment() {
        assert_eq!(quoted("a`\n\u{202e}b"), r"`a\'\n\u{202e}b`");
    }
}
