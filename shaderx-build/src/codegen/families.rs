//! Groups the variants of a program by the Rust items that they need.

use shaderx::compiler::model::{Interface, Msl, Pair, Program, Stage, WgslFeature};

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
    wgsl_features: Vec<Option<&'a Vec<WgslFeature>>>,
    /// All but the text.
    msl: Vec<Option<Msl>>,
}

/// The families, and the family of each variant.
///
/// A variant is chosen at run time, so every family has only the pairs that fit in all variants.
pub fn group(variants: &[Program]) -> (Vec<Family>, Vec<usize>) {
    let mut pairs: Vec<Pair> = variants[0].interface.pairs.clone();
    pairs.retain(|pair| variants.iter().all(|variant| variant.interface.pairs.contains(pair)));

    let (mut families, mut keys, mut family_of) = (Vec::new(), Vec::new(), Vec::new());
    for (index, variant) in variants.iter().enumerate() {
        let key = Key::of(variant);
        let family = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
        if family == keys.len() {
            let mut program = variant.clone();
            program.interface.pairs.clone_from(&pairs);
            families.push(Family { program, first: index });
            keys.push(key);
        }
        families[family].program.interface.add_uses(&variant.interface);
        family_of.push(family);
    }
    (families, family_of)
}

impl<'a> Key<'a> {
    fn of(program: &'a Program) -> Self {
        let mut interface = program.interface.clone();
        interface.pairs.clear();
        for resource in &mut interface.resources {
            resource.active_in.clear();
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
        let wgsl_features = program.code.iter().map(|code| Some(&code.built_wgsl()?.features)).collect();
        let msl = program.code.iter().map(|code| Some(code.built_msl()?.without_source())).collect();
        Self { interface, wgsl_features, msl }
    }
}
