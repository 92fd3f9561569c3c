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
    let at = vec2i(vec2u(2u * (slot & 31u), slot >> 5u));
    let place = particles_load(at);
    let motion = particles_load(at + vec2i(1, 0));
    return Particle(place.xyz, place.w, motion.xyz, motion.w);
}

// Four values from 0 to 1 that look random in both arguments.
fn chances(slot: u32, seed: u32) -> vec4f {
    var bits = (slot * 0x9e3779b9u + seed * 0x85ebca6bu) + vec4u(0x68e31da4u, 0xb5297a4du, 0x1b56c4e9u, 0xc2b2ae35u);
    bits = (bits ^ (bits >> vec4u(16u))) * 0x7feb352du;
    bits = (bits ^ (bits >> vec4u(15u))) * 0x846ca68bu;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}
