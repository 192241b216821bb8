#version 150
in vec2 place;
out vec4 color;
out vec4 slopes;
vec2 pixel(vec4 coord) { return coord.xy; }
void main() {
    int axis = gl_FrontFacing ? 1 : 0;
    color = vec4(pixel(gl_FragCoord), gl_FragCoord[axis], float(gl_FrontFacing));
    slopes = vec4(dFdy(gl_FragCoord.y), dFdx(gl_FragCoord.x), dFdy(place.y * gl_FragCoord.w), fwidth(gl_FragCoord.y));
}
