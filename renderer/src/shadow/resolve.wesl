// The mask on the screen. The sun's filter is run at a quarter of the size first, and in full only where that is not enough.

import package::cascades::{footprint, in_cascades, sun_maps};
import package::lamps::{lamp_at, unshadowed};
import package::lighting::arriving;
import package::pcf::fetches;
import package::surfaces::{distance_at, facet_at, folded, plane_at, point_of, unfolded};
import package::view::{cover, view};

struct Resolving {
    // That of the distance at which shadows end.
    depth: f32,
    // The indices of the two spot lights, or -1.
    spots: vec2f,
}

// The coarse shadow, or the penumbrae.
@group(1) @binding(2) var coarse: texture_2d<f32>;
@group(2) @binding(0) var<uniform> resolving: Resolving;

// A coarse texel is one whole number: a bit for each of its quarters that is unsure, a bit if it is lit, then the fetches that it took.
const LIT: u32 = 16u;
const SPENT: u32 = 32u;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    @if(SUN) return vec4f(cover(corner), resolving.depth, 1.0);
    @if(!SUN) return vec4f(cover(corner), 0.0, 1.0);
}

// The pixel that stands for a coarse texel.
fn middle_of(texel: vec2i) -> vec2i {
    return min(texel * 4 + 2, vec2i(view.size) - 1);
}

fn filtered_in_full(pixel: vec2i, distance: f32) -> f32 {
    fetches += 4.0;
    var plane = plane_at(pixel, distance);
    // A leaf that is seen from behind is lit as its front is.
    @if(LEAVES) plane *= select(1.0, -1.0, dot(plane, sun_maps.maps[0].toward) < 0.0);
    return in_cascades(point_of(pixel, distance), plane, 16);
}

// Red is the shadow, green the fetches, and blue whether there is a surface.
@if(COARSE)
@fragment
fn sample_coarsely(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let pixel = middle_of(vec2i(texel.xy));
    let distance = distance_at(pixel);
    if distance == 0.0 {
        return vec4f(0.0);
    }
    // The taps are spread over all of the texel's pixels, or a thin shadow could pass between two texels.
    footprint = 4.0 * length(point_of(pixel + 1, distance) - point_of(pixel, distance));
    let share = filtered_in_full(pixel, distance);
    return vec4f(floor(share * 255.0 + 0.5), fetches + 1.0, 255.0, 0.0) / 255.0;
}

// A quarter is sure only if the four texels around it agree. A texel also carries its normal and its distance, so one fetch tells a pixel all.
@if(PENUMBRAE)
@fragment
fn find_penumbrae(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let texel = vec2i(at.xy);
    let own = textureLoad(coarse, texel, 0);
    let state = step(0.5, own.r);
    var code = u32(state) * LIT + min(u32(own.g * 255.0 + 0.5) + 11u, 63u) * SPENT + select(0u, 15u, abs(own.r - state) > 0.006);
    for (var index = 0; index < 8; index++) {
        let offset = vec2i((index + index / 4) % 3, (index + index / 4) / 3) - 1;
        let other = textureLoad(coarse, clamp(texel + offset, vec2i(0), (vec2i(view.size) - 1) / 4), 0);
        let quarters = select(select(15u, 5u, offset.x < 0), 10u, offset.x > 0) & select(select(15u, 3u, offset.y < 0), 12u, offset.y > 0);
        code |= select(0u, quarters, other.b > 0.0 && abs(other.r - state) > 0.006);
    }
    return vec4f(f32(code), folded(facet_at(middle_of(texel)).normal), min(distance_at(middle_of(texel)), 60000.0));
}

fn sun_at(pixel: vec2i) -> f32 {
    let distance = distance_at(pixel);
    fetches += 1.0;
    @if(FINDS) {
        let rough = textureLoad(coarse, pixel / 4, 0);
        let code = u32(rough.x);
        fetches += 1.0 + f32(code / SPENT) / 16.0;
        if ((code >> u32(((pixel.x >> 1u) & 1) | (pixel.y & 2))) & 1u) == 0u {
            let normal = facet_at(pixel).normal;
            let apart = point_of(middle_of(pixel / 4), rough.w) - point_of(pixel, distance);
            fetches += 1.0;
            if dot(normal, unfolded(rough.yz)) > 0.8 && abs(dot(apart, normal)) < 0.005 * distance {
                return f32((code & LIT) != 0u);
            }
        }
    }
    return filtered_in_full(pixel, distance);
}

@if(SUN)
@fragment
fn resolve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let share = sun_at(vec2i(pixel.xy));
    @if(COUNTS) return vec4f(vec3f(fetches), 1.0);
    @if(!COUNTS) return vec4f(share, 1.0, 1.0, 1.0);
}

fn spot_at(index: i32, pixel: vec2i, distance: f32) -> f32 {
    if index < 0 {
        return 1.0;
    }
    let lamp = lamp_at(index);
    let position = point_of(pixel, distance);
    if arriving(lamp, position).w == 0.0 {
        return 1.0;
    }
    return unshadowed(index, lamp, position, plane_at(pixel, distance), true);
}

@if(SPOTS)
@fragment
fn resolve_spots(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let distance = distance_at(pixel);
    return vec4f(1.0, spot_at(i32(resolving.spots.x), pixel, distance), spot_at(i32(resolving.spots.y), pixel, distance), 1.0);
}
