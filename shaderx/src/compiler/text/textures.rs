//! What every printer needs to know of a texture operation.

use super::values::Precedence;
use super::{Dialect, Printer};
use crate::compiler::ir::{Image, Inst, ValueId, View};
use crate::compiler::model::{ResourceKind, SampleType};

/// The texture, and any sampler, that an instruction works on.
pub(crate) struct Texture<'a> {
    pub name: String,
    pub sampler: Option<String>,
    pub image: Image,
    pub kind: Option<&'a ResourceKind>,
}

impl Texture<'_> {
    pub fn is_depth(&self) -> bool {
        matches!(self.kind, Some(ResourceKind::Texture { sample: SampleType::Depth, .. }))
    }
}

impl<'a, D: Dialect> Printer<'a, D> {
    pub(crate) fn texture(&mut self, handle: ValueId) -> Texture<'a> {
        let sampler = match self.producers.get(handle).map(Inst::view) {
            Some(View::SampledImage { sampler, .. }) => Some(sampler),
            _ => None,
        };
        let variable = self.producers.root(handle);
        Texture {
            name: self.place(handle).0,
            sampler: sampler.map(|sampler| self.place(sampler).0),
            image: self.module.image(self.module.type_of(variable)).expect("a verified image operand"),
            kind: self.context.resource(self.module, variable).map(|resource| &resource.kind),
        }
    }

    /// A coordinate without its layer, and the layer.
    pub(crate) fn split_layer(&mut self, image: Image, coordinate: ValueId) -> (String, Option<String>) {
        if !image.arrayed {
            return (self.operand(coordinate, Precedence::Loose), None);
        }
        let (name, (point, layer)) = (self.named(coordinate), "xyzw".split_at(image.coordinates() as usize));
        (format!("{name}.{point}"), Some(format!("{name}.{}", &layer[..1])))
    }
}
