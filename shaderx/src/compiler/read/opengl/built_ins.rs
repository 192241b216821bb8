//! The built-in variables, types and functions that Vulkan lacks or calls otherwise.
//!
//! ```text
//! before: gl_FragColor = texture2D(image, uv);
//! after:  layout(location = 0) out vec4 shaderx_name_gl_FragColor;
//!         shaderx_name_gl_FragColor = texture(image, uv);
//! ```

use rustc_hash::FxHashMap;

use super::names::PREFIX;
use super::outline::Outline;
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Stage;
use crate::compiler::read::preprocessor::{Edits, Position, Token, tokens_at};

/// The blocks that the host fills with what OpenGL knows by itself.
pub(super) const RENDER_TARGET: &str = "shaderx_name_RenderTarget";
pub(super) const DEPTH_RANGE: &str = "shaderx_name_DepthRange";

/// The names that a mention declares, and their declaration with `$` for the name. Each uses only those before it.
const IN_ANY_STAGE: &[(&str, &str)] = &[
    ("gl_MaxLights gl_MaxClipPlanes gl_MaxTextureCoords gl_MaxTextureUnits", "const int $ = 8;"),
    ("gl_MaxDualSourceDrawBuffersEXT", "const int $ = 1;"),
    ("gl_DepthRangeParameters", "struct $ { float near; float far; float diff; };"),
    (
        "gl_DepthRange",
        "layout(binding = 996, std140) uniform shaderx_name_DepthRange { float near; float far; } shaderx_name_depth_range;
        gl_DepthRangeParameters $() {
            return gl_DepthRangeParameters(shaderx_name_depth_range.near, shaderx_name_depth_range.far,
                shaderx_name_depth_range.far - shaderx_name_depth_range.near);
        }",
    ),
    (
        "gl_ModelViewMatrix gl_ModelViewMatrixInverse gl_ModelViewMatrixTranspose gl_ModelViewMatrixInverseTranspose \
        gl_ProjectionMatrix gl_ProjectionMatrixInverse gl_ProjectionMatrixTranspose gl_ProjectionMatrixInverseTranspose \
        gl_ModelViewProjectionMatrix gl_ModelViewProjectionMatrixInverse gl_ModelViewProjectionMatrixTranspose \
        gl_ModelViewProjectionMatrixInverseTranspose",
        "uniform mat4 $ = mat4(1.0);",
    ),
    (
        "gl_TextureMatrix gl_TextureMatrixInverse gl_TextureMatrixTranspose gl_TextureMatrixInverseTranspose",
        "uniform mat4 $[8] = mat4[](mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0));",
    ),
    ("gl_NormalMatrix", "uniform mat3 $ = mat3(1.0);"),
    ("gl_NormalScale", "uniform float $ = 1.0;"),
    (
        "gl_ClipPlane gl_TextureEnvColor gl_EyePlaneS gl_EyePlaneT gl_EyePlaneR gl_EyePlaneQ gl_ObjectPlaneS \
        gl_ObjectPlaneT gl_ObjectPlaneR gl_ObjectPlaneQ",
        "uniform vec4 $[8];",
    ),
    (
        "gl_PointParameters",
        "struct $ { float size, sizeMin, sizeMax, fadeThresholdSize, distanceConstantAttenuation,
            distanceLinearAttenuation, distanceQuadraticAttenuation; };",
    ),
    ("gl_Point", "uniform gl_PointParameters $;"),
    ("gl_MaterialParameters", "struct $ { vec4 emission, ambient, diffuse, specular; float shininess; };"),
    ("gl_FrontMaterial gl_BackMaterial", "uniform gl_MaterialParameters $;"),
    (
        "gl_LightSourceParameters",
        "struct $ { vec4 ambient, diffuse, specular, position, halfVector; vec3 spotDirection; float spotExponent,
            spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation; };",
    ),
    ("gl_LightSource", "uniform gl_LightSourceParameters $[8];"),
    ("gl_LightModelParameters", "struct $ { vec4 ambient; };"),
    ("gl_LightModel", "uniform gl_LightModelParameters $;"),
    ("gl_LightModelProducts", "struct $ { vec4 sceneColor; };"),
    ("gl_FrontLightModelProduct gl_BackLightModelProduct", "uniform gl_LightModelProducts $;"),
    ("gl_LightProducts", "struct $ { vec4 ambient, diffuse, specular; };"),
    ("gl_FrontLightProduct gl_BackLightProduct", "uniform gl_LightProducts $[8];"),
    ("gl_FogParameters", "struct $ { vec4 color; float density, start, end, scale; };"),
    ("gl_Fog", "uniform gl_FogParameters $;"),
    ("gl_TexCoord", "varying vec4 $[];"),
    ("gl_FogFragCoord", "varying float $;"),
    ("gl_FrontColor gl_FrontSecondaryColor", "varying vec4 $;"),
];

const IN_VERTEX_STAGE: &[(&str, &str)] = &[
    ("gl_Vertex", "in vec4 $;"),
    ("gl_Normal", "in vec3 $;"),
    (
        "gl_Color gl_SecondaryColor gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2 gl_MultiTexCoord3 \
        gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 gl_MultiTexCoord7",
        "in vec4 $;",
    ),
    ("gl_FogCoord", "in float $;"),
    // These count only with two-sided lighting and with clip planes, which are off unless the host turns them on.
    ("gl_BackColor gl_BackSecondaryColor gl_ClipVertex", "vec4 $;"),
    ("ftransform", "vec4 $() { return gl_ModelViewProjectionMatrix * gl_Vertex; }"),
];

const IN_FRAGMENT_STAGE: &[(&str, &str)] = &[
    ("gl_FragColor", "layout(location = 0) out vec4 $;"),
    ("gl_FragData", "layout(location = 0) out vec4 $[8];"),
    ("gl_SecondaryFragColorEXT", "layout(location = 0, index = 1) out vec4 $;"),
    ("gl_SecondaryFragDataEXT", "layout(location = 0, index = 1) out vec4 $[1];"),
];

const RENDER_TARGET_BLOCK: &str =
    "layout(binding = 997, std140) uniform shaderx_name_RenderTarget { float height; } shaderx_name_render_target;";

/// Declares the built-ins that the tokens mention, as the user might have. Each gets the line of its first mention.
pub(super) fn declare(mut tokens: Vec<Token>, stage: Stage) -> Vec<Token> {
    let in_stage = match stage {
        Stage::Vertex => IN_VERTEX_STAGE,
        Stage::Fragment => IN_FRAGMENT_STAGE,
        _ => &[],
    };
    let mut mentions = Mentions::default();
    mentions.add(&mut tokens, stage);
    let mut parts = vec![tokens];
    for (names, template) in IN_ANY_STAGE.iter().chain(in_stage).rev() {
        for name in names.rsplit(' ') {
            let Some(mention) = mentions.0.get_mut(name) else { continue };
            mention.is_ours = true;
            if mention.is_declared {
                continue;
            }
            // The compiler finds the length of an array from its highest index, if all are numbers.
            let unsized_array = if mention.has_computed_index { "$[8];" } else { "$[];" };
            let mut declaration = tokens_at(&template.replace("$[];", unsized_array).replace('$', name), mention.at);
            mentions.add(&mut declaration, stage);
            parts.push(declaration);
        }
    }
    if let Some(mention) = mentions.0.get("gl_FragCoord") {
        parts.push(tokens_at(RENDER_TARGET_BLOCK, mention.at));
    }

    let mut tokens = parts.into_iter().rev().flatten().collect_vec();
    for token in &mut tokens {
        if is_candidate(token) && mentions.0[&*token.text].is_ours {
            token.text = format!("{PREFIX}{}", token.text).into();
        }
    }
    tokens
}

fn is_candidate(token: &Token) -> bool {
    matches!(token.text.as_bytes(), [b'g', b'l', b'_', ..] | b"ftransform")
}

#[derive(Default)]
struct Mentions(FxHashMap<String, Mention>);

struct Mention {
    at: Position,
    /// The shader declares it again, to give it a length or a qualifier.
    is_declared: bool,
    has_computed_index: bool,
    /// The compiler does not know it.
    is_ours: bool,
}

impl Mentions {
    fn add(&mut self, tokens: &mut [Token], stage: Stage) {
        for index in 0..tokens.len() {
            if !is_candidate(&tokens[index]) {
                continue;
            }
            // Varyings meet by name, so these two take the names that the vertex stage has for them.
            if stage == Stage::Fragment && matches!(&*tokens[index].text, "gl_Color" | "gl_SecondaryColor") {
                tokens[index].text = tokens[index].text.replace("gl_", "gl_Front").into();
            }
            let new = Mention { at: tokens[index].at, is_declared: false, has_computed_index: false, is_ours: false };
            let mention = self.0.entry(tokens[index].text.to_string()).or_insert(new);
            mention.is_declared |= index > 0 && matches!(&*tokens[index - 1].text, "vec4" | "float");
            mention.has_computed_index |=
                !matches!(&tokens[index + 1..], [_, number, close, ..] if number.is_number() && close.is("]"));
        }
    }
}

/// Puts Vulkan's names in the place of OpenGL's.
pub(super) fn respell(outline: &Outline, stage: Stage) -> Edits {
    let mut edits = Edits::default();
    for (index, token) in outline.tokens.iter().enumerate().filter(|(_, token)| token.is_identifier()) {
        let is_call = outline.is_call(index);
        let replacement = match &*token.text {
            "gl_VertexID" => "gl_VertexIndex",
            "gl_InstanceID" | "gl_InstanceIDARB" | "gl_InstanceIDEXT" if stage == Stage::Vertex => {
                "(gl_InstanceIndex - gl_BaseInstance)"
            }
            "gl_FragDepthEXT" => "gl_FragDepth",
            "shaderx_name_gl_DepthRange" if !is_call => "shaderx_name_gl_DepthRange()",
            "samplerExternalOES" => "sampler2D",
            // The language has defined these as zero since 4.40.
            name @ ("noise1" | "noise2" | "noise3" | "noise4") if is_call => {
                let ty = name.replace("noise1", "float").replace("noise", "vec");
                edits.insert_after(outline.inside(index + 1).end, &format!(", {ty}(0.0))"));
                "("
            }
            name if is_call => {
                let Some(newer) = newer_texture_function(name) else { continue };
                // A comparison's result is a luminance, except under ES's extension.
                if name.starts_with("shadow") && !name.ends_with("EXT") {
                    edits.insert_before(index, "vec2(");
                    edits.insert_after(outline.inside(index + 1).end, ", 1.0).xxxy");
                }
                edits.replace_one(index, &newer);
                continue;
            }
            _ => continue,
        };
        edits.replace_one(index, replacement);
    }
    edits
}

pub(super) fn is_older_texture_function(name: &str) -> bool {
    newer_texture_function(name).is_some()
}

/// The older functions have the texture's shape in their name, as `texture2DProjLodEXT` has for `textureProjLod`.
fn newer_texture_function(name: &str) -> Option<String> {
    const VERBS: [(&str, &str); 4] =
        [("textureSize", "textureSize"), ("texelFetch", "texelFetch"), ("texture", "texture"), ("shadow", "texture")];
    let (verb, rest) = VERBS.iter().find_map(|(older, newer)| Some((newer, name.strip_prefix(older)?)))?;
    let shapes = ["1DArray", "2DArray", "2DRect", "1D", "2D", "3D", "Cube"];
    let rest = shapes.iter().find_map(|shape| rest.strip_prefix(shape))?;
    let manner = rest.strip_suffix("EXT").or(rest.strip_suffix("ARB")).unwrap_or(rest);
    let unknown =
        ["Proj", "Lod", "Grad", "Offset"].iter().fold(manner, |rest, part| rest.strip_prefix(part).unwrap_or(rest));
    unknown.is_empty().then(|| format!("{verb}{manner}"))
}
