//! Constants and specialization constants.

use std::sync::Arc;

use super::{Definition, Inst, Module, Type, TypeId, ValueId};
use crate::host::F16;
use crate::layout::Scalar;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// The bits of a scalar, zero-extended.
    Scalar(u64),
    Composite(Arc<[ValueId]>),
    /// A matrix, array or struct of zeros.
    Zero,
    /// A specialization constant.
    Override {
        id: u32,
        default: u64,
    },
    /// Whether the host has set this specialization constant. A computed default in WGSL asks that.
    IsSet(ValueId),
    /// An operation on constants of which at least one can be specialized.
    Derived(Arc<Inst>),
}

impl Module {
    pub fn constant(&mut self, ty: TypeId, constant: Constant) -> ValueId {
        let key = (ty, constant);
        if let Some(&id) = self.constants.get(&key) {
            return id;
        }
        let id = ValueId(self.define(Definition::Constant(key.1.clone()), ty));
        self.constants.insert(key, id);
        id
    }

    /// Adds an `Override` or `Derived` constant. These are not shared, since each has its name.
    pub fn add_spec_constant(&mut self, ty: TypeId, constant: Constant) -> ValueId {
        let id = ValueId(self.define(Definition::Constant(constant), ty));
        self.spec_constants.push(id);
        id
    }

    /// Makes the result of an instruction on constants a specialization constant.
    pub fn derive_constant(&mut self, inst: Inst) {
        self.spec_constants.push(inst.result());
        self.redefine(inst.result(), Constant::Derived(inst.into()));
    }

    /// Gives a specialization constant another definition.
    pub fn redefine(&mut self, id: ValueId, constant: Constant) {
        self.definitions[id] = Definition::Constant(constant);
    }

    pub fn as_constant(&self, id: ValueId) -> Option<&Constant> {
        match &self.definitions[id] {
            Definition::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn is_specializable(&self, id: ValueId) -> bool {
        matches!(self.as_constant(id), Some(Constant::Override { .. } | Constant::IsSet(_) | Constant::Derived(_)))
    }

    /// The bits of a scalar constant.
    pub fn bits(&self, id: ValueId) -> Option<u64> {
        match self.definitions[id] {
            Definition::Constant(Constant::Scalar(bits)) => Some(bits),
            _ => None,
        }
    }

    /// A scalar constant as an index. A negative one is huge.
    pub fn index(&self, id: ValueId) -> Option<u32> {
        self.bits(id).map(|bits| u32::try_from(bits).unwrap_or(u32::MAX))
    }

    /// The bits of each component of a scalar or vector constant.
    pub fn components(&self, id: ValueId) -> Option<Vec<u64>> {
        match self.as_constant(id)? {
            Constant::Scalar(bits) => Some(vec![*bits]),
            Constant::Composite(parts) => parts.iter().map(|&part| self.bits(part)).collect(),
            _ => None,
        }
    }

    pub fn is_zero(&self, id: ValueId) -> bool {
        match self.as_constant(id) {
            Some(Constant::Scalar(0) | Constant::Zero) => true,
            Some(Constant::Composite(parts)) => parts.iter().all(|&part| self.is_zero(part)),
            _ => false,
        }
    }

    /// False for a constant that holds an infinity or a NaN.
    pub fn is_finite(&self, id: ValueId) -> bool {
        match (self.as_constant(id), self.kind(id)) {
            (Some(Constant::Composite(parts)), _) => parts.chunk_by(ValueId::eq).all(|run| self.is_finite(run[0])),
            (Some(&Constant::Scalar(bits)), Type::Numeric(scalar, _)) => {
                !scalar.is_float() || float_value(scalar, bits).is_finite()
            }
            _ => true,
        }
    }

    /// A scalar or vector constant with these bits in every component.
    pub fn splat(&mut self, ty: TypeId, bits: u64) -> ValueId {
        let (scalar, len) = self.numeric(ty);
        let component = self.scalar(scalar);
        let component = self.constant(component, Constant::Scalar(truncate(bits, scalar)));
        if len == 1 { component } else { self.constant(ty, Constant::Composite(vec![component; len as usize].into())) }
    }

    pub fn uint(&mut self, value: u32) -> ValueId {
        let ty = self.scalar(Scalar::U32);
        self.constant(ty, Constant::Scalar(value.into()))
    }

    /// A scalar or vector constant of any float type.
    pub fn float(&mut self, ty: TypeId, value: f64) -> ValueId {
        let bits = float_bits(self.numeric(ty).0, value);
        self.splat(ty, bits)
    }

    pub fn zero(&mut self, ty: TypeId) -> ValueId {
        match self.ty(ty) {
            Type::Numeric(..) => self.splat(ty, 0),
            _ => self.constant(ty, Constant::Zero),
        }
    }
}

/// Keeps the bits that a scalar has.
pub(crate) fn truncate(bits: u64, scalar: Scalar) -> u64 {
    bits & (u64::MAX >> (64 - 8 * scalar.size()))
}

/// Reads a scalar's bits as a signed integer.
pub(crate) fn sign_extend(bits: u64, scalar: Scalar) -> i64 {
    let unused = 64 - 8 * scalar.size();
    (bits << unused).cast_signed() >> unused
}

pub(crate) fn float_bits(scalar: Scalar, value: f64) -> u64 {
    match scalar {
        Scalar::F16 => F16::from_f64(value).to_bits().into(),
        Scalar::F32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

pub(crate) fn float_value(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => F16::from_bits(bits as u16).to_f32().into(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

impl Module {
    /// For a scalar, vector, matrix or array of those: its scalar type, and the range of each index.
    pub fn dimensions(&self, mut ty: TypeId) -> Option<(Scalar, Vec<u32>)> {
        let mut lengths = Vec::new();
        loop {
            match self.ty(ty) {
                Type::Numeric(scalar, 1) => return Some((scalar, lengths)),
                Type::Numeric(..) | Type::Matrix { .. } | Type::Array { .. } => lengths.push(self.part_count(ty)?),
                _ => return None,
            }
            ty = self.element(ty, 0);
        }
    }
}
