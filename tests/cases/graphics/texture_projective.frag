// Projective sampling, with the divisor third or fourth.
#version 450
layout(set=0, binding=0) uniform sampler2D t;
layout(set=0, binding=1) uniform sampler3D v;
layout(set=0, binding=2) uniform sampler1D line;
layout(location=0) in vec4 q;
layout(location=0) out vec4 color[7];
void main() {
    color[0] = textureProj(t, q.xyw);
    color[1] = textureProjLod(t, q, 1.0);
    color[2] = textureProjOffset(t, q, ivec2(2, -1));
    color[3] = textureProjGrad(t, q, vec2(0.1, 0.0), vec2(0.0, 0.05));
    color[4] = textureProj(v, q);
    color[5] = textureProj(line, q.xw);
    color[6] = textureProj(line, q, 1.0);
}
// differs from SPIRV-Cross: the projection leaves a one-dimensional texture's row in its middle.
//   - float2(in.q.xw.x, 0.5) / in.q.xw.y
//   + float2(in.q.x / in.q.w, 0.5)
//   - , 0.5) / $.y, bias
//   + , 0.5 * $.y) / $.y, bias
