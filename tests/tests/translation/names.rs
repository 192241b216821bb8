//! No name of a user's can capture one that the WGSL uses.

use std::collections::BTreeSet;

use rspirv::spirv::Op;
use shaderx::compiler::{Options, Target};
use shaderx_tests::shader::{self, Shader};
use shaderx_tests::spirv::{self, Flavor};

use crate::cases;
use crate::sources::{each, kernel};

/// The words of some WGSL that it calls or uses as types, and does not declare.
fn predeclared_words(code: &str) -> BTreeSet<&str> {
    let mut words = Vec::new();
    let mut rest = code;
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_alphanumeric() && c != '_').map_or(rest.len(), |n| start + n);
        words.push((&rest[..start], &rest[start..end], &rest[end..]));
        rest = &rest[end..];
    }
    let declared = words.windows(2).filter(|two| matches!(two[0].1, "fn" | "struct")).map(|two| two[1].1);
    let declared: BTreeSet<&str> = declared.collect();
    let is_used = |&&(before, word, after): &&(&str, &str, &str)| {
        let is_type_or_call = before.ends_with(": ") || before.ends_with('<') || after.starts_with(['(', '<']);
        is_type_or_call && !before.ends_with('@') && !declared.contains(word)
    };
    words.iter().filter(is_used).map(|&(_, word, _)| word).collect()
}

/// A kernel with one function for each name, whether or not GLSL allows it.
fn with_functions(names: &[&str]) -> Shader {
    let count = names.len() as u32;
    let functions = each(count, "\n", |n| format!("void f{n}() {{ result[{n}] = 1u; }}"));
    let mut shader =
        kernel(1, &format!("{functions} void main() {{ {} }}", each(count, " ", |n| format!("f{n}();")))).shader();
    shader.spirv = spirv::replace_instructions(&shader.spirv, |op, words| {
        let name = std::str::from_utf8(bytemuck::cast_slice(words.get(2..).filter(|_| op == Op::Name)?)).ok()?;
        let number: usize = name.strip_prefix('f')?.trim_end_matches(['(', '\0']).parse().ok()?;
        let mut bytes = names[number].as_bytes().to_vec();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let name = spirv::words(&bytes);
        Some([&[(name.len() as u32 + 2) << 16 | Op::Name as u32, words[1]], &name[..]].concat())
    });
    shader
}

#[test]
fn every_predeclared_word_in_the_cases_output_is_kept_from_users() {
    let paths = [cases::all("compute"), cases::all("graphics")].concat();
    let mut texts = Vec::new();
    for shader in Shader::compile_all(&paths, Flavor::PLAIN) {
        let program = shader::translate(&[shader.unwrap()], &Options::default());
        texts.extend(program.and_then(|it| shader::text(&it.code[0], Target::Wgsl).cloned()));
    }
    let words: BTreeSet<&str> = texts.iter().flat_map(|text| predeclared_words(text)).collect();
    assert!(words.contains("vec3f") && words.contains("textureSample"));

    let names = Vec::from_iter(words.into_iter().chain(["harmless"]));
    let program = shader::translate(&[with_functions(&names)], &Options::default()).unwrap();
    let code = shader::text(&program.code[0], Target::Wgsl).unwrap();
    let kept: Vec<&str> = names.into_iter().filter(|name| code.contains(&format!("fn {name}("))).collect();
    assert_eq!(kept, ["harmless"]);
}
