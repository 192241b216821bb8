//! The typed selector of a program's variants.

use shaderx::compiler::driver::CollectVec;

use super::draft::Draft;
use super::names::{Names, quoted};
use super::pairs::program_type;
use super::program::Exports;
use super::texts::Texts;
use super::{Define, ProgramInput, Selection};

/// A field of `Variant`.
struct Selector {
    field: String,
    ty: String,
    /// An expression for each value.
    values: Vec<String>,
}

impl Selector {
    fn new(define: &Define, field: String, types: &mut Names, draft: &mut Draft) -> Self {
        let Some(values) = &define.values else {
            return Self { field, ty: "bool".to_owned(), values: vec!["false".to_owned(), "true".to_owned()] };
        };
        let ty = types.camel(&define.name);
        let mut names = Names::default();
        let mut body = String::new();
        let mut add_value = |(index, value): (usize, &String)| {
            // A number keeps its sign and point apart: `_4`, `_0_5`, `Minus1`.
            let is_number = value.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            let name = if is_number { names.verbatim(&value.replace('-', "Minus")) } else { names.camel(value) };
            let default = if index == 0 { "    #[default]\n" } else { "" };
            put!(body, "    /// {}.\n{default}    {name},", quoted(value));
            format!("{ty}::{name}")
        };
        let values = values.iter().enumerate().map(&mut add_value).collect_vec();
        let doc = quoted(&define.name);
        let text = format!("/// The values of {doc}.\n{DERIVE}\npub enum {ty} {{\n{body}}}\n");
        draft.shared(&ty, &format!("enum {doc} {body}"), &text);
        Self { field, ty, values }
    }
}

const DERIVE: &str = "#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]";

/// Adds `Variant`. `prefixes` has the path to each variant's items.
pub fn add_selector(
    input: &ProgramInput<'_>,
    texts: &Texts<'_>,
    exports: &Exports,
    prefixes: &[&str],
    types: &mut Names,
    draft: &mut Draft,
) {
    let name = types.verbatim("Variant");
    let (selection, mut fields) = (input.selection, Names::default());
    let selectors = selection
        .defines
        .iter()
        .map(|define| Selector::new(define, fields.snake(&define.name), types, draft))
        .collect_vec();

    // The first values together may be a combination that is left out.
    let derive = if selection.is_partial { DERIVE.replace(" Default,", "") } else { DERIVE.to_owned() };
    let mut text = format!("/// Chooses among the variants that were compiled.\n{derive}\npub struct {name} {{\n");
    for (define, Selector { field, ty, .. }) in selection.defines.iter().zip(&selectors) {
        put!(text, "    /// The define {}.\n    pub {field}: {ty},", quoted(&define.name));
    }
    put!(text, "}}\n");
    if selection.is_partial {
        put!(text, "impl ::core::default::Default for {name} {{");
        put!(text, "    fn default() -> Self {{\n        Self::ALL[0]\n    }}\n}}\n");
    }
    put!(text, "impl {name} {{");
    put_enumeration(&mut text, selection, &selectors);
    put_accessors(&mut text, input, texts, exports, prefixes);
    draft.item(&(text + "}\n"));
}

/// `ALL` and `index`.
fn put_enumeration(text: &mut String, selection: &Selection, selectors: &[Selector]) {
    let literal = |choices: &Vec<usize>| {
        let field =
            |(selector, &choice): (&Selector, &usize)| format!("{}: {}", selector.field, selector.values[choice]);
        format!("Self {{ {} }}", selectors.iter().zip(choices).map(field).collect_vec().join(", "))
    };
    let literals = selection.choices.iter().map(literal).collect_vec();
    put!(text, "    /// Every variant, the default first.\n    pub const ALL: &'static [Self] = &[");
    for literal in &literals {
        put!(text, "        {literal},");
    }
    put!(text, "    ];\n");

    if selection.is_partial {
        put!(text, "    /// Its place in `ALL`, unless the settings leave it out.\n    #[inline]\n    #[must_use]");
        put!(text, "    #[allow(unreachable_patterns)]");
        put!(text, "    pub const fn index(self) -> ::core::option::Option<usize> {{\n        match self {{");
        for (index, literal) in literals.iter().enumerate() {
            put!(text, "            {literal} => Some({index}),");
        }
        put!(text, "            _ => None,\n        }}\n    }}");
        return;
    }
    let mut weight = literals.len();
    let term = |selector: &Selector| {
        weight /= selector.values.len();
        let scale = if weight == 1 { String::new() } else { format!(" * {weight}") };
        format!("self.{} as usize{scale}", selector.field)
    };
    let sum = selectors.iter().map(term).collect_vec().join(" + ");
    put!(text, "    /// Its place in `ALL`.\n    #[inline]\n    #[must_use]");
    put!(text, "    pub const fn index(self) -> usize {{\n        {sum}\n    }}");
}

/// A method for each pipeline and each entry point.
fn put_accessors(text: &mut String, input: &ProgramInput<'_>, texts: &Texts<'_>, exports: &Exports, prefixes: &[&str]) {
    let mut methods = Names::reserving(&["index"]);
    let mut put_table = |label: &str, constant: &str, ty: &str, row: &dyn Fn(usize, &str) -> String| {
        let (remark, result, body) = if input.selection.is_partial {
            let body = "let Some(index) = self.index() else { return None };\n        Some(TABLE[index])";
            (", unless the settings leave it out", format!("::core::option::Option<{ty}>"), body)
        } else {
            ("", ty.to_owned(), "TABLE[self.index()]")
        };
        put!(text, "\n    /// Its `{constant}`{remark}.\n    #[inline]\n    #[must_use]");
        put!(text, "    pub const fn {}(self) -> {result} {{\n        const TABLE: &[{ty}] = &[", methods.snake(label));
        for (variant, prefix) in prefixes.iter().enumerate() {
            put!(text, "            {},", row(variant, &format!("{prefix}{constant}")));
        }
        put!(text, "        ];\n        {body}\n    }}");
    };
    for program in &exports.programs {
        let (label, constant) = match &program.module {
            None => ("program".to_owned(), "PROGRAM".to_owned()),
            Some(module) => (format!("{}_program", module.trim_start_matches("r#")), format!("{module}::PROGRAM")),
        };
        put_table(&label, &constant, program_type(program.is_unpaired), &|variant, base| {
            if program.is_unpaired {
                format!("host::Unpaired::new({base}.program().in_variant({variant}))")
            } else {
                format!("{base}.in_variant({variant})")
            }
        });
    }
    for (constant, entry) in exports.stages.iter().zip(&input.variants[0].interface.entry_points) {
        put_table(&constant.name, &constant.name, &constant.ty, &|variant, base| {
            let [wgsl, msl, _] = texts.of_stage(variant, entry.module);
            format!("{base}.in_variant({variant}, {wgsl}, {msl})")
        });
    }
}
