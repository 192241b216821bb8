#version 330
in float v0, v1, v2, v3, v4, v5, v6, v7, v8;
in vec2 v9, v10, v11, v12, v13, v14;
in vec3 v15, v16, v17, v18;
flat in int v19, v20;
flat in float v21;
in mat2 turn;
out vec4 color;
void main() {
    color = vec4(v0 + v1 * v2, v3 - v4 * v5, v6 + v7 * v8, float(v19 * 3 + v20) + v21);
    color.xy += turn * v9 + v10 * v11 - v12 * v13 + v14;
    color.yzw += v15 * v16 - v17 * v18;
}
