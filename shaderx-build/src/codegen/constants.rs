//! The shader's constants, and the struct of those that the host can set.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{ArrayConstant, Constant, Interface, Override, Value};
use shaderx::layout::Scalar;

use super::draft::Draft;
use super::names::{Names, quoted};
use super::types::scalar_type;

pub fn add_constants(interface: &Interface, names: &mut Names, draft: &mut Draft) {
    for Constant { name, value, .. } in &interface.constants {
        add_constant(name, scalar_type(value.scalar), &literal(*value), names, draft);
    }
    for ArrayConstant { name, scalar, lengths, bits, .. } in &interface.array_constants {
        let mut ty = scalar_type(*scalar).to_owned();
        let mut parts = bits.iter().map(|&bits| literal(Value { scalar: *scalar, bits })).collect_vec();
        for &len in lengths.iter().rev() {
            ty = format!("[{ty}; {len}]");
            parts = parts.chunks(len as usize).map(list).collect_vec();
        }
        add_constant(name, &ty, &parts[0], names, draft);
    }
}

fn add_constant(name: &str, ty: &str, value: &str, names: &mut Names, draft: &mut Draft) {
    let (doc, name) = (quoted(name), names.screaming(&name.replace("::", "_")));
    draft.item(&format!("/// The shader's {doc}.\npub const {name}: {ty} = {value};\n"));
}

/// An array, with a line for each element if it is long.
fn list(elements: &[String]) -> String {
    let joined = elements.join(", ");
    if joined.len() <= 60 {
        return format!("[{joined}]");
    }
    format!("[\n    {},\n]", elements.join(",\n").replace('\n', "\n    "))
}

/// Adds `Overrides`, if there are any.
pub fn add_overrides(overrides: &[Override], types: &mut Names, draft: &mut Draft) {
    if overrides.is_empty() {
        return;
    }
    let mut names = Names::default();
    let [mut fields, mut defaults, mut constants] = [const { String::new() }; 3];
    for Override { name, id, scalar, default, wgsl_key, msl_macro, modules, .. } in overrides {
        let (doc, field, ty) = (quoted(name), names.snake(name), scalar_type(*scalar));
        let value = if let Some(default) = default {
            put!(fields, "    /// {doc}, with id {id}.\n    pub {field}: {ty},");
            put!(defaults, "        {field}: {},", literal(*default));
            format!("Some(self.{field}.into())")
        } else {
            put!(fields, "    /// {doc}, with id {id}. `None` leaves it to the shader, if that has a value for it.");
            put!(fields, "    pub {field}: ::core::option::Option<{ty}>,");
            put!(defaults, "        {field}: None,");
            format!("self.{field}.map(host::Value::from)")
        };
        put!(
            constants,
            "            host::Constant {{\n                id: {id},\n                wgsl_key: {wgsl_key:?},"
        );
        put!(constants, "                msl_macro: {msl_macro:?},\n                modules: &{modules:?},");
        put!(constants, "                value: {value},\n            }},");
    }
    let (name, count) = (types.verbatim("Overrides"), overrides.len());
    let text = format!(
        "\
/// The specialization constants and overrides, which are set when a pipeline is created.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct {name} {{
{fields}}}

impl {name} {{
    /// The values in the shader.
    pub const DEFAULT: Self = Self {{
{defaults}    }};

    /// The values as WGSL overrides and Metal function constants.
    #[inline]
    #[must_use]
    pub fn constants(self) -> [host::Constant; {count}] {{
        [
{constants}        ]
    }}
}}

impl ::core::default::Default for {name} {{
    fn default() -> Self {{
        Self::DEFAULT
    }}
}}
"
    );
    draft.shared(&name, &[fields, defaults, constants].concat(), &text);
}

pub fn literal(Value { scalar, bits }: Value) -> String {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
    let unused_bits = 64 - scalar.size() * 8;
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F32 if single.is_finite() => format!("{single:?}"),
        Scalar::F64 if double.is_finite() => format!("{double:?}"),
        _ if scalar.is_float() => format!("{}::from_bits({bits:#x})", scalar_type(scalar)),
        _ if scalar.is_signed() => ((bits << unused_bits).cast_signed() >> unused_bits).to_string(),
        _ => bits.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_every_bit() {
        let cases = [
            (Scalar::I32, 0xffff_fffe, "-2"),
            (Scalar::I64, 1 << 63, "-9223372036854775808"),
            (Scalar::U32, 0xffff_ffff, "4294967295"),
            (Scalar::F32, 0x3dcc_cccd, "0.1"),
            (Scalar::F32, 0x8000_0000, "-0.0"),
            (Scalar::F32, 0x7f80_0000, "f32::from_bits(0x7f800000)"),
            (Scalar::F16, 0x3c00, "host::F16::from_bits(0x3c00)"),
            (Scalar::Bool, 1, "true"),
        ];
        for (scalar, bits, expected) in cases {
            assert_eq!(literal(Value { scalar, bits }), expected);
        }
    }
}
