//! Names and decorations, which come before the things that they describe.

use std::borrow::Cow;

use rspirv::spirv::Decoration;
use rustc_hash::FxHashMap;

use super::{Parser, Result};
use crate::compiler::ir::{BuiltIn, Coherence, Io, Op};
use crate::compiler::spirv::words::string;
use crate::layout::Major;

/// SPIR-V's limit on the members of a struct.
const MAX_MEMBERS: u32 = 16383;

/// What is said of one id, or of one member of a struct.
#[derive(Default)]
pub(super) struct Annotations<'w> {
    pub name: Cow<'w, str>,
    pub io: Io,
    pub set: u32,
    pub binding: Option<u32>,
    pub input_attachment: Option<u32>,
    pub spec_id: Option<u32>,
    pub offset: Option<u32>,
    pub array_stride: Option<u32>,
    pub matrix_stride: Option<u32>,
    pub major: Major,
    pub read_only: bool,
    pub is_block: bool,
    pub buffer_block: bool,
    pub is_precise: bool,
    pub coherence: Coherence,
    /// A decoration that no target gets, of its own or of a member.
    pub unsupported: Option<Decoration>,
}

/// The annotations of all ids and members.
#[derive(Default)]
pub(super) struct AnnotationTable<'w> {
    all: Vec<Annotations<'w>>,
    /// The index in `all` for each id.
    of_ids: Vec<Option<u32>>,
    /// The same for each struct's id and member's index.
    of_members: FxHashMap<(u32, u32), u32>,
}

impl<'w> AnnotationTable<'w> {
    pub fn new(bound: u32) -> Self {
        // Growing these shows in a profile, and few shaders annotate more.
        let of_members = FxHashMap::with_capacity_and_hasher(28, Default::default());
        Self { all: Vec::with_capacity(64), of_ids: [None].repeat(bound as usize), of_members }
    }

    pub fn get(&self, id: u32) -> Option<&Annotations<'w>> {
        Some(&self.all[(*self.of_ids.get(id as usize)?)? as usize])
    }

    pub fn take(&mut self, id: u32) -> Annotations<'w> {
        let index = self.of_ids.get(id as usize).copied().flatten();
        self.take_at(index)
    }

    pub fn take_member(&mut self, id: u32, member: u32) -> Annotations<'w> {
        self.take_at(self.of_members.get(&(id, member)).copied())
    }

    fn take_at(&mut self, index: Option<u32>) -> Annotations<'w> {
        index.map(|index| std::mem::take(&mut self.all[index as usize])).unwrap_or_default()
    }

    /// `None` for an id past the bound.
    fn entry(&mut self, id: u32) -> Option<&mut Annotations<'w>> {
        let index = *self.of_ids.get_mut(id as usize)?.get_or_insert(self.all.len() as u32);
        Some(self.at(index))
    }

    fn member_entry(&mut self, id: u32, member: u32) -> Option<&mut Annotations<'w>> {
        if member >= MAX_MEMBERS {
            return None;
        }
        let index = *self.of_members.entry((id, member)).or_insert(self.all.len() as u32);
        Some(self.at(index))
    }

    /// Adds one if the index is the next.
    fn at(&mut self, index: u32) -> &mut Annotations<'w> {
        if index as usize == self.all.len() {
            self.all.push(Annotations::default());
        }
        &mut self.all[index as usize]
    }

    fn decorate_member(&mut self, id: u32, member: u32, decoration: u32, operands: &[u32]) -> Option<()> {
        let member = self.member_entry(id, member)?;
        member.decorate(decoration, operands)?;
        if let Some(unsupported) = member.unsupported {
            self.entry(id)?.unsupported.get_or_insert(unsupported);
        }
        Some(())
    }
}

impl Annotations<'_> {
    /// `None` if the decoration is unknown or lacks its operand.
    fn decorate(&mut self, decoration: u32, operands: &[u32]) -> Option<()> {
        use Decoration as D;
        let operand = operands.first().copied();
        match D::from_u32(decoration)? {
            // NVIDIA's ray tracing is read as the standard's, where this has become the ray's end.
            D::BuiltIn if operand == Some(BuiltIn::HitTNV as u32) => self.io.built_in = Some(BuiltIn::RayTmaxKHR),
            D::BuiltIn => self.io.built_in = Some(BuiltIn::from_u32(operand?)?),
            D::Location => self.io.location = Some(operand?),
            D::Component => self.io.component = operand?,
            D::Index => self.io.blend_source = Some(operand?),
            D::Flat => self.io.interpolation.flat = true,
            D::NoPerspective => self.io.interpolation.linear = true,
            D::Centroid => self.io.interpolation.centroid = true,
            D::Sample => self.io.interpolation.sample = true,
            D::Invariant => self.io.invariant = true,
            D::PerVertexKHR => self.io.is_per_vertex = true,
            D::Patch => self.io.is_patch = true,
            D::PerPrimitiveEXT => self.io.is_per_primitive = true,
            // glslang writes the default on each output of a geometry stage.
            D::Stream if operand == Some(0) => {}
            D::UserSemantic => self.io.semantic = Some(string(operands).into()),
            D::DescriptorSet => self.set = operand?,
            D::Binding => self.binding = Some(operand?),
            D::InputAttachmentIndex => self.input_attachment = Some(operand?),
            D::SpecId => self.spec_id = Some(operand?),
            D::Offset => self.offset = Some(operand?),
            D::ArrayStride => self.array_stride = Some(operand?),
            D::MatrixStride => self.matrix_stride = Some(operand?),
            D::RowMajor => self.major = Major::Row,
            D::ColMajor => self.major = Major::Column,
            D::NonWritable => self.read_only = true,
            D::Block => self.is_block = true,
            D::BufferBlock => self.buffer_block = true,
            D::NoContraction => self.is_precise = true,
            D::Coherent => self.coherence = self.coherence.max(Coherence::Coherent),
            D::Volatile => self.coherence = Coherence::Volatile,
            // Hints, promises, and what the targets do without being told.
            D::GLSLShared | D::GLSLPacked | D::RelaxedPrecision | D::FPFastMathMode => {}
            D::Restrict | D::Aliased | D::RestrictPointer | D::AliasedPointer => {}
            D::Uniform | D::UniformId | D::NonUniform | D::NoSignedWrap | D::NoUnsignedWrap | D::Alignment => {}
            D::NonReadable | D::CounterBuffer | D::UserTypeGOOGLE => {}
            other => self.unsupported = Some(other),
        }
        Some(())
    }
}

impl<'w> Parser<'w> {
    /// Reads an instruction if it is a name or a decoration.
    pub(super) fn annotation(&mut self, op: Op, words: &'w [u32]) -> Result<bool> {
        let done = match (op, words) {
            (Op::Name, &[id, ref name @ ..]) => self.annotations.entry(id).map(|it| it.name = string(name)),
            (Op::MemberName, &[id, member, ref name @ ..]) => {
                self.annotations.member_entry(id, member).map(|it| it.name = string(name))
            }
            (Op::Decorate | Op::DecorateId | Op::DecorateString, &[id, decoration, ref operands @ ..]) => {
                self.annotations.entry(id).and_then(|it| it.decorate(decoration, operands))
            }
            (Op::MemberDecorate | Op::MemberDecorateString, &[id, member, decoration, ref operands @ ..]) => {
                self.annotations.decorate_member(id, member, decoration, operands)
            }
            (Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate, _) => {
                return Err(self.refuse("a decoration group", "run `spirv-opt --flatten-decorations` on the module"));
            }
            _ => return Ok(false),
        };
        done.map(|()| true)
            .ok_or_else(|| self.invalid("it has a name or decoration that is unknown, cut short or past the bound"))
    }

    /// Refuses an id that has a decoration which would change what it means.
    pub(super) fn check_decorations(&self, annotations: &Annotations) -> Result<()> {
        match annotations.unsupported {
            Some(decoration) => {
                Err(self.refuse(&format!("the decoration {decoration:?}"), "remove the qualifier that asks for it"))
            }
            None => Ok(()),
        }
    }
}
