//! Prints a module in the Metal Shading Language.

mod atomics;
mod constants;
mod entry_points;
mod fragment_inputs;
mod functions;
mod names;
mod operations;
mod ray_queries;
mod resources;
mod stage_io;
mod textures;
mod vertex_functions;

use std::fmt::Write;

use rustc_hash::FxHashMap;

pub(super) use self::names::vocabulary;
use super::capabilities::{BASE_VERSION, Version};
use super::float_rules::FloatRules;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{
    Coherence, Inst, Length, Module, Op, Qualifier, StorageClass, Type, TypeId, ValueId, float_value, sign_extend,
};
use crate::compiler::model::{self, Count, MslSlot};
use crate::compiler::passes::Context;
use crate::compiler::text::names::Vocabulary;
use crate::compiler::text::values::Expr;
use crate::compiler::text::{self, Dialect, Field, Syntax, join};
use crate::host::metal::CompileOptions;
use crate::layout::{Layout, Scalar, round_up};

const HEADER: &str = "#include <metal_stdlib>\nusing namespace metal;\n";

type Printer<'a> = text::Printer<'a, Msl>;

#[derive(Default)]
struct Msl {
    /// The lowest that has all that has been printed.
    version: Version,
    has_invariant_position: bool,
    vertex_functions: Vec<model::VertexFunctions>,
    /// For each input that is interpolated at chosen points, the name of its `interpolant`.
    interpolants: FxHashMap<ValueId, String>,
    /// How far the stores through device addresses must be seen.
    address_coherence: Coherence,
}

impl Printer<'_> {
    fn require(&mut self, version: Version) {
        self.dialect.version = self.dialect.version.max(version);
    }
}

pub(super) fn print(module: &Module, context: &Context<'_>, float_rules: FloatRules) -> Result<model::Msl, Diagnostic> {
    let mut p = Printer::new(module, context);
    p.require(BASE_VERSION);
    if module.find(|inst| inst.op == Op::ConvertUToPtr && inst.coherence != Coherence::None).is_some() {
        p.dialect.address_coherence = Coherence::Coherent;
    }
    fragment_inputs::name_interpolants(&mut p);
    let constants: String = p.override_groups().iter().map(|group| constants::declare(&mut p, group)).collect();
    resources::argument_buffers(&mut p);
    for &id in module.globals.iter().filter(|&&id| is_table(module, id)) {
        let (ty, value) = (p.type_name(module.pointee(id)), module.global(id).initializer.map(|value| p.value(value)));
        p.put(&format!("\nconstant {ty} {} = {};", p.name_of(id), value.unwrap_or_default()));
    }
    for function in &module.functions {
        functions::function(&mut p, function);
    }
    p.finish()?;
    let Msl { version, has_invariant_position, vertex_functions, .. } = p.dialect;
    let source = [&float_rules.pragmas(), HEADER, &constants, &p.structs, &p.out].concat();
    Ok(model::Msl {
        options: CompileOptions {
            fast_math: float_rules == FloatRules::Fast,
            preserve_invariance: has_invariant_position,
        },
        vertex_functions,
        ..model::Msl::new(source, version)
    })
}

fn is_table(module: &Module, variable: ValueId) -> bool {
    module.global(variable).class == StorageClass::Private && module.global(variable).read_only
}

fn scalar_name(p: &mut Printer<'_>, scalar: Scalar) -> &'static str {
    if scalar.size() == 8 {
        p.require((2, 3));
    }
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "uchar",
        Scalar::I16 => "short",
        Scalar::U16 => "ushort",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "long",
        Scalar::U64 => "ulong",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => p.unsupported(scalar),
    }
}

fn length(p: &Printer<'_>, len: Length) -> String {
    p.length(len, &|id| format!("int({})", p.name_of(id)))
}

/// Has Apple's compiler check a layout again. The guard keeps a compiler without the built-in working.
fn push_assertions<'f>(text: &mut String, name: &str, size: u32, offsets: impl Iterator<Item = (&'f str, u32)>) {
    _ = writeln!(text, "static_assert(sizeof({name}) == {size}, \"size of {name}\");");
    text.push_str("#if __has_builtin(__builtin_offsetof)\n");
    for (member, offset) in offsets {
        _ = writeln!(text, "static_assert(__builtin_offsetof({name}, {member}) == {offset}, \"offset of {member}\");");
    }
    text.push_str("#endif\n");
}

impl Dialect for Msl {
    const SYNTAX: Syntax = Syntax {
        endless_loop: "while (true)",
        boolean_variable: "bool",
        // Pointer parameters are references.
        any_variable: "auto",
        address_of: "",
        loops_need_exit: false,
        checks_constant_indices: false,
        has_fall_through: true,
        has_line_directives: true,
        members_hide_names: true,
        // Clang allows 256 brackets of all kinds.
        max_depth: 200,
        max_labels: usize::MAX,
    };

    fn vocabulary() -> &'static Vocabulary {
        vocabulary()
    }

    fn entry_point_name(entry: &model::EntryPoint) -> &str {
        &entry.msl_name
    }

    fn numeric_name(p: &mut Printer<'_>, scalar: Scalar, len: u32) -> String {
        let name = scalar_name(p, scalar);
        if len == 1 { name.to_owned() } else { format!("{name}{len}") }
    }

    fn type_name(p: &mut Printer<'_>, ty: TypeId, qualifier: Qualifier) -> String {
        match p.module.ty(ty) {
            Type::Matrix { scalar, columns, rows } => format!("{}x{rows}", Self::numeric_name(p, scalar, columns)),
            Type::Array { element, len: Length::Runtime, .. } => format!("{}[1]", p.qualified_name(element, qualifier)),
            Type::Array { element, len, .. } => {
                format!("array<{}, {}>", p.qualified_name(element, qualifier), length(p, len))
            }
            Type::Pointer(_, pointee) => format!("thread {}&", p.type_name(pointee)),
            Type::Void => "void".to_owned(),
            Type::RayQuery => ray_queries::query_type(p),
            Type::Numeric(..) if qualifier == Qualifier::Packed => format!("packed_{}", p.type_name(ty)),
            other => p.unsupported(other).to_owned(),
        }
    }

    fn declare_struct(p: &mut Printer<'_>, name: &str, fields: &[Field], layout: Layout) -> String {
        let padding = |offset: u32, size: u32| {
            if size > 0 { format!("    char _padding{offset}[{size}];\n") } else { String::new() }
        };
        let mut text = String::with_capacity(128 + 128 * fields.len());
        text.extend(["\nstruct ", name, " {\n"]);
        for field in fields {
            // A runtime-sized array is a C array, whose length follows the name.
            let (ty, len) = field.ty.strip_suffix("[1]").map_or((field.ty.as_str(), ""), |element| (element, "[1]"));
            text.extend([&padding(field.offset - field.gap, field.gap), "    ", ty, " ", &field.name, len, ";\n"]);
        }
        let end = fields.last().map_or(0, |last| last.offset.saturating_add(last.layout.size));
        text += &padding(end, if round_up(end, layout.align) < layout.size { layout.size - end } else { 0 });
        text += "};\n";
        if p.is_declaring_buffer {
            push_assertions(
                &mut text,
                name,
                layout.size,
                fields.iter().map(|field| (field.name.as_str(), field.offset)),
            );
        }
        text
    }

    fn scalar_literal(p: &mut Printer<'_>, scalar: Scalar, bits: u64) -> String {
        let (name, signed) = (scalar_name(p, scalar), sign_extend(bits, scalar));
        match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::I32 if signed == i64::from(i32::MIN) => format!("({} - 1)", signed + 1),
            Scalar::I64 if signed == i64::MIN => format!("({}l - 1l)", signed + 1),
            Scalar::I32 => signed.to_string(),
            Scalar::I64 => format!("{signed}l"),
            Scalar::U32 => format!("{bits}u"),
            Scalar::U64 => format!("{bits}ul"),
            Scalar::I8 | Scalar::I16 => format!("{name}({signed})"),
            Scalar::U8 | Scalar::U16 => format!("{name}({bits})"),
            Scalar::F16 | Scalar::F32 | Scalar::F64 => match float_value(scalar, bits) {
                value if value.is_nan() && scalar == Scalar::F32 && bits != u64::from(f32::NAN.to_bits()) => {
                    format!("as_type<float>({bits:#x}u)")
                }
                value if value.is_nan() => format!("{name}(NAN)"),
                value if value.is_infinite() => format!("{name}({}INFINITY)", if value < 0.0 { "-" } else { "" }),
                value => format!("{:?}{}", value as f32, if scalar == Scalar::F16 { 'h' } else { 'f' }),
            },
        }
    }

    fn aggregate(p: &mut Printer<'_>, ty: TypeId, parts: &str) -> String {
        match p.module.ty(ty) {
            Type::Matrix { scalar, .. } if parts.is_empty() => {
                format!("{}({})", p.type_name(ty), Self::scalar_literal(p, scalar, 0))
            }
            Type::Matrix { .. } => format!("{}({parts})", p.type_name(ty)),
            Type::Array { .. } | Type::Struct(_) => format!("{}{{{parts}}}", p.type_name(ty)),
            other => p.unsupported(other).to_owned(),
        }
    }

    fn local(p: &mut Printer<'_>, name: &str, ty: TypeId, value: Option<&str>, _: bool) -> String {
        match value {
            Some(value) => join(&[&p.type_name(ty), " ", name, " = ", value, ";"]),
            None if p.module.ty(p.module.innermost(ty)) == Type::RayQuery => format!("{} {name};", p.type_name(ty)),
            // Reading what was never written would make all that follows undefined.
            None => join(&[&p.type_name(ty), " ", name, " = {};"]),
        }
    }

    fn load(p: &mut Printer<'_>, place: String, ty: TypeId, qualifier: Qualifier) -> String {
        let is_packed = qualifier == Qualifier::Packed && matches!(p.module.ty(ty), Type::Numeric(_, 2..));
        if is_packed { format!("{}({place})", p.type_name(ty)) } else { place }
    }

    fn addressed(p: &mut Printer<'_>, address: ValueId, ty: TypeId) -> String {
        p.require((3, 0));
        p.is_declaring_buffer = true;
        let ty = p.type_name(ty);
        p.is_declaring_buffer = false;
        let space = resources::device_space(p, p.dialect.address_coherence);
        format!("(*reinterpret_cast<{space} {ty}*>({}))", p.value(address))
    }

    fn operand_to_hide(_: &Printer<'_>, _: &Inst) -> Option<ValueId> {
        None
    }

    fn resource_element(p: &Printer<'_>, variable: ValueId, array: &str, index: &str) -> Option<String> {
        let resource = p.context.resource(p.module, variable)?;
        let element = match (resource.msl?, resource.count) {
            (MslSlot::Argument(_), Count::Array(_)) => format!("{array}[{index}]"),
            (MslSlot::Argument(_), Count::Unsized) => format!("{array}[{index}].value"),
            _ => return None,
        };
        Some(if p.module.global(variable).is_buffer() { format!("(*{element})") } else { element })
    }

    fn operation(p: &mut Printer<'_>, inst: &Inst) -> Expr {
        operations::operation(p, inst)
    }

    fn effect(p: &mut Printer<'_>, inst: &Inst) {
        operations::effect(p, inst);
    }

    /// Metal has no mutable globals, so a function is passed all that it uses.
    fn passed_for(p: &Printer<'_>, variable: ValueId) -> Option<ValueId> {
        let is_passed = !is_table(p.module, variable) && p.module.global(variable).class != StorageClass::Output;
        is_passed.then(|| resources::argument_buffer_of(p, variable).map_or(variable, |(_, first)| first))
    }
}
