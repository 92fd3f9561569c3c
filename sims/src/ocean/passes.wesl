// The transform as portable kernels: the spectrum and then, with `ROUND`, one pass for each round of Stockham's.

import package::evolve::{Round, evolved, first_source, times, twiddle};

@group(1) @binding(0) var<uniform> given: Round;

@if(!ROUND)
fn cell(at: vec2i) -> vec4f {
    return evolved(at, values_load(at), given);
}

@if(ROUND)
fn cell(at: vec2i) -> vec4f {
    let along = vec2i(1 - given.axis, given.axis);
    let index = dot(at, along) & (given.cells - 1);
    let first = at + along * (first_source(index, given.run, given.radix) - index);
    let stride = along * (given.cells / given.radix);
    let by = twiddle(index, given.run, given.radix);
    var sum = vec4f(0.0);
    @if(EIGHT) sum = times(times(times(times(values_load(first + 7 * stride), by) + values_load(first + 6 * stride), by) + values_load(first + 5 * stride), by) + values_load(first + 4 * stride), by);
    @if(EIGHT || FOUR) sum = times(times(sum + values_load(first + 3 * stride), by) + values_load(first + 2 * stride), by);
    return times(sum + values_load(first + stride), by) + values_load(first);
}
