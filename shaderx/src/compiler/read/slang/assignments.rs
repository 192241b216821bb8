//! Finds out whether a shader may do `integer += float`. The operators that make that right take the
//! compiler seven times as long as a small shader does, so the others go without them.

use rustc_hash::FxHashSet;

use super::outline::Outline;

/// It is false only where that is certain.
pub(super) fn may_mix_types(outline: &Outline) -> bool {
    let has_imports = outline.tokens.iter().any(|token| token.is("import"));
    let floats = if has_imports { FxHashSet::default() } else { floats(outline) };
    (0..outline.tokens.len()).any(|index| {
        matches!(outline.text(index), "+=" | "-=" | "*=" | "/=" | "%=")
            && !is_whole_number(outline, index + 1)
            && !ends_a_float(outline, &floats, index)
    })
}

/// Whether the expression that starts here is only digits.
fn is_whole_number(outline: &Outline, start: usize) -> bool {
    outline.text(start).bytes().all(|byte| byte.is_ascii_digit()) && matches!(outline.text(start + 1), ";" | ")" | ",")
}

/// Whether what ends before `end` is a float, or a part of a vector, matrix or array of them.
fn ends_a_float(outline: &Outline, floats: &FxHashSet<&str>, mut end: usize) -> bool {
    while let Some(last) = end.checked_sub(1) {
        let name = outline.text(last);
        if name == "]" {
            let Some(open) = (0..last).rfind(|&open| outline.text(open) == "[" && outline.after(open) == end) else {
                return false;
            };
            end = open;
        } else if outline.text_before(last) == "." && may_be_swizzle(name) {
            end = last - 1;
        } else {
            return floats.contains(name);
        }
    }
    false
}

fn may_be_swizzle(member: &str) -> bool {
    member.starts_with('_') || member.chars().all(|letter| "xyzwrgba".contains(letter))
}

/// The names that are declared as floats, and in no scope as anything else.
fn floats(outline: &Outline) -> FxHashSet<&str> {
    let (mut floats, mut others) = (FxHashSet::default(), FxHashSet::default());
    for index in (1..outline.tokens.len()).filter(|&index| outline.is_identifier(index)) {
        let names = match outline.text_before(index) {
            ty if is_float_type(ty) => &mut floats,
            "return" | "else" => continue,
            "," if is_argument(outline, index) => continue,
            "," | ">" | ">>" => &mut others,
            _ if outline.is_identifier(index - 1) => &mut others,
            _ => continue,
        };
        names.insert(outline.text(index));
    }
    &floats - &others
}

/// After any other comma, a name may be the next in a declaration.
fn is_argument(outline: &Outline, index: usize) -> bool {
    outline.enclosing(index).is_some_and(|open| outline.text(open) == "(" && outline.text_before(open) != "for")
}

fn is_float_type(word: &str) -> bool {
    let size = ["float", "half", "double", "min16float"].iter().find_map(|scalar| word.strip_prefix(scalar));
    matches!(size.map(str::as_bytes), Some([] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']))
}
