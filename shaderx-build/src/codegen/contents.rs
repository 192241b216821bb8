//! The Rust type of all that a buffer holds, and the other types that bind in its place.

use shaderx::compiler::model::{self, Member, Resource, ResourceKind, Type};

use super::draft::Relative;
use super::foreign;
use super::names::quoted;
use super::printer::binds_both_ways;
use super::structs::{RustType, Source};
use super::types::{Result, Types};

/// What a buffer holds, for `BufferBinding`.
pub struct Contents {
    /// The name of the type, or of its element.
    name: String,
    is_slice: bool,
    /// Equal for one Rust type.
    pub key: String,
    /// Equal for types that have the same bytes for the same purpose, as a block and the struct that it wraps do.
    pub members_key: String,
    /// It is a struct or an array of them, and so has a name in the shader.
    pub is_named: bool,
}

impl Contents {
    pub fn in_module(&self) -> String {
        self.spelled("")
    }

    pub fn in_child(&self) -> String {
        self.spelled("super::")
    }

    fn spelled(&self, path: &str) -> String {
        if self.is_slice { format!("[{path}{}]", self.name) } else { format!("{path}{}", self.name) }
    }

    fn of_struct(ty: RustType, members_key: String) -> Self {
        Self { name: ty.text, is_slice: false, key: ty.key, members_key, is_named: true }
    }
}

impl Types<'_> {
    /// Defines what a resource holds, if it is a buffer.
    pub fn contents(&mut self, resource: &Resource) -> Result<Option<Contents>> {
        let ResourceKind::Buffer { ty, min_size, .. } = &resource.kind else { return Ok(None) };
        self.allows_simd = foreign::allows_simd(ty);
        Ok(Some(match ty {
            Type::Struct(block) => self.block(block, *min_size)?,
            Type::Array { element, len: None, stride } => {
                let is_named = matches!(**element, Type::Struct(_));
                let element = self.runtime_element(element, *stride)?;
                let name = self.named_after(&resource.name, "Element", "An element of", &element);
                let key = format!("[{}]", element.key);
                Contents { name, is_slice: true, members_key: key.clone(), key, is_named }
            }
            bare => {
                let bare = self.lower(bare, u32::MAX)?;
                let name = self.named_after(&resource.name, "Contents", "The contents of", &bare);
                Contents { name, is_slice: false, members_key: bare.key.clone(), key: bare.key, is_named: false }
            }
        }))
    }

    fn block(&mut self, block: &model::Struct, min_size: u32) -> Result<Contents> {
        let is_replaced = self.scope.settings.types.contains_key(&block.name);
        match &block.members[..] {
            [Member { offset: 0, ty: Type::Struct(inner), .. }] if !is_replaced && wraps_all_of(block, inner) => {
                self.wrapper_of_struct(block, inner, min_size)
            }
            [Member { offset: 0, ty: Type::Array { element, len: None, stride }, .. }] => {
                let (header, _) = self.structure(block, u32::MAX, Some(min_size))?;
                let slice = self.runtime_element(element, *stride)?.wrapped(0, |element| format!("[{element}]"));
                self.draft.once(&format!("wraps {}", header.key), &binds_both_ways(&header.text, &slice.text));
                Ok(Contents {
                    is_named: matches!(**element, Type::Struct(_)),
                    ..Contents::of_struct(header, slice.key)
                })
            }
            _ => {
                let (ty, members_key) = self.structure(block, u32::MAX, Some(min_size))?;
                self.add_relative(&ty, &ty, &members_key);
                Ok(Contents::of_struct(ty, members_key))
            }
        }
    }

    fn wrapper_of_struct(&mut self, block: &model::Struct, inner: &model::Struct, min_size: u32) -> Result<Contents> {
        // The user's type need not have the block's padding, so it is the block too.
        if let Some(own) = self.replacement(inner, false)? {
            self.draft.type_names.insert(block.name.clone());
            self.scope.alias(&block.name, &own.text, self.draft);
            return Ok(Contents::of_struct(own.clone(), own.key));
        }
        let (wrapper, _) = self.structure(block, u32::MAX, Some(min_size))?;
        let (inner, members_key) = self.structure(inner, block.size, None)?;
        self.draft.once(&format!("wraps {}", wrapper.key), &binds_both_ways(&wrapper.text, &inner.text));
        self.add_relative(&inner, &inner, &members_key);
        self.add_relative(&wrapper, &inner, &members_key);
        Ok(Contents::of_struct(wrapper, members_key))
    }

    /// `ty` is `inner`, or a block around it.
    fn add_relative(&mut self, ty: &RustType, inner: &RustType, members_key: &str) {
        if ty.source == Source::Own {
            let is_wrapper = ty.key != inner.key;
            self.draft.relative(Relative {
                name: &ty.text,
                key: &ty.key,
                members_key,
                inner_key: &inner.key,
                is_wrapper,
            });
        }
    }

    fn named_after(&mut self, resource: &str, suffix: &str, doc: &str, ty: &RustType) -> String {
        let name = self.scope.names.camel(&format!("{resource}_{suffix}"));
        self.draft.item(&format!("/// {doc} {}.\npub type {name} = {};\n", quoted(resource), ty.text));
        name
    }
}

/// Whether a buffer of `inner` is as large as one of `block`. Buffers are padded to 16 bytes.
fn wraps_all_of(block: &model::Struct, inner: &model::Struct) -> bool {
    let is_sized = inner.members.iter().all(|member| member.ty.runtime_stride().is_none());
    is_sized && block.size.next_multiple_of(16) == inner.size.next_multiple_of(16)
}
