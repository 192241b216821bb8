//! What a module declares, read straight from its words.

use std::collections::{HashMap, HashSet};

use ash::vk::DescriptorType;
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};
use shaderx::compiler::model::{Interface, Resource, ResourceKind, Role};

use super::instructions;

/// A buffer, texture or sampler that some function of a module refers to.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The variable's name, or the block's if the variable has none.
    pub name: String,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding.
    pub binding: u32,
    /// How Vulkan binds it.
    pub descriptor: DescriptorType,
    /// Whether it is a one-dimensional image.
    pub one_dimensional: bool,
    /// Which input attachment it is.
    pub attachment: Option<u32>,
    set_word: Option<usize>,
    binding_word: usize,
}

impl Declaration {
    /// The index of the resource that stands for it in the reflection of an entry point.
    pub fn resource_in(&self, interface: &Interface, entry: usize) -> Result<usize, String> {
        let candidates = interface.resources.iter().enumerate().filter(|(_, resource)| {
            resource.role == Role::Declared
                && resource.declared_in.contains(&entry)
                && binds_as(resource, self.descriptor)
        });
        // Only HLSL's colliding registers are told apart by name alone. Of several blocks that are
        // views of one buffer, only one stays active.
        let best = candidates.max_by_key(|(_, resource)| {
            let in_place = (resource.set, resource.binding) == (self.set, self.binding);
            let (is_named, is_active) = (resource.name == self.name, resource.active_in.contains(&entry));
            (is_named && is_active, in_place && is_active, is_named, in_place)
        });
        best.map(|(index, _)| index).ok_or_else(|| format!("the reflection lacks {self:?}"))
    }

    /// Moves it to `binding` of set 0, in the module that it was read from.
    pub fn rebind(&self, words: &mut [u32], binding: u32) {
        words[self.binding_word] = binding;
        self.set_word.into_iter().for_each(|word| words[word] = 0);
    }
}

fn binds_as(resource: &Resource, descriptor: DescriptorType) -> bool {
    use DescriptorType as D;
    match resource.kind {
        ResourceKind::Buffer { storage: None, .. } => descriptor == D::UNIFORM_BUFFER,
        ResourceKind::Buffer { .. } => descriptor == D::STORAGE_BUFFER,
        // Metal and WGSL read a multisampled storage image as they do any other texture.
        ResourceKind::Texture { multisampled: true, .. } if descriptor == D::STORAGE_IMAGE => true,
        ResourceKind::Texture { .. } => {
            [D::SAMPLED_IMAGE, D::COMBINED_IMAGE_SAMPLER, D::INPUT_ATTACHMENT].contains(&descriptor)
        }
        ResourceKind::StorageTexture { .. } => descriptor == D::STORAGE_IMAGE,
        ResourceKind::Sampler(_) => descriptor == D::SAMPLER,
        ResourceKind::AccelerationStructure => descriptor == D::ACCELERATION_STRUCTURE_KHR,
        _ => false,
    }
}

/// The resources that a valid module refers to.
pub fn read(words: &[u32]) -> Vec<Declaration> {
    let index = Index::new(words);
    index.variables.iter().filter(|id| index.referred.contains(id)).filter_map(|&id| index.declaration(id)).collect()
}

#[derive(Default)]
struct Index<'a> {
    words: &'a [u32],
    names: HashMap<u32, String>,
    /// The position of each decoration's first operand, by target and decoration.
    decorations: HashMap<(u32, u32), usize>,
    /// The operands after the id of each type. A variable has its type here.
    definitions: HashMap<u32, (Op, &'a [u32])>,
    variables: Vec<u32>,
    referred: HashSet<u32>,
}

impl<'a> Index<'a> {
    fn new(words: &'a [u32]) -> Self {
        let mut index = Self { words, ..Self::default() };
        for range in instructions(words) {
            let operands = &words[range.start + 1..range.end];
            match Op::from_u32(words[range.start] & 0xffff).unwrap_or(Op::Nop) {
                Op::Name => {
                    let text = String::from_utf8_lossy(bytemuck::cast_slice(&operands[1..]));
                    index.names.insert(operands[0], text.trim_end_matches('\0').to_owned());
                }
                Op::Decorate => _ = index.decorations.insert((operands[0], operands[1]), range.start + 3),
                Op::Variable => {
                    index.variables.push(operands[1]);
                    index.definitions.insert(operands[1], (Op::Variable, &operands[..1]));
                }
                op @ (Op::TypePointer
                | Op::TypeArray
                | Op::TypeRuntimeArray
                | Op::TypeStruct
                | Op::TypeImage
                | Op::TypeSampler
                | Op::TypeAccelerationStructureKHR
                | Op::TypeSampledImage) => _ = index.definitions.insert(operands[0], (op, &operands[1..])),
                Op::Load
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::ImageTexelPointer
                | Op::ArrayLength
                | Op::CopyObject => _ = index.referred.insert(operands[2]),
                Op::Store | Op::CopyMemory | Op::FunctionCall => index.referred.extend(operands),
                _ => {}
            }
        }
        index
    }

    fn decoration(&self, id: u32, decoration: Decoration) -> Option<usize> {
        self.decorations.get(&(id, decoration as u32)).copied()
    }

    /// Looks through arrays.
    fn element(&self, id: u32) -> Option<(u32, Op, &'a [u32])> {
        match *self.definitions.get(&id)? {
            (Op::TypeArray | Op::TypeRuntimeArray, operands) => self.element(operands[0]),
            (op, operands) => Some((id, op, operands)),
        }
    }

    fn declaration(&self, variable: u32) -> Option<Declaration> {
        let binding_word = self.decoration(variable, Decoration::Binding)?;
        let set_word = self.decoration(variable, Decoration::DescriptorSet);
        let &[class, pointee] = self.definitions.get(&self.definitions[&variable].1[0])?.1 else { return None };
        let (ty, op, operands) = self.element(pointee)?;
        let image = match op {
            Op::TypeImage => Some(operands),
            Op::TypeSampledImage => Some(self.definitions[&operands[0]].1),
            _ => None,
        };
        let dim = image.and_then(|image| Dim::from_u32(image[1]));
        let is_storage_buffer =
            class == StorageClass::StorageBuffer as u32 || self.decoration(ty, Decoration::BufferBlock).is_some();
        let descriptor = match op {
            Op::TypeAccelerationStructureKHR => DescriptorType::ACCELERATION_STRUCTURE_KHR,
            Op::TypeSampler => DescriptorType::SAMPLER,
            Op::TypeSampledImage => DescriptorType::COMBINED_IMAGE_SAMPLER,
            Op::TypeImage if dim == Some(Dim::DimSubpassData) => DescriptorType::INPUT_ATTACHMENT,
            Op::TypeImage if operands[5] == 2 => DescriptorType::STORAGE_IMAGE,
            Op::TypeImage => DescriptorType::SAMPLED_IMAGE,
            _ if is_storage_buffer => DescriptorType::STORAGE_BUFFER,
            _ => DescriptorType::UNIFORM_BUFFER,
        };
        let name = [variable, ty].iter().filter_map(|id| self.names.get(id)).find(|name| !name.is_empty());
        Some(Declaration {
            name: name.cloned().unwrap_or_default(),
            set: set_word.map_or(0, |word| self.words[word]),
            binding: self.words[binding_word],
            descriptor,
            one_dimensional: dim == Some(Dim::Dim1D),
            attachment: self.decoration(variable, Decoration::InputAttachmentIndex).map(|word| self.words[word]),
            set_word,
            binding_word,
        })
    }
}
