// Vectors and packed vectors.
namespace metal {
template <class T, int N> struct vec;
// The last parameter lets argument-dependent lookup find vec's operators.
template <class T, int N, class V = vec<T, N>> struct packed_vec;

// How many components a constructor argument gives to a vector of T; far below 0 if it may not.
template <class T, class A> constexpr int __count = __is_arithmetic(A) ? 1 : -99;
template <class T, int N> constexpr int __count<T, vec<T, N>> = N;
template <class T, int N> constexpr int __count<T, packed_vec<T, N>> = N;

// Swizzles are properties: as in Metal, they have no address and bind to no reference.
// __SWIZZLE<n> declares the swizzle `name` of n components, and all that start with it.
#define __PROPERTY(name, R, ...) \
  R __get_##name() const { return __get<R, __VA_ARGS__>(); } \
  R __put_##name(R value) { __put<__VA_ARGS__>(value); return value; } \
  __declspec(property(get = __get_##name, put = __put_##name)) R name;
#define __SWIZZLE3(name, X, Y, Z, W, ...) __PROPERTY(name, __vec3, __VA_ARGS__) \
  __PROPERTY(name##X, __vec4, __VA_ARGS__, 0) __PROPERTY(name##Y, __vec4, __VA_ARGS__, 1) \
  __PROPERTY(name##Z, __vec4, __VA_ARGS__, 2) __PROPERTY(name##W, __vec4, __VA_ARGS__, 3)
#define __SWIZZLE2(name, X, Y, Z, W, ...) __PROPERTY(name, __vec2, __VA_ARGS__) \
  __SWIZZLE3(name##X, X, Y, Z, W, __VA_ARGS__, 0) __SWIZZLE3(name##Y, X, Y, Z, W, __VA_ARGS__, 1) \
  __SWIZZLE3(name##Z, X, Y, Z, W, __VA_ARGS__, 2) __SWIZZLE3(name##W, X, Y, Z, W, __VA_ARGS__, 3)
#define __SWIZZLE1(name, X, Y, Z, W, index) __PROPERTY(name, T, index) \
  __SWIZZLE2(name##X, X, Y, Z, W, index, 0) __SWIZZLE2(name##Y, X, Y, Z, W, index, 1) \
  __SWIZZLE2(name##Z, X, Y, Z, W, index, 2) __SWIZZLE2(name##W, X, Y, Z, W, index, 3)
#define __SWIZZLES(X, Y, Z, W) \
  __SWIZZLE1(X, X, Y, Z, W, 0) __SWIZZLE1(Y, X, Y, Z, W, 1) __SWIZZLE1(Z, X, Y, Z, W, 2) __SWIZZLE1(W, X, Y, Z, W, 3)

template <class T, int N, int Stored> struct __components {
  typedef vec<T, 2> __vec2;
  typedef vec<T, 3> __vec3;
  typedef vec<T, 4> __vec4;
  T __v[Stored];

  template <class R, int... I> R __get() const {
    static_assert(((I < N) && ...), "vector component out of range");
    return R(__v[I]...);
  }
  template <int... I, class R> void __put(R value) {
    static_assert(((I < N) && ...), "vector component out of range");
    static_assert((0 + ... + (1 << I)) == (0 | ... | (1 << I)), "a swizzle that is written repeats a component");
    int next = 0;
    if constexpr (sizeof...(I) == 1) ((__v[I] = value), ...);
    else ((__v[I] = value.__v[next++]), ...);
  }
  __SWIZZLES(x, y, z, w)
  __SWIZZLES(r, g, b, a)

  // Volatile, so that it binds to no plain reference, like the component of a Metal vector.
  volatile T &operator[](size_t i) { return __v[__checked(i, N)]; }
  constexpr T operator[](size_t i) const { return __v[__checked(i, N)]; }
};

#define __BINARY(op, R, allowed) \
  friend constexpr R operator op(vec a, vec b) { \
    static_assert(allowed, "invalid operands to " #op); \
    R result{}; \
    if constexpr (allowed) __EACH(N) result.__v[i] = a.__v[i] op b.__v[i]; \
    return result; \
  }
#define __ARITHMETIC(op, allowed) \
  __BINARY(op, vec, allowed) \
  friend vec operator op##=(vec &a, vec b) { return a = a op b; } \
  friend vec operator op##=(packed_vec<T, N> &a, vec b) { return a = vec(a) op b; }
#define __UNARY(op, R) \
  friend constexpr R operator op(vec a) { R result{}; __EACH(N) result.__v[i] = op a.__v[i]; return result; }
// A vector's components are not promoted, so the amount wraps at their own width.
#define __SHIFT(op) \
  template <class U> friend constexpr vec operator op(vec a, vec<U, N> b) { \
    __EACH(N) a.__v[i] = a.__v[i] op (b.__v[i] & (8 * sizeof(T) - 1)); \
    return a; \
  } \
  friend constexpr vec operator op(vec a, packed_vec<uint, N> b) { return a op vec<uint, N>(b); } \
  friend constexpr vec operator op(vec a, int b) { return a op vec<int, N>(b); } \
  template <class U> friend vec operator op##=(vec &a, U b) { return a = a op b; }

template <class T, int N> struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec : __components<T, N, N == 3 ? 4 : N> {
  typedef __components<T, N, N == 3 ? 4 : N> __base;
  typedef vec<bool, N> __mask;

  vec() = default;
  template <class S, __IF(__is_arithmetic(S))> constexpr vec(S s) : __base{} { __EACH(N) this->__v[i] = T(s); }
  constexpr vec(const packed_vec<T, N> &from) : __base{} { __convert(from); }
  template <class U> explicit constexpr vec(const vec<U, N> &from) : __base{} { __convert(from); }
  template <class U> explicit constexpr vec(const packed_vec<U, N> &from) : __base{} { __convert(from); }
  template <class... A, __IF(sizeof...(A) > 1 && (0 + ... + __count<T, A>) == N)>
  constexpr vec(A... parts) : __base{} {
    int next = 0;
    (__append(next, parts), ...);
  }

  template <class V> constexpr void __convert(const V &from) { __EACH(N) this->__v[i] = T(from.__v[i]); }
  template <class A> constexpr void __append(int &next, A part) {
    if constexpr (__is_arithmetic(A)) this->__v[next++] = T(part);
    else __EACH((__count<T, A>)) this->__v[next++] = part.__v[i];
  }

  __ARITHMETIC(+, true) __ARITHMETIC(-, true) __ARITHMETIC(*, true) __ARITHMETIC(/, true)
  __ARITHMETIC(%, !__is_float<T>) __ARITHMETIC(&, !__is_float<T>)
  __ARITHMETIC(|, !__is_float<T>) __ARITHMETIC(^, !__is_float<T>)
  __BINARY(==, __mask, true) __BINARY(!=, __mask, true) __BINARY(<, __mask, true) __BINARY(<=, __mask, true)
  __BINARY(>, __mask, true) __BINARY(>=, __mask, true) __BINARY(&&, __mask, true) __BINARY(||, __mask, true)
  __UNARY(-, vec) __UNARY(+, vec) __UNARY(~, vec) __UNARY(!, __mask)
  __SHIFT(<<) __SHIFT(>>)
  friend vec operator++(vec &a) { return a += 1; }
  friend vec operator--(vec &a) { return a -= 1; }
  friend vec operator++(vec &a, int) { vec before = a; a += 1; return before; }
  friend vec operator--(vec &a, int) { vec before = a; a -= 1; return before; }
};

template <class T, int N, class V> struct packed_vec : __components<T, N, N> {
  packed_vec() = default;
  constexpr packed_vec(const V &from) : __components<T, N, N>{} { __EACH(N) this->__v[i] = from.__v[i]; }
  template <class U> explicit constexpr packed_vec(const vec<U, N> &from) : packed_vec(V(from)) {}
  template <class... A, __IF(sizeof...(A) > 0 && (__is_arithmetic(A) && ...))>
  constexpr packed_vec(A... parts) : packed_vec(V(parts...)) {}
};

#define __VECTOR_NAME(T, V, N) typedef ::metal::vec<T, N> V;
#define __PACKED_NAME(T, V, N) typedef ::metal::packed_vec<T, N> packed_##V;
#define __NAMES(T) __VECTORS(__VECTOR_NAME, T) __VECTORS(__PACKED_NAME, T)
#define __ALL_NAMES __FLOATS(__NAMES) __INTEGERS(__NAMES) __VECTORS(__VECTOR_NAME, bool)
__ALL_NAMES

// Functions are plain overloads, one for each type, so that mixed arguments are ambiguous as in
// Metal. __FUNCTION<n> defines `f` of n arguments by an expression, and for vectors by component.
#define __MAP1(f, V, N) inline V f(V a) { __EACH(N) a.__v[i] = f(a.__v[i]); return a; }
#define __MAP2(f, V, N) inline V f(V a, V b) { __EACH(N) a.__v[i] = f(a.__v[i], b.__v[i]); return a; }
#define __MAP3(f, V, N) inline V f(V a, V b, V c) { __EACH(N) a.__v[i] = f(a.__v[i], b.__v[i], c.__v[i]); return a; }
#define __MAPS(M, f, T) M(f, T##2, 2) M(f, T##3, 3) M(f, T##4, 4)
#define __FUNCTION1(T, f, expression) inline T f(T a) { return expression; } __MAPS(__MAP1, f, T)
#define __FUNCTION2(T, f, expression) inline T f(T a, T b) { return expression; } __MAPS(__MAP2, f, T)
#define __FUNCTION3(T, f, expression) inline T f(T a, T b, T c) { return expression; } __MAPS(__MAP3, f, T)

#define __SELECT_VECTOR(T, V, N) \
  inline V select(V a, V b, bool##N c) { __EACH(N) if (c.__v[i]) a.__v[i] = b.__v[i]; return a; }
#define __SELECT(T) inline T select(T a, T b, bool c) { return c ? b : a; } __VECTORS(__SELECT_VECTOR, T)
__FLOATS(__SELECT) __INTEGERS(__SELECT) __SELECT(bool)

#define __ALL_AND_ANY(T, V, N) \
  inline bool all(V a) { __EACH(N) if (!a.__v[i]) return false; return true; } \
  inline bool any(V a) { return !all(!a); }
inline bool all(bool a) { return a; }
inline bool any(bool a) { return a; }
__VECTORS(__ALL_AND_ANY, bool)
} // namespace metal

// Vector names are global as well. Matrix names are not.
__ALL_NAMES
