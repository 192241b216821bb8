//! What WGSL input knows beyond its SPIR-V, and how that reaches the reflection and the code.

use std::collections::BTreeSet;

use naga::{AddressSpace, ImageClass, StorageAccess, TypeInner};

use super::{File, constants, directives, overrides};
use crate::compiler::model::{Access, Constant, Interface, ResourceKind, SamplerKind, Stage, Type, Wgsl, WgslFeature};
use crate::compiler::reflect::{Declaration, Usage};
use crate::compiler::spirv::{Id, Line, Module};
use crate::compiler::{Diagnostic, Options, Target};

#[derive(Debug)]
pub(crate) struct Source {
    /// The user's text, or why WebGPU cannot have it.
    code: Result<Wgsl, Diagnostic>,
    pub metal_refusal: Option<Diagnostic>,
    pub has_immediates: bool,
    constants: Vec<Constant>,
    overrides: Vec<Override>,
    /// By the index of the variable.
    variables: Vec<Variable>,
}

#[derive(Debug)]
struct Override {
    name: String,
    id: u32,
    line: Line,
    states_id: bool,
    has_literal_default: bool,
}

#[derive(Debug)]
enum Variable {
    ComparisonSampler,
    ReadWriteTexture,
    /// The size has one element of a runtime-sized array.
    Buffer {
        is_struct: bool,
        size: u32,
    },
    Other,
}

impl Source {
    /// `native` is the text without `enable subgroups`.
    pub(super) fn new(module: &naga::Module, file: &File, native: &str, refusal: Option<Diagnostic>) -> Self {
        let File { text, items, .. } = *file;
        let has_immediates = module.global_variables.iter().any(|(_, it)| it.space == AddressSpace::Immediate);
        let extensions = directives::extensions(text, items).into_iter();
        let mut features: Vec<_> = extensions.filter_map(|(name, _)| directives::feature(name)).collect();
        features.extend(has_immediates.then_some(WgslFeature::Immediates));
        features.extend(directives::uses_subgroups(module).then_some(WgslFeature::Subgroups));
        let source = if features.contains(&WgslFeature::Subgroups) {
            directives::with_subgroups_first(text, native)
        } else {
            text.to_owned()
        };
        let describe = |((handle, it), id): ((_, &naga::Override), u32)| {
            let line = file.lines.line_of(module.overrides.get_span(handle));
            let has_literal_default = it.init.is_some_and(|value| constants::literal(module, value).is_some());
            Some(Override { name: it.name.clone()?, id, line, states_id: it.id.is_some(), has_literal_default })
        };
        Self {
            code: refusal.map_or(Ok(Wgsl { source, features }), Err),
            metal_refusal: None,
            has_immediates,
            constants: constants::find(text, items, module),
            overrides: module.overrides.iter().zip(overrides::ids(module)).filter_map(describe).collect(),
            variables: module.global_variables.iter().map(|(_, it)| Variable::of(module, it.ty)).collect(),
        }
    }

    /// The text cannot take another default, and Metal must agree with it.
    pub fn check_settings(&self, module: &Module, options: &Options) -> Result<(), Diagnostic> {
        let is_set = |it: &&Override| {
            options.constants.contains_key(&it.name)
                || it.states_id && options.constants.contains_key(&it.id.to_string())
        };
        self.overrides.iter().find(is_set).map_or(Ok(()), |it| {
            let message = format!("the setting `constants` cannot change the default of the override `{}`", it.name);
            Err(module.error(it.line, message).help("edit the WGSL, or set it when the pipeline is created"))
        })
    }

    /// Makes the resources what the text declares.
    pub fn correct_declarations(&self, module: &Module, declarations: &mut [Declaration]) {
        for (variable, &id) in self.variables.iter().zip(&module.globals) {
            let Some(declaration) = declarations.iter_mut().find(|it| it.variable == id) else { continue };
            match (variable, &mut declaration.kind) {
                (Variable::ComparisonSampler, kind) => *kind = ResourceKind::Sampler(SamplerKind::Comparison),
                (Variable::ReadWriteTexture, ResourceKind::StorageTexture { access, .. }) => {
                    *access = Access::ReadWrite
                }
                (&Variable::Buffer { is_struct, size }, ResourceKind::Buffer { ty, min_size, .. }) => {
                    if let (Type::Struct(block), false) = (&mut *ty, is_struct) {
                        *ty = block.members.remove(0).ty;
                    }
                    *min_size = size;
                }
                _ => {}
            }
        }
    }

    /// Adds the constants, and corrects the overrides of the module with this index.
    pub fn complete_interface(&self, index: usize, interface: &mut Interface) {
        for constant in &self.constants {
            if !interface.constants.contains(constant) {
                interface.constants.push(constant.clone());
            }
        }
        for reflected in interface.overrides.iter_mut().filter(|it| it.modules.contains(&index)) {
            let Some(own) = self.overrides.iter().find(|it| it.id == reflected.id) else { continue };
            reflected.default.take_if(|_| !own.has_literal_default);
            if !own.states_id {
                reflected.wgsl_key.clone_from(&own.name);
            }
        }
    }

    /// The code for the WGSL target.
    pub fn code(&self, module: &Module, declarations: &[Declaration], options: &Options) -> Result<Wgsl, Diagnostic> {
        let mut code = self.code.clone()?;
        if options.flip_y && module.entry_points.iter().any(|entry| entry.stage == Stage::Vertex) {
            let help = "negate Y in the shader, and leave the setting off for this file";
            return Err(module.refuse(Line::default(), "WGSL source with the setting `flip-y`", Target::Wgsl, help));
        }
        if let Some((variable, line)) = writable_in_vertex_stage(module, declarations) {
            let feature = format!("writable storage in the vertex stage (`{}`)", module.display_name(variable));
            return Err(module.refuse(
                line,
                &feature,
                Target::Wgsl,
                "declare a binding with `read` access for that stage",
            ));
        }
        let mut features = BTreeSet::from_iter(code.features);
        for declaration in declarations {
            let ResourceKind::StorageTexture { format: Some(format), access, .. } = declaration.kind else { continue };
            let Some(tier) = (if access == Access::ReadWrite { format.read_write_tier() } else { Some(format.tier()) })
            else {
                let feature = format!("reading and writing one {} storage texture", format.name());
                let help = "read from one texture and write to another";
                return Err(module.refuse(module.declaration_line(declaration.variable), &feature, Target::Wgsl, help));
            };
            features.extend(
                [None, Some(WgslFeature::TextureFormatsTier1), Some(WgslFeature::TextureFormatsTier2)]
                    [usize::from(tier)],
            );
        }
        code.features = features.into_iter().collect();
        Ok(code)
    }
}

/// naga allows this, and WebGPU does not.
fn writable_in_vertex_stage(module: &Module, declarations: &[Declaration]) -> Option<(Id, Line)> {
    let writable = declarations.iter().filter(|it| it.kind.is_writable());
    writable.clone().next()?;
    let producers = module.producers();
    module.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex).find_map(|entry| {
        let usage = Usage::of(module, &producers, entry);
        writable.clone().find_map(|it| Some((it.variable, usage.0.get(&it.variable)?.line)))
    })
}

impl Variable {
    fn of(module: &naga::Module, ty: naga::Handle<naga::Type>) -> Self {
        match module.types[ty].inner {
            TypeInner::BindingArray { base, .. } => Self::of(module, base),
            TypeInner::Sampler { comparison: true } => Self::ComparisonSampler,
            TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }
                if access.contains(StorageAccess::LOAD | StorageAccess::STORE) =>
            {
                Self::ReadWriteTexture
            }
            ref inner => match inner.try_size(module.to_ctx()) {
                Some(size) => Self::Buffer { is_struct: matches!(inner, TypeInner::Struct { .. }), size },
                None => Self::Other,
            },
        }
    }
}
