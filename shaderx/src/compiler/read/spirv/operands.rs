//! Splits an instruction's words into ids and literals, by rspirv's grammar.

use std::borrow::Cow;

use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};

use crate::compiler::ir::List;
use crate::compiler::spirv::words::string;

/// The words of an instruction that are not read yet.
pub(super) struct Operands<'w>(pub &'w [u32]);

/// An instruction's operands, still with the binary's ids.
#[derive(Default)]
pub(super) struct Split {
    pub ty: Option<u32>,
    pub id: Option<u32>,
    pub args: List<u32>,
    pub literals: List<u32>,
    /// The mask of a load or store.
    pub memory_access: u32,
}

impl<'w> Operands<'w> {
    pub fn string(&mut self) -> Cow<'w, str> {
        let len = self.0.iter().position(|word| word.to_le_bytes().contains(&0)).map_or(self.0.len(), |last| last + 1);
        let (text, rest) = self.0.split_at(len);
        self.0 = rest;
        string(text)
    }

    fn word(&mut self) -> Option<u32> {
        let [word, ref rest @ ..] = *self.0 else { return None };
        self.0 = rest;
        Some(word)
    }

    /// `None` if there are too few or too many words.
    pub fn split(mut self, grammar: &[LogicalOperand]) -> Option<Split> {
        let mut split = Split::default();
        for operand in grammar {
            if matches!(operand.quantifier, OperandQuantifier::One) || !self.0.is_empty() {
                self.operand(operand.kind, &mut split)?;
            }
            while matches!(operand.quantifier, OperandQuantifier::ZeroOrMore) && !self.0.is_empty() {
                self.operand(operand.kind, &mut split)?;
            }
        }
        self.0.is_empty().then_some(split)
    }

    fn operand(&mut self, kind: OperandKind, split: &mut Split) -> Option<()> {
        use OperandKind::*;
        let word = self.word()?;
        match kind {
            IdResultType => split.ty = Some(word),
            IdResult => split.id = Some(word),
            IdRef | IdScope | IdMemorySemantics => split.args.push(word),
            PairIdRefIdRef => split.args.extend_from_slice(&[word, self.word()?]),
            PairLiteralIntegerIdRef => {
                split.literals.push(word);
                split.args.push(self.word()?);
            }
            ImageOperands => {
                split.literals.push(word);
                split.args.extend_from_slice(std::mem::take(&mut self.0));
            }
            // Hints, with their parameters.
            SelectionControl | LoopControl => {
                split.literals.push(0);
                self.0 = &[];
            }
            MemoryAccess => (split.memory_access, self.0) = (word, &[]),
            _ => split.literals.push(word),
        }
        Some(())
    }
}
