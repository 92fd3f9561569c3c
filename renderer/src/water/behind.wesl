// Copies the picture so far for simple water or the sea, with how far along the view each pixel is in alpha.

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
    let away = min(distance_of(textureLoad(depth, at, 0).x), 30000.0);
    // Each driver would round it to FP16 in its own way.
    return vec4f(textureLoad(color, at, 0).rgb, bitcast<f32>((bitcast<u32>(away) + 0x1000u) & 0xffffe000u));
}
