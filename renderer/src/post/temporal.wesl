// Temporal anti-aliasing. The history is fetched from where each pixel was, and held to the colours around it now.

import package::canvas::color_between;
import package::lighting::smooth_sampler;
import package::shading::strongest;
import package::view::{cover, view};

// The new picture's share, and what multiplies the history's light.
@group(1) @binding(2) var<uniform> blend: vec4f;
@group(3) @binding(0) var flows: texture_2d<f32>;
@group(3) @binding(1) var history: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// Compressed as a tone map would, so that one glint does not outweigh all its neighbours.
fn heft(light: vec4f) -> f32 {
    return 1.0 / (1.0 + 0.25 * strongest(light.rgb));
}

fn tap(at: vec2f) -> vec4f {
    return textureSampleLevel(history, smooth_sampler, at * view.pixel, 0.0);
}

// Catmull and Rom's filter less its corners. A plain one would blur a little more with each frame of motion.
fn recalled(at: vec2f) -> vec4f {
    let base = floor(at - 0.5) + 0.5;
    let t = at - base;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = t * t * (0.5 * t - 0.5);
    let within = 1.0 - before - after;
    let middle = base + t * (0.5 + t * (2.0 - 1.5 * t)) / within;
    let weights = vec4f(before.x, after.x, before.y, after.y) * within.yyxx;
    let taps = mat4x4f(tap(vec2f(base.x - 1.0, middle.y)), tap(vec2f(base.x + 2.0, middle.y)), tap(vec2f(middle.x, base.y - 1.0)), tap(vec2f(middle.x, base.y + 2.0)));
    return max(taps * weights + tap(middle) * (within.x * within.y), vec4f(0.0)) / (dot(weights, vec4f(1.0)) + within.x * within.y);
}

@fragment
fn accumulate(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let own = color_between(at.xy * view.pixel);
    var least = own;
    var most = own;
    let flow = textureSampleLevel(flows, smooth_sampler, at.xy * view.pixel, 0.0).xy;
    for (var index = 0; index < 4; index++) {
        let corner = vec2f(f32(index & 1), f32(index >> 1u)) * 2.0 - 1.0;
        let color = color_between((at.xy + 0.5 * vec2f(corner.x + corner.y, corner.x - corner.y)) * view.pixel);
        least = min(least, color);
        most = max(most, color);
    }
    let was = at.xy + flow;
    let kept = clamp(recalled(was) * vec4f(vec3f(blend.y), 1.0), least, most);
    let left = 1.0 - saturate(0.5 + min(min(was.x, was.y), min(view.size.x - was.x, view.size.y - was.y)));
    // A history that is read between its pixels blurs, and so must last less long.
    let between = fract(flow) * (1.0 - fract(flow));
    let fresh = max(max(blend.x, left), min(max(0.05 * length(flow), max(between.x, between.y)), 0.25));
    return mix(kept, own, fresh * heft(own) / mix(heft(kept), heft(own), fresh));
}
