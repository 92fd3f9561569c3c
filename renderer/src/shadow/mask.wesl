// Resolves the fighters' depth map to a mask on the screen, and blurs that along one axis.

import package::lighting::smooth_sampler;
import package::shadow::{DEPTH_SCALE, likeness, shadow_sampler};
import package::view::cover;

struct Masking {
    // From the receivers' clip space to the map.
    clip_to_map: mat4x4f,
    // From a stored normal to the lift that keeps a surface from shadowing itself.
    lift: mat4x4f,
    // The step to a tap, and the same negated.
    step: vec4f,
}

@group(1) @binding(0) var<uniform> masking: Masking;
// The receivers' depths, or the mask so far.
@group(1) @binding(1) var source: texture_2d<f32>;
@group(1) @binding(2) var normals: texture_2d<f32>;
@group(1) @binding(3) var map: texture_depth_2d;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    // The place in the map of the pixel's far end, or its nearer taps.
    @location(1) first: vec4f,
    @location(2) second: vec4f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    let clip = vec4f(cover(corner), 0.0, 1.0);
    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    @if(RESOLVE) return Varyings(clip, uv, masking.clip_to_map * clip, clip);
    @if(!RESOLVE) return Varyings(clip, uv, uv.xyxy + masking.step, uv.xyxy + 2.0 * masking.step);
}

fn tap(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(map, shadow_sampler, uv, saturate(depth));
}

@if(RESOLVE)
@fragment
fn resolve(in: Varyings) -> @location(0) vec4f {
    let depth = max(textureLoad(source, vec2i(in.pixel.xy), 0).x, 1e-7);
    let place = in.first + masking.clip_to_map[2] * depth;
    let at = place.xyz / place.w + (masking.lift * vec4f(textureLoad(normals, vec2i(in.pixel.xy), 0).xyz, 1.0)).xyz;
    let uvs = at.xyxy + masking.step;
    let taps = vec4f(tap(uvs.xy, at.z), tap(uvs.zy, at.z), tap(uvs.xw, at.z), tap(uvs.zw, at.z));
    return vec4f(dot(taps, vec4f(0.25)), depth * DEPTH_SCALE, 0.0, 0.0);
}

fn fetch(uv: vec2f) -> vec2f {
    return textureSampleLevel(source, smooth_sampler, uv, 0.0).xy;
}

// Binomial weights, less those of taps that lie on another surface.
@if(!RESOLVE)
@fragment
fn blur(in: Varyings) -> @location(0) vec4f {
    let own = fetch(in.uv);
    let taps = mat4x2f(fetch(in.first.xy), fetch(in.first.zw), fetch(in.second.xy), fetch(in.second.zw));
    let weights = likeness(vec4f(taps[0].y, taps[1].y, taps[2].y, taps[3].y), own.y) * (vec4f(4.0, 4.0, 1.0, 1.0) / 6.0);
    let sum = own.x + dot(weights, vec4f(taps[0].x, taps[1].x, taps[2].x, taps[3].x));
    return vec4f(sum / (1.0 + dot(weights, vec4f(1.0))), own.y, 0.0, 0.0);
}
