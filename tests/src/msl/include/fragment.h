// What only fragment functions may use, declared only.
namespace metal {
#define __DERIVATIVES_OF(T, V, N) V dfdx(V); V dfdy(V); V fwidth(V);
#define __DERIVATIVES(T) __DERIVATIVES_OF(T, T, 1) __VECTORS(__DERIVATIVES_OF, T)
__FLOATS(__DERIVATIVES)

void discard_fragment();
bool simd_is_helper_thread();
uint get_num_samples();
float2 get_sample_position(uint index);

namespace interpolation {
struct perspective;
struct no_perspective;
} // namespace interpolation

template <class T, class Perspective> struct interpolant {
  T interpolate_at_center() const;
  T interpolate_at_centroid() const;
  T interpolate_at_sample(uint index) const;
  T interpolate_at_offset(float2 offset) const;
};
} // namespace metal
