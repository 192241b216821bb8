//! Rust types for the contents of buffers.
//!
//! Each is chosen to fit the `room` before the next member: HLSL and scalar layout put members in
//! the padding at the end of an array, matrix or struct, which Rust can only mirror by leaving it out.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{self, Member, Resource, ResourceKind, Type};
use shaderx::layout::{Major, Scalar};

use super::draft::Draft;
use super::initial;
use super::names::{Names, quoted};
use super::structs::{Field, RustType, Scope, Struct};

type Result<T> = std::result::Result<T, Diagnostic>;

/// What a buffer holds, for `BufferBinding`.
pub struct Contents {
    /// The type as a child module spells it.
    pub in_child: String,
    pub key: String,
}

/// Adds structs to a module as they are needed.
pub struct Types<'a> {
    pub scope: &'a mut Scope,
    pub draft: &'a mut Draft,
}

impl Types<'_> {
    /// Defines what a resource holds, if it is a buffer.
    pub fn contents(&mut self, resource: &Resource) -> Result<Option<Contents>> {
        let ResourceKind::Buffer { ty, min_size, .. } = &resource.kind else { return Ok(None) };
        let (in_child, key) = match ty {
            Type::Struct(block) => {
                let block = self.structure(block, u32::MAX, Some(*min_size))?;
                (format!("super::{}", block.text), block.key)
            }
            Type::Array { element, len: None, stride } => {
                let element = self.runtime_element(element, *stride)?;
                let alias = self.alias(&resource.name, "Element", "An element of", &element);
                (format!("[super::{alias}]"), format!("[{}]", element.key))
            }
            bare => {
                let bare = self.lower(bare, u32::MAX)?;
                (format!("super::{}", self.alias(&resource.name, "Contents", "The contents of", &bare)), bare.key)
            }
        };
        Ok(Some(Contents { in_child, key }))
    }

    /// Defines a struct that a device address leads to.
    pub fn addressed(&mut self, block: &model::Struct) -> Result<RustType> {
        let first_element = runtime_array(block).map_or(0, |(_, _, stride)| stride);
        self.structure(block, u32::MAX, Some(block.size + first_element))
    }

    /// The type for `ty`. It is larger than `room` only if values, not padding, are beyond it.
    pub fn lower(&mut self, ty: &Type, room: u32) -> Result<RustType> {
        match *ty {
            Type::Scalar(scalar) => Ok(rust_scalar(scalar)),
            Type::Vector { scalar, len } => Ok(rust_scalar(scalar).array(len)),
            Type::Matrix { scalar, columns, rows, major, stride } => {
                matrix(scalar, (columns, rows), major, stride, room)
            }
            Type::Array { ref element, len: Some(len @ 1..), stride } => self.array(element, len, stride, room),
            Type::Array { .. } => Err(unmirrored("an array without a length is not at the end of its buffer")),
            Type::Struct(ref inner) => self.structure(inner, room, None),
        }
    }

    fn array(&mut self, element: &Type, len: u32, stride: u32, room: u32) -> Result<RustType> {
        let last = stride.saturating_mul(len - 1);
        let element = self.element(element, stride, stride.min(room.saturating_sub(last)))?;
        if element.size == stride {
            return Ok(element.array(len));
        }
        let size = last.saturating_add(if last.saturating_add(stride) <= room { stride } else { element.size });
        let storage = storage(size, element.align);
        Ok(element.wrapped(size, |element| format!("host::PaddedArray<{element}, {len}, {stride}, {storage}>")))
    }

    fn runtime_element(&mut self, element: &Type, stride: u32) -> Result<RustType> {
        let element = self.element(element, stride, stride)?;
        if element.size == stride {
            return Ok(element);
        }
        let storage = storage(stride, element.align);
        Ok(element.wrapped(stride, |element| format!("host::Padded<{element}, {storage}>")))
    }

    fn element(&mut self, element: &Type, stride: u32, room: u32) -> Result<RustType> {
        let element = self.lower(element, room)?;
        if element.size > stride || !stride.is_multiple_of(element.align) {
            return Err(unmirrored(&format!("an array's stride of {stride} does not fit its elements")));
        }
        Ok(element)
    }

    /// `min_size` is given for a buffer's own struct.
    fn structure(&mut self, source: &model::Struct, room: u32, min_size: Option<u32>) -> Result<RustType> {
        let size = source.size.min(room);
        let fixed = match &source.members[..] {
            [fixed @ .., Member { ty: Type::Array { len: None, .. }, .. }] => fixed,
            all => all,
        };
        let fields = self.fields(&source.name, fixed, size)?;
        let name = if size < source.size { format!("{}Unpadded", source.name) } else { source.name.clone() };
        let mut doc = format!("The shader's {}.", quoted(&source.name));
        let Some((min_size, (array, element, stride))) = min_size.zip(runtime_array(source)) else {
            let item = Struct { name: &name, doc: &doc, size, fields: &fields, distinction: "" };
            return Ok(self.scope.define(&item, self.draft, |_| String::new()));
        };
        let element = self.runtime_element(element, stride)?;
        doc += &format!(" The runtime-sized array {} follows it.", quoted(array));
        let distinction = format!("{array:?} {min_size} {}", element.key);
        let item = Struct { name: &name, doc: &doc, size, fields: &fields, distinction: &distinction };
        let more =
            |name: &str| format!("host::runtime_sized!({name}, element {}, min_size {min_size});\n", element.text);
        Ok(self.scope.define(&item, self.draft, more))
    }

    /// The fields for the members of the struct `owner`, which ends at `size`.
    pub fn fields(&mut self, owner: &str, members: &[Member], size: u32) -> Result<Vec<Field>> {
        let mut names = Names::default();
        let ends = members.iter().skip(1).map(|next| next.offset).chain([size]);
        let field = |(member, end): (&Member, u32)| {
            let room = end.saturating_sub(member.offset);
            let ty = self.lower(&member.ty, room)?;
            if ty.size > room {
                return Err(unmirrored(&format!("`{}` in `{owner}` overlaps what follows it", member.name)));
            }
            let doc = quoted(&format!("{}: {}", member.name, shader_type(&member.ty)));
            let initial = initial::expression(member, ty.size);
            Ok(Field { name: names.snake(&member.name), doc, offset: member.offset, ty, initial })
        };
        members.iter().zip(ends).map(field).collect()
    }

    fn alias(&mut self, resource: &str, suffix: &str, doc: &str, ty: &RustType) -> String {
        let name = self.scope.names.camel(&format!("{resource}_{suffix}"));
        self.draft.item(&format!("/// {doc} {}.\npub type {name} = {};\n", quoted(resource), ty.text));
        name
    }
}

/// The name, element and stride of the runtime-sized array that a struct ends in.
fn runtime_array(source: &model::Struct) -> Option<(&str, &Type, u32)> {
    let last = source.members.last()?;
    match &last.ty {
        Type::Array { element, len: None, stride } => Some((&last.name, element, *stride)),
        Type::Struct(inner) => runtime_array(inner),
        _ => None,
    }
}

fn rust_scalar(scalar: Scalar) -> RustType {
    let text = match scalar {
        Scalar::Bool => "u32",
        other => scalar_type(other),
    };
    RustType::builtin(text.to_owned(), scalar.size(), scalar.size())
}

/// The Rust type of a scalar outside a buffer.
pub fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 => "host::F16",
        other => other.name(),
    }
}

fn matrix(scalar: Scalar, (columns, rows): (u32, u32), major: Major, stride: u32, room: u32) -> Result<RustType> {
    let component = rust_scalar(scalar);
    let (count, len) = major.vectors(columns, rows);
    let step = stride / component.size;
    if step < len || !stride.is_multiple_of(component.size) {
        return Err(unmirrored(&format!("a matrix's stride of {stride} does not fit its vectors")));
    }
    let last = if stride.saturating_mul(count) <= room { step } else { len };
    let total = step.saturating_mul(count - 1).saturating_add(last);
    let (column_step, row_step) = if major == Major::Column { (step, 1) } else { (1, step) };
    let text = match (scalar, columns, rows, column_step, total) {
        (Scalar::F32, 2, 2, 2, 4) => "host::Mat2".to_owned(),
        (Scalar::F32, 3, 3, 4, 12) => "host::Mat3".to_owned(),
        (Scalar::F32, 4, 4, 4, 16) => "host::Mat4".to_owned(),
        _ => format!("host::Matrix<{}, {columns}, {rows}, {column_step}, {row_step}, {total}>", component.text),
    };
    Ok(RustType::builtin(text, total.saturating_mul(component.size), component.align))
}

/// An array of integers with this size and alignment.
fn storage(size: u32, align: u32) -> String {
    format!("[u{}; {}]", align * 8, size / align)
}

/// The type as WGSL would spell it.
fn shader_type(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.name().to_owned(),
        Type::Vector { scalar, len } => format!("vec{len}<{}>", scalar.name()),
        Type::Matrix { scalar, columns, rows, major, .. } => {
            let order = if *major == Major::Row { "row_major " } else { "" };
            format!("{order}mat{columns}x{rows}<{}>", scalar.name())
        }
        Type::Array { element, len: Some(len), .. } => format!("array<{}, {len}>", shader_type(element)),
        Type::Array { element, len: None, .. } => format!("array<{}>", shader_type(element)),
        Type::Struct(inner) => inner.name.clone(),
    }
}

fn unmirrored(reason: &str) -> Diagnostic {
    Diagnostic::new(format!("no Rust struct can have this layout: {reason}"))
        .help("give the members offsets and strides that keep them apart")
}
