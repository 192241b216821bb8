//! The families of opcodes.

use rspirv::spirv::Op::*;

use super::Inst;
use super::image::without_residency;

impl Inst {
    pub fn is_terminator(&self) -> bool {
        matches!(self.op, Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable)
            || matches!(self.op, EmitMeshTasksEXT | IgnoreIntersectionKHR | TerminateRayKHR)
    }

    pub fn is_merge(&self) -> bool {
        matches!(self.op, SelectionMerge | LoopMerge)
    }

    #[rustfmt::skip]
    pub fn is_atomic(&self) -> bool {
        matches!(
            self.op,
            AtomicLoad | AtomicStore | AtomicExchange | AtomicCompareExchange | AtomicIIncrement | AtomicIDecrement
                | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
                | AtomicXor | AtomicFAddEXT
        )
    }

    /// Whether it changes the memory or the image that it accesses.
    pub fn writes(&self) -> bool {
        matches!(self.op, Store | ImageWrite) || self.is_atomic() && !matches!(self.op, AtomicLoad)
    }

    #[rustfmt::skip]
    pub fn is_subgroup(&self) -> bool {
        matches!(
            self.op,
            GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual
                | GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformBallot
                | GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract | GroupNonUniformBallotBitCount
                | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB | GroupNonUniformShuffle
                | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown
                | GroupNonUniformIAdd | GroupNonUniformFAdd | GroupNonUniformIMul | GroupNonUniformFMul
                | GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin | GroupNonUniformSMax
                | GroupNonUniformUMax | GroupNonUniformFMax | GroupNonUniformBitwiseAnd | GroupNonUniformBitwiseOr
                | GroupNonUniformBitwiseXor | GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr
                | GroupNonUniformLogicalXor | GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap
        )
    }

    /// Whether it advances or reads a ray query.
    #[rustfmt::skip]
    pub fn is_ray_query(&self) -> bool {
        matches!(
            self.op,
            RayQueryInitializeKHR | RayQueryTerminateKHR | RayQueryGenerateIntersectionKHR
                | RayQueryConfirmIntersectionKHR | RayQueryProceedKHR | RayQueryGetIntersectionTypeKHR
                | RayQueryGetRayTMinKHR | RayQueryGetIntersectionTKHR | RayQueryGetIntersectionInstanceCustomIndexKHR
                | RayQueryGetIntersectionInstanceIdKHR | RayQueryGetIntersectionGeometryIndexKHR
                | RayQueryGetIntersectionPrimitiveIndexKHR | RayQueryGetIntersectionBarycentricsKHR
                | RayQueryGetIntersectionFrontFaceKHR | RayQueryGetIntersectionCandidateAABBOpaqueKHR
                | RayQueryGetIntersectionObjectRayDirectionKHR | RayQueryGetIntersectionObjectRayOriginKHR
                | RayQueryGetWorldRayDirectionKHR | RayQueryGetWorldRayOriginKHR
                | RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR
        )
    }

    /// Whether it is one of Intel's functions of integers.
    #[rustfmt::skip]
    pub fn is_integer_function(&self) -> bool {
        matches!(
            self.op,
            UCountLeadingZerosINTEL | UCountTrailingZerosINTEL | AbsISubINTEL | AbsUSubINTEL | IAddSatINTEL
                | UAddSatINTEL | IAverageINTEL | UAverageINTEL | IAverageRoundedINTEL | UAverageRoundedINTEL
                | ISubSatINTEL | USubSatINTEL | IMul32x16INTEL | UMul32x16INTEL
        )
    }

    /// Whether it asks about an image, and reads no texel.
    pub fn is_image_query(&self) -> bool {
        matches!(self.op, ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels | ImageQuerySamples)
    }

    /// Whether it compares neighbouring fragments.
    #[rustfmt::skip]
    pub fn takes_derivatives(&self) -> bool {
        matches!(
            without_residency(self.op),
            DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse
                | ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageSampleProjImplicitLod
                | ImageSampleProjDrefImplicitLod | ImageQueryLod
        )
    }

    /// Whether it must stay even if nothing uses its result.
    pub fn has_effect(&self) -> bool {
        self.id.is_none()
            || matches!(self.op, FunctionCall | RayQueryProceedKHR | ReportIntersectionKHR)
            || self.is_atomic()
    }
}
