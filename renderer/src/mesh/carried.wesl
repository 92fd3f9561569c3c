// Places a mesh by a simulation's state. See `carried.rs`.

import package::curves::{Curves, curve_keys};
import package::particle::chances;
@if(SHOWER) import package::particle::particle;
@if(DEBRIS) import package::piece::{piece, spun, stretch_of};
@if(DAMAGED) import package::damage::damage_at;

struct Carried {
    // For debris, see `stretch_of`; for particles, their radii at birth and at death; for damage, that of its box.
    size: vec3f,
    // The seconds to go back from the last step.
    lag: f32,
    tint: vec3f,
    speed: f32,
    corner: vec3f,
    life: f32,
    // How far particles differ in colour, as leaves do.
    variety: f32,
    @align(16) curves: Curves,
}

@group(2) @binding(5) var<uniform> carried: Carried;

// The steps over which what ends shrinks away.
const VANISHING: f32 = 20.0;

fn axes_of(turn: vec4f) -> mat3x3f {
    let twice = 2.0 * turn.xyz;
    return mat3x3f(
        vec3f(1.0, 0.0, 0.0) + cross(twice, vec3f(turn.w, turn.z, -turn.y)),
        vec3f(0.0, 1.0, 0.0) + cross(twice, vec3f(-turn.z, turn.w, turn.x)),
        vec3f(0.0, 0.0, 1.0) + cross(twice, vec3f(turn.y, -turn.x, turn.w)),
    );
}

// By whole turns, about an axis that chance gives. Drivers' sines agree only near 0.
fn turned(chance: vec3f, turns: f32) -> vec4f {
    let angle = 6.2831853 * (fract(0.5 * turns + 0.5) - 0.5);
    return vec4f(normalize(chance - 0.49) * sin(angle), cos(angle));
}

fn rows_from(axes: mat3x3f, stretch: vec3f, position: vec3f) -> mat3x4f {
    return transpose(mat4x3f(axes[0] * stretch.x, axes[1] * stretch.y, axes[2] * stretch.z, position));
}

struct Swarmed {
    rows: mat3x4f,
    tint: vec3f,
}

@if(DEBRIS)
fn swarmed(slot: u32) -> Swarmed {
    let own = piece(slot);
    let stretch = stretch_of(slot, carried.size) * saturate(own.left / VANISHING);
    let rows = rows_from(axes_of(spun(own.turn + vec4f(0.0, 0.0, 0.0, 1e-9), own.spin * -carried.lag)), stretch, own.position - own.velocity * carried.lag);
    return Swarmed(rows, mix(carried.tint, vec3f(1.0), chances(slot, 5u).x));
}

@if(SHOWER)
fn swarmed(slot: u32) -> Swarmed {
    let own = particle(slot);
    let chance = chances(slot, 3u);
    let left = own.left + 60.0 * carried.lag;
    let age = saturate(1.0 - left / max(own.life, 1.0));
    let keys = curve_keys(age);
    let size = mix(carried.curves.sizes[i32(keys.x)].x, carried.curves.sizes[i32(keys.y)].x, keys.z);
    let tint = mix(carried.curves.tints[i32(keys.x)].rgb, carried.curves.tints[i32(keys.y)].rgb, keys.z);
    let grown = f32(own.left > 0.0) * saturate(left / VANISHING) * saturate((own.life - left + 1.0) / 6.0);
    let radius = mix(carried.size.x, carried.size.y, age) * size * grown * (0.7 + 0.6 * chance.w);
    // One that lies still does not tumble.
    let lively = saturate(4.0 * dot(own.velocity, own.velocity));
    let axes = axes_of(turned(chance.xyz, lively * (fract(chance.y + left / 60.0 * (0.4 + 0.7 * chance.x)) - 0.5)));
    let shade = vec3f(0.65, 0.4, 0.5) + vec3f(0.35, 0.9, 0.5) * chance.z;
    return Swarmed(rows_from(axes, vec3f(radius), own.position - own.velocity * carried.lag), carried.tint * tint * mix(vec3f(1.0), shade, carried.variety));
}

// Damage first loosens a shard. At 1 it flies off, and lands level with the bottom of the box.
@if(DAMAGED)
fn shard_rows(packed: vec2f) -> mat3x4f {
    let high = floor((packed + 0.5) / 1024.0);
    let low = packed - 1024.0 * high;
    let shares = vec3f(high.x, low.x, high.y) / 1023.0;
    let pivot = carried.corner + shares * carried.size;
    let thickness = low.y / 1023.0 * length(carried.size);
    let damage = damage_at(shares);
    let chance = chances(u32(packed.x), u32(packed.y));
    let amount = length(damage.xyz);
    let way = damage.xyz / max(amount, 1e-6);
    let loose = min(amount, 1.0);
    let velocity = (way + 0.6 * (chance.xyz - vec3f(0.5, 0.2, 0.5))) * (carried.speed * (0.5 + chance.w));
    let height = max(pivot.y - carried.corner.y - 0.8 * thickness, 0.0);
    let landing = (velocity.y + sqrt(velocity.y * velocity.y + 19.62 * height)) / 9.81;
    let since = max(damage.w - carried.lag, 0.0);
    let flown = min(since, landing);
    let slid = flown + 0.12 * (1.0 - exp(-8.0 * (since - flown)));
    let moved = way * (0.3 * thickness * loose * chance.w) + velocity * vec3f(slid, flown, slid) - vec3f(0.0, 4.905 * flown * flown, 0.0);
    // It topples the way that it goes, so that a slab lands on its face.
    let toppling = vec3f(way.z, 0.0, -way.x) + 0.45 * (chance.zxy - 0.5);
    let axes = axes_of(turned(0.49 + toppling, 0.012 * loose * chance.x + 0.25 * flown / max(landing, 0.2)));
    let scale = saturate(1.0 + (carried.life - since) * (60.0 / VANISHING));
    // Untouched, it must stay exactly where it is, or cracks would show.
    return rows_from(axes, vec3f(scale), moved + (pivot - axes * pivot * scale));
}
