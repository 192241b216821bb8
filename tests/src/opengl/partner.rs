//! Writes the other stage for a lone shader, in its version of GLSL.

use std::fmt::Write;

use shaderx::compiler::Options;
use shaderx::compiler::model::{Stage, Type, Varying};
use shaderx::layout::Scalar;

use super::Source;
use crate::gpu::opengl;

/// The partner's extension and text.
pub fn of(source: &Source) -> Option<(&'static str, String)> {
    let program = super::translate(std::slice::from_ref(source), &Options::default()).ok()?;
    let entry = &program.interface.entry_points[0];
    let version = opengl::version(&source.text);
    let is_old = version.as_deref().is_none_or(|version| ["100", "110", "120"].contains(&version));
    let mut text = version.map(|version| format!("#version {version}\n")).unwrap_or_default();
    text += "#ifdef GL_ES\nprecision highp float;\n#endif\n";
    match source.stage {
        Stage::Vertex => Some(("frag", text + &fragment(&entry.outputs, &source.text, is_old))),
        Stage::Fragment => Some(("vert", text + &vertex(&entry.inputs, &source.text, is_old))),
        _ => None,
    }
}

/// Gives each number of each varying a value of its own. They go down the list, since OpenGL's meet by name.
fn vertex(varyings: &[Varying], source: &str, is_old: bool) -> String {
    let (input, output) = if is_old { ("attribute", "varying") } else { ("in", "out") };
    let mut text = format!("{input} vec4 partner_position;\n{input} vec4 partner_value;\n");
    let (mut body, mut count) = (String::new(), 0);
    for varying in varyings.iter().rev() {
        text += &declaration(varying, source, output);
        for (number, scalar) in numbers(&varying.name, &varying.ty) {
            count += 1;
            let (factor, ty) = (if scalar.is_float() { 1.0 - count as f32 / 64.0 } else { 4.0 }, scalar_name(scalar));
            let _ = writeln!(body, "{number} = {ty}(partner_value[{}] * {factor:?});", count % 4);
        }
    }
    format!("{text}void main() {{\ngl_Position = partner_position;\n{body}}}\n")
}

/// Adds up all the numbers, each with a weight of its own.
fn fragment(varyings: &[Varying], source: &str, is_old: bool) -> String {
    let (mut text, color) = if is_old {
        (String::new(), "gl_FragColor")
    } else {
        ("out vec4 partner_color;\n".to_owned(), "partner_color")
    };
    let (mut body, mut count) = (String::new(), 0);
    for varying in varyings.iter().rev() {
        text += &declaration(varying, source, if is_old { "varying" } else { "in" });
        for (number, _) in numbers(&varying.name.replace("gl_Front", "gl_"), &varying.ty) {
            count += 1;
            let _ = writeln!(body, "{color}[{}] += float({number}) * {:?};", count % 4, 1.0 + count as f32 / 8.0);
        }
    }
    format!("{text}void main() {{\n{color} = vec4(0.5);\n{body}}}\n")
}

fn declaration(varying: &Varying, source: &str, storage: &str) -> String {
    if varying.name.starts_with("gl_") {
        return String::new();
    }
    let (ty, dimensions) = match &varying.ty {
        Type::Array { element, len, .. } => (&**element, format!("[{}]", len.unwrap_or(1))),
        ty => (ty, String::new()),
    };
    let name = match *ty {
        Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
        Type::Vector { scalar, len } => format!("{}vec{len}", scalar_name(scalar)[..1].replace('f', "")),
        Type::Matrix { columns, rows, .. } if columns == rows => format!("mat{columns}"),
        Type::Matrix { columns, rows, .. } => format!("mat{columns}x{rows}"),
        Type::Array { .. } | Type::Struct(_) => String::new(),
    };
    let flat = if name.starts_with(['i', 'u']) { "flat" } else { "" };
    // The reflection does not say whether the location was written, and OpenGL wants both sides alike in that.
    let has_location =
        |line: &str| line.contains("location") && line.split([' ', ';', '[']).any(|word| word == varying.name);
    let layout = if source.lines().any(has_location) {
        format!("layout(location = {})", varying.location)
    } else {
        String::new()
    };
    format!("{layout} {flat} {storage} {name} {}{dimensions};\n", varying.name)
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        _ => "float",
    }
}

/// An expression for each number in a value.
fn numbers(value: &str, ty: &Type) -> Vec<(String, Scalar)> {
    let (count, part) = match *ty {
        Type::Scalar(scalar) => return vec![(value.to_owned(), scalar)],
        Type::Vector { scalar, len } => (len, Type::Scalar(scalar)),
        Type::Matrix { scalar, columns, rows, .. } => (columns, Type::Vector { scalar, len: rows }),
        Type::Array { ref element, len, .. } => (len.unwrap_or(0), (**element).clone()),
        Type::Struct(_) => return Vec::new(),
    };
    (0..count).flat_map(|index| numbers(&format!("{value}[{index}]"), &part)).collect()
}
