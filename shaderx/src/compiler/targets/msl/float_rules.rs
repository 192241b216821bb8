//! How strictly Apple's compiler must treat a module's floats. By default it uses fast math.

use crate::compiler::Options;
use crate::compiler::ir::Module;
use crate::compiler::passes::math::expects_nan_or_infinity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FloatRules {
    Fast,
    /// IEEE 754, but that a product and a sum may be fused.
    Safe,
    /// Each operation as it is written.
    Precise,
}

impl FloatRules {
    /// The passes take the tests for a NaN apart, so ask before them.
    pub fn of(module: &Module, options: &Options) -> Self {
        if !options.drop_precise && module.find(|inst| inst.is_precise).is_some() {
            Self::Precise
        } else if expects_nan_or_infinity(module) {
            Self::Safe
        } else {
            Self::Fast
        }
    }

    /// What says so at the top of the code, for a host that leaves its compile options alone.
    pub fn pragmas(self) -> String {
        let contraction = match self {
            Self::Fast => return String::new(),
            Self::Safe => "",
            Self::Precise => "#pragma METAL fp contract(off)\n",
        };
        format!(
            "// Before Metal 3.2, compile this with fast math turned off.
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(safe)
{contraction}#endif
"
        )
    }
}
