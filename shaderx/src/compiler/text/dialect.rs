//! What a target tells the shared printer.

use super::Printer;
use super::names::Vocabulary;
use super::values::Expr;
use crate::compiler::ir::{Inst, Qualifier, TypeId, ValueId};
use crate::compiler::model;
use crate::layout::{Layout, Scalar};

/// How one target spells things. Its value holds what the target learns as it prints, such as the
/// language version that the code needs.
pub(crate) trait Dialect: Default {
    const SYNTAX: Syntax;

    fn vocabulary() -> &'static Vocabulary;
    /// The name that the reflection has promised.
    fn entry_point_name(entry: &model::EntryPoint) -> &str;
    fn numeric_name(p: &mut Printer<'_, Self>, scalar: Scalar, len: u32) -> String;
    /// Any type but a struct, or a plain scalar or vector.
    fn type_name(p: &mut Printer<'_, Self>, ty: TypeId, qualifier: Qualifier) -> String;
    fn declare_struct(p: &mut Printer<'_, Self>, name: &str, fields: &[Field], layout: Layout) -> String;
    fn scalar_literal(p: &mut Printer<'_, Self>, scalar: Scalar, bits: u64) -> String;
    /// A matrix, array or struct from its parts, or from none for zeros.
    fn aggregate(p: &mut Printer<'_, Self>, ty: TypeId, parts: &str) -> String;
    /// A local variable, or with `is_mutable` false a named value.
    fn local(p: &mut Printer<'_, Self>, name: &str, ty: TypeId, value: Option<&str>, is_mutable: bool) -> String;
    /// The value of type `ty` that is stored at `place`.
    fn load(p: &mut Printer<'_, Self>, place: String, ty: TypeId, qualifier: Qualifier) -> String;
    /// The place that a device address leads to.
    fn addressed(p: &mut Printer<'_, Self>, address: ValueId, ty: TypeId) -> String;
    /// A global's element that is not reached by plain indexing.
    fn resource_element(p: &Printer<'_, Self>, variable: ValueId, array: &str, index: &str) -> Option<String>;
    /// A constant operand that must go through a variable, lest the target's compiler reject the operation.
    fn operand_to_hide(p: &Printer<'_, Self>, inst: &Inst) -> Option<ValueId>;
    /// An operation that the targets spell differently.
    fn operation(p: &mut Printer<'_, Self>, inst: &Inst) -> Expr;
    /// An instruction with an effect, other than a store or a call.
    fn effect(p: &mut Printer<'_, Self>, inst: &Inst);
    /// The global that a function must be passed in order to use `variable`.
    fn passed_for(p: &Printer<'_, Self>, variable: ValueId) -> Option<ValueId>;
}

/// Where the targets' statements differ.
pub(crate) struct Syntax {
    /// What starts a loop without a condition.
    pub endless_loop: &'static str,
    /// What comes before the name in the declaration of a boolean variable.
    pub boolean_variable: &'static str,
    /// The same for a variable that has the type of its first value.
    pub any_variable: &'static str,
    /// What comes before a variable that is passed by pointer.
    pub address_of: &'static str,
    /// A loop without a way out is an error, even if it never runs.
    pub loops_need_exit: bool,
    /// A constant index that is out of bounds is an error, even if it never runs.
    pub checks_constant_indices: bool,
    /// One case of a switch can go on into the next.
    pub has_fall_through: bool,
    /// It has C's `#line`.
    pub has_line_directives: bool,
    /// Within its struct, a member hides a type or a constant of the same name.
    pub members_hide_names: bool,
    /// How deep braces may nest, a function's own included.
    pub max_depth: usize,
    /// How many labels one switch may have, `default` included.
    pub max_labels: usize,
}

/// A struct's member, as it is to be declared.
pub(crate) struct Field {
    pub name: String,
    pub ty: String,
    /// The bytes of padding before it, beyond what its alignment brings.
    pub gap: u32,
    pub offset: u32,
    pub layout: Layout,
}
