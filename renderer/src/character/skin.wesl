// Blush and sweat. Cells of the texture coordinates place the beads, but each is shaped in metres, so it is round on any unwrapping.

import package::lighting::repeating;
import package::look::Look;
import package::persona::persona;
import package::view::unit;

@group(2) @binding(22) var blush_mask: texture_2d<f32>;
@group(2) @binding(23) var sweat_mask: texture_2d<f32>;

const SHEEN_ROUGHNESS: f32 = 0.3;
const WATER_ROUGHNESS: f32 = 0.1;
// A cell's side in the radii of its bead: for those that stay, and for those that run.
const CELLS: vec2f = vec2f(5.5, 24.0);

// Water at a point: the slope of its surface in the world, and how much of the pixel it covers.
alias Water = vec4f;

fn spot(face: vec3f, middle: vec3f, radii: vec3f) -> f32 {
    let away = (face - middle) / radii;
    let near = saturate(1.0 - dot(away, away));
    return near * near;
}

// Ears, cheeks and nose, for a skin that has no painted mask.
fn face_spots(face: vec3f) -> vec3f {
    let half = vec3f(abs(face.x), face.yz);
    let ears = smoothstep(0.8, 0.93, half.x) * saturate(2.0 * spot(half, vec3f(1.0, 0.25, -1.3), vec3f(1.0, 0.75, 0.6)));
    return vec3f(ears, spot(half, vec3f(0.5, 0.05, -0.35), vec3f(0.55, 0.4, 0.7)), spot(half, vec3f(0.0, 0.08, -0.05), vec3f(0.3, 0.3, 0.35)));
}

fn chances(cell: vec2f, seed: u32) -> vec4f {
    let at = vec2u(vec2i(cell) + 1000000);
    var state = (at.x * 747796405u) ^ (at.y * 2891336453u + seed * 277803737u);
    state = (state ^ (state >> 16u)) * 2246822519u;
    state = (state ^ (state >> 13u)) * 3266489917u;
    state ^= state >> 16u;
    return (vec4f((vec4u(state) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) + 0.5) / 256.0;
}

// A dome about the origin. It fades away once a pixel is as wide as it is.
fn dome(offset: vec3f, radius: f32, pixel: f32) -> Water {
    let cover = saturate((radius - length(offset)) / pixel + 0.5) * saturate(1.5 * radius / pixel - 0.5);
    return Water(offset / max(radius, 1e-9) * 0.9, 1.0) * cover;
}

// `axes` take texture coordinates to metres in the world.
fn resting_bead(uv: vec2f, axes: mat2x3f, sweat: f32, pixel: f32) -> Water {
    let side = CELLS.x * persona.bead / persona.uv_length;
    let chance = chances(floor(uv / side), 1u);
    let radius = persona.bead * (0.35 + 0.65 * chance.z * chance.z) * saturate(5.0 * (sweat - 0.2 - 1.2 * chance.w));
    return dome(axes * ((fract(uv / side) - 0.22 - 0.56 * chance.xy) * side), radius, pixel);
}

// It swells at the top of its cell, then runs ever faster to the bottom, and its trail dries behind it.
fn running_bead(uv: vec2f, axes: mat2x3f, normal: vec3f, sweat: f32, pixel: f32) -> Water {
    let metres = CELLS.y * persona.bead;
    let at = uv * (persona.uv_length / metres);
    let chance = chances(floor(at), 2u);
    let down = unit(normal * normal.y - vec3f(0.0, 1.0, 0.0));
    let aside = cross(normal, down);
    let age = fract(persona.time / (3.0 + floor(4.0 * chance.y)) + chance.z);
    let run = saturate(1.6 * age - 0.3) * saturate(1.6 * age - 0.3) * 0.74 * metres * saturate(4.0 - 4.0 * abs(normal.y));
    let offset = axes * ((fract(at) - 0.5) * (metres / persona.uv_length)) + down * (0.37 * metres) - aside * ((chance.x - 0.5) * 0.4 * metres);
    let along = dot(offset, down);
    let across = dot(offset, aside) + 0.5 * persona.bead * sin(6.2831853 * fract(1.5 * along / metres + chance.x));
    let size = persona.bead * saturate(5.0 * (sweat - 0.35 - 0.6 * chance.w));
    // It is drawn out behind, as a tear is.
    let bead = dome(aside * across + down * ((along - run) * select(0.55, 1.0, along > run)), size * min(saturate(5.0 * age), saturate(10.0 - 10.0 * age)), pixel);
    let fresh = saturate(1.3 - (run - along) / (0.74 * metres)) * saturate(5.0 - 5.0 * age) * saturate(along / persona.bead) * f32(along < run);
    let trail = dome(aside * across, 0.55 * size, pixel) * vec4f(vec3f(0.5), 0.8) * fresh;
    let margins = 0.5 - abs(fract(at) - 0.5);
    return (bead + trail * (1.0 - bead.w)) * saturate(30.0 * min(margins.x, margins.y));
}

// `unposed` is where the point lies in its mesh.
fn as_skin(dry: Look, unposed: vec3f, smooth_normal: vec3f) -> Look {
    var look = dry;
    var sweat = persona.sweat;
    @if(!BLUSH_MASK) let mask = face_spots(vec4f(unposed, 1.0) * persona.to_face);
    @if(BLUSH_MASK) let mask = textureSample(blush_mask, repeating, look.uv).rgb;
    @if(SWEAT_MASK) sweat *= textureSample(sweat_mask, repeating, look.uv).r;
    look.color *= mix(vec3f(1.0), persona.blush_color, saturate(dot(mask, persona.blush)));

    let steps = mat2x3f(dpdx(look.position), dpdy(look.position));
    let runs = mat2x2f(dpdx(look.uv), dpdy(look.uv));
    let area = determinant(runs);
    let pixel = 0.5 * (length(steps[0]) + length(steps[1])) + 1e-9;
    // Where the coordinates hardly run, or run wild, a bead would be a smear.
    let stretch = abs(area) * persona.uv_length * persona.uv_length / (length(cross(steps[0], steps[1])) + 1e-30);
    let is_even = stretch > 0.1 && stretch < 10.0;
    // Dry skin does not branch around this, since Mesa 22's software Vulkan driver crashes if it does.
    let axes = steps * (mat2x2f(runs[1].y, -runs[0].y, -runs[1].x, runs[0].x) * (1.0 / select(1.0, area, is_even)));
    let running = running_bead(look.uv, axes, smooth_normal, sweat, pixel);
    let water = (running + resting_bead(look.uv, axes, sweat, pixel) * (1.0 - running.w)) * f32(is_even);
    let sheen = saturate(1.5 * sweat);
    look.roughness = mix(mix(look.roughness, min(look.roughness, SHEEN_ROUGHNESS), sheen), WATER_ROUGHNESS, water.w);
    // A bead is a lens: it darkens the skin under its upper rim, and lights that under its lower one.
    look.color *= 1.0 - 0.08 * sheen - 0.06 * water.w - 0.22 * water.y;
    look.normal = unit(mix(look.normal, smooth_normal, water.w) + water.xyz);
    return look;
}
