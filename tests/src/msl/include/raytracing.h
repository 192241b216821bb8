// Intersection queries, declared only.
namespace metal::raytracing {
struct instancing;
struct triangle_data;

enum class intersection_type { none, triangle, bounding_box };
enum class forced_opacity { none, opaque, non_opaque };
enum class triangle_cull_mode { none, front, back };
enum class opacity_cull_mode { none, opaque, non_opaque };
enum class geometry_cull_mode { none, triangle, bounding_box };

struct ray {
  ray(float3 origin, float3 direction, float min_distance, float max_distance);
};

class instance_acceleration_structure {
  ulong resource_id;
};

struct intersection_params {
  void force_opacity(forced_opacity);
  void accept_any_intersection(bool);
  void set_triangle_cull_mode(triangle_cull_mode);
  void set_opacity_cull_mode(opacity_cull_mode);
  void set_geometry_cull_mode(geometry_cull_mode);
};

#define __HIT_PROPERTIES(hit)                                                                                          \
  intersection_type get_##hit##_intersection_type() const;                                                             \
  uint get_##hit##_user_instance_id() const;                                                                           \
  uint get_##hit##_instance_id() const;                                                                                \
  uint get_##hit##_geometry_id() const;                                                                                \
  uint get_##hit##_primitive_id() const;                                                                               \
  float2 get_##hit##_triangle_barycentric_coord() const;                                                               \
  bool is_##hit##_triangle_front_facing() const;                                                                       \
  float3 get_##hit##_ray_origin() const;                                                                               \
  float3 get_##hit##_ray_direction() const;                                                                            \
  float4x3 get_##hit##_object_to_world_transform() const;                                                              \
  float4x3 get_##hit##_world_to_object_transform() const;

template <class... Tags> struct intersection_query {
  intersection_query() = default;
  intersection_query(const intersection_query &) = delete;

  void reset(ray, instance_acceleration_structure, uint mask, intersection_params);
  bool next();
  void abort();
  void commit_triangle_intersection();
  void commit_bounding_box_intersection(float distance);

  float get_ray_min_distance() const;
  float3 get_world_space_ray_origin() const;
  float3 get_world_space_ray_direction() const;
  float get_candidate_triangle_distance() const;
  bool is_candidate_non_opaque_bounding_box() const;
  float get_committed_distance() const;
  __HIT_PROPERTIES(candidate)
  __HIT_PROPERTIES(committed)
};
} // namespace metal::raytracing
