#version 120
attribute vec4 position;
uniform sampler2D flat_map;
uniform samplerCube cube;
varying vec4 fetched, place;
void main() {
    gl_Position = place = position;
    fetched = texture2DLod(flat_map, position.xy, 1.0) + texture2D(flat_map, position.zw)
        + textureCubeLod(cube, position.xyz, 2.0) + texture2DProjLod(flat_map, position, 1.0);
}
