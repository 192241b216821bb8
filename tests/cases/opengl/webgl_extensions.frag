#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_frag_depth : require
#extension GL_EXT_draw_buffers : require
#extension GL_NOT_an_extension : enable
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
#error high precision is there
#endif
varying vec2 uv;
void main() {
#if defined(GL_ES) && defined(GL_OES_standard_derivatives) && __VERSION__ == 100
    const int SLOPES = 1;
    gl_FragData[0] = vec4(uv, uv);
    gl_FragData[SLOPES] = vec4(dFdx(gl_FragCoord.xy), dFdy(gl_FragCoord.xy));
#endif
    gl_FragDepthEXT = uv.x;
}
