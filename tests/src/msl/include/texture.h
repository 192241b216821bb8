// The texture types, with the overloads that each has. Each takes 8 bytes, as in a Metal 3 argument buffer.
namespace metal {
enum class access { sample, read, write, read_write };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };

// These make a method exist under some accesses only.
#define __UNDER(condition) template <access Access = A, __IF(condition)>
#define __SAMPLED __UNDER(Access == access::sample)
#define __READABLE __UNDER(Access != access::write)
#define __WRITABLE __UNDER(Access == access::write || Access == access::read_write)
#define __READ_WRITE __UNDER(Access == access::read_write)

// The bodies below name every parameter that a method may have. One that it lacks is found here, as zero.
struct __absent_parameters {
  enum { __layer, __face = 0, __cube = 0, __reference = 0, __offset = 0, __lod = 0, __sample = 0 };
};
#define __LOOKUP(method, ...) \
  __lookup(__method::method, __id, __s, __padded(__point), __layer, __reference, __padded(+__offset)).texel<T>(__VA_ARGS__)
#define __ADDRESS __address_of(__id, __padded(__point), __layer + __face + 6 * __cube, __lod, __sample)

// Defines a method and its sparse form. A depth texture gives the first channel.
template <class R, class T> R __as_result(vec<T, 4> texel) {
  if constexpr (__is_same(R, T)) return texel.x;
  else return texel;
}
#define __OPEN(...) __VA_ARGS__
#define __METHOD(when, R, f, Parameters, rule, texel) \
  __UNDER(when) R f Parameters const rule { return __as_result<R>(texel); } \
  __UNDER(when) sparse_color<R> sparse_##f Parameters const rule { return __sparse(__as_result<R>(texel)); }

// `At` is the coordinate parameters and `Offset` the optional offset, both in parentheses.
#define __OFFSET2 (, int2 __offset = int2(0))
#define __OFFSET3 (, int3 __offset = int3(0))
#define __SAMPLE_WITH(R, f, At, Offset, Options, ...) \
  __METHOD(Access == access::sample, R, f, (sampler __s, __OPEN At __OPEN Options __OPEN Offset), , __LOOKUP(f, __VA_ARGS__))
#define __SAMPLE(R, f, Gradient, At, Offset) \
  __SAMPLE_WITH(R, f, At, Offset, ()) \
  __SAMPLE_WITH(R, f, At, Offset, (, bias option), option) \
  __SAMPLE_WITH(R, f, At, Offset, (, level option), option) \
  __SAMPLE_WITH(R, f, At, Offset, (, Gradient option), option) \
  __SAMPLE_WITH(R, f, At, Offset, (, min_lod_clamp least), least)
#define __SAMPLE_CLAMPED(R, Gradient, At, Offset) \
  __SAMPLE(R, sample, Gradient, At, Offset) \
  __SAMPLE_WITH(R, sample, At, Offset, (, bias option, min_lod_clamp least), option, least) \
  __SAMPLE_WITH(R, sample, At, Offset, (, Gradient option, min_lod_clamp least), option, least)
#define __LEVEL_QUERIES(Point) \
  __SAMPLED float calculate_clamped_lod(sampler __s, Point __point) const { return __LOOKUP(clamped_lod).x; } \
  __SAMPLED float calculate_unclamped_lod(sampler __s, Point __point) const { return __LOOKUP(unclamped_lod).x; }
#define __COLOR(Gradient, At, Offset) \
  __SAMPLE_CLAMPED(__texel, Gradient, At, Offset) \
  __METHOD(Access == access::sample, __texel, gather, (sampler __s, __OPEN At __OPEN Offset, component c = component::x), \
           __CONSTANT(int(c) >= 0), __LOOKUP(gather, c))
#define __DEPTH(Gradient, At, Offset) \
  static_assert(__is_same(T, float), "a depth texture holds float"); \
  __SAMPLE_CLAMPED(T, Gradient, At, Offset) \
  __SAMPLE(T, sample_compare, Gradient, (__OPEN At, float __reference), Offset) \
  __SAMPLE_WITH(__texel, gather, At, Offset, (), component::x) \
  __SAMPLE_WITH(__texel, gather_compare, At, Offset, (, float __reference), component::x)

// The variable arguments of the next macros are the coordinate parameters.
#define __TEXEL_ATOMIC(f, expression, ...) \
  __READ_WRITE __texel atomic_##f(__VA_ARGS__, __texel value) const { \
    device T *texel = __atomic_texel<T>(__ADDRESS); \
    T a = *texel, b = value.x; \
    *texel = expression; \
    return __texel(a, 0, 0, 1); \
  }
#define __TEXEL_ATOMICS(...) \
  __READABLE __texel atomic_load(__VA_ARGS__) const { return __texel(+*__atomic_texel<T>(__ADDRESS), 0, 0, 1); } \
  __WRITABLE void atomic_store(__texel value, __VA_ARGS__) const { *__atomic_texel<T>(__ADDRESS) = value.x; } \
  __READ_WRITE bool atomic_compare_exchange_weak(__VA_ARGS__, thread __texel *expected, __texel desired) const { \
    device T *texel = __atomic_texel<T>(__ADDRESS); \
    T found = *texel; \
    bool is_exchanged = found == expected->x && !__msl_fails_spuriously(); \
    if (is_exchanged) *texel = desired.x; \
    *expected = __texel(found, 0, 0, 1); \
    return is_exchanged; \
  } \
  __TEXEL_ATOMIC(exchange, b, __VA_ARGS__) __TEXEL_ATOMIC(fetch_add, a + b, __VA_ARGS__) \
  __TEXEL_ATOMIC(fetch_sub, a - b, __VA_ARGS__) __TEXEL_ATOMIC(fetch_and, a & b, __VA_ARGS__) \
  __TEXEL_ATOMIC(fetch_or, a | b, __VA_ARGS__) __TEXEL_ATOMIC(fetch_xor, a ^ b, __VA_ARGS__) \
  __TEXEL_ATOMIC(fetch_min, min(a, b), __VA_ARGS__) __TEXEL_ATOMIC(fetch_max, max(a, b), __VA_ARGS__)
#define __READ(R, rule, ...) __METHOD(Access != access::write, R, read, (__VA_ARGS__), rule, __read<T>(__ADDRESS))
#define __WRITE(rule, ...) \
  __WRITABLE void write(__texel value, __VA_ARGS__) const rule { __write(__ADDRESS, value); } \
  __READ_WRITE void fence() { __msl_fence(__id); }
#define __TEXELS_WHERE(rule, ...) \
  __READ(__texel, rule, __VA_ARGS__, uint __lod = 0) __WRITE(rule, __VA_ARGS__, uint __lod = 0)
#define __TEXELS(...) __TEXELS_WHERE(, __VA_ARGS__)
#define __DEPTH_TEXELS(...) __READ(T, , __VA_ARGS__, uint __lod = 0)
#define __MULTISAMPLED(R, ...) \
  __READ(R, , __VA_ARGS__, uint __sample) \
  uint get_width() const { return __extent(__id, 0, 0); } \
  uint get_height() const { return __extent(__id, 1, 0); } \
  uint get_num_samples() const { return 2 << __extent(__id, 4, 0) % 2; }

#define __LEVEL_ZERO __CONSTANT(__lod == 0)
#define __EXTENT(name, axis, rule) uint get_##name(uint __lod = 0) const rule { return __extent(__id, axis, __lod); }
#define __SIZE1 __EXTENT(width, 0, __LEVEL_ZERO) uint get_num_mip_levels() const { return 1; }
#define __SIZE2 \
  __EXTENT(width, 0, ) __EXTENT(height, 1, ) uint get_num_mip_levels() const { return __extent(__id, 5, 3); }
#define __SIZE3 __SIZE2 __EXTENT(depth, 2, )
// A view of the same texture as cubes has a sixth as many elements.
#define __CUBES uint get_array_size() const { return __extent(__id, 3, 3); }
#define __LAYERS uint get_array_size() const { return 6 * __extent(__id, 3, 3); }

#define __TEXTURE(name, default_access, ...) \
  template <class T, access A = access::default_access, memory_coherence = memory_coherence_threadgroup> \
  struct name : __absent_parameters { \
    static_assert(__is_arithmetic(T) && sizeof(T) > 1, "invalid texel type"); \
    typedef vec<T, 4> __texel; \
    ulong __id; \
    __VA_ARGS__ \
  };

__TEXTURE(texture1d, sample,
  __SIZE1 __TEXELS_WHERE(__LEVEL_ZERO, uint __point) __TEXEL_ATOMICS(uint __point)
  __SAMPLE_WITH(__texel, sample, (float __point), (), ()))
__TEXTURE(texture1d_array, sample,
  __SIZE1 __LAYERS __TEXELS_WHERE(__LEVEL_ZERO, uint __point, uint __layer) __TEXEL_ATOMICS(uint __point, uint __layer)
  __SAMPLE_WITH(__texel, sample, (float __point, uint __layer), (), ()))
__TEXTURE(texture2d, sample,
  __SIZE2 __TEXELS(uint2 __point) __TEXEL_ATOMICS(uint2 __point)
  __COLOR(gradient2d, (float2 __point), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(texture2d_array, sample,
  __SIZE2 __LAYERS __TEXELS(uint2 __point, uint __layer) __TEXEL_ATOMICS(uint2 __point, uint __layer)
  __COLOR(gradient2d, (float2 __point, uint __layer), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(texture3d, sample,
  __SIZE3 __TEXELS(uint3 __point) __TEXEL_ATOMICS(uint3 __point)
  __SAMPLE_CLAMPED(__texel, gradient3d, (float3 __point), __OFFSET3) __LEVEL_QUERIES(float3))
__TEXTURE(texturecube, sample,
  __SIZE2 __TEXELS(uint2 __point, uint __face) __COLOR(gradientcube, (float3 __point), ()) __LEVEL_QUERIES(float3))
__TEXTURE(texturecube_array, sample,
  __SIZE2 __CUBES __TEXELS(uint2 __point, uint __face, uint __cube)
  __COLOR(gradientcube, (float3 __point, uint __layer), ()) __LEVEL_QUERIES(float3))
__TEXTURE(texture2d_ms, read, __MULTISAMPLED(__texel, uint2 __point))
__TEXTURE(texture2d_ms_array, read, __LAYERS __MULTISAMPLED(__texel, uint2 __point, uint __layer))
__TEXTURE(texture_buffer, read,
  uint get_width() const { return __extent(__id, 0, 0); }
  __READ(__texel, , uint __point) __WRITE(, uint __point) __TEXEL_ATOMICS(uint __point))

__TEXTURE(depth2d, sample,
  __SIZE2 __DEPTH_TEXELS(uint2 __point) __DEPTH(gradient2d, (float2 __point), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(depth2d_array, sample,
  __SIZE2 __LAYERS __DEPTH_TEXELS(uint2 __point, uint __layer)
  __DEPTH(gradient2d, (float2 __point, uint __layer), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(depthcube, sample,
  __SIZE2 __DEPTH_TEXELS(uint2 __point, uint __face) __DEPTH(gradientcube, (float3 __point), ()) __LEVEL_QUERIES(float3))
__TEXTURE(depthcube_array, sample,
  __SIZE2 __CUBES __DEPTH_TEXELS(uint2 __point, uint __face, uint __cube)
  __DEPTH(gradientcube, (float3 __point, uint __layer), ()) __LEVEL_QUERIES(float3))
__TEXTURE(depth2d_ms, read, __MULTISAMPLED(T, uint2 __point))
__TEXTURE(depth2d_ms_array, read, __LAYERS __MULTISAMPLED(T, uint2 __point, uint __layer))
} // namespace metal
