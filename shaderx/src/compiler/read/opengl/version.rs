//! A shader's version and extensions, and the macros that they define.

use super::is_listed;
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::read::preprocessor::{self, Files, Preprocessed, Token, spell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version {
    pub number: u32,
    pub profile: Profile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Profile {
    /// Desktop GLSL before 1.50 has no profiles.
    None,
    Core,
    Compatibility,
    Es,
}

/// The extensions of OpenGL ES and WebGL that need nothing beyond GLSL 4.60 and what `built_ins` adds.
const ES_EXTENSIONS: &str = "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth \
    GL_EXT_draw_buffers GL_NV_draw_buffers GL_EXT_shadow_samplers GL_OES_texture_3D GL_OES_EGL_image_external \
    GL_OES_EGL_image_external_essl3 GL_EXT_blend_func_extended GL_EXT_clip_cull_distance GL_ANGLE_clip_cull_distance \
    GL_EXT_conservative_depth GL_NV_shader_noperspective_interpolation GL_OES_sample_variables \
    GL_OES_shader_multisample_interpolation GL_EXT_shader_io_blocks GL_OES_shader_io_blocks GL_EXT_gpu_shader5 \
    GL_OES_gpu_shader5 GL_EXT_texture_cube_map_array GL_OES_texture_cube_map_array GL_EXT_texture_buffer \
    GL_OES_texture_buffer GL_OES_shader_image_atomic GL_EXT_separate_shader_objects \
    GL_EXT_shader_non_constant_global_initializers GL_EXT_shader_implicit_conversions";

/// The same for desktop OpenGL.
const DESKTOP_EXTENSIONS: &str = "GL_ARB_arrays_of_arrays GL_ARB_compatibility GL_ARB_compute_shader \
    GL_ARB_conservative_depth GL_ARB_derivative_control GL_ARB_draw_buffers GL_ARB_draw_instanced \
    GL_ARB_enhanced_layouts GL_ARB_explicit_attrib_location GL_ARB_explicit_uniform_location \
    GL_ARB_fragment_coord_conventions GL_ARB_gpu_shader5 GL_ARB_sample_shading GL_ARB_separate_shader_objects \
    GL_ARB_shader_atomic_counters GL_ARB_shader_bit_encoding GL_ARB_shader_image_load_store GL_ARB_shader_image_size \
    GL_ARB_shader_storage_buffer_object GL_ARB_shader_subroutine GL_ARB_shader_texture_lod \
    GL_ARB_shading_language_420pack GL_ARB_shading_language_include GL_ARB_shading_language_packing \
    GL_ARB_texture_cube_map_array GL_ARB_texture_gather GL_ARB_texture_multisample GL_ARB_texture_query_levels \
    GL_ARB_texture_rectangle GL_ARB_uniform_buffer_object GL_EXT_draw_instanced GL_EXT_gpu_shader4 \
    GL_EXT_texture_array";

impl Version {
    const DESKTOP_110: Self = Self { number: 110, profile: Profile::None };
    pub const ES_100: Self = Self { number: 100, profile: Profile::Es };

    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// Reads what follows `#version`.
    fn parse(operands: &[Token]) -> Option<Self> {
        let (number, profile) = operands.split_first()?;
        let number = number.text.parse().ok()?;
        let has_profiles = matches!(number, 150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460);
        let profile = match (number, spell(profile).as_str()) {
            (100, "") | (300 | 310 | 320, "es") => Profile::Es,
            (110 | 120 | 130 | 140, "") => Profile::None,
            (_, "" | "core") if has_profiles => Profile::Core,
            (_, "compatibility") if has_profiles => Profile::Compatibility,
            _ => return None,
        };
        Some(Self { number, profile })
    }

    /// The macros that are defined as 1.
    fn flags(self) -> Vec<&'static str> {
        let mut flags = if self.is_es() { ES_EXTENSIONS } else { DESKTOP_EXTENSIONS }.split(' ').collect_vec();
        match self.profile {
            Profile::None => {}
            Profile::Core => flags.push("GL_core_profile"),
            Profile::Compatibility => flags.push("GL_compatibility_profile"),
            Profile::Es => flags.push("GL_ES"),
        }
        if self.is_es() || self.number >= 130 {
            flags.push("GL_FRAGMENT_PRECISION_HIGH");
        }
        flags
    }

    fn preprocess(self, files: &mut Files<'_>) -> Result<Preprocessed, Diagnostic> {
        let number = self.number.to_string();
        let mut macros = vec![("__VERSION__", number.as_str()), ("__FILE__", "0")];
        macros.extend(self.flags().into_iter().map(|flag| (flag, "1")));
        preprocessor::preprocess(files, 0, &macros)
    }
}

/// Preprocesses the job's file with the macros of its version.
pub(super) fn preprocess(files: &mut Files<'_>) -> Result<(Version, Preprocessed), Diagnostic> {
    // Nearly always the first line tells. But the directive may be in an include, or under a condition.
    let stated = match files.lines(0)?.first().map(Vec::as_slice) {
        Some([hash, name, operands @ ..]) if hash.is("#") && name.is("version") => Version::parse(operands),
        _ => None,
    };
    let assumed = stated.unwrap_or(Version::DESKTOP_110);
    let preprocessed = assumed.preprocess(files)?;
    let version = version_of(files, &preprocessed)?;
    Ok((version, if version == assumed { preprocessed } else { version.preprocess(files)? }))
}

fn version_of(files: &Files<'_>, preprocessed: &Preprocessed) -> Result<Version, Diagnostic> {
    let mut directives = preprocessed.directives.iter().filter(|(_, words)| words[0].is("version"));
    let Some((next_token, words)) = directives.next() else {
        return Ok(if needs_es(preprocessed) { Version::ES_100 } else { Version::DESKTOP_110 });
    };
    let late = if *next_token > 0 { Some(words) } else { directives.next().map(|(_, words)| words) };
    if let Some(words) = late {
        return Err(files.error(words[0].at, "a shader has one `#version`, which comes before its code"));
    }
    Version::parse(&words[1..]).ok_or_else(|| {
        let error = files.error(words[0].at, format!("`#{}` is not a version of GLSL", spell(words)));
        error.help("write 110 to 150, 330 to 460, or for OpenGL ES 100, 300 es, 310 es or 320 es")
    })
}

/// Without `#version`, a shader is desktop 1.10 or ES 1.00. Only the second has precisions, and its extensions.
fn needs_es(preprocessed: &Preprocessed) -> bool {
    let is_precision =
        |pair: &[Token]| matches!(&*pair[0].text, "lowp" | "mediump" | "highp") && pair[1].is_identifier();
    preprocessed.tokens.windows(2).any(is_precision)
        || preprocessed.directives.iter().any(|(_, words)| names_extension(words, ES_EXTENSIONS))
}

fn names_extension(directive: &[Token], extensions: &str) -> bool {
    matches!(directive, [word, name, ..] if word.is("extension") && is_listed(extensions, &name.text))
}

/// Whether the compiler needs to see a directive.
pub(super) fn is_for_compiler(directive: &[Token], stage: Stage) -> bool {
    match &*directive[0].text {
        "extension" => {
            !["all", ES_EXTENSIONS, DESKTOP_EXTENSIONS].iter().any(|known| names_extension(directive, known))
        }
        "pragma" => stage == Stage::Vertex && directive.get(1).is_some_and(|word| word.is("STDGL")),
        _ => false,
    }
}
