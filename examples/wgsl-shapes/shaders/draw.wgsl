#import lib::distance

const WIDTH = 48u;
const HEIGHT = 24u;
const RADIUS = 0.75;
const WALL = 0.25;

@group(0) @binding(0) var<storage, read_write> covered: array<u32>;

fn is_covered(at: vec2f) -> bool {
#if SHAPE == SHAPE_DISC
    let outside = disc(at, RADIUS);
#else
    let outside = square(at, RADIUS);
#endif
#if HOLLOW
    return -WALL < outside && outside < 0;
#else
    return outside < 0;
#endif
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = (vec2f(id.xy) + 0.5) / vec2f(vec2(WIDTH, HEIGHT)) * 2 - 1;
    covered[id.y * WIDTH + id.x] = u32(is_covered(at));
}
