//! `switch` statements, with and without fall-through.

use super::statements::Scope;
use super::{Dialect, Printer};
use crate::compiler::ir::{Case, Node, ValueId, sign_extend};
use crate::layout::Scalar;

impl<D: Dialect> Printer<'_, D> {
    pub(super) fn switch(&mut self, node: &Node, selector: ValueId, chains: &[Vec<Case>], outer: Scope<'_>) {
        // A `break` leaves only the switch, so leaving a loop around it takes a flag.
        let leaves_loop = Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::BreakLoop));
        let flag = leaves_loop.then(|| self.flag("leave_loop"));
        let scope = Scope { leave_loop: flag.as_deref(), ..outer };
        let (scalar, name) = (self.module.shape(selector).0, self.named(selector));
        self.braces(&format!("switch ({name})"), |p| {
            for chain in chains {
                if D::SYNTAX.has_fall_through {
                    p.falling_chain(chain, scalar, scope);
                } else {
                    p.guarded_chain(chain, &name, scalar, scope);
                }
            }
        });
        if let Some(flag) = &flag {
            self.braces(&format!("if ({flag})"), |p| p.break_loop(outer));
        }
    }

    fn falling_chain(&mut self, chain: &[Case], scalar: Scalar, scope: Scope<'_>) {
        for (index, case) in chain.iter().enumerate() {
            let mut labels: Vec<String> =
                case.values.iter().map(|&value| format!("case {}:", literal(value, scalar))).collect();
            if case.is_default {
                labels.push("default:".to_owned());
            }
            self.braces(&labels.join(" "), |p| {
                p.nodes(&case.body, scope);
                if index + 1 == chain.len() && Node::complete(&case.body) {
                    p.put("break;");
                }
            });
        }
    }

    /// Without fall-through, a chain is one case in which each part tests whether it is reached.
    fn guarded_chain(&mut self, chain: &[Case], selector: &str, scalar: Scalar, scope: Scope<'_>) {
        let literals = |cases: &[Case]| -> Vec<String> {
            cases.iter().flat_map(|case| &case.values).map(|&value| literal(value, scalar)).collect()
        };
        let has_default = |cases: &[Case]| cases.iter().any(|case| case.is_default);
        let mut labels = literals(chain);
        if has_default(chain) {
            labels.push("default".to_owned());
        }
        self.braces(&format!("case {}:", labels.join(", ")), |p| {
            for (index, case) in chain.iter().enumerate() {
                let (reached, later) = chain.split_at(index + 1);
                if later.is_empty() {
                    p.nodes(&case.body, scope);
                    continue;
                }
                let (values, test, join) = if has_default(reached) {
                    (literals(later), "!=", " && ")
                } else {
                    (literals(reached), "==", " || ")
                };
                let tests: Vec<String> = values.iter().map(|value| format!("{selector} {test} {value}")).collect();
                p.braces(&format!("if ({})", tests.join(join)), |p| p.nodes(&case.body, scope));
            }
        });
    }
}

fn literal(value: u32, scalar: Scalar) -> String {
    if scalar.is_signed() { sign_extend(value.into(), scalar).to_string() } else { format!("{value}u") }
}
