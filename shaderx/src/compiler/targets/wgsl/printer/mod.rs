//! Prints a module as WGSL.

mod atomics;
mod binding_arrays;
mod constant_expressions;
mod declarations;
mod names;
mod operations;
mod ray_queries;
mod sizes;
mod textures;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

pub(super) use self::names::vocabulary;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Inst, Length, Module, Qualifier, StorageClass, Type, TypeId, ValueId, float_value};
use crate::compiler::model::{self, WgpuFeature, WgslFeature};
use crate::compiler::passes::Context;
use crate::compiler::text::names::Vocabulary;
use crate::compiler::text::values::Expr;
use crate::compiler::text::{self, Dialect, Field, Syntax, join};
use crate::layout::{Layout, Scalar, round_up};

/// WGSL has no literal for an infinity or a NaN, and rejects a constant expression that gives one.
const FLOAT_FROM_BITS: &str = "\nfn float_from_bits(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}\n";

type Printer<'a> = text::Printer<'a, Wgsl>;

/// What the code needs before or after it.
#[derive(Default)]
struct Wgsl {
    features: BTreeSet<WgslFeature>,
    needs_derivatives: bool,
    needs_float_from_bits: bool,
    /// The size of the current function's variables so far.
    local_bytes: u64,
    /// The types that are known to be within the limits, in a storage buffer or outside one.
    checked: FxHashSet<(TypeId, bool)>,
}

impl Printer<'_> {
    fn enable(&mut self, feature: WgslFeature) {
        self.dialect.features.insert(feature);
    }

    fn enable_native(&mut self, feature: WgpuFeature) {
        self.enable(WgslFeature::Wgpu(feature));
    }
}

pub(super) fn print(module: &Module, context: &Context<'_>) -> Result<model::Wgsl, Diagnostic> {
    let mut p = Printer::new(module, context);
    declarations::globals(&mut p);
    if p.dialect.needs_float_from_bits {
        p.refuse("an infinity or NaN as a default or initial value", "assign it in the entry point");
    }
    for function in &module.functions {
        declarations::function(&mut p, function);
    }
    p.finish()?;
    let features = Vec::from_iter(p.dialect.features);
    let has_native = |feature| features.contains(&WgslFeature::Wgpu(feature));
    let has_arrays = has_native(WgpuFeature::TextureBindingArray) || has_native(WgpuFeature::BufferBindingArray);
    // `subgroups` comes first, where hosts look for it: naga takes the functions but not the directive.
    let directives = [
        (features.contains(&WgslFeature::Subgroups), "enable subgroups;\n"),
        (features.contains(&WgslFeature::ShaderF16), "enable f16;\n"),
        (features.contains(&WgslFeature::ClipDistances), "enable clip_distances;\n"),
        (features.contains(&WgslFeature::DualSourceBlending), "enable dual_source_blending;\n"),
        (features.contains(&WgslFeature::PrimitiveIndex), "enable primitive_index;\n"),
        (has_arrays, "enable wgpu_binding_array;\n"),
        (has_native(WgpuFeature::ExperimentalRayQuery), "enable wgpu_ray_query;\n"),
        (features.contains(&WgslFeature::Subgroups), "diagnostic(off, subgroup_uniformity);\n"),
        (p.dialect.needs_derivatives, "diagnostic(off, derivative_uniformity);\n"),
    ];
    let mut source: String = directives.iter().filter(|(is_needed, _)| *is_needed).map(|(_, text)| *text).collect();
    source.extend([p.structs.as_str(), &p.out, if p.dialect.needs_float_from_bits { FLOAT_FROM_BITS } else { "" }]);
    Ok(model::Wgsl::new(source.trim_start(), features))
}

impl Dialect for Wgsl {
    const SYNTAX: Syntax = Syntax {
        endless_loop: "loop",
        boolean_variable: "var",
        any_variable: "var",
        address_of: "&",
        loops_need_exit: true,
        checks_constant_indices: true,
        has_fall_through: false,
        has_line_directives: false,
        members_hide_names: false,
        // The standard says 127, but Tint counts a statement and its braces as two.
        max_depth: 63,
        max_labels: 1023,
    };

    fn vocabulary() -> &'static Vocabulary {
        vocabulary()
    }

    fn entry_point_name(entry: &model::EntryPoint) -> &str {
        &entry.wgsl_name
    }

    fn numeric_name(p: &mut Printer<'_>, scalar: Scalar, len: u32) -> String {
        match scalar {
            Scalar::F16 => p.enable(WgslFeature::ShaderF16),
            Scalar::I64 | Scalar::U64 => p.enable_native(WgpuFeature::ShaderInt64),
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 => {
                p.refuse("an integer of 8 or 16 bits", "use 32-bit integers");
            }
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F64 => {}
        }
        match (scalar, len) {
            (_, 1) => scalar.name().to_owned(),
            (Scalar::Bool | Scalar::I64 | Scalar::U64, _) => format!("vec{len}<{}>", scalar.name()),
            _ => format!("vec{len}{}", suffix(p, scalar)),
        }
    }

    fn type_name(p: &mut Printer<'_>, ty: TypeId, qualifier: Qualifier) -> String {
        match p.module.ty(ty) {
            Type::Matrix { scalar, columns, rows } => {
                Self::numeric_name(p, scalar, 1);
                format!("mat{columns}x{rows}{}", suffix(p, scalar))
            }
            Type::Array { element, len: Length::Runtime, .. } => {
                format!("array<{}>", p.qualified_name(element, qualifier))
            }
            Type::Array { element, len, .. } => {
                let len = p.length(len, &|id| format!("i32({})", p.name_of(id)));
                format!("array<{}, {len}>", p.qualified_name(element, qualifier))
            }
            Type::Pointer(_, pointee) => format!("ptr<function, {}>", p.type_name(pointee)),
            Type::RayQuery => "ray_query".to_owned(),
            Type::Numeric(..) if qualifier == Qualifier::Atomic => format!("atomic<{}>", p.type_name(ty)),
            other => p.unsupported(other).to_owned(),
        }
    }

    fn declare_struct(_: &mut Printer<'_>, name: &str, fields: &[Field], layout: Layout) -> String {
        let mut text = String::with_capacity(32 + 48 * fields.len());
        text.extend(["\nstruct ", name, " {\n"]);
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
            text.extend(["    ", &size, &field.name, ": ", &field.ty, ",\n"]);
        }
        text + "}\n"
    }

    fn scalar_literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64) -> String {
        let name = Self::numeric_name(p, scalar, 1);
        match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::I32 if bits as i32 == i32::MIN => format!("i32({})", i32::MIN),
            Scalar::I32 => format!("{}i", bits as i32),
            Scalar::F32 | Scalar::F16 => match float_value(scalar, bits) {
                value if !value.is_finite() => {
                    p.dialect.needs_float_from_bits = true;
                    let single = if scalar == Scalar::F32 { bits as u32 } else { (value as f32).to_bits() };
                    format!("{name}(float_from_bits({single:#x}u))")
                }
                // The shortest digits for the largest float are above it, which Tint rejects.
                value if value.abs() == f64::from(f32::MAX) => format!("{value:?}f"),
                value => format!("{:?}{}", value as f32, suffix(p, scalar)),
            },
            Scalar::U32 => format!("{bits}u"),
            Scalar::U64 => format!("{bits}lu"),
            Scalar::I64 if bits.cast_signed() == i64::MIN => format!("({}li - 1li)", i64::MIN + 1),
            Scalar::I64 => format!("{}li", bits.cast_signed()),
            other => p.unsupported(other).to_owned(),
        }
    }

    fn aggregate(p: &mut Printer<'_>, ty: TypeId, parts: &str) -> String {
        sizes::check_value(p, ty);
        if !parts.is_empty() {
            sizes::check_constructor(p, ty);
        }
        join(&[&p.type_name(ty), "(", parts, ")"])
    }

    fn local(p: &mut Printer<'_>, name: &str, ty: TypeId, value: Option<&str>, is_mutable: bool) -> String {
        sizes::check_value(p, ty);
        if is_mutable {
            sizes::add_local(p, ty);
        }
        match value {
            Some(value) => join(&[if is_mutable { "var " } else { "let " }, name, " = ", value, ";"]),
            None => join(&["var ", name, ": ", &p.type_name(ty), ";"]),
        }
    }

    fn load(p: &mut Printer<'_>, place: String, ty: TypeId, qualifier: Qualifier) -> String {
        sizes::check_value(p, ty);
        match qualifier {
            Qualifier::Broadcast => format!("workgroupUniformLoad(&{place})"),
            Qualifier::Plain | Qualifier::Packed | Qualifier::Atomic => place,
        }
    }

    fn addressed(p: &mut Printer<'_>, _: ValueId, _: TypeId) -> String {
        p.unsupported(StorageClass::PhysicalStorageBuffer).to_owned()
    }

    fn operand_to_hide(p: &Printer<'_>, inst: &Inst) -> Option<ValueId> {
        constant_expressions::operand_to_hide(p, inst)
    }

    fn resource_element(_: &Printer<'_>, _: ValueId, _: &str, _: &str) -> Option<String> {
        None
    }

    fn operation(p: &mut Printer<'_>, inst: &Inst) -> Expr {
        operations::operation(p, inst)
    }

    fn effect(p: &mut Printer<'_>, inst: &Inst) {
        operations::effect(p, inst);
    }

    /// Inputs stay parameters, so that Tint can tell which of them are uniform.
    fn passed_for(p: &Printer<'_>, variable: ValueId) -> Option<ValueId> {
        if p.module.global(variable).class == StorageClass::Input { Some(variable) } else { None }
    }
}

fn suffix(p: &mut Printer<'_>, scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 => "h",
        Scalar::F32 => "f",
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        other => p.unsupported(other),
    }
}
