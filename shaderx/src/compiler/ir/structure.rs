//! A function's blocks as nested statements.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlockId, Function, Inst, Line, Module, View};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;

/// Keeps the walks over statements shallow. The printers have their targets' own limits.
const MAX_NESTING: u32 = 256;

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
    /// A numbered flag that starts as false. Only the printers make flags, to flatten deep `if`s.
    DeclareFlag(usize),
    SetFlag(usize),
    IfFlag {
        flag: usize,
        body: Vec<Node>,
    },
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
            Self::Switch { chains, .. } => chains.iter().flatten().map(|case| &case.body[..]).collect_vec(),
            Self::IfFlag { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If { accept: first, reject: second, .. } | Self::Loop { body: first, continuing: second, .. } => {
                vec![first, second]
            }
            Self::Switch { chains, .. } => chains.iter_mut().flatten().map(|case| &mut case.body).collect_vec(),
            Self::IfFlag { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn does_nothing(&self, function: &Function) -> bool {
        matches!(self, Self::Block(block) if function.blocks[*block].body().is_empty())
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
    end: Option<BlockId>,
    /// The labels of the cases, directly inside one.
    cases: Option<&'a FxHashSet<BlockId>>,
    switch_merge: Option<BlockId>,
    loop_merge: Option<BlockId>,
    loop_continue: Option<BlockId>,
    depth: u32,
}

impl Targets<'_> {
    fn jump(&self, label: BlockId) -> Option<Node> {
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
    function: &'m Function,
    /// The blocks that have no place yet.
    waiting: FxHashMap<BlockId, usize>,
}

/// Far smaller than a `Diagnostic`, which keeps the frames of the walk small.
enum Failure {
    Unstructured,
    TooDeep(Line),
}

/// Statements, and the case that they fall through to.
type Walked = Result<(Vec<Node>, Option<BlockId>), Failure>;

impl Module {
    /// Loop headers must hold nothing but their merge instruction and a branch.
    pub fn statements(&self, function: &Function) -> Result<Vec<Node>, Diagnostic> {
        if function.blocks.len() == 1 {
            return Ok(vec![Node::Block(0), Node::Exit(0)]);
        }
        let waiting = function.blocks.iter().enumerate().map(|(position, block)| (block.label, position)).collect();
        let mut walker = Walker { function, waiting };
        match walker.walk(function.blocks[0].label, Targets::default(), true) {
            Ok((nodes, _)) => Ok(nodes),
            Err(Failure::Unstructured) => {
                let help = "compile the shader again from its source, without optimisation";
                Err(self.refuse_everywhere(function.line(), "control flow that does not nest", help))
            }
            Err(Failure::TooDeep(line)) => {
                let feature = format!("control flow nested more than {MAX_NESTING} deep");
                Err(self.refuse_everywhere(line, &feature, "move part of it to a function, or use `switch`"))
            }
        }
    }
}

impl Walker<'_> {
    /// `is_start` says that `label` begins a case, and so is not fallen through to.
    fn walk(&mut self, mut label: BlockId, targets: Targets<'_>, mut is_start: bool) -> Walked {
        let mut nodes = Vec::new();
        loop {
            if let Some(jump) = targets.jump(label) {
                nodes.push(jump);
                return Ok((nodes, None));
            }
            if Some(label) == targets.end {
                return Ok((nodes, None));
            }
            if !is_start && targets.cases.is_some_and(|cases| cases.contains(&label)) {
                return Ok((nodes, Some(label)));
            }
            is_start = false;
            let block = self.waiting.remove(&label).ok_or(Failure::Unstructured)?;
            let (merge, end) = (self.function.blocks[block].merge_block(), self.function.blocks[block].terminator());
            if targets.depth > MAX_NESTING {
                return Err(Failure::TooDeep(end.line));
            }
            nodes.push(Node::Block(block));
            let inner = Targets { depth: targets.depth + 1, ..targets };
            label = match (merge, end.view()) {
                (Some(merge), _) => {
                    nodes.push(self.construct(block, Targets { cases: None, ..inner })?);
                    merge
                }
                (None, View::Branch { target }) => target,
                (None, View::BranchIf { accept, reject, .. }) if accept == reject => accept,
                (None, View::BranchIf { accept, reject, .. }) => match (targets.jump(accept), targets.jump(reject)) {
                    (Some(jump), _) => {
                        nodes.push(Node::If { block, accept: vec![jump], reject: Vec::new() });
                        reject
                    }
                    (_, Some(jump)) => {
                        nodes.push(Node::If { block, accept: Vec::new(), reject: vec![jump] });
                        accept
                    }
                    (None, None) => {
                        let (accept, case_after_accept) = self.walk(accept, inner, false)?;
                        let (reject, case_after_reject) = self.walk(reject, inner, false)?;
                        nodes.push(Node::If { block, accept, reject });
                        return Ok((nodes, case_after_accept.or(case_after_reject)));
                    }
                },
                (None, _) => {
                    nodes.push(Node::Exit(block));
                    return Ok((nodes, None));
                }
            };
        }
    }

    /// The loop, switch or `if` that a block with a merge instruction starts.
    fn construct(&mut self, block: usize, inner: Targets<'_>) -> Result<Node, Failure> {
        let header = &self.function.blocks[block];
        match (header.merge().map(Inst::view), header.terminator().view()) {
            (Some(View::LoopMerge { merge, continuing }), View::Branch { target }) => {
                let in_loop = Targets { loop_merge: Some(merge), depth: inner.depth, ..Targets::default() };
                let mut body = self.walk(target, Targets { loop_continue: Some(continuing), ..in_loop }, false)?.0;
                let continuing = self.walk(continuing, Targets { end: Some(header.label), ..in_loop }, false)?.0;
                drop_last(&mut body, |node| matches!(node, Node::Continue));
                Ok(Node::Loop { block, body, continuing })
            }
            (Some(View::SelectionMerge { merge }), View::Switch { default, values, targets, .. }) => {
                let in_switch = Targets { end: None, switch_merge: Some(merge), ..inner };
                Ok(Node::Switch { block, chains: self.cases(default, values, targets, in_switch)? })
            }
            (Some(View::SelectionMerge { merge }), View::BranchIf { accept, reject, .. }) => {
                let arm = Targets { end: Some(merge), ..inner };
                Ok(Node::If {
                    block,
                    accept: self.walk(accept, arm, false)?.0,
                    reject: self.walk(reject, arm, false)?.0,
                })
            }
            _ => Err(Failure::Unstructured),
        }
    }

    fn cases(
        &mut self,
        default: BlockId,
        case_values: &[u32],
        case_labels: &[BlockId],
        targets: Targets<'_>,
    ) -> Result<Vec<Vec<Case>>, Failure> {
        let mut labels = Vec::new();
        let mut values: FxHashMap<BlockId, Vec<u32>> = FxHashMap::default();
        for (&label, &value) in case_labels.iter().zip(case_values) {
            if !values.contains_key(&label) {
                labels.push(label);
            }
            values.entry(label).or_default().push(value);
        }
        if !values.contains_key(&default) {
            labels.push(default);
        }
        let mut cases = FxHashMap::default();
        let (starts, mut fallen_into) = (FxHashSet::from_iter(labels.clone()), FxHashSet::default());
        for &label in &labels {
            let (body, next) = self.walk(label, Targets { cases: Some(&starts), ..targets }, true)?;
            let case = Case { values: values.remove(&label).unwrap_or_default(), is_default: label == default, body };
            cases.insert(label, (case, next));
            fallen_into.extend(next);
        }
        let mut chains = Vec::new();
        for &first in labels.iter().filter(|label| !fallen_into.contains(label)) {
            let (mut chain, mut next) = (Vec::new(), Some(first));
            while let Some(label) = next {
                let (mut case, following) = cases.remove(&label).ok_or(Failure::Unstructured)?;
                if following.is_none() {
                    drop_last(&mut case.body, |node| matches!(node, Node::BreakSwitch));
                }
                chain.push(case);
                next = following;
            }
            chains.push(chain);
        }
        if cases.is_empty() { Ok(chains) } else { Err(Failure::Unstructured) }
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
