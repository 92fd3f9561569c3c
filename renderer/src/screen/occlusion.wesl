// Ambient occlusion by horizons, at half the size: the cosine-weighted share of the sky that is left in two slices through each pixel.
// The slices turn from pixel to pixel, and the second pass averages all the turns.

import package::brdf::PI;
import package::canvas::{FARTHEST, dither, inside, per_pixel};
import package::surfaces::{distance_at, facet_at, point_of};
import package::view::{cover, toward_eye, unit, view};

struct Occluding {
    radius: f32,
    strength: f32,
    steps: f32,
}

@group(1) @binding(2) var<uniform> occluding: Occluding;
@group(3) @binding(0) var rough: texture_2d<f32>;

// Past this share of the picture's height, taps would miss the cache and most of what is near.
const WIDEST: f32 = 0.3;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// The cosine, from the eye's direction, of the highest thing along a way. `open` is that of the surface's own plane.
fn horizon(pixel: vec2i, position: vec3f, normal: vec3f, way: vec2f, start: f32, open: f32) -> f32 {
    var highest = open;
    for (var step = 0; step < 16; step++) {
        if f32(step) >= per_pixel(occluding.steps, pixel) {
            break;
        }
        let share = (f32(step) + start) / occluding.steps;
        let tap = pixel + vec2i(floor(way * (share * sqrt(share)) + unit(vec3f(way, 0.0)).xy + 0.5));
        let distance = distance_at(tap);
        let offset = point_of(tap, distance) - position;
        let span = length(offset) + 1e-9;
        // A tap is moved to a whole pixel, so even the surface's own plane would seem to rise a little.
        let rises = saturate(dot(normal, offset) / span * 12.0 - 0.6);
        let weight = rises * saturate(3.0 - 2.5 * span / occluding.radius) * f32(distance > 0.0 && all(tap == inside(tap)));
        highest = max(highest, mix(open, dot(offset, toward_eye(position)) / span, weight));
    }
    return highest;
}

// The integral of the cosine about a normal that leans by `lean`, from the eye's direction to each of two horizons.
fn arcs(horizons: vec2f, lean: f32) -> f32 {
    return dot(cos(lean) + 2.0 * horizons * sin(lean) - cos(2.0 * horizons - lean), vec2f(0.25));
}

@if(HORIZONS)
@fragment
fn find_horizons(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let texel = vec2i(at.xy);
    let pixel = inside(2 * texel);
    let distance = distance_at(pixel);
    if distance == 0.0 {
        return vec4f(1.0, 0.0, 0.0, 0.0);
    }
    let position = point_of(pixel, distance);
    let normal = facet_at(pixel).normal;
    let to_eye = toward_eye(position);
    let reach = view.size.y * min(0.5 * occluding.radius / (length(view.up) * mix(1.0, distance, view.perspective)), WIDEST);
    // Slices are spread evenly about the line of sight, which off the picture's middle is not evenly on the screen.
    let right = unit(view.right - to_eye * dot(view.right, to_eye));
    var sums = vec2f(1e-6);
    for (var slice = 0; slice < 2; slice++) {
        let angle = (f32(slice) + dither(texel)) * (PI / 2.0);
        let across = right * cos(angle) + cross(right, to_eye) * sin(angle);
        let level = across - to_eye * (dot(across, view.forward) / dot(to_eye, view.forward));
        let way = unit(vec3f(dot(level, unit(view.right)), -dot(level, unit(view.up)), 0.0)).xy * reach;
        let flat = vec2f(max(dot(normal, to_eye), 1e-3), dot(normal, across));
        let lean = atan2(flat.y, flat.x);
        let start = fract(dither(texel) * 5.0 + 0.5 * f32(slice)) * 0.9 + 0.1;
        let cosines = vec2f(horizon(pixel, position, normal, way, start, -sin(lean)), horizon(pixel, position, normal, -way, start, sin(lean)));
        let horizons = acos(clamp(cosines, vec2f(-1.0), vec2f(1.0))) * vec2f(1.0, -1.0);
        sums += length(flat) * vec2f(arcs(horizons, lean), arcs(lean + vec2f(0.5, -0.5) * PI, lean));
    }
    return vec4f(saturate(sums.x / sums.y), min(distance, FARTHEST), 0.0, 0.0);
}

@if(SMOOTH)
@fragment
fn average(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let distance = distance_at(pixel);
    if distance == 0.0 {
        return vec4f(1.0);
    }
    let position = point_of(pixel, distance);
    let normal = facet_at(pixel).normal;
    let tolerance = 0.002 * distance + 6.0 * length(view.up) * view.pixel.y * mix(1.0, distance, view.perspective);
    var sums = vec2f(1e-3);
    for (var index = 0; index < 16; index++) {
        let texel = clamp(pixel / 2 + vec2i(index & 3, index >> 2u) - 1, vec2i(0), (vec2i(view.size) - 1) / 2);
        let tap = textureLoad(rough, texel, 0).xy;
        sums += vec2f(tap.x, 1.0) * saturate(1.0 - abs(dot(point_of(2 * texel, tap.y) - position, normal)) / tolerance);
    }
    return vec4f(1.0, 1.0, 1.0, pow(max(sums.x / sums.y, 1e-4), occluding.strength));
}
