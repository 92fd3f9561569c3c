// Ambient occlusion by horizons, at half the size: the cosine-weighted share of the sky that is hidden in a slice through each pixel.
// The slice turns from texel to texel, the second pass averages all the turns, and the third brings that to the full size.

import package::brdf::PI;
import package::canvas::{FARTHEST, dither, inside, per_pixel};
import package::sparse::{between_texels, on_own_surface, pixel_width, rise_at, sampled, texel_size};
import package::surfaces::{distance_at, distances, facet_at, point_of};
import package::view::{cover, point_at, toward_eye, unit, view};

struct Occluding {
    radius: f32,
    strength: f32,
    steps: f32,
}

@group(1) @binding(2) var<uniform> occluding: Occluding;
// The distance, and the share that is hidden.
@group(3) @binding(0) var rough: texture_2d<f32>;

// Past this share of the picture's height, taps would miss the cache and most of what is near.
const WIDEST: f32 = 0.3;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// The cosine, from the eye's direction, of the highest thing along a way. `open` is that of the surface's own plane.
fn horizon(pixel: vec2f, position: vec3f, normal: vec3f, way: vec2f, start: f32, open: f32) -> f32 {
    let first = pixel + unit(vec3f(way, 0.0)).xy;
    let to_eye = toward_eye(position);
    let stride = 1.0 / per_pixel(occluding.steps, vec2i(pixel));
    var highest = open;
    var share = start * stride;
    for (var step = 0; step < 16 && share < 1.0; step++) {
        let tap = clamp(floor(first + way * (share * (0.3 + 0.7 * share))) + 0.5, vec2f(0.5), view.size - 0.5);
        let distance = textureLoad(distances, vec2i(tap), 0).x;
        let offset = point_at(tap * view.pixel, distance) - position;
        let squared = dot(offset, offset) + 1e-18;
        let inverse = inverseSqrt(squared);
        // A tap is moved to a whole pixel, so even the surface's own plane would seem to rise a little.
        let rises = saturate(dot(normal, offset) * inverse * 12.0 - 0.6);
        let weight = select(0.0, rises * saturate(3.0 - 2.5 / occluding.radius * squared * inverse), distance > 0.0);
        highest = max(highest, mix(open, dot(offset, to_eye) * inverse, weight));
        share += stride;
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
        return vec4f(0.0);
    }
    let position = point_of(pixel, distance);
    let normal = facet_at(pixel).normal;
    let to_eye = toward_eye(position);
    let reach = view.size.y * min(0.5 * occluding.radius / (length(view.up) * mix(1.0, distance, view.perspective)), WIDEST);
    // Slices are spread evenly about the line of sight, which off the picture's middle is not evenly on the screen.
    let right = unit(view.right - to_eye * dot(view.right, to_eye));
    let angle = dither(texel) * PI;
    let across = right * cos(angle) + cross(right, to_eye) * sin(angle);
    let level = across - to_eye * (dot(across, view.forward) / dot(to_eye, view.forward));
    let way = unit(vec3f(dot(level, unit(view.right)), -dot(level, unit(view.up)), 0.0)).xy * reach;
    let flat = vec2f(max(dot(normal, to_eye), 1e-3), dot(normal, across));
    let lean = atan2(flat.y, flat.x);
    let start = fract(dither(texel) * 5.0);
    let middle = vec2f(pixel) + 0.5;
    let cosines = vec2f(horizon(middle, position, normal, way, start, -sin(lean)), horizon(middle, position, normal, -way, 1.0 - start, sin(lean)));
    let horizons = acos(clamp(cosines, vec2f(-1.0), vec2f(1.0))) * vec2f(1.0, -1.0);
    return vec4f(min(distance, FARTHEST), length(flat) * (cos(lean) + lean * sin(lean) - arcs(horizons, lean)), 0.0, 0.0);
}

@if(SMOOTH)
@fragment
fn average(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let size = texel_size(rough);
    let distance = sampled(rough, at.xy * size).x;
    if distance == 0.0 {
        return vec4f(0.0);
    }
    let pixel = inside(2 * vec2i(at.xy));
    let rise = 2.0 * rise_at(point_of(pixel, distance), facet_at(pixel).normal, distance);
    let sharpness = 1.0 / (0.002 * distance + 4.0 * pixel_width(distance) + abs(rise.x) + abs(rise.y));
    var sums = vec2f(0.0);
    for (var index = 0; index < 16; index++) {
        let offset = vec2f(f32(index & 3), f32(index >> 2u)) - 1.0;
        let tap = sampled(rough, (at.xy + offset) * size).xy;
        sums += vec2f(tap.y, 1.0) * saturate(2.0 - abs(tap.x - distance - dot(rise, offset)) * sharpness);
    }
    return vec4f(distance, 1.0 - pow(clamp(1.0 - sums.x / sums.y, 1e-4, 1.0), occluding.strength), 0.0, 0.0);
}

@if(LAY)
@fragment
fn lay(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let distance = min(textureLoad(distances, vec2i(at.xy), 0).x, FARTHEST);
    return vec4f(1.0, 1.0, 1.0, 1.0 - sampled(rough, on_own_surface(rough, between_texels(rough, at.xy, 2.0), distance)).y);
}
