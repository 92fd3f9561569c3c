// Makes one level of the silhouettes, and a copy for the next level to read.

import package::view::cover;

// The step to a tap, and the same negated.
@group(0) @binding(0) var<uniform> step: vec4f;
@group(0) @binding(1) var larger: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) corners: vec4f,
}

struct Levels {
    @location(0) own: vec4f,
    @location(1) copy: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    return Varyings(vec4f(cover(corner), 0.0, 1.0), (cover(corner) * vec2f(0.5, -0.5) + 0.5).xyxy + step);
}

fn tap(uv: vec2f) -> vec2f {
    return textureSampleLevel(larger, smooth_sampler, uv, 0.0).xy;
}

@fragment
fn blur(in: Varyings) -> Levels {
    let rows = vec4f(tap(in.corners.xy), tap(in.corners.zy)) + vec4f(tap(in.corners.xw), tap(in.corners.zw));
    // Rounded here, because drivers round differently. A mean of four bytes is often a tie, which this steers clear of.
    let mean = floor((rows.xy + rows.zw) * (255.0 / 4.0) + 0.47) / 255.0;
    return Levels(mean.xyxy, mean.xyxy);
}
