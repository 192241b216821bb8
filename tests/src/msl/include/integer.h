// Integer functions.
namespace metal {
template <class T> constexpr uint __width = 8 * sizeof(T);
template <class T> ulong __zero_extended(T a) { return ulong(a) & (~0ul >> (64 - __width<T>)); }

// A field that reaches past the top bit is undefined in Metal. Here it stops the run.
template <class T> ulong __field_mask(uint offset, uint bits) {
  __checked(ulong(offset) + bits, __width<T> + 1);
  return bits ? ~0ul >> (64 - bits) << offset : 0;
}

#define __INTEGER_VECTOR_FUNCTIONS(T, V, N) \
  inline V extract_bits(V a, uint offset, uint bits) { __EACH(N) a[i] = extract_bits(a[i], offset, bits); return a; } \
  inline V insert_bits(V a, V b, uint offset, uint bits) { \
    __EACH(N) a[i] = insert_bits(a[i], b[i], offset, bits); \
    return a; \
  }

#define __INTEGER_FUNCTIONS(T) \
  __FUNCTION1(T, abs, a < 0 ? T(-ulong(a)) : a) \
  __FUNCTION1(T, popcount, __builtin_popcountl(__zero_extended(a))) \
  __FUNCTION1(T, clz, (a ? __builtin_clzl(__zero_extended(a)) : 64) - (64 - __width<T>)) \
  __FUNCTION1(T, ctz, a ? __builtin_ctzl(a) : __width<T>) \
  __FUNCTION1(T, reverse_bits, __builtin_bitreverse64(a) >> (64 - __width<T>)) \
  __FUNCTION2(T, min, a < b ? a : b) \
  __FUNCTION2(T, max, a < b ? b : a) \
  __FUNCTION2(T, mulhi, (unsigned __int128)a * (unsigned __int128)b >> __width<T>) \
  __FUNCTION3(T, clamp, min(max(a, b), c)) \
  inline T extract_bits(T a, uint offset, uint bits) { \
    if (!__field_mask<T>(offset, bits)) return 0; \
    return T(ulong(a) << (__width<T> - offset - bits)) >> (__width<T> - bits); \
  } \
  inline T insert_bits(T a, T b, uint offset, uint bits) { \
    ulong mask = __field_mask<T>(offset, bits); \
    return (a & ~mask) | (ulong(b) << offset & mask); \
  } \
  __VECTORS(__INTEGER_VECTOR_FUNCTIONS, T)
__INTEGERS(__INTEGER_FUNCTIONS)
} // namespace metal
