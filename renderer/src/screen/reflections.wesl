// Each texel follows one ray of its lobe through the depth buffer. The second pass averages the sixteen rays around a rough one, and the
// third puts what they met in place of the environment's reflection.

import package::canvas::{FARTHEST, color_at, depths, dither, inside, on_disc, per_pixel};
import package::hdr::luminance;
import package::ledger::{base_at, mirrored_at};
import package::marks::is_laid_bare;
import package::sparse::{between_texels, on_own_surface, pixel_width, rise_at, sampled, texel_size};
import package::surfaces::{distance_at, facet_at, folded, point_of, unfolded};
import package::view::{cover, distance_of, normalize_or, toward_eye, unit, view};

struct Tracing {
    strength: f32,
    roughness: f32,
    distance: f32,
    thickness: f32,
    steps: f32,
    // The pixels from one texel to the next.
    stride: f32,
}

@group(1) @binding(2) var<uniform> tracing: Tracing;
@group(3) @binding(0) var hits: texture_2d<f32>;
// The distance, roughness and folded normal of each texel that has sent a ray.
@group(3) @binding(1) var guides: texture_2d<f32>;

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

// Its place in pixels and its stored depth. All three run evenly along a line on the screen.
fn projected(position: vec3f) -> vec3f {
    let clip = view.world_to_clip * vec4f(position, 1.0);
    return vec3f((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size, clip.z / clip.w);
}

fn depth_under(at: vec3f) -> f32 {
    return textureLoad(depths, vec2i(at.xy), 0).x;
}

// The pixel that a ray meets, and how sure that is.
fn followed(pixel: vec2i, start: vec3f, way: vec3f) -> vec3f {
    let ahead = dot(start - view.eye, view.forward);
    let span = min(tracing.distance, 0.95 * (ahead - view.near) / max(-dot(way, view.forward), 1e-6));
    let lifted = projected(start);
    let first = vec3f(clamp(lifted.xy, vec2f(0.5), view.size - 0.5), lifted.z);
    var run = projected(start + way * span) - lifted;
    let room = (select(first.xy, view.size - first.xy, run.xy > vec2f(0.0)) - 0.25) / max(abs(run.xy), vec2f(1e-6));
    run *= saturate(min(room.x, room.y));
    let stride = 1.0 / per_pixel(tracing.steps, pixel);
    var before = 0.0;
    var was_clear = true;
    var along = stride;
    for (var step = 0; step < 128 && along < 1.0001; step++) {
        // Steps are shortest where a reflection touches what it is of.
        let share = saturate(along * (0.25 + 0.75 * along));
        let is_clear = first.z + run.z * share > depth_under(first + run * share);
        if was_clear && !is_clear {
            var ends = vec2f(before, share);
            for (var half = 0; half < 6; half++) {
                let middle = 0.5 * (ends.x + ends.y);
                ends = select(vec2f(ends.x, middle), vec2f(middle, ends.y), first.z + run.z * middle > depth_under(first + run * middle));
            }
            let met = first + run * ends.y;
            let reached = distance_of(met.z);
            let depth = (reached - distance_of(depth_under(met))) / (tracing.thickness + 0.01 * reached);
            if depth < 1.0 {
                let margins = min(met.xy, view.size - met.xy) * view.pixel;
                let travelled = distance(point_of(vec2i(met.xy), reached), start) / tracing.distance;
                let faces = saturate(1.0 - 5.0 * dot(facet_at(inside(vec2i(met.xy))).normal, way) * f32(is_laid_bare(vec2i(met.xy))));
                return vec3f(met.xy, saturate(25.0 * min(margins.x, margins.y)) * saturate(4.0 - 4.0 * travelled) * saturate(2.0 - 2.0 * depth) * faces);
            }
        }
        before = share;
        along += stride;
        was_clear = is_clear;
    }
    return vec3f(0.0);
}

struct Traced {
    @location(0) hit: vec4f,
    @location(1) guide: vec4f,
}

@if(TRACE)
@fragment
fn trace(@builtin(position) at: vec4f) -> Traced {
    let pixel = inside(vec2i(floor(at.xy) * tracing.stride));
    if wanted(pixel) == 0.0 {
        return Traced();
    }
    let facet = facet_at(pixel);
    let distance = distance_at(pixel);
    let position = point_of(pixel, distance);
    // GGX's slopes, less the widest fifth.
    let disc = 0.9 * on_disc(floor(16.0 * dither(vec2i(at.xy))), 16.0);
    let slope = disc * (facet.roughness * facet.roughness * inverseSqrt(1.0 - dot(disc, disc)));
    let side = normalize_or(cross(facet.normal, view.up), unit(view.right));
    let way = reflect(-toward_eye(position), unit(facet.normal + side * slope.x + cross(facet.normal, side) * slope.y));
    // Lifted by more than a pixel's own depth, so that the surface does not meet itself.
    let lift = 0.001 * distance + 1.5 * pixel_width(distance);
    let met = followed(pixel, position + facet.normal * lift, unit(way + facet.normal * saturate(0.02 - dot(way, facet.normal))));
    let light = color_at(vec2i(met.xy)).rgb;
    let hit = vec4f(light / max(luminance(light) * facet.roughness * 4.0 / BRIGHTEST, 1.0), 1.0) * met.z;
    return Traced(hit, vec4f(min(distance, FARTHEST), facet.roughness, folded(facet.normal)));
}

@if(SMOOTH)
@fragment
fn average(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let size = texel_size(hits);
    let own = sampled(guides, at.xy * size);
    let blur = saturate(own.y * 10.0 - 0.5);
    var sum = sampled(hits, at.xy * size) * (1.001 - blur);
    var weights = 1.001 - blur;
    if blur > 0.0 {
        let rise = tracing.stride * rise_at(point_of(vec2i(floor(at.xy) * tracing.stride), own.x), unfolded(own.zw), own.x);
        let sharpness = vec4f(1.0 / (0.01 * own.x + abs(rise.x) + abs(rise.y)), 5.0, 4.0, 4.0);
        for (var index = 0; index < 16; index++) {
            let offset = vec2f(f32(index & 3), f32(index >> 2u)) - 2.0;
            let gaps = sampled(guides, (at.xy + offset) * size) - own - vec4f(dot(rise, offset), 0.0, 0.0, 0.0);
            let weight = blur * saturate(2.0 - dot(abs(gaps), sharpness));
            sum += sampled(hits, (at.xy + offset) * size) * weight;
            weights += weight;
        }
    }
    return sum / weights;
}

// It is added to the picture.
@if(LAY)
@fragment
fn lay(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let uv = between_texels(hits, at.xy, tracing.stride);
    if sampled(hits, uv).a == 0.0 {
        discard;
    }
    let met = sampled(hits, on_own_surface(guides, uv, min(distance_at(pixel), FARTHEST))) * wanted(pixel);
    let mirrored = mirrored_at(pixel);
    let base = base_at(pixel);
    let tint = mix(vec3f(1.0), (base.rgb + 1e-4) / (luminance(base.rgb) + 1e-4), base.a);
    // A little is left of the environment's, so that no rounding takes the sum below 0.
    return vec4f(min(met.rgb * tint * mirrored.a, vec3f(30000.0)) - mirrored.rgb * (0.998 * met.a), 0.0);
}
