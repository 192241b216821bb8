//! Gives a vertex entry point one function for points, and one for lines and triangles.
//!
//! A point has any size unless its function writes one, and a pipeline that is declared to draw
//! anything else refuses a function that does. So the shader is a plain function that both call.

use super::Printer;
use super::stage_io::{self, Slot};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::VertexFunctions;
use crate::compiler::text::{join, signature};

const POINT_SIZE: &str = "point_size";
const CLIP_DISTANCE: &str = "clip_distance";

/// A vertex entry point, as far as its callers need to know it.
pub(super) struct Shader<'s> {
    pub name: &'s str,
    pub params: &'s [Slot],
    /// The struct that it returns, and that one's members.
    pub result: &'s str,
    pub members: &'s [Slot],
    /// Each member that its callers fill, and the part of the result that they fill it from.
    pub copies: Vec<(String, String)>,
}

/// A fragment function cannot read clip distances, so they are passed as varyings too.
pub(super) fn add_clip_varyings(members: &mut Vec<Slot>) -> Vec<(String, String)> {
    let Some(distances) = members.iter().find(|it| it.attribute == CLIP_DISTANCE).cloned() else { return Vec::new() };
    let mut copies = Vec::new();
    for index in 0..distances.len.unwrap_or(0) {
        let varying = clip_varying(index);
        copies.push((varying.name.clone(), format!("{}[{index}]", distances.name)));
        members.push(varying);
    }
    copies
}

/// No user's name starts with an underscore.
pub(super) fn clip_varying(index: u32) -> Slot {
    Slot::new("float", format!("_clip{index}"), &format!("user(clip{index})"))
}

pub(super) fn print(p: &mut Printer<'_>, shader: &Shader<'_>, body: impl FnOnce(&mut Printer<'_>)) {
    let stem = shader.name.trim_end_matches('_');
    let writes_size = shader.members.iter().any(|member| member.attribute == POINT_SIZE);
    let (purpose, other_result) =
        if writes_size { ("for_triangles", "TriangleOutput") } else { ("for_points", "PointOutput") };
    let [shared, other] = ["body", purpose].map(|suffix| p.names.global(&join(&[stem, "_", suffix])));
    let params = shader.params.iter().map(Slot::without_attribute).collect_vec();
    p.braces(&signature(&format!("static inline {} {shared}", shader.result), &params, ""), body);

    let out = p.result.clone().expect("a vertex stage has a position");
    let mut members = shader.members.iter().filter(|it| it.attribute != POINT_SIZE).cloned().collect_vec();
    let mut values = members.iter().map(|member| value_of(&out, member)).collect_vec();
    if !writes_size {
        members.push(Slot::new("float", "_point_size".to_owned(), POINT_SIZE));
        values.push("1.0f".to_owned());
    }
    let other_result = stage_io::declare_struct(p, other_result, &members).unwrap_or_default();
    let other_value = format!("{other_result}{{{}}}", values.join(", "));

    let declarations = shader.params.iter().map(Slot::declaration).collect_vec();
    let arguments = shader.params.iter().map(|param| param.name.as_str()).collect_vec().join(", ");
    for (name, result, value) in [(shader.name, shader.result, &out), (&other, &other_result, &other_value)] {
        p.put("");
        p.braces(&signature(&join(&["vertex ", result, " ", name]), &declarations, ""), |p| {
            p.put_parts(&[shader.result, " ", &out, " = ", &shared, "(", &arguments, ");"]);
            for (member, source) in &shader.copies {
                p.put(&format!("{out}.{member} = {out}.{source};"));
            }
            p.put_parts(&["return ", value, ";"]);
        });
    }
    let own = shader.name.to_owned();
    let (for_points, for_triangles) = if writes_size { (own, other) } else { (other, own) };
    p.dialect.vertex_functions.push(VertexFunctions { for_points, for_triangles });
}

/// What initialises a copy of a member of `out`.
fn value_of(out: &str, member: &Slot) -> String {
    let place = join(&[out, ".", &member.name]);
    let Some(len) = member.len else { return place };
    let elements = (0..len).map(|index| format!("{place}[{index}]")).collect_vec();
    format!("{{{}}}", elements.join(", "))
}
