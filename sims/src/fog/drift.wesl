// A cell holds the fog's density, where 1 is the mean.

import package::sum::joined;

struct Params {
    // The cells that the wind crosses in a step: the whole ones upwind, and the rest.
    whole: vec2i,
    rest: vec2f,
    // The share of the gap to the particles' banks that a step closes.
    refill: f32,
    // What there is between banks.
    floor: f32,
}

fn row(at: vec2i) -> f32 {
    return mix(density_load(at).x, density_load(at + vec2i(1, 0)).x, params.rest.x);
}

fn cell(at: vec2i) -> vec4f {
    let carried = mix(row(at + params.whole), row(at + params.whole + vec2i(0, 1)), params.rest.y);
    let refilled = mix(carried, params.floor + joined(banks_load(at)), params.refill);
    return vec4f(refilled / (1.0 + joined(gusts_load(at))), 0.0, 0.0, 0.0);
}
