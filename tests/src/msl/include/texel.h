// What a texture call gives: a smooth function of the texture, the sampler, the method and every
// argument. An argument that is left out is zero, as Metal's defaults are.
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

enum class component { x, y, z, w };
#define __SCALAR_OPTION(name) struct name { float __value; explicit name(float value) : __value(value) {} };
__SCALAR_OPTION(bias)
__SCALAR_OPTION(level)
__SCALAR_OPTION(min_lod_clamp)

template <class T> vec<T, 3> __padded(T a) { return vec<T, 3>(a, 0, 0); }
template <class T> vec<T, 3> __padded(vec<T, 2> a) { return vec<T, 3>(a, 0); }
template <class T> vec<T, 3> __padded(vec<T, 3> a) { return a; }

struct __gradients { float3 __x, __y; };
#define __GRADIENT_OPTION(name, V) struct name : __gradients { name(V x, V y) : __gradients{__padded(x), __padded(y)} {} };
__GRADIENT_OPTION(gradient2d, float2)
__GRADIENT_OPTION(gradient3d, float3)
__GRADIENT_OPTION(gradientcube, float3)

enum class __method { read, sample, sample_compare, gather, gather_compare, clamped_lod, unclamped_lod };

// The value of one channel, or of one corner of a gather. Integers are small, since they may be indices.
template <class T> T __channel(ulong seed, const thread float *arguments, int count) {
  return __msl_smooth(seed, arguments, count) * (__is_float<T> ? 1 : 4);
}

template <class T> struct sparse_color {
  T __value;
  bool __is_resident;
  constexpr sparse_color(T value, bool is_resident) : __value(value), __is_resident(is_resident) {}
  constexpr T value() const { return __value; }
  constexpr bool resident() const { return __is_resident; }
};

// Residency follows from the texel, and so from every argument.
template <class T> bool __is_resident(T texel) { return texel > T(__is_float<T> ? 0.3f : 0); }
template <class T> bool __is_resident(vec<T, 4> texel) { return __is_resident(texel.__v[0]); }
template <class T> sparse_color<T> __sparse(T texel) { return sparse_color<T>(texel, __is_resident(texel)); }

// A call that takes a sampler.
struct __lookup {
  __method method;
  ulong seed;
  float3 point, offset, along_x = 0, along_y = 0;
  float layer, reference, lod = 0, lod_bias = 0, least_lod = 0, channel = 0;
  bool has_explicit_lod = false;

  __lookup(__method method, ulong texture, sampler s, float3 point, uint layer, float reference, int3 offset)
      : method(method), seed(__seed(method, texture, s.__id)), point(point), offset(offset), layer(int(layer)),
        reference(reference) {}

  void add(bias option) { lod_bias = option.__value; }
  void add(min_lod_clamp option) { least_lod = option.__value; }
  void add(level option) { lod = option.__value, has_explicit_lod = true; }
  void add(__gradients option) { along_x = option.__x, along_y = option.__y, has_explicit_lod = true; }
  // A gather reads level zero.
  void add(component option) { channel = int(option), has_explicit_lod = true; }

  template <class T, class... Options> vec<T, 4> texel(Options... options) {
    (add(options), ...);
    if (!has_explicit_lod && __msl_is_fragment()) {
      __slopes<float3> slopes = __derivatives(point);
      along_x = slopes.x, along_y = slopes.y;
    }
    float arguments[18] = {layer, reference, lod, lod_bias, least_lod, channel};
    __EACH(3) {
      arguments[6 + i] = point.__v[i], arguments[9 + i] = offset.__v[i];
      arguments[12 + i] = along_x.__v[i], arguments[15 + i] = along_y.__v[i];
    }
    vec<T, 4> result(0);
    __EACH(4) result[i] = __channel<T>(seed + i, arguments, 18);
    return result;
  }
};

// A texel that is named by integers. A cube's faces are layers, six for each cube.
struct __texel_address { ulong texture; uint x, y, z, layer, lod, sample; };

extern "C" bool __msl_load_texel(const thread __texel_address *address, thread uint *words);
extern "C" void __msl_store_texel(const thread __texel_address *address, char kind, const thread uint *words);
extern "C" device void *__msl_atomic_texel(const thread __texel_address *address, char kind, uint initial);
extern "C" void __msl_fence(ulong texture);

inline __texel_address __address_of(ulong texture, uint3 point, uint layer, uint lod, uint sample) {
  return {texture, point.x, point.y, point.z, layer, lod, sample};
}

template <class T> vec<T, 4> __read(__texel_address at) {
  uint words[4];
  bool is_written = __msl_load_texel(&at, words);
  float arguments[6] = {float(int(at.x)), float(int(at.y)), float(int(at.z)), float(int(at.layer)), float(int(at.lod)),
                        float(int(at.sample))};
  vec<T, 4> texel(0);
  __EACH(4) texel[i] = is_written ? __from_word<T>(words[i]) : __channel<T>(__seed(at.texture, i), arguments, 6);
  return texel;
}

template <class T> void __write(__texel_address at, vec<T, 4> texel) {
  uint words[4];
  __EACH(4) words[i] = __to_word(texel.__v[i]);
  __msl_store_texel(&at, __kind<T>, words);
}

// The first channel, which is the one that atomics work on.
template <class T> device T *__atomic_texel(__texel_address at) {
  return (device T *)__msl_atomic_texel(&at, __kind<T>, __to_word(__read<T>(at).x));
}

// Each texture has sizes of its own. `axis` 3 counts the layers.
inline uint __extent(ulong texture, uint axis, uint lod) {
  return max(uint(16 + 48 * __msl_noise(__seed(texture, axis))) >> min(lod, 31u), 1u);
}
} // namespace metal
