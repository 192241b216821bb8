//! Groups the variants of a program by the Rust items that they need.

use shaderx::compiler::driver::CollectVec;
use shaderx::compiler::model::{Descriptor, Interface, Msl, Pair, Program, Stage, WgslFeature};

use super::VertexSource;

/// Variants that differ only in their code and in what it uses, so that one set of items serves all.
pub struct Family {
    /// The first of them, with every resource active that is so in any.
    pub program: Program,
    /// Its index among the variants.
    pub first: usize,
}

/// What generated items depend on.
#[derive(PartialEq)]
struct Key<'a> {
    interface: Interface,
    vertex_source: Option<&'a VertexSource>,
    wgsl_features: Vec<Option<&'a Vec<WgslFeature>>>,
    /// All but the text.
    msl: Vec<Option<Msl>>,
    descriptors: Vec<Option<&'a Vec<Descriptor>>>,
}

/// The families, and the family of each variant.
///
/// A variant is chosen at run time, so every family has only the pairs that fit in all variants.
pub fn group(variants: &[Program], vertex_sources: &[VertexSource]) -> (Vec<Family>, Vec<usize>) {
    let mut pairs: Vec<Pair> = variants[0].interface.pairs.clone();
    pairs.retain(|pair| variants.iter().all(|variant| variant.interface.pairs.contains(pair)));

    let (mut families, mut keys, mut family_of) = (Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let key = Key::of(variant, vertex_sources.get(index));
        let family = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
        if family == keys.len() {
            let mut program = variant.clone();
            program.interface.pairs.clone_from(&pairs);
            families.push(Family { program, first: index });
            keys.push(key);
        }
        families[family].add(variant);
        family_of.push(family);
    }
    (families, family_of)
}

impl Family {
    fn add(&mut self, variant: &Program) {
        self.program.interface.add_uses(&variant.interface);
        for (code, other) in self.program.code.iter_mut().zip(&variant.code) {
            if let (Some(Ok(wgsl)), Some(other)) = (&mut code.wgsl, other.built_wgsl()) {
                wgsl.limits = wgsl.limits.max(other.limits);
            }
        }
        // The colour attachments that a device must have are those of all the variants.
        for (entry, other) in self.program.interface.entry_points.iter_mut().zip(&variant.interface.entry_points) {
            for output in &other.outputs {
                if !entry.outputs.iter().any(|known| known.location == output.location) {
                    entry.outputs.push(output.clone());
                }
            }
        }
    }
}

impl<'a> Key<'a> {
    fn of(program: &'a Program, vertex_source: Option<&'a VertexSource>) -> Self {
        let mut interface = program.interface.clone();
        interface.pairs.clear();
        for resource in &mut interface.resources {
            resource.active_in.clear();
            (resource.is_measured, resource.has_open_kind) = (false, false);
        }
        for entry in &mut interface.entry_points {
            entry.outputs.clear();
            if entry.stage != Stage::Vertex {
                entry.inputs.clear();
            }
            for input in &mut entry.inputs {
                input.active = true;
            }
        }
        let wgsl_features = program.code.iter().map(|code| Some(&code.built_wgsl()?.features)).collect_vec();
        let msl = program.code.iter().map(|code| Some(code.built_msl()?.without_source())).collect_vec();
        let descriptors = program.code.iter().map(|code| Some(&code.built_spirv()?.descriptors)).collect_vec();
        Self { interface, vertex_source, wgsl_features, msl, descriptors }
    }
}
