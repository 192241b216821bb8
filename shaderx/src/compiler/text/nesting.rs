//! Flattens `if`s that nest deeply, as a long chain of `else if` does, since compilers limit that.
//!
//! ```text
//! before: if (a) { A } else { if (b) { B } else { C } }
//! after:  if (a) { A } else { go_on = true; }   if (go_on) { if (b) { B } else { C } }
//! ```

use crate::compiler::ir::{Function, Node};

/// Code that is no deeper than this stays as it was written.
const MAX_DEPTH: usize = 32;

pub(super) fn flatten(function: &Function, nodes: Vec<Node>) -> Vec<Node> {
    if height(&nodes) <= MAX_DEPTH { nodes } else { Flattener { function, flags: 0 }.list(nodes) }
}

fn height(nodes: &[Node]) -> usize {
    let mut highest = 0;
    for node in nodes {
        for inner in node.children() {
            highest = highest.max(1 + height(inner));
        }
    }
    highest
}

/// The position of the statement that nests deepest, and its height.
fn deepest(nodes: &[Node]) -> (usize, usize) {
    let heights = nodes.iter().map(|node| height(std::slice::from_ref(node)));
    heights.enumerate().max_by_key(|&(_, height)| height).unwrap_or_default()
}

struct Flattener<'f> {
    function: &'f Function,
    flags: usize,
}

impl Flattener<'_> {
    fn list(&mut self, nodes: Vec<Node>) -> Vec<Node> {
        let mut flat = Vec::new();
        for node in nodes {
            self.statement(node, &mut flat);
        }
        flat
    }

    /// Follows the deepest arm of each `if`. Every step becomes a statement of `flat`, under the flag
    /// that the step before it sets.
    fn statement(&mut self, mut node: Node, flat: &mut Vec<Node>) {
        // The flag of the arm that `node` was in, and what stood before it there.
        let mut arm: Option<(usize, Vec<Node>)> = None;
        // What stood after it, for each arm so far.
        let mut rests = Vec::new();
        loop {
            let taken = self.take_deep_arm(&mut node);
            self.flatten_inside(&mut node);
            flat.extend(taken.as_ref().map(|&(flag, _)| Node::DeclareFlag(flag)));
            match arm {
                Some((flag, mut body)) => {
                    body.push(node);
                    flat.push(Node::IfFlag { flag, body });
                }
                None => flat.push(node),
            }
            let Some((flag, mut before)) = taken else { break };
            let rest = before.split_off(deepest(&before).0 + 1);
            node = before.pop().expect("the arm has its deepest statement");
            arm = Some((flag, self.list(before)));
            if !rest.iter().all(|node| node.does_nothing(self.function)) {
                rests.push(Node::IfFlag { flag, body: self.list(rest) });
            }
        }
        flat.extend(rests.into_iter().rev());
    }

    /// If `node` is an `if` with more than one level inside, makes its deeper arm set a new flag
    /// instead. Returns the flag and the arm.
    fn take_deep_arm(&mut self, node: &mut Node) -> Option<(usize, Vec<Node>)> {
        let Node::If { accept, reject, .. } = node else { return None };
        let arm = if height(accept) > height(reject) { accept } else { reject };
        if deepest(arm).1 < 2 {
            return None;
        }
        self.flags += 1;
        Some((self.flags, std::mem::replace(arm, vec![Node::SetFlag(self.flags)])))
    }

    fn flatten_inside(&mut self, node: &mut Node) {
        for inner in node.children_mut() {
            *inner = self.list(std::mem::take(inner));
        }
    }
}
