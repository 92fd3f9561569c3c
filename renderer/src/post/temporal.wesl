// Temporal anti-aliasing. The history is fetched from where each pixel was, and held to the colours around it now.

import package::canvas::{color_at, inside};
import package::hdr::storable;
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

// Brightness and two hues, compressed as a tone map would, so that one glint does not outweigh all its neighbours.
fn squeezed(light: vec4f) -> vec4f {
    let own = light.rgb / (1.0 + 0.25 * strongest(light.rgb));
    return vec4f(own * mat3x3f(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25), light.a);
}

fn expanded(color: vec4f) -> vec4f {
    let own = color.xyz * mat3x3f(1.0, 1.0, -1.0, 1.0, 0.0, 1.0, 1.0, -1.0, -1.0);
    return vec4f(storable(own / max(1.0 - 0.25 * strongest(own), 1e-4)), saturate(color.a));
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
    let pixel = vec2i(at.xy);
    let own = squeezed(color_at(pixel));
    var least = own;
    var most = own;
    // An edge goes with the nearer of its two sides.
    var flow = textureLoad(flows, pixel, 0).xyz;
    for (var index = 0; index < 8; index++) {
        let other = inside(pixel + vec2i((index + index / 4) % 3, (index + index / 4) / 3) - 1);
        let color = squeezed(color_at(other));
        least = min(least, color);
        most = max(most, color);
        let moved = textureLoad(flows, other, 0).xyz;
        flow = select(flow, moved, moved.z < 0.99 * flow.z);
    }
    let was = at.xy + flow.xy;
    let kept = clamp(squeezed(min(recalled(was) * vec4f(vec3f(blend.y), 1.0), vec4f(30000.0))), least, most);
    let left = 1.0 - saturate(0.5 + min(min(was.x, was.y), min(view.size.x - was.x, view.size.y - was.y)));
    return expanded(mix(kept, own, max(max(blend.x, left), min(0.05 * length(flow.xy), 0.25))));
}
