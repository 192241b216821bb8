#import total

@group(0) @binding(1) var counts: texture_storage_2d<r32uint, atomic>;

@compute @workgroup_size(4)
fn main() {
    textureAtomicAdd(counts, vec2(0), 5u);
    textureBarrier();
    total.sum = textureLoad(counts, vec2(0)).x;
}
