// Signed distances: negative inside a shape.

fn disc(at: vec2f, radius: f32) -> f32 {
    return length(at) - radius;
}

fn square(at: vec2f, radius: f32) -> f32 {
    return max(abs(at.x), abs(at.y)) - radius;
}
