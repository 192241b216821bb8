// Arrays and matrices.
namespace metal {
// Only keyword spaces can qualify a method, so an element outside `thread` comes back generic.
#define __SUBSCRIPT_IN(space, E, count) \
  constexpr space E &operator[](size_t i) space { return __e[__checked(i, count)]; } \
  constexpr const space E &operator[](size_t i) const space { return __e[__checked(i, count)]; }
#define __SUBSCRIPT(E, count) __SUBSCRIPT_IN(thread, E, count) __SUBSCRIPT_IN(__generic, E, count)

template <class T, size_t N> struct array {
  T __e[N];
  __SUBSCRIPT(T, N)
  constexpr size_t size() const { return N; }
};

template <class T, int C, int R = C> struct matrix {
  typedef vec<T, R> __column;
  __column __e[C];
  __SUBSCRIPT(__column, C)

  matrix() = default;
  explicit constexpr matrix(T diagonal) : __e{} { __EACH(C) if (i < R) __e[i].__v[i] = diagonal; }
  template <class U> explicit constexpr matrix(const matrix<U, C, R> &from) : __e{} {
    __EACH(C) __e[i] = __column(from.__e[i]);
  }
  template <class... A, __IF(sizeof...(A) == C && ((__count<T, A> == R) && ...))>
  constexpr matrix(A... columns) : __e{__column(columns)...} {}
  template <class... A, __IF(sizeof...(A) == C * R && (__is_arithmetic(A) && ...))>
  constexpr matrix(A... components) : __e{} {
    int next = 0;
    ((__e[next / R].__v[next % R] = T(components), next++), ...);
  }

  friend matrix operator+(matrix a, matrix b) { __EACH(C) a.__e[i] += b.__e[i]; return a; }
  friend matrix operator-(matrix a, matrix b) { __EACH(C) a.__e[i] -= b.__e[i]; return a; }
  friend matrix operator*(matrix a, T s) { __EACH(C) a.__e[i] *= s; return a; }
  friend matrix operator*(T s, matrix a) { return a * s; }
  friend __column operator*(matrix m, vec<T, C> v) {
    __column sum = m.__e[0] * v.__v[0];
    __EACH(C - 1) sum += m.__e[i + 1] * v.__v[i + 1];
    return sum;
  }
  friend vec<T, C> operator*(__column v, matrix m) {
    vec<T, C> product{};
    __EACH(C) product.__v[i] = dot(v, m.__e[i]);
    return product;
  }
  template <int K> friend matrix<T, K, R> operator*(matrix a, matrix<T, K, C> b) {
    matrix<T, K, R> product;
    __EACH(K) product.__e[i] = a * b.__e[i];
    return product;
  }
  friend matrix operator+=(matrix &a, matrix b) { return a = a + b; }
  friend matrix operator-=(matrix &a, matrix b) { return a = a - b; }
  template <class B> friend matrix operator*=(matrix &a, B b) { return a = a * b; }
};

#define __MATRIX_NAMES(T, V, C) \
  typedef matrix<T, C, 2> V##x2; typedef matrix<T, C, 3> V##x3; typedef matrix<T, C, 4> V##x4;
__VECTORS(__MATRIX_NAMES, float)
__VECTORS(__MATRIX_NAMES, half)

template <class T, int C, int R> matrix<T, R, C> transpose(matrix<T, C, R> m) {
  matrix<T, R, C> transposed{};
  __EACH(C * R) transposed.__e[i % R].__v[i / R] = m.__e[i / R].__v[i % R];
  return transposed;
}

template <class T, int N> T determinant(matrix<T, N, N> m) {
  if constexpr (N == 2) {
    return m[0][0] * m[1][1] - m[1][0] * m[0][1];
  } else {
    T sum = 0;
    for (int column = 0; column < N; column++) {
      matrix<T, N - 1, N - 1> minor{};
      __EACH(N - 1) for (int row = 1; row < N; row++) minor[i][row - 1] = m[i + (i >= column)][row];
      sum += T(column % 2 ? -1 : 1) * m[column][0] * determinant(minor);
    }
    return sum;
  }
}
} // namespace metal
