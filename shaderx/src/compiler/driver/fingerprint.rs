//! What a host depends on in a program, in a form that is cheap to keep and to compare.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Digest;
use crate::compiler::Target;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::{
    EntryPoint, Interface, MslSlot, Resource, ResourceKind, Role, SampleType, SamplerKind, Stage,
};

/// A digest of each part of an interface, under words that name the part in a message.
///
/// It has what the generated Rust says of the interface, and not whether a declaration is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "hot-reload", derive(serde::Deserialize))]
pub(super) struct Fingerprint(BTreeMap<String, Digest>);

impl Fingerprint {
    /// What only a target that is not among `targets` depends on is left out.
    pub fn of(interface: &Interface, targets: &[Target]) -> Self {
        let has_metal = targets.contains(&Target::Msl);
        let mut fingerprint = Self::default();
        for resource in &interface.resources {
            match resource.role {
                Role::BufferSizes { .. } if !has_metal => continue,
                Role::DrawParameters if resource.msl.is_none() && !targets.contains(&Target::Wgsl) => continue,
                _ => {}
            }
            let part = format!("the layout or binding of `{}`", resource.name);
            fingerprint.add(part, resource_digest(resource, has_metal));
        }
        for structure in &interface.addressed_types {
            fingerprint.add(format!("the layout of `{}`", structure.name), Digest::of(structure));
        }
        for entry_point in &interface.entry_points {
            let part = format!("the interface of the {} stage `{}`", entry_point.stage.name(), entry_point.name);
            fingerprint.add(part, entry_point_digest(entry_point));
        }
        for item in &interface.overrides {
            let msl_macro = item.msl_macro.as_ref().filter(|_| has_metal);
            let digest = Digest::of(&(item.id, item.scalar, item.default, &item.wgsl_key, msl_macro));
            fingerprint.add(format!("the override `{}`", item.name), Digest::of(&(digest, numbers(&item.modules))));
        }
        fingerprint
    }

    /// The name of a part that only one of the two has, or that differs.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        self.0.keys().chain(other.0.keys()).find(|part| self.0.get(*part) != other.0.get(*part)).map(String::as_str)
    }

    /// Parts may share a name.
    fn add(&mut self, part: String, digest: Digest) {
        self.0.entry(part).and_modify(|earlier| *earlier = Digest::of(&(*earlier, digest))).or_insert(digest);
    }
}

fn resource_digest(resource: &Resource, has_metal: bool) -> Digest {
    let slot = resource.msl.filter(|_| has_metal);
    // A Metal host makes the members of an argument buffer resident for the stages that declare them.
    let stages = matches!(slot, Some(MslSlot::Argument(_))).then(|| numbers(&resource.declared_in));
    let place =
        (resource.set, resource.binding, &resource.wgsl_bindings, resource.wgsl_type, resource.wgsl_capacity, slot);
    Digest::of(&(place, format!("{:?}", resource.role), declared_kind(&resource.kind), resource.count, stages))
}

/// Leaves out how a texture is sampled. That follows from its uses, and one layout may serve several.
fn declared_kind(kind: &ResourceKind) -> ResourceKind {
    let mut kind = kind.clone();
    match &mut kind {
        ResourceKind::Texture { sample: sample @ (SampleType::UnfilterableFloat | SampleType::Depth), .. } => {
            *sample = SampleType::Float;
        }
        ResourceKind::Sampler(sampler) => *sampler = SamplerKind::Filtering,
        _ => {}
    }
    kind
}

fn entry_point_digest(entry_point: &EntryPoint) -> Digest {
    // What passes from one stage to the next is no concern of the host's.
    let varyings = match entry_point.stage {
        Stage::Vertex => &entry_point.inputs[..],
        Stage::Fragment => &entry_point.outputs,
        _ => &[],
    };
    let varyings = varyings.iter().map(|it| (it.location, it.component, it.blend_source, &it.ty)).collect_vec();
    let names = (&entry_point.wgsl_name, &entry_point.msl_name, entry_point.module);
    Digest::of(&(names, entry_point.workgroup_size, entry_point.workgroup_size_overrides, varyings))
}

/// Indices with the same width on every machine.
fn numbers(indices: &[usize]) -> Vec<u32> {
    indices.iter().map(|&index| index as u32).collect_vec()
}
