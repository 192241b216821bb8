//! A block's type as the host sees it.

use crate::compiler::Diagnostic;
use crate::compiler::input::Facts;
use crate::compiler::ir::{self, Length, Line, Module, StorageClass, TypeId, ValueId, Wrapper};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::compiler::model::{Member, Struct, Type};
use crate::layout::{Major, Rule, Scalar, round_up};

/// Keeps every sum of offsets and sizes within `u32`.
const MAX_BLOCK_BYTES: u32 = (1 << 31) - 1;

/// The type of a buffer variable's block, and the least size that may be bound.
pub(crate) fn block_type(module: &Module, facts: &Facts, variable: ValueId) -> Result<(Type, u32), Diagnostic> {
    let global = module.global(variable);
    let block = module.innermost(global.ty);
    let is_nested = |member: &ir::Member| !matches!(module.ty(member.ty), ir::Type::Numeric(..));
    // A uniform buffer that WGSL's types cannot describe is read 16 bytes at a time.
    let least_align = match global.class {
        StorageClass::Uniform => 16,
        StorageClass::PushConstant if module.members(block).iter().any(is_nested) => 16,
        _ => 1,
    };
    let reader = Reader { module, least_align, is_transposed: facts.has_transposed_matrices };
    let is_sized = |ty: &Type| global.class == StorageClass::StorageBuffer || ty.runtime_stride().is_none();
    let Some(ty) = reader.read(block, None, MAX_BLOCK_BYTES).filter(is_sized) else {
        let what =
            format!("the block `{}` has missing, overlapping or oversized offsets", module.structure(block).name);
        return Err(module.invalid(module.declaration_line(variable), what));
    };
    let min_size = match ty.runtime_stride() {
        Some(stride) => round_up(ty.size().saturating_add(stride), alignment(&ty)),
        None => ty.size(),
    };
    Ok((ty, min_size))
}

/// The type behind a device address, and the alignment that any such address has.
pub(crate) fn addressed_type(module: &Module, ty: TypeId, line: Line) -> Result<(Type, u32), Diagnostic> {
    let ty = Reader { module, least_align: 1, is_transposed: false }.read(ty, None, MAX_BLOCK_BYTES);
    let ty = ty.ok_or_else(|| module.invalid(line, "an address leads to a type without a sound layout"))?;
    let align = component_size(&ty);
    Ok((ty, align))
}

/// The structs that a module's addresses lead to, as the host sees them. One without a sound layout is an
/// error only where it is followed.
pub(crate) fn addressed_structs(module: &Module, facts: &Facts) -> Vec<Struct> {
    let reader = Reader { module, least_align: 1, is_transposed: facts.has_transposed_matrices };
    let mut structs = Vec::new();
    for &(ty, stride) in &module.addressed_types {
        let holds_it = |&(outer, _): &(TypeId, _)| outer != ty && module.contains_type(outer, |it| it == module.ty(ty));
        if !module.addressed_types.iter().any(holds_it)
            && let Some(Type::Struct(mut structure)) = reader.read(ty, None, stride.unwrap_or(MAX_BLOCK_BYTES))
        {
            let is_sized = structure.members.iter().all(|member| member.ty.runtime_stride().is_none());
            structure.size = stride.filter(|_| is_sized).unwrap_or(structure.size);
            structs.push(structure);
        }
    }
    structs
}

/// The largest alignment, up to std430's, that every offset and stride in a type keeps.
fn alignment(ty: &Type) -> u32 {
    let kept = |align: u32, offset: u32| if offset == 0 { align } else { align.min(1 << offset.trailing_zeros()) };
    match *ty {
        Type::Scalar(scalar) => scalar.size(),
        Type::Vector { scalar, len } => Rule::Std430.vector(scalar, len).align,
        Type::Matrix { scalar, columns, rows, major, stride } => {
            kept(Rule::Std430.matrix(scalar, columns, rows, major).align, stride)
        }
        Type::Array { ref element, stride, .. } => kept(alignment(element), stride),
        Type::Struct(ref inner) => {
            inner.members.iter().map(|member| kept(alignment(&member.ty), member.offset)).max().unwrap_or(1)
        }
    }
}

/// Where a type's last byte of data ends.
fn data_end(ty: &Type) -> u32 {
    match *ty {
        Type::Matrix { scalar, columns, rows, major, stride } => {
            ty.size() - stride + major.vectors(columns, rows).1 * scalar.size()
        }
        Type::Array { ref element, len: Some(_), stride } => ty.size() - stride + data_end(element),
        Type::Struct(ref inner) => inner.members.last().map_or(0, |last| last.offset + data_end(&last.ty)),
        _ => ty.size(),
    }
}

struct Reader<'m> {
    module: &'m Module,
    least_align: u32,
    is_transposed: bool,
}

impl Reader<'_> {
    /// `None` unless the data fits `room` and the decorations make sense.
    fn read(&self, ty: TypeId, member: Option<&ir::Member>, room: u32) -> Option<Type> {
        let read = match self.module.ty(ty) {
            ir::Type::Numeric(Scalar::Bool, _) => return None,
            ir::Type::Numeric(scalar, 1) => Type::Scalar(scalar),
            ir::Type::Numeric(scalar, len) => Type::Vector { scalar, len },
            ir::Type::Matrix { scalar, columns, rows } => {
                let (major, stride) = (member?.major, member?.matrix_stride?);
                if stride < major.vectors(columns, rows).1 * scalar.size() || stride % scalar.size() != 0 {
                    return None;
                }
                if self.is_transposed {
                    let major = if major == Major::Row { Major::Column } else { Major::Row };
                    Type::Matrix { scalar, columns: rows, rows: columns, major, stride }
                } else {
                    Type::Matrix { scalar, columns, rows, major, stride }
                }
            }
            ir::Type::Array { element, len, stride } => {
                let stride = stride.filter(|&stride| stride <= MAX_BLOCK_BYTES)?;
                let mut element = self.read(element, member, stride).filter(|element| is_placed(element, stride))?;
                if let Type::Struct(inner) = &mut element {
                    inner.size = stride;
                }
                let len = if len == Length::Runtime { None } else { Some(self.module.part_count(ty)?) };
                if element.runtime_stride().is_some() {
                    return None;
                }
                Type::Array { element: Box::new(element), len, stride }
            }
            ir::Type::Struct(_) => {
                // A block stays a struct, whatever it holds.
                let wrapper = self.module.structure(ty).wrapper.filter(|_| member.is_some());
                unwrap(self.structure(ty, room)?, wrapper)
            }
            _ => return None,
        };
        (read.size() <= MAX_BLOCK_BYTES && data_end(&read) <= room).then_some(read)
    }

    fn structure(&self, ty: TypeId, room: u32) -> Option<Struct> {
        let declared = self.module.structure(ty);
        let mut sorted = declared.members.iter().filter(|member| !self.module.is_empty(member.ty)).collect_vec();
        sort_by_key(&mut sorted, |member| member.offset);
        let mut members = Vec::with_capacity(sorted.len());
        for (index, member) in sorted.iter().enumerate() {
            let offset = member.offset?;
            let next = sorted.get(index + 1).and_then(|next| next.offset);
            let ty = self.read(member.ty, Some(member), next.unwrap_or(room).checked_sub(offset)?)?;
            if !is_placed(&ty, offset) || next.is_some() && ty.runtime_stride().is_some() {
                return None;
            }
            let initial = member.initial.as_deref().map(<[u8]>::to_vec);
            members.push(Member { name: member.name.to_string(), offset, ty, initial });
        }
        let last = members.last()?;
        let (end, is_unsized) = (last.offset.checked_add(last.ty.size())?, last.ty.runtime_stride().is_some());
        let whole = Type::Struct(Struct { name: declared.name.to_string(), size: end, members });
        // A struct is padded as far as there is room for, which HLSL and scalar layout may cut short.
        let paddings = [alignment(&whole).max(self.least_align), alignment(&whole), component_size(&whole)];
        let padded = paddings.iter().map(|&align| round_up(end, align)).find(|&size| size <= room && !is_unsized);
        let Type::Struct(structure) = whole else { return None };
        Some(Struct { size: declared.size.or(padded).unwrap_or(end.min(room)), ..structure })
    }
}

fn component_size(ty: &Type) -> u32 {
    match ty {
        Type::Scalar(scalar) | Type::Vector { scalar, .. } | Type::Matrix { scalar, .. } => scalar.size(),
        Type::Array { element, .. } => component_size(element),
        Type::Struct(inner) => inner.members.iter().map(|member| component_size(&member.ty)).max().unwrap_or(1),
    }
}

/// Whether an offset or stride keeps every component aligned.
fn is_placed(ty: &Type, offset: u32) -> bool {
    offset.is_multiple_of(component_size(ty))
}

/// The source's type, where the IR has a struct around a matrix or an array.
fn unwrap(mut structure: Struct, wrapper: Option<Wrapper>) -> Type {
    let [Member { offset: 0, ty: Type::Array { element, len: Some(count), stride }, .. }] = &structure.members[..]
    else {
        return Type::Struct(structure);
    };
    match (wrapper, &**element) {
        (Some(Wrapper::Matrix(major)), &Type::Vector { scalar, len }) => {
            let (columns, rows) = major.vectors(*count, len);
            Type::Matrix { scalar, columns, rows, major, stride: *stride }
        }
        (Some(Wrapper::Array), _) => structure.members.remove(0).ty,
        _ => Type::Struct(structure),
    }
}
