//! `switch` statements, with and without fall-through.

use super::statements::Scope;
use super::{Dialect, Printer};
use crate::compiler::ir::{Case, Node, ValueId, sign_extend};
use crate::compiler::lists::{CollectVec, sort_by_key};
use crate::layout::Scalar;

/// Each part of a longer chain would test more labels than the last.
const MAX_TESTED_LABELS: usize = 8;

#[derive(Clone, Copy)]
struct Selector<'s> {
    name: &'s str,
    scalar: Scalar,
}

impl<D: Dialect> Printer<'_, D> {
    pub(super) fn switch(&mut self, node: &Node, selector: ValueId, chains: &[Vec<Case>], outer: Scope<'_>) {
        // A `break` leaves only the switch, so leaving a loop around it takes a flag.
        let leaves_loop = Node::escapes(std::slice::from_ref(node), &|jump| matches!(jump, Node::BreakLoop));
        let flag = leaves_loop.then(|| self.flag("leave_loop"));
        let scope = Scope { leave_loop: flag.as_deref(), ..outer };
        let (scalar, name) = (self.module.shape(selector).0, self.named(selector));
        let mut chains = chains.iter().map(Vec::as_slice).collect_vec();
        if chains.iter().map(|chain| label_count(chain)).sum::<usize>() > D::SYNTAX.max_labels {
            sort_by_key(&mut chains, |chain| has_default(chain));
        }
        self.cases(&chains, Selector { name: &name, scalar }, scope);
        if let Some(flag) = &flag {
            self.braces(&format!("if ({flag})"), |p| p.break_loop(outer));
        }
    }

    /// The chains that do not fit in one switch go in another, in its `default`.
    fn cases(&mut self, chains: &[&[Case]], selector: Selector<'_>, scope: Scope<'_>) {
        let (mut fitting, mut labels) = (0, 0);
        while let Some(chain) = chains.get(fitting) {
            labels += label_count(chain);
            if labels + usize::from(!has_default(chain)) > D::SYNTAX.max_labels {
                break;
            }
            fitting += 1;
        }
        if fitting == 0 {
            let feature = format!("falling through more than {} cases", D::SYNTAX.max_labels - 1);
            return self.refuse(&feature, "compare the selector with `if`, or use a loop");
        }
        let (own, rest) = chains.split_at(fitting);
        self.braces(&format!("switch ({})", selector.name), |p| {
            for chain in own {
                if D::SYNTAX.has_fall_through {
                    p.falling_chain(chain, selector.scalar, scope);
                } else {
                    p.braces(&case_head(chain, selector.scalar), |p| p.guarded_chain(chain, selector, scope));
                }
            }
            if !rest.is_empty() {
                p.braces("default:", |p| p.cases(rest, selector, scope));
            }
        });
    }

    fn falling_chain(&mut self, chain: &[Case], scalar: Scalar, scope: Scope<'_>) {
        for (index, case) in chain.iter().enumerate() {
            let mut labels = case.values.iter().map(|&value| format!("case {}:", literal(value, scalar))).collect_vec();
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
    fn guarded_chain(&mut self, chain: &[Case], selector: Selector<'_>, scope: Scope<'_>) {
        let Some((last, earlier)) = chain.split_last() else { return };
        let is_long = !earlier.is_empty() && label_count(chain) > MAX_TESTED_LABELS;
        let first_part = is_long.then(|| self.find_first_part(chain, selector));
        for (index, case) in earlier.iter().enumerate() {
            let test = match &first_part {
                Some(first_part) => format!("{first_part} <= {index}u"),
                None => is_reached(chain, index, selector),
            };
            self.braces(&format!("if ({test})"), |p| p.nodes(&case.body, scope));
        }
        self.nodes(&last.body, scope);
    }

    /// A variable with the position of the part of `chain` that the selector leads to.
    fn find_first_part(&mut self, chain: &[Case], selector: Selector<'_>) -> String {
        let name = self.names.local(Some("first_part"));
        self.put(&format!("{} {name} = 0u;", D::SYNTAX.any_variable));
        self.braces(&format!("switch ({})", selector.name), |p| {
            for (index, case) in chain.iter().enumerate() {
                p.put(&format!("{} {{ {name} = {index}u; }}", case_head(std::slice::from_ref(case), selector.scalar)));
            }
            if !has_default(chain) {
                p.put("default: {}");
            }
        });
        name
    }
}

fn has_default(cases: &[Case]) -> bool {
    cases.iter().any(|case| case.is_default)
}

fn label_count(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.values.len() + usize::from(case.is_default)).sum()
}

fn literals(cases: &[Case], scalar: Scalar) -> Vec<String> {
    cases.iter().flat_map(|case| &case.values).map(|&value| literal(value, scalar)).collect_vec()
}

/// One `case` with the labels of all of these.
fn case_head(cases: &[Case], scalar: Scalar) -> String {
    let mut labels = literals(cases, scalar);
    if has_default(cases) {
        labels.push("default".to_owned());
    }
    format!("case {}:", labels.join(", "))
}

/// The test for whether a selector that leads into `chain` gets to its part at `index`.
fn is_reached(chain: &[Case], index: usize, Selector { name, scalar }: Selector<'_>) -> String {
    let (reached, later) = chain.split_at(index + 1);
    let (cases, test, join) = if has_default(reached) { (later, "!=", " && ") } else { (reached, "==", " || ") };
    literals(cases, scalar).iter().map(|value| format!("{name} {test} {value}")).collect_vec().join(join)
}

fn literal(value: u32, scalar: Scalar) -> String {
    if scalar.is_signed() { sign_extend(value.into(), scalar).to_string() } else { format!("{value}u") }
}
