// Inputs of each kind of interpolation, read plainly and at chosen points.
#version 450
layout(location=0) in vec4 smooth_;
layout(location=1) noperspective centroid in vec2 linear;
layout(location=2) sample in vec3 per_sample;
layout(location=3) flat in int chosen;
layout(location=4) in vec2 pair[2];
layout(location=0) out vec4 color[6];
vec4 at_sample(int index) { return interpolateAtSample(smooth_, index) + 2.0 * smooth_; }
void main() {
    color[0] = interpolateAtCentroid(smooth_);
    color[1] = at_sample(chosen);
    color[2] = vec4(interpolateAtOffset(linear, vec2(-0.5, 0.25)), linear);
    color[3] = vec4(per_sample, interpolateAtCentroid(per_sample).y);
    color[4] = vec4(interpolateAtOffset(pair[1], smooth_.xy), pair[0]);
    color[5] = vec4(interpolateAtOffset(smooth_.z, vec2(0.0)));
}
// differs from SPIRV-Cross: no offset is the pixel's centre, as in Vulkan, and an offset stays within Metal's range.
//   - interpolate_at_offset($ + 0.4375)
//   + interpolate_at_offset(min(max(float2($), float2(-0.5)), float2(0.4375)) + 0.5)
