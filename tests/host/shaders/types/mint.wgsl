struct Probe { place: vec3f, size: vec2u }
@group(0) @binding(0) var<storage, read_write> probe: Probe;
@compute @workgroup_size(1) fn main() { probe.size.y = u32(probe.place.z); }
