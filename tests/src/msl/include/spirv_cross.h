// What only SPIRV-Cross's code needs.

// Its own definition qualifies methods with address spaces that are not keywords here.
template <class T, size_t N> struct __spirv_cross_array {
  T elements[N ? N : 1];
  constexpr thread T &operator[](size_t i) thread { return elements[metal::__checked(i, N)]; }
  constexpr const thread T &operator[](size_t i) const thread { return elements[metal::__checked(i, N)]; }
  constexpr T &operator[](size_t i) __generic { return elements[metal::__checked(i, N)]; }
  constexpr const T &operator[](size_t i) const __generic { return elements[metal::__checked(i, N)]; }
};

// It makes a texture's atomics on a buffer that shares the texture's memory. Here that buffer starts at address 0.
template <class Point, class T, metal::access A>
ulong __spirv_cross_texel_index(Point point, metal::texture2d<T, A> texture) {
  return ulong(metal::__atomic_texel<T>(metal::__address_of(texture.__id, uint3(uint2(point), 0), 0, 0, 0))) / sizeof(T);
}

namespace metal {
template <class T> struct is_integral { enum { value = __is_integral(T) }; };
template <class T, int N> struct is_integral<vec<T, N>> : is_integral<T> {};
} // namespace metal
