// One step of one particle. With `SOLID` it meets the world, where it slides and bounces or, with `ENDS`, ends.

import package::launch::{Launch, Launched, launched, start_of};
import package::particle::{Particle, chances, half_of, particle, slot_at};
@if(GEOMETRY) import package::collider::{crosses_collider, world_contact};
@if(GEOMETRY) import package::geometry::{is_occluded, space};
@if(WIND) import package::wind::wind_at;

struct Drift {
    // The share of the way to the wind's velocity that a step goes, and the speed of their fall through the air.
    pull: f32,
    fall: f32,
    // The share of their speed that a surface gives back, and how far from it they stay.
    bounce: f32,
    margin: f32,
    // The speed that eddies add in a step, and how far those have turned.
    turbulence: f32,
    eddies_per_metre: f32,
    phase: f32,
    // The share of their speed along a surface that a step on it takes.
    grip: f32,
}

// They end this many seconds short of a surface, so that no streak shows through it.
const LOOK_AHEAD: f32 = 0.035;

struct Params {
    // A step multiplies velocity by `kept` and adds `gained`.
    gained: vec3f,
    kept: f32,
    capacity: u32,
    seed: u32,
    seconds: f32,
    @align(16) drift: Drift,
    // They end at the first whose count is 0.
    launches: array<Launch, 16>,
}

// For a segment of up to two voxels.
@if(GEOMETRY)
fn is_blocked(start: vec3f, way: vec3f) -> bool {
    var is_met = crosses_collider(start, start + way);
    for (var part = 1; part <= 4; part++) {
        is_met = is_met || is_occluded(start + way * (0.25 * f32(part)));
    }
    return is_met;
}

// Whether one that starts under way would have got that far.
@if(GEOMETRY)
fn has_come_through(start: vec3f, way: vec3f) -> bool {
    let parts = clamp(ceil(length(way) * 0.5 * space.voxels_per_metre), 1.0, 128.0);
    var is_met = false;
    for (var part = 0.0; part < parts && !is_met; part += 1.0) {
        is_met = is_blocked(start + way * (part / parts), way / parts);
    }
    return !is_met;
}

@if(GEOMETRY)
fn collided(before: vec3f, moved: Particle) -> Particle {
    var own = moved;
    @if(ENDS) own.left = select(own.left, 0.0, is_blocked(before, own.velocity * LOOK_AHEAD));
    @if(!ENDS) {
        var contact = world_contact(own.position);
        var depth = params.drift.margin * space.voxel - contact.distance;
        own.position += contact.normal * max(depth, 0.0);
        own.left = select(own.left, 0.0, depth > space.voxel);
        // It has gone right through a thin box, and goes back; unless a collider is sweeping it along.
        if crosses_collider(before, own.position) {
            let earlier = world_contact(before);
            if earlier.distance > 0.0 && all(earlier.velocity == vec3f(0.0)) && all(contact.velocity == vec3f(0.0)) {
                contact = earlier;
                depth = 1.0;
                own.position = before;
            }
        }
        if depth > 0.0 {
            let relative = own.velocity - contact.velocity;
            let closing = dot(relative, contact.normal);
            own.velocity -= contact.normal * (min(closing, 0.0) * (1.0 + params.drift.bounce)) + (relative - contact.normal * closing) * params.drift.grip;
        }
    }
    return own;
}

fn swell(turns: vec3f) -> vec3f {
    let zigzag = abs(2.0 * fract(turns) - 1.0);
    return zigzag * zigzag * (6.0 - 4.0 * zigzag) - 1.0;
}

// No part varies along its own axis, so it gathers particles nowhere.
fn eddy(position: vec3f) -> vec3f {
    let at = position * params.drift.eddies_per_metre;
    return swell(at.yzx + vec3f(3.0, -2.0, 5.0) * params.drift.phase) + 0.6 * swell(1.9 * at.zxy + 0.7 * at.yzx + vec3f(-7.0, 4.0, 3.0) * params.drift.phase);
}

fn born(fresh: Launched, slot: u32) -> Particle {
    let start = start_of(fresh, slot);
    let age = floor(start.life * fresh.launch.head_start * (1.0 - f32(fresh.rank + 1u) / f32(fresh.launch.count)) + 0.37);
    var own = Particle(start.position + start.velocity * (age * params.seconds), start.life - age, start.velocity, start.life);
    @if(GEOMETRY && SOLID && !EMITTED) if !has_come_through(start.position, start.velocity * (age * params.seconds + LOOK_AHEAD)) {
        own.left = 0.0;
    }
    @if(WIND && HUGS) own.velocity += wind_at(own.position);
    return own;
}

fn cell(at: vec2i) -> vec4f {
    let slot = slot_at(at);
    var own = particle(slot);
    let before = own.position;
    var velocity = own.velocity * params.kept + params.gained;
    @if(STIRRED) velocity += eddy(own.position) * params.drift.turbulence;
    @if(WIND) if own.left > 0.0 {
        let own_way = (chances(slot, 7u).xyz - vec3f(0.5, 2.5, 0.5)) * (0.5 * params.drift.fall);
        velocity = mix(velocity, wind_at(own.position) + own_way * vec3f(0.3, 1.0, 0.3), params.drift.pull);
    }
    own = Particle(own.position + (own.velocity + velocity) * (0.5 * params.seconds), own.left - 1.0, velocity, own.life);
    @if(GEOMETRY && SOLID) if own.left > 0.0 {
        own = collided(before, own);
    }
    let fresh = launched(slot);
    if fresh.launch.count > 0u {
        own = born(fresh, slot);
    }
    return half_of(own, at);
}
