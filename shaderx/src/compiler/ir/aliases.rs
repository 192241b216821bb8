//! Makes one buffer of words out of several views of it, since a binding has one type on a target.
//!
//! ```text
//! buffer A { vec4 wide[]; }; buffer B { float narrow[]; };    ->    buffer A { uint data[]; };
//! wide[i].y + narrow[5]                                       ->    asfloat(data[4 * i + 1]) + asfloat(data[5])
//! ```

use rspirv::spirv::Scope;
use rustc_hash::FxHashMap;

use super::{
    Builder, Cursor, Inst, Length, Math, Member, Module, Name, Op, Rewrite, Struct, Type, TypeId, ValueId, View,
};
use crate::compiler::Diagnostic;
use crate::compiler::lists::CollectVec;
use crate::layout::Scalar;

/// How many numbers one load or store may move, since each gets instructions of its own.
const MAX_SCALARS: u64 = 4096;

impl Module {
    /// The type of a block that is only words, as many as `len` says.
    pub fn block_of_words(&mut self, name: Name, len: Length) -> TypeId {
        let element = self.scalar(Scalar::U32);
        let words = self.intern(Type::Array { element, len, stride: Some(4) });
        self.intern_struct(Struct::new(name, vec![Member { offset: Some(0), ..Member::new("data".into(), words) }]))
    }

    /// Gives the first of the views the type `words`, and leaves the others unused.
    pub fn merge_views(&mut self, views: &[ValueId], words: TypeId) -> Result<(), Diagnostic> {
        let declared: FxHashMap<ValueId, TypeId> = views.iter().map(|&view| (view, self.global(view).ty)).collect();
        let (buffer, read_only) = (views[0], views.iter().all(|&view| self.global(view).read_only));
        let ty = self.with_innermost(declared[&buffer], words);
        self.edit_global(buffer, |global| (global.ty, global.read_only) = (ty, read_only));
        self.follow_pointers(views.iter().copied(), |b, inst, pointer, path| {
            let declared = declared[&path.variable];
            let Some((element, indices)) = path.indices.split_at_checked(b.array_depth(declared)) else {
                return Err(refuse(b, inst, "a copy of an array of buffers"));
            };
            let cursor = Cursor::at(b, b.innermost(declared), indices);
            Words { buffer, element }.lower(b, inst, pointer, cursor)
        })
    }
}

fn refuse(module: &Module, inst: &Inst, what: &str) -> Diagnostic {
    let feature = format!("{what} in a buffer that is used as several types");
    module.refuse_everywhere(inst.line, &feature, "declare the buffer with one type, or move that data to another")
}

/// The merged buffer, and which of its array it is.
struct Words<'p> {
    buffer: ValueId,
    element: &'p [ValueId],
}

impl Words<'_> {
    fn lower(
        &self,
        b: &mut Builder<'_>,
        inst: &mut Inst,
        pointer: ValueId,
        cursor: Cursor,
    ) -> Result<Rewrite, Diagnostic> {
        match inst.view() {
            View::Load { .. } | View::Store { .. } if scalar_count(b, cursor.ty) > MAX_SCALARS => {
                Err(refuse(b, inst, &format!("a copy of more than {MAX_SCALARS} numbers at once")))
            }
            View::Load { .. } => Ok(Rewrite::Replace(self.load(b, cursor))),
            View::Store { value, .. } if value != pointer => {
                self.store(b, cursor, value);
                Ok(Rewrite::Remove)
            }
            View::ArrayLength { member, .. } => Ok(Rewrite::Replace(self.length(b, cursor, member))),
            View::Atomic { value, comparator, .. } => match b.ty(cursor.ty) {
                Type::Numeric(scalar @ (Scalar::U32 | Scalar::I32), 1) => {
                    let word = self.word(b, cursor, 0);
                    // The operands end with these, and the opcode says whether they are signed.
                    let data = value.into_iter().chain(comparator).collect_vec();
                    let mut operands = inst.args[..inst.args.len() - data.len()].to_vec();
                    operands[0] = word;
                    operands.extend(data.into_iter().map(|datum| b.bitcast(datum, Scalar::U32)));
                    if inst.id.is_none() {
                        b.statement(inst.op, &operands);
                        return Ok(Rewrite::Remove);
                    }
                    let uint = b.scalar(Scalar::U32);
                    let before = b.op(inst.op, uint, &operands);
                    Ok(Rewrite::Replace(b.bitcast(before, scalar)))
                }
                _ => Err(refuse(b, inst, "an atomic on a float or a 64-bit integer")),
            },
            _ => Err(refuse(b, inst, "a pointer that is kept")),
        }
    }

    fn offset(b: &mut Builder<'_>, cursor: Cursor, added: u32) -> ValueId {
        let fixed = cursor.fixed.wrapping_add(added);
        match cursor.dynamic {
            Some(dynamic) if fixed == 0 => dynamic,
            Some(dynamic) => b.binary_with(Op::IAdd, dynamic, fixed.into()),
            None => b.uint(fixed),
        }
    }

    /// A pointer to the word that holds the byte at `added` past the cursor.
    fn word(&self, b: &mut Builder<'_>, cursor: Cursor, added: u32) -> ValueId {
        let offset = Self::offset(b, cursor, added);
        let index = match b.index(offset) {
            Some(offset) => b.uint(offset / 4),
            None => b.binary_with(Op::ShiftRightLogical, offset, 2),
        };
        let indices = [self.element, &[b.uint(0), index]].concat();
        b.chain(self.buffer, &indices)
    }

    /// How many bits into its word a narrow scalar starts.
    fn shift(b: &mut Builder<'_>, cursor: Cursor) -> ValueId {
        let offset = Self::offset(b, cursor, 0);
        if let Some(offset) = b.index(offset) {
            return b.uint(offset % 4 * 8);
        }
        let byte = b.binary_with(Op::BitwiseAnd, offset, 3);
        b.binary_with(Op::IMul, byte, 8)
    }

    fn load(&self, b: &mut Builder<'_>, cursor: Cursor) -> ValueId {
        let Type::Numeric(scalar, 1) = b.ty(cursor.ty) else {
            let mut parts = Vec::new();
            for index in 0..b.part_count(cursor.ty).unwrap_or(0) {
                let index = b.uint(index);
                let part = cursor.step(b, index);
                parts.push(self.load(b, part));
            }
            return b.construct(cursor.ty, &parts);
        };
        let pointer = self.word(b, cursor, 0);
        let word = b.load(pointer);
        match scalar.size() {
            4 => b.bitcast(word, scalar),
            8 => {
                let pointer = self.word(b, cursor, 4);
                let high = b.load(pointer);
                let pair = b.concatenate(&[word, high]);
                b.op(Op::Bitcast, cursor.ty, &[pair])
            }
            _ => {
                let shift = Self::shift(b, cursor);
                let bits = b.binary(Op::ShiftRightLogical, word, shift);
                if scalar != Scalar::F16 {
                    return b.resize(bits, scalar);
                }
                let pair = b.vector(Scalar::F32, 2);
                let pair = b.math_as(Math::UnpackHalf2x16, pair, &[bits]);
                let single = b.extract(pair, 0);
                b.resize(single, scalar)
            }
        }
    }

    fn store(&self, b: &mut Builder<'_>, cursor: Cursor, value: ValueId) {
        match b.ty(cursor.ty) {
            Type::Numeric(scalar, 1) if scalar.size() < 4 => self.store_narrow(b, cursor, value),
            Type::Numeric(scalar, 1) => {
                let ty = b.vector(Scalar::U32, scalar.size() / 4);
                let words =
                    if scalar.size() == 4 { b.bitcast(value, Scalar::U32) } else { b.op(Op::Bitcast, ty, &[value]) };
                for index in 0..scalar.size() / 4 {
                    let (pointer, word) = (self.word(b, cursor, 4 * index), b.extract(words, index));
                    b.store(pointer, word);
                }
            }
            _ => {
                for index in 0..b.part_count(cursor.ty).unwrap_or(0) {
                    let (part, index) = (b.extract(value, index), b.uint(index));
                    let place = cursor.step(b, index);
                    self.store(b, place, part);
                }
            }
        }
    }

    /// Other invocations may be writing the rest of the word, so both steps are atomic.
    fn store_narrow(&self, b: &mut Builder<'_>, cursor: Cursor, value: ValueId) {
        let (scalar, uint) = (b.shape(value).0, b.scalar(Scalar::U32));
        let bits = if scalar == Scalar::F16 {
            let single = b.resize(value, Scalar::F32);
            let float = b.type_of(single);
            let zero = b.zero(float);
            let pair = b.concatenate(&[single, zero]);
            b.math_as(Math::PackHalf2x16, uint, &[pair])
        } else {
            let unsigned = b.bitcast(value, scalar.to_integer(false));
            b.resize(unsigned, Scalar::U32)
        };
        let (shift, mask) = (Self::shift(b, cursor), b.uint((1 << (8 * scalar.size())) - 1));
        let (mask, bits) = (b.binary(Op::ShiftLeftLogical, mask, shift), b.binary(Op::ShiftLeftLogical, bits, shift));
        let others = b.op(Op::Not, uint, &[mask]);
        let (pointer, scope, relaxed) = (self.word(b, cursor, 0), b.uint(Scope::Device as u32), b.uint(0));
        b.op(Op::AtomicAnd, uint, &[pointer, scope, relaxed, others]);
        b.op(Op::AtomicOr, uint, &[pointer, scope, relaxed, bits]);
    }

    /// How many elements of the block's last member fit the buffer.
    fn length(&self, b: &mut Builder<'_>, block: Cursor, member: u32) -> ValueId {
        let member = b.uint(member);
        let array = block.step(b, member);
        let stride = if let Type::Array { stride, .. } = b.ty(array.ty) { stride.unwrap_or(4) } else { 4 };
        let pointer = b.chain(self.buffer, self.element);
        let words = b.array_length(pointer);
        if (array.fixed, stride) == (0, 4) {
            return words;
        }
        let (bytes, start) = (b.binary_with(Op::IMul, words, 4), b.uint(array.fixed));
        let end = b.math(Math::UMax, &[bytes, start]);
        let room = b.binary(Op::ISub, end, start);
        b.binary_with(Op::UDiv, room, stride.into())
    }
}

fn scalar_count(module: &Module, ty: TypeId) -> u64 {
    match module.ty(ty) {
        Type::Numeric(_, len) => len.into(),
        Type::Matrix { columns, rows, .. } => (columns * rows).into(),
        Type::Array { element, .. } => {
            scalar_count(module, element).saturating_mul(module.part_count(ty).unwrap_or(u32::MAX).into())
        }
        _ => module.members(ty).iter().fold(0, |sum, member| sum.saturating_add(scalar_count(module, member.ty))),
    }
}
