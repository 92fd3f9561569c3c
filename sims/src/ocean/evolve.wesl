// The spectrum at a step, and one round of its inverse transform. A cell holds two complex numbers, which come out as
// x + iy and z.

import package::particle::chances;

struct Round {
    cells: i32,
    step: u32,
    seed: u32,
    choppiness: f32,
    // The length of the runs that are transformed already, and how many of them a round joins.
    run: i32,
    radix: i32,
    // 0 along rows, and 1 down columns.
    axis: i32,
}

// Drivers' sines agree only near 0.
fn turned(turns: f32) -> vec2f {
    let angle = 6.2831853 * (fract(turns + 0.5) - 0.5);
    return vec2f(cos(angle), sin(angle));
}

fn times(two: vec4f, by: vec2f) -> vec4f {
    return two * by.x + two.yxwz * vec4f(-by.y, by.y, -by.y, by.y);
}

fn evolved(at: vec2i, wave: vec4f, given: Round) -> vec4f {
    let last = given.cells - 1;
    let own = at & vec2i(last);
    let opposite = (given.cells - own) & vec2i(last);
    let passed = f32((u32(wave.z) * given.step) & 65535u) / 65536.0;
    let first = turned(chances(u32(at.x + 512 * at.y), given.seed).x - passed);
    let second = turned(passed - chances(u32(opposite.x + 512 * (at.y - own.y + opposite.y)), given.seed).x);
    let height = wave.x * first + wave.y * second;
    let number = vec2f(select(own, own - given.cells, 2 * own > vec2i(last)));
    let way = number * (inverseSqrt(dot(number, number) + 1e-9) * given.choppiness);
    return vec2f(-height.y, height.x).xyxy * vec2f(way.x + 1.0, way.y).xxyy;
}

// Where the first of the values that make up an index lies. The rest follow at even steps.
fn first_source(index: i32, run: i32, radix: i32) -> i32 {
    return ((index & ~(run * radix - 1)) / radix) + (index & (run - 1));
}

fn twiddle(index: i32, run: i32, radix: i32) -> vec2f {
    return turned(f32(index & (run * radix - 1)) / f32(run * radix));
}
