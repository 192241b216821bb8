//! Gives variables the values that their version promises.
//!
//! ```text
//! before: vec3 sum;                       const mat3 back = inverse(turn);
//! after:  vec3 sum, shaderx_zero_7 = sum;       mat3 back = inverse(turn);
//! ```
//!
//! WebGL starts every variable as zero. GLSL cannot write the zero of any type, so `apply` turns each
//! such copy into a store of it.

use super::is_listed;
use super::names::as_written;
use super::outline::{Declaration, Kind, Outline, Place};
use super::version::Version;
use crate::compiler::read::glsl_constants;
use crate::compiler::read::preprocessor::Edits;

pub(super) const ZERO_PREFIX: &str = "shaderx_zero_";

/// The functions that make a constant of constants, and that some releases of the compiler do not evaluate.
const NOT_EVALUATED: &str = "transpose inverse determinant matrixCompMult sinh cosh tanh asinh acosh atanh fma ldexp \
    floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat packHalf2x16 unpackHalf2x16 packUnorm2x16 \
    unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 bitCount \
    findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse";

pub(super) fn respell(outline: &Outline, version: Version) -> Edits {
    let mut edits = Edits::default();
    respell_constants(outline, &mut edits);
    // A shader without `#version` may be WebGL's without showing it.
    if version.is_es() || version.number == 110 {
        for declaration in &outline.declarations {
            start_as_zero(outline, declaration, &mut edits);
        }
    }
    edits
}

fn start_as_zero(outline: &Outline, declaration: &Declaration, edits: &mut Edits) {
    let is_plain = |token| matches!(outline.text(token), "lowp" | "mediump" | "highp" | "precise");
    for declarator in declaration.declarators.iter().filter(|declarator| declarator.initializer.is_none()) {
        // Its uses give such an array its length, and it is not WebGL's.
        if outline.dimensions(declaration, declarator).contains("[]") {
            continue;
        }
        let copy = |dimensions: String| {
            format!("{ZERO_PREFIX}{}{dimensions} = {}", declarator.name, outline.text(declarator.name))
        };
        match (declaration.kind, declaration.place) {
            (Kind::Variables | Kind::Struct, Place::Global | Place::Local)
                if declaration.qualifiers.clone().all(is_plain) =>
            {
                edits.insert_after(
                    declarator.end - 1,
                    &format!(", {}", copy(outline.spell(declarator.dimensions.clone()))),
                );
            }
            (Kind::Variables, Place::Parameter(function)) if outline.qualifier(declaration, &["out"]).is_some() => {
                if let Kind::Function { body: Some(brace) } = outline.declarations[function].kind {
                    let copy = copy(outline.dimensions(declaration, declarator));
                    edits.insert_after(brace, &format!("{} {copy};", outline.text(declaration.type_name)));
                }
            }
            _ => {}
        }
    }
}

/// Makes variables of the global constants that the compiler would refuse, and asks it for the values of the others.
fn respell_constants(outline: &Outline, edits: &mut Edits) {
    let mut variables: Vec<&str> = Vec::new();
    for (_, declaration) in outline.globals().filter(|(_, declaration)| !declaration.is_function()) {
        let Some(qualifier) = outline.qualifier(declaration, &["const"]) else { continue };
        let is_unknown = |token: usize| match outline.text(token) {
            name if outline.is_call(token) => is_listed(NOT_EVALUATED, name),
            name => variables.contains(&name) && outline.text_before(token) != ".",
        };
        if declaration.declarators.iter().filter_map(|own| own.initializer.clone()).flatten().any(is_unknown) {
            edits.replace_one(qualifier, "");
            variables.extend(declaration.declarators.iter().map(|declarator| outline.text(declarator.name)));
        } else if declaration.kind == Kind::Variables {
            add_probes(outline, declaration, edits);
        }
    }
}

/// Copies each constant to a variable, from which [`glsl_constants::take`] gets its value for the host.
fn add_probes(outline: &Outline, declaration: &Declaration, edits: &mut Edits) {
    for declarator in &declaration.declarators {
        let (ty, name) = (outline.text(declaration.type_name), outline.text(declarator.name));
        let (own_name, dimensions) = (as_written(name), outline.dimensions(declaration, declarator));
        if !own_name.starts_with("gl_") {
            edits.insert_after(
                declaration.last,
                &format!("{ty} {}{own_name}{dimensions} = {name};", glsl_constants::PREFIX),
            );
        }
    }
}
