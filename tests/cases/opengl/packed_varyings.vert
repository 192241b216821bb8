#version 330
// They need 24 locations if each has its own.
out float v0, v1, v2, v3, v4, v5, v6, v7, v8;
out vec2 v9, v10, v11, v12, v13, v14;
out vec3 v15, v16, v17, v18;
flat out int v19, v20;
flat out float v21;
out mat2 turn;
in vec4 p;
void main() {
    gl_Position = p;
    turn = mat2(p);
    v0 = float(p.xyz * 2.0); v1 = float(p.yzw * 3.0); v2 = float(p.zwx * 4.0);
    v3 = float(p.xyz * 5.0); v4 = float(p.yzw * 6.0); v5 = float(p.zwx * 7.0);
    v6 = float(p.xyz * 8.0); v7 = float(p.yzw * 9.0); v8 = float(p.zwx * 10.0);
    v9 = vec2(p.xyz * 11.0); v10 = vec2(p.yzw * 12.0); v11 = vec2(p.zwx * 13.0);
    v12 = vec2(p.xyz * 14.0); v13 = vec2(p.yzw * 15.0); v14 = vec2(p.zwx * 16.0);
    v15 = vec3(p.xyz * 17.0); v16 = vec3(p.yzw * 18.0); v17 = vec3(p.zwx * 19.0);
    v18 = vec3(p.xyz * 20.0); v19 = int(p.yzw * 21.0); v20 = int(p.zwx * 22.0);
    v21 = float(p.xyz * 23.0);
}
