//! What the built-in functions need, and which built-in values and results are uniform.

use crate::compiler::read::wgsl::syntax::{ExprId, Tree, VariableId};

/// The invocations that must agree. The analysis runs once for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// A workgroup, or a draw.
    Whole,
    Subgroup,
}

/// Why a function must be called in uniform control flow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Derivative,
    Barrier,
    Subgroup,
}

impl Rule {
    pub fn of(function: &str) -> Option<Self> {
        match function {
            "dpdx"
            | "dpdxCoarse"
            | "dpdxFine"
            | "dpdy"
            | "dpdyCoarse"
            | "dpdyFine"
            | "fwidth"
            | "fwidthCoarse"
            | "fwidthFine"
            | "textureSample"
            | "textureSampleBias"
            | "textureSampleCompare" => Some(Self::Derivative),
            "workgroupBarrier" | "storageBarrier" | "textureBarrier" | "workgroupUniformLoad" => Some(Self::Barrier),
            _ if function.starts_with("subgroup") || function.starts_with("quad") => Some(Self::Subgroup),
            _ => None,
        }
    }

    pub fn scope(self) -> Scope {
        if self == Self::Subgroup { Scope::Subgroup } else { Scope::Whole }
    }

    /// Whether breaking the rule at `offset` is an error, as the innermost `diagnostic` there has it.
    pub fn is_error_at(self, tree: &Tree, offset: usize) -> bool {
        let name = match self {
            Self::Derivative => "derivative_uniformity",
            Self::Subgroup => "subgroup_uniformity",
            Self::Barrier => return true,
        };
        let filters = tree.filters.iter().filter(|it| it.range.contains(offset) && tree.text(it.rule) == name);
        filters.min_by_key(|it| it.range.end - it.range.start).is_none_or(|it| tree.text(it.severity) == "error")
    }

    pub fn way_out(self, function: &str) -> &'static str {
        match (self, function) {
            (Self::Derivative, "textureSampleCompare") => {
                "use `textureSampleCompareLevel`, or write `diagnostic(off, derivative_uniformity);` at the top"
            }
            (Self::Derivative, "textureSample" | "textureSampleBias") => {
                "sample before the branch, use `textureSampleLevel` or `textureSampleGrad`, \
                 or write `diagnostic(off, derivative_uniformity);` at the top"
            }
            (Self::Derivative, _) => {
                "take the derivative before the branch, or write `diagnostic(off, derivative_uniformity);` at the top"
            }
            (Self::Barrier, _) => {
                "let every invocation reach it, and put only the work under the condition; \
                 read a condition from workgroup memory with `workgroupUniformLoad`"
            }
            (Self::Subgroup, _) => {
                "call it before the branch, or write `diagnostic(off, subgroup_uniformity);` at the top"
            }
        }
    }
}

/// The position of an argument that must be uniform too.
pub(super) fn uniform_argument(function: &str) -> Option<usize> {
    match function {
        "workgroupUniformLoad" => Some(0),
        "subgroupShuffleUp" | "subgroupShuffleDown" | "subgroupShuffleXor" => Some(1),
        _ => None,
    }
}

/// Whether a result can differ between invocations that all pass the same arguments.
pub(super) fn result_varies(tree: &Tree, function: &str, arguments: &[ExprId], scope: Scope) -> bool {
    match Rule::of(function) {
        Some(Rule::Derivative) => true,
        Some(Rule::Barrier) => false,
        Some(Rule::Subgroup) => {
            let shared =
                ["Add", "All", "And", "Any", "Ballot", "Broadcast", "BroadcastFirst", "Max", "Min", "Mul", "Or", "Xor"];
            scope == Scope::Whole || !function.strip_prefix("subgroup").is_some_and(|name| shared.contains(&name))
        }
        None if function == "textureLoad" => arguments.first().is_some_and(|&texture| is_read_write(tree, texture)),
        None => function.starts_with("atomic"),
    }
}

fn is_read_write(tree: &Tree, texture: ExprId) -> bool {
    let Some(declared) = tree.variable(texture).map(|variable| &tree[variable]) else { return false };
    match (declared.ty, declared.value) {
        (Some(ty), _) => {
            matches!(tree.predeclared(ty), Some((_, &[_, access])) if tree.text_of(access) == "read_write")
        }
        (None, value) => value.is_some_and(|value| is_read_write(tree, value)),
    }
}

/// A struct is uniform only if all its members are.
pub(super) fn is_uniform_input(tree: &Tree, input: VariableId, stage: &str, scope: Scope) -> bool {
    match tree.built_in_value(&tree[input].attributes) {
        Some("workgroup_id" | "workgroup_index" | "num_workgroups" | "num_subgroups") => true,
        Some("subgroup_size") => stage == "compute" || scope == Scope::Subgroup,
        Some("subgroup_id") => scope == Scope::Subgroup,
        Some(_) => false,
        None => {
            let members = tree[input].ty.map_or(&[][..], |ty| tree.members(ty));
            !members.is_empty() && members.iter().all(|&member| is_uniform_input(tree, member, stage, scope))
        }
    }
}
