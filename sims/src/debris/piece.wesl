// Reads the four grids of `debris/mod.rs`, which are bound as `places`, `turns`, `motions` and `spins`.

import package::particle::chances;

struct Piece {
    position: vec3f,
    // The radius of the sphere inside it; 0 if there is no piece.
    inner: f32,
    turn: vec4f,
    velocity: vec3f,
    // 0 in the air. From 1 on it is held up, and this counts its calm steps.
    calm: f32,
    spin: vec3f,
    // The steps that it has left.
    left: f32,
}

fn piece_texel(slot: u32) -> vec2i {
    return vec2i(vec2u(slot & 511u, slot >> 9u));
}

fn piece(slot: u32) -> Piece {
    let at = piece_texel(slot);
    let place = places_load(at);
    let motion = motions_load(at);
    let spin = spins_load(at);
    return Piece(place.xyz, place.w, turns_load(at), motion.xyz, motion.w, spin.xyz, spin.w);
}

// What a slot's shape is scaled by along each of its axes. `size` is its radius, then the share by which it varies as a
// whole, and along each axis.
fn stretch_of(slot: u32, size: vec3f) -> vec3f {
    let chance = chances(slot, 0x5bd1e995u);
    return size.x * (1.0 - size.y * chance.w - size.z * chance.xyz);
}

// A quaternion after turning by a vector of radians.
fn spun(turn: vec4f, by: vec3f) -> vec4f {
    // The series of the tangent of half the angle.
    let half = by * (0.5 + dot(by, by) * (1.0 / 24.0));
    return normalize(turn + vec4f(half * turn.w + cross(half, turn.xyz), -dot(half, turn.xyz)));
}
