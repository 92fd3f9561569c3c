// The glow that shows where a light is.

import package::brdf::PI;
import package::hdr::storable;
import package::view::view;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) light: vec3f,
}

// A glow is drawn out to so many radii.
const REACH: f32 = 3.0;

@vertex
fn place(@builtin(vertex_index) corner: u32, @location(0) sphere: vec4f, @location(1) color: vec4f) -> Varyings {
    let offset = vec2f(f32((0x32u >> corner) & 1u), f32((0x2cu >> corner) & 1u)) * (2.0 * REACH) - REACH;
    // One that is smaller than a pixel would flicker, so it is spread out, and keeps its light.
    let pixel = 2.0 * length(view.up) * view.pixel.y * mix(1.0, dot(sphere.xyz - view.eye, view.forward), view.perspective);
    let radius = max(sphere.w, 0.9 * pixel);
    let position = sphere.xyz + (normalize(view.right) * offset.x + normalize(view.up) * offset.y - view.forward) * radius;
    return Varyings(view.world_to_clip * vec4f(position, 1.0), offset, color.rgb / (PI * radius * radius));
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return vec4f(storable(in.light * max(exp(-dot(in.offset, in.offset)) - exp(-REACH * REACH), 0.0)), 0.0);
}
