#version 120
#extension GL_EXT_texture_array : enable
#extension GL_ARB_shader_texture_lod : require
uniform sampler1D line;
uniform sampler2D flat_map;
uniform sampler3D volume;
uniform sampler2DArray layers;
uniform sampler2DShadow shadow;
varying vec4 fetched, place;
void main() {
    vec2 uv = gl_FragCoord.xy / 100.0;
    gl_FragData[0] = fetched + texture1D(line, uv.x) + texture3D(volume, vec3(uv, 0.5)) + texture2D(flat_map, uv, 1.5);
    gl_FragData[1] = texture2DProj(flat_map, vec3(uv, 2.0)) + texture2DArray(layers, vec3(uv, 1.0))
        + texture2DGradARB(flat_map, uv, vec2(0.1, 0.0), vec2(0.0, 0.1));
    gl_FragData[3] = shadow2D(shadow, vec3(uv, place.z)) * 2.0 + shadow2DProj(shadow, vec4(uv, place.zw)).g;
}
