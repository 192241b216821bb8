// Samplers and textures, declared only. Each takes 8 bytes, as in a Metal 3 argument buffer.
namespace metal {
enum class address { clamp_to_zero, clamp_to_edge, clamp_to_border, repeat, mirrored_repeat };
enum class filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class coord { normalized, pixel };
enum class compare_func { never, less, less_equal, greater, greater_equal, equal, not_equal, always };
struct sampler {
  ulong __id;
  template <class... Options> explicit constexpr sampler(Options...) : __id(0) {}
};

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };
enum memory_coherence { memory_coherence_threadgroup, memory_coherence_device };
struct bias { explicit bias(float); };
struct level { explicit level(float); };
struct min_lod_clamp { explicit min_lod_clamp(float); };
struct gradient2d { gradient2d(float2, float2); };
struct gradient3d { gradient3d(float3, float3); };
struct gradientcube { gradientcube(float3, float3); };

// These make a method exist under some accesses only.
#define __UNDER(condition) template <access Access = A, __IF(condition)>
#define __SAMPLED __UNDER(Access == access::sample)
#define __READABLE __UNDER(Access != access::write)
#define __WRITABLE __UNDER(Access == access::write || Access == access::read_write)
#define __READ_WRITE __UNDER(Access == access::read_write)

// `At` is the coordinate parameters and `Offset` the optional offset, both in parentheses.
#define __OPEN(...) __VA_ARGS__
#define __OFFSET2 (, int2 offset = int2(0))
#define __OFFSET3 (, int3 offset = int3(0))
#define __SAMPLE(R, f, Gradient, At, Offset) \
  __SAMPLED R f(sampler, __OPEN At __OPEN Offset) const; \
  __SAMPLED R f(sampler, __OPEN At, bias __OPEN Offset) const; \
  __SAMPLED R f(sampler, __OPEN At, level __OPEN Offset) const; \
  __SAMPLED R f(sampler, __OPEN At, Gradient __OPEN Offset) const; \
  __SAMPLED R f(sampler, __OPEN At, min_lod_clamp __OPEN Offset) const;
#define __SAMPLE_CLAMPED(R, Gradient, At, Offset) \
  __SAMPLE(R, sample, Gradient, At, Offset) \
  __SAMPLED R sample(sampler, __OPEN At, bias, min_lod_clamp __OPEN Offset) const; \
  __SAMPLED R sample(sampler, __OPEN At, Gradient, min_lod_clamp __OPEN Offset) const;
#define __LEVEL_QUERIES(Coordinate) \
  __SAMPLED float calculate_clamped_lod(sampler, Coordinate) const; \
  __SAMPLED float calculate_unclamped_lod(sampler, Coordinate) const;
#define __COLOR(Gradient, At, Offset) \
  __SAMPLE_CLAMPED(__texel, Gradient, At, Offset) \
  __SAMPLED __texel gather(sampler, __OPEN At __OPEN Offset, component c = component::x) const __CONSTANT(int(c) >= 0);
#define __DEPTH(Gradient, At, Offset) \
  static_assert(__is_same(T, float), "a depth texture holds float"); \
  __SAMPLE_CLAMPED(T, Gradient, At, Offset) \
  __SAMPLE(T, sample_compare, Gradient, (__OPEN At, float), Offset) \
  __SAMPLED __texel gather(sampler, __OPEN At __OPEN Offset) const; \
  __SAMPLED __texel gather_compare(sampler, __OPEN At, float __OPEN Offset) const;

// The variable arguments of the next macros are the coordinate parameters.
#define __TEXEL_ATOMIC(f, ...) __READ_WRITE __texel atomic_##f(__VA_ARGS__, __texel) const;
#define __TEXEL_ATOMICS(...) \
  __READABLE __texel atomic_load(__VA_ARGS__) const; \
  __WRITABLE void atomic_store(__texel, __VA_ARGS__) const; \
  __READ_WRITE bool atomic_compare_exchange_weak(__VA_ARGS__, thread __texel *, __texel) const; \
  __TEXEL_ATOMIC(exchange, __VA_ARGS__) __TEXEL_ATOMIC(fetch_add, __VA_ARGS__) __TEXEL_ATOMIC(fetch_sub, __VA_ARGS__) \
  __TEXEL_ATOMIC(fetch_and, __VA_ARGS__) __TEXEL_ATOMIC(fetch_or, __VA_ARGS__) __TEXEL_ATOMIC(fetch_xor, __VA_ARGS__) \
  __TEXEL_ATOMIC(fetch_min, __VA_ARGS__) __TEXEL_ATOMIC(fetch_max, __VA_ARGS__)
#define __TEXELS_WHERE(lod_rule, ...) \
  __READABLE __texel read(__VA_ARGS__, uint lod = 0) const lod_rule; \
  __WRITABLE void write(__texel, __VA_ARGS__, uint lod = 0) const lod_rule; \
  __READ_WRITE void fence();
#define __TEXELS(...) __TEXELS_WHERE(, __VA_ARGS__)
#define __DEPTH_TEXELS(...) T read(__VA_ARGS__, uint lod = 0) const;
#define __MULTISAMPLED(R, ...) \
  R read(__VA_ARGS__, uint sample) const; \
  uint get_width() const; \
  uint get_height() const; \
  uint get_num_samples() const;

#define __LEVEL_ZERO __CONSTANT(lod == 0)
#define __SIZE1 uint get_width(uint lod = 0) const __LEVEL_ZERO; uint get_num_mip_levels() const;
#define __SIZE2 uint get_width(uint lod = 0) const; uint get_height(uint lod = 0) const; uint get_num_mip_levels() const;
#define __SIZE3 __SIZE2 uint get_depth(uint lod = 0) const;
#define __LAYERS uint get_array_size() const;

#define __TEXTURE(name, default_access, ...) \
  template <class T, access A = access::default_access, memory_coherence = memory_coherence_threadgroup> \
  struct name { \
    static_assert(__is_arithmetic(T) && sizeof(T) > 1, "invalid texel type"); \
    typedef vec<T, 4> __texel; \
    ulong __id; \
    __VA_ARGS__ \
  };

__TEXTURE(texture1d, sample,
  __SIZE1 __TEXELS_WHERE(__LEVEL_ZERO, uint) __TEXEL_ATOMICS(uint)
  __SAMPLED __texel sample(sampler, float) const;)
__TEXTURE(texture1d_array, sample,
  __SIZE1 __LAYERS __TEXELS_WHERE(__LEVEL_ZERO, uint, uint) __TEXEL_ATOMICS(uint, uint)
  __SAMPLED __texel sample(sampler, float, uint) const;)
__TEXTURE(texture2d, sample,
  __SIZE2 __TEXELS(uint2) __TEXEL_ATOMICS(uint2) __COLOR(gradient2d, (float2), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(texture2d_array, sample,
  __SIZE2 __LAYERS __TEXELS(uint2, uint) __TEXEL_ATOMICS(uint2, uint)
  __COLOR(gradient2d, (float2, uint), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(texture3d, sample,
  __SIZE3 __TEXELS(uint3) __TEXEL_ATOMICS(uint3)
  __SAMPLE_CLAMPED(__texel, gradient3d, (float3), __OFFSET3) __LEVEL_QUERIES(float3))
__TEXTURE(texturecube, sample,
  __SIZE2 __TEXELS(uint2, uint) __COLOR(gradientcube, (float3), ()) __LEVEL_QUERIES(float3))
__TEXTURE(texturecube_array, sample,
  __SIZE2 __LAYERS __TEXELS(uint2, uint, uint) __COLOR(gradientcube, (float3, uint), ()) __LEVEL_QUERIES(float3))
__TEXTURE(texture2d_ms, read, __MULTISAMPLED(__texel, uint2))
__TEXTURE(texture2d_ms_array, read, __LAYERS __MULTISAMPLED(__texel, uint2, uint))
__TEXTURE(texture_buffer, read,
  uint get_width() const;
  __READABLE __texel read(uint) const;
  __WRITABLE void write(__texel, uint) const;
  __READ_WRITE void fence();
  __TEXEL_ATOMICS(uint))

__TEXTURE(depth2d, sample,
  __SIZE2 __DEPTH_TEXELS(uint2) __DEPTH(gradient2d, (float2), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(depth2d_array, sample,
  __SIZE2 __LAYERS __DEPTH_TEXELS(uint2, uint) __DEPTH(gradient2d, (float2, uint), __OFFSET2) __LEVEL_QUERIES(float2))
__TEXTURE(depthcube, sample,
  __SIZE2 __DEPTH_TEXELS(uint2, uint) __DEPTH(gradientcube, (float3), ()) __LEVEL_QUERIES(float3))
__TEXTURE(depthcube_array, sample,
  __SIZE2 __LAYERS __DEPTH_TEXELS(uint2, uint, uint) __DEPTH(gradientcube, (float3, uint), ()) __LEVEL_QUERIES(float3))
__TEXTURE(depth2d_ms, read, __MULTISAMPLED(T, uint2))
__TEXTURE(depth2d_ms_array, read, __LAYERS __MULTISAMPLED(T, uint2, uint))
} // namespace metal
