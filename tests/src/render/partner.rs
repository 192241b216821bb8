//! Writes the missing stage for a lone vertex or fragment shader.

use std::fmt::Write;

use shaderx::compiler::model::{Stage, Type, Varying};
use shaderx::layout::Scalar;

use crate::shader::{self, Shader};
use crate::spirv::Flavor;

/// Adds the missing stage to each program that has only one of the two. One that shaderx does not
/// take is left as it is.
///
/// # Panics
/// If a partner does not compile.
pub fn add_partners(programs: &mut [Vec<Shader>]) {
    let (lone, texts): (Vec<_>, Vec<_>) = (programs.iter().enumerate())
        .filter_map(|(index, shaders)| {
            let (extension, text) = partner(shaders)?;
            Some((index, (format!("partner{index}.{extension}"), text)))
        })
        .unzip();
    for (index, partner) in lone.into_iter().zip(Shader::compile_texts(&texts, Flavor::PLAIN)) {
        let partner = partner.unwrap_or_else(|error| panic!("{}: {error}", programs[index][0].path.display()));
        programs[index].push(partner);
    }
}

fn partner(shaders: &[Shader]) -> Option<(&'static str, String)> {
    let interface = shader::translate(shaders, &shader::options(|it| it.targets = [].into())).ok()?.interface;
    let first = |stage| interface.entry_points_of(stage).first().map(|&index| &interface.entry_points[index]);
    match (first(Stage::Vertex), first(Stage::Fragment)) {
        (Some(vertex), None) => Some(("frag", reader(&vertex.outputs))),
        (None, Some(fragment)) => Some(("vert", vertex_partner(&fragment.inputs))),
        _ => None,
    }
}

const HEADER: &str = "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

/// A GLSL vertex shader that writes these fragment inputs.
///
/// It covers the target in perspective. `x` and `y` run a little past the edges of a texture, `z`
/// past its layers and depths, and `w` stays well above zero.
pub fn vertex_partner(inputs: &[Varying]) -> String {
    let mut body = String::new();
    for (salt, (place, scalar, len)) in vectors(inputs).into_iter().enumerate() {
        let value = match scalar {
            _ if scalar.is_float() => format!("ramp + {:.3}", salt as f32 * 0.013),
            _ if scalar.is_signed() => format!("ivec4(2, -1, 0, 1) + (gl_VertexIndex / 3 + {salt}) % 2"),
            _ => format!("ivec4(1, 0, 2, 1) + (gl_VertexIndex / 3 + {salt}) % 2"),
        };
        writeln!(body, "    {place} = {}({value});", type_name(scalar, len)).expect("a string takes any text");
    }
    format!(
        "{HEADER}{}void main() {{
    // The second triangle is wound the other way.
    int corner = int[](0, 1, 2, 1, 2, 3)[gl_VertexIndex % 6];
    vec2 at = vec2(corner & 1, corner >> 1);
    vec4 ramp = vec4(-0.13, -0.21, -0.37, 0.6) + at.x * vec4(1.3, 0.17, 2.3, 0.4) + at.y * vec4(0.11, 1.9, 0.9, 1.1);
    gl_Position = vec4(at * 2.0 - 1.0, 0.2 + 0.3 * at.x, 1.0) * (1.0 + 0.7 * at.y);
{body}}}
",
        declarations(inputs, "out")
    )
}

/// Draws a weighted sum of all that it is given.
fn reader(outputs: &[Varying]) -> String {
    let mut body = String::new();
    for (salt, (place, _, len)) in vectors(outputs).into_iter().enumerate() {
        let value = format!("{}({place})", type_name(Scalar::F32, len));
        let padding = ", 0.5".repeat(4 - len as usize);
        let weight = 1.0 + salt as f32 * 0.37;
        writeln!(body, "    sum += vec4({value}{padding}) * {weight:.2};").expect("a string takes any text");
    }
    let inputs = declarations(outputs, "in");
    format!(
        "{HEADER}{inputs}layout(location = 0) out vec4 sum;\nvoid main() {{\n    sum = gl_FragCoord.zwzw;\n{body}}}\n"
    )
}

fn declarations(varyings: &[Varying], direction: &str) -> String {
    let declare = |(index, varying): (usize, &Varying)| {
        let (mut ty, mut lengths) = (&varying.ty, String::new());
        while let Type::Array { element, len, .. } = ty {
            lengths += &format!("[{}]", len.unwrap_or(1));
            ty = element;
        }
        let (scalar, name) = match *ty {
            Type::Scalar(scalar) => (scalar, type_name(scalar, 1)),
            Type::Vector { scalar, len } => (scalar, type_name(scalar, len)),
            Type::Matrix { scalar, columns, rows, .. } => (scalar, format!("{}mat{columns}x{rows}", scalar.name())),
            _ => unreachable!("structs are listed member by member"),
        };
        let flat = if scalar.is_float() { "" } else { "flat " };
        let component =
            if varying.component > 0 { format!(", component = {}", varying.component) } else { String::new() };
        format!("layout(location = {}{component}) {flat}{direction} {name} v{index}{lengths};\n", varying.location)
    };
    varyings.iter().enumerate().filter(|(_, varying)| varying.active).map(declare).collect()
}

/// Each scalar or vector of the active varyings: an expression for it, and its type.
fn vectors(varyings: &[Varying]) -> Vec<(String, Scalar, u32)> {
    fn within(place: String, ty: &Type) -> Vec<(String, Scalar, u32)> {
        match *ty {
            Type::Scalar(scalar) => vec![(place, scalar, 1)],
            Type::Vector { scalar, len } => vec![(place, scalar, len)],
            Type::Matrix { scalar, columns, rows, .. } => {
                (0..columns).map(|at| (format!("{place}[{at}]"), scalar, rows)).collect()
            }
            Type::Array { ref element, len, .. } => {
                (0..len.unwrap_or(1)).flat_map(|at| within(format!("{place}[{at}]"), element)).collect()
            }
            Type::Struct(_) => Vec::new(),
        }
    }
    let active = varyings.iter().enumerate().filter(|(_, varying)| varying.active);
    active.flat_map(|(index, varying)| within(format!("v{index}"), &varying.ty)).collect()
}

fn type_name(scalar: Scalar, len: u32) -> String {
    let kind = match scalar {
        _ if scalar.is_float() => "float",
        _ if scalar.is_signed() => "int",
        _ => "uint",
    };
    if len == 1 { format!("{kind}{}_t", scalar.size() * 8) } else { format!("{}vec{len}", scalar.name()) }
}
