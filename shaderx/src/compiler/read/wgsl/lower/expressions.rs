//! Gives each expression its value.

use naga::{DerivativeAxis, DerivativeControl, Expression, Handle, Literal, RelationalFunction, TypeInner};

use super::Lowerer;
use crate::compiler::ir::{Op, Type, TypeId, ValueId};
use crate::compiler::lists::CollectVec;
use crate::compiler::model::Value;
use crate::layout::Scalar;

impl Lowerer<'_> {
    /// The value of an expression that is not a pointer, texture or sampler. It is computed here, the first time.
    pub(super) fn value(&mut self, expression: Handle<Expression>) -> ValueId {
        if let Some(value) = self.body.slots[expression.index()].value {
            return value;
        }
        let outer = self.b.line;
        if !self.body.expressions[expression].needs_pre_emit() {
            self.go_to(self.body.expressions.get_span(expression));
        }
        let value = self.compute(expression);
        self.define(expression, value);
        self.b.line = outer;
        value
    }

    pub(super) fn define(&mut self, expression: Handle<Expression>, value: ValueId) {
        self.body.slots[expression.index()].value = Some(value);
        self.keep_in_memory_if_indexed(expression, value);
    }

    /// Whether an expression is a pointer, texture or sampler. These are lowered where they are used.
    pub(super) fn is_reference(&self, expression: Handle<Expression>) -> bool {
        matches!(
            self.source_type(expression),
            TypeInner::Pointer { .. }
                | TypeInner::ValuePointer { .. }
                | TypeInner::Image { .. }
                | TypeInner::Sampler { .. }
                | TypeInner::AccelerationStructure { .. }
                | TypeInner::BindingArray { .. }
        )
    }

    pub(super) fn argument(&mut self, expression: Handle<Expression>) -> ValueId {
        if self.is_reference(expression) { self.pointer(expression) } else { self.value(expression) }
    }

    fn compute(&mut self, handle: Handle<Expression>) -> ValueId {
        match self.body.expressions[handle] {
            Expression::Literal(literal) => {
                let value = literal_value(literal).expect("naga's validator refuses abstract numbers");
                let ty = self.b.scalar(value.scalar);
                self.b.splat(ty, value.bits)
            }
            Expression::Constant(constant) => self.module_value(self.source.constants[constant].init),
            Expression::Override(declared) => self.override_value(declared),
            Expression::ZeroValue(ty) => {
                let ty = self.ty(ty);
                self.b.zero(ty)
            }
            Expression::Compose { ty, ref components } => {
                let parts = components.iter().map(|&component| self.value(component)).collect_vec();
                let ty = self.ty(ty);
                self.compose(ty, &parts)
            }
            Expression::Splat { size, value } => {
                let value = self.value(value);
                self.b.broadcast(value, size.into())
            }
            Expression::Swizzle { size, vector, pattern } => {
                let (vector, ty) = (self.value(vector), self.type_of(handle));
                let components = pattern.map(|component| component as u32);
                self.b.emit(Op::VectorShuffle, ty, &[vector, vector], &components[..size as usize])
            }
            Expression::Access { base, index } => self.index(handle, base, index),
            Expression::AccessIndex { base, index } => {
                let whole = self.value(base);
                self.b.extract(whole, index)
            }
            Expression::Load { pointer } => self.load(pointer),
            Expression::ArrayLength(array) => self.array_length(array),
            Expression::Unary { op, expr } => self.unary(op, expr),
            Expression::Binary { op, left, right } => {
                let (left, right, ty) = (self.value(left), self.value(right), self.type_of(handle));
                self.binary(op, left, right, ty)
            }
            Expression::Select { condition, accept, reject } => {
                let [condition, accept, reject] = [condition, accept, reject].map(|operand| self.value(operand));
                self.b.select(condition, accept, reject)
            }
            Expression::As { expr, target: _ } => {
                let (value, ty) = (self.value(expr), self.type_of(handle));
                self.convert(value, ty)
            }
            Expression::Bitcast { expr, ty } => {
                let (value, ty) = (self.value(expr), self.ty(ty));
                if self.b.type_of(value) == ty { value } else { self.b.op(Op::Bitcast, ty, &[value]) }
            }
            Expression::Derivative { axis, ctrl, expr } => {
                let value = self.value(expr);
                self.b.op(derivative(axis, ctrl), self.b.type_of(value), &[value])
            }
            Expression::Relational { fun, argument } => {
                let (value, ty) = (self.value(argument), self.type_of(handle));
                let op = match fun {
                    RelationalFunction::All => Op::All,
                    RelationalFunction::Any => Op::Any,
                    RelationalFunction::IsNan => Op::IsNan,
                    RelationalFunction::IsInf => Op::IsInf,
                };
                self.b.op(op, ty, &[value])
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands = [Some(arg), arg1, arg2, arg3].into_iter().flatten();
                let operands = operands.map(|operand| self.value(operand)).collect_vec();
                let ty = self.type_of(handle);
                self.math(fun, &operands, ty)
            }
            Expression::ImageSample { .. } => self.image_sample(handle),
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.image_load(image, coordinate, array_index, sample, level)
            }
            Expression::ImageQuery { image, query } => self.image_query(image, query),
            Expression::RayQueryGetIntersection { query, committed } => {
                let ty = self.type_of(handle);
                self.intersection(query, committed, ty)
            }
            Expression::RayQueryVertexPositions { .. } => self.refused(handle, "asking a ray query for vertices"),
            Expression::HitObjectQuery { .. } => self.refused(handle, "a hit object"),
            Expression::CooperativeLoad { .. } | Expression::CooperativeMultiplyAdd { .. } => {
                self.refused(handle, "a cooperative matrix")
            }
            Expression::GlobalVariable(_) | Expression::LocalVariable(_) => self.pointer(handle),
            Expression::FunctionArgument(_)
            | Expression::CallResult(_)
            | Expression::AtomicResult { .. }
            | Expression::WorkGroupUniformLoadResult { .. }
            | Expression::RayQueryProceedResult
            | Expression::SubgroupBallotResult
            | Expression::SubgroupOperationResult { .. } => unreachable!("a result is defined before it is used"),
        }
    }

    /// A value that stands in for one that no target can compute.
    fn refused(&mut self, expression: Handle<Expression>, feature: &str) -> ValueId {
        self.refuse(feature);
        let ty = self.type_of(expression);
        self.b.zero(ty)
    }

    /// A vector of constants is one constant, even if some of its parts are vectors.
    fn compose(&mut self, ty: TypeId, parts: &[ValueId]) -> ValueId {
        let Type::Numeric(scalar, len) = self.b.ty(ty) else { return self.b.construct(ty, parts) };
        if parts.len() == len as usize {
            return self.b.construct(ty, parts);
        }
        let component = self.b.scalar(scalar);
        let mut components = Vec::new();
        for &part in parts {
            let Some(own) = self.b.components(part) else { return self.b.construct(ty, parts) };
            components.extend(own.into_iter().map(|bits| self.b.splat(component, bits)));
        }
        self.b.construct(ty, &components)
    }
}

pub(in crate::compiler::read::wgsl) fn literal_value(literal: Literal) -> Option<Value> {
    let (scalar, bits) = match literal {
        Literal::Bool(value) => (Scalar::Bool, value.into()),
        Literal::I16(value) => (Scalar::I16, value.cast_unsigned().into()),
        Literal::U16(value) => (Scalar::U16, value.into()),
        Literal::I32(value) => (Scalar::I32, value.cast_unsigned().into()),
        Literal::U32(value) => (Scalar::U32, value.into()),
        Literal::I64(value) => (Scalar::I64, value.cast_unsigned()),
        Literal::U64(value) => (Scalar::U64, value),
        Literal::F16(value) => (Scalar::F16, value.to_bits().into()),
        Literal::F32(value) => (Scalar::F32, value.to_bits().into()),
        Literal::F64(value) => (Scalar::F64, value.to_bits()),
        Literal::AbstractInt(_) | Literal::AbstractFloat(_) => return None,
    };
    Some(Value { scalar, bits })
}

fn derivative(axis: DerivativeAxis, control: DerivativeControl) -> Op {
    match (axis, control) {
        (DerivativeAxis::X, DerivativeControl::None) => Op::DPdx,
        (DerivativeAxis::X, DerivativeControl::Coarse) => Op::DPdxCoarse,
        (DerivativeAxis::X, DerivativeControl::Fine) => Op::DPdxFine,
        (DerivativeAxis::Y, DerivativeControl::None) => Op::DPdy,
        (DerivativeAxis::Y, DerivativeControl::Coarse) => Op::DPdyCoarse,
        (DerivativeAxis::Y, DerivativeControl::Fine) => Op::DPdyFine,
        (DerivativeAxis::Width, DerivativeControl::None) => Op::Fwidth,
        (DerivativeAxis::Width, DerivativeControl::Coarse) => Op::FwidthCoarse,
        (DerivativeAxis::Width, DerivativeControl::Fine) => Op::FwidthFine,
    }
}
