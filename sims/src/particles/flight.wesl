import package::particle::{Particle, chances, particle};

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
    // They end at the first whose count is 0.
    launches: array<Launch, 16>,
}

fn born(launch: Launch, slot: u32, rank: u32) -> Particle {
    let velocity = launch.velocity + launch.spread * (2.0 * chances(slot, 2u * params.seed).xyz - 1.0);
    let age = floor(launch.life * launch.head_start * (1.0 - f32(rank + 1u) / f32(launch.count)) + 0.37);
    let position = launch.origin + launch.extent * (2.0 * chances(slot, 2u * params.seed + 1u).xyz - 1.0);
    return Particle(position + velocity * (age * params.seconds), launch.life - age, velocity, launch.life);
}

fn cell(at: vec2i) -> vec4f {
    let slot = u32(32 * at.y + (at.x >> 1u));
    var own = particle(slot);
    let velocity = own.velocity * params.kept + params.gained;
    own = Particle(own.position + (own.velocity + velocity) * (0.5 * params.seconds), own.left - 1.0, velocity, own.life);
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
