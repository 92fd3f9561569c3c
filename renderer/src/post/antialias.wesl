// Smooths stair steps by blurring along edges. Nothing here is a threshold, so two pictures that nearly agree before
// it still nearly agree after it. The source is premultiplied, so that what is transparent lends no colour.

import package::view::cover;

// A pixel's size, and the same negated.
@group(0) @binding(0) var<uniform> texel: vec4f;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;

const BRIGHTNESS: vec4f = vec4f(0.3, 0.55, 0.15, 0.5);

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) middle: vec2f,
    @location(1) corners: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let middle = cover(corner) * vec2f(0.5, -0.5) + 0.5;
    return Varyings(vec4f(cover(corner), 0.0, 1.0), middle, middle.xyxy - 0.5 * texel);
}

fn tap(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0);
}

fn pair(uvs: vec4f) -> vec4f {
    return tap(uvs.xy) + tap(uvs.zw);
}

@fragment
fn smooth_edges(in: Varyings) -> @location(0) vec4f {
    // Between the means of the four pixels at opposite corners of this one.
    let slants = vec2f(dot(tap(in.corners.zw) - tap(in.corners.xy), BRIGHTNESS), dot(tap(in.corners.zy) - tap(in.corners.xw), BRIGHTNESS));
    let edge = slants.x * vec2f(-1.0, 1.0) + slants.y;
    let contrast = max(abs(edge.x), abs(edge.y));
    let strength = saturate(contrast * 7.0 - 0.21);
    var color = tap(in.middle);
    if strength > 0.0 {
        // One pixel along the edge's main axis.
        let along = edge / contrast;
        let step = along.xyxy * texel;
        // The closer an edge lies to an axis, the longer its steps.
        let far_share = 0.4 - 0.4 * abs(along.x * along.y);
        color = mix(color, 0.5 * mix(pair(in.middle.xyxy + step), pair(in.middle.xyxy + 2.0 * step), far_share), min(strength, 0.7));
    }
    @if(!OPAQUE) color = vec4f(color.rgb / max(color.a, 1e-4), color.a);
    // Rounded here, because drivers round differently.
    return floor(color * 255.0 + 0.5) / 255.0;
}
