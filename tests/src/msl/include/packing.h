// Normalised integers packed into a word.
namespace metal {
#define __PACKING(name, Floats, Integers, lowest, scale) \
  inline uint pack_float_to_##name(Floats v) { \
    return as_type<uint>(Integers(rint(clamp(v, Floats(lowest), Floats(1)) * scale))); \
  } \
  inline Floats unpack_##name##_to_float(uint word) { \
    return max(Floats(as_type<Integers>(word)) / scale, Floats(lowest)); \
  }
__PACKING(unorm4x8, float4, uchar4, 0, 255)
__PACKING(snorm4x8, float4, char4, -1, 127)
__PACKING(unorm2x16, float2, ushort2, 0, 65535)
__PACKING(snorm2x16, float2, short2, -1, 32767)
} // namespace metal
