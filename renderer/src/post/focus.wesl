// Depth of field at half the size. A texel gathers those whose circles of confusion cover it, each as faint as it is wide.

import package::canvas::{ahead_at, color_at, color_between, dither, on_disc};
import package::sparse::{sampled, texel_size};
import package::view::{cover, view};

// The focus, the radius in pixels at infinity, the largest radius, and a tile's side.
@group(1) @binding(2) var<uniform> lens: vec4f;
// The colours with their circles, then the blurred ones with their weights.
@group(3) @binding(0) var first: texture_2d<f32>;
// The near circles with the picture's alpha, then how far near things have spread, with the blurred alpha and its weight.
@group(3) @binding(1) var second: texture_2d<f32>;
// The widest near circle around each tile.
@group(3) @binding(2) var tiles: texture_2d<f32>;

// Each is filtered, and so stands for four texels.
const MOST_TAPS: f32 = 32.0;
// The cosine and sine of the golden angle.
const TURN: vec2f = vec2f(-0.7373689, 0.6754903);

struct Pair {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// In pixels; negative before the focus.
fn circle_at(pixel: vec2i) -> f32 {
    return clamp(lens.y * (1.0 - lens.x / max(ahead_at(pixel), 1e-6)), -lens.z, lens.z);
}

@if(CIRCLES)
@fragment
fn measure(@builtin(position) at: vec4f) -> Pair {
    let pixel = 2 * vec2i(at.xy);
    let nearest = min(min(circle_at(pixel), circle_at(pixel + 1)), min(circle_at(pixel + vec2i(1, 0)), circle_at(pixel + vec2i(0, 1))));
    let color = color_between(2.0 * at.xy * view.pixel);
    return Pair(vec4f(color.rgb, nearest), vec4f(max(-nearest, 0.0), 0.0, 0.0, color.a));
}

fn light_at(uv: vec2f, texel: vec4f) -> vec4f {
    @if(OPAQUE) return vec4f(texel.rgb, 1.0);
    @if(!OPAQUE) return vec4f(texel.rgb, sampled(second, uv).a);
}

fn blurredness(circle: f32, spread: f32) -> f32 {
    return max(smoothstep(0.5, 2.0, abs(circle)), saturate(5.0 * spread));
}

// What is sharp weighs next to nothing, or it would glow into the blur behind it.
fn weighed(color: vec4f, circle: f32, spread: f32) -> Pair {
    let weight = 0.01 + 0.99 * blurredness(circle, spread);
    return Pair(vec4f(color.rgb, 1.0) * weight, vec4f(spread, color.a * weight, weight, 0.0));
}

@if(GATHER)
@fragment
fn gather(@builtin(position) at: vec4f) -> Pair {
    let size = texel_size(first);
    let middle = sampled(first, at.xy * size);
    let own = middle.w;
    let reach = max(abs(own), textureLoad(tiles, vec2i(at.xy / lens.w), 0).x);
    let color = light_at(at.xy * size, middle);
    if reach < 0.5 {
        return weighed(color, own, 0.0);
    }
    let taps = clamp(ceil(2.5 * reach), 6.0, MOST_TAPS);
    var way = normalize(on_disc(floor(16.0 * dither(vec2i(at.xy))), 1.0));
    // What is as far as the texel or further, and what lies before it.
    var sums = mat2x4f(color * 1e-3, vec4f(0.0));
    var weights = vec2f(1e-3, 0.0);
    let area = reach * reach / taps;
    for (var tap = 0.5; tap < MOST_TAPS && tap < taps; tap += 1.0) {
        let apart = sqrt(tap * area);
        let uv = (at.xy + way * (0.5 * apart)) * size;
        let other = sampled(first, uv);
        let is_before = saturate(0.5 * (own - other.w) - 0.5);
        // What lies behind a near thing shows through its blurred edge, so it reaches as far as that does.
        let radius = max(min(abs(other.w), abs(own) + 1.0 + 1e3 * is_before), max(-own, 0.5));
        let weight = vec2f(1.0 - is_before, is_before) * (saturate(radius - apart + 0.5) * area / (radius * radius));
        let light = light_at(uv, other);
        sums[0] += light * weight.x;
        sums[1] += light * weight.y;
        weights += weight;
        way = way.x * TURN + way.y * vec2f(-TURN.y, TURN.x);
    }
    let spread = saturate(weights.y);
    return weighed(mix(sums[0] / weights.x, sums[1] / (weights.y + 1e-9), spread), own, spread);
}

@if(COMPOSE)
@fragment
fn compose(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let circle = abs(circle_at(pixel));
    let size = 0.5 * texel_size(first);
    let rest = sampled(second, at.xy * size);
    // Four taps fill the gaps between those that were gathered.
    let aside = vec2f(1.0, -1.0) * clamp(0.2 * circle, 0.3, 1.5);
    var blurred = vec4f(0.0);
    for (var index = 0; index < 4; index++) {
        blurred += sampled(first, (at.xy + vec2f(aside[index & 1], aside[index >> 1u])) * size);
    }
    return mix(color_at(pixel), vec4f(blurred.rgb / blurred.a, saturate(rest.y / rest.z)), blurredness(circle, rest.x));
}
