use super::{Interface, Resource, Stage};

impl Interface {
    /// Whether a pipeline layout shows `resource` to the entry point with this index.
    ///
    /// Declaring a resource is enough, so that commenting out a use changes no layout. Use decides
    /// only among the entry points of one module, and for writable storage in a vertex stage, which
    /// core WebGPU forbids.
    pub fn is_visible(&self, resource: &Resource, entry_point: usize) -> bool {
        let entry = &self.entry_points[entry_point];
        let used_by_sibling = resource.active_in.iter().any(|&user| self.entry_points[user].module == entry.module);
        let must_be_used = used_by_sibling || (resource.kind.is_writable() && entry.stage == Stage::Vertex);
        if must_be_used { &resource.active_in } else { &resource.declared_in }.contains(&entry_point)
    }
}
