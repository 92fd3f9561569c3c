// Lays dust and smoke, which were drawn at half size, over the picture.

import package::view::{cover, distance_of};

@group(1) @binding(0) var veil: texture_2d<f32>;
@group(1) @binding(1) var depths: texture_2d<f32>;

// Distances that differ by less than this share count as one surface.
const SAME: f32 = 0.03;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn distance_at(pixel: vec2i) -> f32 {
    return min(distance_of(textureLoad(depths, pixel, 0).x), 1e4);
}

// The filter leans toward the texels that lie before the same surface as this pixel, so that no outline gets a halo.
@fragment
fn lay(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2i(textureDimensions(veil));
    let at = 0.5 * pixel.xy - 0.5;
    let low = max(vec2i(floor(at)), vec2i(0));
    let high = min(low + 1, size - 1);
    let own = distance_at(vec2i(pixel.xy));
    let theirs = vec4f(distance_at(2 * low), distance_at(2 * vec2i(high.x, low.y)), distance_at(2 * vec2i(low.x, high.y)), distance_at(2 * high));
    let far = saturate(at - vec2f(low));
    let near = 1.0 - far;
    let weights = vec4f(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y) / (SAME + abs(theirs - own) / (abs(own) + 1e-3));
    let texels = mat4x4f(textureLoad(veil, low, 0), textureLoad(veil, vec2i(high.x, low.y), 0), textureLoad(veil, vec2i(low.x, high.y), 0), textureLoad(veil, high, 0));
    return texels * (weights / dot(weights, vec4f(1.0)));
}
