// What only fragment functions may use. The fragments of a run are 8 by 8 pixels, in quads.
namespace metal {
extern "C" void __msl_discard();
extern "C" bool __msl_is_discarded();

// The differences across this fragment's row and column of its quad. They are zero if a lane is missing.
template <class T> struct __slopes { T x, y; };
template <class T> __slopes<T> __derivatives(T value) {
  __lanes<T> lanes = __exchange(value);
  uint lane = __msl_lane();
  if ((lanes.active >> (lane & ~3u) & 15) == 15)
    return {T(lanes.values[lane | 1] - lanes.values[lane & ~1u]), T(lanes.values[lane | 2] - lanes.values[lane & ~2u])};
  __msl_missing_lane();
  return {T(0), T(0)};
}

#define __DERIVATIVE(V, f, expression) inline V f(V value) { __slopes<V> d = __derivatives(value); return expression; }
#define __DERIVATIVES_OF(T, V, N) \
  __DERIVATIVE(V, dfdx, d.x) __DERIVATIVE(V, dfdy, d.y) __DERIVATIVE(V, fwidth, abs(d.x) + abs(d.y))
#define __DERIVATIVES(T) __DERIVATIVES_OF(T, T, 1) __VECTORS(__DERIVATIVES_OF, T)
__FLOATS(__DERIVATIVES)

inline void discard_fragment() { __msl_discard(); }
inline bool simd_is_helper_thread() { return __msl_is_discarded(); }
inline uint get_num_samples() { return 4; }
inline float2 get_sample_position(uint index) {
  return float2(__msl_noise(__seed(index, 0)), __msl_noise(__seed(index, 1)));
}

// In place of a primitive's number, and of the sample that is shaded.
inline uint __quad() { return __msl_invocation() / 4; }
inline uint __sample_id() { return __quad() % get_num_samples(); }

inline float2 __quad_corner() { return float2(__quad() % 4, __quad() / 4) * 2; }
inline float2 __pixel_corner() { return __quad_corner() + float2(__msl_invocation() % 2, __msl_invocation() / 2 % 2); }

// Where in a pixel a varying is taken.
inline float2 __center() { return 0.5f; }
inline float2 __centroid() { return float2(0.3f, 0.8f); }
inline float2 __own_sample() { return get_sample_position(__sample_id()); }

// One component of a varying, at a point in pixels. It runs from a little below 0 to a little above 1.
inline float __ramp(uint location, uint component, float2 point, bool has_perspective) {
  float weight = 0.15f + 0.7f * __msl_noise(__seed(location, component));
  float2 at = point / 8;
  if (__msl_noise(__seed(location, component, 1)) < 0.5f) at.x = 1 - at.x;
  if (__msl_noise(__seed(location, component, 2)) < 0.5f) at.y = 1 - at.y;
  return 1.3f * mix(at.x, at.y, weight) - 0.15f + (has_perspective ? 0.2f : 0.05f) * at.x * at.y;
}

// An input that begins at a component of a location. Integers are 0, 1 or 2, and the same in each quad.
template <class T> struct __varying {
  static T at(uint location, uint component, float2 point, bool has_perspective) {
    if constexpr (__is_float<T>) return __ramp(location, component, point, has_perspective);
    else return 3 * __msl_noise(__seed(location, component, __quad(), 3));
  }
};
template <class T, int N> struct __varying<vec<T, N>> {
  static vec<T, N> at(uint location, uint component, float2 point, bool has_perspective) {
    vec<T, N> value(0);
    __EACH(N) value[i] = __varying<T>::at(location, component + i, point, has_perspective);
    return value;
  }
};

namespace interpolation {
struct perspective;
struct no_perspective;
} // namespace interpolation

template <class T, class Perspective> struct interpolant {
  uint __location, __component;
  T interpolate_at_center() const { return interpolate_at_offset(__center()); }
  T interpolate_at_centroid() const { return interpolate_at_offset(__centroid()); }
  T interpolate_at_sample(uint index) const { return interpolate_at_offset(get_sample_position(index)); }
  // The offset is from the pixel's corner.
  T interpolate_at_offset(float2 offset) const {
    bool has_perspective = __is_same(Perspective, interpolation::perspective);
    return __varying<T>::at(__location, __component, __pixel_corner() + offset, has_perspective);
  }
};

enum class vertex_index { first, second, third };

template <class T> struct vertex_value {
  uint __location, __component;
  // The first vertex is the one that a flat varying comes from.
  T get(vertex_index index) const {
    float2 step(index == vertex_index::second, index == vertex_index::third);
    return __varying<T>::at(__location, __component, __quad_corner() + 2 * step, false);
  }
};
} // namespace metal
