// Turns sums that were made in any order into one layer: their weighted mean colour, as opaque as all of them together.

import package::view::cover;

@group(1) @binding(0) var colors: texture_2d<f32>;
@group(1) @binding(1) var thicknesses: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn settle(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let sum = min(textureLoad(colors, vec2i(pixel.xy), 0), vec4f(60000.0));
    let opacity = 1.0 - exp(-min(textureLoad(thicknesses, vec2i(pixel.xy), 0).x, 30.0));
    return vec4f(min(sum.rgb / max(sum.a, 1e-6), vec3f(30000.0)), 1.0) * opacity;
}
