// Carries the velocity along, and adds every force but this step's change of pressure.

import package::air::{air, direct_wind, emitted_at, global_wind};
import package::faces::{X, Y, Z, covered, dithered, middle_of, rise};

struct Params {
    // How many cells the grid has moved by.
    shift: vec3i,
    seed: u32,
    // The cells that 1 m/s crosses in a step.
    travel: f32,
    // The share of the way to the global wind that open air goes in a step.
    drive: f32,
    // How much of the last pressure is a good guess at the next.
    kept: f32,
    diffusion: f32,
}

// The share of the way that a step goes toward an emitter's wind, and toward calm indoors.
const EMITTER_PULL: f32 = 0.2;
const INDOOR_DRAG: f32 = 0.4;
// The cells at the sides and the top in which the global wind is let in and eddies are let out.
const SPONGE: f32 = 4.0;

fn before(at: vec3i) -> vec4f {
    return wind_load(at + params.shift);
}

// The change from a cubic through two values upwind and one downwind. It smears little, so eddies last.
fn carried(cells: vec3f, far_below: vec3f, below: vec3f, here: vec3f, above: vec3f, far_above: vec3f) -> vec3f {
    let is_rising = cells > vec3f(0.0);
    let up = select(above, below, is_rising);
    let down = select(below, above, is_rising);
    let t = abs(cells);
    let third = select(far_above, far_below, is_rising) - down + 3.0 * (here - up);
    return t * (up - here + (t - 1.0) * (0.5 * (up + down) - here + (t + 1.0) * third / 6.0));
}

// Air slips along triangles and sticks to colliders. A wall lies half way to a neighbour that is within it.
@if(VISCOUS)
fn friction(at: vec3i, toward: vec3i, here: vec3f) -> vec3f {
    let is_across = toward == vec3i(0);
    let grip = select(vec3f(1.0), obstacles_load(at + toward).xyz * (1.0 + covered(at + toward).share), is_across);
    return (before(at + toward).xyz - here) * grip;
}

fn flowed(at: vec3i, here: vec4f) -> vec3f {
    let below = mat3x4f(before(at - X), before(at - Y), before(at - Z));
    let above = mat3x4f(before(at + X), before(at + Y), before(at + Z));
    // Each speed at each of the three faces.
    let ahead = vec3f(above[0].x, above[1].y, above[2].z);
    let by_x = 0.5 * params.travel * vec3f(2.0 * here.x, ahead.x + below[1].x, ahead.x + below[2].x);
    let by_y = 0.5 * params.travel * vec3f(ahead.y + below[0].y, 2.0 * here.y, ahead.y + below[2].y);
    let by_z = 0.5 * params.travel * vec3f(ahead.z + below[0].z, ahead.z + below[1].z, 2.0 * here.z);
    // Nothing goes further than one cell, and no new extreme is made, so that no storm can grow by itself.
    let slowed = 1.0 / max(abs(by_x) + abs(by_y) + abs(by_z), vec3f(1.0));
    let change = carried(by_x * slowed, before(at - 2 * X).xyz, below[0].xyz, here.xyz, above[0].xyz, before(at + 2 * X).xyz)
        + carried(by_y * slowed, before(at - 2 * Y).xyz, below[1].xyz, here.xyz, above[1].xyz, before(at + 2 * Y).xyz)
        + carried(by_z * slowed, before(at - 2 * Z).xyz, below[2].xyz, here.xyz, above[2].xyz, before(at + 2 * Z).xyz);
    let least = min(min(min(below[0], below[1]), min(below[2], above[0])), min(min(above[1], above[2]), here));
    let most = max(max(max(below[0], below[1]), max(below[2], above[0])), max(max(above[1], above[2]), here));
    var velocity = clamp(here.xyz + change, least.xyz, most.xyz);
    @if(VISCOUS) for (var side = 0; side < 6; side++) {
        let toward = vec3i(vec3i(side >> 1u) == vec3i(0, 1, 2)) * (2 * (side & 1) - 1);
        velocity += params.diffusion * friction(at, toward, here.xyz);
    }
    return velocity;
}

fn driven(at: vec3i, velocity: vec3f, pressure: f32, complexity: f32) -> vec3f {
    let position = middle_of(at);
    let emitted = emitted_at(position);
    let global = global_wind(position) * emitted.outdoors;
    // The pressure with which the global wind, or a faster jet, would meet a wall.
    let stagnation = 0.5 * params.travel * max(max(dot(air.velocity, air.velocity), dot(velocity, velocity)), 1.0);
    let exposure = saturate(1.0 - 4.0 * complexity) * (1.0 - smoothstep(0.1, 0.35, abs(pressure) / stagnation));
    let inside = min(vec3f(vec3i(at.x, 256, at.z)), air.cells - 1.0 - vec3f(at));
    let sponge = saturate(1.0 - min(min(inside.x, inside.y), inside.z) / SPONGE);
    // Air that is drawn in from outside must pay for its speed, or a draught through two openings would feed itself.
    let is_border = any(at == vec3i(0)) || any(at >= output_size() - 2);
    let toll = f32(is_border) * params.travel * distance(velocity, global);
    let pull = mix(INDOOR_DRAG, min(params.drive * (exposure + 20.0 * sponge * sponge) + toll, 1.0), emitted.outdoors);
    let blown = mix(velocity, global, pull * (1.0 - emitted.weight));
    return blown + EMITTER_PULL * (emitted.velocity + emitted.weight * (global - blown));
}

fn cell(at: vec3i) -> vec4f {
    let obstacle = obstacles_load(at);
    let cover = covered(at);
    var own = before(at);
    var push = vec3f(0.0);
    if any(at + params.shift < vec3i(0)) || any(at + params.shift >= output_size()) {
        own = vec4f(direct_wind(middle_of(at)), 0.0);
    } else if any(obstacle.xyz > vec3f(0.0)) {
        push = params.kept * rise(at, own.w, vec3f(before(at - X).w, before(at - Y).w, before(at - Z).w));
        own = vec4f(driven(at, flowed(at, own), own.w, obstacle.w), own.w);
    }
    let velocity = select(vec3f(0.0), mix(own.xyz - push, cover.speed, cover.share), obstacle.xyz > vec3f(0.0));
    return dithered(vec4f(velocity, own.w * params.kept), at, params.seed);
}
