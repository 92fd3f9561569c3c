// What the shaders of grass share.

import package::lighting::{lighting, rough_ambient};

struct Meadow {
    corner: vec2f,
    size: vec2f,
    color: vec3f,
    height: f32,
    tip_color: vec3f,
    detail: f32,
    // A tile's side, and its blades near the eye.
    tile: f32,
    blades: f32,
    // The time, from 0 to 1 in 16 seconds.
    turns: f32,
    // Those of a blade in this draw.
    triangles: u32,
    // From the corner to where tiles are counted from, and to the outline's; and the outline's size.
    anchor: vec2f,
    outline_corner: vec2f,
    outline: vec2f,
    // The least corner of the cells in which it is trodden.
    trodden_corner: vec2f,
    trodden_side: f32,
}

@group(1) @binding(0) var<uniform> meadow: Meadow;

// The light of embers. By day it is as bright as it must be to show.
fn glow(heat: f32) -> vec3f {
    let white = max(lighting.sun_on_white.g + rough_ambient(vec3f(0.0, 1.0, 0.0)).g, 0.5 * lighting.pre_exposure);
    return vec3f(0.55, 0.04 + 0.16 * heat, 0.003 + 0.005 * heat) * (heat * white);
}
