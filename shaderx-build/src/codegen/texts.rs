//! The shader text of all variants, with equal texts stored once.

use std::collections::BTreeMap;

use shaderx::compiler::model::Program;

use super::draft::Draft;

/// The distinct texts of one target.
struct TargetTexts<'a> {
    /// What the constants' names start with.
    prefix: &'static str,
    extension: &'static str,
    numbers: BTreeMap<&'a str, usize>,
}

impl<'a> TargetTexts<'a> {
    fn number(&mut self, text: &'a str) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(text).or_insert(next)
    }

    fn ending(&self, number: usize) -> String {
        format!(".{number}.{}", self.extension)
    }

    /// The text as an expression for a field of `Stage`.
    fn in_stage(&self, number: Option<usize>) -> String {
        number.map_or_else(|| "host::NotBuilt".to_owned(), |number| format!("code::{}_{number}", self.prefix))
    }

    /// The text as an expression for a field of `Module`.
    fn in_module(&self, number: Option<usize>) -> String {
        number.map_or_else(|| "None".to_owned(), |number| format!("Some({}_{number})", self.prefix))
    }
}

pub struct Texts<'a> {
    wgsl: TargetTexts<'a>,
    msl: TargetTexts<'a>,
    /// For each variant and module, the numbers of its WGSL and its Metal code.
    variants: Vec<Vec<(Option<usize>, Option<usize>)>>,
}

impl<'a> Texts<'a> {
    pub fn collect(variants: &'a [Program]) -> Self {
        let mut wgsl = TargetTexts { prefix: "WGSL", extension: "wgsl", numbers: BTreeMap::new() };
        let mut msl = TargetTexts { prefix: "MSL", extension: "metal", numbers: BTreeMap::new() };
        let mut numbered = Vec::new();
        for variant in variants {
            let mut modules = Vec::new();
            for code in &variant.code {
                let wgsl_number = code.built_wgsl().map(|text| wgsl.number(&text.source));
                let msl_number = code.built_msl().map(|text| msl.number(&text.source));
                modules.push((wgsl_number, msl_number));
            }
            numbered.push(modules);
        }
        Self { wgsl, msl, variants: numbered }
    }

    pub fn has_wgsl(&self) -> bool {
        !self.wgsl.numbers.is_empty()
    }

    pub fn has_msl(&self) -> bool {
        !self.msl.numbers.is_empty()
    }

    /// Each text, with the ending of its file's name.
    pub fn files(&self) -> impl Iterator<Item = (String, &'a str)> {
        let targets = [&self.wgsl, &self.msl].into_iter();
        targets.flat_map(|texts| texts.numbers.iter().map(|(&text, &number)| (texts.ending(number), text)))
    }

    /// The type of a stage of this module and class.
    pub fn stage_type(&self, module: usize, class: usize) -> String {
        let (wgsl, msl) = self.variants[0][module];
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

    /// Expressions for the WGSL and the Metal code of a stage.
    pub fn of_stage(&self, variant: usize, module: usize) -> (String, String) {
        let (wgsl, msl) = self.variants[variant][module];
        (self.wgsl.in_stage(wgsl), self.msl.in_stage(msl))
    }

    /// Adds the private module `code`: the texts, and `MODULES` with a row for each variant.
    pub fn add_module(&self, stem: &str, reload: Option<&str>, draft: &mut Draft) {
        let mut text = String::from("mod code {\n    use ::shaderx::host::Module;\n\n");
        for texts in [&self.wgsl, &self.msl] {
            for number in 0..texts.numbers.len() {
                let (prefix, ending) = (texts.prefix, texts.ending(number));
                put!(text, "    pub const {prefix}_{number}: &str = include_str!(\"{stem}{ending}\");");
            }
        }
        put!(text, "    pub const MODULES: &[&[Module]] = &[");
        for modules in &self.variants {
            put!(text, "        &[");
            for &(wgsl, msl) in modules {
                put!(
                    text,
                    "            Module {{ wgsl: {}, msl: {} }},",
                    self.wgsl.in_module(wgsl),
                    self.msl.in_module(msl)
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
