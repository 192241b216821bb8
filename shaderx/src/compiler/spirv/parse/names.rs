//! Takes what compilers add off the names in the source.

use crate::compiler::spirv::Name;

/// The name of a variable, value or function. `None` if the compiler made it up.
pub(super) fn value_name(raw: &str) -> Option<Name> {
    // glslang appends a function's parameter types.
    let name = raw.split_once('(').map_or(raw, |(name, _)| name);
    let name = ["in.var.", "out.var.", "param.var.", "@entryPointOutput.", "@", "$"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    let name = match name.strip_prefix("entryPointParam_") {
        Some(result) => result.split_once('.').map_or("", |(_, member)| member),
        None => name,
    };
    (!name.is_empty() && name != "entryPointOutput").then(|| name.into())
}

/// The name of a struct, without the layout that DXC and Slang put in it.
pub(super) fn type_name(raw: &str) -> Name {
    let name = match raw.strip_prefix("type.") {
        Some(name) => {
            ["ConstantBuffer.", "PushConstant."].iter().find_map(|kind| name.strip_prefix(kind)).unwrap_or(name)
        }
        None => raw,
    };
    let name = name.trim_start_matches('$');
    ["_std140", "_std430", "_natural", "_scalar", "_logical"]
        .iter()
        .find_map(|layout| name.strip_suffix(layout))
        .unwrap_or(name)
        .into()
}

/// The name of a struct's member.
pub(super) fn member_name(raw: &str) -> Name {
    raw.trim_start_matches('@').into()
}
