// Keeps the longest vector of some texels.

import package::canvas::per_pixel;
import package::view::cover;

struct Span {
    stride: vec2i,
    first: vec2i,
    count: vec2i,
}

@group(1) @binding(2) var<uniform> span: Span;
@group(3) @binding(0) var vectors: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn keep_longest(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let first = vec2i(at.xy) * span.stride + span.first;
    let last = vec2i(textureDimensions(vectors)) - 1;
    let count = i32(per_pixel(f32(span.count.x * span.count.y), vec2i(at.xy)));
    var longest = vec2f(0.0);
    for (var index = 0; index < count; index++) {
        let own = textureLoad(vectors, clamp(first + vec2i(index % span.count.x, index / span.count.x), vec2i(0), last), 0).xy;
        longest = select(longest, own, dot(own, own) > dot(longest, longest));
    }
    return vec4f(longest, 0.0, 0.0);
}
