#version 330 core
struct Maps { sampler2D albedo, normals; };
struct Material { vec3 tint; Maps maps; samplerCube sky; float gloss; };
struct Light { sampler2DShadow shadow; vec3 color; sampler2D cookies[2]; };
uniform Material material;
uniform Light lights[2];
uniform Maps detail;
uniform float material_sky;
in vec3 place;
out vec4 color;

vec4 blend(Maps, float);
vec4 shade(in Material material, Light light) {
    vec4 sum = blend(material.maps, material.gloss) * texture(material.sky, place);
    sum.rgb += material.tint * light.color * texture(light.shadow, place);
    {
        vec2 material = place.yx;
        sum += texture(light.cookies[1], material.xy);
    }
    return sum + material.gloss;
}
vec4 second(Light all[2]) { return texture(all[1].cookies[0], place.xy) * all[0].color.x; }
vec4 blend(Maps maps, float amount) {
    return mix(texture(maps.albedo, place.xy), texture(maps.normals, place.zy), amount);
}
void main() {
    color = shade(material, lights[0]) + shade(material, lights[1]) + blend(detail, material_sky) + second(lights);
    color += float(lights.length() + lights[0].cookies.length()) * texture(material.maps.albedo, place.xz);
}
