//! Specialization constants, as function constants or as macros.

use super::{Msl, Printer};
use crate::compiler::ir::Constant;
use crate::compiler::model::Override;
use crate::compiler::text::Dialect;
use crate::compiler::text::constants::OverrideGroup;
use crate::layout::Scalar;

pub(super) fn declare(p: &mut Printer<'_>, group: &OverrideGroup<'_>) -> String {
    let (&Override { id, scalar, ref msl_macro, .. }, (first, _)) = (group.reflected, group.constants[0]);
    if scalar == Scalar::F64 {
        return String::new();
    }
    let (ty, name) = (Msl::numeric_name(p, scalar, 1), p.name_of(first));
    match (msl_macro, p.module.required_constants.contains(&first)) {
        (Some(setter), true) => {
            format!("\n#ifndef {setter}\n#error define {setter}\n#endif\nconstant {ty} {name} = {setter};\n")
        }
        (None, true) => format!("\nconstant {ty} {name} [[function_constant({id})]];\n"),
        (Some(setter), false) => {
            let set = definitions(p, group, setter, &|value, _| value);
            format!("\n#ifdef {setter}\n{set}#else\n{}#endif\n", definitions(p, group, setter, &|_, default| default))
        }
        (None, false) => {
            let given = p.names.global(&format!("{name}_value"));
            let is_set = format!("is_function_constant_defined({given})");
            let asks = |&&id: &&_| p.module.as_constant(id) == Some(&Constant::IsSet(first));
            if let Some(&asking) = p.module.spec_constants.iter().find(asks) {
                p.bind(asking, is_set.clone());
            }
            let own = definitions(p, group, &given, &|value, default| format!("{is_set} ? {value} : {default}"));
            format!("\nconstant {ty} {given} [[function_constant({id})]];\n{own}")
        }
    }
}

/// Defines each constant as what `choose` makes of the given value and of its default.
fn definitions(
    p: &mut Printer<'_>,
    group: &OverrideGroup<'_>,
    given: &str,
    choose: &dyn Fn(String, String) -> String,
) -> String {
    let define = |&(constant, default): &_| {
        let default = Msl::scalar_literal(p, p.module.shape(constant).0, default);
        let value = choose(p.as_type_of(constant, group, given), default);
        format!("constant {} {} = {value};\n", p.type_name(p.module.type_of(constant)), p.name_of(constant))
    };
    group.constants.iter().map(define).collect()
}
