//! Gives each resource its binding, and each buffer the user's names and one type.
//!
//! ```text
//! struct RWStructuredBuffer { T __member0[]; } lights;    ->    struct lights { T data[]; } lights;
//! ```

use rustc_hash::FxHashMap;

use super::initial_values::Value;
use super::layout::{self, Placer, Rules};
use super::{Move, Moved};
use crate::compiler::Diagnostic;
use crate::compiler::ir::{Length, Member, Module, Name, StorageClass, Struct, Type, TypeId, ValueId, View};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::slang::facts::{Declarations, Field, Resource, ResourceKind};
use crate::layout::Scalar;

/// What the compiler calls the variable of an entry point's `uniform` parameters.
const ENTRY_POINT_UNIFORMS: &str = "entryPointParams";

pub(super) fn apply(
    module: &mut Module,
    declarations: &Declarations,
    initial_values: &FxHashMap<u32, Value>,
    moved: &mut Moved,
) -> Result<(), Diagnostic> {
    let mut variables_of = vec![Vec::new(); declarations.resources.len()];
    let mut of_entry_points = Vec::new();
    for &variable in &module.globals {
        if module.global(variable).is_resource() {
            match resource_of(module, variable, &declarations.resources) {
                Some(index) => variables_of[index].push(variable),
                None if module.global(variable).class == StorageClass::PushConstant => of_entry_points.push(variable),
                None => {}
            }
        }
    }
    let mut buffers = Buffers { module, declarations, initial_values, moved };
    for (resource, variables) in declarations.resources.iter().zip(variables_of) {
        buffers.resource(resource, &variables)?;
    }
    buffers.entry_point_uniforms(&of_entry_points);
    Ok(())
}

/// Globals in two namespaces may share a name, and registers of two classes a binding.
fn resource_of(module: &Module, variable: ValueId, resources: &[Resource]) -> Option<usize> {
    let name = module.name(variable)?;
    let path = ["globalParams.", "entryPointParams."].iter().find_map(|block| name.strip_prefix(block)).unwrap_or(name);
    let global = module.global(variable);
    let place = global.binding.map(|binding| (global.set, binding));
    let exact = resources.iter().position(|resource| resource.path == path && resource.place == place);
    exact.or_else(|| resources.iter().position(|resource| resource.path == path))
}

struct Buffers<'a> {
    module: &'a mut Module,
    declarations: &'a Declarations,
    initial_values: &'a FxHashMap<u32, Value>,
    moved: &'a mut Moved,
}

impl Buffers<'_> {
    fn resource(&mut self, resource: &Resource, variables: &[ValueId]) -> Result<(), Diagnostic> {
        let name: Name = resource.name.as_deref().unwrap_or(&resource.path).into();
        if variables.is_empty() {
            return self.check_is_not_lost(resource);
        }
        for &variable in variables {
            self.module.set_name(variable, Some(name.clone()));
            self.module.edit_global(variable, |global| {
                global.default_format = resource.default_format;
                // The compiler forgets the binding of an array of arrays of buffers.
                if let Some((set, binding)) = resource.moved_to.or(resource.place.filter(|_| global.binding.is_none()))
                {
                    (global.set, global.binding) = (set, Some(binding));
                }
                global.has_implicit_binding = resource.has_implicit_binding;
                global.read_only |= resource.is_read_only && global.class == StorageClass::StorageBuffer;
            });
        }
        let type_name: Name = name.replace('.', "_").into();
        if resource.kind == ResourceKind::ByteAddress {
            return self.byte_address(variables, type_name);
        }
        for &variable in variables {
            if self.module.global(variable).is_buffer() {
                self.buffer(variable, resource, &type_name);
            }
        }
        Ok(())
    }

    /// The probe cannot reach a private member, nor a parameter of an entry point.
    fn check_is_not_lost(&self, resource: &Resource) -> Result<(), Diagnostic> {
        if self.declarations.keeps_unused {
            return Ok(());
        }
        let message = format!("Slang's compiler cannot keep `{}` while nothing uses it", resource.path);
        let line =
            self.module.sources.find_declaration.and_then(|find| find(&self.module.sources.files, &resource.path));
        Err(self.module.error(line.unwrap_or_default(), message).help("use it, remove it, or declare it as a global"))
    }

    fn buffer(&mut self, variable: ValueId, resource: &Resource, type_name: &Name) {
        let outer = self.module.global(variable).ty;
        let (mut block, depth) = (self.module.innermost(outer), self.module.array_depth(outer));
        let (mut contents, mut change) = (resource.contents.clone(), Move::Same);
        let first = self.module.members(block).first().cloned();
        match (resource.kind, first) {
            (ResourceKind::Structured, Some(elements)) => {
                block = self.block_of_one(type_name, Member { name: "data".into(), ..elements });
                contents = Field { fields: vec![Field { name: "data".to_owned(), ..contents }], ..Field::default() };
            }
            (ResourceKind::Counter, _) => {
                let count = Member::new("count".into(), self.module.scalar(Scalar::I32));
                (block, change) = (self.block_of_one(type_name, count), Move::Without(depth + 1));
            }
            // The compiler wraps what is not a struct, and a struct that is also inside another block.
            (_, Some(inner)) if &*inner.name == "__member0" => match self.module.ty(inner.ty) {
                Type::Struct(_) if self.module.structure(inner.ty).wrapper.is_none() => {
                    (block, change) = (inner.ty, Move::Without(depth));
                }
                _ => {
                    block = self.block_of_one(type_name, Member { name: "value".into(), ..inner });
                    contents =
                        Field { fields: vec![Field { name: "value".to_owned(), ..contents }], ..Field::default() };
                }
            },
            _ => {}
        }
        let is_named_block = matches!(resource.kind, ResourceKind::Block | ResourceKind::TextureBlock);
        if is_named_block && (self.declarations.is_hlsl || resource.place.is_some()) {
            block = self
                .module
                .intern_struct(Struct { name: type_name.clone(), ..Struct::clone(self.module.structure(block)) });
            self.module.set_name(variable, None);
        }
        if resource.kind == ResourceKind::TextureBlock {
            self.module
                .edit_global(variable, |global| (global.class, global.read_only) = (StorageClass::StorageBuffer, true));
            self.moved.0.insert(variable, change.clone());
        }
        self.set_block(variable, block, &contents, change);
    }

    fn block_of_one(&mut self, name: &Name, member: Member) -> TypeId {
        self.module.intern_struct(Struct::new(name.clone(), vec![Member { offset: Some(0), ..member }]))
    }

    fn set_block(&mut self, variable: ValueId, block: TypeId, contents: &Field, change: Move) {
        let &Declarations { is_hlsl, packing, .. } = self.declarations;
        let global = self.module.global(variable);
        let (outer, rules) =
            (global.ty, is_hlsl.then(|| Rules::new(packing, global.class == StorageClass::Uniform, true)));
        let block = Placer { module: self.module, rules, initial_values: self.initial_values }.block(block, contents);
        let ty = self.module.with_innermost(outer, block);
        if ty != outer {
            self.module.edit_global(variable, |global| global.ty = ty);
            self.moved.0.insert(variable, change);
        }
    }

    /// The compiler declares a variable for each type that the buffer is used as.
    fn byte_address(&mut self, views: &[ValueId], name: Name) -> Result<(), Diagnostic> {
        let words = self.module.block_of_words(name.clone(), Length::Runtime);
        if let &[only] = views {
            let outer = self.module.global(only).ty;
            let elements = self.module.members(self.module.innermost(outer))[0].clone();
            if elements.ty == self.module.members(words)[0].ty || self.has_wide_or_float_atomic(only) {
                let block = self.block_of_one(&name, Member { name: "data".into(), ..elements });
                let ty = self.module.with_innermost(outer, block);
                self.module.edit_global(only, |global| global.ty = ty);
                self.moved.0.insert(only, Move::Same);
                return Ok(());
            }
        }
        self.module.merge_views(views, words)?;
        self.module.globals.retain(|variable| !views[1..].contains(variable));
        Ok(())
    }

    /// Words could not stand in for its elements then.
    fn has_wide_or_float_atomic(&self, variable: ValueId) -> bool {
        let producers = self.module.producers();
        let found = self.module.find(|inst| match inst.view() {
            View::Atomic { pointer, .. } if producers.root(pointer) == variable => {
                !matches!(self.module.ty(self.module.pointee(pointer)), Type::Numeric(Scalar::U32 | Scalar::I32, _))
            }
            _ => false,
        });
        found.is_some()
    }

    /// The compiler gives each entry point a block of push constants, but a pipeline has only one.
    fn entry_point_uniforms(&mut self, blocks: &[ValueId]) {
        // The blocks are in the order of the entry points that have one.
        let uniforms = self.declarations.entry_points.iter().filter_map(|entry| entry.uniforms.as_ref());
        for (&variable, contents) in blocks.iter().zip(uniforms) {
            self.module.edit_global(variable, |global| global.has_implicit_binding = true);
            self.set_block(variable, self.module.global(variable).ty, contents, Move::Same);
        }
        let is_push_constant = |&&variable: &&ValueId| self.module.global(variable).class == StorageClass::PushConstant;
        let all = self.module.globals.iter().filter(is_push_constant).copied().collect_vec();
        let globals = all.iter().copied().filter(|variable| !blocks.contains(variable)).collect_vec();
        let draws = self.module.entry_points.iter().any(|entry| entry.workgroup_size.is_none());
        let differ = blocks.iter().any(|&block| self.module.global(block).ty != self.module.global(blocks[0]).ty);
        if globals.len() == 1 && !blocks.is_empty() || globals.is_empty() && draws && differ {
            self.merge_push_constants(&[&globals[..], blocks].concat());
        }
    }

    /// Parameters of one name and type are one member. The first block keeps its offsets.
    fn merge_push_constants(&mut self, variables: &[ValueId]) {
        let first = variables[0];
        let mut merged = Struct::clone(self.module.structure(self.module.global(first).ty));
        // A parameter is never the same as a member of a global.
        let is_global = self.module.name(first).is_some_and(|name| &**name != ENTRY_POINT_UNIFORMS);
        let reserved = if is_global { merged.members.len() } else { 0 };
        for &variable in &variables[1..] {
            let mut places = Vec::new();
            for member in self.module.members(self.module.global(variable).ty) {
                let is_same =
                    |other: &Member| (&other.name, other.ty, other.major) == (&member.name, member.ty, member.major);
                let known = merged.members.iter().skip(reserved).position(is_same).map(|index| index + reserved);
                places.push(known.unwrap_or(merged.members.len()) as u32);
                if known.is_none() {
                    let mut name = member.name.clone();
                    while merged.members.iter().any(|other| other.name == name) {
                        name = format!("{name}_{}", merged.members.len()).into();
                    }
                    merged.members.push(Member { name, offset: None, ..member.clone() });
                }
            }
            self.moved.0.insert(variable, Move::Into(first, places));
        }
        let rules = Rules::new(self.declarations.packing, false, self.declarations.is_hlsl);
        let ty = layout::with_more_members(self.module, merged, rules);
        self.module.edit_global(first, |global| global.ty = ty);
        self.moved.0.entry(first).or_insert(Move::Same);
        self.module.globals.retain(|variable| !variables[1..].contains(variable));
    }
}
