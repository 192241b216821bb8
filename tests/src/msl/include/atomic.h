// Atomics and barriers. The runner has one system thread, so plain accesses are atomic.
namespace metal {
enum memory_order { memory_order_relaxed, memory_order_seq_cst };
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };

template <class T> struct atomic {
  T __value;
  atomic() = default;
  atomic(const atomic &) = delete;
  atomic &operator=(const atomic &) = delete;
};
typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;
typedef atomic<ulong> atomic_ulong;
typedef atomic<float> atomic_float;

// A weak exchange may fail for no reason. Here every other one does, so code must retry.
extern "C" bool __msl_fails_spuriously();

#define __RELAXED __CONSTANT(order == memory_order_relaxed)
#define __MODIFY(space, T, name, expression) \
  inline T atomic_##name##_explicit(volatile space atomic<T> *object, T b, memory_order order) __RELAXED { \
    T a = object->__value; \
    object->__value = expression; \
    return a; \
  }
#define __ATOMICS(space, T) \
  inline T atomic_load_explicit(const volatile space atomic<T> *object, memory_order order) __RELAXED { \
    return object->__value; \
  } \
  inline void atomic_store_explicit(volatile space atomic<T> *object, T value, memory_order order) __RELAXED { \
    object->__value = value; \
  } \
  inline bool atomic_compare_exchange_weak_explicit( \
      volatile space atomic<T> *object, thread T *expected, T desired, memory_order order, memory_order) __RELAXED { \
    T found = object->__value; \
    bool exchanged = as_type<uint>(found) == as_type<uint>(*expected) && !__msl_fails_spuriously(); \
    if (exchanged) object->__value = desired; \
    *expected = found; \
    return exchanged; \
  } \
  __MODIFY(space, T, exchange, b) __MODIFY(space, T, fetch_add, a + b) __MODIFY(space, T, fetch_sub, a - b)
#define __INTEGER_ATOMICS(space, T) \
  __ATOMICS(space, T) \
  __MODIFY(space, T, fetch_and, a & b) __MODIFY(space, T, fetch_or, a | b) __MODIFY(space, T, fetch_xor, a ^ b) \
  __MODIFY(space, T, fetch_min, min(a, b)) __MODIFY(space, T, fetch_max, max(a, b))
__INTEGER_ATOMICS(device, int)
__INTEGER_ATOMICS(device, uint)
__INTEGER_ATOMICS(threadgroup, int)
__INTEGER_ATOMICS(threadgroup, uint)
__ATOMICS(device, float)

#define __WIDE_ATOMIC(f) \
  inline void atomic_##f##_explicit(volatile device atomic_ulong *object, ulong value, memory_order order) __RELAXED { \
    object->__value = f(object->__value, value); \
  }
__WIDE_ATOMIC(min)
__WIDE_ATOMIC(max)

enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }
inline void threadgroup_barrier(mem_flags) { __msl_barrier(); }
inline void atomic_thread_fence(mem_flags, memory_order, thread_scope = thread_scope_device) {}
} // namespace metal
