// Ground fog as four level layers. A vertex reads the map where its ray crosses each; a pixel adds up as much of each as
// lies before the scene. So fog thins to nothing toward a surface, and no edge shows where the two meet.

import package::lighting::{lighting, rough_ambient};
import package::view::{distance_of, point_at, view};

struct Bank {
    // The middle of the ground under the map, and the fog's height.
    ground: vec3f,
    height: f32,
    color: vec3f,
    // At the ground, per metre, in stops.
    density: f32,
    quads: vec2u,
    side: f32,
    // The highest row of the picture that can have fog, from 0 at the top to 1.
    top: f32,
}

@group(1) @binding(0) var<uniform> bank: Bank;
@group(1) @binding(1) var depths: texture_2d<f32>;

// In heights of the fog. The top layer is a faint veil, so that distant fog does not end in a line.
const FLOORS: vec4f = vec4f(0.0, 0.25, 0.55, 1.0);
const THICKNESSES: vec4f = vec4f(0.25, 0.3, 0.45, 1.0);
// The share of the map's density that each layer takes, and how thick a bank must be to reach it.
const SHARES: vec4f = vec4f(1.0, 0.6, 0.25, 0.02);
const THRESHOLDS: vec4f = vec4f(0.0, 0.35, 0.7, 0.0);
// In sides of the map.
const FARTHEST: f32 = 8.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    // What each layer stops of a ray for each metre of view, times its thickness.
    @location(0) densities: vec4f,
    // In heights of the fog: the ray's height at the eye, and its rise for each metre of view.
    @location(1) climb: vec2f,
    @location(2) light: vec3f,
}

fn map_at(place: vec2f) -> f32 {
    let offset = (place - bank.ground.xz) / bank.side;
    // It repeats in mirror image, until its banks are too far away for the grid to show.
    let at = abs(fract(0.5 * offset - 0.25) * 2.0 - 1.0) * vec2f(corners_size()) - 0.5;
    let corners = corners_load(vec2i(floor(at)));
    let rows = mix(corners.xz, corners.yw, fract(at.x));
    return mix(1.0, mix(rows.x, rows.y, fract(at.y)), smoothstep(0.0, 1.0, saturate(2.0 - length(offset))));
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let across = vec2f(vec2u(index % (bank.quads.x + 1u), index / (bank.quads.x + 1u))) / vec2f(bank.quads);
    let uv = vec2f(across.x, mix(bank.top, 1.0, across.y));
    let origin = point_at(uv, 0.0);
    let ray = point_at(uv, 1.0) - origin;
    let climb = vec2f(origin.y - bank.ground.y, ray.y) / bank.height;

    // Each layer is read half way along its stretch of the ray, or soon after the ray enters a long one. A ray that leaves a
    // layer is taken to meet it, so that nothing jumps at the horizon.
    let gaps = max(max(FLOORS - climb.x, climb.x - FLOORS - THICKNESSES), vec4f(0.0));
    let run = 1.0 / max(abs(climb.y), 1e-3);
    let distances = gaps * run + min(0.5 * THICKNESSES * run, vec4f(0.15 * bank.side));
    let read = vec4f(map_at(origin.xz + ray.xz * distances.x), map_at(origin.xz + ray.xz * distances.y), map_at(origin.xz + ray.xz * distances.z), map_at(origin.xz + ray.xz * distances.w));
    let densities = max(read - THRESHOLDS, vec4f(0.0)) * SHARES;

    // Thick banks also stand taller.
    let stature = 0.7 + 0.3 * min(0.5 * (read.y + read.z), 2.0);

    // Droplets scatter the sun forward, and the tops of banks get the most of it.
    let sunward = 0.5 + 0.5 * dot(normalize(ray), lighting.lights[0].toward);
    let sun = lighting.sun_on_white * (0.2 + 0.6 * sunward * sunward * sunward) * (0.7 + 0.3 * saturate(densities.z * 4.0));
    let light = bank.color * (rough_ambient(vec3f(0.0, 0.6, 0.0)) + sun);
    return Varyings(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), densities * THICKNESSES * (bank.density * length(ray)), climb / stature, min(light, vec3f(30000.0)));
}

// The share of each that lies below a height.
fn within_layers(height: f32) -> vec4f {
    return saturate(height * (1.0 / THICKNESSES) - FLOORS / THICKNESSES);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let distance = min(distance_of(textureLoad(depths, vec2i(in.clip.xy), 0).x), FARTHEST * bank.side);
    // A level ray is taken to fall a little, so that its path through a layer is not 0 over 0.
    let rise = select(in.climb.y, -2e-3, abs(in.climb.y) < 2e-3);
    let crossed = within_layers(in.climb.x + rise * distance) - within_layers(in.climb.x);
    let cover = 1.0 - exp2(-dot(crossed, in.densities) / rise);
    return vec4f(in.light, 1.0) * cover;
}
