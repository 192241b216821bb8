//! Rust types for the contents of buffers.
//!
//! Each is chosen to fit the `room` before the next member: HLSL and scalar layout put members in
//! the padding at the end of an array, matrix or struct, which Rust can only mirror by leaving it out.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{self, Member, Type};
use shaderx::layout::{Major, Scalar};

use super::draft::Draft;
use super::names::{Names, quoted};
use super::structs::{Field, RustType, Scope, Struct};
use super::{foreign, initial};

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// Adds structs to a module as they are needed.
pub struct Types<'a> {
    pub scope: &'a mut Scope,
    pub draft: &'a mut Draft,
    /// Whether the buffer at hand has room for types that are aligned to 16 bytes, as glam's `Vec4` is.
    pub allows_simd: bool,
}

impl<'a> Types<'a> {
    pub fn new(scope: &'a mut Scope, draft: &'a mut Draft) -> Self {
        Self { scope, draft, allows_simd: false }
    }

    /// Defines a struct that a device address leads to.
    pub fn addressed(&mut self, block: &model::Struct) -> Result<RustType> {
        let first_element = runtime_array(block).map_or(0, |(_, _, stride)| stride);
        Ok(self.structure(block, u32::MAX, Some(block.size + first_element))?.0)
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
            Type::Struct(ref inner) => Ok(self.structure(inner, room, None)?.0),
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

    pub fn runtime_element(&mut self, element: &Type, stride: u32) -> Result<RustType> {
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

    /// The type, and the key of its members. `min_size` is given for a buffer's own struct.
    pub fn structure(
        &mut self,
        source: &model::Struct,
        room: u32,
        min_size: Option<u32>,
    ) -> Result<(RustType, String)> {
        let size = source.size.min(room);
        let array = min_size.zip(runtime_array(source));
        if size == source.size
            && let Some(own) = self.replacement(source, min_size.is_none())?
        {
            return Ok((own.clone(), own.key));
        }
        let fixed = match &source.members[..] {
            [fixed @ .., Member { ty: Type::Array { len: None, .. }, .. }] => fixed,
            all => all,
        };
        let fields = self.fields(&source.name, fixed, size)?;
        let name = if size < source.size { format!("{}Unpadded", source.name) } else { source.name.clone() };
        let mut doc = format!("The shader's {}.", quoted(&source.name));
        let Some((min_size, (array, element, stride))) = array else {
            let item = Struct { name: &name, doc: &doc, size, fields: &fields, distinction: "" };
            return Ok((self.scope.define(&item, self.draft, |_| String::new()), item.members_key()));
        };
        let element = self.runtime_element(element, stride)?;
        doc += &format!(" The runtime-sized array {} follows it.", quoted(array));
        let distinction = format!("{array:?} {size} {min_size} {}", element.key);
        let item = Struct { name: &name, doc: &doc, size, fields: &fields, distinction: &distinction };
        let more =
            |name: &str| format!("host::runtime_sized!({name}, element {}, min_size {min_size});\n", element.text);
        Ok((self.scope.define(&item, self.draft, more), item.members_key()))
    }

    /// The fields for the members of the struct `owner`, which ends at `size`.
    pub fn fields(&mut self, owner: &str, members: &[Member], size: u32) -> Result<Vec<Field>> {
        let mut names = Names::default();
        let mut fields = Vec::new();
        for (member, room) in with_room(members, size) {
            let mut ty = self.lower(&member.ty, room)?;
            if ty.size > room {
                return Err(unmirrored(&format!("`{}` in `{owner}` overlaps what follows it", member.name)));
            }
            let doc = quoted(&format!("{}: {}", member.name, shader_type(&member.ty)));
            let mut initial = initial::expression(member, ty.size);
            let vector = foreign::vector(&member.ty, self.scope.settings.vectors, self.allows_simd);
            // Initial values other than a vector's are written as bytes, which only a `Pod` type takes.
            let takes_initial = initial.is_none() || matches!(member.ty, Type::Vector { .. });
            if let Some(vector) = vector.filter(|vector| vector.size == ty.size && takes_initial) {
                (ty, initial) = (vector, initial.map(|array| array + ".into()"));
            }
            let comment = self.scope.comments.on(owner, &member.name);
            fields.push(Field { name: names.snake(&member.name), comment, doc, offset: member.offset, ty, initial });
        }
        Ok(fields)
    }
}

/// Each member of a struct that ends at `size`, with the bytes that it has before the next.
pub fn with_room(members: &[Member], size: u32) -> impl Iterator<Item = (&Member, u32)> {
    let ends = members.iter().skip(1).map(|next| next.offset).chain([size]);
    members.iter().zip(ends).map(|(member, end)| (member, end.saturating_sub(member.offset)))
}

/// The name, element and stride of the runtime-sized array that a struct ends in.
pub fn runtime_array(source: &model::Struct) -> Option<(&str, &Type, u32)> {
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
pub fn shader_type(ty: &Type) -> String {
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
