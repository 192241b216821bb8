// Intersection queries. Each meets two candidates, and each property is a smooth function of its name,
// of the ray and of all that has been done to the query.
namespace metal::raytracing {
struct instancing;
struct triangle_data;

enum class intersection_type { none, triangle, bounding_box };
enum class forced_opacity { none, opaque, non_opaque };
enum class triangle_cull_mode { none, front, back };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class geometry_cull_mode { none, triangle, bounding_box };

struct ray {
  float3 origin, direction;
  float min_distance, max_distance;
  ray(float3 origin, float3 direction, float min_distance, float max_distance)
      : origin(origin), direction(direction), min_distance(min_distance), max_distance(max_distance) {}
};

template <class... Tags> struct acceleration_structure { ulong __id; };
typedef acceleration_structure<instancing> instance_acceleration_structure;

struct intersection_params {
  int __settings[5] = {};
  void force_opacity(forced_opacity value) { __settings[0] = int(value); }
  void accept_any_intersection(bool value) { __settings[1] = value; }
  void set_triangle_cull_mode(triangle_cull_mode value) { __settings[2] = int(value); }
  void set_opacity_cull_mode(opacity_cull_mode value) { __settings[3] = int(value); }
  void set_geometry_cull_mode(geometry_cull_mode value) { __settings[4] = int(value); }
};

#define __RAY_PROPERTY(R, f, expression) R f() const { ulong name = __seed_of_name(#f); return expression; }
#define __HIT_PROPERTIES(hit) \
  __RAY_PROPERTY(uint, get_##hit##_user_instance_id, 4 * __number(name)) \
  __RAY_PROPERTY(uint, get_##hit##_instance_id, 4 * __number(name)) \
  __RAY_PROPERTY(uint, get_##hit##_geometry_id, 4 * __number(name)) \
  __RAY_PROPERTY(uint, get_##hit##_primitive_id, 4 * __number(name)) \
  __RAY_PROPERTY(float2, get_##hit##_triangle_barycentric_coord, __vector(name).xy) \
  __RAY_PROPERTY(bool, is_##hit##_triangle_front_facing, __number(name) < 0.5f) \
  __RAY_PROPERTY(float3, get_##hit##_ray_origin, __vector(name)) \
  __RAY_PROPERTY(float3, get_##hit##_ray_direction, __vector(name)) \
  __RAY_PROPERTY(float4x3, get_##hit##_object_to_world_transform, __transform(name)) \
  __RAY_PROPERTY(float4x3, get_##hit##_world_to_object_transform, __transform(name))

template <class... Tags> struct intersection_query {
  // The ray, and the distance that was last committed.
  float __arguments[9];
  ulong __history;
  int __candidates_left;

  intersection_query() = default;
  intersection_query(const intersection_query &) = delete;

  float __number(ulong name) const {
    float arguments[9];
    __EACH(9) arguments[i] = __arguments[i];
    return __msl_smooth(__seed(name, __history), arguments, 9);
  }
  float3 __vector(ulong name) const { return float3(__number(name), __number(name + 1), __number(name + 2)); }
  float4x3 __transform(ulong name) const {
    return float4x3(__vector(name), __vector(name + 3), __vector(name + 6), __vector(name + 9));
  }

  void reset(ray r, instance_acceleration_structure structure, intersection_params params) { reset(r, structure, ~0u, params); }
  void reset(ray r, instance_acceleration_structure structure, uint mask, intersection_params params) {
    __EACH(3) __arguments[i] = r.origin[i], __arguments[3 + i] = r.direction[i];
    __arguments[6] = r.min_distance, __arguments[7] = r.max_distance, __arguments[8] = 0;
    // A Vulkan instance has eight bits of mask.
    __history = __seed(structure.__id, mask == ~0u ? 255 : mask);
    __EACH(5) __history = __seed(__history, params.__settings[i]);
    __candidates_left = 2;
  }
  bool next() { __history = __seed(__history, 1); return __candidates_left-- > 0; }
  void abort() { __candidates_left = 0; }
  void commit_triangle_intersection() { __history = __seed(__history, 2); }
  void commit_bounding_box_intersection(float distance) { __arguments[8] = distance; }

  __RAY_PROPERTY(float, get_ray_min_distance, __number(name))
  __RAY_PROPERTY(float3, get_world_space_ray_origin, __vector(name))
  __RAY_PROPERTY(float3, get_world_space_ray_direction, __vector(name))
  __RAY_PROPERTY(intersection_type, get_candidate_intersection_type, intersection_type(int(1 + 2 * __number(name))))
  __RAY_PROPERTY(intersection_type, get_committed_intersection_type, intersection_type(int(3 * __number(name))))
  __RAY_PROPERTY(float, get_candidate_triangle_distance, __number(name))
  __RAY_PROPERTY(bool, is_candidate_non_opaque_bounding_box, __number(name) < 0.5f)
  __RAY_PROPERTY(float, get_committed_distance, __number(name))
  __HIT_PROPERTIES(candidate)
  __HIT_PROPERTIES(committed)
};
} // namespace metal::raytracing
