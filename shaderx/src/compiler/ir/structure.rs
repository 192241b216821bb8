//! A function's blocks as nested statements.

use rustc_hash::FxHashMap;

use super::{Function, Id, Inst, Module, Op};
use crate::compiler::Diagnostic;

/// Tint and naga take 127 levels of braces, and the writers add some of their own.
const MAX_NESTING: u32 = 100;

/// A statement. Numbers are positions in the function's blocks.
#[derive(Debug)]
pub(crate) enum Node {
    /// A block's instructions, without its terminator.
    Block(usize),
    If {
        block: usize,
        accept: Vec<Node>,
        reject: Vec<Node>,
    },
    /// Each chain is a run of cases that fall through to the next.
    Switch {
        block: usize,
        chains: Vec<Vec<Case>>,
    },
    Loop {
        block: usize,
        body: Vec<Node>,
        continuing: Vec<Node>,
    },
    /// Leaves the innermost switch.
    BreakSwitch,
    /// Leaves the innermost loop, and any switch inside it.
    BreakLoop,
    Continue,
    /// A block's terminator, which leaves the function.
    Exit(usize),
}

#[derive(Debug)]
pub(crate) struct Case {
    pub values: Vec<u32>,
    pub is_default: bool,
    pub body: Vec<Node>,
}

impl Node {
    /// The statement lists directly inside it.
    pub fn children(&self) -> Vec<&[Self]> {
        match self {
            Self::If { accept: first, reject: second, .. } | Self::Loop { body: first, continuing: second, .. } => {
                vec![first, second]
            }
            Self::Switch { chains, .. } => chains.iter().flatten().map(|case| &case.body[..]).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether any of `nodes` is, or holds, a jump that `test` accepts and that leaves them.
    pub fn escapes(nodes: &[Self], test: &dyn Fn(&Self) -> bool) -> bool {
        nodes.iter().any(|node| {
            let leaves = |jump: &Self| match (node, jump) {
                (Self::Loop { .. }, Self::BreakLoop | Self::Continue) | (Self::Switch { .. }, Self::BreakSwitch) => {
                    false
                }
                _ => test(jump),
            };
            node.is_jump() && test(node) || node.children().into_iter().any(|inner| Self::escapes(inner, &leaves))
        })
    }

    /// Whether control can reach the end of `nodes`, taking it that every loop ends.
    pub fn complete(nodes: &[Self]) -> bool {
        nodes.iter().all(|node| match node {
            Self::If { accept, reject, .. } => Self::complete(accept) || Self::complete(reject),
            Self::Switch { chains, .. } => chains.iter().any(|chain| {
                let breaks = |case: &Case| {
                    Self::escapes(&case.body, &|jump| matches!(jump, Self::BreakSwitch | Self::BreakLoop))
                };
                chain.iter().any(breaks) || chain.last().is_none_or(|last| Self::complete(&last.body))
            }),
            _ => !node.is_jump(),
        })
    }

    pub fn is_jump(&self) -> bool {
        matches!(self, Self::BreakSwitch | Self::BreakLoop | Self::Continue | Self::Exit(_))
    }
}

/// The labels that end the current list of statements.
#[derive(Clone, Copy, Default)]
struct Targets<'a> {
    end: Option<Id>,
    /// The labels of the cases, directly inside one.
    cases: &'a [Id],
    switch_merge: Option<Id>,
    loop_merge: Option<Id>,
    loop_continue: Option<Id>,
    depth: u32,
}

impl Targets<'_> {
    fn jump(&self, label: Id) -> Option<Node> {
        match Some(label) {
            label if label == self.end => None,
            label if label == self.switch_merge => Some(Node::BreakSwitch),
            label if label == self.loop_merge => Some(Node::BreakLoop),
            label if label == self.loop_continue => Some(Node::Continue),
            _ => None,
        }
    }
}

struct Walker<'m> {
    module: &'m Module,
    function: &'m Function,
    /// The blocks that have no place yet.
    waiting: FxHashMap<Id, usize>,
}

/// Statements, and the case that they fall through to.
type Walked = Result<(Vec<Node>, Option<Id>), Diagnostic>;

impl Module {
    /// Loop headers must hold nothing but their merge instruction and a branch.
    pub fn statements(&self, function: &Function) -> Result<Vec<Node>, Diagnostic> {
        if function.blocks.len() == 1 {
            return Ok(vec![Node::Block(0), Node::Exit(0)]);
        }
        let waiting = function.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect();
        Ok(Walker { module: self, function, waiting }.walk(function.blocks[0].label, Targets::default(), true)?.0)
    }
}

impl Walker<'_> {
    fn unstructured(&self) -> Diagnostic {
        let help = "compile the shader again from its source, without optimisation";
        self.module.refuse_everywhere(self.function.line(), "control flow that does not nest", help)
    }

    /// `is_start` says that `label` begins a case, and so is not fallen through to.
    fn walk(&mut self, mut label: Id, targets: Targets<'_>, mut is_start: bool) -> Walked {
        let mut nodes = Vec::new();
        loop {
            if let Some(jump) = targets.jump(label) {
                nodes.push(jump);
                return Ok((nodes, None));
            }
            if Some(label) == targets.end || !std::mem::take(&mut is_start) && targets.cases.contains(&label) {
                return Ok((nodes, Some(label).filter(|&label| Some(label) != targets.end)));
            }
            let block = self.waiting.remove(&label).ok_or_else(|| self.unstructured())?;
            let (merge, end) = (self.function.blocks[block].merge(), self.function.blocks[block].terminator());
            if targets.depth > MAX_NESTING {
                let feature = format!("control flow nested more than {MAX_NESTING} deep");
                return Err(self.module.refuse_everywhere(
                    end.line,
                    &feature,
                    "move part of it to a function, or use `switch`",
                ));
            }
            nodes.push(Node::Block(block));
            label = match (merge, end.op) {
                (Some(merge), _) => {
                    nodes.push(self.construct(
                        block,
                        merge,
                        end,
                        Targets { depth: targets.depth + 1, cases: &[], ..targets },
                    )?);
                    merge.args[0]
                }
                (None, Op::Branch) => end.args[0],
                (None, Op::BranchConditional) => match (targets.jump(end.args[1]), targets.jump(end.args[2])) {
                    _ if end.args[1] == end.args[2] => end.args[1],
                    (Some(jump), _) => {
                        nodes.push(Node::If { block, accept: vec![jump], reject: Vec::new() });
                        end.args[2]
                    }
                    (_, Some(jump)) => {
                        nodes.push(Node::If { block, accept: Vec::new(), reject: vec![jump] });
                        end.args[1]
                    }
                    (None, None) => {
                        let inner = Targets { depth: targets.depth + 1, ..targets };
                        let ((accept, first), (reject, second)) =
                            (self.walk(end.args[1], inner, false)?, self.walk(end.args[2], inner, false)?);
                        nodes.push(Node::If { block, accept, reject });
                        return Ok((nodes, first.or(second)));
                    }
                },
                _ => {
                    nodes.push(Node::Exit(block));
                    return Ok((nodes, None));
                }
            };
        }
    }

    fn construct(&mut self, block: usize, merge: &Inst, end: &Inst, inner: Targets<'_>) -> Result<Node, Diagnostic> {
        let after = Some(merge.args[0]);
        match (merge.op, end.op) {
            (Op::LoopMerge, _) => {
                let in_loop = Targets { loop_merge: after, depth: inner.depth, ..Targets::default() };
                let mut body =
                    self.walk(end.args[0], Targets { loop_continue: Some(merge.args[1]), ..in_loop }, false)?.0;
                let header = Some(self.function.blocks[block].label);
                let continuing = self.walk(merge.args[1], Targets { end: header, ..in_loop }, false)?.0;
                drop_last(&mut body, |node| matches!(node, Node::Continue));
                Ok(Node::Loop { block, body, continuing })
            }
            (_, Op::Switch) => {
                let chains = self.cases(end, Targets { end: None, switch_merge: after, ..inner })?;
                Ok(Node::Switch { block, chains })
            }
            _ => {
                let arm = Targets { end: after, ..inner };
                Ok(Node::If {
                    block,
                    accept: self.walk(end.args[1], arm, false)?.0,
                    reject: self.walk(end.args[2], arm, false)?.0,
                })
            }
        }
    }

    fn cases(&mut self, switch: &Inst, targets: Targets<'_>) -> Result<Vec<Vec<Case>>, Diagnostic> {
        let mut labels = Vec::new();
        let mut values: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
        for (&label, value) in
            switch.args[2..].iter().zip(switch.literals.iter().map(Some)).chain([(&switch.args[1], None)])
        {
            labels.extend((!values.contains_key(&label)).then_some(label));
            values.entry(label).or_default().extend(value);
        }
        let mut cases = FxHashMap::default();
        let mut fallen_into = Vec::new();
        for &label in &labels {
            let (body, next) = self.walk(label, Targets { cases: &labels, ..targets }, true)?;
            let case =
                Case { values: values.remove(&label).unwrap_or_default(), is_default: label == switch.args[1], body };
            cases.insert(label, (case, next));
            fallen_into.extend(next);
        }
        let mut chains = Vec::new();
        for &first in labels.iter().filter(|label| !fallen_into.contains(label)) {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some(label) = next {
                let (mut case, following) = cases.remove(&label).ok_or_else(|| self.unstructured())?;
                if following.is_none() {
                    drop_last(&mut case.body, |node| matches!(node, Node::BreakSwitch));
                }
                chain.push(case);
                next = following;
            }
            chains.push(chain);
        }
        if cases.is_empty() { Ok(chains) } else { Err(self.unstructured()) }
    }
}

/// Drops a final jump that goes where control would go anyway.
fn drop_last(nodes: &mut Vec<Node>, is_needless: fn(&Node) -> bool) {
    if nodes.last().is_some_and(is_needless) {
        nodes.pop();
    }
    if let Some(Node::If { accept, reject, .. }) = nodes.last_mut() {
        drop_last(accept, is_needless);
        drop_last(reject, is_needless);
    }
}
