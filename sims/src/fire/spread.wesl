// One step of a fire. A point ignites when the first burning neighbour's heat has had its time, and starts out with
// whatever of the step is left over, so the front's speed depends neither on the step nor on how dense the points are.

import package::binned::{bin_of, binned_texel, direction_of, entries_near, item_in};
import package::fire::{fire_cell, packed_direction};
@if(WIND) import package::wind::wind_at;

struct Params {
    ignite: f32,
    burn: f32,
    spread: f32,
    wind_response: f32,
    seconds: f32,
    bins_per_metre: f32,
}

@group(1) @binding(0) var heat_list: texture_2d<f32>;

// A point cools this much more slowly than it warms.
const COOLING: f32 = 0.5;

struct Heated {
    // Whether any source warms, ignites and douses it.
    kinds: vec3<bool>,
    toward: vec3f,
}

fn heat_texel(index: i32) -> vec4f {
    return textureLoad(heat_list, binned_texel(index), 0);
}

fn heated(place: vec4f) -> Heated {
    var kinds = vec3f(0.0);
    var toward = vec3f(0.0);
    let entries = entries_near(heat_texel(bin_of(place.xyz, params.bins_per_metre)), place.xyz);
    for (var entry = entries.x; entry < entries.y; entry++) {
        let item = item_in(heat_texel(entry >> 2u), entry);
        let source = heat_texel(item);
        if distance(source.xyz, place.xyz) <= source.w + place.w {
            kinds += vec3f(vec3f(heat_texel(item + 1).x) == vec3f(0.0, 1.0, 2.0));
            toward = source.xyz - place.xyz;
        }
    }
    return Heated(kinds > vec3f(0.0), toward);
}

// Its seconds to ignite and to burn.
fn times_of(at: vec2i) -> vec2f {
    let own = fire_times_load(at);
    return select(vec2f(params.ignite, params.burn), own.xy, own.xy > vec2f(0.0)) * vec2f(own.z, 1.0);
}

// How many times faster than in still air fire runs, with this speed of wind behind it.
fn haste(behind: f32) -> f32 {
    return (1.0 + params.wind_response * max(behind, 0.0)) / (1.0 + 0.5 * params.wind_response * max(-behind, 0.0));
}

fn lit(late: f32, burn: f32, spread: f32, toward: vec3f, speed: f32) -> vec4f {
    return vec4f(1.0 + min(clamp(late, 0.0, params.seconds) / burn, 0.5), spread, packed_direction(toward), sqrt(speed));
}

fn link_of(at: vec2i, link: i32) -> i32 {
    return item_in(fire_links_load(vec2i(2 * at.x + (link >> 2u), at.y)), link);
}

// One bit for each link that leads to a burning point.
fn burning_links(at: vec2i) -> i32 {
    var bits = 0;
    for (var half = 0; half < 2; half++) {
        let links = vec4i(fire_links_load(vec2i(2 * at.x + half, at.y)));
        let flames = vec4f(fire_load(fire_cell(links.x)).w, fire_load(fire_cell(links.y)).w, fire_load(fire_cell(links.z)).w, fire_load(fire_cell(links.w)).w);
        let is_burning = (flames > vec4f(0.0)) & (links >= vec4i(0));
        bits += i32(dot(vec4f(is_burning), vec4f(1.0, 2.0, 4.0, 8.0))) << u32(4 * half);
    }
    return bits;
}

fn among_neighbours(at: vec2i, place: vec4f, times: vec2f, warmth: f32) -> vec4f {
    var own = vec4f(warmth, 0.0, 0.0, 0.0);
    let burning = burning_links(at);
    if burning == 0 {
        return own;
    }
    var blowing = vec3f(0.0);
    // Above the flames' feet, where the ground does not slow it.
    @if(WIND) blowing = wind_at(place.xyz + vec3f(0.0, 1.5, 0.0));
    var earliest = -1e-5;
    for (var link = 0; link < 8; link++) {
        if ((burning >> u32(link)) & 1) == 0 {
            continue;
        }
        let other = fire_cell(link_of(at, link));
        let state = fire_load(other);
        let there = fire_places_load(other);
        let toward = there.xyz - place.xyz;
        let speed = haste(-dot(blowing, direction_of(toward)));
        let delay = max(times.x * length(toward) / ((place.w + there.w) * speed), 1e-4);
        let age = (state.x - 1.0) * times_of(other).y + params.seconds;
        if delay > state.y + 1e-4 {
            continue;
        }
        own.x = max(own.x, min(age / delay, 0.999));
        if age - delay > earliest {
            // By a margin, so that rounding does not choose between two that are alike.
            earliest = age - delay + 1e-4;
            own = lit(age - delay, times.y, state.y - delay, toward, speed);
        }
    }
    return own;
}

fn cell(at: vec2i) -> vec4f {
    let own = fire_load(at);
    let place = fire_places_load(at);
    if own.x >= 2.0 || place.w == 0.0 {
        return own;
    }
    let times = times_of(at);
    let heat = heated(place);
    if heat.kinds.z {
        return select(vec4f(0.0), vec4f(own.xyz, 0.0), own.x >= 1.0);
    }
    if own.w > 0.0 {
        let progress = min(own.x + params.seconds / times.y, 2.0);
        return vec4f(progress, own.yz, select(0.0, own.w, progress < 2.0));
    }
    if own.x >= 1.0 {
        return select(own, vec4f(own.x, params.spread, own.z, 1.0), heat.kinds.y);
    }
    let warmth = max(own.x + select(-COOLING, 1.0, heat.kinds.x) * params.seconds / times.x, 0.0);
    if heat.kinds.y || warmth >= 0.9999 {
        return lit(0.0, times.y, params.spread, heat.toward, 1.0);
    }
    return among_neighbours(at, place, times, warmth);
}
