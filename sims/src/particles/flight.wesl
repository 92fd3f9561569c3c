import package::particle::{Particle, chances, particle};
@if(GEOMETRY) import package::collider::{crosses_collider, world_contact};
@if(GEOMETRY) import package::geometry::{is_occluded, space};
@if(WIND) import package::wind::wind_at;

struct Drift {
    // The share of the way to the wind's velocity that a step goes, and the speed of their fall through the air.
    pull: f32,
    fall: f32,
    // 1 if they slide along what they meet, and 0 if they end there.
    slides: f32,
    // 1 if most start low in their box.
    hugs: f32,
}

// They end this many seconds short of a surface, so that no streak shows through it.
const LOOK_AHEAD: f32 = 0.035;

struct Launch {
    origin: vec3f,
    first: u32,
    extent: vec3f,
    count: u32,
    velocity: vec3f,
    life: f32,
    spread: vec3f,
    // The age of the first, as a share of its life. The last has none.
    head_start: f32,
}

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
    if params.drift.slides == 0.0 {
        return Particle(own.position, select(own.left, 0.0, is_blocked(before, own.velocity * LOOK_AHEAD)), own.velocity, own.life);
    }
    let contact = world_contact(own.position);
    let depth = 0.1 * space.voxel - contact.distance;
    if depth > 0.0 {
        own.position += contact.normal * depth;
        own.velocity -= contact.normal * min(dot(own.velocity - contact.velocity, contact.normal), 0.0);
    }
    own.left = select(own.left, 0.0, depth > space.voxel || crosses_collider(before, own.position));
    return own;
}

fn born(launch: Launch, slot: u32, rank: u32) -> Particle {
    let velocity = launch.velocity + launch.spread * (2.0 * chances(slot, 2u * params.seed).xyz - 1.0);
    let age = floor(launch.life * launch.head_start * (1.0 - f32(rank + 1u) / f32(launch.count)) + 0.37);
    let within = chances(slot, 2u * params.seed + 1u).xyz;
    let low = vec3f(within.x, within.y * within.y * within.y, within.z);
    let position = launch.origin + launch.extent * (2.0 * select(within, low, params.drift.hugs > 0.0) - 1.0);
    var own = Particle(position + velocity * (age * params.seconds), launch.life - age, velocity, launch.life);
    @if(GEOMETRY) if !has_come_through(position, velocity * (age * params.seconds + LOOK_AHEAD)) {
        own.left = 0.0;
    }
    @if(WIND) if params.drift.hugs > 0.0 {
        own.velocity += wind_at(own.position);
    }
    return own;
}

fn cell(at: vec2i) -> vec4f {
    let slot = u32(32 * at.y + (at.x >> 1u));
    var own = particle(slot);
    let before = own.position;
    var velocity = own.velocity * params.kept + params.gained;
    @if(WIND) if own.left > 0.0 {
        let own_way = (chances(slot, 7u).xyz - vec3f(0.5, 2.5, 0.5)) * (0.5 * params.drift.fall);
        velocity = mix(velocity, wind_at(own.position) + own_way * vec3f(0.3, 1.0, 0.3), params.drift.pull);
    }
    own = Particle(own.position + (own.velocity + velocity) * (0.5 * params.seconds), own.left - 1.0, velocity, own.life);
    @if(GEOMETRY) if own.left > 0.0 {
        own = collided(before, own);
    }
    var launch: Launch;
    var rank = 0u;
    for (var index = 0; index < 16; index++) {
        if params.launches[index].count == 0u {
            break;
        }
        let first = params.launches[index].first;
        let place = slot - first + select(0u, params.capacity, slot < first);
        if place < params.launches[index].count {
            launch = params.launches[index];
            rank = place;
        }
    }
    if launch.count > 0u && slot < params.capacity {
        own = born(launch, slot, rank);
    }
    let half = select(vec4f(own.position, own.left), vec4f(own.velocity, own.life), (at.x & 1) == 1);
    return select(vec4f(0.0), half, own.left > 0.0);
}
