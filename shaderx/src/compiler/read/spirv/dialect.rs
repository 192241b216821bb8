//! The habits of the compiler that wrote a module: what it adds to names, and the types that it makes up.
//!
//! Each rule holds for its own compiler alone. `Light_std140` is a layout to Slang, and a name like
//! any other in GLSL.

use rspirv::spirv::SourceLanguage;

use crate::compiler::input::{Facts, Registers};
use crate::compiler::ir::{Name, Wrapper};
use crate::layout::Major;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compiler {
    Glslang,
    Dxc,
    Slang,
}

/// What a module says of where it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dialect {
    compiler: Option<Compiler>,
    /// A stripped module has none.
    language: Option<SourceLanguage>,
}

impl Dialect {
    /// By the number that Khronos has registered for a tool, which the header has.
    pub fn of_generator(generator: u32) -> Self {
        let compiler = match generator >> 16 {
            8 | 13 => Some(Compiler::Glslang),
            14 => Some(Compiler::Dxc),
            40 => Some(Compiler::Slang),
            _ => None,
        };
        Self { compiler, language: None }
    }

    pub fn set_language(&mut self, language: u32) {
        self.language = Some(SourceLanguage::from_u32(language).unwrap_or(SourceLanguage::Unknown));
        if self.language == Some(SourceLanguage::Slang) {
            self.compiler = Some(Compiler::Slang);
        }
    }

    /// An assembler or a linker puts its own number in the header. The marks of glslang and DXC can
    /// be removed even then, since no language allows their punctuation in a name.
    fn may_be(self, compiler: Compiler) -> bool {
        self.compiler.is_none_or(|known| known == compiler)
    }

    pub fn is_hlsl(self) -> bool {
        matches!(self.compiler, Some(Compiler::Dxc | Compiler::Slang))
            || matches!(self.language, Some(SourceLanguage::HLSL | SourceLanguage::Slang))
    }

    pub fn facts(self) -> Facts {
        let registers = match self.language {
            _ if self.is_hlsl() => Registers::ByClass,
            Some(_) => Registers::None,
            None => Registers::Unknown,
        };
        let has_no_language = self.compiler.is_none() && self.language.is_none_or(|it| it == SourceLanguage::Unknown);
        Facts { has_transposed_matrices: self.is_hlsl(), has_no_language, registers, ..Facts::default() }
    }

    /// The user's name of a variable, value or function. `None` if the compiler made it up.
    pub fn value_name(self, raw: &str) -> Option<Name> {
        let mut name = raw;
        if self.may_be(Compiler::Glslang) {
            // A function's parameter types follow its name.
            name = name.split_once('(').map_or(name, |(name, _)| name);
            name = without_prefix(name, &["@entryPointOutput.", "@entryPointOutput", "@", "$"]);
        }
        if self.may_be(Compiler::Dxc) {
            name = without_prefix(name, &["in.var.", "out.var.", "param.var.", "$"]);
        }
        if let (Some(Compiler::Slang), Some(result)) = (self.compiler, raw.strip_prefix("entryPointParam_")) {
            name = result.split_once('.').map_or("", |(_, member)| member);
        }
        (!name.is_empty()).then(|| name.into())
    }

    /// Whether a local variable of this name is one of the compiler's own.
    pub fn is_temporary(self, name: &str) -> bool {
        matches!(name, "param" | "indexable") && self.may_be(Compiler::Glslang)
    }

    /// The user's name of a struct.
    pub fn type_name(self, raw: &str) -> Name {
        let name = match self.compiler {
            Some(Compiler::Glslang) => without_prefix(raw, &["$"]),
            Some(Compiler::Dxc) | None => {
                without_prefix(raw, &["type.ConstantBuffer.", "type.PushConstant.", "type.$", "type.", "$"])
            }
            Some(Compiler::Slang) => {
                let layouts = ["_std140", "_std430", "_natural", "_scalar", "_default", "_logical"];
                layouts.iter().find_map(|layout| raw.strip_suffix(layout)).unwrap_or(raw)
            }
        };
        name.into()
    }

    /// The user's name of a struct's member.
    pub fn member_name(self, raw: &str) -> Name {
        if self.may_be(Compiler::Glslang) { without_prefix(raw, &["@"]).into() } else { raw.into() }
    }

    /// What a struct of this name stands for, if the source has no such struct.
    pub fn wrapper(self, raw: &str) -> Option<Wrapper> {
        if self.compiler != Some(Compiler::Slang) {
            return None;
        }
        if raw.starts_with("_MatrixStorage_") {
            return Some(Wrapper::Matrix(if raw.contains("_ColMajor") { Major::Column } else { Major::Row }));
        }
        raw.starts_with("_Array_").then_some(Wrapper::Array)
    }
}

fn without_prefix<'a>(name: &'a str, prefixes: &[&str]) -> &'a str {
    prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}
