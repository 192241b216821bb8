//! The one model of settings, which the manifest, `Builder` and the command line fill in.

mod manifest;
mod pattern;
mod rust;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;
use shaderx::compiler::driver::{CollectVec, GlslDialect, Job, MatrixOrder, Packing};
use shaderx::compiler::model::Stage;
use shaderx::compiler::{Diagnostic, Options, ResourceOptions, Target, WgslDialect};

pub use self::manifest::Manifest;
pub use self::pattern::{Patterns, normalize};
pub use self::value::Value;
use crate::{AttributeSettings, Vectors};

/// A package's settings, or those that it gives some of its shaders. `Builder` documents each.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    // For the package as a whole.
    pub folders: Vec<String>,
    pub exclude: Vec<String>,
    pub programs: BTreeMap<String, Vec<String>>,
    pub shaders: BTreeMap<String, Settings>,
    pub export: Option<String>,
    pub prebuilt: Option<String>,
    /// The texts that the build script made, by their paths.
    #[serde(skip)]
    pub sources: BTreeMap<String, String>,

    // For each file.
    pub include_dirs: Vec<String>,
    pub defines: BTreeMap<String, Value>,
    pub entry_points: BTreeMap<String, Stage>,
    pub time_limit: Option<u32>,
    pub matrix_order: Option<MatrixOrder>,
    pub packing: Option<Packing>,
    pub glsl: Option<GlslDialect>,
    pub opengl_depth: Option<bool>,

    // For each program.
    pub targets: Option<BTreeSet<Target>>,
    pub variants: BTreeMap<String, Vec<Value>>,
    pub only_variants: Vec<BTreeMap<String, Value>>,
    pub exclude_variants: Vec<BTreeMap<String, Value>>,
    pub wgsl_dialect: Option<WgslDialect>,
    pub flip_y: Option<bool>,
    pub immediates: Option<bool>,
    pub drop_point_size: Option<bool>,
    pub drop_precise: Option<bool>,
    pub framebuffer_fetch: Option<bool>,
    pub metallib: Option<bool>,
    pub debug_info: Option<bool>,
    pub argument_buffers: Option<BTreeSet<u32>>,
    pub resources: BTreeMap<String, ResourceOptions>,
    pub constants: BTreeMap<String, Value>,
    pub attributes: BTreeMap<String, AttributeSettings>,
    pub vertex_layout: Option<String>,
    pub types: BTreeMap<String, String>,
    pub derives: Vec<String>,
    pub vectors: Option<Vectors>,
}

impl Settings {
    /// Lays `other` over these. Tables are joined by key, and its include folders are searched first.
    pub fn merge(&mut self, other: &Self) {
        let other = other.clone();
        self.folders.extend(other.folders);
        self.exclude.extend(other.exclude);
        self.programs.extend(other.programs);
        for (pattern, settings) in other.shaders {
            self.shaders.entry(pattern).or_default().merge(&settings);
        }
        self.export = other.export.or(self.export.take());
        self.prebuilt = other.prebuilt.or(self.prebuilt.take());
        self.sources.extend(other.sources);

        self.include_dirs.splice(..0, other.include_dirs);
        self.defines.extend(other.defines);
        self.entry_points.extend(other.entry_points);
        self.time_limit = other.time_limit.or(self.time_limit);
        self.matrix_order = other.matrix_order.or(self.matrix_order);
        self.packing = other.packing.or(self.packing);
        self.glsl = other.glsl.or(self.glsl);
        self.opengl_depth = other.opengl_depth.or(self.opengl_depth);

        self.targets = other.targets.or(self.targets.take());
        self.variants.extend(other.variants);
        self.only_variants.extend(other.only_variants);
        self.exclude_variants.extend(other.exclude_variants);
        self.wgsl_dialect = other.wgsl_dialect.or(self.wgsl_dialect);
        self.flip_y = other.flip_y.or(self.flip_y);
        self.immediates = other.immediates.or(self.immediates);
        self.drop_point_size = other.drop_point_size.or(self.drop_point_size);
        self.drop_precise = other.drop_precise.or(self.drop_precise);
        self.framebuffer_fetch = other.framebuffer_fetch.or(self.framebuffer_fetch);
        self.metallib = other.metallib.or(self.metallib);
        self.debug_info = other.debug_info.or(self.debug_info);
        self.argument_buffers = other.argument_buffers.or(self.argument_buffers.take());
        self.resources.extend(other.resources);
        self.constants.extend(other.constants);
        self.attributes.extend(other.attributes);
        self.vertex_layout = other.vertex_layout.or(self.vertex_layout.take());
        self.types.extend(other.types);
        self.derives.extend(other.derives);
        self.vectors = other.vectors.or(self.vectors);
    }

    /// The keys that are set, of those that only the package as a whole can have.
    pub fn package_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("folders", !self.folders.is_empty()),
            ("exclude", !self.exclude.is_empty()),
            ("programs", !self.programs.is_empty()),
            ("shaders", !self.shaders.is_empty()),
            ("export", self.export.is_some()),
            ("prebuilt", self.prebuilt.is_some()),
            ("source", !self.sources.is_empty()),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key))
    }

    /// What these settings say to shaders, without what is about the package.
    pub fn for_shaders(&self) -> Self {
        let (folders, exclude, programs, shaders, export, prebuilt, sources) = Default::default();
        Self { folders, exclude, programs, shaders, export, prebuilt, sources, ..self.clone() }
    }

    pub fn job(&self, path: impl Into<PathBuf>) -> Job {
        let mut defines = BTreeMap::new();
        for (name, value) in &self.defines {
            if let Some(text) = value.as_macro() {
                defines.insert(name.clone(), text.to_owned());
            }
        }
        Job {
            include_dirs: self.include_dirs.iter().map(PathBuf::from).collect_vec(),
            defines,
            entry_points: self.entry_points.clone(),
            time_limit: self.time_limit,
            matrix_order: self.matrix_order.unwrap_or_default(),
            packing: self.packing.unwrap_or_default(),
            glsl: self.glsl.unwrap_or_default(),
            depth_from_zero: self.opengl_depth == Some(false),
            ..Job::new(path)
        }
    }

    pub fn options(&self) -> Result<Options, Diagnostic> {
        let mut options = Options::default();
        options.targets = self.targets.clone().unwrap_or(options.targets);
        options.wgsl_dialect = self.wgsl_dialect.unwrap_or(options.wgsl_dialect);
        options.flip_y = self.flip_y.unwrap_or(options.flip_y);
        options.immediates = self.immediates.unwrap_or(options.immediates);
        options.drop_point_size = self.drop_point_size.unwrap_or(options.drop_point_size);
        options.drop_precise = self.drop_precise.unwrap_or(options.drop_precise);
        options.debug_info = self.debug_info.unwrap_or(options.debug_info);
        options.framebuffer_fetch = self.framebuffer_fetch.unwrap_or(options.framebuffer_fetch);
        options.argument_buffers = self.argument_buffers.clone().unwrap_or(options.argument_buffers);
        options.resources = self.resources.clone();
        for (name, value) in &self.constants {
            let Some(number) = value.as_number() else {
                return Err(Diagnostic::new(format!("the constant `{name}` must be set to a number or a boolean")));
            };
            options.constants.insert(name.clone(), number);
        }
        if options.targets.is_empty() {
            return Err(
                Diagnostic::new("the setting `targets` is empty").help("list any of \"wgsl\", \"msl\" and \"spirv\"")
            );
        }
        Ok(options)
    }
}
