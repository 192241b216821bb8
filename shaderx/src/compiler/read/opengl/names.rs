//! Keeps the user's names from meaning what they do in GLSL 4.60 and in Vulkan.
//!
//! ```text
//! before: float round(float sample);
//! after:  float shaderx_name_round(float shaderx_name_sample);
//! ```
//!
//! The prefix is taken off again in messages and in the IR, so it does no harm to a name that needs none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::built_ins::is_older_texture_function;
use super::interface::{BLOCK_PREFIX, INITIAL_PREFIX};
use super::is_listed;
use super::outline::{Kind, Outline};
use super::version::Version;
use crate::compiler::read::preprocessor::Edits;

pub(super) const PREFIX: &str = "shaderx_name_";

/// What GLSL 1.10 or ES 1.00 allows as a name, and the compiler does not.
const LATER_KEYWORDS: &str = "active atomic_uint buffer case centroid coherent common demote filter flat highp invariant \
    layout lowp mediump nonuniformEXT noperspective partition patch precise precision readonly resource restrict \
    row_major sample shared smooth subroutine superp uint volatile writeonly VULKAN";

/// How the later types start. The functions that `built_ins` puts in the place of older ones start so too.
const LATER_FAMILIES: &str = "mat2x mat3x mat4x dmat uvec dvec sampler isampler usampler image iimage uimage texture \
    itexture utexture texelFetch subpassInput isubpassInput usubpassInput";

/// The built-in functions of ES 1.00, but for those on textures. Only that version lets a user overload one.
const OVERLOADABLE: &str = "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign \
    floor ceil fract mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect \
    refract matrixCompMult lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not";

/// A text with the user's own names.
pub(crate) fn as_written(text: &str) -> String {
    text.replace(BLOCK_PREFIX, "").replace(INITIAL_PREFIX, "").replace(PREFIX, "")
}

pub(super) fn protect(outline: &Outline, version: Version) -> Edits {
    let mut edits = Edits::default();
    let (mut types, mut variables) = (FxHashSet::default(), FxHashSet::default());
    // By a function's name and its number of parameters: where the first is declared, and whether any hides built-ins.
    let mut functions = FxHashMap::default();
    let mut unnamed = 0;
    for (index, declaration) in outline.declarations.iter().enumerate() {
        let type_name = outline.text(declaration.type_name);
        if matches!(declaration.kind, Kind::Struct | Kind::Block) && is_reserved(type_name) {
            types.insert(type_name);
        }
        // A struct needs a name once its variables are declared apart from it.
        if type_name == "struct" {
            edits.insert_after(declaration.type_name, &format!("{PREFIX}Struct{unnamed}"));
            unnamed += 1;
        }
        for declarator in &declaration.declarators {
            let name = outline.text(declarator.name);
            if declaration.is_function() {
                let key = (name, argument_count(outline, declarator.name));
                let (_, hides) = functions.entry(key).or_insert((declarator.name, false));
                *hides |= hides_built_ins(outline, index, version);
            } else if is_reserved(name) {
                variables.insert(name);
            }
        }
    }

    for (index, token) in outline.tokens.iter().enumerate().filter(|(_, token)| token.is_identifier()) {
        let name = &*token.text;
        let is_users = if outline.is_call(index) {
            functions
                .get(&(name, argument_count(outline, index)))
                .is_some_and(|&(first, hides)| hides && first <= index)
        } else {
            variables.contains(name)
        };
        if (is_users || types.contains(name)) && !outline.is_layout_id(index) {
            edits.replace_one(index, &format!("{PREFIX}{name}"));
        }
    }
    edits
}

fn is_reserved(name: &str) -> bool {
    is_listed(LATER_KEYWORDS, name) || LATER_FAMILIES.split(' ').any(|family| name.starts_with(family))
}

/// Whether calls of a function's name, with as many arguments as it has, mean none of the built-in functions.
///
/// The language hides those with any number, but many drivers do not, and shaders rely on that.
fn hides_built_ins(outline: &Outline, function: usize, version: Version) -> bool {
    let name = outline.text(outline.declarations[function].declarators[0].name);
    if name == "main" || name.starts_with(PREFIX) {
        return false;
    }
    if version == Version::ES_100 {
        return !is_listed(OVERLOADABLE, name) && !is_older_texture_function(name);
    }
    // No built-in function takes a struct.
    let mut parameters = outline.parts(function);
    is_reserved(name) || !parameters.any(|own| outline.struct_named(outline.text(own.type_name)).is_some())
}

fn argument_count(outline: &Outline, name: usize) -> usize {
    let arguments = outline.inside(name + 1);
    if arguments.is_empty() || outline.text(arguments.start) == "void" {
        return 0;
    }
    1 + outline.outermost(arguments).into_iter().filter(|&token| outline.text(token) == ",").count()
}
