@group(1) @binding(2) var<storage, read_write> count: u32;
@compute @workgroup_size(1) fn main() { count += 100; }
