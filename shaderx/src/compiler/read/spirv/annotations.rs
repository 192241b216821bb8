//! Names and decorations, which come before the things that they describe.

use rspirv::spirv::Decoration;

use super::{Parser, Result};
use crate::compiler::ir::{BuiltIn, Coherence, Io, Op};
use crate::compiler::spirv::words::string;
use crate::layout::Major;

/// SPIR-V's limit on the members of a struct.
const MAX_MEMBERS: u32 = 16383;

#[derive(Clone, Default)]
pub(super) struct Annotations {
    pub name: String,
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
    /// A decoration that no target gets.
    pub unsupported: Option<Decoration>,
    pub members: std::collections::BTreeMap<u32, Annotations>,
}

impl Annotations {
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

impl Parser<'_> {
    /// Reads an instruction if it is a name or a decoration.
    pub(super) fn annotation(&mut self, op: Op, words: &[u32]) -> Result<bool> {
        let done = match (op, words) {
            (Op::Name, &[id, ref name @ ..]) => {
                self.annotations.entry(id).or_default().name = string(name);
                Some(())
            }
            (Op::MemberName, &[id, member, ref name @ ..]) => self.member(id, member).map(|m| m.name = string(name)),
            (Op::Decorate | Op::DecorateId | Op::DecorateString, &[id, decoration, ref operands @ ..]) => {
                self.annotations.entry(id).or_default().decorate(decoration, operands)
            }
            (Op::MemberDecorate | Op::MemberDecorateString, &[id, member, decoration, ref operands @ ..]) => {
                self.member(id, member).and_then(|member| member.decorate(decoration, operands))
            }
            (Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate, _) => {
                return Err(self.refuse("a decoration group", "run `spirv-opt --flatten-decorations` on the module"));
            }
            _ => return Ok(false),
        };
        done.map(|()| true).ok_or_else(|| self.invalid("it has a decoration that is unknown or cut short"))
    }

    fn member(&mut self, id: u32, member: u32) -> Option<&mut Annotations> {
        (member < MAX_MEMBERS).then(|| self.annotations.entry(id).or_default().members.entry(member).or_default())
    }

    /// Refuses an id that has a decoration which would change what it means.
    pub(super) fn check_decorations(&self, annotations: &Annotations) -> Result<()> {
        let in_member = || annotations.members.values().find_map(|member| member.unsupported);
        match annotations.unsupported.or_else(in_member) {
            Some(decoration) => {
                Err(self.refuse(&format!("the decoration {decoration:?}"), "remove the qualifier that asks for it"))
            }
            None => Ok(()),
        }
    }
}
