// Takes the change of pressure's push off the velocity, which leaves it incompressible.

import package::faces::{X, Y, Z, covered, dithered, rise};

struct Params {
    seed: u32,
}

// Only differences matter in a closed room, so its pressure would wander without this.
const PRESSURE_KEPT: f32 = 0.998;
// One cycle barely sees a room behind a thin wall. If all of each change were kept, its air would ring like a bottle's.
const CHANGE_KEPT: f32 = 0.15;

fn cell(at: vec3i) -> vec4f {
    let own = wind_load(at);
    let change = change_load(at).x;
    let giving = select(vec3f(0.0), 1.0 - covered(at).share, obstacles_load(at).xyz > vec3f(0.0));
    let push = rise(at, change, vec3f(change_load(at - X).x, change_load(at - Y).x, change_load(at - Z).x));
    let projected = vec4f(own.xyz - giving * push, (own.w + CHANGE_KEPT * change) * PRESSURE_KEPT);
    return dithered(clamp(projected, vec4f(-400.0), vec4f(400.0)), at, params.seed);
}
