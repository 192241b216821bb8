//! Writes the function that the runner calls: it makes an entry point's arguments, and reports its results.
//!
//! Everything is found by its attribute, never by its name, so that this fits any translator's code.

use std::fmt::Write as _;

use super::Dispatch;
use super::outline::{Declaration, Function, Outline};
use super::tokens::join;

/// A kernel's built-in inputs, each with its first word in the runner's `built_ins`.
const BUILT_INS: [(&str, usize); 13] = [
    ("thread_position_in_grid", 0),
    ("thread_position_in_threadgroup", 3),
    ("threadgroup_position_in_grid", 6),
    ("threadgroups_per_grid", 9),
    ("threads_per_threadgroup", 12),
    ("dispatch_threads_per_threadgroup", 12),
    ("threads_per_grid", 15),
    ("thread_index_in_threadgroup", 18),
    ("threads_per_simdgroup", 19),
    ("thread_execution_width", 19),
    ("thread_index_in_simdgroup", 20),
    ("simdgroup_index_in_threadgroup", 21),
    ("simdgroups_per_threadgroup", 22),
];

/// Inputs that are no varyings take their values from locations past any varying's.
const FIRST_CLIP_DISTANCE: u32 = 100;
const FIRST_COLOR: u32 = 200;
const BARYCENTRICS: u32 = 300;

pub struct Invocation {
    /// The definition of `__invoke`.
    pub text: String,
    /// The attribute of each output, by the number that it is reported under.
    pub outputs: Vec<String>,
}

pub fn write(dispatch: &Dispatch, outline: &Outline, function: &Function) -> Result<Invocation, String> {
    let mut text = String::from("\nvoid __invoke(thread uint *__built_ins) {\n");
    let mut arguments = Vec::new();
    for parameter in &function.parameters {
        if parameter.attribute("stage_in").is_some() {
            _ = writeln!(text, "{} __in;", join(&parameter.specifiers));
            for member in outline.members_of(parameter.type_name()).unwrap_or_default() {
                _ = writeln!(text, "__in.{} = {};", member.name, stage_input(member)?);
            }
            arguments.push("__in".to_owned());
        } else if let Some(resource) = resource(dispatch, parameter) {
            arguments.push(resource?);
        } else if function.stage() == Some("kernel") {
            arguments.push(kernel_input(parameter)?);
        } else {
            arguments.push(stage_input(parameter)?);
        }
    }
    let call = format!("{}({})", dispatch.entry, arguments.join(", "));
    let mut outputs = Vec::new();
    if let Some(members) = outline.members_of(function.head.type_name()) {
        _ = writeln!(text, "auto __out = {call};");
        for member in members {
            let (attribute, component) = output(member)?;
            _ = writeln!(text, "__msl_report({}, {component}, __out.{});", outputs.len(), member.name);
            outputs.push(attribute);
        }
    } else {
        _ = writeln!(text, "{call};");
    }
    Ok(Invocation { text: text + "}", outputs })
}

/// `None` if the parameter is no resource.
fn resource(dispatch: &Dispatch, parameter: &Declaration) -> Option<Result<String, String>> {
    let kind = ["buffer", "texture", "sampler"].into_iter().find(|kind| parameter.attribute(kind).is_some())?;
    let slot: u32 = parameter.attribute(kind)?.parse().ok()?;
    let ty = join(&parameter.specifiers);
    let argument = if parameter.is_indirect() {
        let dereference = if parameter.has("&") { "*" } else { "" };
        let index = dispatch.buffers.iter().position(|buffer| buffer.slot == Some(slot));
        let address = index.map(|index| dispatch.address(index)).or(dispatch.handles.get(&(kind, slot)).copied());
        address.map(|address| format!("{dereference}({}){address}ul", ty.replace('&', "*")))
    } else {
        dispatch.handles.get(&(kind, slot)).map(|id| format!("__msl_input::__handles<{ty}>({id}ul)"))
    };
    Some(argument.ok_or_else(|| format!("no {kind} is bound to slot {slot}")))
}

fn kernel_input(parameter: &Declaration) -> Result<String, String> {
    let ty = parameter.type_name();
    let Some((_, first)) = BUILT_INS.into_iter().find(|(attribute, _)| parameter.attribute(attribute).is_some()) else {
        return stage_input(parameter);
    };
    let count = ty.trim_matches(char::is_alphabetic).parse().unwrap_or(1);
    let words: Vec<_> = (first..first + count).map(|word| format!("__built_ins[{word}]")).collect();
    Ok(format!("{ty}({})", words.join(", ")))
}

/// An expression that calls into stage_io.h.
fn stage_input(input: &Declaration) -> Result<String, String> {
    let ty = join(&input.specifiers);
    let unknown = || format!("the runner cannot supply the input {}", input.name);
    let &(attribute, argument) = input.attributes.first().ok_or_else(unknown)?;
    let place = match attribute {
        "attribute" => argument.parse().ok().map(|location| (location, 0)),
        "user" => match argument.strip_prefix("clip") {
            Some(index) => index.parse().ok().map(|index: u32| (FIRST_CLIP_DISTANCE + index, 0)),
            None => location_of(argument),
        },
        "color" => argument.parse().ok().map(|index: u32| (FIRST_COLOR + index, 0)),
        "barycentric_coord" => Some((BARYCENTRICS, 0)),
        _ if input.attribute("post_depth_coverage").is_some() => return Ok("__msl_input::post_depth_coverage()".into()),
        _ => return Ok(format!("({ty})(__msl_input::{attribute}())")),
    };
    let (location, component) = place.ok_or_else(unknown)?;
    let qualifier = input.attributes.iter().find(|(name, _)| *name == "flat" || name.ends_with("_perspective"));
    let sampling = qualifier.map_or("center_perspective", |(name, _)| name);
    Ok(format!("__msl_input::__located<{ty}>::at({location}, {component}, __msl_input::{sampling}())"))
}

/// The location and first component in `locn7` or `locn7_1`.
fn location_of(name: &str) -> Option<(u32, u32)> {
    let numbers = name.strip_prefix("locn")?;
    let (location, component) = numbers.split_once('_').unwrap_or((numbers, "0"));
    Some((location.parse().ok()?, component.parse().ok()?))
}

/// The attribute that names an output, and its first component there.
fn output(member: &Declaration) -> Result<(String, u32), String> {
    let &(attribute, argument) =
        member.attributes.first().ok_or_else(|| format!("{} has no attribute", member.name))?;
    if let Some((location, component)) = location_of(argument) {
        return Ok((format!("user(locn{location})"), component));
    }
    let mut name = if argument.is_empty() { attribute.to_owned() } else { format!("{attribute}({argument})") };
    if let Some(index) = member.attribute("index").filter(|&index| index != "0") {
        name += &format!(", index({index})");
    }
    Ok((name, 0))
}
