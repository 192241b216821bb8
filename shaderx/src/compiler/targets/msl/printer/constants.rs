//! Specialization constants, as function constants or as macros.

use crate::compiler::ir::Constant;
use crate::compiler::model::Override;
use crate::compiler::text::Writer;
use crate::compiler::text::constants::Setting;
use crate::layout::Scalar;

pub(super) fn declare(w: &mut Writer<'_>, setting: &Setting<'_>) -> String {
    let (&Override { id, scalar, ref msl_macro, .. }, (first, _)) = (setting.reflected, setting.constants[0]);
    if scalar == Scalar::F64 {
        return String::new();
    }
    let (ty, name) = (w.dialect.numeric_name(w, scalar, 1), w.name_of(first));
    match (msl_macro, w.module.required_constants.contains(&first)) {
        (Some(setter), true) => {
            format!("\n#ifndef {setter}\n#error define {setter}\n#endif\nconstant {ty} {name} = {setter};\n")
        }
        (None, true) => format!("\nconstant {ty} {name} [[function_constant({id})]];\n"),
        (Some(setter), false) => {
            let set = definitions(w, setting, setter, &|value, _| value);
            format!("\n#ifdef {setter}\n{set}#else\n{}#endif\n", definitions(w, setting, setter, &|_, default| default))
        }
        (None, false) => {
            let given = w.names.global(&format!("{name}_value"));
            let is_set = format!("is_function_constant_defined({given})");
            let asks = |&&id: &&_| w.module.as_constant(id) == Some(&Constant::IsSet(first));
            if let Some(&asking) = w.module.spec_constants.iter().find(asks) {
                w.bind(asking, is_set.clone());
            }
            let own = definitions(w, setting, &given, &|value, default| format!("{is_set} ? {value} : {default}"));
            format!("\nconstant {ty} {given} [[function_constant({id})]];\n{own}")
        }
    }
}

/// Defines each constant as what `choose` makes of the given value and of its default.
fn definitions(
    w: &mut Writer<'_>,
    setting: &Setting<'_>,
    given: &str,
    choose: &dyn Fn(String, String) -> String,
) -> String {
    let define = |&(constant, default): &_| {
        let default = w.dialect.scalar_literal(w, w.module.shape(constant).0, default);
        let value = choose(w.as_type_of(constant, setting, given), default);
        format!("constant {} {} = {value};\n", w.type_name(w.module.type_of(constant)), w.name_of(constant))
    };
    setting.constants.iter().map(define).collect()
}
