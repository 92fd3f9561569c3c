// Depth of field at half the size. A texel gathers those whose circles of confusion cover it, each as faint as it is wide.

import package::canvas::{ahead_at, color_at, color_between, dither, on_disc};
import package::lighting::smooth_sampler;
import package::view::{cover, view};

// The focus, the radius in pixels at infinity, the largest radius, and a tile's side.
@group(1) @binding(2) var<uniform> lens: vec4f;
// The circles and the widest near one around each tile; or the blurred picture and how far near things have spread over it.
@group(3) @binding(0) var first: texture_2d<f32>;
@group(3) @binding(1) var second: texture_2d<f32>;

const TAPS: i32 = 64;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// In pixels; negative before the focus.
fn circle_at(pixel: vec2i) -> f32 {
    return clamp(lens.y * (1.0 - lens.x / max(ahead_at(pixel), 1e-6)), -lens.z, lens.z);
}

// Red is the radius if it is near, for the tiles. Blue is the radius with its sign.
@if(CIRCLES)
@fragment
fn measure(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = 2 * vec2i(at.xy);
    let nearest = min(min(circle_at(pixel), circle_at(pixel + 1)), min(circle_at(pixel + vec2i(1, 0)), circle_at(pixel + vec2i(0, 1))));
    return vec4f(max(-nearest, 0.0), 0.0, nearest, 0.0);
}

struct Gathered {
    @location(0) color: vec4f,
    @location(1) spread: vec4f,
}

@if(GATHER)
@fragment
fn gather(@builtin(position) at: vec4f) -> Gathered {
    let texel = vec2i(at.xy);
    let own = textureLoad(first, texel, 0).z;
    let reach = max(abs(own), textureLoad(second, texel / i32(lens.w), 0).x);
    let color = color_between(2.0 * at.xy * view.pixel);
    if reach < 0.5 {
        return Gathered(color, vec4f(0.0));
    }
    let turn = on_disc(floor(16.0 * dither(texel)), 1.0);
    let way = turn / length(turn);
    // What is as far as the texel or further, and what lies before it.
    var sums = mat2x4f(color * 1e-3, vec4f(0.0));
    var weights = vec2f(1e-3, 0.0);
    for (var tap = 0; tap < TAPS; tap++) {
        let offset = mat2x2f(way, vec2f(-way.y, way.x)) * on_disc(f32(tap), f32(TAPS)) * reach;
        let other = clamp(vec2i(floor(at.xy + 0.5 * offset)), vec2i(0), (vec2i(view.size) - 1) / 2);
        let circle = textureLoad(first, other, 0).z;
        let is_before = saturate(0.5 * (own - circle) - 0.5);
        let radii = max(vec2f(min(abs(circle), abs(own) + 1.0), abs(circle)), vec2f(0.5));
        let weight = vec2f(1.0 - is_before, is_before) * saturate(radii - length(offset) + 0.5) * (reach * reach / (radii * radii * f32(TAPS)));
        let light = color_between((2.0 * vec2f(other) + 1.0) * view.pixel);
        sums[0] += light * weight.x;
        sums[1] += light * weight.y;
        weights += weight;
    }
    let spread = saturate(weights.y);
    return Gathered(mix(sums[0] / weights.x, sums[1] / (weights.y + 1e-9), spread), vec4f(spread));
}

@if(COMPOSE)
@fragment
fn compose(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let circle = abs(circle_at(pixel));
    let size = 2.0 * vec2f(textureDimensions(first));
    // Four taps fill the gaps between those that were gathered.
    let aside = vec2f(1.0, -1.0) * clamp(0.2 * circle, 0.3, 1.5);
    var blurred = vec4f(0.0);
    var spread = 0.0;
    for (var index = 0; index < 4; index++) {
        let uv = (at.xy + vec2f(aside[index & 1], aside[index >> 1u])) / size;
        blurred += 0.25 * textureSampleLevel(first, smooth_sampler, uv, 0.0);
        spread += 0.25 * textureSampleLevel(second, smooth_sampler, uv, 0.0).x;
    }
    return mix(color_at(pixel), blurred, max(smoothstep(0.5, 2.0, circle), saturate(5.0 * spread)));
}
