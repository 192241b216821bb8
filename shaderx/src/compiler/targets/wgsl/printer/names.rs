//! The words that WGSL has taken.

use std::sync::LazyLock;

use crate::compiler::model::StorageFormat;
use crate::compiler::text::names::Vocabulary;

/// The specification's keywords and reserved words.
const RESERVED: &str = "
    abstract active alias alignas alignof as asm asm_fragment async attribute auto await become break case cast
    catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const
    const_assert const_cast consteval constexpr constinit continue continuing crate debugger decltype default delete
    demote demote_to_helper diagnostic discard do dynamic_cast else enable enum explicit export extends extern
    external fallthrough false filter final finally fn for friend from fxgroup get goto groupshared highp if impl
    implements import inline instanceof interface layout let loop lowp macro macro_rules match mediump meta mod
    module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
    noperspective NULL null nullptr of operator override package packoffset partition pass patch pixelfragment
    precise precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require
    requires resource restrict return self Self set shared sizeof smooth snorm static static_assert static_cast std
    struct subroutine super switch target template this thread_local throw trait true try type typedef typeid
    typename typeof union unless unorm unsafe unsized use using var varying virtual volatile wgsl where while with
    writeonly yield
";

/// Predeclared types, address spaces and access modes.
const TYPES: &str = "
    array atomic bool f16 f32 f64 function i32 i64 immediate mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3
    mat4x4 private ptr push_constant r64uint read read_write sampler sampler_comparison storage texture_1d
    texture_2d texture_2d_array texture_3d texture_cube texture_cube_array texture_depth_2d texture_depth_2d_array
    texture_depth_cube texture_depth_cube_array texture_depth_multisampled_2d texture_external
    texture_multisampled_2d texture_storage_1d texture_storage_2d texture_storage_2d_array texture_storage_3d u32
    u64 uniform vec2 vec3 vec4 workgroup write
";

const FUNCTIONS: &str = "
    abs acos acosh all any arrayLength asin asinh atan atan2 atanh atomicAdd atomicAnd atomicCompareExchangeWeak
    atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor bitcast ceil clamp cos
    cosh countLeadingZeros countOneBits countTrailingZeros cross debugPrintf degrees determinant distance dot
    dot4I8Packed dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 extractBits faceForward
    firstLeadingBit firstTrailingBit floor fma fract frexp fwidth fwidthCoarse fwidthFine insertBits inverseSqrt
    ldexp length log log2 max min mix modf normalize pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm
    pack4x8unorm pack4xI8 pack4xI8Clamp pack4xU8 pack4xU8Clamp pow quadBroadcast quadSwapDiagonal quadSwapX
    quadSwapY quantizeToF16 radians reflect refract reverseBits round saturate select sign sin sinh smoothstep sqrt
    step storageBarrier subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcast
    subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd subgroupExclusiveMul subgroupInclusiveAdd
    subgroupInclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle subgroupShuffleDown
    subgroupShuffleUp subgroupShuffleXor subgroupXor tan tanh textureBarrier textureDimensions textureGather
    textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples textureSample
    textureSampleBaseClampToEdge textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad
    textureSampleLevel textureStore transpose trunc unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm
    unpack4x8unorm unpack4xI8 unpack4xU8 workgroupBarrier workgroupUniformLoad
";

/// The helper that the printer itself may declare.
const OWN: &str = "float_from_bits";

pub(crate) fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
        let predeclared = [TYPES, FUNCTIONS, OWN].into_iter().flat_map(str::split_whitespace);
        let formats = StorageFormat::ALL.iter().map(|format| format.name());
        Vocabulary {
            keywords: RESERVED.split_whitespace().collect(),
            library: predeclared.chain(formats).collect(),
            is_keyword: |name| is_short_type_name(name) || is_for_rays(name),
        }
    });
    &VOCABULARY
}

/// `vec3f`, `mat4x4h` and their like.
fn is_short_type_name(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [b'v', b'e', b'c', b'2'..=b'4', b'f' | b'h' | b'i' | b'u']
            | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', b'f' | b'h']
    )
}

/// The names of wgpu's ray queries.
fn is_for_rays(name: &str) -> bool {
    name.starts_with("rayQuery") || name.starts_with("RAY_QUERY_") || name.starts_with("RAY_FLAG_") || name == "RayDesc"
}

#[cfg(all(test, feature = "compiler"))]
mod tests {
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};

    /// The lists are not naga's own because a build with no WGSL input has no naga.
    #[test]
    fn every_word_that_naga_knows_is_taken() {
        let ours = super::vocabulary();
        let keywords = RESERVED.iter().filter(|word| !ours.keywords.contains(*word));
        let library = BUILTIN_IDENTIFIERS.iter().filter(|word| !ours.library.contains(*word));
        assert_eq!(keywords.chain(library).collect::<Vec<_>>(), Vec::<&&str>::new());
    }
}
