// What the sea's water does to light.

import package::brdf::PI;
import package::hdr::luminance;
import package::lighting::{lighting, repeating, rough_ambient};
import package::sea::sea;
import package::view::view;

struct Brine {
    absorption: vec3f,
    reflection: f32,
    // The share of daylight that deep water sends back.
    scattered: vec3f,
    caustics: f32,
    // The share of a step to go back from the last.
    back: f32,
    reflection_steps: f32,
    // Along each side of a band.
    quads: u32,
    drying: f32,
    // Multiplies the map that it mirrors, if it has its own.
    map_scale: f32,
    caustic_repeats: f32,
    // 1 if what lies behind the near plane is drawn on it.
    overview: f32,
}

@group(1) @binding(0) var<uniform> brine: Brine;
// For each cascade: its slope along x and z, its foam, and the square of that slope.
@group(1) @binding(1) var swell_map: texture_2d<f32>;
@group(1) @binding(2) var chop_map: texture_2d<f32>;
@group(1) @binding(3) var ripple_map: texture_2d<f32>;
// One of those again.
@group(1) @binding(4) var caustic_map: texture_2d<f32>;

const UP: vec3f = vec3f(0.0, 1.0, 0.0);
const INDEX: f32 = 1.333;

fn in_map(rest: vec2f, repeats: f32) -> vec2f {
    return rest * repeats + 0.5 / f32(sea.cells);
}

fn kept_over(metres: f32) -> vec3f {
    return exp(-min(brine.absorption * metres, vec3f(50.0)));
}

fn sunlight() -> vec3f {
    return lighting.lights[0].color * (saturate(lighting.lights[0].toward.y) / PI);
}

// That of deep water, seen from the surface.
fn own_light(sunlit: f32) -> vec3f {
    return brine.scattered * (rough_ambient(UP) + sunlight() * sunlit);
}

// What multiplies the light on something under water: the way down absorbs it, and crests gather the sun as lenses do.
fn sunken_light(position: vec3f) -> vec3f {
    let depth = max(sea.level - position.y, 0.0);
    let down = refract(-lighting.lights[0].toward, UP, 1.0 / INDEX);
    let uv = in_map(position.xz + down.xz * (depth / min(down.y, -0.5)), brine.caustic_repeats);
    // Finer than a few pixels, or than the sun's own blur, they would be noise.
    let finest = max(6.0 * length(view.up) * view.pixel.y * distance(position, view.eye), 0.04 + 0.01 * depth);
    let cells = clamp(finest * brine.caustic_repeats * f32(sea.cells), 1.0, 32.0);
    let level = log2(cells);
    let apart = vec2f(cells, 0.0) / f32(sea.cells);
    let rise = textureSampleLevel(caustic_map, repeating, uv + apart, level).x - textureSampleLevel(caustic_map, repeating, uv - apart, level).x
        + textureSampleLevel(caustic_map, repeating, uv + apart.yx, level).y - textureSampleLevel(caustic_map, repeating, uv - apart.yx, level).y;
    let spread = 1.0 + rise * (0.5 * brine.caustic_repeats / apart.x) * 0.25 * min(2.0 * depth, 4.0);
    let direct = luminance(sunlight()) / (luminance(sunlight() + rough_ambient(UP)) + 1e-9);
    let gain = 0.9 * inverseSqrt(spread * spread + 0.14);
    return kept_over(depth) * max(mix(1.0, gain, brine.caustics * direct * saturate(2.0 * depth) * exp(-0.08 * depth)), 0.0);
}
