// Address spaces, scalar types, and what rewritten source and the other headers rely on.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Names that OpenCL has already taken.
#define read_write __msl_read_write
#define atomic_int __msl_atomic_int
#define atomic_uint __msl_atomic_uint
#define atomic_ulong __msl_atomic_ulong
#define atomic_float __msl_atomic_float

// Each space converts to OpenCL's generic one, so that member functions work, but not to another.
// OpenCL's own __constant does not convert, so `constant` is a const __global.
#define thread __private
#define device __attribute__((address_space(1)))
#define constant const __global
#define threadgroup __attribute__((address_space(3)))
#define coherent(scope)
#define METAL_FUNC inline

typedef unsigned char uchar, uint8_t;
typedef unsigned short ushort, uint16_t;
typedef unsigned int uint, uint32_t;
typedef unsigned long ulong, uint64_t, size_t;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t;

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VALH half(INFINITY)
#define MAXFLOAT __FLT_MAX__
#define MAXHALF 65504.0h
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX (~0u)
#define M_PI_F 3.14159265358979323846f

template <class To, class From> constexpr To as_type(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type between types of different size");
  return __builtin_bit_cast(To, from);
}

// Defined in the runner.
extern "C" void __msl_barrier();
extern "C" threadgroup void *__msl_threadgroup(int id, size_t size);
extern "C" uint __msl_exchange(const thread void *mine, size_t size, thread void *lanes);
extern "C" uint __msl_lane();
extern "C" void __msl_out_of_range();
extern "C" uint __msl_invocation();
extern "C" bool __msl_is_fragment();
extern "C" void __msl_missing_lane();
// A number from 0 to 1 that depends only on the seed.
extern "C" float __msl_noise(ulong seed);
// A number from 0.05 to 0.95 that is a smooth function of each argument, and another for each seed.
extern "C" float __msl_smooth(ulong seed, const thread float *arguments, int count);

// Wraps both arms of ?:, since clang cannot unify class operands in different address spaces.
template <class T> constexpr T __msl_value(T value) { return value; }

// Not constexpr, since a function constant can neither size an array nor label a case.
template <class T> T __msl_function_constant(ulong bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

namespace metal {
using ::size_t;
using ::uchar;
using ::uint;
using ::ulong;
using ::ushort;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <class T> constexpr bool __is_float = __is_same(T, float) || __is_same(T, half);

// One seed for several numbers.
template <class... N> constexpr ulong __seed(N... numbers) {
  ulong seed = 0;
  ((seed = (seed ^ seed >> 29 ^ ulong(numbers)) * 0x9E3779B97F4A7C15ul + 1), ...);
  return seed;
}

constexpr ulong __seed_of_name(const __constant char *name) { return *name ? __seed(*name, __seed_of_name(name + 1)) : 0; }

// An index out of range is undefined in Metal. Here it stops the run.
constexpr size_t __checked(size_t index, size_t count) {
  if (index >= count) __msl_out_of_range();
  return index;
}
} // namespace metal

// A template parameter that removes an overload unless the condition holds.
#define __IF(...) typename ::metal::enable_if<(__VA_ARGS__), int>::type = 0
// Removes an overload unless the condition is a constant expression that holds.
#define __CONSTANT(condition) __attribute__((enable_if(condition, "needs a constant argument: " #condition)))
#define __EACH(count) for (int i = 0; i < (count); i++)

// These apply a macro to a family of types.
#define __FLOATS(M) M(float) M(half)
#define __INTEGERS(M) M(char) M(uchar) M(short) M(ushort) M(int) M(uint) M(long) M(ulong)
#define __VECTORS(M, T) M(T, T##2, 2) M(T, T##3, 3) M(T, T##4, 4)
