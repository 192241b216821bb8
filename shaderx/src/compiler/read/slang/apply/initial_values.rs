//! Runs the probe to learn the uniforms' initial values and the constants, and takes it out of the module.

use rustc_hash::FxHashMap;

use crate::compiler::Diagnostic;
use crate::compiler::input::Facts;
use crate::compiler::ir::{
    Constant, FunctionId, Inst, Math, Member, Module, Op, Type, TypeId, ValueId, View, Wrapper, float_bits,
};
use crate::compiler::ir::{float_value, sign_extend, truncate};
use crate::compiler::lists::CollectVec;
use crate::compiler::read::slang::{constants, probe};
use crate::layout::{Major, Scalar};

/// How many instructions the probe may run, and how many numbers one value may have.
const MAX_STEPS: usize = 1 << 20;

/// Every integer that a shader's uniform is likely to start with fits a double exactly. The rest are refused.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(f64),
    Parts(Vec<Value>),
    /// A variable, and the indices into it.
    Pointer(ValueId, Vec<usize>),
}

/// The initial values by the numbers that the probe gives them. The constants with these `names` go to `facts`.
pub(super) fn take(
    module: &mut Module,
    names: &[String],
    facts: &mut Facts,
) -> Result<FxHashMap<u32, Value>, Diagnostic> {
    let Some(entry) = module.entry_points.iter().position(|entry| &*entry.name == probe::ENTRY_POINT) else {
        return Ok(FxHashMap::default());
    };
    let probe = module.entry_points.remove(entry).function;
    let mut machine = Machine {
        module,
        values: FxHashMap::default(),
        memory: FxHashMap::default(),
        index: -1.0,
        kept: FxHashMap::default(),
        constants: Vec::new(),
        steps: 0,
    };
    machine.call(probe, Vec::new())?;
    let Machine { kept, constants, .. } = machine;
    for (number, ty, value) in constants {
        if let (Some(name), Some((scalar, lengths))) = (names.get(number), module.dimensions(ty)) {
            let bits = value.numbers().into_iter().map(|number| truncate(bits_of(number, scalar), scalar));
            facts.add_constant(name, scalar, lengths, bits.collect_vec());
        }
    }
    let reachable = module.entry_points.iter().flat_map(|entry| module.reachable(entry.function));
    let reachable = reachable.map(|function| function.id).collect_vec();
    module.functions.retain(|function| reachable.contains(&function.id));
    Ok(kept)
}

struct Machine<'m> {
    module: &'m Module,
    /// What is not here is not known when the shader is built.
    values: FxHashMap<ValueId, Value>,
    memory: FxHashMap<ValueId, Value>,
    /// The number of the value that the probe keeps next. Below zero it is of no interest.
    index: f64,
    kept: FxHashMap<u32, Value>,
    /// The constants that it has computed, each with its number and its type.
    constants: Vec<(usize, TypeId, Value)>,
    steps: usize,
}

impl Machine<'_> {
    fn unknown(&self, inst: &Inst) -> Diagnostic {
        let help =
            "write it with literals, arithmetic and constructors, or remove it and set the uniform from the host";
        self.module
            .error(inst.line, "the initial value of this uniform cannot be computed when the shader is built")
            .help(help)
    }

    fn call(&mut self, callee: FunctionId, arguments: Vec<Option<Value>>) -> Result<Option<Value>, Diagnostic> {
        let module = self.module;
        let Some(function) = module.functions.iter().find(|function| function.id == callee) else { return Ok(None) };
        for (&parameter, argument) in function.params.iter().zip(arguments) {
            self.set(parameter, argument);
        }
        for &variable in &function.variables {
            self.values.insert(variable, Value::Pointer(variable, Vec::new()));
            self.memory.extend(zero(module, module.pointee(variable)).map(|value| (variable, value)));
        }
        let mut block = function.blocks.first();
        while let Some(current) = block {
            for inst in current.body() {
                self.step(inst)?;
            }
            let end = current.terminator();
            self.steps += current.insts.len();
            let target = match end.view() {
                _ if self.steps > MAX_STEPS => return Err(self.unknown(end)),
                View::Return { value } => return Ok(value.and_then(|value| self.get(value))),
                View::Branch { target } => target,
                View::BranchIf { condition, accept, reject } => match self.get(condition) {
                    Some(Value::Number(0.0)) => reject,
                    Some(_) => accept,
                    None => return Err(self.unknown(end)),
                },
                _ => return Err(self.unknown(end)),
            };
            block = function.blocks.iter().find(|block| block.label == target);
        }
        Ok(None)
    }

    fn step(&mut self, inst: &Inst) -> Result<(), Diagnostic> {
        let value = match inst.view() {
            // A constant that cannot be computed is one that the host does not get.
            View::Call { callee, .. }
                if self.module.name(callee).is_some_and(|it| it.contains(constants::FUNCTION)) =>
            {
                self.call(callee, Vec::new()).unwrap_or(None)
            }
            View::Call { callee, arguments } => {
                self.call(callee, arguments.iter().map(|&own| self.get(own)).collect_vec())?
            }
            View::Store { pointer, value } => {
                let (value, pointer) = (self.get(value), self.get(pointer));
                match (value, pointer.as_ref().and_then(|pointer| self.place(pointer))) {
                    (Some(value), Some(place)) => *place = value,
                    _ => match pointer {
                        Some(Value::Pointer(variable, _)) => _ = self.memory.remove(&variable),
                        _ => self.memory.clear(),
                    },
                }
                return Ok(());
            }
            _ if inst.has_result() => self.compute(inst),
            _ => return Ok(()),
        };
        match (self.module.name(inst.result()).map(|name| &**name), &value) {
            (Some("shaderx_index"), Some(Value::Number(index))) => self.index = *index,
            (Some("shaderx_kept"), _) if self.index >= constants::FIRST.into() => {
                let (number, ty) = (self.index as usize - constants::FIRST as usize, inst.ty);
                self.constants.extend(value.clone().map(|value| (number, ty, value)));
            }
            (Some("shaderx_kept"), _) if self.index >= 0.0 => {
                self.kept.insert(self.index as u32, value.clone().ok_or_else(|| self.unknown(inst))?);
            }
            _ => {}
        }
        self.set(inst.result(), value);
        Ok(())
    }

    fn set(&mut self, id: ValueId, value: Option<Value>) {
        match value {
            Some(value) => self.values.insert(id, value),
            None => self.values.remove(&id),
        };
    }

    fn get(&self, id: ValueId) -> Option<Value> {
        match (self.module.as_constant(id), self.module.kind(id)) {
            (Some(&Constant::Scalar(bits)), Type::Numeric(scalar, _)) => {
                let integer = if scalar.is_signed() { sign_extend(bits, scalar).into() } else { i128::from(bits) };
                let is_exact = scalar.is_float() || integer.abs() <= 1 << f64::MANTISSA_DIGITS;
                is_exact
                    .then(|| Value::Number(if scalar.is_float() { float_value(scalar, bits) } else { integer as f64 }))
            }
            (Some(Constant::Composite(parts)), _) => {
                parts.iter().map(|&part| self.get(part)).collect::<Option<_>>().map(Value::Parts)
            }
            (Some(Constant::Zero), _) => zero(self.module, self.module.type_of(id)),
            _ => self.values.get(&id).cloned(),
        }
    }

    fn place(&mut self, pointer: &Value) -> Option<&mut Value> {
        let Value::Pointer(variable, indices) = pointer else { return None };
        self.memory.get_mut(variable)?.part(indices.iter().copied())
    }

    fn compute(&mut self, inst: &Inst) -> Option<Value> {
        let as_indices = |path: &[u32]| path.iter().map(|&index| index as usize).collect_vec();
        let ty = self.module.type_of(inst.result());
        match inst.view() {
            View::Load { pointer } => self.place(&self.get(pointer)?).cloned(),
            View::AccessChain { base, indices } => {
                let Value::Pointer(variable, mut path) = self.get(base)? else { return None };
                for &index in indices {
                    path.push(*self.get(index)?.numbers().first()? as usize);
                }
                Some(Value::Pointer(variable, path))
            }
            View::Extract { composite, path } => self.get(composite)?.part(as_indices(path)).cloned(),
            View::Insert { part, composite, path } => {
                let mut whole = self.get(composite)?;
                *whole.part(as_indices(path))? = self.get(part)?;
                Some(whole)
            }
            _ => {
                let mut operands: Vec<Value> = inst.args.iter().map(|&arg| self.get(arg)).collect::<Option<_>>()?;
                match (inst.op, self.module.ty(ty)) {
                    (Op::CopyObject | Op::CopyLogical, _) => operands.pop(),
                    (_, Type::Numeric(scalar, len)) => {
                        let operands = operands.iter().map(Value::numbers).collect_vec();
                        let lanes = (0..len as usize)
                            .map(|lane| Some(Value::Number(fit(lane_of(inst, &operands, lane)?, scalar)?)));
                        let mut lanes: Vec<Value> = lanes.collect::<Option<_>>()?;
                        if len == 1 { lanes.pop() } else { Some(Value::Parts(lanes)) }
                    }
                    (Op::CompositeConstruct, _) => Some(Value::Parts(operands)),
                    _ => None,
                }
            }
        }
    }
}

/// One component of the result of an operation on scalars and vectors.
fn lane_of(inst: &Inst, operands: &[Vec<f64>], lane: usize) -> Option<f64> {
    let at =
        |operand: usize| operands.get(operand).and_then(|own| own.get(lane).or(own.first())).copied().unwrap_or(0.0);
    let (x, y, z) = (at(0), at(1), at(2));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let length = || dot(&operands[0], &operands[0]).sqrt();
    Some(match (inst.op, inst.math()) {
        (Op::CompositeConstruct, _) => *operands.concat().get(lane)?,
        (Op::VectorShuffle, _) => *operands.concat().get(*inst.literals.get(lane)? as usize)?,
        (
            Op::ConvertSToF
            | Op::ConvertUToF
            | Op::FConvert
            | Op::SConvert
            | Op::UConvert
            | Op::ConvertFToS
            | Op::ConvertFToU,
            _,
        ) => x,
        (Op::FNegate | Op::SNegate, _) => -x,
        (Op::FAdd | Op::IAdd, _) => x + y,
        (Op::FSub | Op::ISub, _) => x - y,
        (Op::FMul | Op::IMul | Op::VectorTimesScalar, _) => x * y,
        (Op::FDiv | Op::SDiv | Op::UDiv, _) => x / y,
        (Op::FRem | Op::SRem | Op::UMod, _) => x % y,
        (Op::ShiftLeftLogical, _) => x * y.exp2(),
        (Op::ShiftRightLogical | Op::ShiftRightArithmetic, _) => (x / y.exp2()).floor(),
        (Op::BitwiseAnd, _) => (x as i64 & y as i64) as f64,
        (Op::BitwiseOr, _) => (x as i64 | y as i64) as f64,
        (Op::BitwiseXor, _) => (x as i64 ^ y as i64) as f64,
        (Op::INotEqual | Op::FUnordNotEqual, _) => f64::from(x != y),
        (Op::SLessThan | Op::ULessThan | Op::FOrdLessThan, _) => f64::from(x < y),
        (Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan, _) => f64::from(x > y),
        (Op::Select, _) if x != 0.0 => y,
        (Op::Select, _) => z,
        (Op::Dot, _) => dot(&operands[0], &operands[1]),
        (_, Some(Math::Length)) => length(),
        (_, Some(Math::Normalize)) => x / length(),
        (_, Some(Math::FAbs | Math::SAbs)) => x.abs(),
        (_, Some(Math::FMin | Math::NMin | Math::SMin | Math::UMin)) => x.min(y),
        (_, Some(Math::FMax | Math::NMax | Math::SMax | Math::UMax)) => x.max(y),
        (_, Some(Math::FClamp | Math::NClamp | Math::SClamp | Math::UClamp)) => x.max(y).min(z),
        (_, Some(Math::FMix)) => x + (y - x) * z,
        (_, Some(Math::Floor)) => x.floor(),
        (_, Some(Math::Ceil)) => x.ceil(),
        (_, Some(Math::Radians)) => x.to_radians(),
        (_, Some(Math::Degrees)) => x.to_degrees(),
        (_, Some(Math::Sqrt)) => x.sqrt(),
        (_, Some(Math::InverseSqrt)) => x.sqrt().recip(),
        (_, Some(Math::Pow)) => x.powf(y),
        (_, Some(Math::Exp)) => x.exp(),
        (_, Some(Math::Exp2)) => x.exp2(),
        (_, Some(Math::Log)) => x.ln(),
        (_, Some(Math::Log2)) => x.log2(),
        (_, Some(Math::Sin)) => x.sin(),
        (_, Some(Math::Cos)) => x.cos(),
        (_, Some(Math::Tan)) => x.tan(),
        (_, Some(Math::Asin)) => x.asin(),
        (_, Some(Math::Acos)) => x.acos(),
        (_, Some(Math::Atan)) => x.atan(),
        _ => return None,
    })
}

/// The number as a scalar holds it. `None` for an integer that would overflow.
fn fit(number: f64, scalar: Scalar) -> Option<f64> {
    if scalar.is_float() {
        return Some(float_value(scalar, float_bits(scalar, number)));
    }
    let end = f64::from((8 * scalar.size() - u32::from(scalar.is_signed())).min(f64::MANTISSA_DIGITS)).exp2();
    let start = if scalar.is_signed() { -end } else { 0.0 };
    Some(number.trunc()).filter(|whole| (start..end).contains(whole))
}

fn bits_of(number: f64, scalar: Scalar) -> u64 {
    if scalar.is_float() { float_bits(scalar, number) } else { (number as i64).cast_unsigned() }
}

fn zero(module: &Module, ty: TypeId) -> Option<Value> {
    let Some(count) = module.part_count(ty) else { return Some(Value::Number(0.0)) };
    let mut parts = Vec::new();
    let mut numbers = 0;
    for index in 0..count {
        let part = zero(module, module.element(ty, index))?;
        numbers += part.numbers().len();
        parts.push(Some(part).filter(|_| numbers <= MAX_STEPS)?);
    }
    Some(Value::Parts(parts))
}

impl Value {
    fn part(&mut self, indices: impl IntoIterator<Item = usize>) -> Option<&mut Self> {
        indices.into_iter().try_fold(self, |whole, index| match whole {
            Self::Parts(parts) => parts.get_mut(index),
            Self::Number(_) | Self::Pointer(..) => None,
        })
    }

    /// All its numbers, in the order in which the source lists them.
    fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(number) => vec![*number],
            Self::Parts(parts) => parts.iter().flat_map(Self::numbers).collect_vec(),
            Self::Pointer(..) => Vec::new(),
        }
    }

    /// The value as a buffer holds it in this member.
    pub fn bytes(&self, module: &Module, member: &Member) -> Vec<u8> {
        let mut places = Vec::new();
        add_places(module, member.ty, member, 0, &mut places);
        let mut bytes = Vec::new();
        for ((offset, scalar), number) in places.into_iter().zip(self.numbers()) {
            let bits = bits_of(number, scalar);
            let range = offset as usize..(offset + scalar.size()) as usize;
            bytes.resize(bytes.len().max(range.end), 0);
            bytes[range].copy_from_slice(&bits.to_le_bytes()[..scalar.size() as usize]);
        }
        bytes
    }
}

/// The offset and type of each number in a type, in the order in which the source lists them.
fn add_places(module: &Module, ty: TypeId, member: &Member, start: u32, places: &mut Vec<(u32, Scalar)>) {
    let count = module.part_count(ty).unwrap_or(1);
    match module.ty(ty) {
        Type::Numeric(scalar, len) => places.extend((0..len).map(|index| (start + index * scalar.size(), scalar))),
        Type::Matrix { scalar, columns, rows } => {
            let (stride, size) = (member.matrix_stride.unwrap_or(0), scalar.size());
            let (across, down) = if member.major == Major::Column { (stride, size) } else { (size, stride) };
            for column in 0..columns {
                places.extend((0..rows).map(|row| (start + column * across + row * down, scalar)));
            }
        }
        Type::Array { element, stride, .. } => {
            for index in 0..count {
                add_places(module, element, member, start + index * stride.unwrap_or(0), places);
            }
        }
        _ => {
            let first = places.len();
            for inner in module.members(ty) {
                add_places(module, inner.ty, inner, start + inner.offset.unwrap_or(0), places);
            }
            // The source lists a matrix row by row, however it is stored.
            if let [vectors] = module.members(ty)
                && module.structure(ty).wrapper == Some(Wrapper::Matrix(Major::Column))
            {
                let stored = places.split_off(first);
                let rows = stored.len() / module.part_count(vectors.ty).unwrap_or(1) as usize;
                places.extend((0..rows).flat_map(|row| stored.iter().skip(row).step_by(rows).copied()));
            }
        }
    }
}
