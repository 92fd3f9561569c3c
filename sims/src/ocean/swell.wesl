// Samples the ocean from any shader. The grids `swell` and `earlier_swell` hold the three cascades, one under another.

import package::heroes::hero_shift;
import package::sea::sea;
import package::surf::{Coast, charted, coast_of, openness, surf_at};

struct Footing {
    first: vec2i,
    next: vec2i,
    shares: vec2f,
}

fn footing(rest: vec2f, cascade: i32) -> Footing {
    let at = fract(rest * sea.repeats[cascade]) * f32(sea.cells);
    let first = vec2i(floor(at));
    let down = vec2i(0, cascade * sea.cells);
    return Footing((first & vec2i(sea.cells - 1)) + down, ((first + 1) & vec2i(sea.cells - 1)) + down, at - floor(at));
}

// How far one cascade has moved the water whose place at rest this is.
fn cascade_shift(rest: vec2f, cascade: i32) -> vec3f {
    let own = footing(rest, cascade);
    let near = mix(swell_load(own.first), swell_load(vec2i(own.next.x, own.first.y)), own.shares.x);
    return mix(near, mix(swell_load(vec2i(own.first.x, own.next.y)), swell_load(own.next), own.shares.x), own.shares.y).xyz;
}

// The same a step ago.
fn earlier_shift(rest: vec2f, cascade: i32) -> vec3f {
    let own = footing(rest, cascade);
    let near = mix(earlier_swell_load(own.first), earlier_swell_load(vec2i(own.next.x, own.first.y)), own.shares.x);
    return mix(near, mix(earlier_swell_load(vec2i(own.first.x, own.next.y)), earlier_swell_load(own.next), own.shares.x), own.shares.y).xyz;
}

// All that moves it, given how far each cascade would. `back` is the share of a step to go back from the last.
fn whole_shift(rest: vec2f, coast: Coast, cascades: mat3x3f, back: f32) -> vec3f {
    return cascades * openness(coast) + vec3f(0.0, surf_at(rest, coast, back).rise, 0.0) + hero_shift(rest, coast.ground, back);
}

fn shift_at(rest: vec2f) -> vec3f {
    return whole_shift(rest, coast_of(charted(rest).coast), mat3x3f(cascade_shift(rest, 0), cascade_shift(rest, 1), cascade_shift(rest, 2)), 0.0);
}

fn earlier_shift_at(rest: vec2f) -> vec3f {
    return whole_shift(rest, coast_of(charted(rest).coast), mat3x3f(earlier_shift(rest, 0), earlier_shift(rest, 1), earlier_shift(rest, 2)), 1.0);
}

// The place at rest of the water that is now over a place.
fn rest_under(place: vec2f) -> vec2f {
    var rest = place;
    for (var round = 0; round < 8; round++) {
        rest = place - shift_at(rest).xz;
    }
    return rest;
}

fn sea_height(place: vec2f) -> f32 {
    return sea.level + shift_at(rest_under(place)).y;
}
