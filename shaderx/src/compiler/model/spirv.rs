use crate::host::vulkan::DescriptorType;

/// A SPIR-V module for Vulkan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spirv {
    /// The module. Its entry points have their names in the source.
    pub words: Vec<u32>,
    /// The lowest version of Vulkan that takes it, as major and minor.
    pub vulkan_version: (u8, u8),
    /// The device extensions that it needs on that version.
    pub extensions: Vec<&'static str>,
    /// The device features that it needs, as the members of Vulkan's feature structs are named.
    pub features: Vec<&'static str>,
    /// The resources that it declares, but for its push constants.
    pub descriptors: Vec<Descriptor>,
}

impl Spirv {
    /// The contents of a `.spv` file.
    pub fn bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// How Vulkan binds a resource, at that resource's set and binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// An index into [`Interface::resources`](super::Interface::resources).
    pub resource: usize,
    /// Its `VkDescriptorType`.
    pub kind: DescriptorType,
}
