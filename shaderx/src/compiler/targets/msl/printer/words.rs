//! The names that Metal and C++ have taken.

use std::sync::LazyLock;

use crate::compiler::text::names::Vocabulary;

const KEYWORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t char8_t class compl concept const
    const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default delete do dynamic_cast
    else enum explicit export extern false final for friend goto if inline mutable namespace new noexcept not not_eq
    nullptr operator or or_eq override private protected public register reinterpret_cast requires restrict return signed
    sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename
    typeof union unsigned using virtual void volatile wchar_t while xor xor_eq main metal std assert offsetof defined NULL
    kernel vertex fragment compute device constant thread threadgroup threadgroup_imageblock ray_data object_data coherent
    visible stitchable patch size_t ptrdiff_t array vec matrix sampler atomic INFINITY NAN MAXFLOAT MAXHALF HUGE_VAL
    HUGE_VALF HUGE_VALH CHAR_BIT";

const LIBRARY: &str = "
    abs absdiff access acos acosh addsat address all any array_ref as_type asin asinh atan atan2 atanh bias border_color
    ceil clamp clz compare_func component coord copysign cos cosh cospi cross ctz depth2d depth2d_array depth2d_ms
    depth2d_ms_array depthcube depthcube_array determinant dfdx dfdy discard_fragment distance distance_squared divide dot
    enable_if exp exp10 exp2 extract_bits fabs faceforward fast fdim filter floor fma fmax fmax3 fmedian3 fmin fmin3 fmod
    fract frexp fwidth get_num_samples get_sample_position gradient2d gradient3d gradientcube hadd ilogb imageblock
    insert_bits interpolant interpolation is_function_constant_defined isfinite isinf isnan isnormal isordered isunordered
    ldexp length length_squared level lod_clamp log log10 log2 mad24 madhi madsat mag_filter max max3 max_anisotropy
    median3 mem_flags mesh min min3 min_filter min_lod_clamp mip_filter mix modf mul24 mulhi nextafter normalize
    numeric_limits popcount pow powr precise r_address raytracing reflect refract reverse_bits rhadd rint rotate round rsqrt
    s_address saturate select sign signbit sin sincos sinh sinpi smoothstep sparse_color sqrt step subsat t_address tan tanh
    tanpi tensor texture1d texture1d_array texture2d texture2d_array texture2d_ms texture2d_ms_array texture3d
    texture_buffer texturecube texturecube_array thread_scope topology transpose trunc uniform";

const SCALARS: [&str; 13] =
    ["bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "bfloat"];

/// Macros and families of functions. A name with a trailing underscore is none of them.
const PREFIXES: [&str; 23] = [
    "M_",
    "FLT_",
    "HALF_",
    "DBL_",
    "FP_",
    "METAL_",
    "SHADERX_",
    "INT_M",
    "UINT_M",
    "LONG_M",
    "ULONG_M",
    "SHRT_M",
    "USHRT_M",
    "CHAR_M",
    "DescriptorSet",
    "UCHAR_M",
    "atomic_",
    "memory_order",
    "simd_",
    "simdgroup_",
    "quad_",
    "threadgroup_barrier",
    "packed_",
];

fn is_keyword(name: &str) -> bool {
    let is_type = || {
        SCALARS.contains(
            &name.strip_suffix("_t").unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x'),
        )
    };
    let has_prefix = || {
        (name.len() > 12 || name.contains('_'))
            && (PREFIXES.iter().any(|prefix| name.starts_with(prefix)) || name.contains("pack_"))
    };
    matches!(name.as_bytes()[0], b'a'..=b'u' | b'C'..=b'U') && (is_type() || has_prefix())
}

pub(crate) fn vocabulary() -> &'static Vocabulary {
    static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
        keywords: KEYWORDS.split_whitespace().collect(),
        library: LIBRARY.split_whitespace().collect(),
        is_keyword,
    });
    &VOCABULARY
}
