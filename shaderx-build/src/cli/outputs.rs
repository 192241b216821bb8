//! The files that `shaderx compile` writes for one shader. It replaces only those that it wrote itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use shaderx::compiler::driver::{Dependency, Digest};
use shaderx::compiler::model::{Descriptor, Interface, Program, Spirv, VertexFunctions, WgslFeature};
use shaderx::compiler::{Diagnostic, Location};
use shaderx::host::metal::CompileOptions;

use super::inputs::Input;
use crate::files;

/// Rises when a key of the reflection goes or changes its meaning, but not when one is added.
const REFLECTION_VERSION: u32 = 1;

/// The digest of each file beside the reflection, by its extension.
type Digests = BTreeMap<String, Digest>;

/// The contents of a `.json` file.
#[derive(Serialize)]
struct Reflection<'a> {
    version: u32,
    /// Which of the program's modules the file is.
    module: usize,
    wgsl_features: Option<&'a [WgslFeature]>,
    msl_version: Option<(u8, u8)>,
    msl_options: Option<CompileOptions>,
    msl_vertex_functions: Option<&'a [VertexFunctions]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vulkan: Option<Vulkan<'a>>,
    outputs: &'a Digests,
    #[serde(flatten)]
    interface: &'a Interface,
}

/// What the SPIR-V needs.
#[derive(Serialize)]
struct Vulkan<'a> {
    version: (u8, u8),
    extensions: &'a [&'static str],
    features: &'a [&'static str],
    descriptors: &'a [Descriptor],
}

/// What the reflection of an earlier run says that it wrote.
///
/// The first three keys must be there, even if null, so that a user's JSON file is not taken for a reflection.
#[derive(Default, Deserialize)]
struct Earlier {
    #[serde(rename = "entry_points")]
    _entry_points: IgnoredAny,
    #[serde(deserialize_with = "Option::deserialize")]
    wgsl_features: Option<IgnoredAny>,
    #[serde(deserialize_with = "Option::deserialize")]
    msl_version: Option<IgnoredAny>,
    outputs: Option<Digests>,
}

impl Earlier {
    fn read(path: &Path) -> Result<Self, Diagnostic> {
        match existing(path)? {
            Some(json) => serde_json::from_slice(&json).map_err(|_| not_ours(path)),
            None => Ok(Self::default()),
        }
    }

    fn wrote(&self, extension: &str, digest: Digest) -> bool {
        self.may_have_written(extension) && self.outputs.as_ref().is_none_or(|outputs| outputs[extension] == digest)
    }

    fn may_have_written(&self, extension: &str) -> bool {
        match (&self.outputs, extension) {
            (Some(outputs), _) => outputs.contains_key(extension),
            // The first release listed no outputs.
            (None, "wgsl") => self.wgsl_features.is_some(),
            (None, "metal") => self.msl_version.is_some(),
            (None, _) => false,
        }
    }
}

/// Adds the paths of the files that it writes to `written`, and returns why it did not write others.
pub fn write(program: &Program, module: usize, file: &Input, written: &mut Vec<PathBuf>) -> Vec<Diagnostic> {
    let reflection_path = file.output_with("json");
    let earlier = match Earlier::read(&reflection_path) {
        Ok(earlier) => earlier,
        Err(error) => return vec![error],
    };
    let code = &program.code[module];
    let (wgsl, msl, spirv) = (code.built_wgsl(), code.built_msl(), code.built_spirv());
    let spirv_bytes = spirv.map(Spirv::bytes);
    let contents = [
        ("wgsl", wgsl.map(|wgsl| wgsl.source.as_bytes())),
        ("metal", msl.map(|msl| msl.source.as_bytes())),
        ("metallib", msl.and_then(|msl| msl.library.as_deref())),
        ("spv", spirv_bytes.as_deref()),
    ];
    let (mut outputs, mut errors) = (Digests::new(), Vec::new());
    for (extension, contents) in contents {
        if contents.is_none() && !earlier.may_have_written(extension) {
            continue;
        }
        let path = file.output_with(extension);
        let old = match existing(&path) {
            Ok(old) => old,
            Err(error) => {
                errors.extend(contents.map(|_| error));
                continue;
            }
        };
        let [old, new] = [old.as_deref(), contents].map(|bytes| Dependency::on_bytes(&path, bytes).digest);
        let mut own = old.filter(|&old| earlier.wrote(extension, old));
        match contents {
            None => {}
            Some(_) if old.is_some() && own.is_none() && old != new => errors.push(not_ours(&path)),
            Some(contents) => match files::write(&path, contents) {
                Ok(()) => {
                    own = new;
                    written.push(path);
                }
                Err(error) => errors.push(error),
            },
        }
        outputs.extend(own.map(|digest| (extension.to_owned(), digest)));
    }

    let reflection = Reflection {
        version: REFLECTION_VERSION,
        module,
        wgsl_features: wgsl.map(|wgsl| &*wgsl.features),
        msl_version: msl.map(|msl| msl.version),
        msl_options: msl.map(|msl| msl.options),
        msl_vertex_functions: msl.map(|msl| &*msl.vertex_functions),
        vulkan: spirv.map(|it| Vulkan {
            version: it.vulkan_version,
            extensions: &it.extensions,
            features: &it.features,
            descriptors: &it.descriptors,
        }),
        outputs: &outputs,
        interface: &program.interface,
    };
    let json = serde_json::to_string_pretty(&reflection).map_err(|error| Diagnostic::new(error.to_string()));
    match json.and_then(|json| files::write(&reflection_path, (json + "\n").as_bytes())) {
        Ok(()) => written.push(reflection_path),
        Err(error) => errors.push(error),
    }
    errors
}

/// The contents of the file that an output would replace, if there is one.
///
/// # Errors
/// If it cannot be shaderx's own: a folder, a pipe, a device, a link that leads nowhere, or a file that cannot be read.
pub fn existing(path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    if !path.is_file() {
        return Err(not_ours(path));
    }
    fs::read(path).map(Some).map_err(|_| not_ours(path))
}

pub fn not_ours(path: &Path) -> Diagnostic {
    Diagnostic::new("an output would replace this file, which shaderx did not write, or not as it is now")
        .at(Location::in_file(path))
        .help("move or delete it, or write somewhere else")
}
