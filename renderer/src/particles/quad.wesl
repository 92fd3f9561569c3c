// Where one corner of a particle's quad lies.

import package::particle::{Particle, particle};
import package::view::{toward_eye, unit, view};

struct Quad {
    slot: u32,
    particle: Particle,
    // From -1 to 1 on each side.
    at: vec2f,
    // Its sides, and the way to the eye.
    axes: mat3x3f,
    // The speed that shows along its length.
    speed: f32,
}

fn corner_at(corner: u32) -> vec2f {
    return vec2f(2.0 * f32(corner & 1u) - 1.0, select(-1.0, 1.0, corner > 1u && corner < 5u));
}

fn facing(slot: u32, own: Particle, at: vec2f, motion: vec3f) -> Quad {
    let to_eye = toward_eye(own.position);
    let sideways = motion - to_eye * dot(motion, to_eye) + 1e-3 * view.up;
    return Quad(slot, own, at, mat3x3f(cross(unit(sideways), to_eye), unit(sideways), to_eye), length(sideways));
}

fn sprite_quad(slot: u32, corner: u32) -> Quad {
    let own = particle(slot);
    var motion = own.velocity;
    @if(FLAME) motion += vec3f(0.0, 1.5, 0.0);
    @if(BILLBOARD) motion = view.up;
    return facing(slot, own, corner_at(corner), motion);
}

// A gap of half a second in the stream breaks a ribbon.
fn is_joined(older: Particle, newer: Particle) -> bool {
    return older.left > 0.0 && newer.left >= older.left && newer.left - older.left < 30.0;
}

// From a particle to the next. Each end lies across the way between its neighbours, so that the next quad meets it.
fn ribbon_quad(first: u32, corner: u32, capacity: u32) -> Quad {
    let at = corner_at(corner);
    let slot = (first + u32(at.y > 0.0)) % capacity;
    var own = particle(slot);
    let before = particle((slot + capacity - 1u) % capacity);
    let after = particle((slot + 1u) % capacity);
    let way = select(own.position, after.position, is_joined(own, after)) - select(own.position, before.position, is_joined(before, own));
    let is_drawn = select(is_joined(own, after), is_joined(before, own), at.y > 0.0);
    own.left = select(0.0, own.left, is_drawn);
    return facing(slot, own, vec2f(at.x, 0.0), 1e3 * way);
}
