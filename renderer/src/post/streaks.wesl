// Motion blur. A pixel looks along the fastest motion around it, and takes whatever would sweep over it or be uncovered.

import package::canvas::{color_at, dither, inside};
import package::view::cover;

// What makes half a streak of a motion, the longest that that may be, and a tile's side.
@group(1) @binding(2) var<uniform> shutter: vec4f;
@group(3) @binding(0) var flows: texture_2d<f32>;
@group(3) @binding(1) var fastest: texture_2d<f32>;

const PAIRS: i32 = 8;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// Half the length of a pixel's streak, and its distance.
fn streak_at(pixel: vec2i) -> vec2f {
    let flow = textureLoad(flows, inside(pixel), 0);
    return vec2f(min(length(flow.xy) * shutter.x, shutter.y), flow.z);
}

fn weight_of(own: vec2f, other: vec2f, apart: f32) -> f32 {
    let behind = saturate(0.5 + 50.0 * (other.y - own.y) / own.y);
    return saturate(mix(other.x, own.x, behind) - apart + 0.5);
}

@fragment
fn blur(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let motion = textureLoad(fastest, pixel / i32(shutter.z), 0).xy * shutter.x;
    let reach = min(length(motion), shutter.y);
    let color = color_at(pixel);
    if reach < 0.5 {
        return color;
    }
    let own = streak_at(pixel);
    var sum = vec4f(0.0);
    for (var pair = 0; pair < PAIRS; pair++) {
        let apart = reach * (f32(pair) + dither(pixel)) / f32(PAIRS);
        let step = vec2i(floor(normalize(motion) * apart + 0.5));
        let ends = mat2x2f(streak_at(pixel + step), streak_at(pixel - step));
        let weights = vec2f(weight_of(own, ends[0], apart), weight_of(own, ends[1], apart));
        sum += (color_at(pixel + step) - color) * weights.x + (color_at(pixel - step) - color) * weights.y;
    }
    return max(color + sum / f32(2 * PAIRS), vec4f(0.0));
}
