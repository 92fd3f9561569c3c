// Reads the grid of `particles/mod.rs`, which is bound as `particles`.

struct Particle {
    position: vec3f,
    // The steps that it has left; 0 if it is dead.
    left: f32,
    velocity: vec3f,
    // The steps that it began with.
    life: f32,
}

fn particle(slot: u32) -> Particle {
    let at = vec2i(vec2u(2u * (slot & 511u), slot >> 9u));
    let place = particles_load(at);
    let motion = particles_load(at + vec2i(1, 0));
    return Particle(place.xyz, place.w, motion.xyz, motion.w);
}

fn slot_at(at: vec2i) -> u32 {
    return u32(512 * at.y + (at.x >> 1u));
}

// What one of its two cells holds.
fn half_of(own: Particle, at: vec2i) -> vec4f {
    let half = select(vec4f(own.position, own.left), vec4f(own.velocity, own.life), (at.x & 1) == 1);
    return select(vec4f(0.0), half, own.left > 0.0);
}

// Four values from 0 to 1 that look random in both arguments.
fn chances(slot: u32, seed: u32) -> vec4f {
    var bits = (slot * 0x9e3779b9u + seed * 0x85ebca6bu) + vec4u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u, 0xc2b2ae35u);
    bits = (bits ^ (bits >> vec4u(16u))) * 0x7feb352du;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x846ca68bu;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}
