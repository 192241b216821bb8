//! SPIRV-Cross's Metal code for an entry point, and where it wants each resource.

use std::collections::BTreeMap;
use std::process::Command;

use ash::vk::DescriptorType;
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op};
use shaderx::compiler::Module;
use shaderx::compiler::model::{Dimension, Interface, Msl, MslSlot, Resource, ResourceKind, Role, Stage};

use crate::msl::dispatch::{Bound, UNSIZED_LEN, element_count, handle_id};
use crate::msl::{Buffer, Dispatch};
use crate::spirv::{self, declarations};
use crate::{tools, wgsl};

const VERSION: (u8, u8) = (3, 0);
const ENTRY_POINT: &str = "reference_main";

/// What MoltenVK asks for on Apple's GPUs, with each binding number as its slot.
const OPTIONS: &str = "--msl --msl-version 30000 --msl-decoration-binding --msl-texture-buffer-native \
    --msl-check-discarded-frag-stores --force-zero-initialized-variables";

const VERSION_WORD: usize = 1;
const BOUND_WORD: usize = 3;

/// The slots that SPIRV-Cross chooses itself. Declared resources are moved past them.
const PUSH_CONSTANT_SLOT: u32 = 0;
const BUFFER_SIZES_SLOT: u32 = 25;
const FIRST_FREE_SLOT: u32 = 32;

/// The code that shaderx's is held to.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Its text may be edited, where shaderx is meant to differ.
    pub msl: Msl,
    slots: Slots,
}

#[derive(Clone, Debug, Default)]
struct Slots {
    /// The first slot of the buffers at each set and binding.
    buffers: BTreeMap<(u32, u32), u32>,
    handles: BTreeMap<(&'static str, u32), u64>,
}

impl Slots {
    fn add(&mut self, resource: &Resource, slot: u32) {
        match resource.kind {
            ResourceKind::Buffer { .. } => _ = self.buffers.insert((resource.set, resource.binding), slot),
            ResourceKind::AccelerationStructure => _ = self.handles.insert(("buffer", slot), handle_id(resource)),
            ResourceKind::Sampler(_) => _ = self.handles.insert(("sampler", slot), handle_id(resource)),
            _ => _ = self.handles.insert(("texture", slot), handle_id(resource)),
        }
    }
}

impl Reference {
    /// Code that was written for a case. Its function is named `reference_main`, and takes each resource
    /// at the slot that it has in `interface`.
    pub fn written(source: &str, interface: &Interface) -> Self {
        let mut slots = Slots::default();
        for resource in &interface.resources {
            if let Some(MslSlot::Buffer(slot) | MslSlot::Texture(slot) | MslSlot::Sampler(slot)) = resource.msl {
                slots.add(resource, slot);
            }
        }
        Self { msl: Msl::new(source, VERSION), slots }
    }

    /// Has SPIRV-Cross translate the entry point number `entry` of a program's only module.
    pub fn translate(words: &[u32], interface: &Interface, entry: usize) -> Result<Self, String> {
        let mut words = words.to_vec();
        // From 1.4 on it finds only the resources that the entry point lists, which older assembly does not.
        words[VERSION_WORD] = words[VERSION_WORD].min(0x0001_0300);
        let slots = rebind(&mut words, interface, entry)?;
        let entry_point = &interface.entry_points[entry];
        let stage = match entry_point.stage {
            Stage::Vertex => "vert",
            Stage::Fragment => "frag",
            Stage::Compute => "comp",
            other => return Err(format!("the judge does not know the stage {other:?}")),
        };
        let mut command = Command::new("spirv-cross");
        command.args(OPTIONS.split_whitespace()).args(["--rename-entry-point", &entry_point.name, ENTRY_POINT, stage]);
        command.args(["--entry", ENTRY_POINT, "--stage", stage, "-"]);
        if interface.resources.iter().any(|it| matches!(it.msl, Some(MslSlot::Color(_)))) {
            command.arg("--msl-framebuffer-fetch");
        }
        // Only WGSL's sampled textures stay one-dimensional.
        if !interface
            .resources
            .iter()
            .any(|it| matches!(it.kind, ResourceKind::Texture { dimension: Dimension::D1, .. }))
        {
            command.arg("--msl-texture-1d-as-2d");
        }
        let text = tools::pipe(&mut command, bytemuck::cast_slice(&size_resource_arrays(&words)))?;
        Ok(Self { msl: Msl::new(fit_to_stand_in(&String::from_utf8_lossy(&text)), VERSION), slots })
    }

    /// The run that corresponds to `ours`, whose first buffers are `buffers`.
    pub(super) fn dispatch<'a>(&'a self, ours: &Dispatch<'a>, buffers: &[Bound]) -> Dispatch<'a> {
        let mut dispatch = Dispatch { msl: &self.msl, entry: ENTRY_POINT.to_owned(), ..ours.clone() };
        (dispatch.is_reference, dispatch.optimised) = (true, false);
        dispatch.handles.clone_from(&self.slots.handles);
        dispatch.buffers.truncate(buffers.len());
        let mut next_slots = self.slots.buffers.clone();
        let mut sizes = Vec::new();
        for (buffer, (binding, _)) in dispatch.buffers.iter_mut().zip(buffers) {
            buffer.slot = None;
            let Some(slot) = next_slots.get_mut(binding) else { continue };
            buffer.slot = Some(*slot);
            sizes.resize(sizes.len().max(*slot as usize + 1), 0);
            sizes[*slot as usize] = buffer.bytes.len() as u32;
            *slot += 1;
        }
        dispatch.buffers.push(Buffer { slot: Some(BUFFER_SIZES_SLOT), bytes: bytemuck::cast_slice(&sizes).to_vec() });
        dispatch
    }
}

/// The SPIR-V that stands for WGSL: what shaderx makes of it before Metal's passes.
pub fn spirv_of_wgsl(module: &Module) -> Option<Vec<u32>> {
    let words = wgsl::lowered(module)?;
    let per_sample = [&[Decoration::Sample as u32][..], &[Decoration::BuiltIn as u32, BuiltIn::SampleId as u32]];
    let is_decoration = |it: &[u32]| it[0] & 0xffff == Op::Decorate as u32 && per_sample.contains(&&it[2..]);
    if spirv::instructions(&words).any(|range| is_decoration(&words[range])) {
        return Some(words);
    }
    // shaderx declares every capability, and SPIRV-Cross takes this one as a request.
    let is_request = |op, it: &[u32]| op == Op::Capability && it[1] == Capability::SampleRateShading as u32;
    Some(spirv::replace_instructions(&words, |op, it| is_request(op, it).then(Vec::new)))
}

/// Gives each resource a binding of its own in set 0, with room for its elements.
fn rebind(words: &mut [u32], interface: &Interface, entry: usize) -> Result<Slots, String> {
    let mut slots = Slots::default();
    let mut taken = BTreeMap::new();
    let mut next = FIRST_FREE_SLOT;
    for declaration in declarations::read(words) {
        let index = declaration.resource_in(interface, entry)?;
        let resource = &interface.resources[index];
        let slot = *taken.entry((resource.set, resource.binding)).or_insert(next);
        next = next.max(slot + element_count(resource));
        declaration.rebind(words, slot);
        slots.add(resource, slot);
        if declaration.descriptor == DescriptorType::STORAGE_IMAGE {
            // The buffer for its atomics: see spirv_cross.h.
            slots.handles.insert(("buffer", slot), 0);
        }
        if declaration.descriptor == DescriptorType::COMBINED_IMAGE_SAMPLER
            && let Some(sampler) = interface.resources.get(index + 1).filter(|it| it.role == Role::SplitSampler)
        {
            slots.add(sampler, slot);
        }
    }
    if let Some(resource) = interface.resources.iter().find(|it| it.role == Role::PushConstants) {
        slots.add(resource, PUSH_CONSTANT_SLOT);
    }
    Ok(slots)
}

/// SPIRV-Cross takes an unsized array of resources only from a host that tells it the length.
fn size_resource_arrays(words: &[u32]) -> Vec<u32> {
    let instruction = |op: Op, operands: &[u32]| [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat();
    let mut pointees = Vec::new();
    let mut pointers = BTreeMap::new();
    spirv::replace_instructions(words, |op, it| {
        match op {
            Op::TypePointer => _ = pointers.insert(it[1], it[3]),
            Op::Variable => pointees.extend(pointers.get(&it[1]).copied()),
            _ => {}
        }
        None
    });
    let mut bound = words[BOUND_WORD];
    let mut sized = spirv::replace_instructions(words, |op, it| {
        (op == Op::TypeRuntimeArray && pointees.contains(&it[1])).then(|| {
            let (uint, length) = (bound, bound + 1);
            bound += 2;
            let ty = instruction(Op::TypeInt, &[uint, 32, 0]);
            let constant = instruction(Op::Constant, &[uint, length, UNSIZED_LEN]);
            [ty, constant, instruction(Op::TypeArray, &[it[1], it[2], length])].concat()
        })
    });
    sized[BOUND_WORD] = bound;
    sized
}

/// What clang cannot read as C++ for OpenCL, or the stand-in does otherwise, and what means the same here.
const RESPELLINGS: [(&str, &str); 5] = [
    ("__attribute__((always_inline))", ""),
    ("volatile ", ""),
    ("(gl_HelperInvocation ? ((void)0) : ", "if (!gl_HelperInvocation) ("),
    ("[spvImage2DAtomicCoord(", "[__spirv_cross_texel_index("),
    // It adds an overload, and the file is put in a namespace of its own.
    ("using namespace metal;", "using namespace metal; using metal::sign;"),
];

fn fit_to_stand_in(source: &str) -> String {
    let mut source = source.to_owned();
    for (theirs, ours) in RESPELLINGS {
        source = source.replace(theirs, ours);
    }
    let Some((before, rest)) = source.split_once("struct spvUnsafeArray\n") else { return source };
    let after = rest.split_once("\n};\n").map_or("", |(_, after)| after);
    format!("{before}using spvUnsafeArray = __spirv_cross_array<T, Num>;\n{after}")
}
