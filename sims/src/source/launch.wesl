// Finds the burst that takes a slot in this step, and where in it the slot starts. See `launch.rs`.

import package::binned::{direction_of, rotated};
import package::particle::chances;

struct Launch {
    origin: vec3f,
    first: u32,
    extent: vec3f,
    count: u32,
    velocity: vec3f,
    // In steps.
    life: f32,
    spread: vec3f,
    // The age of the first, as a share of its life. The last has none.
    head_start: f32,
    turn: vec4f,
    travel: vec3f,
    outward: f32,
    volume: f32,
    life_variation: f32,
}

// Two texels for each of 2,048 points: its place with the distance to the next, and its normal.
@if(SURFACE) @group(1) @binding(0) var surface_points: texture_2d<f32>;

struct Launched {
    // Its count is 0 if there is none.
    launch: Launch,
    rank: u32,
}

fn launched(slot: u32) -> Launched {
    var own: Launched;
    for (var index = 0; index < 16; index++) {
        if params.launches[index].count == 0u {
            break;
        }
        let first = params.launches[index].first;
        let place = slot - first + select(0u, params.capacity, slot < first);
        if place < params.launches[index].count && slot < params.capacity {
            own = Launched(params.launches[index], place);
        }
    }
    return own;
}

// Evenly over the unit sphere, from two chances.
fn any_way(chance: vec2f) -> vec3f {
    let height = 2.0 * chance.x - 1.0;
    let angle = 6.2831853 * (chance.y - 0.5);
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(1.0 - height * height), height).xzy;
}

struct Start {
    position: vec3f,
    velocity: vec3f,
    life: f32,
}

fn start_of(own: Launched, slot: u32) -> Start {
    let launch = own.launch;
    let place = chances(slot, 2u * params.seed + 1u);
    let motion = chances(slot, 2u * params.seed);
    var within = 2.0 * place.xyz - 1.0;
    @if(HUGS) within.y = 2.0 * place.y * place.y * place.y - 1.0;
    var start = Start(launch.origin, launch.velocity + launch.spread * (2.0 * motion.xyz - 1.0), launch.life);
    @if(!EMITTED) start.position += launch.extent * within;
    @if(EMITTED) {
        if launch.volume == 1.0 {
            within = any_way(place.xy) * pow(place.z + 1e-9, 1.0 / 3.0);
        } else if launch.volume == 2.0 {
            within = any_way(vec2f(0.5, place.y)) * sqrt(place.z);
        }
        var offset = rotated(within * launch.extent, launch.turn);
        var way = direction_of(rotated(within * (launch.extent + 1e-4), launch.turn));
        @if(SURFACE) if launch.volume == 3.0 {
            let index = i32(place.w * 2048.0);
            let point = textureLoad(surface_points, vec2i(2 * (index & 31), index >> 5u), 0);
            way = textureLoad(surface_points, vec2i(2 * (index & 31) + 1, index >> 5u), 0).xyz;
            offset = point.xyz + (within - way * dot(within, way)) * (0.5 * point.w);
        }
        start.position += offset - launch.travel * (1.0 - f32(own.rank + 1u) / f32(launch.count));
        start.velocity += way * (launch.outward * (0.4 + 1.2 * fract(64.0 * motion.w)));
        start.life = max(floor(launch.life * (1.0 - launch.life_variation * motion.w) + 0.37), 1.0);
    }
    return start;
}
