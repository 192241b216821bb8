// What invoke.rs gives to a function, and how it reports what the function returns.
extern "C" void __msl_output(uint output, uint component, char kind, uint bits);

namespace metal {
// A number as the runner reports it: a letter for its type, and 32 bits.
template <class T> constexpr char __kind = __is_same(T, half) ? 'h' : __is_float<T> ? 'f' : __is_signed(T) ? 'i' : 'u';
template <class T> uint __to_word(T value) {
  if constexpr (__is_float<T>) return as_type<uint>(float(value));
  else return uint(value);
}
template <class T> T __from_word(uint word) {
  if constexpr (__is_float<T>) return T(as_type<float>(word));
  else return T(word);
}
} // namespace metal

// The value of each built-in input of a vertex or fragment function, under its attribute's name.
// Indices are small, so that they fit a shader's arrays.
namespace __msl_input {
using namespace metal;
inline uint vertex_id() { return __msl_invocation() % 3; }
inline uint base_vertex() { return min(vertex_id(), __msl_invocation() / 3 % 2); }
inline uint instance_id() { return 1 + __msl_invocation() / 6 % 2; }
inline uint base_instance() { return __msl_invocation() / 12 % 2; }
inline uint amplification_id() { return __quad() / 2 % 2; }
inline uint amplification_count() { return 2; }

inline float4 position() {
  float2 center = __pixel_corner() + __center();
  return float4(center, 0.3f + 0.02f * center.x + 0.03f * center.y, 0.9f - 0.04f * center.x - 0.01f * center.y);
}
inline float2 point_coord() { return (__pixel_corner() + __center()) / 8; }
inline bool front_facing() { return __quad() % 3 != 0; }
inline uint primitive_id() { return __quad() / 5; }
inline uint render_target_array_index() { return __quad() % 2; }
inline uint viewport_array_index() { return __quad() / 8; }
inline uint sample_id() { return __sample_id(); }
inline uint sample_mask() { return 15 ^ 1 << (sample_id() + 1) % 4; }
inline uint post_depth_coverage() { return sample_mask() ^ 1 << (sample_id() + 2) % 4; }
inline uint thread_index_in_simdgroup() { return __msl_lane(); }
inline uint thread_index_in_quadgroup() { return __msl_lane() % 4; }
inline uint threads_per_simdgroup() { return 32; }
inline uint thread_execution_width() { return 32; }

// Where an input is taken, under its qualifier's name.
struct __sampling { float2 point; bool has_perspective; };
inline __sampling flat() { return {__quad_corner(), false}; }
inline __sampling center_perspective() { return {__pixel_corner() + __center(), true}; }
inline __sampling center_no_perspective() { return {__pixel_corner() + __center(), false}; }
inline __sampling centroid_perspective() { return {__pixel_corner() + __centroid(), true}; }
inline __sampling centroid_no_perspective() { return {__pixel_corner() + __centroid(), false}; }
inline __sampling sample_perspective() { return {__pixel_corner() + __own_sample(), true}; }
inline __sampling sample_no_perspective() { return {__pixel_corner() + __own_sample(), false}; }

template <class T> struct __located {
  static T at(uint location, uint component, __sampling sampling) {
    return __varying<T>::at(location, component, sampling.point, sampling.has_perspective);
  }
};
template <class T, class Perspective> struct __located<interpolant<T, Perspective>> {
  static interpolant<T, Perspective> at(uint location, uint component, __sampling) { return {location, component}; }
};
template <class T> struct __located<vertex_value<T>> {
  static vertex_value<T> at(uint location, uint component, __sampling) { return {location, component}; }
};

// A texture, a sampler, an acceleration structure or an array of them, whose ids count up from `first`.
template <class T> T __handles(ulong first) {
  struct { ulong ids[sizeof(T) / 8]; } handles;
  __EACH(int(sizeof(T) / 8)) handles.ids[i] = first + i;
  return __builtin_bit_cast(T, handles);
}
} // namespace __msl_input

template <class T> void __msl_report(uint output, uint component, T value) {
  __msl_output(output, component, metal::__kind<T>, metal::__to_word(value));
}
template <class T, int N> void __msl_report(uint output, uint component, metal::vec<T, N> value) {
  __EACH(N) __msl_report(output, component + i, value.__v[i]);
}
template <class T, int N> void __msl_report(uint output, uint component, thread T (&elements)[N]) {
  __EACH(N) __msl_report(output, component + i, elements[i]);
}
