//! The types from outside that settings put into generated code: the user's own structs, and vectors of glam or mint.

use shaderx::compiler::Diagnostic;
use shaderx::compiler::model::{self, Member, Type};
use shaderx::host::shape::is_padding_name;
use shaderx::layout::{Major, Scalar};

use super::Vectors;
use super::names::Names;
use super::structs::{RustType, Source};
use super::types::{Result, Types, runtime_array, with_room};

/// The alignment of glam's `Vec4` and `Mat4`.
const SIMD: u32 = 16;

/// The type of glam or mint that has the bytes of `ty`, if there is one.
pub fn vector(ty: &Type, vectors: Vectors, allows_simd: bool) -> Option<RustType> {
    let (text, align) = match (ty, vectors) {
        (_, Vectors::Arrays) => return None,
        (&Type::Array { ref element, len: Some(len), stride }, _) => {
            return vector(element, vectors, allows_simd).filter(|it| it.size == stride).map(|it| it.array(len));
        }
        (&Type::Vector { scalar: scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32), len }, Vectors::Mint) => {
            (format!("::mint::Vector{len}<{}>", scalar.name()), 4)
        }
        (&Type::Vector { scalar: Scalar::F32, len: 4 }, Vectors::Glam) => ("::glam::Vec4".to_owned(), SIMD),
        (&Type::Vector { scalar: Scalar::F32, len }, Vectors::Glam) => (format!("::glam::Vec{len}"), 4),
        (&Type::Vector { scalar: Scalar::I32, len }, Vectors::Glam) => (format!("::glam::IVec{len}"), 4),
        (&Type::Vector { scalar: Scalar::U32, len }, Vectors::Glam) => (format!("::glam::UVec{len}"), 4),
        (_, Vectors::Glam) if is_mat4(ty) => ("::glam::Mat4".to_owned(), SIMD),
        (_, Vectors::Mint) if is_mat4(ty) => ("::mint::ColumnMatrix4<f32>".to_owned(), 4),
        _ => return None,
    };
    (align < SIMD || allows_simd)
        .then(|| RustType { source: Source::Vector, ..RustType::builtin(text, ty.size(), align) })
}

fn is_mat4(ty: &Type) -> bool {
    matches!(ty, Type::Matrix { scalar: Scalar::F32, columns: 4, rows: 4, major: Major::Column, stride: 16 })
}

/// Whether Rust can give `ty` its layout with each `vec4` and `mat4` in it aligned to 16 bytes.
pub fn allows_simd(ty: &Type) -> bool {
    match ty {
        Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => true,
        Type::Array { element, stride, .. } => {
            !holds_simd(element) || stride.is_multiple_of(SIMD) && allows_simd(element)
        }
        Type::Struct(inner) => members_allow_simd(&inner.members, inner.size),
    }
}

/// The same for the members of a struct of this size.
pub fn members_allow_simd(members: &[Member], size: u32) -> bool {
    with_room(members, size).filter(|(member, _)| holds_simd(&member.ty)).all(|(member, room)| {
        size.is_multiple_of(SIMD)
            && member.offset.is_multiple_of(SIMD)
            && member.ty.size() <= room
            && allows_simd(&member.ty)
    })
}

fn holds_simd(ty: &Type) -> bool {
    match ty {
        Type::Array { element, .. } => holds_simd(element),
        Type::Struct(inner) => inner.members.iter().any(|member| holds_simd(&member.ty)),
        Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => {
            is_mat4(ty) || matches!(ty, Type::Vector { scalar: Scalar::F32, len: 4 })
        }
    }
}

impl Types<'_> {
    /// The user's type for a struct, if the settings have one. Its size must be exact where something follows it.
    pub fn replacement(&mut self, source: &model::Struct, is_exact: bool) -> Result<Option<RustType>> {
        if self.scope.settings.types.contains_key(&source.name)
            && let Some((array, ..)) = runtime_array(source)
        {
            let message =
                format!("`{}` ends in the runtime-sized array `{array}`, so no type can replace it", source.name);
            return Err(
                Diagnostic::new(message).help("name the structs of its members and elements in `types` instead")
            );
        }
        self.replacement_of(&source.name, &source.members, source.size, is_exact)
    }

    /// The same for any members.
    pub fn replacement_of(
        &mut self,
        name: &str,
        members: &[Member],
        size: u32,
        is_exact: bool,
    ) -> Result<Option<RustType>> {
        self.draft.type_names.insert(name.to_owned());
        let Some(path) = self.scope.settings.types.get(name).cloned() else { return Ok(None) };
        let alias = self.scope.alias(name, &path, self.draft);

        let mut leaves = Vec::new();
        self.add_leaves(members, size, ("", 0), &mut leaves)?;
        let owner = format!("the shader's `{name}`");
        let mut check =
            format!("host::check_type! {{\n    {path}, replaces {owner:?}, size {size}, exact {is_exact},\n");
        for leaf in leaves {
            put!(check, "    {leaf},");
        }
        check += "}\n";
        self.draft.once(&check, &check);

        // The alignment is unknown here. rustc refuses a struct around it whose fields it moves.
        let builtin = RustType::builtin(path, size, 1);
        Ok(Some(RustType { text: alias, source: Source::Replaced, holds_replaced: true, ..builtin }))
    }

    /// Adds a line of `check_type!` for each value in the members of a struct, which has this path and offset.
    fn add_leaves(
        &mut self,
        members: &[Member],
        size: u32,
        (path, base): (&str, u32),
        leaves: &mut Vec<String>,
    ) -> Result<()> {
        let mut names = Names::default();
        for (member, room) in with_room(members, size) {
            let name = names.snake(&member.name);
            if !is_padding_name(&name) {
                self.add_leaves_of(&member.ty, room, (&format!("{path}{name}"), base + member.offset), leaves)?;
            }
        }
        Ok(())
    }

    fn add_leaves_of(
        &mut self,
        ty: &Type,
        room: u32,
        (path, offset): (&str, u32),
        leaves: &mut Vec<String>,
    ) -> Result<()> {
        match *ty {
            Type::Struct(ref inner) => {
                self.draft.type_names.insert(inner.name.clone());
                self.add_leaves(&inner.members, inner.size.min(room), (&format!("{path}."), offset), leaves)?;
            }
            // The first element shows the members, and the last the stride and the length.
            Type::Array { ref element, len: Some(len), stride } if holds_struct(element) => {
                for index in [0, len - 1].into_iter().take(len as usize) {
                    let (place, room) =
                        ((&*format!("{path}[{index}]"), offset + index * stride), room - index * stride);
                    self.add_leaves_of(element, room.min(stride), place, leaves)?;
                }
            }
            _ => leaves.push(format!("[{path}]: {} = {offset}", self.lower(ty, room)?.text)),
        }
        Ok(())
    }
}

fn holds_struct(ty: &Type) -> bool {
    match ty {
        Type::Array { element, .. } => holds_struct(element),
        Type::Struct(_) => true,
        Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => false,
    }
}
