//! WGSL.

mod declarations;
mod operations;
mod textures;

use std::sync::LazyLock;

use crate::compiler::Diagnostic;
use crate::compiler::ir::{Id, Inst, Length, Module, Qualifier, StorageClass, Type, float_value};
use crate::compiler::model::{self, WgslFeature};
use crate::compiler::passes::Context;
use crate::compiler::text::names::Vocabulary;
use crate::compiler::text::values::Expr;
use crate::compiler::text::{Dialect, Field, Writer};
use crate::layout::{Layout, Scalar, round_up};

/// WGSL has no literal for an infinity or a NaN, and rejects a constant expression that gives one.
const FLOAT_FROM_BITS: &str = "\nfn float_from_bits(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}\n";

struct Wgsl;

pub(super) fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let own = [
            "float_from_bits",
            "immediate",
            "function",
            "private",
            "workgroup",
            "uniform",
            "storage",
            "read",
            "write",
            "read_write",
        ];
        let formats = model::StorageFormat::ALL.iter().map(|format| format.name());
        Vocabulary {
            keywords: naga::keywords::wgsl::RESERVED.iter().copied().collect(),
            library: naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied().chain(own).chain(formats).collect(),
            is_keyword: |_| false,
        }
    });
    &VOCABULARY
}

pub(crate) fn write(module: &Module, context: &Context<'_>) -> Result<model::Wgsl, Diagnostic> {
    let mut w = Writer::new(module, context, &Wgsl, vocabulary());
    declarations::globals(&mut w);
    if w.needs.float_from_bits {
        w.refuse("an infinity or NaN as a default or initial value", "assign it in the entry point");
    }
    module.functions.iter().for_each(|function| declarations::function(&mut w, function));
    if let Some(error) = w.error {
        return Err(error);
    }
    let mut features = w.needs.features;
    features.sort_unstable();
    // `subgroups` comes first, where hosts look for it: naga takes the functions but not the directive.
    let directives = [
        (features.contains(&WgslFeature::Subgroups), "enable subgroups;\n"),
        (features.contains(&WgslFeature::ShaderF16), "enable f16;\n"),
        (features.contains(&WgslFeature::ClipDistances), "enable clip_distances;\n"),
        (features.contains(&WgslFeature::DualSourceBlending), "enable dual_source_blending;\n"),
        (features.contains(&WgslFeature::PrimitiveIndex), "enable primitive_index;\n"),
        (features.contains(&WgslFeature::Subgroups), "diagnostic(off, subgroup_uniformity);\n"),
        (w.needs.derivatives, "diagnostic(off, derivative_uniformity);\n"),
    ];
    let mut source: String = directives.iter().filter(|(is_needed, _)| *is_needed).map(|(_, text)| *text).collect();
    source.extend([w.structs.as_str(), &w.out, if w.needs.float_from_bits { FLOAT_FROM_BITS } else { "" }]);
    Ok(model::Wgsl { source: source.trim_start().to_owned(), features })
}

impl Dialect for Wgsl {
    fn numeric_name(&self, w: &mut Writer<'_>, scalar: Scalar, len: u32) -> String {
        if scalar == Scalar::F16 {
            w.enable(WgslFeature::ShaderF16);
        }
        match (scalar, len) {
            (_, 1) => scalar.name().to_owned(),
            (Scalar::Bool, _) => format!("vec{len}<bool>"),
            _ => format!("vec{len}{}", suffix(scalar)),
        }
    }

    fn type_name(&self, w: &mut Writer<'_>, ty: Id, qualifier: Qualifier) -> String {
        match w.module.ty(ty) {
            Type::Matrix { scalar, columns, rows } => {
                self.numeric_name(w, scalar, 1);
                format!("mat{columns}x{rows}{}", suffix(scalar))
            }
            Type::Array { element, len: Length::Runtime, .. } => {
                format!("array<{}>", w.qualified_name(element, qualifier))
            }
            Type::Array { element, len, .. } => {
                let len = w.length(len, &|id| format!("i32({})", w.name_of(id)));
                format!("array<{}, {len}>", w.qualified_name(element, qualifier))
            }
            Type::Pointer(_, pointee) => format!("ptr<function, {}>", w.type_name(pointee)),
            _ => format!("atomic<{}>", w.type_name(ty)),
        }
    }

    fn declare_struct(&self, _: &mut Writer<'_>, name: &str, fields: &[Field], layout: Layout) -> String {
        let mut text = format!("\nstruct {name} {{\n");
        if let Some(Field { gap: gap @ 1.., .. }) = fields.first() {
            text += &format!(
                "    @size({gap}) _padding: {},\n",
                if gap % 4 == 0 && layout.align >= 4 { "u32" } else { "f16" }
            );
        }
        for (index, field) in fields.iter().enumerate() {
            let padded_end = match fields.get(index + 1) {
                Some(next) => (next.gap > 0).then_some(next.offset),
                None => (round_up(field.offset.saturating_add(field.layout.size), layout.align) < layout.size)
                    .then_some(layout.size),
            };
            let size = padded_end.map(|end| format!("@size({}) ", end - field.offset)).unwrap_or_default();
            text += &format!("    {size}{}: {},\n", field.name, field.ty);
        }
        text + "}\n"
    }

    fn scalar_literal(&self, w: &mut Writer<'_>, scalar: Scalar, bits: u64) -> String {
        let name = self.numeric_name(w, scalar, 1);
        match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::I32 if bits as i32 == i32::MIN => format!("i32({})", i32::MIN),
            Scalar::I32 => format!("{}i", bits as i32),
            Scalar::F32 | Scalar::F16 => match float_value(scalar, bits) {
                value if !value.is_finite() => {
                    w.needs.float_from_bits = true;
                    let single = if scalar == Scalar::F32 { bits as u32 } else { (value as f32).to_bits() };
                    format!("{name}(float_from_bits({single:#x}u))")
                }
                // The shortest digits for the largest float are above it, which Tint rejects.
                value if value.abs() == f64::from(f32::MAX) => format!("{value:?}f"),
                value => format!("{:?}{}", value as f32, suffix(scalar)),
            },
            _ => format!("{bits}u"),
        }
    }

    fn aggregate(&self, w: &mut Writer<'_>, ty: Id, parts: &str) -> String {
        format!("{}({parts})", w.type_name(ty))
    }

    fn local(&self, w: &mut Writer<'_>, name: &str, ty: Id, value: Option<&str>, is_mutable: bool) -> String {
        match value {
            Some(value) => format!("{} {name} = {value};", if is_mutable { "var" } else { "let" }),
            None => format!("var {name}: {};", w.type_name(ty)),
        }
    }

    fn resource_element(&self, _: &Writer<'_>, _: Id, _: &str, _: &str) -> Option<String> {
        None
    }

    fn operation(&self, w: &mut Writer<'_>, inst: &Inst) -> Expr {
        operations::operation(w, inst)
    }

    fn effect(&self, w: &mut Writer<'_>, inst: &Inst) {
        operations::effect(w, inst);
    }

    /// Inputs stay parameters, so that Tint can tell which of them are uniform.
    fn carrier(&self, w: &Writer<'_>, variable: Id) -> Option<Id> {
        (w.module.global(variable).class == StorageClass::Input).then_some(variable)
    }
}

fn suffix(scalar: Scalar) -> char {
    match scalar {
        Scalar::F16 => 'h',
        Scalar::F32 => 'f',
        Scalar::I32 => 'i',
        _ => 'u',
    }
}
