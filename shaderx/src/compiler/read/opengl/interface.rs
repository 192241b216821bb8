//! Declares a stage's inputs, outputs and uniforms as Vulkan does, and notes which of them have no number.
//!
//! ```text
//! before: varying vec2 uv;   uniform float gain = 2.0;
//! after:  in vec2 uv;        float shaderx_initial_gain = 2.0;   uniform shaderx_uniform_gain { float gain; };
//! ```
//!
//! A block without a name of its own leaves its member in the global scope, so no use of a uniform changes.

use super::outline::{Declaration, Declarator, Kind, Outline};
use super::{Source, Variable};
use crate::compiler::Diagnostic;
use crate::compiler::input::FragCoordLayout;
use crate::compiler::model::Stage;
use crate::compiler::read::preprocessor::Edits;

/// How the name of a loose uniform's block starts, and that of the variable with its initial value.
pub(super) const BLOCK_PREFIX: &str = "shaderx_uniform_";
pub(super) const INITIAL_PREFIX: &str = "shaderx_initial_";

#[derive(Default)]
pub(super) struct Interface {
    pub variables: Vec<Variable>,
    pub frag_coord: FragCoordLayout,
}

pub(super) fn respell(source: &Source<'_, '_>, stage: Stage, edits: &mut Edits) -> Result<Interface, Diagnostic> {
    let outline = &source.outline;
    respell_qualifiers(outline, stage, edits);
    let mut interface = Interface::default();
    for (index, declaration) in outline.globals() {
        let storage = ["uniform", "buffer", "in", "out", "attribute", "varying"];
        let Some(storage) = outline.qualifier(declaration, &storage) else { continue };
        if let Some(id) = outline.layout_id(declaration, "set").or(outline.layout_id(declaration, "push_constant")) {
            let error = source.error(id, format!("OpenGL has no layout qualifier `{}`", outline.text(id)));
            return Err(error.help("remove it, or give this shader the setting `glsl = \"vulkan\"`"));
        }
        let has = |id: &str| outline.layout_id(declaration, id).is_some();
        let is_resource = matches!(outline.text(storage), "uniform" | "buffer");
        let is_numbered = has(if is_resource { "binding" } else { "location" });

        if declaration.kind == Kind::Block {
            let mut members = outline.parts(index);
            let is_numbered = is_numbered || members.any(|member| outline.layout_id(member, "location").is_some());
            interface.add(outline.text(declaration.type_name), is_numbered);
        } else if outline.text(storage) == "uniform" && !outline.is_opaque(declaration) {
            put_in_blocks(outline, declaration, edits);
            for declarator in &declaration.declarators {
                interface.add(&format!("{BLOCK_PREFIX}{}", outline.text(declarator.name)), false);
            }
        } else if matches!(&declaration.declarators[..], [only] if outline.text(only.name) == "gl_FragCoord") {
            interface.frag_coord = FragCoordLayout {
                starts_at_top: has("origin_upper_left"),
                has_whole_centers: has("pixel_center_integer"),
            };
            edits.replace(declaration.whole(), "");
        } else {
            for declarator in &declaration.declarators {
                interface.add(outline.text(declarator.name), is_numbered);
            }
        }
    }
    Ok(interface)
}

impl Interface {
    fn add(&mut self, name: &str, is_numbered: bool) {
        if !name.starts_with("gl_") {
            self.variables.push(Variable { name: name.to_owned(), is_numbered });
        }
    }
}

/// These also stand where nothing is declared, as in `layout(shared) uniform;`.
fn respell_qualifiers(outline: &Outline, stage: Stage, edits: &mut Edits) {
    for (index, token) in outline.tokens.iter().enumerate() {
        let replacement = match &*token.text {
            "attribute" if stage == Stage::Vertex => "in",
            // GL_EXT_gpu_shader4 writes a fragment output as `varying out`.
            "varying" if outline.text(index + 1) == "out" => "",
            "varying" if stage == Stage::Vertex => "out",
            "varying" => "in",
            "shared" | "packed" if outline.is_layout_id(index) => {
                let mut following = (index..outline.tokens.len()).map(|token| outline.text(token));
                if following.find(|word| matches!(*word, "uniform" | "buffer")) == Some("buffer") {
                    "std430"
                } else {
                    "std140"
                }
            }
            // Older versions repeat it on the input, where it means nothing.
            "invariant" if stage == Stage::Fragment => {
                if matches!(outline.text(index + 2), ";" | ",") {
                    edits.replace(index..outline.find(index..outline.tokens.len(), &[";"]).unwrap_or(index), "");
                }
                ""
            }
            _ => continue,
        };
        edits.replace_one(index, replacement);
    }
}

/// Gives each loose uniform of a declaration a block.
fn put_in_blocks(outline: &Outline, declaration: &Declaration, edits: &mut Edits) {
    let Some(first) = declaration.declarators.first() else { return };
    // A word that is no qualifier stays, so that the compiler refuses it.
    let mut ty = String::new();
    for token in outline.outermost(declaration.qualifiers.clone()) {
        if !matches!(outline.text(token), "uniform" | "layout" | "(") {
            ty.extend([outline.text(token), " "]);
        }
    }
    if declaration.kind == Kind::Struct {
        edits.replace(declaration.qualifiers.clone(), "");
        edits.replace(declaration.type_dimensions.clone(), "");
        edits.insert_before(first.name, ";");
    } else {
        edits.replace(declaration.qualifiers.start..first.name, "");
    }
    ty += outline.text(declaration.type_name);
    for declarator in &declaration.declarators {
        put_in_block(outline, declaration, declarator, &ty, edits);
        if outline.text(declarator.end) == "," {
            edits.replace_one(declarator.end, ";");
        }
    }
}

fn put_in_block(outline: &Outline, declaration: &Declaration, declarator: &Declarator, ty: &str, edits: &mut Edits) {
    let name = outline.text(declarator.name);
    let dimensions = outline.dimensions(declaration, declarator);
    let block = |dimensions: &str| {
        format!("layout(std140, column_major) uniform {BLOCK_PREFIX}{name} {{ {ty} {name}{dimensions}; }}")
    };
    let head = declarator.name..declarator.dimensions.end;
    if declarator.initializer.is_none() {
        edits.replace(head, &block(&dimensions));
        return;
    }
    // An array may leave its lengths to its initial value.
    let (mut part, mut lengths) = (format!("{INITIAL_PREFIX}{name}"), String::new());
    edits.replace(head, &format!("{ty} {part}{dimensions}"));
    for brackets in [&declarator.dimensions, &declaration.type_dimensions] {
        for _ in outline.outermost(brackets.clone()) {
            lengths += &format!("[{part}.length()]");
            part += "[0]";
        }
    }
    edits.insert_after(declarator.end - 1, &format!("; {}", block(&lengths)));
}
