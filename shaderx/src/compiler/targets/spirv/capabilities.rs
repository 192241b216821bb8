//! What Vulkan can do on some device. [`requirements`](super::requirements) says which.

use crate::compiler::passes::capabilities::{BuiltInUse, Capabilities, Feature, Support};
use crate::layout::Rule;

pub(super) const CAPABILITIES: Capabilities =
    Capabilities { target: "SPIR-V", layout_rule: Rule::Std430, support, built_in_name };

/// Every other feature is one of SPIR-V's own, since that is what the IR is.
fn support(feature: Feature) -> Support {
    if feature == Feature::DerivativeOutsideFragmentStage { Support::No("use `textureLod`") } else { Support::Yes }
}

/// A built-in is known by its decoration, so a name only shows in a debugger.
fn built_in_name(_: BuiltInUse) -> Option<&'static str> {
    Some("built_in")
}
