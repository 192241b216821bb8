//! Which entry points may come to use a resource under the bind group layouts that an app was built with.

use serde::{Deserialize, Serialize};

use crate::compiler::model::{EntryPoint, Interface, Resource};

/// For each resource, the entry points that its layout entry shows it to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Visibility(Vec<Vec<usize>>);

impl Visibility {
    pub fn of(interface: &Interface) -> Self {
        let resources = &interface.resources;
        let shares_binding = |resource: &Resource| {
            resources.iter().filter(|other| (other.set, other.binding) == (resource.set, resource.binding)).count() > 1
        };
        // Then each pipeline may have a layout of its own. Otherwise the entry points of a stage have one.
        let has_alternatives = resources.iter().any(shares_binding);

        let mut all = Vec::new();
        for resource in resources {
            let sees = |&entry: &usize| {
                if has_alternatives {
                    return resource.active_in.contains(&entry)
                        || !shares_binding(resource) && interface.is_visible(resource, entry);
                }
                let siblings = interface.entry_points_of(interface.entry_points[entry].stage);
                siblings.into_iter().any(|sibling| interface.is_visible(resource, sibling))
            };
            all.push((0..interface.entry_points.len()).filter(sees).collect());
        }
        Self(all)
    }

    /// A use in `edited`, which has the same declarations, that the layouts do not allow.
    pub fn first_hidden_use<'i>(&self, edited: &'i Interface) -> Option<(&'i Resource, &'i EntryPoint)> {
        for (resource, seeing) in edited.resources.iter().zip(&self.0) {
            let hidden_from = resource.active_in.iter().find(|entry| !seeing.contains(entry));
            if let Some(&entry) = hidden_from.filter(|_| !resource.wgsl_bindings.is_empty()) {
                return Some((resource, &edited.entry_points[entry]));
            }
        }
        None
    }
}
