//! Tells a shader from a file that is only there to be included. That takes its language's reader.

use std::collections::BTreeMap;

use crate::compiler::read::{FileName, Job, Language, slang, wgsl};

impl Job {
    /// Whether the file is HLSL, Slang, WESL or WGSL without entry points, which other files include or import.
    pub fn is_include_only(&self) -> bool {
        self.is_include_only_in(|| vec![BTreeMap::new()])
    }

    /// Whether that holds with the defines of each of these variants.
    pub fn is_include_only_in(&self, variants: impl FnOnce() -> Vec<BTreeMap<String, String>>) -> bool {
        if matches!(self.language(), Some(Language::Wesl | Language::Wgsl)) {
            return wgsl::is_library(self);
        }
        FileName::of(&self.path).is_some_and(|name| name.may_be_include_only())
            && self.entry_points.is_empty()
            && slang::has_no_entry_points(self, &variants())
    }
}
