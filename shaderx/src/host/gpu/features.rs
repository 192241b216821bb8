//! The optional features that a program needs of a device.

use super::wgpu::{Features, TextureFormat, TextureFormatFeatureFlags};
use crate::host::{Access, Binding, BindingKind, Program, Stages};

/// There wgpu hands each feature to the browser, which fails on those that only native wgpu has.
const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");

impl Program {
    /// The features that a device needs for this program.
    ///
    /// # Panics
    /// If the shader uses an extension that this release of wgpu does not have.
    pub fn required_features(&self) -> Features {
        let mut features = Features::empty();
        for name in self.needs().iter().flat_map(|needs| needs.wgpu_features) {
            let Some(feature) = Features::from_name(name) else {
                panic!("`{}` needs `Features::{name}`, which this release of wgpu does not have", self.label)
            };
            features |= feature;
        }
        for binding in self.sets().iter().flat_map(|set| set.bindings) {
            features |= binding_features(binding, IS_IN_BROWSER);
        }
        features
    }
}

fn binding_features(binding: &Binding, is_in_browser: bool) -> Features {
    let (is_writable, mut features) = match binding.kind {
        BindingKind::StorageBuffer { read_only, .. } => (!read_only, Features::empty()),
        BindingKind::StorageTexture { format, access, .. } => {
            (access != Access::Read, storage_format_features(format.to_wgpu(), access, is_in_browser))
        }
        BindingKind::AtomicTexture { format, .. } => {
            (true, storage_format_features(format.to_wgpu(), Access::ReadWrite, is_in_browser))
        }
        BindingKind::ExternalTexture if !is_in_browser => (false, Features::EXTERNAL_TEXTURE),
        _ => (false, Features::empty()),
    };
    if is_writable && binding.visibility.contains(Stages::VERTEX) {
        features |= Features::VERTEX_WRITABLE_STORAGE;
    }
    features
}

fn storage_format_features(format: TextureFormat, access: Access, is_in_browser: bool) -> Features {
    let mut features = Features::empty();
    features.set(Features::BGRA8UNORM_STORAGE, format == TextureFormat::Bgra8Unorm);
    // A browser has tiers of formats instead, for which wgpu has no flags.
    if is_in_browser {
        return features;
    }
    let needed = match access {
        Access::Read => TextureFormatFeatureFlags::STORAGE_READ_ONLY,
        Access::Write => TextureFormatFeatureFlags::STORAGE_WRITE_ONLY,
        Access::ReadWrite => TextureFormatFeatureFlags::STORAGE_READ_WRITE,
    };
    features |= format.required_features();
    let is_guaranteed = format.guaranteed_format_features(features).flags.contains(needed);
    features.set(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES, !is_guaranteed);
    features
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::{Dimension, StorageFormat};

    #[test]
    fn a_browser_is_asked_only_for_what_webgpu_has() {
        let mut kinds = vec![BindingKind::ExternalTexture];
        for &format in StorageFormat::ALL {
            for access in [Access::Read, Access::Write, Access::ReadWrite] {
                kinds.push(BindingKind::StorageTexture { dimension: Dimension::D2, format, access });
            }
        }
        let all = |is_in_browser| {
            let each =
                kinds.iter().map(|&kind| binding_features(&Binding::new("", 0, Stages::COMPUTE, kind), is_in_browser));
            each.fold(Features::empty(), Features::union)
        };
        assert_eq!(all(true), Features::BGRA8UNORM_STORAGE);
        assert!(all(false).contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES));
    }
}
