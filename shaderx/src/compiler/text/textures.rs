//! What both targets need to know of a texture operation.

use super::Writer;
use super::values::Level;
use crate::compiler::ir::{Id, Image, Op};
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

impl<'a> Writer<'a> {
    pub(crate) fn texture(&mut self, handle: Id) -> Texture<'a> {
        let pair = self.producers.get(handle).filter(|pair| pair.op == Op::SampledImage);
        let variable = self.producers.root(handle);
        Texture {
            name: self.place(handle).0,
            sampler: pair.map(|pair| self.place(pair.args[1]).0),
            image: self.module.image(self.module.type_of(variable)).expect("a verified image operand"),
            kind: self.context.resource(self.module, variable).map(|resource| &resource.kind),
        }
    }

    /// A coordinate without its layer, and the layer.
    pub(crate) fn split_layer(&mut self, image: Image, coordinate: Id) -> (String, Option<String>) {
        if !image.arrayed {
            return (self.operand(coordinate, Level::Loose), None);
        }
        let (name, (point, layer)) = (self.named(coordinate), "xyzw".split_at(image.coordinates() as usize));
        (format!("{name}.{point}"), Some(format!("{name}.{}", &layer[..1])))
    }
}
