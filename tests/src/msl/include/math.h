// Floating-point functions.
namespace metal {
// The functions that the C library has under the same name. These apply M(T, name).
#define __LIBM_UNARY(M, T) \
  M(T, sin) M(T, cos) M(T, tan) M(T, asin) M(T, acos) M(T, atan) M(T, sinh) M(T, cosh) M(T, tanh) \
  M(T, asinh) M(T, acosh) M(T, atanh) M(T, exp) M(T, exp2) M(T, log) M(T, log2) M(T, log10) M(T, sqrt) \
  M(T, ceil) M(T, floor) M(T, trunc) M(T, round) M(T, rint) M(T, fabs)
#define __LIBM_BINARY(M, T) M(T, fmin) M(T, fmax) M(T, pow) M(T, atan2) M(T, fmod) M(T, copysign)
#define __FROM_LIBM1(T, name) __FUNCTION1(T, name, __builtin_##name##f(a))
#define __FROM_LIBM2(T, name) __FUNCTION2(T, name, __builtin_##name##f(a, b))

template <class T> constexpr T __least_normal = __is_same(T, half) ? 0x1p-14f : FLT_MIN;

#define __FLOAT_VECTOR_FUNCTIONS(T, V, N) \
  inline T dot(V a, V b) { T sum = a.__v[0] * b.__v[0]; __EACH(N - 1) sum += a[i + 1] * b[i + 1]; return sum; } \
  inline T length_squared(V a) { return dot(a, a); } \
  inline T length(V a) { return sqrt(dot(a, a)); } \
  inline T distance(V a, V b) { return length(a - b); } \
  inline V normalize(V a) { return a / length(a); } \
  inline V faceforward(V n, V i, V reference) { return dot(reference, i) < 0 ? +n : -n; } \
  inline V reflect(V i, V n) { return i - 2 * dot(n, i) * n; } \
  inline V refract(V i, V n, T eta) { \
    T cosine = dot(n, i), k = 1 - eta * eta * (1 - cosine * cosine); \
    return k < 0 ? V(0) : eta * i - (eta * cosine + sqrt(k)) * n; \
  } \
  inline bool##N isnan(V a) { return a != a; } \
  inline bool##N isinf(V a) { return abs(a) == INFINITY; } \
  inline bool##N isfinite(V a) { return abs(a) < INFINITY; } \
  inline bool##N isnormal(V a) { return isfinite(a) && abs(a) >= __least_normal<T>; } \
  inline bool##N isunordered(V a, V b) { return isnan(a) || isnan(b); } \
  inline bool##N isordered(V a, V b) { return !isunordered(a, b); } \
  inline bool##N signbit(V a) { return copysign(V(1), a) < 0; } \
  inline V modf(V a, thread V &whole) { __EACH(N) a[i] = modf(a[i], whole.__v[i]); return a; } \
  inline V ldexp(V a, int##N exponent) { __EACH(N) a[i] = ldexp(a[i], exponent[i]); return a; } \
  inline V frexp(V a, thread int##N &exponent) { __EACH(N) a[i] = frexp(a[i], exponent.__v[i]); return a; }

#define __FLOAT_FUNCTIONS(T) \
  __LIBM_UNARY(__FROM_LIBM1, T) \
  __LIBM_BINARY(__FROM_LIBM2, T) \
  __FUNCTION1(T, abs, fabs(a)) \
  __FUNCTION1(T, rsqrt, 1 / sqrt(a)) \
  __FUNCTION1(T, fract, a - floor(a)) \
  __FUNCTION1(T, sign, a > 0 ? T(1) : a < 0 ? T(-1) : a == a ? a : T(0)) \
  __FUNCTION2(T, min, fmin(a, b)) \
  __FUNCTION2(T, max, fmax(a, b)) \
  __FUNCTION2(T, powr, a < 0 ? T(NAN) : pow(a, b)) \
  __FUNCTION2(T, divide, a / b) \
  __FUNCTION2(T, step, b < a ? 0 : 1) \
  __FUNCTION3(T, fma, __builtin_fmaf(a, b, c)) \
  __FUNCTION3(T, mix, a + (b - a) * c) \
  __FUNCTION3(T, clamp, fmin(fmax(a, b), c)) \
  __FUNCTION1(T, saturate, clamp(a, T(0), T(1))) \
  __FUNCTION3(T, smoothstep, (c = saturate((c - a) / (b - a)), c * c * (3 - 2 * c))) \
  inline bool isnan(T a) { return a != a; } \
  inline bool isinf(T a) { return abs(a) == INFINITY; } \
  inline bool isfinite(T a) { return abs(a) < INFINITY; } \
  inline bool isnormal(T a) { return isfinite(a) && abs(a) >= __least_normal<T>; } \
  inline bool isunordered(T a, T b) { return isnan(a) || isnan(b); } \
  inline bool isordered(T a, T b) { return !isunordered(a, b); } \
  inline bool signbit(T a) { return copysign(T(1), a) < 0; } \
  inline T modf(T a, thread T &whole) { whole = trunc(a); return copysign(isinf(a) ? T(0) : a - whole, a); } \
  inline T ldexp(T a, int exponent) { return __builtin_ldexpf(a, exponent); } \
  inline T frexp(T a, thread int &exponent) { \
    exponent = a == 0 || !isfinite(a) ? 0 : __builtin_ilogbf(a) + 1; \
    return ldexp(a, -exponent); \
  } \
  inline T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; } \
  __VECTORS(__FLOAT_VECTOR_FUNCTIONS, T)
__FLOATS(__FLOAT_FUNCTIONS)

// The fast and precise variants exist for float only. Here both are the precise one.
#define __VARIANT1(T, f) __FUNCTION1(T, f, metal::f(a))
#define __VARIANT2(T, f) __FUNCTION2(T, f, metal::f(a, b))
#define __VARIANT3(T, f) __FUNCTION3(T, f, metal::f(a, b, c))
#define __GEOMETRIC_VARIANTS(T, V, N) \
  inline T length(V a) { return metal::length(a); } \
  inline T distance(V a, V b) { return metal::distance(a, b); } \
  inline V normalize(V a) { return metal::normalize(a); }
#define __VARIANTS(T) \
  __LIBM_UNARY(__VARIANT1, T) __VARIANT1(T, abs) __VARIANT1(T, rsqrt) __VARIANT1(T, fract) __VARIANT1(T, saturate) \
  __LIBM_BINARY(__VARIANT2, T) __VARIANT2(T, min) __VARIANT2(T, max) __VARIANT2(T, powr) __VARIANT2(T, divide) \
  __VARIANT3(T, clamp) __VARIANT3(T, fma) __VECTORS(__GEOMETRIC_VARIANTS, T)
namespace precise { __VARIANTS(float) }
namespace fast { using namespace precise; }
} // namespace metal
