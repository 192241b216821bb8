//! The operands of image instructions, by name.

use super::{Builder, Inst, List, Op, TypeId, ValueId};

const BIAS: u32 = 0x1;
const LOD: u32 = 0x2;
const GRAD: u32 = 0x4;
const CONST_OFFSET: u32 = 0x8;
const OFFSET: u32 = 0x10;
const CONST_OFFSETS: u32 = 0x20;
const SAMPLE: u32 = 0x40;
const MIN_LOD: u32 = 0x80;
/// Memory-model scopes, which take an id each.
const SCOPES: [u32; 2] = [0x100, 0x200];
/// Hints and extensions that follow from the types, which take none.
const FLAGS: u32 = 0x7c00;

/// Each instruction that also tells whether its texels are resident, and its twin that gives them alone.
const SPARSE: [(Op, Op); 12] = [
    (Op::ImageSparseSampleImplicitLod, Op::ImageSampleImplicitLod),
    (Op::ImageSparseSampleExplicitLod, Op::ImageSampleExplicitLod),
    (Op::ImageSparseSampleDrefImplicitLod, Op::ImageSampleDrefImplicitLod),
    (Op::ImageSparseSampleDrefExplicitLod, Op::ImageSampleDrefExplicitLod),
    (Op::ImageSparseSampleProjImplicitLod, Op::ImageSampleProjImplicitLod),
    (Op::ImageSparseSampleProjExplicitLod, Op::ImageSampleProjExplicitLod),
    (Op::ImageSparseSampleProjDrefImplicitLod, Op::ImageSampleProjDrefImplicitLod),
    (Op::ImageSparseSampleProjDrefExplicitLod, Op::ImageSampleProjDrefExplicitLod),
    (Op::ImageSparseFetch, Op::ImageFetch),
    (Op::ImageSparseGather, Op::ImageGather),
    (Op::ImageSparseDrefGather, Op::ImageDrefGather),
    (Op::ImageSparseRead, Op::ImageRead),
];

/// A sample, gather, fetch, read or write.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageOp {
    /// Never a sparse opcode.
    pub op: Op,
    /// Its result is a struct of a residency code and the texel.
    pub is_sparse: bool,
    /// An image or a sampled image.
    pub image: ValueId,
    pub coordinate: ValueId,
    pub reference: Option<ValueId>,
    pub component: Option<ValueId>,
    pub texel: Option<ValueId>,
    pub bias: Option<ValueId>,
    pub lod: Option<ValueId>,
    pub gradients: Option<(ValueId, ValueId)>,
    pub const_offset: Option<ValueId>,
    pub offset: Option<ValueId>,
    pub four_offsets: Option<ValueId>,
    pub sample: Option<ValueId>,
    pub min_lod: Option<ValueId>,
}

impl ImageOp {
    /// An operation with none of the optional operands.
    pub fn new(op: Op, image: ValueId, coordinate: ValueId) -> Self {
        Self {
            op,
            is_sparse: false,
            image,
            coordinate,
            reference: None,
            component: None,
            texel: None,
            bias: None,
            lod: None,
            gradients: None,
            const_offset: None,
            offset: None,
            four_offsets: None,
            sample: None,
            min_lod: None,
        }
    }

    #[rustfmt::skip]
    pub fn applies_to(op: Op) -> bool {
        use Op::*;
        matches!(
            without_residency(op),
            ImageSampleImplicitLod | ImageSampleExplicitLod | ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod
                | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod | ImageFetch | ImageGather | ImageDrefGather | ImageRead | ImageWrite
        )
    }

    /// `None` if `inst` is something else, or its operands do not match its mask.
    pub fn decode(inst: &Inst) -> Option<Self> {
        use Op::*;
        if !Self::applies_to(inst.op) {
            return None;
        }
        let mask = inst.literals.first().copied().unwrap_or(0);
        let op = without_residency(inst.op);
        let compares = matches!(
            op,
            ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
                | ImageDrefGather
        );
        let mut args = inst.args.iter().copied();
        let mut take = |present: bool| if present { args.next().map(Some) } else { Some(None) };
        let decoded = Self {
            op,
            is_sparse: op != inst.op,
            image: take(true)??,
            coordinate: take(true)??,
            reference: take(compares)?,
            component: take(op == ImageGather)?,
            texel: take(op == ImageWrite)?,
            bias: take(mask & BIAS != 0)?,
            lod: take(mask & LOD != 0)?,
            gradients: take(mask & GRAD != 0)?.zip(take(mask & GRAD != 0)?),
            const_offset: take(mask & CONST_OFFSET != 0)?,
            offset: take(mask & OFFSET != 0)?,
            four_offsets: take(mask & CONST_OFFSETS != 0)?,
            sample: take(mask & SAMPLE != 0)?,
            min_lod: take(mask & MIN_LOD != 0)?,
        };
        for scope in SCOPES {
            take(mask & scope != 0)?;
        }
        let is_whole = args.next().is_none() && mask & !(0x3ff | FLAGS) == 0;
        is_whole.then_some(decoded)
    }

    pub fn opcode(&self) -> Op {
        let sparse = SPARSE.iter().find(|&&(_, plain)| self.is_sparse && plain == self.op);
        sparse.map_or(self.op, |&(sparse, _)| sparse)
    }

    /// The id operands and the literal operands.
    pub fn encode(&self) -> (List<ValueId>, List<u32>) {
        let mut args = List::from([self.image, self.coordinate]);
        args.extend(self.reference.or(self.component).or(self.texel));
        let mut mask = 0;
        for (bit, operand) in [
            (BIAS, self.bias),
            (LOD, self.lod),
            (GRAD, self.gradients.map(|(x, _)| x)),
            (GRAD, self.gradients.map(|(_, y)| y)),
            (CONST_OFFSET, self.const_offset),
            (OFFSET, self.offset),
            (CONST_OFFSETS, self.four_offsets),
            (SAMPLE, self.sample),
            (MIN_LOD, self.min_lod),
        ] {
            if let Some(operand) = operand {
                mask |= bit;
                args.push(operand);
            }
        }
        (args, if mask == 0 { List::Empty } else { [mask].into() })
    }

    pub fn uses_sampler(&self) -> bool {
        !matches!(self.op, Op::ImageFetch | Op::ImageRead | Op::ImageWrite)
    }

    pub fn is_gather(&self) -> bool {
        matches!(self.op, Op::ImageGather | Op::ImageDrefGather)
    }

    /// For a sample with a projective coordinate, the opcode of the same without.
    pub fn without_projection(&self) -> Option<Op> {
        match self.op {
            Op::ImageSampleProjImplicitLod => Some(Op::ImageSampleImplicitLod),
            Op::ImageSampleProjExplicitLod => Some(Op::ImageSampleExplicitLod),
            Op::ImageSampleProjDrefImplicitLod => Some(Op::ImageSampleDrefImplicitLod),
            Op::ImageSampleProjDrefExplicitLod => Some(Op::ImageSampleDrefExplicitLod),
            _ => None,
        }
    }

    pub fn is_projective(&self) -> bool {
        self.without_projection().is_some()
    }
}

impl Builder<'_> {
    /// Emits an operation that has a result.
    pub fn image_op(&mut self, op: ImageOp, ty: TypeId) -> ValueId {
        let (args, literals) = op.encode();
        self.emit(op.opcode(), ty, &args, &literals)
    }
}

/// Any other opcode is its own twin.
pub(super) fn without_residency(op: Op) -> Op {
    // This is asked of every instruction, and the table's opcodes are in order.
    if (op as u32) < SPARSE[0].0 as u32 {
        return op;
    }
    SPARSE.iter().find(|&&(sparse, _)| sparse == op).map_or(op, |&(_, plain)| plain)
}
