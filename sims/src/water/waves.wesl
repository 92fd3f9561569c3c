// The wave equation on a height field. A cell holds its height, its velocity, the force of the bodies and drops there,
// given as the height to which they would push it, and how much silt has been stirred up.
//
// Every term is an exchange with a neighbour, so what one cell gains another loses, and volume is kept.

import package::sum::joined;

struct Params {
    // (wave speed / cell size)² along each axis, times `seconds`.
    stiffness: vec2f,
    seconds: f32,
    damping: f32,
    // The silt that each of height, velocity and force raises in this run, and the share of the old that stays.
    stirring: vec4f,
    // A cell is wet while the squares of its offsets in half cells, times these, sum to no more than `wall`. Both are 0
    // for a rectangle. FP32 holds all of it exactly, so every device puts the wall between the same cells.
    wall_scales: vec2f,
    wall: f32,
    viscosity: f32,
    // The metres that 1 stands for in `forces`.
    force_unit: f32,
}

fn cell(at: vec2i) -> vec4f {
    let here = surface_load(at);
    // At the grid's edge a clamped load returns `here`, so that wall exchanges nothing.
    let around = mat4x4f(surface_load(at + vec2i(1, 0)), surface_load(at - vec2i(1, 0)), surface_load(at + vec2i(0, 1)), surface_load(at - vec2i(0, 1)));
    let offset = 2.0 * vec2f(at) + 1.0 - vec2f(output_size());
    let radial = dot(offset * offset, params.wall_scales);
    let open = step(radial + (vec4f(4.0, -4.0, 4.0, -4.0) * offset.xxyy + 4.0) * params.wall_scales.xxyy, vec4f(params.wall));
    let strains = vec4f(around[0].x, around[1].x, around[2].x, around[3].x) - vec4f(around[0].z, around[1].z, around[2].z, around[3].z) - (here.x - here.z);
    let slips = vec4f(around[0].y, around[1].y, around[2].y, around[3].y) - here.y;
    let velocity = (here.y + dot(open, strains * params.stiffness.xxyy + slips * params.viscosity)) * params.damping;

    let motion = vec3f(here.x + velocity * params.seconds, velocity, joined(forces_load(at)) * params.force_unit);
    let spread = mix(here.w, dot(vec4f(around[0].w, around[1].w, around[2].w, around[3].w), vec4f(0.25)), 0.3);
    let silt = saturate(dot(vec4f(abs(motion), spread), params.stirring));
    return select(vec4f(0.0), vec4f(motion, silt), radial <= params.wall);
}
