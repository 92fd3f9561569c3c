// Each pixel follows one ray of its lobe through the depth buffer. The second pass averages the sixteen rays around a rough pixel, and puts
// what they met in place of the environment's reflection.

import package::canvas::{ahead_at, color_at, dither, inside, on_disc, per_pixel};
import package::hdr::{luminance, storable};
import package::ledger::{base_at, mirrored_at};
import package::marks::is_laid_bare;
import package::surfaces::{distance_at, facet_at, point_of};
import package::view::{cover, normalize_or, toward_eye, unit, view};

struct Tracing {
    strength: f32,
    roughness: f32,
    distance: f32,
    thickness: f32,
    steps: f32,
}

@group(1) @binding(2) var<uniform> tracing: Tracing;
@group(3) @binding(0) var hits: texture_2d<f32>;

// One glint in a rough reflection would be a speck that flickers.
const BRIGHTEST: f32 = 8.0;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

// How much a pixel takes from the screen, if its rays meet anything.
fn wanted(pixel: vec2i) -> f32 {
    let fade = saturate(4.0 - 4.0 * facet_at(pixel).roughness / tracing.roughness);
    return select(0.0, fade * tracing.strength, is_laid_bare(pixel) && mirrored_at(pixel).a > 0.0);
}

// Its place in pixels, and its distance over w and 1 over w. All four run evenly along a line on the screen.
fn projected(position: vec3f) -> vec4f {
    let clip = view.world_to_clip * vec4f(position, 1.0);
    return vec4f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size, vec2f(dot(position - view.eye, view.forward), 1.0) / clip.w);
}

// The metres by which a point of a ray lies behind what is in sight there.
fn buried(at: vec4f) -> f32 {
    return at.z / at.w - ahead_at(vec2i(at.xy));
}

// The pixel that a ray meets, and how sure that is.
fn followed(pixel: vec2i, start: vec3f, way: vec3f) -> vec3f {
    let ahead = dot(start - view.eye, view.forward);
    let span = min(tracing.distance, 0.95 * (ahead - view.near) / max(-dot(way, view.forward), 1e-6));
    let first = projected(start);
    var run = projected(start + way * span) - first;
    let room = select(first.xy, view.size - first.xy, run.xy > vec2f(0.0)) / max(abs(run.xy), vec2f(1e-6));
    run *= saturate(min(room.x, room.y));
    var before = 0.0;
    var was_clear = true;
    for (var step = 1; step <= 128; step++) {
        if f32(step) > per_pixel(tracing.steps, pixel) {
            break;
        }
        // Steps are shortest where a reflection touches what it is of.
        let share = f32(step) / tracing.steps * (0.25 + 0.75 * f32(step) / tracing.steps);
        let is_clear = buried(first + run * share) < 0.0;
        if was_clear && !is_clear {
            var ends = vec2f(before, share);
            for (var half = 0; half < 6; half++) {
                let middle = 0.5 * (ends.x + ends.y);
                ends = select(vec2f(ends.x, middle), vec2f(middle, ends.y), buried(first + run * middle) < 0.0);
            }
            let met = first + run * ends.y;
            let depth = buried(met) / (tracing.thickness + 0.01 * met.z / met.w);
            if depth < 1.0 {
                let margins = min(met.xy, view.size - met.xy) * view.pixel;
                let travelled = distance(point_of(vec2i(met.xy), met.z / met.w), start) / tracing.distance;
                let faces = saturate(1.0 - 5.0 * dot(facet_at(inside(vec2i(met.xy))).normal, way) * f32(is_laid_bare(vec2i(met.xy))));
                return vec3f(met.xy, saturate(25.0 * min(margins.x, margins.y)) * saturate(4.0 - 4.0 * travelled) * saturate(2.0 - 2.0 * depth) * faces);
            }
        }
        before = share;
        was_clear = is_clear;
    }
    return vec3f(0.0);
}

@if(TRACE)
@fragment
fn trace(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    if wanted(pixel) == 0.0 {
        return vec4f(0.0);
    }
    let facet = facet_at(pixel);
    let distance = distance_at(pixel);
    let position = point_of(pixel, distance);
    // GGX's slopes, less the widest fifth.
    let disc = 0.9 * on_disc(floor(16.0 * dither(pixel)), 16.0);
    let slope = disc * (facet.roughness * facet.roughness * inverseSqrt(1.0 - dot(disc, disc)));
    let side = normalize_or(cross(facet.normal, view.up), unit(view.right));
    let way = reflect(-toward_eye(position), unit(facet.normal + side * slope.x + cross(facet.normal, side) * slope.y));
    // Lifted by more than a pixel's own depth, so that the surface does not meet itself.
    let lift = 0.001 * distance + 3.0 * length(view.up) * view.pixel.y * mix(1.0, distance, view.perspective);
    let met = followed(pixel, position + facet.normal * lift, unit(way + facet.normal * saturate(0.02 - dot(way, facet.normal))));
    let light = color_at(vec2i(met.xy)).rgb;
    return vec4f(light / max(luminance(light) * facet.roughness * 4.0 / BRIGHTEST, 1.0), 1.0) * met.z;
}

@if(LAY)
@fragment
fn lay(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let color = color_at(pixel);
    let share = wanted(pixel);
    if share == 0.0 {
        return color;
    }
    let facet = facet_at(pixel);
    let distance = distance_at(pixel);
    let blur = saturate(facet.roughness * 10.0 - 0.5);
    var sum = textureLoad(hits, pixel, 0) * (1.001 - blur);
    var weights = 1.001 - blur;
    if blur > 0.0 {
        for (var index = 0; index < 16; index++) {
            let tap = inside(pixel + vec2i(index & 3, index >> 2u) - 2);
            let other = facet_at(tap);
            let apart = abs(dot(point_of(tap, distance_at(tap)) - point_of(pixel, distance), facet.normal)) / (0.01 * distance);
            let weight = blur * saturate(1.0 - apart) * saturate(5.0 * dot(other.normal, facet.normal) - 3.5) * saturate(1.5 - 5.0 * abs(other.roughness - facet.roughness));
            sum += textureLoad(hits, tap, 0) * weight;
            weights += weight;
        }
    }
    let met = sum * (share / weights);
    let mirrored = mirrored_at(pixel);
    let base = base_at(pixel);
    let tint = mix(vec3f(1.0), (base.rgb + 1e-4) / (luminance(base.rgb) + 1e-4), base.a);
    return vec4f(storable(color.rgb + met.rgb * tint * mirrored.a - mirrored.rgb * met.a), color.a);
}
