#version 450
out vec4 color;
void main() {
    float area = gl_FragCoord.x * gl_FragCoord.y;
    color = vec4(dFdyFine(area), dFdxFine(area), dFdyCoarse(gl_FragCoord.y), fwidthFine(area));
}
