// Each kernel has immediates of its own.
struct Step { by: u32 }
var<immediate> step: Step;
var<immediate> factors: vec2u;
@group(0) @binding(0) var<storage, read_write> total: u32;

@compute @workgroup_size(1) fn add() { total += step.by; }
@compute @workgroup_size(1) fn scale() { total *= factors.x * factors.y; }
