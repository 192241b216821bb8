//! The settings, in code.

use std::collections::BTreeMap;
use std::path::Path;
use std::process;

use shaderx::compiler::driver::{CollectVec, Places};
use shaderx::compiler::model::Stage;
use shaderx::compiler::{ResourceOptions, Target};

use crate::package::{Package, Summary};
use crate::report::Format;
use crate::settings::{Settings, Value, normalize};
use crate::{AttributeSettings, GlslDialect, MatrixOrder, Packing, Report, Vectors, cargo};

/// Adds settings to those in `[package.metadata.shaderx]`, and builds.
///
/// Each method stands for the setting of that name. Paths are relative to the package root.
///
/// ```no_run
/// use shaderx_build::{Builder, Target};
///
/// Builder::new()
///     .targets([Target::Wgsl])
///     .define("MAX_LIGHTS", 8)
///     .shader("shaders/lit", |lit| lit.variant("SHADOWS", [false, true]))
///     .build();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is compiled until `build` is called"]
pub struct Builder(Settings);

impl Builder {
    /// A builder that adds nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles the shaders, as [`build`](crate::build) does.
    pub fn build(self) {
        if let Err(report) = self.try_build() {
            eprint!("{}", report.render(Format::Human { color: cargo::wants_color() }));
            process::exit(1);
        }
    }

    /// Like [`build`](Self::build), but leaves it to the caller to fail.
    ///
    /// # Errors
    /// If the settings or any shaders are wrong.
    pub fn try_build(self) -> Result<Summary, Report> {
        cargo::run_build_script(self.0)
    }

    /// Compiles the package at `root` into `out_dir`, outside a build script: this reads none of
    /// Cargo's variables, and so knows no libraries, and prints nothing.
    ///
    /// # Errors
    /// If the settings or any shaders are wrong.
    pub fn build_in(self, root: &Path, out_dir: &Path) -> Result<Summary, Report> {
        Package::open(Places { root: root.to_owned(), ..Places::default() }, self.0)?.build(out_dir, false)
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.0);
        self
    }

    /// Adds a folder to compile. Without any, it is `shaders`.
    pub fn folder(self, path: impl Into<String>) -> Self {
        self.with(|settings| settings.folders.push(path.into()))
    }

    /// Adds a file that the build script made, as if it lay at `path` in the package.
    ///
    /// `include_shader!`, includes and settings know it by that path, and its extension gives its language.
    pub fn source(self, path: impl AsRef<str>, text: impl Into<String>) -> Self {
        self.with(|settings| settings.sources.extend([(normalize(path.as_ref()), text.into())]))
    }

    /// Leaves out the files, programs and folders that match.
    pub fn exclude(self, pattern: impl Into<String>) -> Self {
        self.with(|settings| settings.exclude.push(pattern.into()))
    }

    /// Makes one program of files that have different stems.
    pub fn program(self, name: impl Into<String>, files: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|settings| settings.programs.extend([(name.into(), files.into_iter().map(Into::into).collect_vec())]))
    }

    /// Sets something only for the files, programs and folders that match.
    pub fn shader(self, pattern: impl Into<String>, configure: impl FnOnce(Self) -> Self) -> Self {
        self.with(|settings| settings.shaders.entry(pattern.into()).or_default().merge(&configure(Self::new()).0))
    }

    /// Lets dependent packages include the files in this folder as `<package-name/file>`.
    pub fn export(self, folder: impl Into<String>) -> Self {
        self.with(|settings| settings.export = Some(folder.into()))
    }

    /// Takes compiled shaders from this folder, so that building needs no outside compiler.
    pub fn prebuilt(self, folder: impl Into<String>) -> Self {
        self.with(|settings| settings.prebuilt = Some(folder.into()))
    }

    /// Chooses the languages to write. The default is WGSL and Metal.
    pub fn targets(self, targets: impl IntoIterator<Item = Target>) -> Self {
        self.with(|settings| settings.targets = Some(targets.into_iter().collect()))
    }

    /// Adds a folder that `#include` and `import` look in.
    pub fn include_dir(self, path: impl Into<String>) -> Self {
        self.with(|settings| settings.include_dirs.push(path.into()))
    }

    /// Defines a preprocessor macro. `true` is 1, and `false` leaves it undefined.
    pub fn define(self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.with(|settings| settings.defines.extend([(name.into(), value.into())]))
    }

    /// Compiles a variant for each value of a macro: `[false, true]`, numbers or names.
    pub fn variant(self, name: impl Into<String>, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.with(|settings| {
            settings.variants.extend([(name.into(), values.into_iter().map(Into::into).collect_vec())])
        })
    }

    /// Adds a variant to the list of the only ones to compile. A macro that it does not name has its first value.
    pub fn only_variant(self, values: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>) -> Self {
        self.with(|settings| settings.only_variants.push(table(values)))
    }

    /// Leaves out the variants in which these macros have these values.
    pub fn exclude_variant(self, values: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>) -> Self {
        self.with(|settings| settings.exclude_variants.push(table(values)))
    }

    /// Names an entry point of an HLSL or Slang file.
    pub fn entry_point(self, function: impl Into<String>, stage: Stage) -> Self {
        self.with(|settings| settings.entry_points.extend([(function.into(), stage)]))
    }

    /// Sets how many seconds an outside compiler may spend on one shader.
    pub fn time_limit(self, seconds: u32) -> Self {
        self.with(|settings| settings.time_limit = Some(seconds))
    }

    /// Chooses whose rules and limits WGSL must keep: the browsers', which is the default, or native wgpu's.
    pub fn wgsl_dialect(self, dialect: crate::WgslDialect) -> Self {
        self.with(|settings| settings.wgsl_dialect = Some(dialect))
    }

    /// Sets how HLSL and Slang store a matrix that does not say.
    pub fn matrix_order(self, order: MatrixOrder) -> Self {
        self.with(|settings| settings.matrix_order = Some(order))
    }

    /// Sets the rules by which HLSL and Slang place the members of a buffer.
    pub fn packing(self, packing: Packing) -> Self {
        self.with(|settings| settings.packing = Some(packing))
    }

    /// Says which API the GLSL is written for: Vulkan, which is the default, or OpenGL.
    pub fn glsl(self, dialect: GlslDialect) -> Self {
        self.with(|settings| settings.glsl = Some(dialect))
    }

    /// Says whether the clip-space depth of OpenGL's GLSL runs from -1, which is the default, or else from 0.
    pub fn opengl_depth(self, on: bool) -> Self {
        self.with(|settings| settings.opengl_depth = Some(on))
    }

    /// Also runs Apple's compiler on the Metal code, when the target is Apple's.
    pub fn metallib(self, on: bool) -> Self {
        self.with(|settings| settings.metallib = Some(on))
    }

    /// Says in the code which line of the source each statement comes from, for GPU debuggers.
    pub fn debug_info(self, on: bool) -> Self {
        self.with(|settings| settings.debug_info = Some(on))
    }

    /// Negates clip-space Y.
    pub fn flip_y(self, on: bool) -> Self {
        self.with(|settings| settings.flip_y = Some(on))
    }

    /// Makes push constants WGSL immediates instead of a uniform buffer.
    pub fn immediates(self, on: bool) -> Self {
        self.with(|settings| settings.immediates = Some(on))
    }

    /// Drops a point size for WGSL, whose points are one pixel, instead of refusing it.
    pub fn drop_point_size(self, on: bool) -> Self {
        self.with(|settings| settings.drop_point_size = Some(on))
    }

    /// Lets compilers rearrange `precise` arithmetic, which is faster than keeping it as written.
    pub fn drop_precise(self, on: bool) -> Self {
        self.with(|settings| settings.drop_precise = Some(on))
    }

    /// Reads subpass inputs from the colour attachments on Metal instead of from textures.
    pub fn framebuffer_fetch(self, on: bool) -> Self {
        self.with(|settings| settings.framebuffer_fetch = Some(on))
    }

    /// Chooses the descriptor sets that become Metal argument buffers.
    pub fn argument_buffers(self, sets: impl IntoIterator<Item = u32>) -> Self {
        self.with(|settings| settings.argument_buffers = Some(sets.into_iter().collect()))
    }

    /// Says what the shader cannot about the resource of this name.
    pub fn resource(self, name: impl Into<String>, options: ResourceOptions) -> Self {
        self.with(|settings| settings.resources.extend([(name.into(), options)]))
    }

    /// Gives a specialization constant, by name or id, a new default.
    pub fn constant(self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.with(|settings| settings.constants.extend([(name.into(), value.into())]))
    }

    /// Says how the host stores the vertex attribute of this name.
    pub fn attribute(self, name: impl Into<String>, storage: AttributeSettings) -> Self {
        self.with(|settings| settings.attributes.extend([(name.into(), storage)]))
    }

    /// Reads vertices from the buffers of another program, whose attributes include these shaders' own.
    pub fn vertex_layout(self, program: impl Into<String>) -> Self {
        self.with(|settings| settings.vertex_layout = Some(program.into()))
    }

    /// Uses the Rust type at `path` in place of the generated struct `name`. This is the setting `types`.
    pub fn rust_type(self, name: impl Into<String>, path: impl Into<String>) -> Self {
        self.with(|settings| settings.types.extend([(name.into(), path.into())]))
    }

    /// Adds a derive macro, by its path, to the generated structs.
    pub fn derive(self, path: impl Into<String>) -> Self {
        self.with(|settings| settings.derives.push(path.into()))
    }

    /// Chooses the Rust types of the vectors in generated structs.
    pub fn vectors(self, vectors: Vectors) -> Self {
        self.with(|settings| settings.vectors = Some(vectors))
    }
}

fn table(values: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>) -> BTreeMap<String, Value> {
    values.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}
