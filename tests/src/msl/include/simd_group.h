// SIMD-group and quad-group functions, for groups of 32 threads.
namespace metal {
// What the active threads of this SIMD-group passed to one call.
template <class T> struct __lanes {
  T values[32];
  uint active;
  bool has(uint lane) const { return lane < 32 && active >> lane & 1; }
};

template <class T> __lanes<T> __exchange(T mine) {
  __lanes<T> lanes;
  lanes.active = __msl_exchange(&mine, sizeof(T), lanes.values);
  return lanes;
}

// Combines the values of the active lanes below `end`. If there are none, it gives `empty`.
template <class T, class Combine> T __reduce(T mine, uint end, T empty, Combine combine) {
  __lanes<T> lanes = __exchange(mine);
  T total = empty;
  bool first = true;
  __EACH(int(end)) {
    if (!lanes.has(i)) continue;
    if (first) total = lanes.values[i];
    else total = combine(total, lanes.values[i]);
    first = false;
  }
  return total;
}

template <class T> T __from_lane(T mine, uint lane) {
  __lanes<T> lanes = __exchange(mine);
  if (lanes.has(lane)) return lanes.values[lane];
  return mine;
}

template <class T> T __from_quad(T mine, uint place) {
  __lanes<T> lanes = __exchange(mine);
  uint lane = (__msl_lane() & ~3u) + place;
  if (lanes.has(lane)) return lanes.values[lane];
  __msl_missing_lane();
  return mine;
}

// These functions take neither booleans nor 64-bit integers.
template <class T> constexpr bool __fits_lane = __is_arithmetic(T) && !__is_same(T, bool) && sizeof(T) <= 4;
template <class T, int N> constexpr bool __fits_lane<vec<T, N>> = __fits_lane<T>;

#define __REDUCTION(name, end, empty, expression) \
  struct __combine_##name { template <class T> T operator()(T a, T b) const { return expression; } }; \
  template <class T, __IF(__fits_lane<T>)> T name(T value) { return __reduce(value, end, T(empty), __combine_##name()); }
__REDUCTION(simd_sum, 32, 0, a + b)
__REDUCTION(simd_product, 32, 1, a * b)
__REDUCTION(simd_min, 32, 0, min(a, b))
__REDUCTION(simd_max, 32, 0, max(a, b))
__REDUCTION(simd_and, 32, 0, a & b)
__REDUCTION(simd_or, 32, 0, a | b)
__REDUCTION(simd_xor, 32, 0, a ^ b)
__REDUCTION(simd_broadcast_first, 32, 0, a)
__REDUCTION(simd_prefix_exclusive_sum, __msl_lane(), 0, a + b)
__REDUCTION(simd_prefix_inclusive_sum, __msl_lane() + 1, 0, a + b)
__REDUCTION(simd_prefix_exclusive_product, __msl_lane(), 1, a * b)
__REDUCTION(simd_prefix_inclusive_product, __msl_lane() + 1, 1, a * b)

#define __SHUFFLE(name, lane) \
  template <class T, __IF(__fits_lane<T>)> T name(T value, ushort n) { return __from_lane(value, lane); }
__SHUFFLE(simd_broadcast, n)
__SHUFFLE(simd_shuffle, n)
__SHUFFLE(simd_shuffle_up, __msl_lane() - n)
__SHUFFLE(simd_shuffle_down, __msl_lane() + n)
__SHUFFLE(simd_shuffle_rotate_up, (__msl_lane() - n) % 32)
__SHUFFLE(simd_shuffle_rotate_down, (__msl_lane() + n) % 32)
__SHUFFLE(simd_shuffle_xor, __msl_lane() ^ n)

#define __QUAD_SHUFFLE(name, place) \
  template <class T, __IF(__fits_lane<T>)> T name(T value, ushort n) { return __from_quad(value, place); }
__QUAD_SHUFFLE(quad_broadcast, n)
__QUAD_SHUFFLE(quad_shuffle, n)
__QUAD_SHUFFLE(quad_shuffle_xor, __msl_lane() % 4 ^ n)

struct simd_vote {
  typedef ulong vote_t;
  vote_t __bits;
  explicit constexpr simd_vote(vote_t bits = 0) : __bits(bits) {}
  explicit constexpr operator vote_t() const { return __bits; }
};
inline simd_vote simd_ballot(bool vote) { return simd_vote(simd_or(uint(vote) << __msl_lane())); }
inline simd_vote simd_active_threads_mask() { return simd_ballot(true); }
inline bool simd_any(bool vote) { return simd_or(uint(vote)); }
inline bool simd_all(bool vote) { return simd_and(uint(vote)); }
inline bool simd_is_first() { return simd_broadcast_first(__msl_lane()) == __msl_lane(); }
inline void simdgroup_barrier(mem_flags) { __exchange(0); }
} // namespace metal

// marks.rs puts these into the code, so that the runner knows which threads wait at one place.
extern "C" void __msl_enter();
extern "C" void __msl_leave();
extern "C" void __msl_statement(int statement, int line);

// Opens each function.
struct __msl_call {
  __msl_call() { __msl_enter(); }
  ~__msl_call() { __msl_leave(); }
};

// Opens each loop body, so that a SIMD-group's threads end every iteration together.
struct __msl_iteration {
  int end;
  ~__msl_iteration() {
    __msl_statement(end, 0);
    metal::__exchange(0);
  }
};
