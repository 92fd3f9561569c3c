// One step of one piece: its neighbours, the air, and then the world in as many parts as its speed needs.

import package::binned::{direction_of, rotated};
import package::cells::Cells;
import package::collider::{collider_in, collider_velocity, colliders_near, off_collider};
@if(CROWDED) import package::crowd::{jostle, jostled};
import package::geometry::{Contact, resting_contact, space};
import package::hull::{FACING, INNER};
import package::launch::{Launch, Launched, any_way, launched, start_of};
import package::particle::chances;
import package::piece::{Piece, piece, stretch_of};
import package::rebound::{flown, reach, rebound};
@if(WIND && AIRY) import package::wind::wind_at;

struct Params {
    gravity: vec3f,
    seconds: f32,
    // See `stretch_of`.
    size: vec3f,
    // Added to its reach.
    skin: f32,
    friction: f32,
    restitution: f32,
    rolling: f32,
    drag: f32,
    // The calm steps after which it sleeps, the wind that wakes it, and the speed at which it then leaps.
    patience: f32,
    waking_wind: f32,
    leap: f32,
    // The most that a new one has, in radians a second.
    spin: f32,
    capacity: u32,
    seed: u32,
    @align(16) cells: Cells,
    // For each of four hits: its place with its radius, and its velocity with its outward speed.
    @align(16) hits: array<vec4f, 8>,
    @align(16) launches: array<Launch, 16>,
}

// Slower than this, in metres a second, a piece is calm; a sleeping one is woken by a knock of ten times it.
const CALM: f32 = 0.04;
// None sleeps that overlaps another by more than this share.
const SQUEEZED: f32 = 0.25;
// In voxels. Distances reach two, and a piece one.
const STRIDE: f32 = 0.75;
const MOST_STRIDES: f32 = 12.0;

// The plane of the collider that it will be nearest to, as that lies `ahead` seconds before the step's end.
fn nearest_collider(own: Piece, radius: f32, ahead: f32, seconds: f32) -> Contact {
    var nearest = Contact(1e3, vec3f(0.0), vec3f(0.0));
    var least = 1.2 * radius;
    let entries = colliders_near(own.position);
    for (var entry = entries.x; entry < entries.y; entry++) {
        let collider = collider_in(entry);
        let velocity = collider_velocity(collider, own.position);
        let way = (own.velocity - velocity) * seconds;
        let start = own.position + velocity * ahead;
        var off = off_collider(collider, start);
        if off.w - length(way) < least {
            // Along its way through the collider's space, as far as is safe, twice: a blade can pass it within a step.
            var along = 0.0;
            for (var round = 0; round < 2; round++) {
                along = saturate(along + max(off.w - own.inner, 0.0) / max(-dot(way, off.xyz), 1e-6) * f32(dot(way, off.xyz) < 0.0));
                off = off_collider(collider, start + way * along);
            }
            let distance = off.w - dot(way, off.xyz) * along;
            let coming = distance + min(dot(way, off.xyz), 0.0);
            if coming < least {
                least = coming;
                nearest = Contact(distance, off.xyz, velocity);
            }
        }
    }
    return nearest;
}

// Its centre's least distance from a plane in the coming time.
fn coming(own: Piece, plane: Contact, seconds: f32) -> f32 {
    return plane.distance + min(dot(own.velocity + params.gravity * seconds - plane.velocity, plane.normal), 0.0) * seconds;
}

// The plane that was not solved only stops it.
fn kept_off(start: vec3f, moved: Piece, stretch: vec3f, plane: Contact, seconds: f32) -> Piece {
    var own = moved;
    let depth = reach(own.turn, stretch, plane.normal) - plane.distance - dot(own.position - start - plane.velocity * seconds, plane.normal);
    if depth > 0.0 {
        own.position += plane.normal * min(depth, space.voxel);
        own.velocity -= plane.normal * (min(dot(own.velocity - plane.velocity, plane.normal), 0.0) * (1.0 + params.restitution));
    }
    return own;
}

@if(AIRY)
fn blown(start: Piece, slot: u32) -> Piece {
    var own = start;
    let up = -direction_of(params.gravity);
    var wind = vec3f(0.0);
    // The cells on the ground are half solid, so it feels those above.
    @if(WIND) wind = wind_at(own.position + up * space.voxel);
    let habit = chances(slot, 11u);
    let is_woken = length(wind) > params.waking_wind * (0.6 + 0.8 * habit.w);
    if own.calm > 0.0 && !is_woken {
        return own;
    }
    let chance = chances(slot, 2u * params.seed + 0x9e37u);
    if own.calm > 0.0 && params.leap > 0.0 && (own.calm > params.patience || chance.w < 0.04) {
        own.velocity += up * (params.leap * (0.6 + 0.8 * chance.z)) + 0.2 * wind;
        own.spin = any_way(chance.xy) * (8.0 + 10.0 * chance.z);
        own.position += up * (0.5 * params.size.x);
        own.calm = 0.0;
        return own;
    }
    let air = wind - own.velocity;
    let pull = 1.0 - exp(-params.drag * params.seconds);
    @if(!FLAT) own.velocity += air * pull;
    @if(FLAT) {
        // A sheet slips along itself, and is turned across the flow, which it overshoots: so it flutters.
        let normal = rotated(FACING, own.turn);
        own.velocity += mix(normal * dot(air, normal), air, select(0.3, 1.0, own.calm > 0.0)) * pull;
        if own.calm == 0.0 {
            own.spin += (cross(normal, air) * (6.0 * dot(direction_of(air), normal)) + (habit.xyz - 0.5) * (3.0 * length(air)) - 0.25 * own.spin) * pull;
        }
    }
    own.calm = min(own.calm, 1.0);
    return own;
}

fn struck(start: Piece, slot: u32) -> Piece {
    var own = start;
    for (var index = 0; index < 4; index++) {
        let place = params.hits[2 * index];
        if place.w == 0.0 {
            break;
        }
        let blow = params.hits[2 * index + 1];
        let away = (own.position - place.xyz) / place.w;
        if dot(away, away) < 1.0 {
            let chance = chances(slot, 2u * params.seed + 0x3c6eu);
            let push = (blow.xyz + direction_of(away) * blow.w) * ((0.6 + 0.8 * chance.w) / (1.0 + dot(away, away)));
            // What lies on the ground is thrown up off it.
            own.velocity += push - direction_of(params.gravity) * (0.5 * length(push) * f32(own.calm > 0.0));
            own.spin += (chance.xyz - 0.5) * min(8.0 * length(push), 30.0);
            own.calm = 0.0;
        }
    }
    return own;
}

fn stepped(before: Piece, slot: u32) -> Piece {
    var own = before;
    own.left -= f32(own.left < 1e7);
    let lattice = own.position * (space.voxels_per_metre / 7.0) - vec3f(space.first_brick);
    // Nothing is known outside the geometry, so it waits there.
    if any(lattice < vec3f(1.0)) || any(lattice.xz > vec2f(space.bricks.xz - 1)) {
        return own;
    }
    let stretch = stretch_of(slot, params.size);
    let radius = max(stretch.x, max(stretch.y, stretch.z)) + params.skin;
    @if(AIRY) own = blown(own, slot);
    own = struck(own, slot);
    var is_asleep = own.calm > params.patience;
    var support = 0.0;
    var is_squeezed = false;
    let resting = own;
    @if(CROWDED) {
        let crowd = jostle(own, slot);
        own = jostled(own, crowd);
        support = 3.0 * f32(any(crowd.bearing != vec3f(0.0)));
        is_squeezed = crowd.squeeze > SQUEEZED;
        is_asleep = is_asleep && crowd.knock < 10.0 * CALM && !is_squeezed;
    }
    let most = STRIDE * space.voxel / params.seconds;
    let speed = length(own.velocity);
    own.velocity *= min(MOST_STRIDES * most / max(speed, 1e-6), 1.0);
    let strides = clamp(ceil(speed / most), 1.0, MOST_STRIDES);
    let seconds = params.seconds / strides;
    for (var left = strides; left > 0.0; left -= 1.0) {
        var ground = resting_contact(own.position);
        ground.distance = select(1e3, ground.distance, any(ground.normal != vec3f(0.0)));
        var collider = nearest_collider(own, radius, left * seconds, seconds);
        let is_moving = dot(collider.velocity, collider.velocity) > CALM * CALM;
        if is_moving && ground.distance < 2.0 * radius {
            // It cannot give way into the ground, so it is squeezed aside, and up.
            let aside = collider.normal - ground.normal * min(dot(collider.normal, ground.normal), 0.0);
            collider.normal = direction_of(direction_of(aside + 0.01 * direction_of(collider.velocity)) + 0.8 * ground.normal);
        }
        let is_collider_first = coming(own, collider, seconds) < coming(own, ground, seconds) || (is_moving && coming(own, collider, seconds) < radius);
        var first = ground;
        var second = collider;
        if is_collider_first {
            first = collider;
            second = ground;
        }
        if is_asleep && !is_moving {
            let gap = first.distance - reach(own.turn, stretch, first.normal);
            if gap > -0.5 * radius && (support > 0.0 || gap < 0.1 * radius) {
                return resting;
            }
        }
        is_asleep = false;
        if coming(own, first, seconds) > radius {
            own = flown(own, seconds);
            continue;
        }
        let start = own.position;
        let met = rebound(own, stretch, first, seconds);
        own = met.piece;
        support = max(support, met.touching * f32(dot(first.normal, params.gravity) < 0.0));
        if second.distance < radius + STRIDE * space.voxel {
            own = kept_off(start, own, stretch, second, seconds);
        }
    }
    let is_calm = max(length(own.velocity), 0.7 * radius * length(own.spin)) < CALM && !is_squeezed;
    // On an edge it may only be about to tip, so it waits longer there.
    let calmer = select(0.125, 1.0, support >= 3.0);
    own.calm = select(0.0, select(1.0, min(max(resting.calm, 1.0) + calmer, 1e4), is_calm), support > 0.0);
    if own.calm > params.patience {
        own.velocity = vec3f(0.0);
        own.spin = vec3f(0.0);
    }
    return own;
}

fn born(fresh: Launched, slot: u32) -> Piece {
    let start = start_of(fresh, slot);
    let stretch = stretch_of(slot, params.size);
    let turn = normalize(chances(slot, 2u * params.seed + 0x51edu) - 0.5 + vec4f(0.0, 0.0, 0.0, 1e-6));
    let spin = (2.0 * chances(slot, 2u * params.seed + 0x7f4au).xyz - 1.0) * params.spin;
    var inner = INNER * min(stretch.x, min(stretch.y, stretch.z));
    @if(CROWDED) inner = min(inner, 0.5 / params.cells.per_metre);
    return Piece(start.position, inner, turn, start.velocity, 0.0, spin, start.life);
}

fn cell(at: vec2i) -> mat4x4f {
    let slot = u32(512 * at.y + at.x);
    var own = piece(slot);
    let fresh = launched(slot);
    if fresh.launch.count > 0u {
        own = born(fresh, slot);
    } else if own.inner > 0.0 {
        own = stepped(own, slot);
    }
    if own.inner == 0.0 || own.left <= 0.0 {
        return mat4x4f();
    }
    return mat4x4f(vec4f(own.position, own.inner), own.turn, vec4f(own.velocity, own.calm), vec4f(own.spin, own.left));
}
