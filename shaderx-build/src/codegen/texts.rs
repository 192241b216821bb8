//! The code of all variants, with equal code stored once.

use std::collections::BTreeMap;

use shaderx::bytemuck;
use shaderx::compiler::model::{Program, Spirv};

use super::draft::Draft;
use super::vulkan;

/// The distinct files of one kind.
struct Pool<'a> {
    /// What the constants' names start with.
    prefix: &'static str,
    extension: &'static str,
    numbers: BTreeMap<&'a [u8], usize>,
}

impl<'a> Pool<'a> {
    fn new(prefix: &'static str, extension: &'static str) -> Self {
        Self { prefix, extension, numbers: BTreeMap::new() }
    }

    fn number(&mut self, contents: &'a [u8]) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(contents).or_insert(next)
    }

    fn ending(&self, number: usize) -> String {
        format!(".{number}.{}", self.extension)
    }

    /// The text as an expression for a field of `Stage`.
    fn in_stage(&self, number: Option<usize>) -> String {
        number.map_or_else(|| "host::NotBuilt".to_owned(), |number| format!("code::{}_{number}", self.prefix))
    }

    /// An `Option` of the constant, where `path` leads to the module `code`.
    fn optional(&self, path: &str, number: Option<usize>) -> String {
        number.map_or_else(|| "None".to_owned(), |number| format!("Some({path}{}_{number})", self.prefix))
    }
}

/// The files of one module, each by its number in its pool.
#[derive(Clone, Copy)]
struct Numbers {
    wgsl: Option<usize>,
    msl: Option<usize>,
    metallib: Option<usize>,
    spirv: Option<usize>,
}

pub struct Texts<'a> {
    wgsl: Pool<'a>,
    msl: Pool<'a>,
    metallib: Pool<'a>,
    spirv: Pool<'a>,
    /// By their numbers.
    spirv_modules: Vec<&'a Spirv>,
    /// For each variant, each of its modules.
    variants: Vec<Vec<Numbers>>,
}

impl<'a> Texts<'a> {
    pub fn collect(variants: &'a [Program]) -> Self {
        let mut texts = Self {
            wgsl: Pool::new("WGSL", "wgsl"),
            msl: Pool::new("MSL", "metal"),
            metallib: Pool::new("METALLIB", "metallib"),
            spirv: Pool::new("SPIRV", "spv"),
            spirv_modules: Vec::new(),
            variants: Vec::new(),
        };
        for variant in variants {
            let mut modules = Vec::new();
            for code in &variant.code {
                let library = code.built_msl().and_then(|msl| msl.library.as_deref());
                let numbers = Numbers {
                    wgsl: code.built_wgsl().map(|wgsl| texts.wgsl.number(wgsl.source.as_bytes())),
                    msl: code.built_msl().map(|msl| texts.msl.number(msl.source.as_bytes())),
                    metallib: library.map(|library| texts.metallib.number(library)),
                    spirv: code.built_spirv().map(|spirv| texts.spirv.number(bytemuck::cast_slice(&spirv.words))),
                };
                if numbers.spirv == Some(texts.spirv_modules.len()) {
                    texts.spirv_modules.extend(code.built_spirv());
                }
                modules.push(numbers);
            }
            texts.variants.push(modules);
        }
        texts
    }

    pub fn has_wgsl(&self) -> bool {
        !self.wgsl.numbers.is_empty()
    }

    pub fn has_msl(&self) -> bool {
        !self.msl.numbers.is_empty()
    }

    pub fn has_spirv(&self) -> bool {
        !self.spirv.numbers.is_empty()
    }

    /// The contents of each file, with the ending of its name.
    pub fn files(&self) -> impl Iterator<Item = (String, &'a [u8])> {
        let pools = [&self.wgsl, &self.msl, &self.metallib, &self.spirv].into_iter();
        pools.flat_map(|pool| pool.numbers.iter().map(|(&contents, &number)| (pool.ending(number), contents)))
    }

    /// The type of a stage of this module and class.
    pub fn stage_type(&self, module: usize, class: usize) -> String {
        let Numbers { wgsl, msl, .. } = self.variants[0][module];
        let code_type = |number: Option<usize>| if number.is_some() { "&'static str" } else { "host::NotBuilt" };
        if class != 0 {
            format!("host::Stage<{}, {}, {class}>", code_type(wgsl), code_type(msl))
        } else if msl.is_none() {
            format!("host::Stage<{}, host::NotBuilt>", code_type(wgsl))
        } else if wgsl.is_none() {
            "host::Stage<host::NotBuilt>".to_owned()
        } else {
            "host::Stage".to_owned()
        }
    }

    /// Expressions for the WGSL, the Metal code and the Metal library of a stage.
    pub fn of_stage(&self, variant: usize, module: usize) -> [String; 3] {
        let Numbers { wgsl, msl, metallib, .. } = self.variants[variant][module];
        [self.wgsl.in_stage(wgsl), self.msl.in_stage(msl), self.metallib.optional("code::", metallib)]
    }

    /// Adds the private module `code`: the files, and `MODULES` with a row for each variant.
    pub fn add_module(&self, stem: &str, reload: Option<&str>, draft: &mut Draft) {
        let mut text = String::from("mod code {\n    use ::shaderx::host::{self, Module};\n\n");
        for (pool, ty, include) in [
            (&self.wgsl, "str", "include_str"),
            (&self.msl, "str", "include_str"),
            (&self.metallib, "[u8]", "include_bytes"),
        ] {
            for number in 0..pool.numbers.len() {
                let (prefix, ending) = (pool.prefix, pool.ending(number));
                put!(text, "    pub const {prefix}_{number}: &{ty} = {include}!(\"{stem}{ending}\");");
            }
        }
        for (number, spirv) in self.spirv_modules.iter().enumerate() {
            let value = vulkan::module(spirv, &format!("{stem}{}", self.spirv.ending(number)));
            put!(text, "    pub const SPIRV_{number}: &host::vulkan::Module = &{value};");
        }
        put!(text, "    pub const MODULES: &[&[Module]] = &[");
        for modules in &self.variants {
            put!(text, "        &[");
            for numbers in modules {
                put!(
                    text,
                    "            Module {{ wgsl: {}, msl: {}, metallib: {}, spirv: {} }},",
                    self.wgsl.optional("", numbers.wgsl),
                    self.msl.optional("", numbers.msl),
                    self.metallib.optional("", numbers.metallib),
                    self.spirv.optional("", numbers.spirv),
                );
            }
            put!(text, "        ],");
        }
        let reload = reload.map_or_else(|| "None".to_owned(), |recipe| format!("::shaderx::__reload!({recipe:?})"));
        put!(text, "    ];\n    pub const PATH: &str = ::core::module_path!();");
        put!(text, "    pub const RELOAD: Option<&str> = {reload};\n}}");
        draft.item(&text);
    }
}
