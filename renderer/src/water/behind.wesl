// Copies the picture so far for simple water, with how far along the view each pixel is in alpha.

import package::view::{cover, distance_of};

@group(1) @binding(0) var color: texture_2d<f32>;
@group(1) @binding(1) var depth: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    return vec4f(textureLoad(color, at, 0).rgb, min(distance_of(textureLoad(depth, at, 0).x), 30000.0));
}
