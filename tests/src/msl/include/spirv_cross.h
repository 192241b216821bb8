// What only SPIRV-Cross's code needs.

// Its own definition qualifies methods with address spaces that are not keywords here.
template <class T, size_t N> struct __spirv_cross_array {
  T elements[N ? N : 1];
  constexpr thread T &operator[](size_t i) thread { return elements[metal::__checked(i, N)]; }
  constexpr const thread T &operator[](size_t i) const thread { return elements[metal::__checked(i, N)]; }
  constexpr T &operator[](size_t i) __generic { return elements[metal::__checked(i, N)]; }
  constexpr const T &operator[](size_t i) const __generic { return elements[metal::__checked(i, N)]; }
};
