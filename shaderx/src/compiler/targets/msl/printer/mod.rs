//! The Metal Shading Language.

mod constants;
mod functions;
mod operations;
mod ray_queries;
mod resources;
mod textures;
mod words;

pub(super) use self::words::vocabulary;
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Id, Inst, Length, Module, Qualifier, StorageClass, Type, float_value, sign_extend};
use crate::compiler::model::{self, Count, MslSlot};
use crate::compiler::passes::Context;
use crate::compiler::text::values::Expr;
use crate::compiler::text::{Dialect, Field, Writer};
use crate::layout::{Layout, Scalar, round_up};

/// The first version with `array<T, N>` of any type.
const BASE_VERSION: (u8, u8) = (2, 0);

const HEADER: &str = "#include <metal_stdlib>\nusing namespace metal;\n";

struct Msl;

pub(crate) fn write(module: &Module, context: &Context<'_>) -> Result<model::Msl, Diagnostic> {
    let mut w = Writer::new(module, context, &Msl, vocabulary());
    w.require(BASE_VERSION);
    let constants: String = w.settings().iter().map(|setting| constants::declare(&mut w, setting)).collect();
    resources::argument_buffers(&mut w);
    for &id in module.globals.iter().filter(|&&id| is_table(module, id)) {
        let (ty, value) = (w.type_name(module.pointee(id)), module.global(id).initializer.map(|value| w.value(value)));
        w.put(&format!("\nconstant {ty} {} = {};", w.name_of(id), value.unwrap_or_default()));
    }
    module.functions.iter().for_each(|function| functions::function(&mut w, function));
    w.error.map_or(
        Ok(model::Msl { source: [HEADER, &constants, &w.structs, &w.out].concat(), version: w.needs.version }),
        Err,
    )
}

fn is_table(module: &Module, variable: Id) -> bool {
    module.global(variable).class == StorageClass::Private && module.global(variable).read_only
}

fn length(w: &Writer<'_>, len: Length) -> String {
    w.length(len, &|id| format!("int({})", w.name_of(id)))
}

/// Has Apple's compiler check a layout again. The guard keeps a compiler without the built-in working.
fn assertions<'f>(name: &str, size: u32, offsets: impl Iterator<Item = (&'f str, u32)>) -> String {
    let offsets: String = offsets
        .map(|(member, offset)| {
            format!("static_assert(__builtin_offsetof({name}, {member}) == {offset}, \"offset of {member}\");\n")
        })
        .collect();
    format!(
        "static_assert(sizeof({name}) == {size}, \"size of {name}\");\n#if __has_builtin(__builtin_offsetof)\n{offsets}#endif\n"
    )
}

impl Dialect for Msl {
    fn numeric_name(&self, w: &mut Writer<'_>, scalar: Scalar, len: u32) -> String {
        if scalar.size() == 8 {
            w.require((2, 3));
        }
        let name = match scalar {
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
            Scalar::F32 | Scalar::F64 => "float",
        };
        if len == 1 { name.to_owned() } else { format!("{name}{len}") }
    }

    fn type_name(&self, w: &mut Writer<'_>, ty: Id, qualifier: Qualifier) -> String {
        match w.module.ty(ty) {
            Type::Matrix { scalar, columns, rows } => format!("{}x{rows}", self.numeric_name(w, scalar, columns)),
            Type::Array { element, len: Length::Runtime, .. } => format!("{}[1]", w.qualified_name(element, qualifier)),
            Type::Array { element, len, .. } => {
                format!("array<{}, {}>", w.qualified_name(element, qualifier), length(w, len))
            }
            Type::Pointer(_, pointee) => format!("thread {}&", w.type_name(pointee)),
            Type::Void => "void".to_owned(),
            Type::RayQuery => ray_queries::query_type(w),
            _ => format!("packed_{}", w.type_name(ty)),
        }
    }

    fn declare_struct(&self, w: &mut Writer<'_>, name: &str, fields: &[Field], layout: Layout) -> String {
        let padding = |offset: u32, size: u32| {
            if size > 0 { format!("    char _padding{offset}[{size}];\n") } else { String::new() }
        };
        let mut text = format!("\nstruct {name} {{\n");
        for field in fields {
            // A runtime-sized array is a C array, whose length follows the name.
            let (ty, len) = field.ty.strip_suffix("[1]").map_or((field.ty.as_str(), ""), |element| (element, "[1]"));
            text += &format!("{}    {ty} {}{len};\n", padding(field.offset - field.gap, field.gap), field.name);
        }
        let end = fields.last().map_or(0, |last| last.offset.saturating_add(last.layout.size));
        text += &padding(end, if round_up(end, layout.align) < layout.size { layout.size - end } else { 0 });
        text += "};\n";
        if w.in_buffer {
            text += &assertions(name, layout.size, fields.iter().map(|field| (field.name.as_str(), field.offset)));
        }
        text
    }

    fn scalar_literal(&self, w: &mut Writer<'_>, scalar: Scalar, bits: u64) -> String {
        let (name, signed) = (self.numeric_name(w, scalar, 1), sign_extend(bits, scalar));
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
            _ => match float_value(scalar, bits) {
                value if value.is_nan() && scalar == Scalar::F32 && bits != u64::from(f32::NAN.to_bits()) => {
                    format!("as_type<float>({bits:#x}u)")
                }
                value if value.is_nan() => format!("{name}(NAN)"),
                value if value.is_infinite() => format!("{name}({}INFINITY)", if value < 0.0 { "-" } else { "" }),
                value => format!("{:?}{}", value as f32, if scalar == Scalar::F16 { 'h' } else { 'f' }),
            },
        }
    }

    fn aggregate(&self, w: &mut Writer<'_>, ty: Id, parts: &str) -> String {
        match w.module.ty(ty) {
            Type::Matrix { scalar, .. } if parts.is_empty() => {
                format!("{}({})", w.type_name(ty), self.scalar_literal(w, scalar, 0))
            }
            Type::Matrix { .. } => format!("{}({parts})", w.type_name(ty)),
            _ => format!("{}{{{parts}}}", w.type_name(ty)),
        }
    }

    fn local(&self, w: &mut Writer<'_>, name: &str, ty: Id, value: Option<&str>, _: bool) -> String {
        match value {
            Some(value) => format!("{} {name} = {value};", w.type_name(ty)),
            None => format!("{} {name};", w.type_name(ty)),
        }
    }

    fn resource_element(&self, w: &Writer<'_>, variable: Id, array: &str, index: &str) -> Option<String> {
        let resource = w.context.resource(w.module, variable)?;
        let element = match (resource.msl?, resource.count) {
            (MslSlot::Argument(_), Count::Array(_)) => format!("{array}[{index}]"),
            (MslSlot::Argument(_), Count::Unsized) => format!("{array}[{index}].value"),
            _ => return None,
        };
        Some(if w.module.global(variable).is_buffer() { format!("(*{element})") } else { element })
    }

    fn operation(&self, w: &mut Writer<'_>, inst: &Inst) -> Expr {
        operations::operation(w, inst)
    }

    fn effect(&self, w: &mut Writer<'_>, inst: &Inst) {
        operations::effect(w, inst);
    }

    /// Metal has no mutable globals, so a function is passed all that it uses.
    fn carrier(&self, w: &Writer<'_>, variable: Id) -> Option<Id> {
        let is_passed = !is_table(w.module, variable) && w.module.global(variable).class != StorageClass::Output;
        is_passed.then(|| resources::argument_buffer_of(w, variable).map_or(variable, |(_, first)| first))
    }
}
