// Flames or smoke. Each free particle tries a few points at random, and starts from one that is burning.

import package::fire::fire_point;
import package::particle::{Particle, chances, half_of, particle, slot_at};
@if(WIND) import package::wind::wind_at;

struct Params {
    seed: u32,
    points: f32,
    // That of a burning point which is tried giving a particle.
    chance: f32,
    // In steps.
    life: f32,
    // The speed at which it rises, the share of the wind that it takes on, and how much of both it gains in a step.
    rise: f32,
    carried: f32,
    pull: f32,
    seconds: f32,
}

fn born(slot: u32) -> Particle {
    var own: Particle;
    let picks = chances(slot, 3u * params.seed);
    let lucks = chances(slot, 3u * params.seed + 1u);
    let chance = chances(slot, 3u * params.seed + 2u);
    for (var attempt = 0; attempt < 4; attempt++) {
        let point = fire_point(i32(picks[attempt] * params.points));
        // A fire flares up quickly and dies down slowly.
        let left = 1.0 - point.charred;
        let vigour = point.fierceness * saturate(0.3 + 10.0 * point.charred) * left * left * left;
        if lucks[attempt] < params.chance * vigour {
            let life = floor(params.life * (0.5 + 0.7 * chance.w * chance.w) * (0.5 + 0.5 * min(vigour, 2.0)) + 1.37);
            let position = point.position + (chance.xyz - vec3f(0.5, 0.0, 0.5)) * vec3f(1.5, 0.8, 1.5) * point.radius;
            own = Particle(position, life, vec3f(0.0, 0.5 * params.rise, 0.0), life);
        }
    }
    return own;
}

fn risen(own: Particle, slot: u32) -> Particle {
    var wanted = params.rise * (vec3f(-0.2, 0.6, -0.2) + vec3f(0.4, 0.8, 0.4) * chances(slot, u32(own.life)).xyz);
    @if(WIND) wanted += params.carried * wind_at(own.position + vec3f(0.0, 0.5, 0.0));
    let velocity = mix(own.velocity, wanted, params.pull);
    return Particle(own.position + velocity * params.seconds, own.left - 1.0, velocity, own.life);
}

fn cell(at: vec2i) -> vec4f {
    let slot = slot_at(at);
    var own = particle(slot);
    if own.left > 0.0 {
        own = risen(own, slot);
    } else {
        own = born(slot);
    }
    return half_of(own, at);
}
