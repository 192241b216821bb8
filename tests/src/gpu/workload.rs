//! One dispatch or one draw with all its inputs, in terms that all the runners understand.

use std::collections::BTreeMap;

use fastrand::Rng;
use shaderx::compiler::model::{
    Access, Count, EntryPoint, Interface, Program, ResourceKind, Role, SamplerKind, Stage, Type, Value, Varying, Wgsl,
};
use shaderx::layout::Scalar;

use super::buffer::{self, Leaf};
use super::texture::{Channel, Format, Texture};
use crate::spirv::declarations::{self, Declaration};

const VERTICES: u32 = 24;
/// Each location of a vertex holds four 32-bit values.
pub(super) const ATTRIBUTE_SIZE: u32 = 16;

/// What is bound to a resource, or to one element of an array of them.
#[derive(Clone, Debug)]
pub enum Content {
    /// A buffer's bytes.
    Buffer(Vec<u8>),
    /// A texture.
    Texture(Texture),
    /// A sampler.
    Sampler {
        /// What it may do.
        kind: SamplerKind,
        /// Whether it repeats or clamps, so that one sampler can be told from the next.
        repeats: bool,
    },
}

/// One stage of the pipeline.
pub(super) struct Shader<'a> {
    pub entry: &'a EntryPoint,
    /// The entry point's number.
    index: usize,
    pub spirv: &'a [u32],
    /// What the SPIR-V declares, each with the index of its resource in the reflection.
    pub declarations: Vec<(Declaration, usize)>,
}

/// A colour attachment.
pub(super) struct Target {
    pub texture: Texture,
    /// Which channels the shader writes. The others are undefined.
    pub written: [bool; 4],
}

/// One dispatch or one draw.
pub struct Workload<'a> {
    pub(super) interface: &'a Interface,
    pub(super) shaders: Vec<Shader<'a>>,
    /// The elements of each resource of the reflection.
    pub contents: Vec<Vec<Content>>,
    /// The specialization constants that are set, by id.
    pub constants: BTreeMap<u32, Value>,
    /// The workgroups of a dispatch.
    pub workgroups: u32,
    /// The samples of each pixel. With several, the colours are resolved and the depths are not read.
    pub samples: u32,
    /// Whether a front face's vertices go round clockwise. Only wgpu heeds it.
    pub clockwise: bool,
}

impl<'a> Workload<'a> {
    /// Plausible inputs for a compute entry point, or for a vertex one and those that follow it.
    /// `spirv` has the words of each of the program's modules.
    ///
    /// # Errors
    /// If the SPIR-V uses a resource that the reflection lacks, or that the runners cannot make.
    pub fn new(interface: &'a Interface, entry_points: &[usize], spirv: &[&'a [u32]]) -> Result<Self, String> {
        let shaders = entry_points.iter().map(|&index| Shader::new(interface, index, spirv));
        let shaders = shaders.collect::<Result<_, _>>()?;
        let mut workload = Self {
            interface,
            shaders,
            contents: Vec::new(),
            constants: BTreeMap::new(),
            workgroups: 1,
            samples: 1,
            clockwise: false,
        };
        workload.contents = (0..interface.resources.len()).map(|index| workload.plausible_contents(index)).collect();
        let unmade = workload.declarations().find(|(_, index)| workload.contents[*index].is_empty());
        match unmade {
            Some((declaration, _)) => Err(format!("the runners cannot make a resource like `{}`", declaration.name)),
            None => Ok(workload),
        }
    }

    /// The same inputs for other SPIR-V of the same program.
    pub fn with_spirv<'b>(&'b self, spirv: &[&'b [u32]]) -> Result<Workload<'b>, String> {
        let shaders = self.shaders.iter().map(|shader| Shader::new(self.interface, shader.index, spirv));
        let (contents, constants) = (self.contents.clone(), self.constants.clone());
        Ok(Workload { shaders: shaders.collect::<Result<_, _>>()?, contents, constants, ..*self })
    }

    /// Replaces the contents of the buffer at a binding of set 0, if there is one.
    pub fn set_buffer(&mut self, binding: u32, bytes: &[u8]) {
        if let Some(index) = self.buffer_at(binding) {
            self.contents[index] = vec![Content::Buffer(bytes.to_vec())];
        }
    }

    /// The index of the buffer at a binding of set 0.
    pub fn buffer_at(&self, binding: u32) -> Option<usize> {
        self.interface.resources.iter().position(|resource| {
            (resource.set, resource.binding) == (0, binding) && matches!(resource.kind, ResourceKind::Buffer { .. })
        })
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = &(Declaration, usize)> {
        self.shaders.iter().flat_map(|shader| &shader.declarations)
    }

    pub(super) fn is_compute(&self) -> bool {
        self.shaders[0].entry.stage == Stage::Compute
    }

    pub(super) fn has_depth_to_read(&self) -> bool {
        !self.is_compute() && self.samples == 1
    }

    /// Whether this is a draw whose colours can be resolved, which integers cannot.
    pub fn can_be_multisampled(&self) -> bool {
        let is_float = |target: &Target| matches!(target.texture.format.channel, Channel::Number(it) if it.is_float());
        !self.is_compute() && self.targets().iter().flatten().all(is_float)
    }

    /// The resources that the SPIR-V can write to.
    pub(super) fn is_writable(&self, index: usize) -> bool {
        let access = match self.interface.resources[index].kind {
            ResourceKind::Buffer { storage, .. } => storage,
            ResourceKind::StorageTexture { access, .. } => Some(access),
            _ => None,
        };
        access.is_some_and(|access| access != Access::Read) && self.declarations().any(|(_, used)| *used == index)
    }

    pub(super) fn push_constants(&self) -> Option<&[u8]> {
        let index = self.interface.resources.iter().position(|resource| resource.role == Role::PushConstants)?;
        let Content::Buffer(bytes) = self.contents[index].first()? else { return None };
        Some(bytes)
    }

    /// The first vertex is 0 where it can be, since many shaders make a triangle from the index.
    pub(super) fn vertices(&self) -> std::ops::Range<u32> {
        let has_base = self.interface.resources.iter().any(|resource| resource.role == Role::DrawParameters);
        if has_base { 3..VERTICES } else { 0..VERTICES }
    }

    pub(super) fn instances(&self) -> std::ops::Range<u32> {
        1..3
    }

    /// The format of each attribute's location, and the vertex buffer with its stride.
    pub(super) fn attributes(&self) -> (BTreeMap<u32, Scalar>, Vec<u8>, u32) {
        let inputs = self.shaders[0].entry.inputs.iter();
        let attributes: BTreeMap<_, _> = inputs.flat_map(locations).map(|slot| (slot.location, slot)).collect();
        let count = attributes.last_key_value().map_or(1, |(location, _)| location + 1);
        let mut rng = Rng::with_seed(0);
        let mut words = vec![0; (VERTICES * count * 4) as usize];
        for (at, word) in (0..).zip(&mut words) {
            if let Some(slot) = attributes.get(&(at / 4 % count)) {
                *word = slot.attribute_value(at % 4, &mut rng);
            }
        }
        let scalars = attributes.iter().map(|(&location, slot)| (location, slot.scalar)).collect();
        (scalars, bytemuck::cast_slice(&words).to_vec(), count * ATTRIBUTE_SIZE)
    }

    /// The colour attachment at each location.
    pub(super) fn targets(&self) -> Vec<Option<Target>> {
        let fragment = self.shaders.iter().filter(|shader| shader.entry.stage == Stage::Fragment);
        let outputs = fragment.flat_map(|fragment| &fragment.entry.outputs);
        let mut targets = Vec::new();
        for slot in outputs.filter(|output| output.active).flat_map(locations) {
            let location = slot.location as usize;
            targets.resize_with(targets.len().max(location + 1), || None);
            let texture = Texture::attachment(Format::drawn(slot.scalar, self.samples), self.samples);
            let target = targets[location].get_or_insert(Target { texture, written: [false; 4] });
            slot.components.for_each(|component| target.written[component as usize] = true);
        }
        targets
    }

    /// Whether the colour is to be multiplied by a second blend source.
    pub(super) fn is_dual_source(&self) -> bool {
        self.shaders.iter().flat_map(|shader| &shader.entry.outputs).any(|output| output.blend_source == Some(1))
    }

    fn plausible_contents(&self, index: usize) -> Vec<Content> {
        let resource = &self.interface.resources[index];
        let count = match resource.count {
            Count::One => 1,
            Count::Array(count) => count,
            Count::Unsized => 0,
        };
        let one_dimensional = self.declarations().any(|(declared, used)| *used == index && declared.one_dimensional);
        let mut rng = Rng::with_seed(index as u64);
        let element = |element: u32| match resource.kind {
            ResourceKind::Buffer { ref ty, .. } if resource.role == Role::DrawParameters => {
                let mut bases = [self.vertices().start, self.instances().start].into_iter();
                Some(Content::Buffer(buffer::fill(ty, 16, |_| bases.next().unwrap_or(0).into())))
            }
            ResourceKind::Buffer { ref ty, min_size, .. } => {
                let size = buffer::plausible_size(ty, min_size);
                Some(Content::Buffer(buffer::fill(ty, size, |leaf| buffer::plausible(leaf, &mut rng))))
            }
            ResourceKind::Sampler(kind) => {
                Some(Content::Sampler { kind, repeats: (index as u32 / 2 + element).is_multiple_of(2) })
            }
            ref kind => Texture::noise(kind, one_dimensional, &mut rng).map(Content::Texture),
        };
        (0..count).filter_map(element).collect()
    }
}

impl<'a> Shader<'a> {
    fn new(interface: &'a Interface, entry_index: usize, spirv: &[&'a [u32]]) -> Result<Self, String> {
        let entry = &interface.entry_points[entry_index];
        let spirv = spirv[entry.module];
        let resolve = |declaration: Declaration| {
            declaration.resource_in(interface, entry_index).map(|index| (declaration, index))
        };
        let declarations = declarations::read(spirv).into_iter().map(resolve).collect::<Result<_, _>>()?;
        Ok(Self { entry, index: entry_index, spirv, declarations })
    }

    /// Its translation, or shaderx's refusal.
    pub fn wgsl<'p>(&self, program: &'p Program) -> Result<&'p Wgsl, String> {
        match &program.code[self.entry.module].wgsl {
            Some(Ok(wgsl)) => Ok(wgsl),
            Some(Err(refusal)) => Err(refusal.to_string()),
            None => Err("no WGSL was asked for".to_owned()),
        }
    }
}

/// The part of an input or output that lies at one location.
struct Slot {
    location: u32,
    scalar: Scalar,
    components: std::ops::Range<u32>,
    /// Which column of a matrix it is.
    column: Option<u32>,
}

impl Slot {
    /// Used as positions, these values make triangles all over the target, in perspective.
    fn attribute_value(&self, component: u32, rng: &mut Rng) -> u32 {
        let scalar = if self.scalar.is_float() { Scalar::F32 } else { Scalar::U32 };
        let diagonal = self.column.map(|column| column == component);
        let bits = buffer::plausible(Leaf { offset: 0, scalar, diagonal }, rng) as u32;
        match (scalar, diagonal, component) {
            (Scalar::F32, None, 0 | 1) => (f32::from_bits(bits) * 2.0 - 1.0).to_bits(),
            (Scalar::F32, None, 3) => (f32::from_bits(bits) + 0.7).to_bits(),
            _ => bits,
        }
    }
}

fn locations(varying: &Varying) -> Vec<Slot> {
    fn vectors(ty: &Type) -> Vec<(Scalar, u32, Option<u32>)> {
        match *ty {
            Type::Scalar(scalar) => vec![(scalar, 1, None)],
            Type::Vector { scalar, len } => vec![(scalar, len, None)],
            Type::Matrix { scalar, columns, rows, .. } => (0..columns).map(|at| (scalar, rows, Some(at))).collect(),
            Type::Array { ref element, len, .. } => vectors(element).repeat(len.unwrap_or(0) as usize),
            Type::Struct(_) => Vec::new(),
        }
    }
    let slot = |(location, (scalar, len, column))| Slot {
        location,
        scalar,
        components: varying.component..varying.component + len,
        column,
    };
    (varying.location..).zip(vectors(&varying.ty)).map(slot).collect()
}
