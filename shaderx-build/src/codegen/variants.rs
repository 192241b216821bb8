//! The typed selector of a program's variants.

use super::draft::Draft;
use super::names::{Names, quoted};
use super::pairs::program_type;
use super::program::Exports;
use super::texts::Texts;
use super::{Define, ProgramInput};

impl Define {
    fn count(&self) -> usize {
        self.values.as_ref().map_or(2, Vec::len)
    }
}

/// For each define, which of its values the variant has.
fn choices(defines: &[Define], mut variant: usize) -> Vec<usize> {
    let mut choices = vec![0; defines.len()];
    for (choice, define) in choices.iter_mut().zip(defines).rev() {
        *choice = variant % define.count();
        variant /= define.count();
    }
    choices
}

/// Names a variant by where it departs from the default.
pub fn label(defines: &[Define], variant: usize) -> String {
    let departures = defines.iter().zip(choices(defines, variant)).filter(|&(_, choice)| choice > 0);
    let describe = |(define, choice): (&Define, usize)| match &define.values {
        Some(values) => format!("{}={}", define.name, values[choice]),
        None => define.name.clone(),
    };
    departures.map(describe).collect::<Vec<_>>().join(" ")
}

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
        let values = values.iter().enumerate().map(&mut add_value).collect();
        let doc = quoted(&define.name);
        let text = format!("/// The values of {doc}.\n{DERIVE}\npub enum {ty} {{\n{body}}}\n");
        draft.shared(&ty, &format!("enum {doc} {body}"), &[], &text);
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
    let mut fields = Names::default();
    let selectors: Vec<_> =
        input.defines.iter().map(|define| Selector::new(define, fields.snake(&define.name), types, draft)).collect();

    let mut text = format!("/// Chooses among the variants that were compiled.\n{DERIVE}\npub struct {name} {{\n");
    for (define, Selector { field, ty, .. }) in input.defines.iter().zip(&selectors) {
        put!(text, "    /// The define {}.\n    pub {field}: {ty},", quoted(&define.name));
    }
    put!(text, "}}\n\nimpl {name} {{");
    put_enumeration(&mut text, input.defines, &selectors, prefixes.len());
    put_accessors(&mut text, input, texts, exports, prefixes);
    draft.item(&(text + "}\n"));
}

/// `ALL` and `index`.
fn put_enumeration(text: &mut String, defines: &[Define], selectors: &[Selector], count: usize) {
    put!(text, "    /// Every variant, the default first.\n    pub const ALL: &'static [Self] = &[");
    for variant in 0..count {
        let field = |(selector, choice): (&Selector, usize)| format!("{}: {}", selector.field, selector.values[choice]);
        let fields: Vec<_> = selectors.iter().zip(choices(defines, variant)).map(field).collect();
        put!(text, "        Self {{ {} }},", fields.join(", "));
    }
    let mut weight = count;
    let term = |selector: &Selector| {
        weight /= selector.values.len();
        let scale = if weight == 1 { String::new() } else { format!(" * {weight}") };
        format!("self.{} as usize{scale}", selector.field)
    };
    let sum = selectors.iter().map(term).collect::<Vec<_>>().join(" + ");
    put!(text, "    ];\n\n    /// Its place in `ALL`.\n    #[must_use]");
    put!(text, "    pub const fn index(self) -> usize {{\n        {sum}\n    }}");
}

/// A method for each pipeline and each entry point.
fn put_accessors(text: &mut String, input: &ProgramInput<'_>, texts: &Texts<'_>, exports: &Exports, prefixes: &[&str]) {
    let mut methods = Names::reserving(&["index"]);
    let mut put_table = |label: &str, constant: &str, ty: &str, row: &dyn Fn(usize, &str) -> String| {
        put!(
            text,
            "\n    /// Its `{constant}`.\n    #[must_use]\n    pub const fn {}(self) -> {ty} {{",
            methods.snake(label)
        );
        put!(text, "        const TABLE: &[{ty}] = &[");
        for (variant, prefix) in prefixes.iter().enumerate() {
            put!(text, "            {},", row(variant, &format!("{prefix}{constant}")));
        }
        put!(text, "        ];\n        TABLE[self.index()]\n    }}");
    };
    for program in &exports.programs {
        let (label, constant) = match &program.module {
            None => ("program".to_owned(), "PROGRAM".to_owned()),
            Some(module) => (format!("{}_program", module.trim_start_matches("r#")), format!("{module}::PROGRAM")),
        };
        put_table(&label, &constant, program_type(program.is_unpaired), &|variant, base| {
            let start = format!("host::Program {{ variant: {variant}, modules: code::MODULES[{variant}]");
            if program.is_unpaired {
                format!("host::Unpaired::new({start}, ..{base}.program() }})")
            } else {
                format!("{start}, ..{base} }}")
            }
        });
    }
    for (constant, entry) in exports.stages.iter().zip(&input.variants[0].interface.entry_points) {
        put_table(&constant.name, &constant.name, &constant.ty, &|variant, base| {
            let (wgsl, msl) = texts.of_stage(variant, entry.module);
            format!("{base}.with_code({wgsl}, {msl})")
        });
    }
}
