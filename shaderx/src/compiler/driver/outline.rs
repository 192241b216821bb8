//! What a host depends on in a program, in a form that is cheap to keep and to compare.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Digest;
use crate::compiler::model::{Access, EntryPoint, Interface, Resource, ResourceKind, Stage, Varying};

/// A fingerprint for each part of an interface, under words that name the part in a message.
/// Programs with equal outlines can stand in for each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline(BTreeMap<String, Digest>);

impl Outline {
    /// The name of a part that only one of the two has, or that differs.
    pub fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        self.0.keys().chain(other.0.keys()).find(|part| self.0.get(*part) != other.0.get(*part)).map(String::as_str)
    }

    /// Parts may share a name.
    fn add(&mut self, part: String, digest: Digest) {
        self.0.entry(part).and_modify(|earlier| *earlier = Digest::of(&(*earlier, digest))).or_insert(digest);
    }
}

impl Interface {
    /// What the generated Rust says of this interface. Whether a declaration is used is left out.
    pub fn outline(&self) -> Outline {
        let mut outline = Outline::default();
        for resource in &self.resources {
            outline.add(format!("the layout or binding of `{}`", resource.name), self.digest_of(resource));
        }
        for entry_point in &self.entry_points {
            let stage = format!("{:?}", entry_point.stage).to_lowercase();
            outline.add(format!("the interface of the {stage} stage `{}`", entry_point.name), digest_of(entry_point));
        }
        for item in &self.overrides {
            let digest = Digest::of(&(item.id, item.scalar, item.default, &item.wgsl_key, &item.msl_macro));
            outline.add(format!("the override `{}`", item.name), Digest::of(&(digest, numbers(&item.modules))));
        }
        outline
    }

    fn digest_of(&self, resource: &Resource) -> Digest {
        // WebGPU lets a vertex stage see writable storage only if it must.
        let is_writable = matches!(
            resource.kind,
            ResourceKind::Buffer { storage: Some(Access::Write | Access::ReadWrite), .. }
                | ResourceKind::StorageTexture { access: Access::Write | Access::ReadWrite, .. }
        );
        let in_vertex_stage = resource.active_in.iter().any(|&index| self.entry_points[index].stage == Stage::Vertex);
        let place = (resource.set, resource.binding, &resource.wgsl_bindings, resource.msl);
        let role = format!("{:?}", resource.role);
        let users = (numbers(&resource.declared_in), is_writable && in_vertex_stage);
        Digest::of(&(place, role, &resource.kind, resource.count, users))
    }
}

fn digest_of(entry_point: &EntryPoint) -> Digest {
    let varyings = |varyings: &[Varying]| {
        Digest::of(&varyings.iter().map(|v| (v.location, v.component, v.blend_source, &v.ty)).collect::<Vec<_>>())
    };
    // What passes from one stage to the next is no concern of the host's.
    let host_side = match entry_point.stage {
        Stage::Vertex => varyings(&entry_point.inputs),
        Stage::Fragment | Stage::Compute => varyings(&entry_point.outputs),
    };
    let names = (&entry_point.wgsl_name, &entry_point.msl_name, entry_point.module);
    Digest::of(&(names, entry_point.workgroup_size, entry_point.workgroup_size_overrides, host_side))
}

/// Indices with the same width on every machine.
fn numbers(indices: &[usize]) -> Vec<u32> {
    indices.iter().map(|&index| index as u32).collect()
}
